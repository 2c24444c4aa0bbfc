"""Panels for judging a score and a threshold. They compute no metric: the lessons hand those in.

Call a panel in an explorer's `view`, where it draws what stays. It returns a function to call in
`draw`, which adds what moves. With a scene, the view calls the panel's `_frame` function, and the
scene fills it. A point is flagged when its score is at or above the threshold.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle
from numpy.typing import ArrayLike

from utils.views.counts import write_counts
from utils.views.lettering import literal
from utils.views.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, stairs, tint

type Mark = Callable[[float, float], None]

_STOREY = 1.35  # a histogram is 1 high, with room above it for its name
_CHEAPEST: dict[str, Any] = {"ls": "", "marker": "D", "color": GREEN, "ms": 8}


def histograms(
    ax: Axes,
    labels: ArrayLike,
    scores: ArrayLike,
    names: tuple[str, str] | tuple[str] = ("negative", "positive"),
    *,
    xlabel: str = "score",
    limits: tuple[float, float] | None = None,
    bins: int = 40,
) -> Callable[[float], None]:
    """The scores of class 0 above those of class 1. Returns `cut(threshold)`.

    Each class has its own vertical scale, so that a rare one can be seen. The threshold cuts the
    panel into four parts, which lie as the cells of `confusion` do. Scores beyond `limits` are
    counted in the outermost bins. Points that have no labels get 0s, and one name.
    """
    histogram_frame(ax, len(names), xlabel)
    return fill_histograms(ax, labels, scores, names, limits=limits, bins=bins)


def histogram_frame(ax: Axes, classes: int = 2, xlabel: str = "score") -> None:
    ax.set(ylim=(0, _STOREY * classes), yticks=[], xlabel=xlabel, title="Scores (shaded: flagged)")
    ax.set_ylabel("count (own scales)" if classes > 1 else "count")


def fill_histograms(
    ax: Axes,
    labels: ArrayLike,
    scores: ArrayLike,
    names: tuple[str, ...],
    *,
    limits: tuple[float, float] | None = None,
    bins: int = 40,
) -> Callable[[float], None]:
    positive, values = np.asarray(labels).astype(bool), np.asarray(scores, dtype=float)
    edges = np.histogram_bin_edges(values, bins, limits)
    low, high = edges[0], edges[-1]
    floors, top = _STOREY * np.arange(len(names))[::-1], _STOREY * len(names)
    for name, floor, members, shade in zip(
        names, floors, (~positive, positive), (BLUE, RED), strict=False
    ):
        counts, _ = np.histogram(values[members].clip(low, high), edges)
        # A bin with one point in it stays visible beside a bin with thousands.
        heights = np.where(counts, np.maximum(counts / counts.max(initial=1), 0.02), 0)
        stairs(ax, floor + heights, edges, baseline=floor, color=shade)
        ax.add_artist(Line2D([low, high], [floor, floor], color=GREY, lw=0.8))
        heading = f" {members.sum():,} {literal(name)}"
        ax.text(low, floor + 1.08, heading, color=shade, weight="bold")
    ax.set_xlim(low, high)

    def cut(threshold: float) -> None:
        at = float(np.clip(threshold, low, high))
        corners = [(at, 0), (high, 0), (high, top), (at, top)]
        ax.add_artist(Polygon(corners, color=ORANGE, alpha=0.16, lw=0))
        # The line leaves a gap for each class's name.
        heights = (floors[:, np.newaxis] + [0, 1.03, np.nan]).ravel()
        ax.add_artist(Line2D([at] * len(heights), heights, color=INK, lw=1.5, clip_on=False))

    return cut


def confusion(
    ax: Axes,
    names: tuple[str, str] = ("negative", "positive"),
    verdicts: tuple[str, str] = ("not flagged", "flagged"),
    cells: tuple[str, str, str, str] = ("TN", "FP", "FN", "TP"),
) -> Callable[[ArrayLike], None]:
    """A confusion matrix, laid out as scikit-learn's. Returns `fill([[tn, fp], [fn, tp]])`."""
    places = [(0, 0), (1, 0), (0, 1), (1, 1)]
    for (column, row), cell in zip(places, cells, strict=True):
        shade = tint(GREEN if row == column else PINK, 0.2)
        corner = (column - 0.5, row - 0.5)
        ax.add_artist(Rectangle(corner, 1, 1, facecolor=shade, edgecolor="white", lw=3))
        ax.text(column, row + 0.25, cell, ha="center", va="center", size=10)
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), title="Confusion matrix")
    ax.set_xticks([0, 1], verdicts)
    ax.set_yticks([0, 1], [literal(name, 13) for name in names], rotation=90, va="center")
    ax.tick_params(length=0, labelcolor=INK)
    ax.spines[:].set_visible(False)

    return lambda matrix: write_counts(ax, places, matrix)


def pr_curve(ax: Axes, recalls: ArrayLike, precisions: ArrayLike, prevalence: float) -> Mark:
    """Precision against recall, in threshold order. Returns `mark(recall, precision)`.

    `prevalence` is the share of positives, which is the precision of flagging at random.
    """
    pr_frame(ax, prevalence)
    return trace(ax, recalls, precisions)


def pr_frame(ax: Axes, prevalence: float) -> None:
    unit_square(ax, "recall", "precision", "PR curve")
    ax.plot([0, 1], [prevalence, prevalence], color=GREY, lw=1, ls="--")
    side = 1 if prevalence < 0.8 else -3
    ax.text(0.02, prevalence + 0.03 * side, "chance", color="#666666", size=10)


def roc_curve(ax: Axes, false_positive_rates: ArrayLike, recalls: ArrayLike) -> Mark:
    """Recall against the false positive rate. Returns `mark(false_positive_rate, recall)`."""
    roc_frame(ax)
    return trace(ax, false_positive_rates, recalls)


def roc_frame(ax: Axes) -> None:
    unit_square(ax, "false positive rate", "recall", "ROC curve")
    ax.plot([0, 1], [0, 1], color=GREY, lw=1, ls="--")
    ax.text(0.55, 0.5, "chance", color="#666666", size=10, va="top")


def trace(ax: Axes, x: ArrayLike, y: ArrayLike) -> Mark:
    """The curve in a PR or ROC frame."""
    ax.add_artist(Line2D(x, y, color=INK, lw=1.5))
    return _marker(ax)


def cost_frame(ax: Axes, ylabel: str) -> None:
    ax.plot([], [], label="cheapest", **_CHEAPEST)
    ax.legend(loc="upper right", frameon=False, handletextpad=0)
    ax.set(xlabel="threshold", ylabel=ylabel, title="Cost")


def cost_curve(ax: Axes, thresholds: ArrayLike, costs: ArrayLike) -> Mark:
    """The curve in a cost frame, with a diamond on its lowest. Returns `mark(threshold, cost)`.

    A mark that is above the panel is drawn on its upper edge.
    """
    x, y = np.asarray(thresholds, dtype=float), np.asarray(costs, dtype=float)
    mark = trace(ax, x, y)
    ax.plot(x[y.argmin()], y.min(), clip_on=False, **_CHEAPEST)
    return lambda threshold, cost: mark(threshold, min(cost, ax.get_ylim()[1]))


def unit_square(ax: Axes, xlabel: str, ylabel: str, title: str) -> None:
    """Axes for one share against another."""
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.05), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)


def _marker(ax: Axes) -> Mark:
    def mark(x: float, y: float) -> None:
        disc = Line2D([x], [y], marker="o", ms=11, color=ORANGE, mec=INK, zorder=4, clip_on=False)
        ax.add_artist(disc)

    return mark
