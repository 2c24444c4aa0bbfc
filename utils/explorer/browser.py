"""The small widgets that run in the browser."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

_HERE = Path(__file__).parent


def _text(*names: str) -> str:
    return "\n".join((_HERE / name).read_text(encoding="utf-8") for name in names)


def _source(*names: str) -> traitlets.Unicode:
    return traitlets.Unicode(_text(*names)).tag(sync=True)


class Viewer(ipywidgets.Box):
    """All that the kernel and the screen tell each other. It is never displayed itself.

    It is no anywidget, because one that a busy browser takes over two seconds to load ignores
    the kernel from then on.
    """

    title = traitlets.Unicode().tag(sync=True)
    size = traitlets.List(traitlets.Int()).tag(sync=True)
    control_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    part_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)  # every widget of the explorer
    epoch = traitlets.Int().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    # From the browser. These are traits because, unlike messages, they never queue on a fast drag.
    wish = traitlets.Dict().tag(sync=True, echo_update=False)
    pointer = traitlets.Dict().tag(sync=True, echo_update=False)

    has_picture = False  # whether the browser was sent the picture of `frame` earlier

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        # A gesture's end also comes as a message. Whichever copy is second changes nothing.
        self.on_msg(lambda viewer, state, _: viewer.set_state(state))

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, Any]:
        """An update does not repeat a picture. The whole state, which a reload asks for, has it."""
        state = super().get_state(key, drop_defaults)
        if key == "frame" and self.has_picture:
            state["frame"] = {**self.frame, "url": ""}
        return state


class _Scripted(anywidget.AnyWidget):
    """A widget whose JavaScript, its `source`, is loaded once for the whole page."""

    _esm = _text("loader.js")


class Screen(_Scripted):
    """Shows a viewer's frames. It watches the controls, and swaps in a prepared frame at once."""

    _css = _text("explorer.css", "fullscreen.css")

    source = _source("viewer.js")
    viewer_id = traitlets.Unicode().tag(sync=True)


class Player(_Scripted):
    """Back, Step and Play buttons that move one slider, with no round trip to the kernel."""

    source = _source("stepping.js", "player.js")
    slider_id = traitlets.Unicode().tag(sync=True)
    seconds = traitlets.Float().tag(sync=True)


class FillButton(_Scripted):
    """Makes its explorer fill the screen, where a clicker's keys step the main control."""

    source = _source("stepping.js", "fullscreen.js")
    control_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    played_id = traitlets.Unicode().tag(sync=True)
    aspect = traitlets.Float().tag(sync=True)
