"""Pictures of AdaBoost at work. The algorithm itself is the lesson's, handed in as functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views.style import (
    BLUE,
    GREY,
    INK,
    NEGATIVE,
    POSITIVE,
    RED,
    backdrop,
    dots,
    plural,
    segments,
    span,
    tint,
)

# The lesson's Rounds, each with `weights`, `stump`, `error` and `alpha`.
type History = Sequence[Any]
type Boost = Callable[[np.ndarray, np.ndarray, int], History]
type Score = Callable[[History, np.ndarray], np.ndarray]
type Table = tuple[np.ndarray, np.ndarray]  # points and their signs

_CLASSES = ((-1, "honest", NEGATIVE), (1, "fraud", POSITIVE))
_TINTS = (255 * np.array([(*tint(BLUE), 1), (*tint(RED, 0.22), 1)])).astype(np.uint8)
_RING: dict[str, Any] = {"facecolors": "none", "edgecolors": INK, "linewidths": 0.9}
_OUTLINE: dict[str, Any] = {"edgecolors": INK, "linewidths": 0.9}
_NOW: dict[str, Any] = {"color": "white", "mec": INK, "markeredgewidth": 2}
_REACH = 3.3  # of the map, in standard deviations
_ROUNDS = 80
_AXES = ("amount gap", "time gap")


def _legend(figure: Figure, outlined: str) -> None:
    marks = [plt.Line2D([], [], ls="", label=name, **look) for _, name, look in _CLASSES]
    marks.append(plt.Line2D([], [], ls="", marker="o", ms=8, mfc="none", mec=INK, label=outlined))
    figure.legend(handles=marks, loc="outside lower left", ncols=3, frameon=False, borderpad=0)


def _in_a_row(ax: Axes, amounts: np.ndarray) -> None:
    ax.set(xlim=(-0.8, len(amounts) - 0.2), xlabel="amount (€), in order")
    ax.set_xticks(range(len(amounts)), [f"{amount:g}" for amount in amounts])


def ten_payments(points: np.ndarray, signs: np.ndarray) -> None:
    _, ax = plt.subplots(figsize=(7, 1.5))
    for sign, name, look in _CLASSES:
        for place in np.flatnonzero(signs == sign).tolist():
            dots(ax, (place, 0), 13, **look)
            ax.text(place, 0.5, name, ha="center", size=10, color=look["color"])
    _in_a_row(ax, points[:, 0])
    ax.set(ylim=(-0.6, 1.1), yticks=[])
    ax.spines["left"].set_visible(False)


def place_the_cut(
    points: np.ndarray,
    signs: np.ndarray,
    weightings: Mapping[str, np.ndarray],
    make_stump: Callable[[int, float, int], Any],
    weighted_error: Callable[[np.ndarray, np.ndarray, np.ndarray], float],
) -> Explorer:
    """Choose a stump by hand, for points with one feature in rising order."""
    points, signs = np.array(points), np.array(signs)
    weightings = {name: np.array(weights) for name, weights in weightings.items()}
    amounts, places = points[:, 0], np.arange(len(points))
    cuts = np.append(0, (amounts[:-1] + amounts[1:]) / 2)
    sides = {"above": 1, "below": -1}

    def votes_of(cut: float, side: str) -> np.ndarray:
        return make_stump(0, cut, sides[side]).predict(points.copy())

    lines = dict(zip(sides, ("-", ":"), strict=True))
    thin: dict[str, Any] = {"marker": ".", "color": INK, "lw": 1.3}

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2)
        _in_a_row(ax, amounts)
        top = 1.3 * max(map(np.max, weightings.values()))
        ax.set(ylim=(0, top), ylabel="weight", title="The stump (shaded: votes fraud)")
        for side, line in lines.items():
            curve.plot([], [], line, label=f"fraud {side}", **thin)
        curve.axhline(0.5, color=GREY, lw=0.8)
        curve.set(xlim=span(places), ylim=(0, 1.05), title="Every stump")
        curve.set(xlabel="cut (€)", ylabel="weighted error")
        curve.set_xticks(places, [f"{cut:g}" for cut in cuts], size=9)
        curve.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0)
        _legend(figure, "the stump is wrong")
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, weighting: str) -> Draw:
        weights = weightings[weighting]
        tops = np.column_stack([places, weights])
        segments(ax, tops * (1, 0), tops, color=GREY, zorder=1, solid_capstyle="butt")
        for sign, _, look in _CLASSES:
            dots(ax, tops[signs == sign], 9, **look)
        errors = {
            side: [weighted_error(votes_of(cut, side), signs, weights) for cut in cuts]
            for side in sides
        }
        for side, line in lines.items():
            curve.plot(errors[side], line, **thin)
        lowest = min(map(min, errors.values()))

        def draw(cut: float, side: str) -> str:
            place = int(np.abs(cuts - cut).argmin())
            wrong, error = votes_of(cut, side) != signs, errors[side][place]
            end = ax.get_xlim()[side == "above"]
            ax.axvspan(place - 0.5, end, color=RED, alpha=0.13, lw=0)
            ax.axvline(place - 0.5, color=INK)
            ax.scatter(places[wrong], weights[wrong], s=260, **_RING)
            dots(curve, (place, error), 12, color=RED, marker="D")
            verdict = "No stump does better." if error < lowest + 1e-9 else "A stump can do better."
            return (
                f"“Fraud {side} €{cut:g}” gets {plural(int(wrong.sum()), 'payment')} wrong, "
                f"with a weighted error of {error:.3f}. {verdict}"
            )

        return draw

    controls = {
        "cut": slider("Cut", cuts, cuts[7], "€{:g}"),
        "side": choice("Fraud is", sides),
        "weighting": choice("Weights", weightings),
    }
    return Explorer("Choose the stump yourself", view, controls)


def _map(ax: Axes, title: str) -> None:
    ax.set(xlim=(-_REACH, _REACH), ylim=(-_REACH, _REACH), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    ax.set(xlabel=_AXES[0], ylabel=_AXES[1], title=title, aspect="equal")


def _shade(ax: Axes, score_of: Callable[[np.ndarray], np.ndarray], across: int = 100) -> None:
    """Tint the map red wherever the score is above 0, and blue elsewhere."""
    middles = ((np.arange(across) + 0.5) / across * 2 - 1) * _REACH
    spots = np.column_stack([axis.ravel() for axis in np.meshgrid(middles, middles)])
    backdrop(ax, _TINTS[(score_of(spots) > 0).astype(int).reshape(across, across)])


def _picked_out(ax: Axes, table: Table, picked: np.ndarray, areas: np.ndarray) -> None:
    """Points with the given areas: the picked ones solid and outlined, the rest pale."""
    points, signs = table
    for chosen, style in ((~picked, {"lw": 0, "alpha": 0.5}), (picked, _OUTLINE)):
        for sign, _, look in _CLASSES:
            members = chosen & (signs == sign)
            x, y = points[members].T
            ax.scatter(x, y, s=areas[members], **look, **style)


def _areas(weights: np.ndarray) -> np.ndarray:
    """In proportion to weight, but never too small to see or large enough to fill the panel."""
    return 3600 * np.clip(weights, 0.0004, 0.25)


def _wrong(score: Score, history: History, table: Table) -> np.ndarray:
    points, signs = table
    return (score(history, points.copy()) > 0) != (signs == 1)


def _rule(stump: Any) -> str:
    if np.isinf(stump.cut):
        return f"always {'fraud' if stump.above == 1 else 'honest'}"
    return f"fraud if {_AXES[stump.feature]} {'>' if stump.above == 1 else '≤'} {stump.cut:.2f}"


def round_by_round(training: Table, new: Table, boost: Boost, score: Score) -> Explorer:
    """The weights, the new stump and the ensemble, in each round."""
    points, signs = training = np.array(training[0]), np.array(training[1])
    new = np.array(new[0]), np.array(new[1])

    @remember
    def run() -> tuple[History, list[np.ndarray]]:
        """The rounds, and after each the percentage wrong of the training and the new points."""
        history = boost(points.copy(), signs.copy(), _ROUNDS)
        starts = [history[:count] for count in range(1, len(history) + 1)]
        return history, [
            np.array([100 * _wrong(score, start, table).mean() for start in starts])
            for table in (training, new)
        ]

    def view(figure: Figure) -> Draw:
        history, (training_errors, new_errors) = run()
        rounds = range(1, len(history) + 1)
        latest, together, curve = figure.subplots(1, 3, width_ratios=[5, 5, 4])
        _map(latest, " ")
        _map(together, " ")
        curve.set(xlim=(-1, len(history) + 3), xlabel="round", ylabel="wrong (%)")
        curve.set(ylim=(-1, 1.35 * max(*new_errors, *training_errors)), title="The vote's mistakes")
        curve.plot([], [], color=GREY, label="new")
        curve.plot([], [], color=INK, lw=1.2, label="training")
        curve.legend(loc="upper right", frameon=False, borderaxespad=0)
        _legend(figure, "outlined: wrong in this panel")

        def draw(count: int) -> str:
            last, so_far = history[count - 1], history[:count]
            latest.set_title(f"Stump {count} (size: weight)")
            _shade(latest, last.stump.predict)
            missed = last.stump.predict(points.copy()) != signs
            _picked_out(latest, training, missed, _areas(last.weights))
            together.set_title(f"The vote of {plural(count, 'stump')}")
            _shade(together, lambda spots: score(so_far, spots))
            wrong = _wrong(score, so_far, training)
            for sign, _, look in _CLASSES:
                dots(together, points[~wrong & (signs == sign)], 4, alpha=0.5, **look)
                dots(together, points[wrong & (signs == sign)], mec=INK, markeredgewidth=1, **look)
            for errors, shade, width in ((new_errors, GREY, 2), (training_errors, INK, 1.2)):
                curve.plot(rounds[:count], errors[:count], "o-", c=shade, lw=width, markevery=[-1])
            return (
                f"Stump {count} says “{_rule(last.stump)}”: weighted error {last.error:.2f}, say "
                f"{last.alpha:.2f}. The vote gets {wrong.sum()} of {len(points)} training payments "
                f"wrong, and {new_errors[count - 1]:.1f}% of new ones."
            )

        return draw

    controls = {"count": slider("Round", range(1, _ROUNDS + 1), _ROUNDS)}
    return Explorer(
        "AdaBoost, round by round",
        view,
        controls,
        size=(9, 3.5),
        play="count",
        last_step=lambda: len(run()[0]),
    )


def with_wrong_labels(signs: np.ndarray, percent: int) -> np.ndarray:
    """`signs` with that share flipped at random. A larger share includes a smaller one."""
    # Of the seeds 0 to 9, which the lesson compares, this one does middling harm.
    lottery = np.random.default_rng(9).permutation(len(signs))
    return np.where(lottery < percent * len(signs) / 100, -signs, signs)


def label_noise(training: Table, new: Table, boost: Boost, score: Score) -> Explorer:
    """Flip some training labels, and see where the weight goes."""
    points, true_signs = np.array(training[0]), np.array(training[1])
    percents, counts = [0, 2, 5, 10, 15, 20], [1, 2, 5, 10, 20, 50, 100, 200]
    signs = {percent: with_wrong_labels(true_signs, percent) for percent in percents}
    runs = {p: boost(points.copy(), signs[p].copy(), counts[-1]) for p in percents}
    errors = {
        percent: np.array([100 * _wrong(score, run[:count], new).mean() for count in counts])
        for percent, run in runs.items()
    }

    def view(figure: Figure) -> Draw:
        ax, held, curve = figure.subplots(1, 3, width_ratios=[3, 2, 2])
        _map(ax, "The vote (size: weight)")
        for panel in (held, curve):
            panel.set(xscale="log", xlim=(0.8, 260), xlabel="round")
            panel.set_xticks([1, 10, 100], ["1", "10", "100"])
        held.set(ylim=(-2, 55), ylabel="share of all weight (%)", title="On the flipped labels")
        held.plot([], [], "--", color=GREY, lw=1.2, label="their fair share")
        curve.set(ylim=(0, 1.3 * np.max(list(errors.values()))), ylabel="wrong (%)")
        curve.set_title("On new payments")
        curve.plot(counts, errors[0], "--", color=GREY, lw=1.2, label="none flipped")
        for panel in (held, curve):
            panel.legend(loc="upper right", frameon=False, borderaxespad=0)
        _legend(figure, "outlined: label flipped")

        def draw(percent: int, count: int) -> str:
            run, flipped = runs[percent], signs[percent] != true_signs
            so_far, error = run[:count], errors[percent][counts.index(count)]
            shares = [100 * step.weights[flipped].sum() for step in run]
            _shade(ax, lambda spots: score(so_far, spots))
            _picked_out(ax, (points, signs[percent]), flipped, _areas(so_far[-1].weights))
            held.axhline(percent, ls="--", color=GREY, lw=1.2)
            held.plot(np.arange(1, len(run) + 1), shares, color=INK, lw=1.2)
            dots(held, (len(so_far), shares[len(so_far) - 1]), 9, **_NOW)
            curve.plot(counts, errors[percent], color=INK, lw=1.2)
            dots(curve, (count, error), 9, **_NOW)
            if not percent:
                return f"No label is flipped. The vote gets {error:.1f}% of new payments wrong."
            return (
                f"In round {len(so_far)} the {flipped.sum()} flipped labels, {percent}% of the "
                f"points, hold {shares[len(so_far) - 1]:.0f}% of the weight. The vote gets "
                f"{error:.1f}% of new payments wrong; with none flipped, "
                f"{errors[0][counts.index(count)]:.1f}%."
            )

        return draw

    controls = {
        "percent": slider("Labels flipped", percents, 5, "{}%"),
        "count": slider("Round", counts, 100),
    }
    return Explorer("Wrong labels attract the weight", view, controls)
