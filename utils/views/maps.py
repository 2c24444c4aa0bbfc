"""Marks for two-dimensional maps of many-dimensional points, and lesson 08's still pictures."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from utils.views.style import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, PALE, colour, dots, groups

type Nearest = Callable[[np.ndarray, int], np.ndarray]
type Measure = Callable[[np.ndarray, np.ndarray], float]
type Curve = Callable[[np.ndarray], tuple[np.ndarray, Any]]

RING: dict[str, Any] = {"color": "none", "markeredgecolor": INK, "markeredgewidth": 2, "zorder": 5}


def codes(labels: np.ndarray) -> np.ndarray:
    """Labels of any kind as 0, 1, 2 and so on, in sorted order."""
    return np.unique(labels, return_inverse=True)[1]


def fitted(spots: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    """The map moved and shrunk, without distortion, so that `like` (or itself) fills a panel."""
    like = spots if like is None else like
    low, high = like.min(axis=0), like.max(axis=0)
    return (spots - (low + high) / 2) / ((high - low).max() / 2 or 1)


def map_panel(ax: Axes, title: str = " ") -> None:
    """A square panel for a `fitted` map. It has no ticks, as a map's axes mean nothing."""
    ax.set(xlim=(-1.08, 1.08), ylim=(-1.08, 1.08), xticks=[], yticks=[], aspect="equal")
    ax.set_title(title)
    ax.spines[:].set(visible=True, color=PALE)


def key(figure: Figure, labels: np.ndarray, title: str | None = None, **place: Any) -> Legend:
    """A legend, outside the panels, for the marks that `groups` gives to `codes(labels)`."""
    names = np.unique(labels)
    shapes = zip(range(len(names)), cycle(MARKERS))
    marks = [Line2D([], [], ls="", marker=shape, color=colour(i)) for i, shape in shapes]
    style = {"loc": "outside right center", "handletextpad": 0, "columnspacing": 0.4, **place}
    return figure.legend(marks, map(str, names), title=title, frameon=False, **style)


def rename(legend: Legend, labels: np.ndarray) -> None:
    """Make a `key` that of other labels, which have as many names."""
    for text, name in zip(legend.get_texts(), np.unique(labels), strict=True):
        text.set_text(str(name))


def picture_row(pictures: np.ndarray) -> np.ndarray:
    """Square pictures side by side with a margin round each: 0 is paper and 1 is ink."""
    side = round(pictures.shape[1] ** 0.5)
    squares = pictures.reshape(-1, side, side) / pictures.max()
    return np.hstack([np.pad(square, max(1, side // 12)) for square in squares])


def first_pictures(pictures: np.ndarray, count: int = 20) -> None:
    _, ax = plt.subplots(figsize=(9, 0.9))
    ax.imshow(picture_row(pictures[:count]), cmap="gray_r", interpolation="nearest")
    ax.set_title(f"The first {count} of {len(pictures):,} pictures")
    ax.set_axis_off()


def in_a_row(maps: dict[str, np.ndarray], labels: np.ndarray, legend: str = "digit") -> None:
    """Maps of the same points, each under its title."""
    figure, axes = plt.subplots(1, len(maps), figsize=(0.9 + 3.9 * len(maps), 4.1), squeeze=False)
    for ax, (title, spots) in zip(axes[0], maps.items(), strict=True):
        map_panel(ax, title)
        groups(ax, fitted(spots), codes(labels), size=4.5)
    key(figure, labels, legend)


def two_curves(bell: Curve, heavy_tail: Curve) -> None:
    """How far apart each curve puts a pair of the same low closeness."""
    _, ax = plt.subplots(figsize=(7, 3))
    distances, level = np.linspace(0, 6, 1201), 0.05
    for name, curve, shade, dashes in (
        ("bell", bell, BLUE, "--"),
        ("heavy tail", heavy_tail, ORANGE, "-"),
    ):
        closeness = curve(distances**2)[0]
        ax.plot(distances, closeness, dashes, color=shade, label=name)
        reach = distances[np.abs(closeness - level).argmin()]
        dots(ax, (reach, level), 8, color=INK, zorder=3)
        ax.annotate(f"{reach:.1f}", (reach, level), xytext=(3, 6), textcoords="offset points")
    ax.axhline(level, color=GREY, lw=1, ls=":", label=f"closeness {level}")
    ax.set(xlabel="distance on the map", ylabel="closeness", xlim=(0, 6), ylim=(0, 1.05))
    ax.legend(frameon=False)


def min_dist_curves() -> None:
    """The closeness that UMAP aims for. It works with a smooth curve fitted to this one."""
    _, ax = plt.subplots(figsize=(7, 2.7))
    distances = np.linspace(0, 4, 401)
    for min_dist, shade, dashes in ((0.1, BLUE, "-"), (0.5, ORANGE, "--"), (0.9, GREEN, ":")):
        closeness = np.exp(-np.maximum(distances - min_dist, 0))
        ax.plot(distances, closeness, dashes, color=shade, label=f"min_dist = {min_dist}")
    ax.set(xlabel="distance on the map", ylabel="closeness", xlim=(0, 4), ylim=(0, 1.05))
    ax.legend(frameon=False)


def newcomers(
    spots: np.ndarray,
    labels: np.ndarray,
    arrivals: dict[str, tuple[np.ndarray, np.ndarray]],
) -> None:
    """For each title, some new pictures, and where on the old map all of them were placed."""
    figure, axes = plt.subplots(
        2, len(arrivals), figsize=(0.9 + 3.9 * len(arrivals), 4.7), height_ratios=[1, 8]
    )
    columns = np.reshape(axes, (2, -1)).T
    everything = np.vstack([spots, *(places for _, places in arrivals.values())])
    for (strip, ax), (title, (pictures, places)) in zip(columns, arrivals.items(), strict=True):
        strip.imshow(picture_row(pictures[:8]), cmap="gray_r", interpolation="nearest")
        strip.set_title(title)
        strip.set_axis_off()
        map_panel(ax, "")
        groups(ax, fitted(spots, everything), codes(labels), size=4.5, alpha=0.5)
        dots(ax, fitted(places, everything), 4, color=INK, marker="x", markeredgewidth=0.8)
        ax.set_xlabel(f"× marks each of the {len(places)} newcomers")
    key(figure, labels, "digit")
