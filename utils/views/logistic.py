"""Pictures of logistic regression. The model, its loss and the descent are the lesson's."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views import delivery_map
from utils.views.style import BLUE, GREY, INK, NEGATIVE, POSITIVE, RED, dots, tint

type Probability = Callable[[np.ndarray, np.ndarray, float], np.ndarray]
type Loss = Callable[[np.ndarray, np.ndarray], float]

RATES = [0.03, 0.1, 0.3, 1, 3, 10, 30]
STEPS = 40
_LOSS_LEVELS = [0.36, 0.4, 0.5, 0.7, 1, 1.5]
_CONTOURS: dict[str, Any] = {"colors": GREY, "linewidths": 1}
_WEIGHTS, _INTERCEPTS = (-1.6, 3.1), np.linspace(-5.2, 1.2, 33)
_KM = np.linspace(0, delivery_map.FARTHEST_KM, 80)


class _OneFeature:
    """Lateness against distance, in one unit: the data, a model's curve and the map of its loss."""

    def __init__(
        self, km: np.ndarray, late: np.ndarray, probability: Probability, loss: Loss, raw: bool
    ) -> None:
        self.km, self.late = np.array(km), np.array(late)
        self._probability, self._loss, self._raw = probability, loss, raw
        self._shift: float = 0 if raw else self.km.mean()
        self._unit: float = 1 if raw else self.km.std()
        self.points = self._column(self.km)
        # In raw kilometres the valley is narrow, so the grid's columns crowd into it.
        low, high = (-1, 1) if raw else _WEIGHTS
        self._ws = np.linspace(low, high, 48)
        self._losses = remember(lambda: [[self.loss(w, b) for w in self._ws] for b in _INTERCEPTS])

    def _column(self, km: np.ndarray) -> np.ndarray:
        return ((km - self._shift) / self._unit)[:, np.newaxis]

    def loss(self, w: float, b: float) -> float:
        return self._loss(self.late.copy(), self._probability(self.points.copy(), np.array([w]), b))

    def data_panel(self, ax: Axes) -> None:
        for label, look in enumerate((NEGATIVE, POSITIVE)):
            km = self.km[self.late == label]
            dots(ax, np.column_stack([km, np.full(len(km), label)]), 5, alpha=0.25, **look)
        bands = pd.DataFrame({"km": self.km, "late": self.late})
        means = bands.groupby(np.digitize(self.km, [4, 6, 8, 10, 12, 15, 19])).mean()
        dots(ax, means.to_numpy(), 6, color=INK, marker="D")
        ax.set(xlim=(0, _KM[-1]), ylim=(-0.05, 1.05), xlabel="distance (km)")
        ax.set(ylabel="probability of late", title="Diamonds: share late, by band")

    def contours(self, ax: Axes) -> None:
        lines = ax.contour(self._ws, _INTERCEPTS, self._losses(), _LOSS_LEVELS, **_CONTOURS)
        if not self._raw:
            ax.clabel(lines, _LOSS_LEVELS[1:-1], fmt="%g", fontsize=9, colors="#555555")

    def curve(self, ax: Axes, w: float, b: float) -> None:
        ax.plot(_KM, self._probability(self._column(_KM), np.array([w]), b), color=BLUE)


def _loss_panel(ax: Axes) -> None:
    ax.set(xlim=_WEIGHTS, ylim=_INTERCEPTS[[0, -1]])
    ax.set(xlabel="weight, w", ylabel="intercept, b", title="Map of the log-loss")


def by_hand(km: np.ndarray, late: np.ndarray, probability: Probability, loss: Loss) -> Explorer:
    """Set the weight and the intercept yourself."""
    problem = _OneFeature(km, late, probability, loss, raw=False)

    def view(figure: Figure) -> Draw:
        ax, bowl = figure.subplots(1, 2)
        problem.data_panel(ax)
        _loss_panel(bowl)
        problem.contours(bowl)

        def draw(w: float, b: float) -> str:
            problem.curve(ax, w, b)
            dots(bowl, (w, b), 11, color=BLUE)
            return f"With w = {w:.1f} and b = {b:.1f}, the log-loss is {problem.loss(w, b):.3f}."

        return draw

    controls = {
        "b": slider("Intercept b", np.arange(-40, 11) / 10, -0.5, "{:.1f}"),
        "w": slider("Weight w", np.arange(-10, 31) / 10, 0.0, "{:.1f}"),
    }
    return Explorer("Fit the sigmoid by hand", view, controls)


def descent(
    km: np.ndarray,
    late: np.ndarray,
    descend: Callable[..., list[tuple[np.ndarray, float]]],
    probability: Probability,
    loss: Loss,
) -> Explorer:
    """Gradient descent on the map of the loss, step by step."""
    problems = {
        "standardised": _OneFeature(km, late, probability, loss, raw=False),
        "raw km": _OneFeature(km, late, probability, loss, raw=True),
    }

    @remember
    def run(units: str, rate: float) -> tuple[np.ndarray, np.ndarray]:
        problem = problems[units]
        steps = descend(problem.points.copy(), problem.late.copy(), rate, STEPS)
        path = np.array([(w[0], b) for w, b in steps])
        return path, np.array([problem.loss(w, b) for w, b in path])

    def view(figure: Figure) -> Scene:
        ax, bowl, curve = figure.subplots(1, 3, width_ratios=[4, 4, 3])
        problems["raw km"].data_panel(ax)  # it is in kilometres for both
        ax.set_title("The model so far")
        _loss_panel(bowl)
        curve.set(xlim=(-3, STEPS + 3), ylim=(0.3, 1.5), xlabel="step", title="Log-loss")
        return Scene(scene, ax, bowl, curve)

    def scene(ax: Axes, bowl: Axes, curve: Axes, units: str) -> Draw:
        problems[units].contours(bowl)

        def draw(step: int, rate: float) -> str:
            path, losses = (record[: step + 1] for record in run(units, rate))
            w, b = path[-1]
            problems[units].curve(ax, w, b)
            bowl.plot(*path.T, color=INK, lw=1, marker="o", markersize=3)
            dots(bowl, (w, b), 10, color=BLUE)
            curve.plot(losses, color=INK, lw=1.3)
            dots(curve, (step, losses[-1]), 9, color=BLUE)
            rises = int((np.diff(losses) > 1e-9).sum())
            on_map = bowl.viewLim.contains(w, b)
            return (
                f"Step {step}: w = {w:.2f}, b = {b:.2f}{'' if on_map else ' (off the map)'}, "
                f"and the log-loss is {losses[-1]:.3f}."
                + (f" It rose at {rises} of the steps." if rises else "")
            )

        return draw

    controls = {
        "step": slider("Step", range(STEPS + 1), STEPS),
        "rate": slider("Learning rate", RATES, 1, "{:g}"),
        "units": choice("Distance", problems),
    }
    return Explorer("Gradient descent", view, controls, size=(9, 3.5), play="step", seconds=0.25)


def borders(
    table: pd.DataFrame,
    late: np.ndarray,
    recipes: Mapping[str, Callable[[pd.DataFrame], pd.DataFrame]],
    make_model: Callable[[], Any],
    out_of_fold: Callable[..., np.ndarray],
) -> Explorer:
    """The border between warning and not, for each way to prepare the distance and the hour."""
    late, hours = np.array(late), table["departure_hour"].to_numpy(copy=True)
    places = delivery_map.spread(table.to_numpy())
    spots = pd.DataFrame(delivery_map.SPOTS, columns=table.columns).astype(table.dtypes)
    maps, scores = {}, {}
    for name, recipe in recipes.items():
        maps[name] = make_model().fit(recipe(table), late).predict_proba(recipe(spots))[:, 1]
        scores[name] = out_of_fold(make_model(), recipe(table))

    by_hour = 100 * pd.DataFrame(scores).groupby(hours).mean()
    late_by_hour = 100 * pd.Series(late).groupby(hours).mean()
    aucs = {name: roc_auc_score(late, scores[name]) for name in recipes}

    def view(figure: Figure) -> Scene:
        ax, bars = figure.subplots(1, 2, width_ratios=[2, 1])
        delivery_map.frame(ax, "Warn to the right of the line")
        delivery_map.key(ax)
        delivery_map.shade_key(ax, "probability")
        bars.barh(by_hour.index, late_by_hour, color=tint(RED, 0.6), label="really late")
        bars.plot([], [], "D", color=INK, markersize=5, label="model")
        bars.set(ylim=ax.get_ylim(), yticks=ax.get_yticks(), xlim=(0, 48))
        bars.set(xlabel="%", title="Hour by hour")
        bars.legend(loc="center right", frameon=False, handletextpad=0.4, handlelength=1)
        return Scene(scene, ax, bars)

    def scene(ax: Axes, bars: Axes, features: str) -> Draw:
        delivery_map.shade(ax, maps[features])
        delivery_map.marks(ax, places, late)
        bars.plot(by_hour[features], by_hour.index, "D", color=INK, markersize=5)
        auc, rows = aucs[features], maps[features].reshape(len(by_hour), -1)

        def draw(threshold: float) -> str:
            # The probability rises with distance, so each hour has one crossing.
            km = [np.interp(threshold, row, delivery_map.KILOMETRES, -1, 99) for row in rows]
            if features == next(iter(recipes)):
                ax.plot(km, delivery_map.HOURS, color=INK)
            else:
                edges = np.add.outer(delivery_map.HOURS, [-0.5, 0.5]).ravel()
                ax.plot(np.repeat(km, 2), edges, color=INK)
            warned = scores[features] > threshold
            return (
                f"Out of fold, this threshold warns {warned.sum()} customers, and catches "
                f"{late[warned].sum()} of the {late.sum()} late deliveries. The AUC is {auc:.2f}."
            )

        return draw

    controls = {
        "threshold": slider("Threshold", np.arange(2, 17) / 20, 0.3, "{:.2f}"),
        "features": choice("Features", recipes),
    }
    return Explorer("A straight border", view, controls)
