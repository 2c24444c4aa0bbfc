"""Pictures of card fraud, and of what a detector's mistakes cost."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from utils.explorer import Draw, Explorer, Scene, remember, slider
from utils.views import score_panels
from utils.views.style import BLUE, GREY, INK, NEGATIVE, POSITIVE, dots, frame_points, plural

type MoneyLost = Callable[[np.ndarray, np.ndarray, np.ndarray, float], float]

_NAMES = ("honest", "fraud")
_OPENING_COST = 5


def among_the_honest(honest: np.ndarray, frauds: Mapping[str, np.ndarray]) -> None:
    """The same honest points in each panel, with a different set of frauds."""
    _, axes = plt.subplots(1, len(frauds), figsize=(9, 3.6))
    for ax, (title, points) in zip(axes, frauds.items(), strict=True):
        dots(ax, honest, 2, alpha=0.25, **NEGATIVE)
        dots(ax, points, 6, mec="white", markeredgewidth=0.4, **POSITIVE)
        frame_points(ax, honest)
        ax.set(title=title, xlabel="feature 0", ylabel="feature 1")
    axes[0].plot([], [], ls="", label=f"{len(honest):,} honest", **NEGATIVE)
    axes[0].plot([], [], ls="", label=f"{len(points):,} frauds", **POSITIVE)
    axes[0].legend(loc="lower right", frameon=False, handletextpad=0)


def by_round(rounds: Sequence[int], by_fold: np.ndarray) -> None:
    """Average precision against rounds. `by_fold` has a row for each fold."""
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.plot(rounds, by_fold.T, color=GREY, lw=1)
    ax.plot([], [], color=GREY, lw=1, label="each fold")
    ax.plot(rounds, by_fold.mean(axis=0), "o-", color=INK, label="their mean")
    ax.set(xscale="log", ylim=(0, 1), xlabel="rounds", ylabel="average precision")
    ax.set_xticks(rounds, [str(count) for count in rounds])
    ax.minorticks_off()
    ax.set_title("On payments that the model was not fitted to")
    ax.legend(loc="lower right", frameon=False)


def spread(results: pd.DataFrame) -> None:
    """A row of dots for each column of average precisions."""
    _, ax = plt.subplots(figsize=(7, 2.2))
    for row, name in enumerate(results):
        heights = row + np.linspace(-0.2, 0.2, len(results))
        dots(ax, np.column_stack([results[name], heights]), 6, color=BLUE, alpha=0.7)
    ax.set_yticks(range(results.shape[1]), [f"{name} frauds" for name in results])
    ax.set(xlim=(0, 1), ylim=(results.shape[1] - 0.5, -0.5), xlabel="average precision")
    ax.set_title("One model; each dot is another test set")


def threshold_and_money(
    labels: np.ndarray, scores: np.ndarray, amounts: np.ndarray, money_lost: MoneyLost
) -> Explorer:
    """One threshold across the scores, the confusion matrix, the PR curve and the money."""
    labels, scores, amounts = np.array(labels), np.array(scores), np.array(amounts)
    # Fiftieths, from flagging everything to flagging nothing, and always through the default of 0.
    first, last = min(np.floor(50 * scores.min()), 0), max(np.floor(50 * scores.max()) + 1, 0)
    thresholds = np.arange(int(first), int(last) + 1) / 50
    precisions, recalls, _ = precision_recall_curve(labels, scores, drop_intermediate=True)

    @remember
    def losses(alarm_cost: int) -> list[float]:
        return [
            money_lost(labels.copy(), scores >= threshold, amounts.copy(), alarm_cost)
            for threshold in thresholds
        ]

    def view(figure: Figure) -> Scene:
        (top_left, top_right), (low_left, low_right) = figure.subplots(2, 2, width_ratios=[3, 2])
        limits = (thresholds[0], thresholds[-1])
        cut = score_panels.histograms(top_left, labels, scores, _NAMES, limits=limits)
        cells = ("left alone", "false alarms", "missed", "caught")
        fill = score_panels.confusion(top_right, _NAMES, cells=cells)
        score_panels.cost_frame(low_left, "money lost (€)")
        # Flagging everything would dwarf the rest. Flagging nothing raises no alarm to pay for.
        low_left.set(xlim=limits, ylim=(0, 1.4 * losses(_OPENING_COST)[-1] or 1))
        mark_pr = score_panels.pr_curve(low_right, recalls[:-1], precisions[:-1], labels.mean())
        return Scene(scene, low_left, cut, fill, mark_pr)

    def scene(
        money: Axes,
        cut: Callable[[float], None],
        fill: Callable[[np.ndarray], None],
        mark_pr: score_panels.Mark,
        alarm_cost: int,
    ) -> Draw:
        costs = losses(alarm_cost)
        mark_cost = score_panels.cost_curve(money, thresholds, costs)
        cheapest = int(np.argmin(costs))

        def draw(threshold: float) -> str:
            matrix = np.bincount(2 * labels + (scores >= threshold), minlength=4)
            _, false_alarms, missed, caught = matrix.tolist()
            cost = costs[int(np.abs(thresholds - threshold).argmin())]
            cut(threshold)
            fill(matrix)
            mark_cost(threshold, cost)
            if caught + false_alarms:  # with no alarm at all, precision is 0/0
                mark_pr(caught / (caught + missed), caught / (caught + false_alarms))
            f1 = 2 * caught / (2 * caught + false_alarms + missed)
            return (
                f"{caught} of {plural(caught + missed, 'fraud')} caught, with "
                f"{plural(false_alarms, 'false alarm')}: F1 is {f1:.2f}, and €{cost:,.0f} is lost. "
                f"The cheapest threshold, {thresholds[cheapest]:.2f}, "
                f"loses €{costs[cheapest]:,.0f}."
            )

        return draw

    controls = {
        "threshold": slider("Threshold", thresholds, 0.0, "{:.2f}"),
        "alarm_cost": slider("A false alarm costs", [1, 5, 25, 100], _OPENING_COST, "€{}"),
    }
    return Explorer("The threshold, in euros", view, controls, size=(9, 5.6))
