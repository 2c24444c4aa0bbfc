"""One question, and a tree of them. The algorithm is the lesson's, handed in as functions."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import BaseCrossValidator

from utils.explorer import Draw, Explorer, Scene, choice, remember, slider
from utils.views import delivery_map
from utils.views.style import BLUE, GREY, INK, RED, dots, plural, room_for, stairs, tint

DEPTHS = [1, 2, 3, 4, 5, 6, 8, 10, 14, 20]
THRESHOLDS = np.arange(1, 61) / 2

_COLUMNS = {"distance": "distance_km", "hour": "departure_hour", "weight": "weight_kg"}
_AXIS_NAMES = {"distance": "distance (km)", "hour": "departure hour", "weight": "weight (kg)"}
_LEVELS_WRITTEN = 3
_ON_TIME = tint(BLUE, 0.45)
_BOX = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": GREY}


def one_split(
    table: pd.DataFrame,
    late: np.ndarray,
    gains: Callable[..., np.ndarray],
    impurities: Mapping[str, Callable[..., Any]],
) -> Explorer:
    """Slide one threshold along a feature, and see what it gains."""
    columns = {name: table[column].to_numpy(copy=True) for name, column in _COLUMNS.items()}
    late, impurities = np.array(late), dict(impurities)

    @remember
    def gain_curve(feature: str, measure: str) -> np.ndarray:
        values, curve = columns[feature], np.zeros(len(THRESHOLDS))
        splits = (values.min() <= THRESHOLDS) & (values.max() > THRESHOLDS)
        curve[splits] = gains(values.copy(), late.copy(), THRESHOLDS[splits], impurities[measure])
        return curve

    def gain_limits(measure: str) -> tuple[float, float]:
        return 0, 1.15 * max(gain_curve(feature, measure).max() for feature in columns)

    def histograms(feature: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The bins' edges, and their counts of all deliveries and of late ones."""
        values, edges = columns[feature], np.arange(0, 34) - (0.5 if feature == "hour" else 0)
        return edges, np.histogram(values, edges)[0], np.histogram(values[late == 1], edges)[0]

    def view(figure: Figure) -> Scene:
        axes = figure.subplot_mosaic("hs;gs", width_ratios=[3, 2])
        counts, curve, sides = axes["h"], axes["g"], axes["s"]
        counts.set(xlim=(0, 31), ylabel="deliveries")
        room_for(counts, [(0, histograms(feature)[1].max()) for feature in columns])
        marks = [Patch(color=_ON_TIME, lw=0, label="on time"), Patch(color=RED, lw=0, label="late")]
        above: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 0.95)}
        counts.legend(handles=marks, ncols=2, frameon=False, **above)
        curve.set(xlim=(0, 31), xlabel=" ", ylabel=" ")
        room_for(curve, map(gain_limits, impurities))
        sides.set(xlim=(0, 1), ylim=(0, 1))
        sides.axis("off")
        sides.text(0.3, 0.52, "yes", ha="right")
        sides.text(0.7, 0.52, "no")
        sides.plot([0.23, 0.5, 0.77], [0.25, 0.8, 0.25], color=GREY, lw=1.2)
        sides.set_title(" ", loc="center")
        return Scene(scene, counts, curve, sides)

    def scene(counts: Axes, curve: Axes, sides: Axes, feature: str, measure: str) -> Draw:
        values, gain = columns[feature], gain_curve(feature, measure)
        edges, everyone, late_ones = histograms(feature)
        counts.set_ylim(0, 1.05 * everyone.max())
        stairs(counts, everyone, edges, color=_ON_TIME)
        stairs(counts, late_ones, edges, color=RED)
        curve.plot(THRESHOLDS, gain, color=GREY, drawstyle="steps-post")
        curve.set(ylim=gain_limits(measure), ylabel=f"{measure} gain")
        curve.set_xlabel(f"threshold on the {_AXIS_NAMES[feature]}")

        def group(x: float, y: float, labels: np.ndarray) -> None:
            text = "nobody"
            if len(labels):
                share = labels.mean()
                text = f"{plural(len(labels), 'delivery', 'deliveries')}\n{share:.0%} late"
                text += f"\n{measure} {impurities[measure](share):.3f}"
            sides.text(x, y, text, ha="center", va="center", size=10, bbox=_BOX)

        group(0.5, 0.8, late)

        def draw(threshold: float) -> str:
            yes, here = values <= threshold, gain[THRESHOLDS.searchsorted(threshold)]
            counts.axvline(threshold, color=INK, lw=1.5)
            dots(curve, (threshold, here), 10, color=INK, clip_on=False)
            sides.set_title(f"Is the {feature} at most {threshold:g}?", loc="center")
            group(0.23, 0.22, late[yes])
            group(0.77, 0.22, late[~yes])
            return (
                f"By {measure}, this question gains {here:.4f}. The best on this slider for "
                f"the {feature} gains {gain.max():.4f}."
            )

        return draw

    controls = {
        "threshold": slider("Threshold", THRESHOLDS, 15.0, "{:g}"),
        "feature": choice("Feature", columns),
        "measure": choice("Impurity", impurities),
    }
    return Explorer("One question and its gain", view, controls)


def leaves(node: Any) -> list[Any]:
    return [node] if node.left is None else leaves(node.left) + leaves(node.right)


def _placed(node: Any, x: float = 0.5, level: int = 0) -> Iterator[tuple[Any, float, int]]:
    """The nodes of the top levels, each with its place across the panel and its level."""
    yield node, x, level
    if node.left is not None and level < _LEVELS_WRITTEN:
        for child, side in ((node.left, -1), (node.right, 1)):
            yield from _placed(child, x + side / 2 ** (level + 2), level + 1)


def _questions(ax: Axes, tree: Any) -> None:
    """The top questions. A greedy tree opens with the same ones, however deep it may grow."""
    for node, x, level in _placed(tree):
        if node.left is not None and level < _LEVELS_WRITTEN:
            text = f"{('km', 'hour')[node.column]} ≤ {node.threshold:.4g}?"
            ax.text(x, level, text, ha="center", va="center", size=10)
            reach, below = 1 / 2 ** (level + 2), level + 0.7
            ax.plot([x - reach, x, x + reach], [below, level + 0.3, below], color=GREY, lw=1.2)


def _ends(ax: Axes, tree: Any, depth: int) -> None:
    """Cover the questions that lie too deep, and write what each branch ends in."""
    if depth < _LEVELS_WRITTEN:
        ax.axhspan(depth - 0.27, _LEVELS_WRITTEN, color="white", lw=0)
    for node, x, level in _placed(tree):
        if node.left is None:
            # A thick line, as a box round the text would double a frame's cost.
            text, shade = f"{node.score:.0%} of {node.size:,}", delivery_map.colour_of(node.score)
            ax.plot([x - 0.04, x + 0.04], [level, level], color=shade, lw=17)
        elif level == _LEVELS_WRITTEN:
            text = f"{len(leaves(node))} leaves"
        else:
            continue
        ax.text(x, level, text, ha="center", va="center", size=10)


def by_depth(
    table: pd.DataFrame,
    late: np.ndarray,
    folds: BaseCrossValidator,
    grow: Callable[..., Any],
    tree_scores: Callable[..., np.ndarray],
) -> Explorer:
    """A tree, its map and its two AUCs, as it is allowed to grow deeper."""
    points, late = table.to_numpy(copy=True), np.array(late)
    places = delivery_map.spread(points)
    trees = {depth: grow(points.copy(), late.copy(), depth) for depth in DEPTHS}
    training = [roc_auc_score(late, tree_scores(trees[depth], points)) for depth in DEPTHS]
    maps = {depth: tree_scores(trees[depth], delivery_map.SPOTS.copy()) for depth in DEPTHS}
    scores = np.zeros((len(DEPTHS), len(late)))
    for fitted, held_out in folds.split(points, late):
        for row, depth in zip(scores, DEPTHS, strict=True):
            row[held_out] = tree_scores(grow(points[fitted], late[fitted], depth), points[held_out])
    validation = [roc_auc_score(late, row) for row in scores]

    def view(figure: Figure) -> Draw:
        rows = figure.add_gridspec(2, 1, height_ratios=[2, 4])
        diagram = figure.add_subplot(rows[0])
        below = rows[1].subgridspec(1, 2, width_ratios=[3, 2])
        ax, curve = figure.add_subplot(below[0]), figure.add_subplot(below[1])
        diagram.set(xlim=(0, 1), ylim=(_LEVELS_WRITTEN + 0.4, -0.4))
        diagram.set_title("The top of the tree. Yes goes left; a leaf shows its share late")
        diagram.axis("off")
        _questions(diagram, trees[DEPTHS[-1]])
        delivery_map.frame(ax, "Its map")
        delivery_map.key(ax)
        delivery_map.shade_key(ax)
        curve.plot(DEPTHS, training, "s--", color=GREY, markersize=4, label="training")
        curve.plot(DEPTHS, validation, "o-", color=BLUE, markersize=4, label="out of fold")
        curve.set(xlabel="depth", ylim=(0.5, 1.02), title="AUC", xticks=[1, 4, 8, 14, 20])
        curve.legend(loc="lower center", ncols=2, frameon=False, columnspacing=1)

        def draw(depth: int) -> str:
            tree, stop = trees[depth], DEPTHS.index(depth)
            _ends(diagram, tree, depth)
            delivery_map.shade(ax, maps[depth])
            delivery_map.marks(ax, places, late, size=2.4)
            dots(curve, [(depth, training[stop]), (depth, validation[stop])], 10, color=INK)
            sizes = [leaf.size for leaf in leaves(tree)]
            return (
                f"Depth {depth}: {plural(len(sizes), 'leaf', 'leaves')}, the smallest with "
                f"{plural(min(sizes), 'delivery', 'deliveries')}. The AUC is {training[stop]:.2f} "
                f"on the training deliveries and {validation[stop]:.2f} out of fold."
            )

        return draw

    controls = {"depth": slider("Depth", DEPTHS, 3)}
    return Explorer("A tree, level by level", view, controls, size=(9, 5.4), play="depth")
