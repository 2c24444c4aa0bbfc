"""Clusters put to work: clothing sizes, the colours of a photo, and customer segments."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from utils.explorer import Draw, Explorer, Scene, slider
from utils.views.choosing_k import RING, Fit, steady_labels
from utils.views.style import GREY, INK, backdrop, colour, dots, frame_points, groups, plural, span

type Fitted = Callable[[np.ndarray, np.ndarray, float], np.ndarray]
type Repaint = Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]

COLOUR_COUNTS = (2, 3, 4, 6, 8, 12, 16, 32, 64)


def t_shirts(bodies: np.ndarray, fit: Fit, well_fitted: Fitted) -> Explorer:
    """Cut one cloud of bodies into K sizes, and count who gets a shirt that fits."""
    bodies, ks = np.array(bodies), range(1, 9)
    models = [fit(bodies.copy(), k) for k in ks]
    labellings = steady_labels([model.labels_ for model in models])

    def view(figure: Figure) -> Scene:
        ax, curve = figure.subplots(1, 2, width_ratios=[5, 4])
        frame_points(ax, bodies, margin=0.1)
        ax.set(xlabel="height (cm)", ylabel="chest (cm)", title="Each size's reach (×: none fits)")
        curve.set(xlabel="number of sizes, K", ylabel="%", xlim=span(ks), ylim=(0, 105), xticks=ks)
        curve.set_title("People whom a size fits")
        curve.grid(axis="y")
        return Scene(scene, ax, curve)

    def scene(ax: Axes, curve: Axes, reach: int) -> Draw:
        fits = [well_fitted(bodies.copy(), m.cluster_centers_.copy(), reach) for m in models]
        shares = [100 * np.mean(fitted) for fitted in fits]
        curve.plot(ks, shares, "o-", color=INK, lw=1.5, markersize=4)

        def draw(k: int) -> str:
            fitted, sizes = fits[k - 1], models[k - 1].cluster_centers_
            groups(ax, bodies[fitted], labellings[k - 1][fitted], size=4)
            dots(ax, bodies[~fitted], 5, color=INK, marker="x", markeredgewidth=1)
            circles = [Circle(size, reach) for size in sizes]
            outlines = PatchCollection(circles, facecolors="none", edgecolors=INK, zorder=3)
            ax.add_collection(outlines, autolim=False)
            dots(ax, sizes, 9, color="white", markeredgecolor=INK, markeredgewidth=2)
            dots(curve, (k, shares[k - 1]), 12, **RING)
            heights = ", ".join(f"{height:.0f}" for height in np.sort(sizes[:, 0]))
            return (
                f"With {plural(k, 'size')} ({heights} cm tall), {shares[k - 1]:.1f}% of people are "
                f"within {reach} cm of one, and {np.sum(~fitted)} of {len(bodies)} are not."
            )

        return draw

    controls = {"k": slider("Sizes, K", ks, 3), "reach": slider("Reach (cm)", range(4, 11), 7)}
    return Explorer("T-shirts in K sizes", view, controls)


def _picture(ax: Axes, colours: np.ndarray) -> None:
    opaque = np.full((*colours.shape[:2], 4), 255, dtype=np.uint8)
    opaque[..., :3] = colours[::-1]
    backdrop(ax, opaque)


def photo_colours(
    photo: np.ndarray, repaint: Repaint, size_in_bytes: Callable[[int, int], float]
) -> Explorer:
    """A photo in K colours, and what they cost to store."""
    photo = np.array(photo)
    pixels = photo.reshape(-1, 3).astype(float)
    versions, errors = {}, {}
    for k in COLOUR_COUNTS:
        labels, palette = repaint(pixels.copy(), k)
        palette = palette.round().clip(0, 255).astype(np.uint8)
        versions[k] = labels.astype(np.uint8).reshape(photo.shape[:2]), palette
        errors[k] = np.linalg.norm(pixels - palette[labels], axis=1).mean()
    kilobytes = {k: size_in_bytes(len(pixels), k) / 1000 for k in COLOUR_COUNTS}

    def view(figure: Figure) -> Draw:
        halves = figure.add_gridspec(1, 2, width_ratios=[5, 3])
        left = halves[0].subgridspec(2, 1, height_ratios=[14, 1])
        right = halves[1].subgridspec(2, 1, height_ratios=[5, 4])
        ax, strip, small, curve = map(figure.add_subplot, (left[0], left[1], right[0], right[1]))
        for panel in (ax, small):
            panel.set_box_aspect(photo.shape[0] / photo.shape[1])
        for panel in (ax, small, strip):
            panel.set(xticks=[], yticks=[])
            panel.spines[:].set_visible(False)
        ax.set_title(" ")
        strip.set_xlabel("the palette: its K centroids")
        small.set_title(f"The original: {photo.size / 1000:.0f} kB")
        _picture(small, photo)
        curve.plot(list(kilobytes.values()), list(errors.values()), "o-", color=INK, lw=1.5, ms=4)
        curve.set(xlabel="size (kB)", ylabel="colour error", xlim=0)
        curve.set_ylim(0, 1.2 * max(errors.values()))

        def draw(k: int) -> str:
            labels, palette = versions[k]
            _picture(ax, palette[labels])
            dark_first = palette[palette.sum(axis=1).argsort()]
            _picture(strip, dark_first.repeat(512 // k, axis=0)[np.newaxis])
            dots(curve, (kilobytes[k], errors[k]), 12, **RING)
            ax.set_title(f"{k} colours: {kilobytes[k]:.0f} kB")
            return (
                f"{k} colours take {kilobytes[k]:.0f} kB, {1000 * kilobytes[k] / photo.size:.0%} "
                f"of the original. The colour error, a pixel's mean distance from its true colour, "
                f"is {errors[k]:.0f}."
            )

        return draw

    controls = {"k": slider("Colours, K", COLOUR_COUNTS, 8)}
    return Explorer("A photo in K colours", view, controls, size=(9, 4.5))


def profiles(table: pd.DataFrame, names: pd.Series) -> None:
    """Every customer on every feature, in one row for each named segment."""
    order = list(names.value_counts().index)
    rows = names.map(order.index).to_numpy(dtype=int)
    heights = rows + np.linspace(-0.3, 0.3, len(rows))
    _, axes = plt.subplots(1, table.shape[1], figsize=(9, 2.9), sharey=True)
    for ax, feature in zip(axes, table.columns, strict=True):
        ax.axvline(table[feature].mean(), color=GREY, lw=1.3, linestyle="--")
        for row in range(len(order)):
            values = table[feature].to_numpy()[rows == row]
            dots(ax, np.column_stack([values, heights[rows == row]]), 3, color=colour(row))
            dots(ax, (values.mean(), row), 26, marker="|", color=INK, markeredgewidth=2.5)
        ax.set_xlabel(feature)
    axes[0].set(yticks=range(len(order)), yticklabels=order, ylim=(len(order) - 0.5, -0.5))
    axes[0].figure.suptitle("One dot a customer (bar: the segment's mean; dashed: everyone's)")
