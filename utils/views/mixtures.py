"""Pictures of bells, their mixtures and EM. The algorithm is the lesson's, handed in."""

from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    PALE,
    backdrop,
    colour,
    dots,
    plural,
    room_for,
    segments,
    span,
)

type Mixture = list[tuple[float, tuple[float, ...]]]
type Density = Callable[..., np.ndarray]

_FLIPPERS = np.linspace(160, 245, 250)
_STYLES = ("-", "--")


def _histogram(ax: Axes, flippers: np.ndarray, top: float) -> None:
    ax.stairs(*np.histogram(flippers, np.arange(168.5, 237, 3), density=True), fill=True, fc=PALE)
    ax.set(xlim=_FLIPPERS[[0, -1]], ylim=(0, top), xlabel="flipper length (mm)")
    ax.set_ylabel("density (share per mm)")


def _blend(weights: np.ndarray) -> np.ndarray:
    """Each point's colour: the components' colours, mixed by its responsibilities."""
    return np.clip(weights @ [to_rgb(colour(part)) for part in range(weights.shape[1])], 0, 1)


def _spots(ax: Axes, across: int) -> np.ndarray:
    """A grid over the panel, row by row from the bottom."""
    x, y = np.meshgrid(np.linspace(*ax.get_xlim(), across), np.linspace(*ax.get_ylim(), across))
    return np.column_stack([x.ravel(), y.ravel()])


def _shade(ax: Axes, density: Density, across: int = 110) -> None:
    heights = density(_spots(ax, across)).reshape(across, across, 1)
    pixels = 1 - 0.75 * heights / heights.max() * (1 - np.array([*to_rgb(BLUE), 1]))
    backdrop(ax, (255 * pixels).astype(np.uint8))


def one_bell(flippers: np.ndarray, bell: Density) -> Explorer:
    """Fit a bell by hand, and be scored by the log-likelihood."""
    flippers = np.array(flippers)
    lengths = np.unique(flippers)

    def view(figure: Figure) -> Draw:
        ax = figure.subplots()
        _histogram(ax, flippers, top=0.14)
        ax.set(xlim=(190, 245), title=f"{len(flippers)} Gentoo flippers (grey) and your bell")

        def draw(mean: int, width: float) -> str:
            ax.plot(_FLIPPERS, bell(_FLIPPERS, mean, width), color=BLUE)
            tops = np.column_stack([lengths, bell(lengths, mean, width)])
            segments(ax, tops * (1, 0), tops, color=BLUE, lw=0.8)
            dots(ax, tops, color=BLUE, clip_on=False)
            score = np.log(bell(flippers, mean, width)).sum()
            return (
                "Each stem is the bell's height at a length that was measured. Over all the "
                f"penguins, the logs of the heights add up to a log-likelihood of {score:.1f}."
            )

        return draw

    controls = {
        "mean": slider("Mean (mm)", range(209, 226), 211),
        "width": slider("Width (mm)", [3, 4, 5, 6, 6.5, 7, 8, 10, 12, 15], 4),
    }
    return Explorer("Fit a bell by hand", view, controls, size=(9, 3.1))


def em_on_a_line(
    flippers: np.ndarray,
    history: list[Mixture],
    parts: Callable[[np.ndarray, Mixture], np.ndarray],
    expect: Callable[[np.ndarray, Mixture], np.ndarray],
) -> Explorer:
    """One run of EM with two bells, half-step by half-step."""
    flippers, history = np.array(flippers), list(history)
    lengths = np.unique(flippers)

    def score(mixture: Mixture) -> float:
        return float(np.log(parts(flippers, mixture).sum(axis=1)).sum())

    def view(figure: Figure) -> Draw:
        ax, shares = figure.subplots(2, 1, height_ratios=[2, 1], sharex=True)
        _histogram(ax, flippers, top=0.055)
        ax.set(xlabel="", ylabel="density", title=" ")
        for part, style in enumerate(_STYLES):
            ax.plot([], [], style, color=colour(part), label=f"bell {part} × its share")
        ax.plot([], [], color=INK, lw=1, label="the mixture")
        ax.legend(loc="upper right")
        shares.set(ylim=(0, 1), xlabel="flipper length (mm)", ylabel="responsibility")

        def draw(step: int) -> str:
            mixture, number = history[step // 2], (step + 1) // 2
            curves = parts(_FLIPPERS, mixture)
            for part, style in enumerate(_STYLES):
                ax.plot(_FLIPPERS, curves[:, part], style, color=colour(part))
            ax.plot(_FLIPPERS, curves.sum(axis=1), color=INK, lw=1)
            if step == 0:
                ax.set_title("The start")
                shares.text(_FLIPPERS.mean(), 0.45, "not shared out yet", ha="center")
                return f"Two guessed bells, with log-likelihood {score(mixture):.1f}. Press Step."
            weights = expect(lengths, history[number - 1])
            splits = np.column_stack([lengths, weights[:, 0]])
            bar = {"lw": 5, "solid_capstyle": "butt"}
            segments(shares, splits * (1, 0), splits, color=colour(0), **bar)
            segments(shares, splits, splits * (1, 0) + (0, 1), color=colour(1), **bar)
            ax.set_title(f"Round {number}: {'E' if step % 2 else 'M'}-step")
            if step % 2:
                totals = expect(flippers, mixture).sum(axis=0)
                return (
                    f"E-step: the penguins are shared out. Bell 0 gets {totals[0]:.1f} of them "
                    f"(the lower part of each bar) and bell 1 gets {totals[1]:.1f}."
                )
            (_, first), (_, second) = mixture
            before = score(history[number - 1])
            return (
                f"M-step: the means move to {first[0]:.1f} and {second[0]:.1f} mm. The "
                f"log-likelihood goes from {before:.1f} to {score(mixture):.1f}."
            )

        return draw

    controls = {"step": slider("Half-step", range(2 * len(history) - 1), 2)}
    return Explorer("EM, one half-step at a time", view, controls, size=(9, 4.2), play="step")


def _ellipse(ax: Axes, shape: tuple[float, ...], widths: float, **style: Any) -> None:
    mean_x, mean_y, width_x, width_y, slope = shape
    angles = np.linspace(0, 2 * np.pi, 60)
    across, up = widths * width_x * np.cos(angles), widths * width_y * np.sin(angles)
    ax.plot(mean_x + across, mean_y + slope * across + up, **style)


def two_bells_make_an_ellipse(bell: Density, cloud: Density) -> None:
    """A bell across, a bell about a sloping line, and their product."""
    shape = (0, 0, 1.4, 0.6, 0.6)
    panels: dict[str, Density] = {
        "A bell for x": lambda spots: bell(spots[:, 0], 0, shape[2]),
        "× a bell for y, about a line": lambda spots: bell(
            spots[:, 1], shape[4] * spots[:, 0], shape[3]
        ),
        "= a cloud": lambda spots: cloud(spots, *shape),
    }
    _, axes = plt.subplots(1, 3, figsize=(9, 2.9), sharey=True)
    for ax, (title, density) in zip(axes, panels.items(), strict=True):
        ax.set(xlim=(-4, 4), ylim=(-3, 3), title=title, xlabel="x")
        _shade(ax, density)
    axes[0].set_ylabel("y")
    axes[1].axline((0, 0), slope=shape[4], color=INK, lw=1, linestyle="--")
    for widths in (1, 2):
        _ellipse(axes[2], shape, widths, color=INK, lw=1)


def _frame(ax: Axes, table: Any, margin: float) -> None:
    xlim, ylim = (span(column, margin) for column in table.to_numpy().T)
    ax.set(xlim=xlim, ylim=ylim, xlabel=table.columns[0], ylabel=table.columns[1])


def _room_for_tables(ax: Axes, tables: Iterable[Any], title: str) -> None:
    ax.set(xlabel=" ", ylabel=" ", title=title)
    room_for(ax, [span(table.iloc[:, 1], 0.12) for table in tables])


def em_in_the_plane(
    problems: dict[str, tuple[Any, int]],
    run: Callable[[np.ndarray, int, int], list[Mixture]],
    parts: Callable[[np.ndarray, Mixture], np.ndarray],
    rounds: int,
) -> Explorer:
    """EM round by round. Each problem is a table of two columns, and a number of clouds."""
    problems = {name: (table.copy(), k) for name, (table, k) in problems.items()}

    @remember
    def replay(data: str, seed: int) -> tuple[list[Mixture], list[np.ndarray], list[float]]:
        table, k = problems[data]
        history = run(table.to_numpy(copy=True), k, seed)
        heights = [parts(table.to_numpy(copy=True), mixture) for mixture in history]
        return history, heights, [np.log(each.sum(axis=1)).sum() for each in heights]

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2, width_ratios=[3, 2])
        tables = [table for table, _ in problems.values()]
        _room_for_tables(ax, tables, "The clouds, outlined two widths out")
        curve.set(xlabel="round", title="Log-likelihood", xlim=(0, rounds + 1))
        curve.set_ylim(-2000, -1000)  # room for four digits and a sign
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, data: str, seed: int) -> Draw:
        points, (history, heights, scores) = problems[data][0].to_numpy(), replay(data, seed)
        _frame(ax, problems[data][0], margin=0.12)
        curve.set_ylim(span(scores[1:]))
        curve.plot(range(1, len(scores)), scores[1:], color=GREY)

        def draw(step: int) -> str:
            weights = heights[step] / heights[step].sum(axis=1, keepdims=True)
            shades, unsure = _blend(weights), weights.max(axis=1) < 0.9
            for part, (_, shape) in enumerate(history[step]):
                own = weights.argmax(axis=1) == part
                x, y = points[own].T
                ax.scatter(x, y, c=shades[own], s=20, marker=MARKERS[part], lw=0)
                _ellipse(ax, shape, 2, color=colour(part), zorder=3)
            if step:
                dots(curve, (step, scores[step]), 9, color=INK)
            return (
                f"After {plural(step, 'round')} the log-likelihood is {scores[step]:.1f}. Points "
                f"that no cloud is 90% responsible for: {unsure.sum()} of {len(points)}."
            )

        return draw

    controls = {
        "step": slider("Round", range(rounds + 1), rounds),
        "data": choice("Data", problems),
        "seed": slider("Random start", range(1, 7), 2),
    }
    return Explorer("EM with two features", view, controls, play="step", seconds=0.3)


def density_and_bic(tables: dict[str, Any], fit: Callable[[np.ndarray, int], Any]) -> Explorer:
    """The density of a mixture of K clouds, beside its fit and its BIC."""
    tables, ks = {name: table.copy() for name, table in tables.items()}, range(1, 10)

    @remember
    def fitted(data: str) -> tuple[list[Any], np.ndarray, np.ndarray]:
        """For each K: the model, its BIC and its misfit."""
        points = tables[data].to_numpy()
        models = [fit(points.copy(), k) for k in ks]
        bics = np.array([model.bic(points) for model in models])
        return models, bics, np.array([-2 * model.score_samples(points).sum() for model in models])

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2)
        _room_for_tables(ax, tables.values(), "The mixture's density (darker is higher)")
        curve.plot([], [], "o-", color=INK, label="BIC")
        curve.plot([], [], "s--", color=GREY, label="misfit")
        curve.set(xlabel="K", xlim=span(ks), xticks=ks, title="Lower is better")
        curve.set_ylim(1000, 2000)  # room for four digits
        curve.legend(loc="upper center", ncols=2, frameon=False)
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, data: str) -> Draw:
        points, (models, bics, misfits) = tables[data].to_numpy(), fitted(data)
        _frame(ax, tables[data], margin=0.08)
        curve.plot(ks, bics, "o-", color=INK)
        curve.plot(ks, misfits, "s--", color=GREY)
        curve.set_ylim(span([bics, misfits])[0], span([bics, misfits], 0.3)[1])

        def draw(k: int) -> str:
            # The square root keeps faint clouds visible beside a tight one.
            _shade(ax, lambda spots: np.exp(models[k - 1].score_samples(spots) / 2), 70)
            dots(ax, points, 3, color=INK)
            bic, misfit = bics[k - 1], misfits[k - 1]
            curve.plot([k, k], [misfit, bic], color=BLUE, lw=4, solid_capstyle="butt")
            return (
                f"With K = {k}, the misfit is {misfit:.0f} and the fine (the blue bar) is "
                f"{bic - misfit:.0f}, so BIC = {bic:.0f}. It is lowest at K = {ks[bics.argmin()]}."
            )

        return draw

    controls = {"k": slider("K", ks, 3), "data": choice("Data", tables)}
    return Explorer("Density, and how many clouds", view, controls)
