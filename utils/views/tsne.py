"""Explorers of how t-SNE and UMAP work. The algorithms are the lesson's, handed in as functions."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from utils.explorer import Draw, Explorer, Pointer, Scene, choice, remember, slider
from utils.views.maps import RING, Curve, Measure, Nearest, fitted, key, map_panel
from utils.views.style import GREY, INK, dots, frame_points, groups, plural, segments, stairs

_STEPS_A_FRAME = 10


def one_bell(
    points: np.ndarray,
    labels: np.ndarray,
    chances: Callable[[np.ndarray, float], np.ndarray],
    find_width: Callable[[np.ndarray, float], float],
) -> Explorer:
    """One point's bell, and the chances that it gives to the others."""
    points, labels, ranks = np.array(points), np.array(labels), 60
    turn = np.linspace(0, 2 * np.pi, 100)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])

    def view(figure: Figure) -> Draw:
        ax, bars = figure.subplots(1, 2, width_ratios=[3, 2])
        frame_points(ax, points)
        ax.set(xlabel="feature 1", ylabel="feature 2", title="Click a point (simulated data)")
        groups(ax, points, labels, size=4)
        bars.set(xlim=(0, ranks + 1), ylim=(0, 60), title="Its chances, nearest first")
        bars.set(xlabel="1st, 2nd, 3rd … nearest point", ylabel="chance to be picked (%)")

        def draw(perplexity: int, point: int, pointer: Pointer) -> str:
            others = np.delete(points, point, axis=0)
            squared = ((others - points[point]) ** 2).sum(axis=1)
            width = find_width(squared.copy(), perplexity)
            chance = chances(squared.copy(), width)
            order = np.argsort(squared)
            likely = order[: np.searchsorted(chance[order].cumsum(), 0.95) + 1]
            here = np.tile(points[point], (len(likely), 1))
            segments(ax, here, others[likely], color=GREY, lw=0.7)
            ax.plot(*(points[point] + width * circle).T, color=INK, lw=1.3, ls="--")
            dots(ax, points[point], 5, color=INK)
            stairs(bars, 100 * chance[order][:ranks], np.arange(ranks + 1) + 0.5, fc=GREY)
            pointer.click(ax, points, lambda index: {"point": index})
            return (
                f"For perplexity {perplexity}, this point needs a bell of width {width:.2f} (the "
                f"dashed circle's radius). The {plural(len(likely), 'point')} joined to it hold "
                f"95% of the chance; the nearest alone has {chance.max():.0%}."
            )

        return draw

    controls = {
        "perplexity": slider("Perplexity", [5, 10, 15, 20, 30, 40, 60, 80], 15),
        "point": slider("Point", range(len(points)), 1),
    }
    return Explorer("Whom does a point count as its neighbours?", view, controls, size=(9, 3.5))


def descent(
    points: np.ndarray,
    labels: np.ndarray,
    curves: dict[str, Curve],
    data_shares: Callable[[np.ndarray, float], np.ndarray],
    descend: Callable[[np.ndarray, np.ndarray, Curve], list[np.ndarray]],
    mismatch: Callable[[np.ndarray, np.ndarray, Curve], float],
    neighbours_kept: Measure,
) -> Explorer:
    """One run of t-SNE, ten steps at a time."""
    points, labels = np.array(points), np.array(labels)
    shares = remember(lambda perplexity: data_shares(points.copy(), perplexity))

    @remember
    def run(curve: str, perplexity: int, seed: int) -> tuple[np.ndarray, list[float]]:
        start = np.random.default_rng(seed).normal(0, 0.01, (len(points), 2))
        maps = np.array(descend(shares(perplexity).copy(), start, curves[curve])[::_STEPS_A_FRAME])
        if not np.isfinite(maps).all():
            raise ValueError("The map flew apart: its numbers overflowed. Take smaller steps.")
        return maps, [mismatch(shares(perplexity), spots, curves[curve]) for spots in maps]

    def view(figure: Figure) -> Scene:
        ax, fall = figure.subplots(1, 2)
        map_panel(ax)
        key(figure, labels, "digit", loc="outside left center")
        fall.set(xlim=(0, 500), xlabel="step", ylabel="KL", title="The mismatch")
        fall.set_ylim(0, 2)  # room for 1.75
        fall.axvspan(0, 100, color="#f0f0f0", lw=0, ymin=0.003)
        fall.text(
            50, 0.017, "pulls\n× 4", ha="center", transform=fall.get_xaxis_transform(), va="bottom"
        )
        return Scene(scene, ax, fall)

    def scene(ax: Axes, fall: Axes, curve: str, perplexity: int, seed: int) -> Draw:
        maps, kls = run(curve, perplexity, seed)
        steps = _STEPS_A_FRAME * np.arange(len(maps))
        fall.set(xlim=(0, steps[-1]), ylim=(0, 1.15 * max(kls)))

        def draw(step: int) -> str:
            now = min(step // _STEPS_A_FRAME, len(maps) - 1)
            # The panel zooms out but never in, so that a map that collapses is seen to.
            groups(ax, fitted(maps[now], maps[: now + 1].reshape(-1, 2)), labels, size=4.5)
            span = np.ptp(maps[now], axis=0).max()
            across = f"{span:.3g}" if span >= 0.001 else "under 0.001"
            ax.set_title(f"The map, {across} units across")
            fall.plot(steps[: now + 1], kls[: now + 1], color=INK)
            dots(fall, (steps[now], kls[now]), 8, color=INK, clip_on=False)
            return (
                f"After {steps[now]} steps KL is {kls[now]:.2f}, and on average a digit has "
                f"{neighbours_kept(points, maps[now]):.1f} of its 10 true neighbours beside it."
            )

        return draw

    controls = {
        "step": slider("Steps taken", range(0, 501, _STEPS_A_FRAME), 500),
        "curve": choice("Curve", curves),
        "perplexity": slider("Perplexity", [10, 30, 100], 30),
        "seed": slider("Random start", range(1, 4)),
    }
    return Explorer("t-SNE, step by step", view, controls, play="step", seconds=0.25)


def neighbour_graph(
    points: np.ndarray, labels: np.ndarray, spots: np.ndarray, nearest: Nearest
) -> Explorer:
    """The links that UMAP starts from, drawn over a ready-made map."""
    points, labels, spots, sizes = np.array(points), np.array(labels), fitted(spots), range(2, 16)

    @remember
    def graph(n_neighbors: int) -> tuple[np.ndarray, int]:
        ends = nearest(points.copy(), n_neighbors - 1)  # UMAP counts the point itself
        starts = np.repeat(np.arange(len(points)), ends.shape[1])
        pairs = np.unique(np.sort([starts, ends.ravel()], axis=0), axis=1)
        table = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(points),) * 2)
        return pairs, connected_components(table, directed=False)[0]

    def view(figure: Figure) -> Draw:
        ax, curve = figure.subplots(1, 2, width_ratios=[3, 2])
        map_panel(ax, "The links, over our t-SNE map")
        key(figure, labels, "digit", loc="outside left center")
        curve.plot(sizes, [graph(size)[1] for size in sizes], color=GREY, marker="o", ms=4)
        curve.set(xlabel="n_neighbors", ylabel="pieces", title="Separate pieces of the graph")
        curve.set(ylim=0, xticks=sizes[::2])

        def draw(n_neighbors: int) -> str:
            (starts, ends), pieces = graph(n_neighbors)
            # Few links are short ones, which would hide under the spots unless drawn boldly.
            weight = min(1, 4 / n_neighbors)
            segments(ax, spots[starts], spots[ends], color=INK, lw=weight, alpha=weight, zorder=1)
            groups(ax, spots, labels, size=3.2)
            dots(curve, (n_neighbors, pieces), 13, clip_on=False, **RING)
            return (
                f"With {plural(n_neighbors - 1, 'neighbour')} for each digit, there are "
                f"{len(starts):,} links, in {plural(pieces, 'piece')}. Of the links, "
                f"{(labels[starts] == labels[ends]).mean():.0%} join pictures of the same digit."
            )

        return draw

    controls = {"n_neighbors": slider("n_neighbors", sizes, 5)}
    return Explorer("The neighbour graph", view, controls, size=(9, 5))
