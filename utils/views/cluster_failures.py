"""Clusters set beside groups that are known, to see where a method goes wrong."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox
from scipy.optimize import linear_sum_assignment

from utils.data import load
from utils.data.simulated.shapes import KINDS
from utils.explorer import Draw, Explorer, Scene, choice, slider
from utils.views.kmeans import Distortion, centroid_marks
from utils.views.style import GREY, dots, groups

type KMeans = Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]

_SIZE = (9, 3.4)
_SIDE_BY_SIDE = [Bbox.from_bounds(left, 0.05, 4.35, 3.05) for left in (0.05, 4.6)]
_STACKED = [Bbox.from_bounds(0.05, bottom, 8.9, 1.35) for bottom in (1.75, 0.05)]


def matching(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """A new number for each cluster, such that the most points get their number in `reference`."""
    count = max(labels.max(), reference.max()) + 1
    overlap = np.zeros((count, count))
    np.add.at(overlap, (labels, reference), 1)
    return linear_sum_assignment(overlap, maximize=True)[1]


def gallery(kmeans: KMeans, distortion: Distortion) -> Explorer:
    """Make each kind of difficulty grow until k-means gives way."""

    def shape(kind: str, strength: float) -> tuple[np.ndarray, np.ndarray]:
        table = load("shapes", kind=kind, strength=strength)
        return table[["x", "y"]].to_numpy(), table["group"].to_numpy()

    def view(figure: Figure) -> Scene:
        # The boxes change with the shape, so they are marks on one sheet that is ruled in inches.
        figure.set_layout_engine("none")
        sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, _SIZE[0]), ylim=(0, _SIZE[1]))
        sheet.set_axis_off()
        return Scene(scene, sheet)

    def scene(sheet: Axes, kind: str) -> Draw:
        wide = kind == "outlier"
        upper_or_left, lower_or_right = _STACKED if wide else _SIDE_BY_SIDE
        extremes = np.vstack([shape(kind, 0)[0], shape(kind, 1)[0]])
        made = _boxed(sheet, upper_or_left, "The groups as they were made", extremes)
        found = _boxed(sheet, lower_or_right, "What k-means finds", extremes)

        def draw(strength: float) -> str:
            points, truth = shape(kind, strength)
            labels, centroids = kmeans(points.copy(), 2)
            j = distortion(points, labels, centroids)
            numbers = matching(labels, truth)
            groups(sheet, made(points), truth, size=4)
            groups(sheet, found(points), numbers[labels], size=4)
            centroid_marks(sheet, found(centroids[np.argsort(numbers)]))
            if wide:
                dots(sheet, made(points[-1]), 14, color="none", markeredgewidth=1, mec="k")
            misplaced = int((numbers[labels] != truth).sum())
            if not misplaced:
                return f"K-means recovers both groups exactly, with J = {j:.2f}."
            means = np.array([points[truth == group].mean(axis=0) for group in (0, 1)])
            return (
                f"K-means misplaces {misplaced} of {len(points)} points. Its answer has "
                f"J = {j:.2f}; the true groups have J = {distortion(points, truth, means):.2f}."
            )

        return draw

    controls = {
        "kind": choice("Shape", KINDS, "stretched"),
        "strength": slider("Difficulty", np.linspace(0, 1, 21), 1.0, "{:.0%}"),
    }
    return Explorer("Where k-means fails", view, controls, size=_SIZE)


def _boxed(
    sheet: Axes, box: Bbox, title: str, points: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Draw a titled box, and return what moves `points` into it with their distances true."""
    sheet.add_artist(Rectangle((box.x0, box.y0), box.width, box.height, fill=False, ec=GREY))
    sheet.text(box.x0, box.y1 + 0.08, title, size=plt.rcParams["axes.titlesize"])
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.array([box.width, box.height])
    scale = (size / (high - low)).min() / 1.08
    return lambda moved: box.p0 + size / 2 + scale * (moved - (low + high) / 2)


def against_names(table: pd.DataFrame, names: pd.Series, found: dict[str, np.ndarray]) -> None:
    """Two columns of `table`, coloured by known names, and then by each set of clusters."""
    points = table.to_numpy()
    truth, kinds = pd.factorize(names, sort=True)
    _, axes = plt.subplots(1, 1 + len(found), figsize=(9, 3.4), sharex=True, sharey=True)
    groups(axes[0], points, truth, size=4)
    axes[0].legend(kinds, loc="upper left", handletextpad=0, borderpad=0.2, labelspacing=0.2)
    axes[0].set(title=f"The {names.name}", ylabel=table.columns[1])
    for ax, (title, labels) in zip(axes[1:], found.items(), strict=True):
        matched = matching(labels, truth)[labels]
        groups(ax, points, matched, size=4)
        ax.set_title(f"{title}: {(matched == truth).mean():.0%} match")
    for ax in axes:
        ax.set_xlabel(table.columns[0])
