"""Pictures of overfitting and cross-validation. The model and the folds are the lesson's."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from utils.explorer import Draw, Explorer, Scene, remember, slider
from utils.views.style import (
    GREEN,
    GREY,
    INK,
    NEGATIVE,
    ORANGE,
    PALE,
    POSITIVE,
    RED,
    SKY,
    backdrop,
    dots,
    plural,
    tint,
)

type Labelled = tuple[np.ndarray, np.ndarray]
type Flags = Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray]
type Error = Callable[[np.ndarray, np.ndarray], float]
type Folds = Callable[[int, int], list[tuple[np.ndarray, np.ndarray]]]

_TEMPERATURES, _VIBRATIONS = (66, 116), (1.2, 9.2)
_ACROSS = 170
_SQUARE_ENDS: dict[str, Any] = {"solid_capstyle": "butt"}
_RING: dict[str, Any] = {"color": "none", "markeredgecolor": INK, "markeredgewidth": 1}


def _bench(ax: Axes) -> None:
    ax.set(xlim=_TEMPERATURES, ylim=_VIBRATIONS)
    ax.set(xlabel="temperature (°C)", ylabel="vibration (mm/s)")


def _engines(ax: Axes, points: np.ndarray, labels: np.ndarray, size: float = 3) -> None:
    dots(ax, points[labels == 0], size, alpha=0.5, label="healthy", **NEGATIVE)
    dots(ax, points[labels == 1], 1.7 * size, label="faulty", **POSITIVE)


def _radius_axis(ax: Axes) -> None:
    ax.set(xscale="log", ylim=(-0.03, 1.05), ylabel="error (1 − F1)")
    ax.set_xticks([0.02, 0.1, 0.5, 2], ["0.02", "0.1", "0.5", "2"])
    ax.minorticks_off()
    ax.set_xlabel("flexible  ←  radius  →  stiff")


def circles(points: np.ndarray, labels: np.ndarray, spots: np.ndarray, radius: float) -> None:
    """The engines, and a circle in standardised units round each of a few lettered spots."""
    _, ax = plt.subplots(figsize=(6.4, 4.8))
    _engines(ax, points, labels, size=3.5)
    width, height = 2 * radius * points.std(axis=0)
    for letter, (x, y) in zip("ABCDEF", spots, strict=False):
        ax.add_artist(Ellipse((x, y), width, height, fill=False, color=INK, lw=1.5, zorder=3))
        plate = {"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.8}
        ax.text(x - 0.6 * width, y + 0.4 * height, letter, ha="right", weight="bold", bbox=plate)
    dots(ax, spots, 7, color=INK, marker="+", markeredgewidth=1.5)
    _bench(ax)
    ax.set(aspect=width / height, title=f"Circles of radius {radius} (simulated engines)")
    ax.legend(loc="lower right", markerscale=1.6)


def flexibility(
    training: Labelled, validation: Labelled, radii: Sequence[float], flags: Flags, error: Error
) -> Explorer:
    """The model's flagged region, and its error on seen and unseen engines, as the radius moves."""
    sets = {"training": training, "validation": validation}
    sets = {name: (np.array(points), np.array(labels)) for name, (points, labels) in sets.items()}
    middles = (np.arange(_ACROSS) + 0.5) / _ACROSS
    x, y = np.meshgrid(
        *(low + middles * (high - low) for low, high in (_TEMPERATURES, _VIBRATIONS))
    )
    tints = np.array([(1, 1, 1, 1), (*tint(ORANGE, 0.4), 1)]) * 255

    def flagged(points: np.ndarray, radius: float) -> np.ndarray:
        known, known_labels = sets["training"]
        return flags(known.copy(), known_labels.copy(), points.copy(), radius)

    spots = np.column_stack([x.ravel(), y.ravel()])
    maps = {r: tints.astype(np.uint8)[flagged(spots, r).reshape(x.shape) * 1] for r in radii}
    verdicts = {(name, r): flagged(sets[name][0], r) for name in sets for r in radii}
    errors = {(name, r): error(sets[name][1], verdicts[name, r]) for name, r in verdicts}

    def view(figure: Figure) -> Draw:
        *benches, curves = figure.subplots(1, 3, width_ratios=[5, 5, 4.5])
        for ax, (name, (points, _)) in zip(benches, sets.items(), strict=True):
            _bench(ax)
            ax.set_title(f"{len(points):,} {name} engines")
        benches[1].set(ylabel="", yticklabels=[])
        looks = {"training": (GREEN, "--"), "validation": (INK, "-")}
        for name, (shade, dashes) in looks.items():
            curves.plot(radii, [errors[name, r] for r in radii], dashes, color=shade, label=name)
        _radius_axis(curves)
        curves.set_ylim(top=1.3)
        curves.set(title="Error", yticks=[0, 0.5, 1])
        curves.legend(loc="upper right", frameon=False, borderaxespad=0)
        _engines(benches[0], np.empty((0, 2)), np.empty(0), size=4)
        dots(benches[0], [], 9, label="mistake", **_RING)
        key = benches[0].get_legend_handles_labels()
        figure.legend(*key, loc="outside lower left", ncols=3, frameon=False, borderpad=0)

        def draw(radius: float) -> str:
            said = []
            for ax, (name, (points, labels)) in zip(benches, sets.items(), strict=True):
                wrong = verdicts[name, radius] != labels
                backdrop(ax, maps[radius])
                _engines(ax, points, labels, size=2.6)
                dots(ax, points[wrong], 9, **_RING)
                dots(curves, (radius, errors[name, radius]), 9, color=looks[name][0])
                mistakes = plural(int(wrong.sum()), "mistake")
                said.append(f"{name.title()}: {mistakes}, error {errors[name, radius]:.2f}.")
            return f"The model flags the shaded area. {' '.join(said)}"

        return draw

    controls = {"radius": slider("Radius", radii, 0.15)}
    return Explorer("Flexibility against error", view, controls, size=(9, 3.7))


def folds(
    points: np.ndarray, labels: np.ndarray, k_folds: Folds, flags: Flags, error: Error
) -> Explorer:
    """Cross-validation, one round at a time."""
    points, labels = np.array(points), np.array(labels)
    n = len(points)

    @remember
    def judged(k: int, radius: float) -> tuple[list[Any], list[np.ndarray], list[float]]:
        """For each round: its rows, its verdicts and its error."""
        splits = k_folds(n, k)
        verdicts = [flags(points[a], labels[a], points[b], radius) for a, b in splits]
        errors = [error(labels[b], v) for (_, b), v in zip(splits, verdicts, strict=True)]
        return splits, verdicts, errors

    def view(figure: Figure) -> Scene:
        table, bars = figure.subplots(1, 2, width_ratios=[5, 2], sharey=True)
        table.set(xlim=(0, n), yticks=range(1, 11), ylabel="round")
        table.set(xlabel="row of the table", title="Who trains, and who is judged")
        bars.set(xlim=(0, 1.03), xlabel="error (1 − F1)", title="Held-out error")
        for name, shade in (("trains the model", tint(SKY, 0.45)), ("held out", ORANGE)):
            table.plot([], [], color=shade, lw=8, label=name)
        dots(table, [], 6, color=INK, marker="x", markeredgewidth=1.2, label="mistake")
        bars.plot([], [], color=RED, ls="--", lw=1.5, label="mean so far")
        figure.legend(loc="outside lower center", ncols=4, frameon=False)
        return Scene(scene, table, bars)

    def scene(table: Axes, bars: Axes, k: int, radius: float) -> Draw:
        (splits, verdicts, errors), thick = judged(k, radius), min(130 / k, 36)
        table.set_ylim(k + 0.6, 0.4)
        table.hlines(range(1, k + 1), 0, n, color=PALE, lw=1)

        def strip(rows: np.ndarray, height: int) -> np.ndarray:
            heights = np.full(n, np.nan)
            heights[rows] = height
            return heights

        def draw(step: int) -> str:
            for number, (train, held_out) in enumerate(splits[:step], start=1):
                table.plot(strip(train, number), color=tint(SKY, 0.45), lw=thick, **_SQUARE_ENDS)
                # Thinner, so that a row that both trains and is judged shows both colours.
                table.plot(strip(held_out, number), color=ORANGE, lw=0.7 * thick, **_SQUARE_ENDS)
                wrong = held_out[verdicts[number - 1] != labels[held_out]]
                crosses = np.column_stack([wrong, np.full(len(wrong), number)])
                dots(table, crosses, 6, color=INK, marker="x", markeredgewidth=1.2)
            dots(
                bars, np.column_stack([errors, range(1, k + 1)])[:step], 9, color=INK, clip_on=False
            )
            mean = np.mean(errors[:step])
            bars.plot([mean, mean], [0.4, k + 0.6], color=RED, ls="--", lw=1.5)
            train, held_out = splits[step - 1]
            return (
                f"Round {step} trains on {len(train):,} engines and judges {len(held_out):,}, of "
                f"which {labels[held_out].sum()} are faulty: error {errors[step - 1]:.2f}. "
                f"The mean of {plural(step, 'round')} is {mean:.2f}."
            )

        return draw

    controls = {
        "step": slider("Round", range(1, 11), 5),
        "k": slider("Folds", [2, 3, 5, 10], 5),
        "radius": slider("Radius", [0.02, 0.1, 0.3, 0.5, 0.7, 1, 2], 0.5),
    }
    return Explorer(
        "Cross-validation", view, controls, size=(9, 3.6), play="step", last_step=lambda k: k
    )


def errors_by_fold(errors: pd.DataFrame) -> None:
    """One line for each fold, and their mean. `errors` has a row a fold and a column a radius."""
    _, ax = plt.subplots(figsize=(6, 3.4))
    lines = ax.plot(errors.columns, errors.to_numpy().T, color=GREY, lw=1)
    lines[0].set_label("one fold")
    ax.plot(errors.columns, errors.mean(), "o-", color=INK, label="mean of the folds")
    _radius_axis(ax)
    ax.set_title("Cross-validated error")
    ax.legend(loc="lower left", frameon=False)
