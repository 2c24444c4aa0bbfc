"""Pictures of DBSCAN and HDBSCAN. DBSCAN itself is the lesson's, handed in as functions."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import cdist, squareform

from utils.explorer import Draw, Explorer, Pointer, Positions, Scene, choice, slider
from utils.views.style import (
    GREY,
    INK,
    PALE,
    colour,
    dots,
    fit_points,
    frame_points,
    groups,
    plural,
    room_for_points,
    tint,
)

type Rule = Callable[[np.ndarray, float, int], np.ndarray]

_NOISE: dict[str, Any] = {"color": INK, "marker": "x", "markeredgewidth": 1}
_HOLLOW: dict[str, Any] = {"markerfacecolor": "white", "markeredgewidth": 1.3}


def clusters_and_noise(ax: Axes, points: np.ndarray, labels: np.ndarray, size: float = 4) -> None:
    """Clusters in their colours, and points labelled -1 as crosses."""
    groups(ax, points[labels >= 0], labels[labels >= 0], size)
    dots(ax, points[labels < 0], size, **_NOISE)


def sightings_map(points: np.ndarray, labels: ArrayLike | None = None) -> None:
    """Positions in metres, coloured by their labels if there are any."""
    _, ax = plt.subplots(figsize=(6.4, 3.4))
    if labels is None:
        dots(ax, points, 4, color=INK, alpha=0.6)
    else:
        clusters_and_noise(ax, points, np.asarray(labels, dtype=int))
    frame_points(ax, points)
    ax.set(xlabel="east (m)", ylabel="north (m)", title=f"{len(points)} sightings (simulated)")


def largest_first(labels: np.ndarray) -> np.ndarray:
    """The same clusters, numbered by falling size. Noise stays -1."""
    ranks = np.argsort(np.argsort(-np.bincount(labels[labels >= 0]), kind="stable"))
    return np.append(ranks, -1)[labels]


def core_border_noise(point_sets: dict[str, np.ndarray], is_core: Rule, dbscan: Rule) -> Explorer:
    """DBSCAN as its two settings move, with one point's neighbourhood drawn."""
    point_sets = {name: np.array(points) for name, points in point_sets.items()}

    def view(figure: Figure) -> Scene:
        ax, close = figure.subplots(1, 2, width_ratios=[3, 2])
        room_for_points(ax, point_sets.values())
        ax.set_title("Click a point")
        frame_points(close, np.array([[-1.6, -1.6], [1.6, 1.6]]), margin=0)
        close.set(title=" ", xticks=[], yticks=[], xlabel="close-up: the circle's radius is eps")
        close.spines[:].set_visible(True)
        dots(ax, [], 6, color=INK, label="core")
        dots(ax, [], 6, color=INK, label="border", **_HOLLOW)
        dots(ax, [], 6, label="noise", **_NOISE)
        tight = {"handletextpad": 0, "columnspacing": 0.5, "borderaxespad": 0, "frameon": False}
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, **tight)
        return Scene(scene, ax, close)

    def scene(ax: Axes, close: Axes, data: str) -> Draw:
        points = point_sets[data]
        fit_points(ax, points, margin=0.03)

        def draw(eps: float, min_samples: int, spot: Any, pointer: Pointer) -> str:
            labels = largest_first(dbscan(points.copy(), eps, min_samples))
            core = is_core(points.copy(), eps, min_samples)
            border, noise = (labels >= 0) & ~core, labels < 0
            picked = int(cdist(points, spot).argmin())
            gaps = points - points[picked]
            for panel, places, seen, size in (
                (ax, points, np.full(len(points), True), 4.5),
                (close, gaps, np.abs(gaps).max(axis=1) < 2, 7),
            ):
                groups(panel, places[seen & core], labels[seen & core], size)
                _border_points(panel, places[seen & border], labels[seen & border], size)
                dots(panel, places[seen & noise], size, **_NOISE)
                panel.add_artist(Circle(places[picked], eps, fill=False, color=INK, zorder=3))
            dots(close, (0, 0), 14, color="none", markeredgecolor=GREY, markeredgewidth=1.5)
            kind = "Core" if core[picked] else "Border" if border[picked] else "Noise"
            close.set_title(f"{kind}: {(np.hypot(*gaps.T) <= eps).sum()} in its circle")
            pointer.click(ax, points, lambda index: {"spot": points[[index]]})
            pointer.drag(ax, spot, "chosen point", lambda _, x, y: {"spot": [(x, y)]})
            return (
                f"{plural(labels.max() + 1, 'cluster')}, with {core.sum()} core and "
                f"{border.sum()} border points. Noise: {plural(noise.sum(), 'point')}."
            )

        return draw

    controls = {
        "eps": slider("eps", np.arange(2, 25) / 20, 0.55, "{:.2f}"),
        "min_samples": slider("min_samples", range(1, 13), 5),
        "data": choice("Data", point_sets),
        "spot": Positions("Put the circle back", [(2.9, 2.0)]),
    }
    return Explorer("Core, border and noise", view, controls, size=(9, 4.2))


def _border_points(ax: Axes, points: np.ndarray, labels: np.ndarray, size: float) -> None:
    for label in np.unique(labels):
        dots(ax, points[labels == label], size + 1, color=colour(label), **_HOLLOW)


def every_eps(points: np.ndarray, labels: np.ndarray, min_samples: int, smallest: int) -> None:
    """The clusters of core points at every eps, beside the `labels` that HDBSCAN chose."""
    distances = cdist(points, points)
    core_from = np.sort(distances, axis=1)[:, min_samples - 1]
    linked_from = np.maximum(distances, np.maximum.outer(core_from, core_from))
    merges = linkage(squareform(linked_from, checks=False), "single")
    order, radii = leaves_list(merges), np.geomspace(0.03, 5, 200)
    pixels = np.ones((len(radii), len(points), 3))
    for row, eps in zip(pixels, radii, strict=True):
        pieces = fcluster(merges, eps, "distance")[order]
        for piece in np.flatnonzero(np.bincount(pieces) >= smallest):
            inside = np.flatnonzero(pieces == piece)
            chosen = set(labels[order[inside]]) - {-1}
            row[inside[2:-2]] = tint(colour(*chosen), 0.8) if len(chosen) == 1 else tint(PALE, 1)
    _, (tree, ax) = plt.subplots(1, 2, figsize=(9, 3.6))
    tree.pcolormesh(np.arange(len(points)), radii, pixels)
    tree.set(yscale="log", xticks=[], ylabel="eps", title="The clusters at every eps")
    tree.set_yticks([0.05, 0.1, 0.2, 0.5, 1, 2, 4], ["0.05", "0.1", "0.2", "0.5", "1", "2", "4"])
    tree.minorticks_off()
    tree.set_xlabel("the points, in an order that keeps clusters together")
    for label in range(labels.max() + 1):
        name, own = "ABCDEFGH"[label], labels[order] == label
        height = 1.6 * np.median(core_from[labels == label])
        tree.text(np.median(np.flatnonzero(own)), height, name, ha="center", weight="bold")
        members = points[labels == label]
        east = members[members[:, 0].argmax()]
        ax.annotate(name, east, xytext=(5, -4), textcoords="offset points", weight="bold")
    clusters_and_noise(ax, points, labels)
    frame_points(ax, points, margin=0.08)
    ax.set_title("What HDBSCAN keeps (× is noise)")
