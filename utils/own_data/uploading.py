"""A button that copies a file from the student's computer to the notebook's folder."""

from pathlib import Path, PureWindowsPath
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from utils.data.tables import TableError
from utils.own_data.reports import escaped
from utils.own_data.saving import new_file

_MEGABYTES = 10  # Jupyter's server drops the connection that brings a larger message
_INSTEAD = "Drag a larger one into the file browser on the left."


class _Chooser(anywidget.AnyWidget):
    """ipywidgets' own button would send a file of any size."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    limit = traitlets.Int(_MEGABYTES * 10**6).tag(sync=True)


def upload_button() -> widgets.Widget:
    button, status = _Chooser(), widgets.HTML(f"For files under {_MEGABYTES} MB. {_INSTEAD}")

    def receive(_: object, message: dict[str, Any], contents: list[bytes]) -> None:
        name = PureWindowsPath(message["name"]).name  # it splits at both kinds of slash
        if not contents:
            refusal = f"{name!r} was not uploaded: the button takes files under {_MEGABYTES} MB."
            status.value = f"{escaped(refusal)} {_INSTEAD}"
            return
        try:
            with new_file(Path(name)) as file:
                file.write(contents[0])
            line = escaped(f"FILE = {str(file.name)!r}")
            status.value = f"Uploaded. In the next cell, write <code>{line}</code> and run it."
        except TableError as error:
            status.value = escaped(error)

    button.on_msg(receive)
    return widgets.VBox([button, status])


def upload(wanted: bool) -> None:
    """Show the button if it is wanted. The notebook never waits for it."""
    if wanted:
        display(upload_button())
    else:
        print("For an upload button, change False to True and run this cell.")
