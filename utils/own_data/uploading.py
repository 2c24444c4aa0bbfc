"""A button that copies a file from the student's computer to the notebook's folder."""

from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from utils.data.tables import TableError
from utils.own_data.reports import escaped
from utils.own_data.saving import new_file

_ADVICE = (
    "For files under 10 MB: a larger one cannot get through. "
    "Drag that into the file browser on the left instead."
)


def upload_button() -> widgets.Widget:
    button, status = widgets.FileUpload(description="Upload"), widgets.HTML(_ADVICE)

    def receive(change: Any) -> None:
        files = change.new
        # Colab's ipywidgets 7 gives a dictionary by name, and version 8 a tuple.
        named = files.items() if isinstance(files, dict) else [(f["name"], f) for f in files]
        for name, sent in named:
            try:
                # This kind of path splits at both kinds of slash.
                with new_file(Path(PureWindowsPath(name).name)) as file:
                    file.write(sent["content"])
                line = escaped(f"FILE = {str(file.name)!r}")
                status.value = f"Uploaded. In the next cell, write <code>{line}</code> and run it."
            except TableError as error:
                status.value = escaped(error)

    button.observe(receive, "value")
    return widgets.VBox([button, status])


def upload(wanted: bool) -> None:
    """Show the button if it is wanted. The notebook never waits for it."""
    if wanted:
        display(upload_button())
    else:
        print("For an upload button, change False to True and run this cell.")
