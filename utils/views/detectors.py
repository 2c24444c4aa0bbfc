"""Pictures of what anomaly detectors take for normal. The detectors are the lesson's, handed in."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import NullLocator
from sklearn.metrics import average_precision_score

from utils.explorer import Draw, Explorer, Pointer, Positions, Scene, choice, remember, slider
from utils.views.coins import Window, key_below, rings
from utils.views.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    NEGATIVE,
    ORANGE,
    PINK,
    POSITIVE,
    dots,
    log_span,
    plural,
    segments,
)

type Detector = Callable[..., np.ndarray]
type Labelled = tuple[np.ndarray, np.ndarray]

_ENGINE = ("temperature (°C)", "vibration (mm/s)")
_PUMP = ("flow (l/s)", "power (kW)")
_PUMP_WINDOW = Window(np.array([0.0, 0.0]), np.array([33.0, 29.0]))
_BORDER_SHARE = 0.02  # of new healthy readings, outside each border
_NEIGHBOURS = [1, 2, 5, 10, 20, 50]
_IN_TRAINING = [0, 5, 25]
_PASSED: dict[str, Any] = {"facecolor": to_rgba(GREEN, 0.15), "edgecolor": INK, "lw": 1}
_THIS_SET: dict[str, Any] = {"color": INK, "marker": "o", "ms": 4}
_OTHER_SET: dict[str, Any] = {"color": GREY, "lw": 0.8}
_NOBODY = np.empty((0, 2)), np.empty(0)  # marks for a legend alone


def _frame(ax: Axes, window: Window, names: tuple[str, str], title: str = " ") -> None:
    window.frame(ax, title)
    ax.set(xlabel=names[0], ylabel=names[1])


def _with_map(
    detector: Detector, window: Window, known: np.ndarray, *tables: np.ndarray
) -> list[np.ndarray]:
    """From one fit, the scores of each table and, last, those of the window's grid."""
    x, y = np.meshgrid(*window.ticks())
    asked = np.vstack([*tables, np.column_stack([x.ravel(), y.ravel()])])
    *scores, grid = np.split(detector(known.copy(), asked), np.cumsum([len(t) for t in tables]))
    return [*scores, grid.reshape(x.shape)]


@cache
def _scrap_panel() -> Axes:
    """Making a panel costs more than tracing an outline in it, so one serves for all."""
    return Figure().add_subplot()


def _passed(window: Window, grid: np.ndarray, threshold: float) -> Path:
    """The outline of the area whose score is at most the threshold."""
    levels = [min(grid.min(), threshold) - 1, threshold]
    area = _scrap_panel().contourf(*window.ticks(), grid, levels=levels)
    area.remove()
    return area.get_paths()[0]


def _shade(ax: Axes, outline: Path) -> None:
    ax.add_artist(PathPatch(outline, **_PASSED))


def _classes(ax: Axes, points: np.ndarray, labels: np.ndarray, odd: str, size: float) -> None:
    dots(ax, points[labels == 0], size, alpha=0.5, label="healthy", **NEGATIVE)
    dots(ax, points[labels == 1], 2 * size, label=odd, **POSITIVE)


def _key_passed(ax: Axes) -> None:
    ax.fill([], [], label="passed as normal", **_PASSED)


def tuning(
    name: str,
    detector: Detector,
    training: np.ndarray,
    validations: list[Labelled],
    contaminations: list[float],
    opening: float,
    rivals: dict[str, Detector] | None = None,
) -> Explorer:
    """Contamination against F1, on the first validation set and on others like it."""
    sets = [(np.array(points), np.array(labels)) for points, labels in validations]
    window = Window.around(np.vstack([points for points, _ in sets]), 0.05)

    def sweep(detector: Detector) -> tuple[list[Path], list[np.ndarray]]:
        """The border at each contamination, and each set's flags there."""
        own, *scores, grid = _with_map(detector, window, training, training, *(p for p, _ in sets))
        thresholds = np.quantile(own, 1 - np.array(contaminations))
        outlines = [_passed(window, grid, threshold) for threshold in thresholds]
        return outlines, [each > thresholds[:, np.newaxis] for each in scores]

    detectors = {name: detector, **(rivals or {})}
    sweeps = {called: sweep(each) for called, each in detectors.items()}

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2)
        _frame(ax, window, _ENGINE)
        _classes(ax, *_NOBODY, "faulty", 3)
        _key_passed(ax)
        key_below(ax, "flagged")
        curve.plot([], [], label="this set", **_THIS_SET)
        curve.plot([], [], label="the others", **_OTHER_SET)
        curve.legend(frameon=False, loc="upper right")
        curve.set(xscale="log", ylim=(-0.03, 1.03), xlabel="contamination", title="Validation F1")
        curve.set_xticks([0.0001, 0.001, 0.01, 0.1], ["0.0001", "0.001", "0.01", "0.1"])
        curve.set_xlim(log_span(contaminations))
        curve.xaxis.set_minor_locator(NullLocator())
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, name: str, batch: int) -> Draw:
        outlines, flags = sweeps[name]
        pairs = zip(flags, sets, strict=True)
        f1s = [2 * (f @ y) / (f.sum(axis=1) + y.sum()) for f, (_, y) in pairs]
        (points, labels), f1 = sets[batch - 1], f1s[batch - 1]
        ax.set_title(f"Validation set {batch}: {name}")
        _classes(ax, points, labels, "faulty", 3)
        curve.plot(contaminations, np.transpose(f1s), **_OTHER_SET)
        curve.plot(contaminations, f1, **_THIS_SET)

        def draw(contamination: float) -> str:
            at = contaminations.index(contamination)
            flagged = flags[batch - 1][at]
            caught = labels[flagged].sum()
            _shade(ax, outlines[at])
            rings(ax, points[flagged], 9, 0.8)
            dots(curve, (contamination, f1[at]), 11, color=ORANGE, mec=INK, markeredgewidth=1)
            return (
                f"Contamination {contamination:g} catches {caught} of the {labels.sum()} faults, "
                f"with {plural(flagged.sum() - caught, 'false alarm')} among "
                f"{(labels == 0).sum():,} healthy engines. F1 is {f1[at]:.2f}."
            )

        return draw

    controls = {
        "contamination": slider("Contamination", contaminations, opening, "{:g}"),
        "name": choice("Detector", detectors),
        "batch": slider("Validation set", range(1, len(sets) + 1)),
    }
    return Explorer("Tuning a detector", view, controls, size=(9, 4))


def near_and_far(
    known: np.ndarray,
    held_out: np.ndarray,
    nearest: Callable[[np.ndarray, np.ndarray, int], tuple[np.ndarray, np.ndarray]],
    knn_distance: Detector,
    lof: Detector,
) -> Explorer:
    """One reading, dragged about, as the k-NN distance and LOF judge it."""
    known, held_out = np.array(known), np.array(held_out)
    detectors, unit = {"k-NN distance": knn_distance, "LOF": lof}, known.std(axis=0)
    borders = {}
    for k in _NEIGHBOURS:
        for name, detector in detectors.items():
            usual, grid = _with_map(partial(detector, k=k), _PUMP_WINDOW, known, held_out)
            threshold = np.quantile(usual, 1 - _BORDER_SHARE)
            borders[name, k] = threshold, _passed(_PUMP_WINDOW, grid, threshold)

    def view(figure: Figure) -> Draw:
        axes = figure.subplots(1, 2)
        for ax, name in zip(axes, detectors, strict=True):
            _frame(ax, _PUMP_WINDOW, _PUMP, name)
            dots(ax, known, 3, alpha=0.5, label="healthy", **NEGATIVE)
            ax.text(6, 1.5, "idling", ha="center")
            ax.text(27, 13.5, "working", ha="center")
        _key_passed(axes[0])
        axes[0].plot([], [], color=ORANGE, lw=1, label="to its k neighbours")
        axes[0].legend(loc="upper left", frameon=False)

        def draw(k: int, reading: tuple[tuple[float, float]], pointer: Pointer) -> str:
            spot = np.array(reading)
            ends = known[nearest(known / unit, spot / unit, k)[1][0]]
            verdicts = []
            for ax, (name, detector) in zip(axes, detectors.items(), strict=True):
                threshold, outline = borders[name, k]
                score = detector(known.copy(), spot.copy(), k=k)[0]
                _shade(ax, outline)
                segments(ax, spot.repeat(k, axis=0), ends, color=ORANGE, lw=1)
                dots(ax, spot, 7, color=INK, marker="D")
                pointer.drag(ax, spot, f"Reading ({name})", lambda _, x, y: {"reading": [(x, y)]})
                verdict = "flagged" if score > threshold else "passed"
                verdicts.append(
                    f"{name} {score:.2f}, against a threshold of {threshold:.2f}: {verdict}."
                )
            return " ".join(verdicts)

        return draw

    controls = {
        "k": slider("Neighbours, k", _NEIGHBOURS, 10),
        "reading": Positions("Reset the reading", [(7.2, 4.9)]),
    }
    return Explorer("Far from whom?", view, controls)


def trial(
    detectors: dict[str, Detector],
    kinds: list[str],
    readings: Callable[[str, int, int], Labelled],
) -> Explorer:
    """Each detector's border, and its average precision, for each kind of anomaly."""
    detectors = dict(detectors)

    @remember
    def results(kind: str, in_training: int) -> tuple[list[Path], list[float]]:
        (known, _), (points, labels) = readings(kind, in_training, 0), readings(kind, 25, 1)
        outlines, precisions = [], []
        for detector in detectors.values():
            scores, grid = _with_map(detector, _PUMP_WINDOW, known, points)
            threshold = np.quantile(scores[labels == 0], 1 - _BORDER_SHARE)
            outlines.append(_passed(_PUMP_WINDOW, grid, threshold))
            precisions.append(float(average_precision_score(labels, scores)))
        return outlines, precisions

    rows = np.arange(len(detectors))

    def view(figure: Figure) -> Scene:
        *maps, bars = figure.subplots(2, 3).flat
        for place, (ax, name) in enumerate(zip(maps, detectors, strict=True)):
            _frame(ax, _PUMP_WINDOW, (_PUMP[0] * (place > 2), _PUMP[1] * (place % 3 == 0)), name)
            ax.set(xticks=[], yticks=[])
        _classes(maps[0], *_NOBODY, "anomaly", 2.3)
        _key_passed(maps[0])
        marks = maps[0].get_legend_handles_labels()
        figure.legend(*marks, loc="outside lower left", ncols=3, frameon=False, markerscale=2)
        bars.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -1), title="Average precision", yticks=[])
        bars.set_xticks([0, 0.5, 1])
        for row, name in zip(rows, detectors, strict=True):
            bars.text(0.01, row - 0.22, name, size=10)
        return Scene(scene, maps, bars)

    def scene(maps: list[Axes], bars: Axes, kind: str) -> Draw:
        points, labels = readings(kind, 25, 1)
        for ax in maps:
            _classes(ax, points, labels, "anomaly", 2.3)

        def draw(in_training: int) -> str:
            outlines, precisions = results(kind, in_training)
            for ax, outline in zip(maps, outlines, strict=True):
                _shade(ax, outline)
            starts, ends = np.column_stack([0 * rows, rows]), np.column_stack([precisions, rows])
            segments(bars, starts, ends, color=PINK, lw=7, solid_capstyle="butt")
            each = (f"{name} {p:.2f}" for name, p in zip(detectors, precisions, strict=True))
            return f"Average precision, where chance is {labels.mean():.2f}: {', '.join(each)}."

        return draw

    controls = {
        "in_training": slider("Anomalies in the training set", _IN_TRAINING),
        "kind": choice("Kind", kinds, "local outliers"),
    }
    return Explorer("Five detectors on trial", view, controls, size=(9, 5.2))


def engine_sets(training: np.ndarray, validation: Labelled) -> None:
    """What the detector learns from, and what it is judged on."""
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4))
    window = Window.around(np.vstack([training, validation[0]]), 0.05)
    _frame(left, window, _ENGINE, "Training set: healthy engines only")
    _frame(right, window, _ENGINE, "Validation set")
    dots(left, training, 3, color=BLUE, alpha=0.3)
    _classes(right, *validation, "faulty", 3)
    right.legend(loc="lower right", frameon=False, handletextpad=0)
