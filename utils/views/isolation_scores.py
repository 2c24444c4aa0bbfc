"""Pictures of an isolation forest's scores: how they settle, and where a threshold cuts them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import NullLocator

from utils.explorer import Draw, Explorer, Pointer, slider
from utils.explorer.controls import stops
from utils.views import score_panels
from utils.views.coins import Scorer, Window, key_below, labelled, rings, shade, shade_key
from utils.views.lettering import literal, short
from utils.views.style import BLUE, GREEN, GREY, INK, ORANGE, dots, plural, segments, tint

_FOREST_SIZES = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100]
_CONTAMINATIONS = np.arange(1, 61) / 200
_SCORE_LIMITS = (0.15, 0.8)  # with room on the left, so that the threshold misses the names
_OUTLINED: dict[str, Any] = {"mec": INK, "markeredgewidth": 1, "clip_on": False}
_WATCHED = [(INK, "^"), (GREEN, "s"), (BLUE, "o")]


def tree_by_tree(
    coins: np.ndarray,
    forest: list[Any],
    path_lengths: Callable[[Any, np.ndarray], np.ndarray],
    to_score: Callable[[np.ndarray, int], np.ndarray],
    watched: dict[str, int],
) -> Explorer:
    """The map of scores, and the scores of three coins, as trees are added."""
    coins, names = np.array(coins), list(watched)
    window, chosen = Window.around(coins), coins[list(watched.values())]
    counts = np.arange(1, len(forest) + 1)

    def so_far(lengths: list[np.ndarray]) -> np.ndarray:
        means = (np.cumsum(lengths, axis=0).T / counts).T
        return np.array([to_score(mean, forest[0].size) for mean in means])

    sizes = [size for size in _FOREST_SIZES if size < len(forest)] + [len(forest)]
    every_map = so_far([window.measure(partial(path_lengths, tree)) for tree in forest])
    maps = {size: every_map[size - 1].copy() for size in sizes}
    scores = so_far([path_lengths(tree, chosen.copy()) for tree in forest])

    def view(figure: Figure) -> Draw:
        ax, curve = figure.subplots(1, 2, width_ratios=[5, 4])
        window.frame(ax)
        shade_key(ax)
        curve.set(xscale="log", xlim=(0.9, 1.1 * len(forest)), ylim=(0.2, 1), xlabel="trees")
        curve.set_title("Three coins' scores")
        curve.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
        curve.xaxis.set_minor_locator(NullLocator())
        for name, (colour, marker) in zip(names, _WATCHED, strict=True):
            curve.plot([], [], color=colour, marker=marker, label=name)
        curve.legend(loc="upper right", ncols=3, frameon=False, columnspacing=1, borderaxespad=0)

        def draw(trees: int) -> str:
            shade(ax, maps[trees])
            dots(ax, coins, 3, color=INK, alpha=0.6)
            ax.set_title(f"The score everywhere, from {plural(trees, 'tree')}")
            for place, run, (colour, marker) in zip(chosen, scores.T, _WATCHED, strict=True):
                look = {"color": colour, "marker": marker, "ms": 10, "mec": "white", "mew": 1.2}
                ax.plot(*place, **look)
                curve.plot(counts[:trees], run[:trees], markevery=[-1], clip_on=False, **look)
            each = (f"{name} {s:.2f}" for name, s in zip(names, scores[trees - 1], strict=True))
            return f"The three coins' scores from {plural(trees, 'tree')}: {', '.join(each)}."

        return draw

    controls = {"trees": slider("Trees", sizes, sizes[-1])}
    return Explorer("From one tree to a forest", view, controls, play="trees")


def agreement(library: np.ndarray, others: dict[str, np.ndarray]) -> None:
    """Several sets of scores, each against the library's."""
    _, axes = plt.subplots(1, len(others), figsize=(9, 3.2), sharex=True, sharey=True)
    for ax, (name, scores) in zip(axes, others.items(), strict=True):
        ax.axline((0.5, 0.5), slope=1, color=GREY, lw=1, zorder=1)
        dots(ax, np.column_stack([library, scores]), 4, color=BLUE, alpha=0.7)
        ax.set(title=name, xlabel="scikit-learn, seed 0")
    axes[0].set_ylabel("anomaly score")


def flagging(
    coins: np.ndarray,
    fake: np.ndarray,
    scorer: Scorer,
    threshold_for: Callable[[np.ndarray, float], float],
) -> Explorer:
    """Contamination moves a threshold over scores that stay as they are."""
    coins, fake = np.array(coins), np.array(fake)
    window, scores = Window.around(coins), scorer(coins.copy())
    order = np.argsort(-scores, kind="stable")
    queue, caught = coins[order], np.append(0, np.cumsum(fake[order]))
    recalls, precisions = caught / fake.sum(), caught / np.maximum(np.arange(len(caught)), 1)
    control = slider("Contamination", _CONTAMINATIONS, 0.05, "{:.1%}")
    thresholds = {share: float(threshold_for(scores.copy(), share)) for share in stops(control)}
    borders = _borders(window, scorer, list(thresholds.values()))

    def view(figure: Figure) -> Draw:
        ax, spread, curve = figure.subplots(1, 3, width_ratios=[5, 4.8, 3])
        window.frame(ax, "Coins")
        labelled(ax, coins, fake)
        ax.plot([], [], color=INK, lw=1.2, label="score = threshold")
        key_below(ax, "flagged")
        cut = score_panels.histograms(
            spread, fake, scores, ("genuine", "fake"), xlabel="anomaly score", limits=_SCORE_LIMITS
        )
        mark = score_panels.pr_curve(curve, recalls[1:], precisions[1:], fake.mean())

        # Five ready-made marks and no text: lettering would cost more than all of them together.
        def draw(contamination: float) -> str:
            threshold = thresholds[contamination]
            count = int((scores > threshold).sum())
            ax.add_artist(PathPatch(borders[threshold], fill=False, color=INK, lw=1.2))
            rings(ax, queue[:count])
            cut(threshold)
            if count == 0:
                return f"No score is above the threshold, {threshold:.3f}, so nothing is flagged."
            mark(recalls[count], precisions[count])
            return (
                f"Threshold {threshold:.3f} flags {plural(count, 'coin')}: "
                f"{plural(caught[count], 'fake')} and {count - caught[count]} genuine. "
                f"Precision {precisions[count]:.0%}, recall {recalls[count]:.0%}."
            )

        return draw

    return Explorer("Contamination is a threshold", view, {"contamination": control}, size=(9, 3.7))


class Case(NamedTuple):
    """One unusual row. Each reason is a feature's value in words, with its part in the score."""

    name: str
    score: float
    place: np.ndarray
    reasons: list[tuple[str, float]]


def review(places: pd.DataFrame, scores: np.ndarray, cases: list[Case]) -> Explorer:
    """`flagging` for rows with no labels: the highest `cases` are explained, in place of judged.

    `scores` are those of every row. `places` maps some rows, and its index is their positions.
    """
    spots, spot_scores = places.to_numpy(copy=True), scores[places.index]
    case_spots, count = np.array([case.place for case in cases]), len(scores)
    control = slider("Contamination", [0.001, 0.002, *_CONTAMINATIONS[:20]], 0.01, "{:.1%}")
    thresholds = {share: float(np.quantile(scores, 1 - share)) for share in stops(control)}
    flagged = {share: int((scores > level).sum()) for share, level in thresholds.items()}
    longest = max([part for case in cases for _, part in case.reasons], default=0.1)
    lines = max(3, *(len(case.reasons) for case in cases))

    def view(figure: Figure) -> Draw:
        ax, spread, why = figure.subplots(1, 3, width_ratios=[4.2, 3.6, 5.2])
        dots(ax, spots, 4 if len(spots) <= 600 else 3, color=tint(BLUE, 0.55))
        ax.update_datalim(case_spots)
        ax.margins(0.07)
        across, up = (literal(name, 34) for name in places.columns)
        ax.set(xlabel=across, ylabel=up, title="Ringed: flagged")
        limits = (scores.min() - 0.01, scores.max() + 0.01)
        cut = score_panels.histograms(
            spread, np.zeros(count), scores, ("rows",), xlabel="anomaly score", limits=limits
        )
        why.set(xlim=(0, 1.05 * longest), ylim=(lines - 0.5, -0.7), yticks=[], title=" ")
        why.set_xlabel("fall in score if this value were typical")
        why.locator_params(axis="x", nbins=4)

        def draw(rank: int, contamination: float, pointer: Pointer) -> str:
            case, threshold = cases[rank - 1], thresholds[contamination]
            rings(ax, spots[spot_scores > threshold], size=8, width=0.9)
            cut(threshold)
            for panel, spot in ((ax, case.place), (spread, (case.score, 0.12))):
                dots(panel, spot, 10, color=ORANGE, marker="D", **_OUTLINED)
            why.set_title(f"Why {literal(case.name, 30)}?")
            for line, (words, _) in enumerate(case.reasons):
                why.text(longest / 50, line - 0.12, literal(words, 50), size=9)
            ends = np.reshape([(p, i + 0.12) for i, (_, p) in enumerate(case.reasons)], (-1, 2))
            segments(why, ends * (0, 1), ends, color=ORANGE, lw=9, solid_capstyle="butt")
            pointer.click(ax, case_spots, lambda index: {"rank": index + 1})
            reason = f"mainly for {short(case.reasons[0][0], 60)}" if case.reasons else ""
            return (
                f"Number {rank}, {short(case.name, 40)}, scores {case.score:.2f}, "
                f"{reason or 'though no one value accounts for it'}. Threshold {threshold:.3f} "
                f"flags {flagged[contamination]:,} of the {count:,} rows."
            )

        return draw

    controls = {"rank": slider("Rank", range(1, len(cases) + 1)), "contamination": control}
    return Explorer("The most unusual rows", view, controls, size=(9, 3.4))


def _borders(window: Window, scorer: Scorer, thresholds: list[float]) -> dict[float, Path]:
    """For each threshold, the line on which the score equals it."""
    levels = sorted(set(thresholds))
    lines = Figure().subplots().contour(*window.ticks(), window.measure(scorer), levels=levels)
    return dict(zip(levels, lines.get_paths(), strict=True))
