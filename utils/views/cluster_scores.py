"""What the scores of a clustering measure. The scores are the lesson's, handed in as functions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import adjusted_rand_score

from utils.explorer import Draw, Explorer, Pointer, Scene, choice, remember, slider
from utils.views.choosing_k import RING, Fit, Inertia, steady_labels
from utils.views.cluster_failures import matching
from utils.views.kmeans import centroid_marks
from utils.views.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    colour,
    dots,
    fit_points,
    frame_points,
    groups,
    plural,
    regions,
    segments,
    tint,
)

type AAndB = Callable[[np.ndarray, np.ndarray, int], tuple[float, float]]
type Silhouette = Callable[[np.ndarray, np.ndarray, int], float]
type Resample = Callable[[np.ndarray, int], np.ndarray]

_MAP = {"xlabel": "east (km)", "ylabel": "north (km)"}


def _means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([points[labels == cluster].mean(axis=0) for cluster in np.unique(labels)])


def within_and_between(homes: np.ndarray, fit: Fit, inertia: Inertia, between: Inertia) -> Explorer:
    """The total spread, split in two, for every K from 1 to the number of homes."""
    homes = np.array(homes)
    ks = np.arange(1, len(homes) + 1)
    labellings = steady_labels([fit(homes.copy(), int(k)).labels_ for k in ks])
    within = np.array([inertia(homes.copy(), labels.copy()) for labels in labellings])
    apart = np.array([between(homes.copy(), labels.copy()) for labels in labellings])
    middle = homes.mean(axis=0)

    def view(figure: Figure) -> Draw:
        ax, curve = figure.subplots(1, 2)
        frame_points(ax, homes)
        ax.set(title="Within (solid lines) and between (dashed)", **_MAP)
        curve.stackplot(ks, within, apart, colors=[tint(BLUE, 0.4), tint(ORANGE, 0.25)])
        curve.plot(ks, within, "o-", color=INK, lw=1.5, markersize=4)
        curve.set(xlabel="K", ylabel="sum of squared distances (km²)", xticks=[1, *ks[4::5]])
        curve.set(xlim=(0.5, len(ks) + 0.5), ylim=(0, 1.05 * within[0]), title="The total, split")
        curve.text(0.6, 0.6, "between", transform=curve.transAxes, ha="center")
        pointing = {"arrowprops": {"arrowstyle": "->"}, "textcoords": "axes fraction"}
        curve.annotate("within: the inertia", (1.7, 0.3 * within[0]), (0.25, 0.36), **pointing)

        def draw(k: int) -> str:
            labels = labellings[k - 1]
            centroids = _means(homes, labels)
            segments(ax, centroids, np.full_like(centroids, middle), color=ORANGE, ls="--", lw=1.2)
            segments(ax, homes, centroids[labels], color=BLUE, lw=1.2)
            dots(ax, centroids, 11, color="white", markeredgecolor=INK, markeredgewidth=1)
            dots(ax, middle, 12, color=INK, marker="X")
            groups(ax, homes, labels, size=6.5)
            dots(curve, (k, within[k - 1]), 12, clip_on=False, **RING)
            total = within[k - 1] + apart[k - 1]
            return (
                f"K = {k}: within {within[k - 1]:.1f} + between {apart[k - 1]:.1f} = {total:.1f}. "
                f"The between-cluster share is {apart[k - 1] / total:.1%}."
            )

        return draw

    controls = {"k": slider("K", range(1, len(homes) + 1), 3)}
    return Explorer("Tight within, apart between", view, controls)


def one_point(homes: np.ndarray, fit: Fit, a_and_b: AAndB, silhouette: Silhouette) -> Explorer:
    """Click a home, and see the distances that make its silhouette."""
    homes, most = np.array(homes), 8
    labellings = steady_labels([fit(homes.copy(), k).labels_ for k in range(1, most + 1)])

    def view(figure: Figure) -> Scene:
        ax, rows = figure.subplots(1, 2, width_ratios=[5, 4])
        frame_points(ax, homes)
        ax.set(title="Click a home", **_MAP)
        rows.set(xlim=(0, np.hypot(*np.ptp(homes, axis=0))), yticks=range(most))
        rows.set(xlabel="distance from that home (km)", ylabel="cluster")
        rows.set_title("Its distances (bar: their mean)")
        return Scene(scene, ax, rows)

    def scene(ax: Axes, rows: Axes, k: int) -> Draw:
        labels = labellings[k - 1]
        rows.set_ylim(k - 0.4, -0.8)

        def draw(home: int, pointer: Pointer) -> str:
            distances = np.linalg.norm(homes - homes[home], axis=1)
            others, own = np.arange(len(homes)) != home, labels[home]
            means = {
                cluster: distances[others & (labels == cluster)].mean()
                for cluster in np.unique(labels[others])
            }
            groups(ax, homes, labels)
            dots(ax, homes[home], 15, **RING | {"markeredgecolor": INK})
            groups(rows, np.column_stack([distances, labels])[others], labels[others], alpha=0.6)
            bars = [(mean, cluster) for cluster, mean in means.items()]
            dots(rows, bars, 18, marker="|", color=INK, markeredgewidth=2.5)
            pointer.click(ax, homes, lambda index: {"home": index})
            if own not in means:
                return f"Home {home} is alone in its cluster, so its silhouette is set to 0."
            a, b = a_and_b(homes.copy(), labels.copy(), home)
            # The rival is whichever cluster the lesson's own b came from.
            rival = min(means.keys() - {own}, key=lambda cluster: abs(means[cluster] - b))
            for name, mean, cluster in (("a", a, own), ("b", b, rival)):
                ends = homes[labels == cluster]
                starts = np.full_like(ends, homes[home])
                segments(ax, starts, ends, color=colour(cluster), lw=0.6, zorder=1)
                rows.text(mean, cluster - 0.045 * (k + 0.4), name, ha="center", weight="bold")
            return (
                f"Home {home} is on average a = {a:.2f} km from the rest of cluster {own}, and "
                f"b = {b:.2f} km from cluster {rival}. Its silhouette is "
                f"{silhouette(homes.copy(), labels.copy(), home):.2f}."
            )

        return draw

    controls = {"home": slider("Home", range(len(homes))), "k": slider("K", range(2, most + 1), 5)}
    return Explorer("The silhouette of one point", view, controls)


def resampling(sets: Mapping[str, np.ndarray], fit: Fit, resample: Resample) -> Explorer:
    """The clusters of all the points, beside those of one resample after another."""
    sets, seeds = {name: np.array(points) for name, points in sets.items()}, range(1, 11)

    @remember
    def fitted(data: str, k: int) -> tuple[Any, list[Any], list[np.ndarray], list[float]]:
        """The model of all the points, and each resample's model, labels and ARI."""
        points = sets[data]
        original = fit(points.copy(), k)
        refits = [fit(resample(points.copy(), seed), k) for seed in seeds]
        found = [model.predict(points) for model in refits]
        return original, refits, found, [adjusted_rand_score(original.labels_, f) for f in found]

    def view(figure: Figure) -> Scene:
        before, after, record = figure.subplots(1, 3, width_ratios=[5, 5, 4])
        for ax, title in ((before, "Fitted to the data"), (after, "Fitted to a resample")):
            ax.set(title=title, xticks=[], yticks=[])
            ax.spines[:].set_visible(True)
        record.set(title="ARI (dashed: mean)", xlabel="resample", xticks=seeds)
        record.set(xlim=(0.3, len(seeds) + 0.7), ylim=(-0.1, 1.08))
        return Scene(scene, before, after, record)

    def scene(before: Axes, after: Axes, record: Axes, data: str, k: int) -> Draw:
        points, (original, refits, found, agreements) = sets[data], fitted(data, k)
        fit_points(before, points)
        fit_points(after, points)
        groups(before, points, original.labels_, size=4)
        centroid_marks(before, original.cluster_centers_)
        record.axhline(float(np.mean(agreements)), color=GREY, lw=1.3, linestyle="--")
        dots(record, np.column_stack([seeds, agreements]), 6, color=INK)

        def draw(seed: int) -> str:
            numbers = matching(found[seed - 1], original.labels_)
            labels = numbers[found[seed - 1]]
            moved = labels != original.labels_
            regions(after, lambda spots: numbers[refits[seed - 1].predict(spots)], across=150)
            groups(after, points, labels, size=4)
            dots(after, points[moved], 7, color="none", markeredgecolor=INK, markeredgewidth=0.7)
            dots(record, (seed, agreements[seed - 1]), 13, **RING)
            return (
                f"Resample {seed}: {plural(int(moved.sum()), 'point')} changed cluster (ringed), "
                f"and the ARI is {agreements[seed - 1]:.2f}. "
                f"The stability, the mean of all {len(seeds)}, is {np.mean(agreements):.2f}."
            )

        return draw

    controls = {
        "seed": slider("Resample", seeds, 4),
        "k": slider("K", range(2, 8), 5),
        "data": choice("Data", sets),
    }
    return Explorer("The clusters of other data", view, controls, size=(9, 3.4))
