"""One slider for K, linked to the clusters, the elbow and the silhouette plot of any point sets."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from utils.explorer import Draw, Explorer, Scene, choice, slider
from utils.views.cluster_failures import matching
from utils.views.lettering import literal
from utils.views.style import GREY, INK, MARKERS, RED, colour, fit_points, plural, room_for, span

# Given points and K, a fitted model like scikit-learn's KMeans.
type Fit = Callable[[np.ndarray, int], Any]
type Inertia = Callable[[np.ndarray, np.ndarray], float]
type Silhouettes = Callable[[np.ndarray, np.ndarray], np.ndarray]
type Table = np.ndarray | pd.DataFrame

MOST_POINTS = 2000  # a silhouette measures every pair of points
RING: dict[str, Any] = {"markerfacecolor": "none", "markeredgecolor": RED, "markeredgewidth": 2}
_BAND_GAP, _MOST_STEPS = 0.02, 150


class _Survey(NamedTuple):
    """All that is known of one point set. The dictionaries are keyed by K."""

    places: pd.DataFrame
    title: str
    true_distances: bool
    labels: dict[int, np.ndarray]
    inertias: dict[int, float]
    scores: dict[int, np.ndarray]


def steady_labels(labellings: list[np.ndarray]) -> list[np.ndarray]:
    """Renumber each labelling after the one before it, so that a cluster keeps its colour."""
    steady: list[np.ndarray] = []
    for labels in labellings:
        labels = np.unique(labels, return_inverse=True)[1]
        steady.append(matching(labels, steady[-1])[labels] if steady else labels)
    return steady


def elbow_and_silhouette(
    sets: Mapping[str, Table],
    fit: Fit,
    inertia: Inertia | None,
    silhouettes: Silhouettes,
    *,
    maps: Mapping[str, Table] | None = None,
    k: int = 4,
    most_k: int = 10,
    own_numbers: bool = False,
) -> Explorer:
    """Each named set is an array or a table of numbers, scaled as it should be clustered.

    Clusters and scores use every feature. The picture uses the first two, or else the set's entry
    in `maps`: two columns, with a row for each point. A set of more than `MOST_POINTS` is sampled.

    With no `inertia`, the model's own is used. With `own_numbers`, the clusters at the opening `k`
    have the colours of the model's own labels.
    """
    if not sets or most_k < 2:
        raise ValueError("Give at least one named set of points, and a most_k of 2 or more.")

    prepared = {name: _prepared(name, sets[name], (maps or {}).get(name)) for name in sets}

    def survey(name: str) -> _Survey:
        points, places, title, true_distances = prepared[name]
        # A silhouette needs a cluster with two points, and each cluster a point of its own.
        ks = range(1, min(most_k, len(points) - 1, len(np.unique(points, axis=0))) + 1)
        models = {count: fit(points.copy(), count) for count in ks}
        found = steady_labels([model.labels_ for model in models.values()])
        if own_numbers and k in ks:
            swaps = matching(found[k - 1], models[k].labels_)
            swaps = np.append(swaps, np.arange(len(swaps), most_k))
            found = [swaps[steady] for steady in found]
        labels = dict(zip(ks, found, strict=True))
        inertias = {
            count: inertia(points.copy(), labels[count].copy()) if inertia else model.inertia_
            for count, model in models.items()
        }
        scores = {
            count: np.asarray(silhouettes(points.copy(), labels[count].copy())) for count in ks[1:]
        }
        return _Survey(places, title, true_distances, labels, inertias, scores)

    @cache  # called from the view, where the explorer explains an error in the student's code
    def surveys() -> dict[str, _Survey]:
        return {name: survey(name) for name in prepared}

    def view(figure: Figure) -> Scene:
        return Scene(scene, _panels(figure, list(surveys().values()), most_k))

    def scene(panels: list[Axes], data: str = next(iter(sets))) -> Draw:
        return _fill(panels, surveys()[data])

    controls = {"k": slider("K", range(2, most_k + 1), min(k, most_k))}
    if len(sets) > 1:
        controls["data"] = choice("Data", sets)
    return Explorer("Choosing K", view, controls, size=(9, 4))


def _prepared(
    name: str, table: Table, own_map: Table | None
) -> tuple[np.ndarray, pd.DataFrame, str, bool]:
    """The points to cluster, where to draw them, a title, and whether the picture is to scale."""
    features = _numbers(name, table)
    places = features if own_map is None else _numbers(f"the map of {name}", own_map)
    (count, width), title = features.shape, "Clusters"
    if len(places) != count:
        raise ValueError(f"{name!r} has {count} points, but its map has {len(places)}.")
    if count < 3 or len(features.drop_duplicates()) < 2:
        raise ValueError(f"{name!r} needs at least 3 points, not all the same, to be clustered.")
    if places.shape[1] == 1:
        places = places.assign(**{"row number": np.arange(count)})
    if width > 2:
        title += f" in {width} features"
    rows = np.arange(count)
    if count > MOST_POINTS:
        rows = np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))
        title += f"\n({MOST_POINTS:,} of {count:,} points)"
    return features.to_numpy()[rows], places.iloc[rows, :2], title, own_map is None and width > 1


def _numbers(name: str, table: Table) -> pd.DataFrame:
    try:
        numbers = pd.DataFrame(table).astype(float).copy()
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name!r} must be a table of numbers alone: {error}") from None
    if not np.isfinite(numbers.to_numpy()).all():
        raise ValueError(f"{name!r} has missing or infinite values. Drop or fill them first.")
    return numbers.rename(columns=lambda c: c if isinstance(c, str) else f"feature {c}")


def _panels(figure: Figure, surveys: list[_Survey], most_k: int) -> list[Axes]:
    axes = figure.subplot_mosaic("MES;MAS", width_ratios=[10, 7, 8])
    ax, elbow, average, plot = panels = [axes[letter] for letter in "MEAS"]
    lines = max(survey.title.count("\n") for survey in surveys)
    ax.set(title=" " + "\n " * lines, xlabel=" ", ylabel=" ")
    for panel in (elbow, average):
        panel.set(xlim=(0.4, most_k + 0.6), xticks=range(1, most_k + 1, 1 + (most_k - 1) // 10))
    elbow.set_title("Inertia")
    elbow.yaxis.set_major_locator(MaxNLocator(3))
    elbow.yaxis.set_major_formatter(EngFormatter(sep=""))
    average.set(title="Mean silhouette", xlabel="K")
    plot.set(title="Silhouette plot", xlabel="silhouette (dashed: mean)", yticks=[])
    plot.set(xlim=(-0.3, 1), ylim=(1, 0), ylabel="points, cluster by cluster")
    plot.spines["left"].set_visible(False)
    limits = []
    for survey in surveys:
        _set_limits(panels, survey)
        limits.append([panel.get_ylim() for panel in (ax, elbow, average)])
    for panel, spans in zip((ax, elbow, average), zip(*limits, strict=True), strict=True):
        room_for(panel, spans)
    return panels


def _set_limits(panels: list[Axes], survey: _Survey) -> None:
    (ax, elbow, average, plot), places = panels, survey.places.to_numpy()
    if survey.true_distances:
        fit_points(ax, places)
    else:
        ax.set(xlim=span(places[:, 0], 0.06), ylim=span(places[:, 1], 0.06))
    elbow.set_ylim(0, 1.12 * max(survey.inertias.values()))
    average.set_ylim(min(0, *(scores.mean() for scores in survey.scores.values())), 1.05)
    plot.set_xlim(min(-0.1, *(scores.min() for scores in survey.scores.values())) - 0.12, 1)


def _fill(panels: list[Axes], survey: _Survey) -> Draw:
    ax, elbow, average, plot = panels
    places, inertias = survey.places.to_numpy(), survey.inertias
    means = {k: float(scores.mean()) for k, scores in survey.scores.items()}
    peak = max(means, key=lambda k: means[k])
    _set_limits(panels, survey)
    left = plot.get_xlim()[0]
    across, up = (literal(name, 34) for name in survey.places.columns)
    ax.set(title=survey.title, xlabel=across, ylabel=up)
    for panel, curve in ((elbow, inertias), (average, means)):
        _mark(panel, list(curve), list(curve.values()), "-", marker="o", color=INK, lw=1.5, ms=4)
    _mark(plot, [0, 0], [0, 1], "-", color=GREY, lw=1)
    size = 4.5 if len(places) <= 600 else 3

    def draw(k: int) -> str:
        if k not in means:
            return (
                f"These points are too few, or too alike, to score more than {max(means)} clusters."
            )
        labels, scores = survey.labels[k], survey.scores[k]
        clusters = np.unique(labels)
        bands = _bands([scores[labels == cluster] for cluster in clusters])
        for cluster, band in zip(clusters, bands, strict=True):
            look = {"color": colour(cluster), "marker": MARKERS[cluster % len(MARKERS)], "mew": 0}
            _mark(ax, *places[labels == cluster].T, markersize=size, **look)
            _mark(plot, [left + 0.06], [(band[0, 1] + band[-1, 1]) / 2], markersize=8, **look)
        shades = [colour(cluster) for cluster in clusters]
        plot.add_collection(
            PolyCollection(bands, facecolors=shades, lw=0, snap=False), autolim=False
        )
        _mark(plot, [means[k]] * 2, [0, 1], color=INK, linestyle="--", lw=1.3)
        _mark(elbow, [k], [inertias[k]], marker="o", markersize=12, **RING)
        _mark(average, [k], [means[k]], marker="o", markersize=12, **RING)
        share = 1 - inertias[k] / inertias[1] if inertias[1] else 0
        return (
            f"K = {k}: the between-cluster share is {share:.0%}. The mean silhouette is "
            f"{means[k]:.2f} ({plural(int((scores < 0).sum()), 'point')} below 0). "
            + (
                "No K scores higher."
                if k == peak
                else f"Its peak is {means[peak]:.2f} at K = {peak}."
            )
        )

    return draw


def _mark(ax: Axes, x: Any, y: Any, linestyle: Literal["", "-", "--"] = "", **style: Any) -> None:
    """`ax.plot`, less its parsing, autoscaling and clipping, which took much of a frame."""
    ax.add_artist(Line2D(x, y, linestyle=linestyle, clip_on=False, **style))


def _bands(clusters: list[np.ndarray]) -> list[np.ndarray]:
    """The outline of each cluster's bars, longest first, stacked between heights 0 and 1."""
    gap = min(_BAND_GAP, 0.3 / len(clusters))
    thickness = (1 - gap * (len(clusters) + 1)) / sum(map(len, clusters))
    bands, top = [], gap
    for scores in clusters:
        bottom = top + thickness * len(scores)
        # Bars far thinner than a pixel are merged; the first and the last are always kept.
        kept = np.linspace(0, len(scores) - 1, min(len(scores), _MOST_STEPS)).round().astype(int)
        x = np.concatenate([[0], np.sort(scores)[::-1][kept].repeat(2), [0]])
        bands.append(np.column_stack([x, np.linspace(top, bottom, len(kept) + 1).repeat(2)]))
        top = bottom + gap
    return bands
