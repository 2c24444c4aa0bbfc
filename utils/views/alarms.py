"""Pictures of an alarm: one score and one threshold. The metrics are the lesson's, handed in."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views import score_panels as panels
from utils.views.style import GREEN, GREY, INK, ORANGE, PINK, dots, plural

type Confusion = Callable[[np.ndarray, np.ndarray], np.ndarray]
type Metric = Callable[[np.ndarray], float]

_CLASSES = ("healthy", "faulty")
_VIBRATION = "vibration (mm/s)"
_LIMITS = (1.5, 9.0)
_THRESHOLDS = np.arange(15, 91) / 10
_ALARM_COUNTS = [1, 10, 20, 30, 40, 50, 60, 70, 80, 100, 125, 150, 200, 300, 400, 600, 800, 1000]


def _threshold_slider(value: float) -> dict:
    return {"threshold": slider("Threshold (mm/s)", _THRESHOLDS, value, "{:.1f}")}


def _against_threshold(ax: Axes, title: str) -> None:
    ax.set(xlim=_LIMITS, ylim=(-0.02, 1.12), xlabel="threshold (mm/s)", title=title)


def alarm(
    labels: np.ndarray, vibration: np.ndarray, confusion: Confusion, accuracy: Metric
) -> Explorer:
    """The threshold over two histograms, with its confusion matrix and accuracy."""
    labels, vibration = np.array(labels), np.array(vibration)

    def view(figure: Figure) -> Draw:
        left, middle, right = figure.subplots(1, 3, width_ratios=[5, 4, 4])
        cut = panels.histograms(
            left, labels, vibration, _CLASSES, xlabel=_VIBRATION, limits=_LIMITS
        )
        fill = panels.confusion(middle, _CLASSES)
        matrices = {t: confusion(labels.copy(), vibration >= t) for t in _THRESHOLDS}
        silent = accuracy(confusion(labels.copy(), np.zeros(len(labels), dtype=bool)))
        right.axhline(silent, color=GREY, lw=1, ls="--")
        right.text(_LIMITS[0], silent + 0.06, f" flag nothing: {silent:.0%}", color="#666666")
        right.plot(_THRESHOLDS, [accuracy(matrix) for matrix in matrices.values()], color=INK)
        _against_threshold(right, "Accuracy")

        def draw(threshold: float) -> str:
            (_, fp), (fn, tp) = matrix = matrices[threshold]
            cut(threshold)
            fill(matrix)
            spot = (threshold, accuracy(matrix))
            dots(right, spot, 11, color=ORANGE, mec=INK, markeredgewidth=1, clip_on=False)
            return (
                f"The alarm catches {tp} of the {tp + fn} faulty engines and misses {fn}, with "
                f"{plural(fp, 'false alarm')}. Its accuracy is {accuracy(matrix):.1%}."
            )

        return draw

    return Explorer("One threshold, four outcomes", view, _threshold_slider(5), size=(9, 3.3))


def trade_off(
    labels: np.ndarray,
    vibration: np.ndarray,
    confusion: Confusion,
    precision: Metric,
    recall: Metric,
    f1: Metric,
) -> Explorer:
    """Precision, recall and F1 as the threshold moves."""
    labels, vibration = np.array(labels), np.array(vibration)
    looks = [("precision", precision, GREEN, "--"), ("recall", recall, PINK, "-.")]
    looks.append(("F1", f1, INK, "-"))

    def view(figure: Figure) -> Draw:
        left, right = figure.subplots(1, 2, width_ratios=[5, 6])
        cut = panels.histograms(
            left, labels, vibration, _CLASSES, xlabel=_VIBRATION, limits=_LIMITS
        )
        matrices = {t: confusion(labels.copy(), vibration >= t) for t in _THRESHOLDS}
        ringing = {t: matrix for t, matrix in matrices.items() if matrix[:, 1].any()}
        for name, metric, shade, dashes in looks:
            values = [metric(matrix) for matrix in ringing.values()]
            right.plot(list(ringing), values, color=shade, ls=dashes, label=name)
        right.legend(loc="center left", frameon=False)
        _against_threshold(right, "Three metrics")

        def draw(threshold: float) -> str:
            (_, fp), (fn, tp) = matrix = matrices[threshold]
            cut(threshold)
            right.plot([threshold, threshold], [0, 1.05], color=GREY, lw=1, clip_on=False)
            if threshold not in ringing:
                return "Nothing is flagged. Recall is 0, and precision is 0 out of 0: undefined."
            for _, metric, shade, _ in looks:
                dots(right, (threshold, metric(matrix)), 9, color=shade, clip_on=False)
            return (
                f"Precision {precision(matrix):.2f}: of {plural(tp + fp, 'alarm')}, {tp} true. "
                f"Recall {recall(matrix):.2f}: of {tp + fn} faulty engines, {tp} caught. "
                f"F1 is {f1(matrix):.2f}."
            )

        return draw

    return Explorer("Precision against recall", view, _threshold_slider(5), size=(9, 3.3))


def traces(
    labels: np.ndarray,
    scores: dict[str, np.ndarray],
    confusion: Confusion,
    precision: Metric,
    recall: Metric,
    false_positive_rate: Metric,
) -> Explorer:
    """The threshold comes down, and traces the PR and ROC curves."""
    labels, scores = np.array(labels), {name: np.array(s) for name, s in scores.items()}

    @remember
    def sweep(score: str) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
        """Each threshold, its matrix, and rows of precisions, recalls and false positive rates."""
        thresholds = np.unique(scores[score])[::-1]
        matrices = [confusion(labels.copy(), scores[score] >= t) for t in thresholds]
        metrics = (precision, recall, false_positive_rate)
        return thresholds, matrices, np.array([[*map(metric, matrices)] for metric in metrics])

    def view(figure: Figure) -> Scene:
        left, pr, roc = figure.subplots(1, 3, width_ratios=[5, 4, 4])
        panels.histogram_frame(left, xlabel=" ")
        panels.pr_frame(pr, labels.mean())
        panels.roc_frame(roc)
        return Scene(scene, left, pr, roc)

    def scene(left: Axes, pr: Axes, roc: Axes, score: str) -> Draw:
        values, (thresholds, matrices, (precisions, recalls, rates)) = scores[score], sweep(score)
        left.set_xlabel(score)
        cut = panels.fill_histograms(left, labels, values, _CLASSES)
        mark_pr = panels.trace(pr, recalls, precisions)
        mark_roc = panels.trace(roc, np.append(0, rates), np.append(0, recalls))
        flagged = len(values) - np.searchsorted(np.sort(values), thresholds)

        def draw(alarms: int) -> str:
            at = int(np.searchsorted(flagged, alarms))
            (tn, fp), (_, tp) = matrices[at]
            cut(thresholds[at])
            for ax, x, y in ((pr, recalls, precisions), (roc, rates, recalls)):
                ax.plot(x[: at + 1], y[: at + 1], color=ORANGE, lw=5, alpha=0.5)
            mark_pr(recalls[at], precisions[at])
            mark_roc(rates[at], recalls[at])
            return (
                f"A threshold of {thresholds[at]:.2f} flags {plural(tp + fp, 'engine')}: recall "
                f"{recalls[at]:.2f}, precision {precisions[at]:.2f}. It flags {fp:,} of the "
                f"{tn + fp:,} healthy ones: false positive rate {rates[at]:.3f}."
            )

        return draw

    counts = [count for count in (*_ALARM_COUNTS, 1250, 1500, 1750) if count < len(labels)]
    controls = {
        "alarms": slider("Flag the top", [*counts, len(labels)], 200),
        "score": choice("Score", scores),
    }
    return Explorer("The threshold's trace", view, controls, size=(9, 3.3), play="alarms")
