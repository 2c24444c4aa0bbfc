"""The pictures of lesson 00: a line to drag, and penguins with and without their labels."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from sklearn.cluster import KMeans

from utils.explorer import Draw, Explorer, Pointer, Positions, slider, switch
from utils.views.style import GREY, INK, MARKERS, ORANGE, RED, colour, dots, groups

type Loss = Callable[[np.ndarray, np.ndarray, float, float], float]
type MostAlike = Callable[[np.ndarray, np.ndarray], int]

HANDLES_AT = np.array([180.0, 225.0])
_FLIPPERS, _MASSES = np.array([165.0, 240.0]), (2.0, 7.0)
# The panel is held to this shape, so that a residual's square can be drawn square.
_MM_PER_KG = 11
_LONGEST_BAR = 10
_OUTLINE: dict[str, Any] = {"markeredgecolor": INK, "markeredgewidth": 1}


def _mass_panel(ax: Axes, flipper: np.ndarray, mass: np.ndarray) -> None:
    dots(ax, np.column_stack([flipper, mass]), 7, color=INK)
    ax.set(xlim=tuple(_FLIPPERS), ylim=_MASSES, aspect=_MM_PER_KG)
    ax.set(xlabel="flipper length (mm)", ylabel="mass (kg)")


def weighed(flipper: np.ndarray, mass: np.ndarray) -> None:
    _, ax = plt.subplots(figsize=(5.4, 3.8))
    _mass_panel(ax, flipper, mass)
    ax.set_title(f"{len(mass)} penguins, one dot each")


def drag_the_line(flipper: np.ndarray, mass: np.ndarray, loss: Loss) -> Explorer:
    """Move the two ends of a line, and watch the squares of its residuals."""
    flipper, mass = np.array(flipper), np.array(mass)
    best_line = np.polyfit(flipper, mass, 1)

    def view(figure: Figure) -> Draw:
        ax, bars = figure.subplots(1, 2, width_ratios=[3, 2])
        _mass_panel(ax, flipper, mass)
        ax.set_title("Drag the two orange discs up or down")
        lowest = loss(flipper.copy(), mass.copy(), *best_line)
        bars.set(xlim=(-0.6, 1.6), ylim=(0, 1.1 * _LONGEST_BAR), title="The loss: lower is better")
        bars.set_xticks([0, 1], ["your line", "the best line"])

        def draw(ends: tuple[tuple[float, float], ...], best: bool, pointer: Pointer) -> str:
            def move(index: int, _: float, y: float) -> dict[str, object]:
                return {"ends": [*ends[:index], (HANDLES_AT[index], y), *ends[index + 1 :]]}

            line = np.polyfit(HANDLES_AT, [y for _, y in ends], 1)
            yours = loss(flipper.copy(), mass.copy(), *line)
            _squares(ax, flipper, mass, np.polyval(line, flipper))
            ax.plot(_FLIPPERS, np.polyval(line, _FLIPPERS), color=ORANGE)
            if best:
                ax.plot(_FLIPPERS, np.polyval(best_line, _FLIPPERS), "--", color=INK, lw=1.5)
            dots(ax, ends, 12, color=ORANGE, **_OUTLINE)
            pointer.drag(ax, ends, "end of the line", move)
            heights = np.clip([yours, lowest], 0, _LONGEST_BAR)
            bars.vlines([0, 1], 0, heights, colors=[ORANGE, GREY], lw=60)
            for place, value in enumerate((yours, lowest)):
                note = " (off the scale)" if value > _LONGEST_BAR else ""
                bars.text(place, heights[place] + 0.2, f"{value:z.2f}{note}", ha="center")
            verdict = (
                "Well done: that is within 5% of the best line's."
                if abs(yours - lowest) <= 0.05 * lowest
                else f"The best line's is {lowest:z.2f}."
            )
            return (
                f"Your line has a slope of {line[0]:z.3f} and an intercept of {line[1]:z.2f}. "
                f"Its loss is {yours:z.2f}. {verdict}"
            )

        return draw

    controls = {
        "ends": Positions("Put the line back", np.column_stack([HANDLES_AT, (4.5, 4.3)])),
        "best": switch("Show the best line (dashed)"),
    }
    return Explorer("Fit a line by hand", view, controls, size=(9, 4))


def _squares(ax: Axes, x: np.ndarray, y: np.ndarray, predicted: np.ndarray) -> None:
    """Each residual as a stick, with a square on the side away from a rising line."""
    far = x - (y - predicted) * _MM_PER_KG
    corners = np.array([(x, y), (far, y), (far, predicted), (x, predicted)]).transpose(2, 0, 1)
    ax.add_collection(PolyCollection(list(corners), color=RED, alpha=0.18, lw=0), autolim=False)
    ax.vlines(x, y, predicted, color=RED, lw=1.5, zorder=1)


def frame_penguins(ax: Axes) -> None:
    ax.set(xlim=(168, 235), ylim=(28, 68), aspect="equal")
    ax.set(xlabel="flipper length (mm)", ylabel="bill length (mm)")


def clusters_by_flipper(points: np.ndarray, count: int) -> np.ndarray:
    """K-means' labels, numbered from left to right so that colours stay put as `count` moves."""
    model = KMeans(count, n_init=10, random_state=0).fit(points)
    return model.cluster_centers_[:, 0].argsort().argsort()[model.labels_]


def with_and_without_labels(
    points: np.ndarray, species: pd.Series, most_alike: MostAlike
) -> Explorer:
    """Drag a new bird among the same points, with their species known and unknown."""
    points, counts = np.array(points), range(1, 6)
    truth, names = pd.factorize(species, sort=True)
    found = {count: clusters_by_flipper(points, count) for count in counts}

    def view(figure: Figure) -> Draw:
        known, unknown = figure.subplots(1, 2)
        for ax, title in ((known, "With labels: drag the star"), (unknown, "Without labels")):
            frame_penguins(ax)
            ax.set_title(title)
        groups(known, points, truth, size=4)
        look = {"frameon": False, "handletextpad": 0, "columnspacing": 0.6, "borderaxespad": 0}
        known.legend(names, loc="upper left", ncols=3, markerscale=1.6, **look)

        def draw(count: int, bird: tuple[tuple[float, float]], pointer: Pointer) -> str:
            new = np.array(bird[0])
            match, labels = most_alike(points.copy(), new.copy()), found[count]
            if count == 1:
                dots(unknown, points, 4)
            else:
                # Colours that no species has: these groups are not species.
                for group in range(count):
                    members, shade = points[labels == group], colour((3, 6, 7, 4, 8)[group])
                    dots(unknown, members, 4, color=shade, marker=MARKERS[3 + group])
                    x, y = members.mean(axis=0)
                    dots(unknown, (x, y), 16, color="white", zorder=3, **_OUTLINE)
                    unknown.text(x, y, str(group + 1), ha="center", va="center_baseline", zorder=4)
            for ax in (known, unknown):
                ax.plot(*np.transpose([new, points[match]]), color=INK, lw=1)
                dots(ax, points[match], 9, color="none", **_OUTLINE)
                dots(ax, new, 15, color=INK, marker="*")
            pointer.drag(known, new, "new bird", lambda _, x, y: {"bird": [(x, y)]})
            without = (
                f"it belongs with group {labels[match] + 1} of {count}."
                if count > 1
                else "it resembles the ringed bird. Ask for more groups."
            )
            return (
                f"With labels, we can name the new bird: {names[truth[match]]}. "
                f"Without them, we can say only that {without}"
            )

        return draw

    controls = {
        "count": slider("Groups to look for", counts, 1),
        "bird": Positions("Put the star back", [(196, 58)]),
    }
    return Explorer("The same points, with and without labels", view, controls, size=(9, 3.2))
