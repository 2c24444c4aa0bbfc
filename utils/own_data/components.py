"""The PCA of a student's table, and its t-SNE and UMAP maps, in the course's own pictures."""

import inspect
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness

from utils.explorer import Explorer
from utils.own_data.prepared import Prepared
from utils.views import biplot as biplots

FEWEST_MAPPED = 20
_FAINT = 0.3
_MOST_LOADINGS, _COMPONENTS_READ, _NEIGHBOURS = 16, 4, 5


def directions(model: PCA) -> int:
    """How many components have any variance."""
    return int((model.explained_variance_ratio_ > 1e-9).sum())


def loadings(prepared: Prepared, model: PCA) -> pd.DataFrame:
    """The correlation of each column with the first components. Of many, the strongest are kept."""
    count = min(directions(model), _COMPONENTS_READ)
    spreads = prepared.points.std(axis=0, ddof=1)
    covariances = (model.components_.T * np.sqrt(model.explained_variance_))[:, :count]
    values = covariances / np.where(spreads > 0, spreads, np.inf)[:, np.newaxis]
    # Each component's strongest column is taken before any component's second strongest.
    ranks = (-abs(values.round(6))).argsort(axis=0, kind="stable")
    kept = pd.unique(ranks.ravel())[:_MOST_LOADINGS]
    strength = abs(values[kept].round(6))
    strongest = strength.max(axis=1)
    kept = kept[np.lexsort((-strongest, strength.argmax(axis=1), strongest < _FAINT))]
    shares = model.explained_variance_ratio_[:count]
    names = [f"PC{number}\n{share:.0%}" for number, share in enumerate(shares, start=1)]
    return pd.DataFrame(values[kept], np.array(prepared.names)[kept], names)


def biplot(prepared: Prepared, model: PCA) -> Explorer:
    """The slider crosses the map from left to right, and starts on the row farthest out."""
    spots = model.transform(prepared.points[prepared.drawn])[:, :2].round(9)
    order = spots[:, 0].argsort(kind="stable")
    drawn, farthest = prepared.drawn[order], np.hypot(*spots[order].T).argmax()
    names = prepared.row_names(prepared.sample.iloc[drawn])
    scaled = pd.DataFrame(prepared.points[drawn], names, prepared.names)
    return biplots.biplot(scaled, _share_shown, names[farthest], fitted=model)


def _share_shown(coordinates: np.ndarray) -> np.ndarray:
    """A row that lies on the mean has nothing to hide."""
    hidden, whole = (coordinates[:, 2:] ** 2).sum(axis=1), (coordinates**2).sum(axis=1)
    return 1 - hidden / np.where(whole > 0, whole, 1)


def neighbour_maps(points: np.ndarray, tsne: bool, umap: bool) -> Iterator[tuple[str, np.ndarray]]:
    """Each map that was asked for, under a title that says how far to trust it."""

    def titled(method: str, spots: np.ndarray) -> tuple[str, np.ndarray]:
        trust = trustworthiness(points, spots, n_neighbors=_NEIGHBOURS)
        return f"{method}: trustworthiness {trust:.2f}", spots

    if tsne:
        print("Running t-SNE (up to a minute)...", flush=True)
        model = TSNE(perplexity=min(30, (len(points) - 1) / 3), random_state=0)
        yield titled("t-SNE", model.fit_transform(points))
    if umap:
        print("Running UMAP (the first time, two minutes with no sign of life)...", flush=True)
        from umap import UMAP

        model = UMAP(n_neighbors=15, random_state=0, n_jobs=1)
        if "compatibility_layout" in inspect.signature(UMAP).parameters:
            model.set_params(compatibility_layout=True)  # as in lesson 08
        yield titled("UMAP", model.fit_transform(points))
