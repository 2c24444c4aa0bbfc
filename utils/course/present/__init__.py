"""Show a lesson as slides: JupyterLab and jupyterlab-deck, on settings that are thrown away."""

import json
import tempfile
from importlib.util import find_spec
from pathlib import Path

from utils import paths
from utils.course import CommandError
from utils.course.start import lay_out

_LAB_SETTINGS = {
    "@deathbeds/jupyterlab-deck/plugin": {"active": True},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
    "@jupyterlab/notebook-extension/tracker": {
        "windowingMode": "none",  # the deck needs every cell to be on the page
        "scrollPastEnd": False,
        "codeCellConfig": {"lineWrap": True, "lineNumbers": False},
    },
}


def present(number: str, folder: Path, for_jupyter: list[str]) -> None:
    """Serve the copy of lesson `number` in `folder` as slides, until the user stops the server."""
    names = {path.name[:2]: path.name for path in sorted(paths.NOTEBOOKS.glob("*.ipynb"))}
    if number.zfill(2) not in names or not number:
        raise CommandError(f"there is no lesson {number}. The lessons are {', '.join(names)}.")
    if not find_spec("jupyterlab_deck"):
        raise CommandError("slides need jupyterlab-deck. Run `mlsteps doctor`.")
    from utils.course.lab import launch
    from utils.course.present.serving import SlidesOnly, check_readable

    lay_out(paths.NOTEBOOKS, folder)
    lesson = folder / names[number.zfill(2)]
    check_readable(lesson)
    with tempfile.TemporaryDirectory(prefix="mlsteps-slides-") as scratch:
        for plugin, values in _LAB_SETTINGS.items():
            file = Path(scratch, "settings", f"{plugin}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        settings: dict[str, object] = {
            "ServerApp.contents_manager_class": f"{SlidesOnly.__module__}.{SlidesOnly.__name__}",
            "LabApp.user_settings_dir": Path(scratch, "settings"),
            "LabApp.workspaces_dir": Path(scratch, "workspaces"),
            "LabApp.extra_labextensions_path": Path(__file__).with_name("extension"),
        }
        launch(lesson, for_jupyter, settings)
