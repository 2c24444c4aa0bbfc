"""Try each K with the lesson's own clustering, and describe the clusters in original units."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from utils.data.tables import TableError
from utils.explorer import Explorer
from utils.own_data.prepared import Prepared
from utils.own_data.reports import Caution, Part, Shaded, rounded
from utils.views.choosing_k import elbow_and_silhouette
from utils.views.lettering import short
from utils.views.style import plural

MOST_K, _TRIED_UP_TO = 20, 8
_WEAK, _LOPSIDED, _MARKED = 0.25, 0.9, 0.5


class Clusters(NamedTuple):
    k: int
    labels: np.ndarray


def cluster(
    prepared: Prepared,
    find_centres: Callable[..., np.ndarray],
    blocks_of: Callable[..., list[slice]],
    clusters_of: Callable[..., Any],
    k: int | None,
) -> tuple[Clusters, list[Part], Explorer]:
    distinct = len(np.unique(prepared.points, axis=0))
    if k is not None:
        if not pd.api.types.is_integer(k) or k < 2:
            raise TableError("k must be a whole number, 2 or more, or None.")
        if k > distinct:
            raise TableError(
                f"K is {k}, but on the chosen features there are only {distinct:,} different rows. "
                f"Choose a K from 2 to {min(distinct, MOST_K)}."
            )
        if k > MOST_K:
            raise TableError(f"K is {k}, and the pictures can show {MOST_K} clusters at most.")
    points = prepared.points[prepared.drawn]
    most_k = min(max(_TRIED_UP_TO, int(k or 0)), len(np.unique(points, axis=0)), len(points) - 1)
    blocks = blocks_of(prepared.sample, prepared.plan)
    fits, means = {}, {}
    for count in range(1, most_k + 1):
        prepared.progress(f"Trying K = {count} of {most_k}", last=count == most_k)
        centres = find_centres(prepared.points.copy(), blocks, count)
        distances = cdist(points, centres, "sqeuclidean")
        labels = distances.argmin(axis=1)
        fits[count] = SimpleNamespace(labels_=labels, inertia_=distances.min(axis=1).sum())
        if count > 1:
            means[count] = _silhouettes(points, labels).mean()
    chosen = int(k or max(means, key=lambda count: means[count]))
    found = Clusters(chosen, clusters_of(prepared.table, prepared.plan, chosen)[0])
    explorer = elbow_and_silhouette(
        {"your table": points},
        lambda _, count: fits[count],
        None,
        _silhouettes,
        maps={"your table": prepared.places(prepared.sample.iloc[prepared.drawn])},
        k=chosen,
        most_k=most_k,
        own_numbers=True,
    )
    return found, _verdict(prepared, found, means.get(chosen), k is None), explorer


def _silhouettes(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """All 0 if a tiny cluster has no point among those drawn, and only one is left."""
    return silhouette_samples(points, labels) if np.ptp(labels) else np.zeros(len(points))


def _verdict(
    prepared: Prepared, found: Clusters, silhouette: float | None, suggested: bool
) -> list[Part]:
    numbers, categories = len(prepared.planned.numbers), len(prepared.plan["categories"])
    method = "K-prototypes" if numbers and categories else "K-means" if numbers else "K-modes"
    reason = "which has the highest mean silhouette" if suggested else "as you chose"
    parts: list[Part] = [
        f"{method}, as the features are {plural(numbers, 'number')} and "
        f"{plural(categories, 'category', 'categories')}. K = {found.k}, {reason}.",
        prepared.samples(),
    ]
    if silhouette is not None and silhouette < _WEAK:
        parts.append(
            Caution(
                f"A mean silhouette of {silhouette:.2f} is weak. These clusters may be useful "
                "slices of one cloud, but do not report them as separate groups."
            )
        )
    if (largest := np.bincount(found.labels).max() / len(found.labels)) > _LOPSIDED:
        parts.append(
            Caution(
                f"One cluster holds {largest:.1%} of the rows. The rest may be outliers and not a "
                "group: read their profile, and then try a larger K."
            )
        )
    return parts


def profiles(prepared: Prepared, found: Clusters) -> list[Part]:
    """A column for each cluster, and a row for each feature: those that differ most come first."""
    labels = found.labels[prepared.table.index.get_indexer(prepared.sample.index)]
    tidied, points = prepared.tidied(prepared.sample), pd.DataFrame(prepared.points)
    clusters = np.unique(labels)
    members = [labels == cluster for cluster in clusters] + [np.ones(len(labels), dtype=bool)]
    between = points.groupby(labels).transform("mean").var().groupby(prepared.owners).sum()
    explained = (between / points.var().groupby(prepared.owners).sum()).fillna(0).round(6)

    sizes = [*np.bincount(found.labels)[clusters], len(found.labels)]
    rows = [["rows", *(f"{size:,} ({size / sizes[-1]:.0%})" for size in sizes)]]
    shades = [np.zeros(len(members))]
    for name in explained.sort_values(ascending=False, kind="stable").index:
        if name in prepared.plan["categories"]:
            cells, gaps = [_commonest(tidied[name][inside]) for inside in members], shades[0]
        else:
            values = points[prepared.owners.index(name)]
            medians = np.array([values[inside].median() for inside in members])
            gaps = (medians - medians[-1]) / (values.std() or 1)
            gaps[abs(gaps) < _MARKED] = 0
            marks = np.select([gaps > 0, gaps < 0], [" ▲", " ▼"], "")
            cells = [
                _median(tidied[name][inside]) + mark
                for inside, mark in zip(members, marks, strict=True)
            ]
        rows.append([name, *cells])
        shades.append(gaps / 2)
    target = prepared.planned.target
    if target is not None and (column := prepared.sample[target]).notna().any():
        rows.append(_of_target(column, members))
        shades.append(shades[0])
    table = pd.DataFrame(rows, columns=["", *(f"cluster {c}" for c in clusters), "all rows"])
    basis = "" if len(labels) == len(found.labels) else f", in the sample of {len(labels):,}"
    return [
        f"Medians, and commonest categories{basis}. The features that differ most come first. "
        "▲ and ▼ mark a median that is half a standard deviation or more from that of all rows.",
        Shaded(table, np.pad(shades, ((0, 0), (1, 0)))),
    ]


def _median(values: pd.Series) -> str:
    return rounded(values.dropna().median() if values.notna().any() else None)


def _commonest(values: pd.Series) -> str:
    if values.isna().all():
        return rounded(None)
    mode = values.mode().iloc[0]
    return f"{short(mode)} ({(values.dropna() == mode).mean():.0%})"


def _of_target(column: pd.Series, members: list[np.ndarray]) -> list[str]:
    """The clustering never saw the target, so a difference here is a finding."""
    counts = column.value_counts().loc[lambda count: count > 0]
    if len(counts) == 2:
        rarer = counts.index[-1]
        shares = [(column[inside].dropna() == rarer).mean() for inside in members]
        cells = [rounded(None) if pd.isna(share) else f"{share:.0%}" for share in shares]
        return [f"target: {column.name} = {rounded(rarer)}", *cells]
    describe = _median if column.dtype.kind in "iuf" else _commonest
    return [f"target: {column.name}", *(describe(column[inside]) for inside in members)]
