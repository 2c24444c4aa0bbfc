"""Every clustering method on every shape, scored against the groups as they were made."""

from collections.abc import Callable
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.metrics import adjusted_rand_score

from utils.data import load
from utils.data.simulated import shapes
from utils.explorer import Draw, Explorer, Pointer, choice, slider
from utils.views.crowding import clusters_and_noise, largest_first
from utils.views.style import BLUE, INK, frame_points, plural, tint

type Method = Callable[[np.ndarray, int], np.ndarray]

SHAPES = (*shapes.KINDS, "littered", "uneven")
SAMPLES = range(1, 4)


def sample_of(shape: str, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The points, and the group that each was made in."""
    table = load("shapes" if shape in shapes.KINDS else "crowds", kind=shape, seed=seed)
    return table[["x", "y"]].to_numpy(), table["group"].to_numpy()


def agreement(truth: np.ndarray, labels: np.ndarray) -> float:
    """ARI over the points that have a true group. Each one called noise is a cluster by itself."""
    alone = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
    return float(adjusted_rand_score(truth[truth >= 0], alone[truth >= 0]))


def side_by_side(point_sets: dict[str, np.ndarray], labels: dict[str, np.ndarray]) -> None:
    """Each set of points in the colours of its labels."""
    _, axes = plt.subplots(1, len(point_sets), figsize=(9, 2.5))
    for ax, (name, points) in zip(axes, point_sets.items(), strict=True):
        clusters_and_noise(ax, points, labels[name], size=3.5)
        frame_points(ax, points)
        ax.set(title=name, xticks=[], yticks=[])
        ax.spines[:].set_visible(True)


def method_by_shape(methods: dict[str, Method]) -> Explorer:
    """A table of scores. Click a cell to see the clustering behind it."""
    names = list(methods)
    samples = {key: sample_of(key[0], key[1] - 1) for key in product(SHAPES, SAMPLES)}
    found, scores = {}, {}
    for name, (key, (points, truth)) in product(names, samples.items()):
        found[name, *key] = largest_first(methods[name](points.copy(), int(truth.max()) + 1))
        scores[name, *key] = agreement(truth, found[name, *key])
    cells = list(product(range(len(SHAPES)), range(len(names))))

    def view(figure: Figure) -> Draw:
        table, ax = figure.subplots(1, 2, width_ratios=[6, 5])
        for x, y in cells:
            mean = sum(scores[names[y], SHAPES[x], sample] for sample in SAMPLES) / len(SAMPLES)
            shade = tint(BLUE, 0.55 * max(mean, 0) ** 2)
            table.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=shade, ec="white"))
            table.text(x, y, f"{mean:z.2f}", ha="center", va="center")
        table.set(xlim=(-0.55, len(SHAPES) - 0.45), ylim=(len(names) - 0.45, -0.55))
        table.set_xticks(range(len(SHAPES)), SHAPES, size=9)
        table.set_yticks(range(len(names)), names)
        table.set_title(f"Mean ARI of {len(SAMPLES)} samples: click a cell")
        table.spines[:].set_visible(False)
        frame_points(ax, np.array([[-1, -1], [1, 1]]), margin=0.03)
        ax.set(title=" ", xticks=[], yticks=[])
        ax.spines[:].set_visible(True)

        def pick(index: int) -> dict[str, object]:
            return {"shape": SHAPES[cells[index][0]], "method": names[cells[index][1]]}

        def draw(method: str, shape: str, sample: int, pointer: Pointer) -> str:
            corner = (SHAPES.index(shape) - 0.5, names.index(method) - 0.5)
            table.add_artist(Rectangle(corner, 1, 1, fill=False, ec=INK, lw=2.5))
            pointer.click(table, cells, pick)
            points, labels = samples[shape, sample][0], found[method, shape, sample]
            centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
            clusters_and_noise(ax, centred / np.abs(centred).max(), labels)
            ax.set_title(f"{method} on {shape}")
            return (
                f"On sample {sample}, {method} finds {plural(labels.max() + 1, 'cluster')} and "
                f"calls {plural((labels < 0).sum(), 'point')} noise (×). "
                f"ARI = {scores[method, shape, sample]:z.2f}."
            )

        return draw

    controls = {
        "method": choice("Method", names, names[-1]),
        "shape": choice("Shape", SHAPES, "stretched"),
        "sample": slider("Sample", SAMPLES),
    }
    return Explorer("Every method on every shape", view, controls)
