"""Record an explorer: its frames as files, and all that its page needs to play them back."""

import hashlib
import io
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from PIL import Image

from utils.course.site.states import SHORT, choose, is_slider, stops_in_run
from utils.explorer import Explorer, Positions
from utils.explorer.controls import Values

type Recording = dict[str, Any]


def webp(picture: Image.Image, quality: int = 70) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "WEBP", quality=quality, method=2)  # 4 saves 4%, in twice the time
    return buffer.getvalue()


def store(picture: bytes, site: Path, lesson: str) -> str:
    """Write a picture and return its address. Equal pictures share a file."""
    address = f"pictures/{lesson}/{hashlib.sha256(picture).hexdigest()[:12]}.webp"
    (site / address).parent.mkdir(parents=True, exist_ok=True)
    (site / address).write_bytes(picture)
    return address


def record(explorer: Explorer, site: Path, lesson: str, budget: int) -> Recording:
    """Render the states that `budget` bytes allow. A state is each control's position."""
    opening = explorer.frame()
    states = choose(explorer, budget // len(webp(opening.picture)))
    background = explorer.background_controls
    states.sort(key=lambda values: _drawing_order(explorer, background, values))
    lasts = [explorer.settled(**values)[1] for values in states]
    longest = max((last for last in lasts if last is not None), default=None)
    stops = {name: stops_in_run(explorer, name, longest) for name in explorer.controls}
    moving = {name: options for name, options in stops.items() if options}
    frames, drags, clicks = [], False, False
    for values, last in zip(states, lasts, strict=True):
        picture, sentence, pointer = explorer.frame(**values)
        frame: dict[str, Any] = {
            "state": [options.index(values[name]) for name, options in moving.items()],
            "picture": store(webp(picture), site, lesson),
            "sentence": sentence,
        }
        if explorer.play and last is not None:
            frame["last"] = stops[explorer.play].index(last)
        frames.append(frame)
        drags, clicks = drags or bool(pointer.handles), clicks or bool(pointer.clickable)
    fixed = [control for name, control in explorer.controls.items() if name not in moving]
    return {
        "title": explorer.title,
        "size": opening.picture.size,
        "controls": [_described(explorer.controls[name], moving[name]) for name in moving],
        "play": list(moving).index(explorer.play) if explorer.play else None,
        "seconds": next((w.seconds for w in _row(explorer) if hasattr(w, "seconds")), None),
        "opening": states.index(explorer.values),
        "frames": frames,
        "needs_python": [
            *["dragging"] * drags,
            *["clicking on the picture"] * clicks,
            *[f"“{c.description}”" for c in fixed if not isinstance(c, Positions)],
        ],
    }


def _row(explorer: Explorer) -> tuple[widgets.Widget, ...]:
    return explorer.children[0].children


def _drawing_order(explorer: Explorer, background: list[str], values: Values) -> list[str]:
    """States that share a background, and then a run, are drawn together, as both are cached."""
    run = [value for name, value in values.items() if name != explorer.play]
    return [repr([values[name] for name in background]), repr(run)]


def _described(control: widgets.Widget, stops: Any) -> dict[str, Any]:
    if is_slider(control):
        kind = "slider"
    elif hasattr(control, "options"):
        kind = "menu" if isinstance(control, widgets.Dropdown) else "buttons"
    else:
        kind = "switch"
    options = getattr(control, "options", stops)
    return {
        "label": control.description,
        "kind": kind,
        "stops": [str(option[0] if isinstance(option, tuple) else option) for option in options],
        "long": kind == "slider" and len(stops) > SHORT,
    }
