"""Pictures of k-means at work. The algorithm itself is the lesson's, handed in as functions."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.spatial.distance import cdist

from utils.explorer import Draw, Explorer, Pointer, Positions, Scene, choice, remember, slider
from utils.views.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    colour,
    dots,
    frame_points,
    groups,
    plural,
    regions,
    segments,
)

type History = list[tuple[np.ndarray, np.ndarray]]
type Assign = Callable[[np.ndarray, np.ndarray], np.ndarray]
type Lloyd = Callable[[np.ndarray, np.ndarray], History]
type Distortion = Callable[[np.ndarray, np.ndarray, np.ndarray], float]
type Start = Callable[[np.ndarray, int, np.random.Generator], np.ndarray]

# A run within this share of the lowest J found counts as having found the best answer.
CLOSE_TO_BEST = 0.01
_ON_TOP: dict[str, Any] = {"weight": "bold", "zorder": 4, "size": 10}
_TIGHT_LEGEND = {"frameon": False, "handletextpad": 0, "columnspacing": 0.5, "borderaxespad": 0}


def centroid_marks(ax: Axes, centroids: np.ndarray) -> None:
    """Each centroid as a numbered disc in its cluster's colour."""
    for cluster, centroid in enumerate(centroids):
        ring = {"markeredgecolor": colour(cluster), "markeredgewidth": 3}
        x, y = centroid
        # One at the panel's edge is shown whole, and one beyond it stays out of the other panels.
        clipped = not ax.viewLim.expanded(1.001, 1.001).contains(x, y)
        dots(ax, centroid, 17, color="white", zorder=4, clip_on=clipped, **ring)
        ax.text(x, y, str(cluster), ha="center", va="center_baseline", clip_on=clipped, **_ON_TOP)


def _spokes(ax: Axes, points: np.ndarray, ends: np.ndarray, width: float = 0.8) -> None:
    segments(ax, points, ends, color=GREY, lw=width, zorder=1)


def _trails(ax: Axes, history: History) -> None:
    stops = [centroids for _, centroids in history]
    # One line for all the trails, with a gap after each.
    trails = np.stack([*stops, np.full(stops[0].shape, np.nan)], axis=1).reshape(-1, 2)
    ax.plot(*trails.T, color=INK, lw=1.3, marker="o", markersize=3, zorder=3)


def _town(ax: Axes, homes: np.ndarray) -> None:
    frame_points(ax, homes)
    ax.set(xlabel="east (km)", ylabel="north (km)")


def town(homes: np.ndarray) -> None:
    _, ax = plt.subplots(figsize=(5.4, 3.8))
    dots(ax, homes, color=INK, alpha=0.6)
    _town(ax, homes)
    ax.set_title(f"{len(homes)} homes (simulated)")


def by_hand(points: np.ndarray, names: str, history: History) -> None:
    """The first four half-steps on a few named points."""
    _, axes = plt.subplots(1, 4, figsize=(9, 2.5))
    for step, (ax, (labels, centroids)) in enumerate(zip(axes, history, strict=False)):
        _spokes(ax, points, centroids[labels], width=1.5)
        for cluster, centroid in enumerate(centroids):
            ring = {"markeredgecolor": colour(cluster), "markeredgewidth": 2}
            dots(ax, centroid, 15, color="white", **ring)
        groups(ax, points, labels, size=7)
        for name, point in zip(names, points, strict=True):
            ax.annotate(name, point, xytext=(-5, 10), textcoords="offset points")
        frame_points(ax, points, margin=0.2)
        ax.set(title=f"Round {step // 2 + 1}: {'update' if step % 2 else 'assign'}")
        ax.locator_params(integer=True)


def one_centroid(homes: np.ndarray, distortion: Distortion) -> Explorer:
    """Drag the centroid of a single cluster, and watch J."""
    homes = np.array(homes)
    mean, labels = homes.mean(axis=0), np.zeros(len(homes), dtype=int)

    def view(figure: Figure) -> Draw:
        ax, bar = figure.subplots(1, 2)
        _town(ax, homes)
        ax.set_title("Drag the centroid")
        gaps = np.linspace(0, 2.7, 50)
        curve = [distortion(homes, labels, np.array([mean + (gap, 0)])) for gap in gaps]
        bar.plot(gaps, curve, color=GREY)
        bar.set(xlabel="distance from the centroid to the mean (km)", ylabel="J (km²)", ylim=0)
        bar.set_title("J for every position")

        def draw(centroid: tuple[tuple[float, float]], pointer: Pointer) -> str:
            place = np.array(centroid)
            j, gap = distortion(homes, labels, place), np.linalg.norm(place - mean)
            _spokes(ax, homes, place[labels])
            groups(ax, homes, labels)
            dots(ax, mean, 14, color=ORANGE, marker="X", markeredgecolor=INK, markeredgewidth=1)
            centroid_marks(ax, place)
            dots(bar, (gap, j), 11, color=BLUE, clip_on=False)
            pointer.drag(ax, place, "centroid", lambda _, x, y: {"centroid": [(x, y)]})
            return (
                f"The centroid is {gap:.2f} km from the mean (the cross), and J = {j:.2f}. "
                f"At the mean J would be {curve[0]:.2f}."
            )

        return draw

    start = Positions("Put the centroid back", [mean + (1.0, 0.8)])
    return Explorer("The best place for one centroid", view, {"centroid": start}, size=(9, 3.5))


def step_by_step(
    homes: np.ndarray, start: Start, assign: Assign, lloyd: Lloyd, distortion: Distortion
) -> Explorer:
    """One run of k-means, half-step by half-step."""
    homes = np.array(homes)

    @remember
    def run(k: int, seed: int) -> tuple[History, list[float]]:
        history = lloyd(homes.copy(), start(homes.copy(), k, np.random.default_rng(seed)))
        return history, [distortion(homes, *state) for state in history]

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2, width_ratios=[5, 4])
        _town(ax, homes)
        ax.set_title(" ")
        curve.set(xlabel="half-step", ylabel="J (km²)", title="Distortion")
        curve.set_ylim(0, 20)  # room for 17.5
        curve.xaxis.set_major_locator(MaxNLocator(integer=True))
        curve.plot([], [], "o", color=INK, label="after assign")
        curve.plot([], [], "s", color=INK, markerfacecolor="white", label="after update")
        curve.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, **_TIGHT_LEGEND)
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, k: int, seed: int) -> Draw:
        history, js = run(k, seed)
        curve.set(xlim=(0.5, len(js) + 0.5), ylim=(0, 1.08 * max(js)))

        def draw(step: int) -> str:
            labels, centroids = history[max(step - 1, 0)]
            centroid_marks(ax, centroids)
            if step == 0:
                dots(ax, homes)
                ax.set_title("The start")
                note = "No home has a centroid yet,\nso there is no J to plot."
                curve.text(0.5, 0.5, note, transform=curve.transAxes, ha="center")
                return f"The start: {plural(k, 'centroid')}, on homes picked at random. Press Step."
            assigning = step % 2 == 1
            ax.set_title(f"Round {(step + 1) // 2}: {'assign' if assigning else 'update'}")
            # The cells belong to the last assign, so that they match the points' colours.
            assigned_to = history[(step - 1) // 2 * 2][1]
            regions(ax, lambda spots: assign(spots, assigned_to))
            groups(ax, homes, labels, size=4.5)
            _trails(ax, history[:step])
            steps = np.arange(1, step + 1)
            curve.plot(steps, js[:step], color=GREY)
            curve.plot(steps[::2], js[:step:2], "o", color=INK)
            curve.plot(steps[1::2], js[1:step:2], "s", color=INK, markerfacecolor="white")
            return _half_step_sentence(history[:step], js[:step])

        return draw

    controls = {
        "step": slider("Half-step", range(30), 4),
        "k": slider("K", range(1, 9), 5),
        "seed": slider("Random start", range(1, 11)),
    }
    return Explorer(
        "K-means, one half-step at a time",
        view,
        controls,
        play="step",
        last_step=lambda k, seed: len(run(k, seed)[0]),
    )


def _half_step_sentence(history: History, js: list[float]) -> str:
    if len(history) == 1:
        return f"Assign: each home joins its nearest centroid. J = {js[0]:.3f}."
    (old_labels, old_centroids), (labels, centroids) = history[-2:]
    before, after = (f"{j:.3f}" for j in js[-2:])
    change = (
        f"J goes from {before} to {after}."
        if before != after
        else f"J is still {after}, when rounded."
    )
    if len(history) % 2 == 0:
        longest = np.linalg.norm(centroids - old_centroids, axis=1).max()
        return f"Update: the centroids move, by up to {longest:.2f} km. {change}"
    if switched := int((labels != old_labels).sum()):
        return f"Assign: {plural(switched, 'home')} changed cluster. {change}"
    return f"Assign: no home changed cluster, so k-means has converged, at J = {js[-1]:.3f}."


def drag_the_start(
    homes: np.ndarray, start: np.ndarray, assign: Assign, lloyd: Lloyd, distortion: Distortion
) -> Explorer:
    """Place the starting centroids by hand, and see where k-means ends."""
    homes, first_start = np.array(homes), np.array(start)

    def view(figure: Figure) -> Draw:
        before, after = figure.subplots(1, 2)
        for ax, title in ((before, "The start: drag these"), (after, "Where k-means ends")):
            _town(ax, homes)
            ax.set_title(title)
        dots(before, homes, size=4.5)
        first_j = distortion(homes, *lloyd(homes.copy(), first_start.copy())[-1])

        def draw(start: tuple[tuple[float, float], ...], pointer: Pointer) -> str:
            def move(index: int, x: float, y: float) -> dict[str, object]:
                return {"start": [*start[:index], (x, y), *start[index + 1 :]]}

            centroid_marks(before, np.array(start))
            pointer.drag(before, start, "centroid", move)
            history = lloyd(homes.copy(), np.array(start))
            labels, centroids = history[-1]
            regions(after, lambda spots: assign(spots, centroids))
            groups(after, homes, labels, size=4.5)
            _trails(after, history)
            centroid_marks(after, centroids)
            j = distortion(homes, labels, centroids)
            verdict = (
                f"{j / first_j:.1f} times what the original start reaches"
                if abs(j - first_j) > CLOSE_TO_BEST * first_j
                else "the same as from the original start"
            )
            empty = len(start) - len(np.unique(labels))
            return f"After {plural(len(history) // 2, 'round')} J = {j:.3f}, {verdict}." + (
                f" {plural(empty, 'cluster')} stayed empty." if empty else ""
            )

        return draw

    controls = {"start": Positions("Put the centroids back", first_start)}
    return Explorer("Choose the start yourself", view, controls, size=(9, 3.7))


def seeding(
    homes: np.ndarray, k: int, start: Start, chances: Callable[..., np.ndarray]
) -> Explorer:
    """K-means++ picks its centroids one at a time."""
    homes = np.array(homes)

    def view(figure: Figure) -> Draw:
        ax, lottery = figure.subplots(1, 2, width_ratios=[5, 4])
        _town(ax, homes)
        ax.set_title("The larger the dot, the likelier to be next")
        lottery.set(xlim=(0, 9), ylim=(0, 4), title="One dot for each home")
        lottery.set(xlabel="distance to the nearest centroid (km)", ylabel="chance to be next (%)")

        def draw(picked: int, seed: int) -> str:
            centroids = start(homes.copy(), k, np.random.default_rng(seed))[:picked]
            chance = chances(homes.copy(), centroids)
            walks = cdist(homes, centroids).min(axis=1)
            dots(ax, homes, size=2)
            ax.scatter(*homes.T, s=6000 * chance, color=INK, alpha=0.4, linewidths=0)
            centroid_marks(ax, centroids)
            dots(lottery, np.column_stack([walks, 100 * chance]), color=INK, alpha=0.5)
            far = walks > 1.5
            return (
                f"The farthest home has a {chance[walks.argmax()]:.1%} chance to be next. "
                f"The {far.sum()} homes over 1.5 km from a centroid share {chance[far].sum():.0%}."
            )

        return draw

    controls = {
        "picked": slider("Centroids placed", range(1, k + 1), 3),
        "seed": slider("Random start", range(1, 11), 2),
    }
    return Explorer("How k-means++ picks a start", view, controls, play="picked", seconds=1.2)


def restarts(
    homes: np.ndarray, k: int, starts: dict[str, Start], lloyd: Lloyd, distortion: Distortion
) -> Explorer:
    """The final J of many runs, for each way to start."""
    homes, most = np.array(homes), 50

    def finish(start: Start, seed: int) -> tuple[np.ndarray, np.ndarray]:
        return lloyd(homes.copy(), start(homes.copy(), k, np.random.default_rng(seed)))[-1]

    ends = {name: [finish(s, seed) for seed in range(1, most + 1)] for name, s in starts.items()}
    js = {name: np.array([distortion(homes, *end) for end in ends[name]]) for name in starts}
    lowest, highest = np.min(list(js.values())), np.max(list(js.values()))

    def view(figure: Figure) -> Draw:
        spread, ax = figure.subplots(1, 2)
        spread.set(xlim=(-1, most + 2), ylim=(0, 1.1 * highest), xlabel="run")
        spread.set(ylabel="final J (km²)", title="Where each run ended")
        _town(ax, homes)
        ax.set_title(" ")

        def draw(method: str, runs: int, show: str) -> str:
            so_far, numbers = js[method][:runs], np.arange(1, runs + 1)
            best, worst = int(so_far.argmin()), int(so_far.argmax())
            shown = {"latest": runs - 1, "best": best, "worst": worst}[show]
            best_so_far = np.minimum.accumulate(so_far)
            spread.step(numbers, best_so_far, where="post", color=ORANGE)
            dots(spread, np.column_stack([numbers, so_far]), 6, color=INK)
            ring = {"color": "none", "markeredgecolor": INK, "markeredgewidth": 1.5}
            dots(spread, (shown + 1, so_far[shown]), 15, **ring)
            spread.text(1, 0.55 * lowest, "line: the best so far", color="#8a5f00")
            labels, centroids = ends[method][shown]
            groups(ax, homes, labels, size=4.5)
            centroid_marks(ax, centroids)
            ax.set_title(f"Run {shown + 1} (ringed): J = {so_far[shown]:.3f}")
            good = int((so_far <= (1 + CLOSE_TO_BEST) * lowest).sum())
            return (
                f"{good} of {plural(runs, 'run')} reached the lowest J known, {lowest:.3f}. "
                f"The best run has J = {so_far.min():.3f}, and the worst {so_far.max():.3f}."
            )

        return draw

    controls = {
        "runs": slider("Runs", range(1, most + 1), most),
        "method": choice("Start", starts),
        "show": choice("Map of the", ["worst", "best", "latest"]),
    }
    return Explorer("Many runs from many starts", view, controls, play="runs", seconds=0.4)
