"""Pictures of what "near" can mean. The distances are the lesson's, handed in as functions."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from utils.explorer import Draw, Explorer, Pointer, Positions, slider
from utils.views.style import BLUE, GREY, INK, ORANGE, PALE, dots, groups, plural, tint

type Distance = Callable[[np.ndarray, np.ndarray], np.ndarray]
type Minkowski = Callable[[np.ndarray, np.ndarray, float], np.ndarray]

POWERS = [0.5, 0.75, 1, 1.5, 2, 3, 5, 10, "∞"]
NEIGHBOURS = 10
_NAMES = {1: " (Manhattan)", 2: " (Euclidean)", "∞": " (Chebyshev)"}
_ANGLES = np.radians(np.arange(361))
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RING: dict[str, Any] = {"color": "none", "markeredgecolor": INK, "markeredgewidth": 1.2}


def _name_points(ax: Axes, points: np.ndarray, names: str) -> None:
    for name, (x, y) in zip(names, points, strict=True):
        ax.annotate(name, (x, y), xytext=(7, -12), textcoords="offset points", weight="bold")


def street_map(you: np.ndarray, shops: np.ndarray, names: str) -> None:
    """A few named places on a grid of streets, with two ways to reach the last."""
    _, ax = plt.subplots(figsize=(6.2, 3.8))
    (x0, y0), (x1, y1) = you, shops[-1]
    ax.plot([x0, x1], [y0, y1], color=BLUE, label="by air")
    ax.plot([x0, x0, x1], [y0, y1, y1], "--", color=ORANGE, label="by street")
    dots(ax, shops, 9, color=INK, marker="s")
    dots(ax, you, 15, color=INK, marker="*")
    _name_points(ax, shops, names)
    ax.annotate("you", (x0, y0), xytext=(7, -14), textcoords="offset points")
    ax.set(xlim=(-1, 11), ylim=(-1, 9), xticks=range(11), yticks=range(9), aspect="equal")
    ax.set(xlabel="blocks east", ylabel="blocks north", title="Which shop is nearest?")
    ax.grid()
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def unit_ball(points: np.ndarray, minkowski: Minkowski) -> Explorer:
    """The shape of "at distance 1", and the neighbours that it picks, as p moves."""
    points = np.array(points)

    def nearest(you: np.ndarray, power: float) -> tuple[np.ndarray, float]:
        distances = minkowski(points.copy(), you.copy(), power)
        chosen = np.argsort(distances, kind="stable")[:NEIGHBOURS]
        return chosen, distances[chosen[-1]]

    def view(figure: Figure) -> Draw:
        ball, ax = figure.subplots(1, 2)
        ball.plot(*_CIRCLE.T, ":", color=GREY, lw=1.5, label="p = 2")
        dots(ball, (0, 0), 6, color=INK, marker="+", markeredgewidth=1)
        ball.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ball.set(xlabel="gap east", ylabel="gap north", title=" ", aspect="equal")
        ball.legend(loc="upper left", bbox_to_anchor=(0.96, 1), frameon=False)
        dots(ax, points, 4)
        dots(ax, [], 6, color=BLUE, label="at this p")
        dots(ax, [], 11, label="at p = 2", **_RING)
        ax.set(xlim=(-0.3, 10.3), ylim=(-0.3, 10.3), xlabel="east", ylabel="north", aspect="equal")
        ax.set_title(f"The {NEIGHBOURS} nearest to the star")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handletextpad=0)

        def draw(p: Any, star: tuple[tuple[float, float]], pointer: Pointer) -> str:
            power, you = np.inf if p == "∞" else p, np.array(star[0])
            # Shrinking a step by its own length leaves it at distance 1.
            edge = _CIRCLE / minkowski(_CIRCLE.copy(), np.zeros(2), power)[:, np.newaxis]
            (chosen, reach), (usual, _) = nearest(you, power), nearest(you, 2)
            for panel, outline in ((ball, edge), (ax, you + reach * edge)):
                panel.add_artist(Polygon(outline, facecolor=(BLUE, 0.12), edgecolor=BLUE, lw=2))
            ball.set_title(f"The unit ball, p = {p}")
            dots(ax, points[chosen], 6, color=BLUE)
            dots(ax, points[usual], 11, **_RING)
            dots(ax, you, 15, color=INK, marker="*")
            pointer.drag(ax, you, "star", lambda _, x, y: {"star": [(x, y)]})
            diagonal = minkowski(np.ones((1, 2)), np.zeros(2), power)[0]
            return (
                f"With p = {p}{_NAMES.get(p, '')}, one step east and one north is a distance of "
                f"{diagonal:.2f}. Of the {NEIGHBOURS} nearest points, "
                f"{len(np.intersect1d(chosen, usual))} are also among the nearest at p = 2."
            )

        return draw

    controls = {"p": slider("p", POWERS, 1), "star": Positions("Put the star back", [(5.5, 4)])}
    return Explorer("The unit ball and the nearest neighbours", view, controls)


def directions(plays: np.ndarray, names: str, euclidean: Distance, cosine: Distance) -> Explorer:
    """Drag a listener, and see who is closest by distance and who by angle."""
    plays, rows = np.array(plays), np.arange(len(plays))
    reach = 1.15 * plays.max()

    def view(figure: Figure) -> Draw:
        ax, apart, alike = figure.subplots(1, 3, width_ratios=[5, 3, 3])
        for point in plays:
            ax.plot(*np.array([(0, 0), 20 * point]).T, color=PALE, lw=1.2)
        groups(ax, plays, rows, size=9)
        _name_points(ax, plays, names)
        ax.set(xlim=(0, reach), ylim=(0, reach), aspect="equal", title="Drag the star")
        ax.set(xlabel="plays of rock", ylabel="plays of jazz")
        apart.set(xlim=(0, 1.3 * reach), title="Euclidean distance", xlabel="shorter is closer")
        alike.set(xlim=(0, 1), title="Cosine similarity", xlabel="longer is closer")
        for bars in (apart, alike):
            bars.set(ylim=(len(plays) - 0.4, -0.6), yticks=rows, yticklabels=list(names))

        def draw(star: tuple[tuple[float, float]], pointer: Pointer) -> str:
            you = np.maximum(star[0], 1)  # with no plays at all there is no direction
            distances, cosines = euclidean(plays.copy(), you), cosine(plays.copy(), you)
            ax.plot(*np.array([(0, 0), reach * you]).T, "--", color=INK, lw=1)
            dots(ax, you, 15, color=INK, marker="*")
            pointer.drag(ax, you, "star", lambda _, x, y: {"star": [(x, y)]})
            near, similar = distances.argmin(), cosines.argmax()
            for bars, values, best in ((apart, distances, near), (alike, cosines, similar)):
                shades = [tint(INK, 1 if row == best else 0.25) for row in rows]
                bars.hlines(rows, 0, values, colors=shades, lw=24)
            return (
                f"You have {plural(round(you[0]), 'play')} of rock and {you[1]:.0f} of jazz. "
                f"{names[near]} is nearest, at {distances[near]:.0f}. {names[similar]} is the "
                f"most similar in direction, with a cosine of {cosines[similar]:.3f}."
            )

        return draw

    controls = {"star": Positions("Put the star back", [(24, 8)])}
    return Explorer("Distance against direction", view, controls, size=(9, 3.6))
