"""The course's one visual style, and the marks that many topics share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch
from numpy.typing import ArrayLike
from PIL import Image

_STYLE = Path(__file__).with_name("course.mplstyle")

COLOURS: list[str] = matplotlib.rc_params_from_file(_STYLE)["axes.prop_cycle"].by_key()["color"]
BLUE, ORANGE, GREEN, PINK, SKY, RED = COLOURS[:6]
INK, GREY, PALE = "#222222", "#999999", "#dddddd"
# Shape repeats what colour says, for readers who cannot tell the colours apart.
MARKERS = ["o", "s", "^", "D", "v", "P", "<", "X", ">", "*", "p"]
# The ordinary class (normal, on time) and the one that we look for (faulty, fraud, late).
NEGATIVE: dict[str, Any] = {"color": BLUE, "marker": "o"}
POSITIVE: dict[str, Any] = {"color": RED, "marker": "^"}


def use_style() -> None:
    """Give every later picture the course's colours and type sizes."""
    matplotlib.style.use(_STYLE)


def colour(group: int) -> str:
    return COLOURS[group % len(COLOURS)]


def tint(shade: str, strength: float = 0.15) -> tuple[float, float, float]:
    """`shade` mixed with white, for areas that lie behind points."""
    red, green, blue = 1 - strength * (1 - np.array(to_rgb(shade)))
    return red, green, blue


def dots(ax: Axes, points: Any, size: float = 5, **style: Any) -> None:
    """Points of one colour and shape. This is several times as fast as `scatter`."""
    x, y = np.reshape(points, (-1, 2)).T
    style = {"color": GREY, "marker": "o", "markeredgewidth": 0, **style}
    _line(ax, x, y, linestyle="", markersize=size, **style)


def groups(ax: Axes, points: np.ndarray, labels: ArrayLike, size: float = 5, **style: Any) -> None:
    """Points with a colour and a shape for each whole-number label."""
    for group in np.unique(labels):
        look = {"color": colour(group), "marker": MARKERS[group % len(MARKERS)]}
        dots(ax, points[np.asarray(labels) == group], size, **look, **style)


def segments(ax: Axes, starts: np.ndarray, ends: np.ndarray, **style: Any) -> None:
    """A straight line from each start to its end, all as one mark."""
    breaks = np.full(starts.shape, np.nan)
    _line(ax, *np.hstack([starts, ends, breaks]).reshape(-1, 2).T, **style)


def stairs(ax: Axes, heights: ArrayLike, edges: ArrayLike, **style: Any) -> None:
    """A filled histogram. `ax.stairs` takes several times as long, to work out its limits."""
    ax.add_artist(StepPatch(heights, edges, **{"lw": 0, **style}))


def _line(ax: Axes, x: Any, y: Any, **style: Any) -> None:
    """`ax.plot`, without its work on the limits once those are fixed, as they are in a frame."""
    if ax.get_autoscalex_on() or ax.get_autoscaley_on() or "color" not in style:
        ax.plot(x, y, **style)
    else:
        ax.add_artist(Line2D(x, y, **style))


def frame_points(ax: Axes, points: np.ndarray, margin: float = 0.06) -> None:
    """Fit the limits round `points`, one unit as long on both axes: distances are then true."""
    ax.update_datalim(points)
    ax.margins(margin)
    ax.set_aspect("equal", adjustable="datalim")


def fit_points(ax: Axes, points: np.ndarray, margin: float = 0.06) -> None:
    """`frame_points` for a scene, whose panels already have their shapes."""
    low, high = points.min(axis=0), points.max(axis=0)
    reach = ax.bbox.size * ((0.5 + margin) * (high - low) / ax.bbox.size).max()
    ax.set_xlim((low[0] + high[0]) / 2 - reach[0], (low[0] + high[0]) / 2 + reach[0])
    ax.set_ylim((low[1] + high[1]) / 2 - reach[1], (low[1] + high[1]) / 2 + reach[1])


def span(values: ArrayLike, margin: float = 0.05) -> tuple[float, float]:
    """Limits round `values`, with a margin that is a share of their range."""
    values = np.asarray(values)
    low, high = float(values.min()), float(values.max())
    room = margin * (high - low or abs(high) or 1)
    return low - room, high + room


def log_span(values: ArrayLike) -> tuple[float, float]:
    """`span`, for a logarithmic axis."""
    low, high = span(np.log10(values))
    return 10**low, 10**high


def room_for(ax: Axes, spans: Iterable[tuple[float, float]]) -> None:
    """In a view, leave room for the widest tick labels that its scenes' y limits will bring."""

    def width(limits: tuple[float, float]) -> float:
        ax.set_ylim(limits)
        labels = ax.yaxis.get_major_formatter().format_ticks(list(ax.get_yticks()))
        return max(len(label) + (label.count("−") - label.count(".")) / 3 for label in labels)

    low, high = max(spans, key=width)
    # Never quite a scene's own limits, so that every scene alters the same parts of the figure.
    ax.set_ylim(low, np.nextafter(high, low))


def room_for_points(ax: Axes, point_sets: Iterable[np.ndarray]) -> None:
    """`room_for` the limits that `fit_points` will give to each set."""
    spans = []
    for points in point_sets:
        fit_points(ax, points)
        spans.append(ax.get_ylim())
    room_for(ax, spans)


def plural(count: int | np.integer, noun: str, nouns: str | None = None) -> str:
    """A count with its noun: 1 point, 2,000 points."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def regions(ax: Axes, label_of: Callable[[np.ndarray], ArrayLike], across: int = 240) -> None:
    """Tint each spot of the panel by the whole number that `label_of` gives a point there."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    middles = (np.arange(across) + 0.5) / across
    x, y = np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom))
    spots = np.array([x.ravel(), y.ravel()]).T  # column by column, which NumPy sums much faster
    labels = np.reshape(label_of(spots), x.shape)
    tints = (255 * np.array([(*tint(shade), 1) for shade in COLOURS])).astype(np.uint8)
    backdrop(ax, tints[labels % len(COLOURS)])


def backdrop(ax: Axes, pixels: np.ndarray) -> None:
    """Fill the panel with RGBA bytes, row 0 at the bottom, beneath all other marks."""
    ax.add_artist(_Backdrop(pixels, ax))


class _Backdrop(Artist):
    """What `imshow` would draw, in a fraction of its time: Pillow does the resizing."""

    zorder = 0

    def __init__(self, pixels: np.ndarray, ax: Axes) -> None:
        super().__init__()
        self._image, self._panel = Image.fromarray(pixels), ax

    def draw(self, renderer: Any) -> None:
        left, bottom, right, top = map(round, self._panel.bbox.extents)
        # One pixel is left free, so as not to cover the axis lines.
        resized = self._image.resize(
            (right - left - 1, top - bottom - 1), Image.Resampling.BILINEAR
        )
        renderer.draw_image(renderer.new_gc(), left + 1, bottom + 1, np.array(resized))
