"""Move every control of an explorer, and insist on good frames. Needs only the installed course."""

import contextlib
import io
import itertools
import re
import warnings

import numpy as np
from matplotlib.axis import Axis
from PIL import Image

from utils.explorer import Positions
from utils.explorer.controls import stops

CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1)]
_EVENTS = itertools.count()


@contextlib.contextmanager
def no_warnings():
    """Any warning is an error, except one library's notice to another, which no student sees."""
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="(?!utils|__main__)")
        yield


def drive(explorer, **values):
    """Move the real controls, as the browser would, and insist on a good frame."""
    with no_warnings():
        for name, value in values.items():
            explorer.controls[name].value = value
    assert_good_frame(explorer)


def point(explorer, x, y, handle=None):
    with no_warnings():
        explorer.viewer.pointer = {"x": x, "y": y, "handle": handle, "count": next(_EVENTS)}
    assert_good_frame(explorer)


def assert_good_frame(explorer):
    where = f"{explorer.title} at {explorer.values}"
    assert explorer.error is None, f"{where}: {explorer.error}"
    sentence = explorer.viewer.frame["sentence"]
    assert 20 < len(sentence) <= 240, f"{where}: two lines hold 240 characters: {sentence}"
    assert not re.search(r"\b(nan|inf|None)\b|np\.", sentence), f"{where}: {sentence}"


def spread_over(options, most=200):
    """All the stops; or, of a slider that picks among very many points, an even sample."""
    if len(options) <= most:
        return options
    return [options[index] for index in np.linspace(0, len(options) - 1, most, dtype=int)]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def through_each_range(explorer):
    opening, first_picture = explorer.values, explorer.snapshot()
    for name, control in explorer.controls.items():
        pictures = set()
        for value in spread_over(stops(control)):
            drive(explorer, **{name: value})
            pictures.add(explorer.viewer.frame["url"])
        assert len(pictures) > 1 or isinstance(control, Positions), f"{name} does nothing"
        drive(explorer, **{name: opening[name]})
        drive(explorer, **opening)
    assert np.array_equal(pixels(explorer.snapshot()), pixels(first_picture))


def tick_boxes(axis, renderer):
    low, high = sorted(axis.get_view_interval())
    ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
    return [text.get_window_extent(renderer) for place, text in ticks if low <= place <= high]


def scenes_fit_their_layout(explorer):
    """A scene's labels get no layout of their own: they must stay in the picture, and apart."""
    for name in explorer.background_controls:
        for value in stops(explorer.controls[name]):
            values = explorer.settled(**{name: value})[0]
            figure = explorer._painter.stage(values).with_scene(values)
            renderer = figure.canvas.get_renderer()
            panels = [ax for ax in figure.axes if ax.axison]
            words = [
                (part, part.get_tightbbox(renderer))
                for part in [*figure.legends, *(a for ax in panels for a in (ax.xaxis, ax.yaxis))]
            ]
            for part, box in words:
                if box and box.width:
                    where = f"{explorer.title}, {name} = {value}: {type(part).__name__} at {box}"
                    assert figure.bbox.padded(1).count_contains(box.corners()) == 4, where
                    others = [ax.bbox.padded(-1) for ax in panels if ax is not part.axes]
                    assert not any(map(box.overlaps, others)), where
                    if isinstance(part, Axis) and part.get_label_text().strip():
                        label = part.label.get_window_extent(renderer)
                        assert not any(map(label.overlaps, tick_boxes(part, renderer))), where


def to_combined_extremes(explorer):
    opening = explorer.values
    # The played slider goes last, as its range may depend on the others.
    names = sorted(explorer.controls, key=lambda name: name == explorer.play)
    places = {}
    for name in names:
        control = explorer.controls[name]
        if count := len(stops(control)):
            places[name] = (0, -1) if hasattr(control, "readout") else range(count)
    for combination in itertools.product(*places.values()):
        for name, place in zip(places, combination, strict=True):
            drive(explorer, **{name: stops(explorer.controls[name])[place]})
    drive(explorer, **{name: opening[name] for name in names})


def into_the_corners(explorer):
    opening, frame = explorer.values, explorer.viewer.frame
    seen = {frame["url"]}
    for (x, y), handle in itertools.product(CORNERS, range(len(frame["handles"]))):
        point(explorer, x, y, handle)
        seen.add(explorer.viewer.frame["url"])
    for (x, y), (left, bottom, right, top) in itertools.product(CORNERS, frame["clickable"]):
        point(explorer, (left, right)[x], (bottom, top)[y])
        seen.add(explorer.viewer.frame["url"])
    assert len(seen) > 1 or not (frame["handles"] or frame["clickable"]), explorer.title
    drive(explorer, **opening)
