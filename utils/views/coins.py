"""Marks that the pictures of isolation forests share: coins, rings and the map of scores."""

from collections.abc import Callable
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D

from utils.views.style import INK, NEGATIVE, POSITIVE, backdrop, dots

type Scorer = Callable[[np.ndarray], np.ndarray]

RING: dict[str, Any] = {"ls": "", "marker": "o", "mfc": "none", "mec": INK}
# The darkest shades are left out, so that black dots show everywhere.
_SHADES = ScalarMappable(
    Normalize(0.35, 0.8), ListedColormap(colormaps["YlOrBr"](np.linspace(0, 0.8, 256)))
)
_ACROSS = 100


class Window(NamedTuple):
    """The part of the plane that a panel shows, as its two corners."""

    low: np.ndarray
    high: np.ndarray

    @classmethod
    def around(cls, points: np.ndarray, margin: float = 0.08) -> "Window":
        room = margin * np.ptp(points, axis=0)
        return cls(points.min(axis=0) - room, points.max(axis=0) + room)

    def frame(self, ax: Axes, title: str = " ") -> None:
        ax.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]))
        ax.set(xlabel="diameter (mm)", ylabel="mass (g)", title=title)

    def ticks(self) -> np.ndarray:
        """The middles of a grid's cells: a row of diameters and a row of masses."""
        middles = (np.arange(_ACROSS) + 0.5) / _ACROSS
        return self.low[:, np.newaxis] + np.outer(self.high - self.low, middles)

    def measure(self, scorer: Scorer) -> np.ndarray:
        """`scorer` at each cell of the grid, with row 0 at the bottom."""
        x, y = np.meshgrid(*self.ticks())
        return np.reshape(scorer(np.column_stack([x.ravel(), y.ravel()])), x.shape)


def shade(ax: Axes, scores: np.ndarray) -> None:
    """Colour the panel by a grid of scores."""
    backdrop(ax, np.asarray(_SHADES.to_rgba(scores, bytes=True)))


def shade_key(ax: Axes) -> None:
    key = ScalarMappable(_SHADES.norm, _SHADES.cmap)
    ax.figure.colorbar(key, ax=ax, label="anomaly score", ticks=[0.4, 0.5, 0.6, 0.7, 0.8], pad=0.02)


def labelled(ax: Axes, coins: np.ndarray, fake: np.ndarray, size: float = 4) -> None:
    dots(ax, coins[fake == 0], size, alpha=0.6, label="genuine", **NEGATIVE)
    dots(ax, coins[fake == 1], 1.6 * size, label="fake", **POSITIVE)


def rings(ax: Axes, points: np.ndarray, size: float = 10, width: float = 1.1) -> None:
    ax.add_artist(Line2D(points[:, 0], points[:, 1], markersize=size, mew=width, **RING))


def key_below(ax: Axes, ringed: str) -> None:
    """One legend under the whole figure, for the marks of `ax` and for its rings."""
    ax.plot([], [], markersize=10, label=ringed, **RING)
    marks, names = ax.get_legend_handles_labels()
    ax.figure.legend(
        marks, names, loc="outside lower left", ncols=len(names), frameon=False, borderpad=0
    )


def two_views(coins: np.ndarray, fake: np.ndarray) -> None:
    """The coins without their labels, and with them."""
    _, (seen, known) = plt.subplots(1, 2, figsize=(9, 3.6))
    Window.around(coins).frame(seen, "What the machine sees")
    Window.around(coins).frame(known, "What only we know (simulated)")
    dots(seen, coins, 4.5, color=INK, alpha=0.6)
    labelled(known, coins, fake, 4.5)
    known.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handletextpad=0)
