"""Pictures of medoids and of PAM. The algorithms are the lesson's, handed in as functions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

from utils.explorer import Draw, Explorer, Pointer, Positions, Scene, choice, remember, slider
from utils.views.kmeans import centroid_marks
from utils.views.style import (
    BLUE,
    INK,
    ORANGE,
    PALE,
    dots,
    frame_points,
    groups,
    log_span,
    plural,
    segments,
)

type Medoids = list[int]
type Cost = Callable[[np.ndarray, Medoids], float]
type Build = Callable[[np.ndarray, int], Medoids]
type Swaps = Callable[[Medoids, int], list[Medoids]]
type Improve = Callable[[np.ndarray, Medoids], list[Medoids]]

_RING: dict[str, Any] = {"markerfacecolor": "none", "markeredgewidth": 2.5, "zorder": 5}
_MEAN: dict[str, Any] = {"color": ORANGE, "marker": "X", "zorder": 4}
_MEDOID: dict[str, Any] = {"color": BLUE, **_RING}
_NEXT: dict[str, Any] = {"color": INK, **_RING, "markeredgewidth": 1.5}
_MAP = {"xlabel": "east (km)", "ylabel": "north (km)"}
_KS = range(2, 7)
_COST_TICKS = [30, 40, 50, 70, 100, 150, 200, 300]


def mean_against_medoid(homes: np.ndarray, medoid: Callable[[np.ndarray], int]) -> Explorer:
    """Drag a farm away from a neighbourhood, and let more and more homes join it."""
    homes = np.array(homes)
    counts, middle = range(len(homes) + 11), homes.mean(axis=0)
    # The farm's homes lie in a tight spiral, so that each can be seen.
    turns = np.arange(counts[-1])
    yard = 0.09 * np.sqrt(turns)[:, None] * np.c_[np.cos(2.4 * turns), np.sin(2.4 * turns)]

    @remember
    def centres(farm: tuple[float, float]) -> np.ndarray:
        """The mean and the medoid, for each number of homes at the farm."""
        towns = [np.vstack([homes, farm + yard[:count]]) for count in counts]
        return np.array([(town.mean(axis=0), town[medoid(cdist(town, town))]) for town in towns])

    def view(figure: Figure) -> Draw:
        ax, pull = figure.subplots(1, 2, width_ratios=[3, 2])
        frame_points(ax, middle + np.array([(-1.5, -3), (13.5, 4)]), margin=0.02)
        ax.set(title="Drag the farm", **_MAP)
        dots(ax, homes, 4)
        dots(ax, [], 12, label="mean", **_MEAN)
        dots(ax, [], 12, label="medoid", **_MEDOID)
        ax.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False)
        pull.set(xlim=(0, counts[-1]), ylim=(-0.5, 17), title="How far each centre is pulled")
        pull.set(xlabel="homes at the farm", ylabel="km from where it began")

        def draw(count: int, farm: tuple[tuple[float, float]], pointer: Pointer) -> str:
            places = centres(farm[0])
            moved = np.linalg.norm(places - places[0], axis=2)
            dots(ax, farm[0] + yard[:count], 4)
            for which, look in enumerate((_MEAN, _MEDOID)):
                dots(ax, places[count, which], 13, **look)
                pull.plot(counts, moved[:, which], color=look["color"])
                dots(pull, (count, moved[count, which]), 12, clip_on=False, **look)
            pointer.drag(ax, farm, "farm", lambda _, x, y: {"farm": [(x, y)]})
            return (
                f"{len(homes)} homes here and {count} at a farm "
                f"{np.linalg.norm(farm[0] - middle):.1f} km away. The mean has moved "
                f"{moved[count, 0]:.2f} km, and the medoid {moved[count, 1]:.2f} km."
            )

        return draw

    controls = {
        "count": slider("Homes at the farm", counts[1:], 4),
        "farm": Positions("Put the farm back", [middle + (12, 2)]),
    }
    return Explorer("The mean against the medoid", view, controls, size=(9, 3.5))


def swap_by_swap(
    homes: np.ndarray, cost: Cost, build: Build, swaps: Swaps, improve: Improve
) -> Explorer:
    """One run of PAM, with the cost of every move that it weighs up."""
    homes = np.array(homes)
    distances, n = cdist(homes, homes), len(homes)

    @remember
    def run(k: int, start: str) -> list[Medoids]:
        if start == "BUILD":
            built = build(distances.copy(), k)
            return [built[:count] for count in range(1, k)] + improve(distances.copy(), built)
        corner = homes.sum(axis=1).argsort()[:k].tolist()
        return improve(distances.copy(), corner)

    @remember
    def weighed(k: int, start: str, step: int) -> tuple[np.ndarray, np.ndarray]:
        """For each move on offer: the medoid that it would place, and the cost after it."""
        medoids = run(k, start)[step]
        if len(medoids) < k:
            moves = [[*medoids, point] for point in range(n) if point not in medoids]
        else:
            moves = swaps(list(medoids), n)
        seats = [_seat(medoids, move) for move in moves]
        return np.array(seats), np.array([cost(distances, move) for move in moves])

    def view(figure: Figure) -> Scene:
        ax, offers = figure.subplots(1, 2)
        frame_points(ax, homes, margin=0.08)
        ax.set(title=" ", **_MAP)
        offers.set(xscale="log", title="One dot for each move")
        offers.set_xticks(_COST_TICKS, map(str, _COST_TICKS))
        offers.set_xlim(log_span(_COST_TICKS))
        offers.minorticks_off()
        offers.set_yticks(range(_KS[-1]), [f"medoid {seat}" for seat in range(_KS[-1])])
        offers.set_xlabel("cost after the move (km, log axis)")
        return Scene(scene, ax, offers)

    def scene(ax: Axes, offers: Axes, k: int, start: str) -> Draw:
        history = run(k, start)
        costs = [cost(distances, medoids) for medoids in history]
        highest = max(costs[0], *(weighed(k, start, s)[1].max() for s in range(len(history))))
        offers.set(xlim=(0.9 * costs[-1], 1.04 * highest), ylim=(k - 0.5, -0.9))

        def draw(step: int) -> str:
            medoids, (seats, after) = history[step], weighed(k, start, step)
            building = len(medoids) < k
            _served(ax, homes, medoids)
            scatter = np.linspace(-0.25, 0.25, 7)[np.arange(len(seats)) % 7]
            groups(offers, np.c_[after, seats + scatter], seats, size=4)
            offers.axvline(costs[step], color=INK, lw=1.2)
            side = "left" if costs[step] ** 2 < highest * costs[-1] else "right"
            offers.text(costs[step], -0.6, " cost now ", ha=side, size=10)
            now = f"The cost is {costs[step]:.1f} km."
            if step == len(history) - 1:
                ax.set_title("Finished")
                return f"{now} Not one of {len(after)} swaps would lower it, so PAM stops."
            seat = _seat(medoids, history[step + 1])
            newcomer, best = homes[history[step + 1][seat]], after.argmin()
            dots(ax, newcomer, 16, **_NEXT)
            dots(offers, (after[best], seats[best] + scatter[best]), 14, **_NEXT)
            if building:
                ax.set_title(f"BUILD: medoid {seat} is next")
                return (
                    f"{now} Of {len(after)} homes that could be medoid {seat}, the ringed one "
                    f"would lower it most, to {costs[step + 1]:.1f} km."
                )
            ax.set_title(f"SWAP: medoid {seat} moves next")
            if np.linalg.norm(newcomer - homes[medoids[seat]]) > 1:  # else no room for an arrow
                arrow = {"arrowstyle": "->", "color": INK, "lw": 1.5, "shrinkA": 9, "shrinkB": 8}
                ax.annotate("", newcomer, homes[medoids[seat]], arrowprops=arrow)
            return (
                f"{now} {plural(int((after < costs[step]).sum()), 'swap')} of {len(after)} would "
                f"lower it. The best moves medoid {seat} to the ringed home: "
                f"{costs[step + 1]:.1f} km."
            )

        return draw

    controls = {
        "step": slider("Move", range(20), 4),
        "k": slider("K", _KS, 5),
        "start": choice("Start", ["BUILD", "one corner"]),
    }
    return Explorer(
        "PAM, one move at a time",
        view,
        controls,
        play="step",
        seconds=1.2,
        last_step=lambda k, start: len(run(k, start)) - 1,
    )


def _seat(medoids: Medoids, move: Medoids) -> int:
    """The number of the medoid that a move replaces or adds."""
    changed = (seat for seat, medoid in enumerate(medoids) if move[seat] != medoid)
    return next(changed, len(move) - 1)


def _served(ax: Axes, homes: np.ndarray, medoids: Medoids) -> None:
    labels = cdist(homes, homes[medoids]).argmin(axis=1)
    segments(ax, homes, homes[medoids][labels], color=PALE, lw=1, zorder=1)
    groups(ax, homes, labels)
    centroid_marks(ax, homes[medoids])
