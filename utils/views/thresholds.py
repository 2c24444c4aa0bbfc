"""Choosing a threshold: its effect on the metrics, its cost, and the part of prevalence."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike
from sklearn.metrics import auc, precision_recall_curve, roc_curve

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views import score_panels as panels
from utils.views.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, dots

type Roc = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, ...]]
type Cost = Callable[[np.ndarray, np.ndarray, float, float], float]
type AtPrevalence = Callable[[np.ndarray, np.ndarray, float], tuple[np.ndarray, np.ndarray]]

_HUNDREDTHS = np.arange(101) / 100
_PREVALENCES = [0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5]


def _checked(
    labels: ArrayLike, scores: Mapping[str, ArrayLike]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Copies of the labels and scores, or an error that says what is wrong with them."""
    truth = np.array(labels)
    if truth.ndim != 1 or set(truth.tolist()) != {0, 1}:
        raise ValueError("The labels must be one column of 0s and 1s, with some of each.")
    if not scores:
        raise ValueError('Give at least one named score, such as {"my model": scores}.')
    arrays = {name: np.array(values, dtype=float) for name, values in scores.items()}
    for name, values in arrays.items():
        if values.shape != truth.shape or not np.isfinite(values).all():
            raise ValueError(f"{name!r} must have one finite score for each of the labels.")
    return truth.astype(int), arrays


def _stops(low: float, high: float) -> tuple[np.ndarray, str]:
    """About 100 round thresholds that span the scores, and how to write them."""
    if low >= 0 and high <= 1:
        return _HUNDREDTHS, "{:.2f}"
    locator = MaxNLocator(115, steps=[1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10])
    return np.asarray(locator.tick_values(low, high if high > low else low + 1)), "{:.10g}"


def thresholds(
    labels: ArrayLike,
    scores: Mapping[str, ArrayLike],
    roc: Roc = roc_curve,
    *,
    names: tuple[str, str] = ("negative", "positive"),
    verdicts: tuple[str, str] = ("not flagged", "flagged"),
    model: str | None = None,
    threshold: float | None = None,
) -> Explorer:
    """One threshold across a model's scores, confusion matrix, ROC curve and PR curve.

    `scores` maps each model's name to its scores, which need not be probabilities; all share one
    slider. `names` are the classes 0 and 1, and it opens on `model` and near `threshold`.
    """
    truth, arrays = _checked(labels, scores)
    positives, negatives = int(truth.sum()), int((1 - truth).sum())
    stops, written = _stops(min(map(np.min, arrays.values())), max(map(np.max, arrays.values())))
    rocs = {name: roc(truth.copy(), values.copy())[:2] for name, values in arrays.items()}
    # The library ends the PR curve with a point at which nothing is flagged: leave that out.
    prs = {name: precision_recall_curve(truth, values)[:2] for name, values in arrays.items()}
    prs = {name: (recalls[:-1], precisions[:-1]) for name, (precisions, recalls) in prs.items()}
    opening = model or next(iter(arrays))

    def view(figure: Figure) -> Scene:
        spread, matrix, roc_ax, pr_ax = figure.subplots(1, 4, width_ratios=[5.4, 5, 4, 4])
        panels.histogram_frame(spread)
        spread.set(xlim=(stops[0], stops[-1]), title=f"Shaded: {verdicts[1]}")
        for name in arrays if len(arrays) > 1 else ():
            roc_ax.plot(*rocs[name], color=PALE, lw=1)
            pr_ax.plot(*prs[name], color=PALE, lw=1)
        fill = panels.confusion(matrix, names, verdicts)
        panels.roc_frame(roc_ax)
        panels.pr_frame(pr_ax, truth.mean())
        return Scene(scene, spread, roc_ax, pr_ax, fill)

    def scene(
        spread: Axes,
        roc_ax: Axes,
        pr_ax: Axes,
        fill: Callable[[ArrayLike], None],
        model: str = opening,
    ) -> Draw:
        values, limits = arrays[model], (stops[0], stops[-1])
        cut = panels.fill_histograms(spread, truth, values, names, limits=limits, bins=25)
        mark_roc = panels.trace(roc_ax, *rocs[model])
        mark_pr = panels.trace(pr_ax, *prs[model])
        roc_ax.set_title(f"ROC, AUC {auc(*rocs[model]):.2f}")
        # Sorted once, so that a frame counts by bisection however many points there are.
        ordered = [np.sort(values[truth == label]) for label in (0, 1)]

        def draw(threshold: float) -> str:
            tn, fn = (int(np.searchsorted(group, threshold)) for group in ordered)
            fp, tp = negatives - tn, positives - fn
            cut(threshold)
            fill([[tn, fp], [fn, tp]])
            mark_roc(fp / negatives, tp / positives)
            accuracy = f"accuracy {(tp + tn) / len(truth):.1%}"
            if tp + fp == 0:
                return (
                    f"No score is this high. Recall is 0, precision is undefined, and {accuracy}."
                )
            mark_pr(tp / positives, tp / (tp + fp))
            return (
                f"Of {tp + fp:,} {verdicts[1]}, {tp:,} were {names[1]}; {fn:,} {names[1]} were "
                f"missed. Precision {tp / (tp + fp):.2f}, recall {tp / positives:.2f}, "
                f"F1 {2 * tp / (2 * tp + fp + fn):.2f}, {accuracy}."
            )

        return draw

    start = len(stops) // 2 if threshold is None else abs(stops - threshold).argmin()
    controls = {"threshold": slider("Threshold", stops, stops[start], written)}
    if len(arrays) > 1:
        controls["model"] = choice("Model", arrays, opening)
    return Explorer("One threshold, four views", view, controls, size=(9, 2.9))


def costs(
    labels: ArrayLike,
    scores: Mapping[str, ArrayLike],
    cost: Cost,
    break_even: Callable[[float, float], float],
    model: str,
) -> Explorer:
    """The price of each mistake, against the cheapest threshold and the one that theory gives."""
    truth, arrays = _checked(labels, scores)
    nobody = np.zeros(len(truth), dtype=bool)

    warnings = {name: values >= _HUNDREDTHS[:, np.newaxis] for name, values in arrays.items()}
    prices = [(share, 1 - share) for share in np.linspace(0, 0.95, 39)]

    def curve(model: str, false_alarm: float, miss: float) -> np.ndarray:
        return np.array([cost(truth, warned, false_alarm, miss) for warned in warnings[model]])

    @remember
    def cheapest(model: str) -> list[float]:
        return [_HUNDREDTHS[curve(model, *pair).argmin()] for pair in prices]

    def view(figure: Figure) -> Scene:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        left.axhline(1, color=GREY, lw=1, ls="--")
        left.set(xlim=(-0.02, 1), ylim=(0, 1.6), xlabel="threshold", title="Cost of the mistakes")
        left.set_ylabel("against warning nobody")
        left.yaxis.set_major_formatter(PercentFormatter(1))
        left.plot([], [], "D", color=GREEN, label="cheapest on these data")
        left.plot([], [], color=BLUE, ls=":", label="break-even")
        figure.legend(loc="outside lower left", ncols=2, frameon=False)
        right.plot([0, 1], [0, 1], color=BLUE, ls=":")
        right.set(xlim=(-0.03, 1), ylim=(-0.03, 1.03), title="For every pair of prices")
        right.set(xlabel="break-even threshold", ylabel="cheapest threshold")
        return Scene(scene, left, right)

    def scene(left: Axes, right: Axes, model: str) -> Draw:
        values = arrays[model]
        right.plot([break_even(*pair) for pair in prices], cheapest(model), color=GREY, lw=1.5)

        def draw(false_alarm: float, miss: float) -> str:
            euros, silent = curve(model, false_alarm, miss), cost(truth, nobody, false_alarm, miss)
            best, theory = _HUNDREDTHS[euros.argmin()], break_even(false_alarm, miss)
            left.plot(_HUNDREDTHS, euros / silent, color=INK, lw=1.5)
            left.plot([theory, theory], [0, 1.6], color=BLUE, ls=":")
            for ax, spot in ((left, (best, euros.min() / silent)), (right, (theory, best))):
                dots(ax, spot, 9, color=GREEN, marker="D", clip_on=False)
            return (
                f"The cheapest threshold, {best:.2f}, costs €{euros.min():.2f} a delivery. "
                f"The break-even threshold, {theory:.2f}, costs "
                f"€{cost(truth, values >= theory, false_alarm, miss):.2f}; 0.5 costs "
                f"€{euros[50]:.2f}; and warning nobody costs €{silent:.2f}."
            )

        return draw

    controls = {
        "false_alarm": slider("False alarm (€)", range(11), 1),
        "miss": slider("Miss (€)", range(1, 21), 10),
        "model": choice("Model", arrays, model),
    }
    return Explorer("What the mistakes cost", view, controls, size=(9, 3.6))


def prevalence(
    labels: np.ndarray, scores: np.ndarray, roc: Roc, at_prevalence: AtPrevalence
) -> Explorer:
    """One model's accuracy, ROC curve and PR curve, as its positive class grows rare or common."""
    labels, scores = np.array(labels), np.array(scores)
    rates, recalls = roc(labels.copy(), scores.copy())[:2]

    def view(figure: Figure) -> Scene:
        left, middle, right = figure.subplots(1, 3)
        left.plot([], [], color=INK, lw=1.5, label="the model")
        left.plot([0, 0.5], [1, 0.5], color=GREY, lw=1, ls="--", label="always on time")
        left.set(ylim=(0.4, 1.03), xlabel="share late", title="Accuracy")
        left.legend(loc="lower left", frameon=False, borderaxespad=0)
        for axis in (left.xaxis, left.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        panels.unit_square(right, "recall", "precision", "PR curve (dashed: chance)")
        return Scene(scene, left, right, panels.roc_curve(middle, rates, recalls))

    def scene(left: Axes, right: Axes, mark_roc: panels.Mark, threshold: float) -> Draw:
        rate, recall = ((scores[labels == label] >= threshold).mean() for label in (0, 1))
        accuracies = [at_prevalence(rate, recall, share)[0] for share in _PREVALENCES]
        left.plot(_PREVALENCES, accuracies, color=INK, lw=1.5)
        mark_roc(rate, recall)

        def draw(share: float) -> str:
            accuracy, precision = at_prevalence(rate, recall, share)
            right.plot([0, 1], [share, share], color=GREY, lw=1, ls="--")
            curve = at_prevalence(rates[1:], recalls[1:], share)[1]
            right.plot(recalls[1:], curve, color=INK, lw=1.5)
            for ax, spot in ((left, (share, accuracy)), (right, (recall, precision))):
                dots(ax, spot, 11, color=ORANGE, mec=INK, markeredgewidth=1, clip_on=False)
            return (
                f"With {share:.1%} late, precision is {precision:.2f} and recall {recall:.2f}. "
                f"Accuracy is {accuracy:.1%}, against {1 - share:.1%} for always on time."
            )

        return draw

    controls = {
        "share": slider("Share late", _PREVALENCES, 0.15, "{:.1%}"),
        "threshold": slider("Threshold", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], 0.3),
    }
    return Explorer("The same model in another town", view, controls, size=(9, 3.2))
