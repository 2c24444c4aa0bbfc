"""Features of card payments: against a customer's past, in combination, and transformed."""

from collections.abc import Callable, Sequence
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from sklearn.metrics import average_precision_score, precision_recall_curve

from utils.explorer import Draw, Explorer, Scene, choice, slider, switch
from utils.views.score_panels import unit_square
from utils.views.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    PINK,
    RED,
    dots,
    plural,
    room_for,
    span,
    stairs,
    tint,
)

type Feature = Callable[[pd.DataFrame], np.ndarray]
# Fitted on the first table, it scores the second.
type Detector = Callable[[pd.DataFrame, pd.DataFrame], np.ndarray]

_LOOKS = {"none": (BLUE, "o"), "big purchase": (RED, "^"), "spree": (PINK, "s")}
_FRAUDS = ["big purchase", "spree"]
_POWERS = {1: "as it is", 0.5: "root", 0: "log", -0.5: "1 / root", -1: "reciprocal"}


def _mark(ax: Axes, points: np.ndarray, kind: str, size: float, **style: float | str) -> None:
    shade, marker = _LOOKS[kind]
    dots(ax, points, size, color=shade, marker=marker, **style)


def _log_axis(ax: Axes, ticks: Sequence[float], label: str) -> None:
    ax.set(yscale="log", ylabel=label)
    ax.set_yticks(ticks, [f"{tick:,g}" for tick in ticks])
    ax.yaxis.set_minor_locator(NullLocator())


def _queue(scores: np.ndarray, places: int) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[:places]


def _catch(kinds: np.ndarray, scores: np.ndarray, places: int) -> str:
    found = kinds[_queue(scores, places)]
    big, spree = (f"{(found == kind).sum()} of the {(kinds == kind).sum()}" for kind in _FRAUDS)
    return f"The top {places} hold {big} big purchases and {spree} spree payments."


def statements(payments: pd.DataFrame, customers: Sequence[int]) -> None:
    """Some customers' payments over time, on one scale."""
    figure, axes = plt.subplots(1, len(customers), figsize=(9, 3.3), sharey=True)
    days = (payments["time"] - payments["time"].min().normalize()) / pd.Timedelta(days=1)
    points = np.column_stack([days, payments["amount"]])
    for ax, customer in zip(axes, customers, strict=True):
        for kind in _LOOKS:
            rows = (payments["customer"] == customer) & (payments["fraud_kind"] == kind)
            label, size = ("honest", 4) if kind == "none" else (f"fraud: {kind}", 8)
            _mark(ax, points[rows], kind, size, label=label, mec="white", markeredgewidth=0.5)
        ax.set(title=f"Customer {customer}", xlabel="day")
    _log_axis(axes[0], [3, 10, 30, 100, 300], "amount (€, log scale)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def as_time_passes(history: pd.DataFrame, features: dict[str, Feature], watched: int) -> Explorer:
    """Each feature is computed afresh from the payments known so far. `watched` is a row."""
    history, features = history.copy(), dict(features)
    numbers = np.arange(1, len(history) + 1)
    amounts = np.column_stack([numbers, history["amount"]])

    def view(figure: Figure) -> Draw:
        statement, *panels = figure.subplots(1, 1 + len(features))
        statement.set(title="The statement so far", ylim=(4, 2500))
        _log_axis(statement, [10, 100, 1000], "amount (€)")
        dots(statement, amounts, 7, color=PALE)
        for ax, name in zip(panels, features, strict=True):
            ax.set(title=name, ylim=(0.02, 400))
            _log_axis(ax, [0.1, 1, 10, 100], "times the usual")
            ax.axhline(1, color=GREY, lw=1, ls="--")
        for ax in (statement, *panels):
            ax.set(xlim=(0.4, len(history) + 0.6), xticks=numbers, xlabel="payment")
            ax.axvspan(watched + 0.6, watched + 1.4, color=tint(ORANGE, 0.2), zorder=0)

        def draw(known: int) -> str:
            dots(statement, amounts[:known], 7, color=INK)
            readings = []
            for ax, (name, feature) in zip(panels, features.items(), strict=True):
                values = np.asarray(feature(history.head(known).copy()))
                first = np.asarray(feature(history.head(watched + 1).copy()))[watched]
                dots(ax, np.column_stack([numbers[:known], values]), 7, color=BLUE)
                dots(ax, (watched + 1, first), 13, mfc="none", mec=INK, markeredgewidth=1.2)
                readings.append(f"{name} gives it {values[watched]:.1f} ({first:.1f} on the day)")
            both = " and ".join(readings)
            return f"Looking back at payment {watched + 1} with {known} payments known, {both}."

        return draw

    known = slider("Payments known", range(watched + 1, len(history) + 1), len(history) - 2)
    return Explorer("As time passes", view, {"known": known}, size=(9, 3.3), play="known")


def on_and_off(
    training: pd.DataFrame, validation: pd.DataFrame, detector: Detector, places: int
) -> Explorer:
    """The detector on each combination of four columns."""
    names = ["amount", "over_usual", "hours_since_last", "in_last_hour"]
    kinds = validation["fraud_kind"].to_numpy()
    fraud = kinds != "none"
    scores = {
        chosen: detector(training[list(chosen)], validation[list(chosen)])
        for count in range(1, len(names) + 1)
        for chosen in combinations(names, count)
    }
    areas = {chosen: average_precision_score(fraud, s) for chosen, s in scores.items()}
    curves = {chosen: precision_recall_curve(fraud, s)[1::-1] for chosen, s in scores.items()}
    columns = 20
    seats = np.column_stack([np.arange(places) % columns, np.arange(places) // columns])

    def view(figure: Figure) -> Draw:
        queue, curve = figure.subplots(1, 2, width_ratios=[3, 2])
        queue.set(xlim=(-0.7, columns - 0.3), ylim=(seats[-1, 1] + 0.7, -0.7), xticks=[])
        queue.set_yticks(np.unique(seats[:, 1]), [f"{n + 1}" for n in range(0, places, columns)])
        queue.set(title=f"The {places} highest scores, in reading order", ylabel="place")
        queue.spines[:].set_visible(False)
        for kind in _LOOKS:
            label = "false alarm" if kind == "none" else kind
            _mark(queue, np.empty(0), kind, 5 if kind == "none" else 9, label=label)
        unit_square(curve, "recall", "precision", "PR curve")
        alone = curves[("amount",)]
        curve.plot(*alone, color=GREY, lw=1, drawstyle="steps-post", label="amount alone")
        curve.plot([], [], color=INK, label="your choice")
        figure.legend(loc="outside lower center", ncols=5)

        def draw(amount: bool, over_usual: bool, hours_since_last: bool, in_last_hour: bool) -> str:
            on = (amount, over_usual, hours_since_last, in_last_hour)
            chosen = tuple(name for name, is_on in zip(names, on, strict=True) if is_on)
            if not chosen:
                queue.text(columns / 2, seats[:, 1].mean(), "No features, no scores", ha="center")
                return "With no features, all payments look alike. Switch one on."
            found = kinds[_queue(scores[chosen], places)]
            for kind in _LOOKS:
                _mark(queue, seats[found == kind], kind, 5 if kind == "none" else 12)
            curve.plot(*curves[chosen], color=INK, drawstyle="steps-post")
            return (
                f"With {plural(len(chosen), 'feature')}, average precision is {areas[chosen]:.2f}. "
                + _catch(kinds, scores[chosen], places)
            )

        return draw

    controls = {name: switch(name, name == "over_usual") for name in names}
    return Explorer("Features on and off", view, controls, size=(9, 3.4))


def ladder(
    training: pd.DataFrame,
    validation: pd.DataFrame,
    bend: Callable[[pd.DataFrame, float], pd.DataFrame],
    skewness: Callable[[np.ndarray], float],
    detector: Detector,
    places: int,
) -> Explorer:
    """One feature, bent by each power in turn, and given to the detector alone."""
    names = ["hours_since_last", "over_usual"]
    kinds = validation["fraud_kind"].to_numpy()
    rows = {"none": 2, "big purchase": 1, "spree": 0}
    heights = np.array([rows[kind] for kind in kinds])
    heights = heights + np.random.default_rng(0).uniform(-0.3, 0.3, len(kinds))
    results = {}
    for name in names:
        for power in _POWERS:
            known, new = bend(training[[name]], power), bend(validation[[name]], power)
            scores = detector(known, new)
            area = average_precision_score(kinds != "none", scores)
            results[name, power] = known[name].to_numpy(), new[name].to_numpy(), scores, area
    stops = {f"{power:g}: {meaning}": power for power, meaning in _POWERS.items()}

    def precisions(feature: str) -> tuple[list[float], tuple[float, float]]:
        """The average precision at each power, and limits for it."""
        areas = [results[feature, power][3] for power in _POWERS]
        return areas, (0, 1.25 * max(areas))

    def view(figure: Figure) -> Scene:
        panels = figure.subplot_mosaic("hc;sc", width_ratios=[5, 3], height_ratios=[2, 3])
        shape, strip, curve = panels["h"], panels["s"], panels["c"]
        shape.set(xlim=(-0.03, 1.03), ylim=(0, 1.05), xticks=[], yticks=[], title=" ")
        strip.set(xlim=(-0.03, 1.03), ylim=(-0.5, 2.5), title="Validation payments", xlabel=" ")
        strip.set_xticks([0, 1], ["lowest", "highest"])
        strip.set_yticks([0, 1, 2], ["spree", "big purchase", "honest"])
        curve.set_xticks(range(len(_POWERS)), [f"{power:g}" for power in _POWERS])
        curve.set(xlim=span(range(len(_POWERS))), xlabel="power", title="Average precision")
        room_for(curve, [precisions(name)[1] for name in names])
        return Scene(scene, shape, strip, curve)

    def scene(shape: Axes, strip: Axes, curve: Axes, feature: str) -> Draw:
        strip.set_xlabel(f"{feature}, transformed. Ringed: the top {places} scores")
        areas, limits = precisions(feature)
        curve.set_ylim(limits)
        curve.plot(areas, color=INK, lw=1.5, marker="o", ms=4)

        def draw(rung: str) -> str:
            power = stops[rung]
            known, new, scores, area = results[feature, power]
            low, high = min(known.min(), new.min()), max(known.max(), new.max())
            counts, edges = np.histogram((known - low) / (high - low), 60, (0, 1))
            stairs(shape, counts / counts.max(), edges, color=GREY)
            shape.set_title(f"Training histogram: {_POWERS[power]}")
            points = np.column_stack([(new - low) / (high - low), heights])
            for kind in _LOOKS:
                _mark(strip, points[kinds == kind], kind, 2 if kind == "none" else 5)
            top = points[_queue(scores, places)]
            dots(strip, top, 8, mfc="none", mec=INK, markeredgewidth=0.6)
            place = (list(_POWERS).index(power), area)
            dots(curve, place, 11, color=ORANGE, mec=INK, markeredgewidth=1)
            return (
                f"At power {power:g}, skewness is {skewness(known):.1f} and average precision "
                f"{area:.2f}. {_catch(kinds, scores, places)}"
            )

        return draw

    controls = {"rung": slider("Power", stops, "0: log"), "feature": choice("Feature", names)}
    return Explorer("Down the ladder", view, controls, size=(9, 4))
