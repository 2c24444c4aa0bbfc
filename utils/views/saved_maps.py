"""Explorers that compare saved t-SNE and UMAP maps, by the lesson's own measures."""

from collections import Counter
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from sklearn.decomposition import PCA

from utils.data import embeddings as saved
from utils.data.embeddings import mapped_points, saved_map
from utils.explorer import Draw, Explorer, Pointer, Scene, choice, remember, slider
from utils.views.maps import (
    RING,
    Measure,
    Nearest,
    codes,
    fitted,
    key,
    map_panel,
    picture_row,
    rename,
)
from utils.views.style import INK, backdrop, dots, groups, segments

_NEIGHBOURS = 10
_STARTS = ("random", "informed")
_PICTURES = {"digits": "digits", "Fashion-MNIST": "fashion_mnist"}
_NO_GROUPS = {"noise": "Random points in a square", "cloud": "One cloud with 50 features"}


@cache
def _with_pca(name: str, sample: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points, their labels and their PCA map."""
    points, labels = mapped_points(name, sample)
    return points, labels, PCA(2, random_state=0).fit_transform(points)


def _as_bytes(pictures: np.ndarray) -> np.ndarray:
    """A row of pictures for `backdrop`, enlarged first so that its resizing does not blur them."""
    grey = (255 * (1 - picture_row(pictures)[::-1])).astype(np.uint8)
    times = 64 // len(grey)
    grey = grey.repeat(times, axis=0).repeat(times, axis=1)
    return np.dstack([grey, grey, grey, np.full_like(grey, 255)])


def side_by_side(nearest: Nearest) -> Explorer:
    """PCA, t-SNE and UMAP of the same pictures, and one picture's true neighbours on each."""

    @remember
    def true_neighbours(name: str) -> np.ndarray:
        return nearest(_with_pca(name)[0].copy(), _NEIGHBOURS)

    @remember
    def judged(name: str, method: str, **settings: float) -> tuple[np.ndarray, np.ndarray]:
        """A map, and the number of true neighbours that it keeps for each point."""
        spots = _with_pca(name)[2] if method == "PCA" else saved_map(name, method, **settings)
        on_map, true = nearest(spots.copy(), _NEIGHBOURS), true_neighbours(name)
        return fitted(spots), (on_map[:, :, None] == true[:, None, :]).sum(axis=(1, 2))

    def view(figure: Figure) -> Scene:
        grid = figure.add_gridspec(2, 3, height_ratios=[4.2, 1])
        axes = [figure.add_subplot(grid[0, column]) for column in range(3)]
        for ax in axes:
            map_panel(ax)
        legend = key(figure, _with_pca("digits")[1], loc="outside upper center", ncols=10)
        strip = figure.add_subplot(grid[1, :])
        strip.set(xlim=(0, _NEIGHBOURS + 1), ylim=(0, 1), yticks=[], aspect="equal")
        names = ["ringed", "nearest", "2nd", "3rd", *(f"{n}th" for n in range(4, _NEIGHBOURS + 1))]
        strip.set_xticks(np.arange(_NEIGHBOURS + 1) + 0.5, names)
        strip.tick_params(length=0)
        strip.spines[:].set_visible(False)
        return Scene(scene, axes, strip, legend)

    def scene(
        axes: list[Axes],
        strip: Axes,
        legend: Legend,
        data: str,
        perplexity: int,
        n_neighbors: int,
        min_dist: float,
    ) -> Draw:
        name = _PICTURES[data]
        points, labels, _ = _with_pca(name)
        maps = {
            "PCA": judged(name, "PCA"),
            "t-SNE": judged(name, "t-SNE", perplexity=perplexity),
            "UMAP": judged(name, "UMAP", n_neighbors=n_neighbors, min_dist=min_dist),
        }
        rename(legend, labels)
        for ax, (method, (spots, kept)) in zip(axes, maps.items(), strict=True):
            ax.set_title(f"{method}: keeps {kept.mean():.1f} on average")
            groups(ax, spots, codes(labels), size=3.2, alpha=0.8)

        def draw(picture: int, pointer: Pointer) -> str:
            true = true_neighbours(name)[picture]
            backdrop(strip, _as_bytes(points[[picture, *true]]))
            for ax, (spots, _) in zip(axes, maps.values(), strict=True):
                here = np.tile(spots[picture], (len(true), 1))
                segments(ax, here, spots[true], color=INK, lw=0.7, marker="o", ms=3)
                dots(ax, spots[picture], 14, **RING)
                pointer.click(ax, spots, lambda index: {"picture": index})
            kinds = ", ".join(f"{n} × “{kind}”" for kind, n in Counter(labels[true]).most_common(4))
            more = " and others" if len(set(labels[true])) > 4 else ""
            scores = ", ".join(f"{method} {kept[picture]}" for method, (_, kept) in maps.items())
            return (
                f"Picture {picture} is labelled “{labels[picture]}”. Its true neighbours (black "
                f"dots) are {kinds}{more}. Kept among its 10 nearest on the map: {scores}."
            )

        return draw

    controls = {
        "picture": slider("Picture", range(len(_with_pca("digits")[0])), 5),
        "data": choice("Data", _PICTURES),
        "perplexity": slider("t-SNE perplexity", saved.PERPLEXITIES, 30),
        "n_neighbors": slider("UMAP n_neighbors", saved.N_NEIGHBORS, 15),
        "min_dist": slider("UMAP min_dist", saved.MIN_DISTS, 0.1),
    }
    return Explorer("PCA, t-SNE and UMAP side by side", view, controls, size=(9, 4.8))


def width_ratio(spots: np.ndarray, labels: np.ndarray) -> float:
    """How many times as wide group 1 is as group 0, by the typical distance from its mean."""
    tight, wide = (spots[labels == group].var(axis=0).sum() ** 0.5 for group in (0, 1))
    return wide / tight


def gap_ratio(spots: np.ndarray, labels: np.ndarray) -> float:
    """The distance between the means of groups 1 and 2, over that between groups 0 and 1."""
    first, second, third = (spots[labels == group].mean(axis=0) for group in range(3))
    return float(np.linalg.norm(third - second) / np.linalg.norm(second - first))


def _truth_and_maps(figure: Figure) -> tuple[Axes, list[Axes]]:
    truth, *axes = figure.subplots(1, 3)
    map_panel(truth)
    for ax, method in zip(axes, saved.DEFAULTS, strict=True):
        map_panel(ax, method)
    return truth, axes


def misreadings(neighbours_kept: Measure) -> Explorer:
    """Data of known shape, beside what t-SNE and UMAP make of it."""

    def view(figure: Figure) -> Scene:
        return Scene(scene, *_truth_and_maps(figure))

    def scene(truth: Axes, axes: list[Axes], shape: str, sample: int) -> Draw:
        points, labels, flat = _with_pca(shape, sample - 1)
        truth.set_title("The truth, seen by PCA" if shape == "cloud" else "The truth")
        groups(truth, fitted(flat if shape == "cloud" else points), labels, size=3.5)

        def draw(perplexity: int, n_neighbors: int) -> str:
            maps = [
                saved_map(shape, "t-SNE", sample=sample - 1, perplexity=perplexity),
                saved_map(shape, "UMAP", sample=sample - 1, n_neighbors=n_neighbors),
            ]
            for ax, spots in zip(axes, maps, strict=True):
                groups(ax, fitted(spots), labels, size=3.5)
            if shape in _NO_GROUPS:
                by_tsne, by_umap = (neighbours_kept(points, spots) for spots in maps)
                return (
                    f"{_NO_GROUPS[shape]}, with no groups: every clump is an accident. Of 10 "
                    f"true neighbours, t-SNE keeps {by_tsne:.1f} and UMAP {by_umap:.1f}."
                )
            ratio, claim = {
                "sizes": (width_ratio, "The orange squares spread {:.1f} times as wide as"),
                "gaps": (gap_ratio, "From orange, the green triangles are {:.1f} times as far as"),
            }[shape]
            true, by_tsne, by_umap = (ratio(spots, labels) for spots in (points, *maps))
            return (
                f"{claim.format(true)} the blue discs. On the t-SNE map that ratio is "
                f"{by_tsne:.1f}, and on the UMAP map {by_umap:.1f}."
            )

        return draw

    controls = {
        "perplexity": slider("t-SNE perplexity", saved.PERPLEXITIES, 30),
        "n_neighbors": slider("UMAP n_neighbors", saved.N_NEIGHBORS, 15),
        "shape": choice("Shape", ["sizes", "gaps", *_NO_GROUPS]),
        "sample": slider("Sample", range(1, len(saved.SAMPLES) + 1)),
    }
    return Explorer("Maps of simulated data whose shape we know", view, controls, size=(9, 3.3))


def starts(rank_correlation: Measure) -> Explorer:
    """The same data and settings, from other starts."""

    @remember
    def judged(data: str, method: str, start: str, seed: int) -> tuple[np.ndarray, float]:
        init = "random" if start == "random" else saved.DEFAULTS[method]["init"]
        spots = saved_map(data, method, init=init, random_state=seed)
        return fitted(spots), rank_correlation(_with_pca(data)[0].copy(), spots)

    def view(figure: Figure) -> Scene:
        key(figure, np.arange(10), loc="outside lower center", ncols=10)
        return Scene(scene, *_truth_and_maps(figure))

    def scene(truth: Axes, axes: list[Axes], data: str) -> Draw:
        points, labels, flat = _with_pca(data)
        if data == "circle":  # as many arcs as digits, so that one key serves both
            turns = np.arctan2(points[:, 1], points[:, 0]) / (2 * np.pi)
            labels, flat = np.floor(10 * turns).astype(int) % 10, points
        truth.set_title("The truth, in ten arcs" if data == "circle" else "The digits, by PCA")
        groups(truth, fitted(flat), labels, size=3.2)

        def draw(start: str, seed: int) -> str:
            results = [judged(data, method, start, seed) for method in saved.DEFAULTS]
            for ax, (spots, _) in zip(axes, results, strict=True):
                groups(ax, spots, labels, size=3.2)
            return (
                f"From the {start} start with seed {seed}, the rank correlation of distances is "
                f"{results[0][1]:.2f} for t-SNE and {results[1][1]:.2f} for UMAP."
            )

        return draw

    controls = {
        "seed": slider("Seed", saved.SEEDS),
        "start": choice("Start", _STARTS),
        "data": choice("Data", ["circle", "digits"]),
    }
    return Explorer("The same data from different starts", view, controls, size=(9, 3.6))
