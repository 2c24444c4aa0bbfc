"""How good is a score? Its ROC curve step by step, its calibration, and its rivals."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import log_loss, roc_auc_score

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views import score_panels as panels
from utils.views.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    NEGATIVE,
    ORANGE,
    PALE,
    POSITIVE,
    dots,
    log_span,
    plural,
    tint,
)
from utils.views.thresholds import Roc

type Summary = Callable[[np.ndarray, np.ndarray], float]
type Reliability = Callable[[np.ndarray, np.ndarray], pd.DataFrame]

_SMALLEST_BIN = 10


def roc_walk(
    labels: np.ndarray,
    examples: Mapping[str, np.ndarray],
    roc: Roc,
    area: Summary,
    pair_share: Summary,
) -> Explorer:
    """A few deliveries' ROC curve, one threshold at a time, on a grid with a cell for each pair."""
    labels, arrays = np.array(labels), {name: np.array(s) for name, s in examples.items()}
    curves = {name: roc(labels.copy(), scores.copy()) for name, scores in arrays.items()}
    n, positives = len(labels), int(labels.sum())
    negatives = n - positives

    def view(figure: Figure) -> Scene:
        ranking, grid = figure.subplots(1, 2, width_ratios=[2, 3])
        ranking.set_yticks(range(n), ["0.0"] * n)
        ranking.set(xlim=(0, 1), ylim=(n - 0.4, -0.6), xticks=[], ylabel="score")
        ranking.set_title("Highest first (shaded: warned)")
        panels.unit_square(grid, "false positive rate", "recall", "ROC curve")
        for axis, count in ((grid.xaxis, negatives), (grid.yaxis, positives)):
            axis.set_ticks(np.linspace(0, 1, count + 1), [f"{i}/{count}" for i in range(count + 1)])
        grid.vlines(np.linspace(0, 1, negatives + 1), 0, 1, color=PALE, lw=1)
        grid.hlines(np.linspace(0, 1, positives + 1), 0, 1, color=PALE, lw=1)
        return Scene(scene, ranking, grid)

    def scene(ranking: Axes, grid: Axes, example: str) -> Draw:
        scores, (rates, recalls, cuts) = arrays[example], curves[example]
        order = np.argsort(-scores, kind="stable")
        for row, index in enumerate(order):
            look, word = (POSITIVE, "late") if labels[index] else (NEGATIVE, "on time")
            dots(ranking, (0.1, row), 10, **look)
            ranking.text(0.18, row, word, va="center")
        ranking.set_yticks(range(n), [f"{score:.1f}" for score in scores[order]])

        def draw(step: int) -> str:
            x, y = rates[: step + 1], recalls[: step + 1]
            edge = (scores >= cuts[step]).sum() - 0.5
            ranking.fill_between([0, 1], -0.6, edge, color=ORANGE, alpha=0.16, lw=0)
            ranking.plot([0, 1], [edge, edge], color=INK, lw=1.5)
            grid.fill_between(x, y, color=GREEN, alpha=0.2, lw=0)
            grid.plot(x, y, "o-", color=INK, markersize=4)
            dots(grid, (x[-1], y[-1]), 11, color=ORANGE, mec=INK, markeredgewidth=1)
            if step == 0:
                return "The threshold is above every score. Nobody is warned: the point (0, 0)."
            up, right = round((y[-1] - y[-2]) * positives), round((x[-1] - x[-2]) * negatives)
            way = "diagonally" if up and right else "up" if up else "right"
            said = f"Threshold {cuts[step]:.1f} adds {up} late and {right} on time: go {way}."
            if step < len(cuts) - 1:
                return said
            return (
                f"{said} The area is {area(x, y) * positives * negatives:.3g} of "
                f"{plural(positives * negatives, 'cell')}, or {area(x, y):.3f}. The share of pairs "
                f"in the right order is {pair_share(labels.copy(), scores.copy()):.3f}."
            )

        return draw

    controls = {"step": slider("Step", range(n + 1), 5), "example": choice("Scores", arrays)}
    return Explorer(
        "A ROC curve, point by point",
        view,
        controls,
        size=(9, 3.6),
        play="step",
        last_step=lambda example: len(curves[example][2]) - 1,
    )


def intervals(aucs: pd.DataFrame, leader: str) -> None:
    """Each model's bootstrap AUCs (one column a model), and how far `leader` is ahead of each."""
    _, axes = plt.subplots(1, 2, figsize=(9, 2.9), sharey=True)
    leads = aucs.rsub(aucs[leader], axis=0).drop(columns=leader)
    for ax, table in zip(axes, (aucs, leads), strict=True):
        rows = [list(aucs).index(name) for name in table]
        ax.hlines(rows, table.quantile(0.025), table.quantile(0.975), color=BLUE, lw=3)
        ax.plot(table.mean(), rows, "o", color=INK)
    axes[0].set_yticks(range(aucs.shape[1]), list(aucs))
    axes[0].set(ylim=(aucs.shape[1] - 0.5, -0.5), xlabel="AUC", title="Each alone: 95% intervals")
    axes[1].axvline(0, color=GREY, lw=1, ls="--")
    axes[1].set(xlabel=f"AUC of {leader} minus AUC of this model", title="On the same resamples")


def calibration(
    labels: np.ndarray, scores: Mapping[str, np.ndarray], reliability: Reliability, model: str
) -> Explorer:
    """What a model said against what happened, with its scores raised to a power."""
    labels, arrays = np.array(labels), {name: np.array(s) for name, s in scores.items()}
    powers = [0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4]

    @remember
    def judged(model: str) -> tuple[dict[float, pd.DataFrame], pd.Series, pd.Series]:
        """At each power: the bins, the AUC and the log-loss."""
        bent = {power: arrays[model] ** power for power in powers}
        tables = {power: reliability(labels.copy(), s.copy()) for power, s in bent.items()}
        return (
            {power: table[table["n"] >= _SMALLEST_BIN] for power, table in tables.items()},
            pd.Series({power: roc_auc_score(labels, s) for power, s in bent.items()}),
            pd.Series({power: log_loss(labels, s) for power, s in bent.items()}),
        )

    def view(figure: Figure) -> Scene:
        left, right = figure.subplots(1, 2)
        panels.unit_square(
            left, "said: mean score in the bin", "happened: share late", "Calibration"
        )
        left.plot([0, 1], [0, 1], color=GREY, lw=1, ls="--")
        left.plot([], [], color=tint(BLUE, 0.35), lw=7, label="what luck allows")
        left.legend(loc="lower right", frameon=False, borderaxespad=0)
        right.plot([], [], color=GREEN, ls="--", label="AUC (higher is better)")
        right.plot([], [], color=INK, label="log-loss (lower is better)")
        right.set(xscale="log", xlim=log_span(powers), ylim=(0, 1.3), yticks=[0, 0.5, 1])
        right.set_xticks([0.25, 0.5, 1, 2, 4], ["0.25", "0.5", "1", "2", "4"])
        right.minorticks_off()
        right.set(xlabel="power", title="Two metrics")
        right.legend(loc="upper left", frameon=False, borderaxespad=0)
        return Scene(scene, left, right)

    def scene(left: Axes, right: Axes, model: str) -> Draw:
        tables, aucs, losses = judged(model)
        right.plot(powers, aucs.to_numpy(), color=GREEN, ls="--")
        right.plot(powers, losses.to_numpy(), color=INK)

        def draw(power: float) -> str:
            said, happened, count = (tables[power][c].to_numpy() for c in ("said", "happened", "n"))
            # Two standard deviations of the share, if every delivery in the bin had that chance.
            luck = 2 * np.sqrt(said * (1 - said) / count)
            ends = np.clip([said - luck, said + luck], 0, 1)
            left.vlines(said, *ends, color=tint(BLUE, 0.35), lw=7)
            left.plot(said, happened, "o-", color=INK, lw=1.5)
            dots(right, (power, aucs[power]), 9, color=GREEN)
            dots(right, (power, losses[power]), 9, color=INK)
            worst = (abs(said - happened) / np.maximum(luck, 1e-9)).argmax()
            return (
                f"In the least believable bin ({count[worst]:,} deliveries) it "
                f"said {said[worst]:.0%}, and {happened[worst]:.0%} were late. "
                f"AUC {aucs[power]:.3f}, log-loss {losses[power]:.3f}."
            )

        return draw

    controls = {"power": slider("Power", powers, 1), "model": choice("Model", arrays, model)}
    return Explorer("What it said, and what happened", view, controls, size=(9, 3.6))


def against_truth(truth: np.ndarray, scores: Mapping[str, np.ndarray]) -> None:
    """Each model's score for each delivery, against that delivery's true chance."""
    _, axes = plt.subplots(1, len(scores), figsize=(9, 2.4), sharey=True)
    for ax, (name, values) in zip(axes, scores.items(), strict=True):
        panels.unit_square(ax, "true chance", "score" if ax is axes[0] else "", name)
        dots(ax, np.column_stack([truth, values]), 2.5, color=BLUE, alpha=0.35)
        ax.plot([0, 1], [0, 1], color=INK, lw=1, ls="--")
