"""Pictures of the curse of dimensionality."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import adjusted_rand_score

from utils.explorer import Draw, Explorer, Scene, choice, slider
from utils.views.cluster_failures import matching
from utils.views.scaling import Clusters
from utils.views.style import BLUE, GREY, INK, dots, groups, log_span, plural, stairs, tint

FEATURES = [1, 2, 3, 5, 10, 20, 50, 100, 200, 784]
NOISE_FEATURES = [0, 10, 30, 100, 200, 300, 500, 1000]
_EDGES = np.linspace(0, 3, 76)


def concentration(
    tables: dict[str, np.ndarray], to_the_others: Callable[[np.ndarray], np.ndarray]
) -> Explorer:
    """All the distances within a table, as more and more of its columns are used."""
    distances = {
        (name, d): to_the_others(np.array(table[:, :d]))
        for name, table in tables.items()
        for d in FEATURES
    }
    ratios = {key: (rows.min(axis=1) / rows.max(axis=1)).mean() for key, rows in distances.items()}

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2, width_ratios=[5, 4])
        ax.set(xlim=(0, 3), ylim=(0, 1.08), yticks=[], title=" ")
        ax.set(xlabel="distance ÷ the mean distance", ylabel="pairs (tallest bar at full height)")
        curve.set(xscale="log", xlim=log_span(FEATURES), ylim=(0, 1))
        curve.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
        curve.minorticks_off()
        curve.set(xlabel="features, d", title="Nearest distance ÷ farthest")
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, data: str) -> Draw:
        curve.plot(FEATURES, [ratios[data, d] for d in FEATURES], ".-", color=GREY)

        def draw(d: int) -> str:
            relative = distances[data, d] / distances[data, d].mean()
            counts = np.histogram(relative, _EDGES)[0]
            shades = {"facecolor": tint(BLUE, 0.4), "edgecolor": BLUE}
            stairs(ax, counts / counts.max(), _EDGES, lw=1, **shades)
            ax.set_title(f"Every pair of points, in {plural(d, 'feature')}")
            dots(curve, (d, ratios[data, d]), 10, color=INK, clip_on=False)
            return (
                f"With {plural(d, 'feature')}, {(abs(relative - 1) <= 0.1).mean():.0%} of the "
                "distances are 0.9 to 1.1 times the mean distance. On average, a point's nearest "
                f"neighbour is {ratios[data, d]:.0%} as far away as its farthest."
            )

        return draw

    controls = {"d": slider("Features", FEATURES, 2), "data": choice("Data", tables)}
    return Explorer("Distances as the features multiply", view, controls, size=(9, 3.5))


def buried_in_noise(
    table: np.ndarray, truth: pd.Series, clusters: Clusters, reduce_then_cluster: Clusters
) -> Explorer:
    """Cluster the first two columns of `table` with more and more of the others."""
    table, blobs = np.array(table), np.array(truth)
    plane = table[:, :2]
    methods = {"All features": clusters, "Reduced first": reduce_then_cluster}

    @cache  # called from the view, where the explorer explains an error in the student's code
    def clusterings() -> dict[tuple[str, int], np.ndarray]:
        return {
            (name, noise): method(np.array(table[:, : 2 + noise]), len(np.unique(blobs)))
            for name, method in methods.items()
            for noise in NOISE_FEATURES
        }

    def view(figure: Figure) -> Draw:
        found = clusterings()
        scores = {key: adjusted_rand_score(blobs, labels) for key, labels in found.items()}
        *axes, curve = figure.subplots(1, 3, width_ratios=[3, 3, 4])
        for ax, name, line in zip(axes, methods, ("s--", "o-"), strict=True):
            ax.update_datalim(plane)
            ax.autoscale_view()
            ax.set(title=name, xlabel="x", ylabel="y", xticks=[], yticks=[], aspect="equal")
            heights = [scores[name, noise] for noise in NOISE_FEATURES]
            curve.plot(NOISE_FEATURES, heights, line, color=INK, lw=1.3, ms=4, label=name)
        curve.set(ylim=(-0.04, 1.3), yticks=[0, 0.5, 1], xlabel="noise features", ylabel="ARI")
        curve.set_title("Match with the blobs")
        curve.legend(loc="upper right", frameon=False, borderpad=0)

        def draw(noise: int) -> str:
            for ax, name in zip(axes, methods, strict=True):
                labels = found[name, noise]
                groups(ax, plane, matching(labels, blobs)[labels], size=4)
                dots(curve, (noise, scores[name, noise]), 13, color=GREY, alpha=0.7)
            plain, reduced = (scores[name, noise] for name in methods)
            return (
                f"With {noise:,} noise features, k-means has an ARI of {plain:.2f} on all the "
                f"features, and of {reduced:.2f} after reducing them to two."
            )

        return draw

    controls = {"noise": slider("Noise features", NOISE_FEATURES, 300)}
    return Explorer("Four blobs, buried in noise", view, controls, size=(9, 3.3))
