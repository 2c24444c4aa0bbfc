"""Pictures of hierarchical clustering: the tree of merges, and where to cut it."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list

from utils.explorer import Draw, Explorer, Pointer, Scene, choice, remember, slider
from utils.views.style import (
    GREY,
    INK,
    colour,
    dots,
    fit_points,
    groups,
    plural,
    room_for_points,
)

LINKAGES = ("single", "complete", "average", "ward")
_MOST_CLUSTERS = 8


def _brackets(merges: np.ndarray) -> np.ndarray:
    """For each merge, the four corners of its bracket, and a gap that lifts the pen."""
    n = len(merges) + 1
    x, y = np.zeros((2, 2 * n - 1))
    x[leaves_list(merges)], y[n:] = np.arange(n), merges[:, 2]
    brackets = []
    for node, (a, b) in enumerate(merges[:, :2].astype(int), start=n):
        x[node] = (x[a] + x[b]) / 2
        corners = [(x[a], y[a]), (x[a], y[node]), (x[b], y[node]), (x[b], y[b])]
        brackets.append([*corners, (np.nan, np.nan)])
    return np.array(brackets)


def cut(merges: np.ndarray, k: int) -> np.ndarray:
    """The cluster of each point, and then of each merge, once the last k - 1 merges are undone.

    The larger side of a split keeps its number, so that colours hold still as k moves.
    """
    n = len(merges) + 1
    sizes, labels = np.append(np.ones(n), merges[:, 3]), np.zeros(2 * n - 1, dtype=int)
    for undone, row in enumerate(reversed(range(n - 1)), start=1):
        sides = merges[row, :2].astype(int)
        labels[sides] = labels[n + row]
        if undone < k:
            labels[sides[sizes[sides].argmin()]] = undone
    return labels


def named(places: np.ndarray, names: str, trees: dict[str, np.ndarray]) -> None:
    """A few named points on a line, and their dendrogram under each linkage."""
    _, (road, *axes) = plt.subplots(1, 1 + len(trees), figsize=(9, 2.9))
    dots(road, np.column_stack([places, np.zeros(len(places))]), 9, color=INK, clip_on=False)
    for name, place in zip(names, places.ravel(), strict=True):
        road.annotate(name, (place, 0), xytext=(0, 9), textcoords="offset points", ha="center")
    road.set(title="The houses", xlabel="km along the road", xticks=places.ravel(), yticks=[])
    road.set_ylim(-1, 1)
    road.spines["left"].set_visible(False)
    road.spines["bottom"].set_position("zero")
    for ax, (title, merges) in zip(axes, trees.items(), strict=True):
        ax.plot(*_brackets(merges).reshape(-1, 2).T, color=INK)
        ax.set_yticks(merges[:, 2], [f"{height:g}" for height in merges[:, 2]])
        ax.grid(axis="y")
        ax.set_xticks(range(len(names)), [names[leaf] for leaf in leaves_list(merges)])
        ax.set(title=title, ylabel="height (km)", ylim=(0, 1.05 * merges[-1, 2]))


def cut_the_tree(
    point_sets: dict[str, np.ndarray], linkage: Callable[[np.ndarray, str], np.ndarray]
) -> Explorer:
    """Lower a cut through the dendrogram, and see the clusters that hang beneath it."""
    point_sets = {name: np.array(points) for name, points in point_sets.items()}

    @remember
    def tree(data: str, method: str) -> tuple[np.ndarray, np.ndarray]:
        merges = linkage(point_sets[data].copy(), method)
        return merges, _brackets(merges)

    def view(figure: Figure) -> Scene:
        branches, ax = figure.subplots(1, 2, width_ratios=[3, 2])
        branches.set(title="The dendrogram, and the cut (dashed)", xticks=[])
        branches.set(xlabel=" ", ylabel="height of the merge", ylim=(0, 20))  # room for 17.5
        room_for_points(ax, point_sets.values())
        ax.set_title("The clusters beneath the cut")
        return Scene(scene, branches, ax)

    def scene(branches: Axes, ax: Axes, data: str, method: str) -> Draw:
        points, (merges, brackets) = point_sets[data], tree(data, method)
        n, order = len(points), leaves_list(merges)
        # A cut between levels k - 1 and k leaves k clusters.
        levels = np.append(1.12 * merges[-1, 2], merges[::-1, 2][:_MOST_CLUSTERS])
        cuts = (levels[:-1] + levels[1:]) / 2
        branches.plot(*brackets.reshape(-1, 2).T, color=GREY, lw=1)
        branches.set(xlim=(-0.02 * n, 1.06 * n), ylim=(-0.04 * levels[0], levels[0]))
        branches.set_xlabel(f"the {n} points")
        fit_points(ax, points)

        def nearest_cut(_: int, x: float, y: float) -> dict[str, object]:
            return {"k": 1 + int(np.abs(cuts - y).argmin())}

        def draw(k: int, pointer: Pointer) -> str:
            labels = cut(merges, k)
            for cluster in range(k):
                own = brackets[: n - k][labels[n : 2 * n - k] == cluster]
                branches.plot(*own.reshape(-1, 2).T, color=colour(cluster), lw=1.2)
            feet = np.column_stack([np.arange(n), np.full(n, -0.015 * levels[0])])
            groups(branches, feet, labels[order], size=5)
            branches.axhline(cuts[k - 1], color=INK, lw=1.3, linestyle="--")
            pointer.drag(branches, [(1.03 * n, cuts[k - 1])], "cut", nearest_cut)
            groups(ax, points, labels[:n], size=4.5)
            sizes = ", ".join(map(str, sorted(np.bincount(labels[:n]), reverse=True)))
            size_s = "size" if k == 1 else "sizes"
            where = f"between {levels[k]:.2f} and {levels[k - 1]:.2f}"
            if k == 1:
                where = f"above {levels[1]:.2f}"
            return f"Any cut {where} leaves {plural(k, 'cluster')}, of {size_s} {sizes}."

        return draw

    controls = {
        "k": slider("Clusters", range(1, _MOST_CLUSTERS + 1), 5),
        "method": choice("Linkage", LINKAGES, "ward"),
        "data": choice("Data", point_sets),
    }
    return Explorer("Cut the dendrogram", view, controls)
