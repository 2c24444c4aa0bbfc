"""Pictures of principal components. The algorithm is the lesson's, handed in as functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from utils.explorer import Draw, Explorer, slider, switch
from utils.views.lettering import literal, short
from utils.views.style import (
    BLUE,
    GREY,
    INK,
    PALE,
    backdrop,
    dots,
    frame_points,
    groups,
    plural,
    segments,
)

if TYPE_CHECKING:  # lesson 06 draws its first pictures sooner without scikit-learn
    from sklearn.decomposition import PCA

type Pca = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]

PER_POUND = {
    "tonnes": 0.00045359237,
    "stones": 1 / 14,
    "kilograms": 0.45359237,
    "pounds": 1.0,
    "grams": 453.59237,
}
_TARGETS = ((90, -0.7, "right"), (95, 0.7, "left"), (99, 0.7, "left"))  # and where each label sits
_MOST_BARS = 14
_SIDE, _DARKEST = 8, 16  # of a digit's image: its pixels across, and the value of full ink


def _bars(ax: Axes, lengths: np.ndarray, shade: str) -> None:
    """Level bars at heights 0, 1, 2 and so on, as one mark."""
    boxes = [
        [(0, row - 0.35), (length, row - 0.35), (length, row + 0.35), (0, row + 0.35)]
        for row, length in enumerate(lengths)
    ]
    ax.add_collection(PolyCollection(boxes, facecolors=shade), autolim=False)


def units(table: pd.DataFrame, pca: Pca, standardise: Callable[..., np.ndarray]) -> Explorer:
    """Change the unit of the column `mass`, given in pounds, with and without standardising."""
    table = table.astype(float)
    names, count = list(table.columns), table.shape[1]

    def view(figure: Figure) -> Draw:
        before, recipe, after = figure.subplots(1, 3)
        for ax, labels in (
            (before, names),
            (recipe, names),
            (after, [f"PC{number + 1}" for number in range(count)]),
        ):
            ax.set(ylim=(count - 0.5, -0.5), yticks=range(count), yticklabels=labels)
        before.set(xlim=(0, 100), xlabel="share of the variance (%)", title="The features")
        recipe.set(xlim=(-1.05, 1.05), xlabel="weight", title="What PC1 is made of")
        recipe.axvline(0, color=GREY, lw=0.8)
        after.set(xlim=(0, 100), xlabel="share of the variance (%)", title="The components")

        def draw(unit: str, standardised: bool) -> str:
            points = table.to_numpy(copy=True)
            points[:, names.index("mass")] *= PER_POUND[unit]
            if standardised:
                points = standardise(points)
            variances, directions = pca(points.copy())
            shares, weights = variances / variances.sum(), directions[:, 0]
            _bars(before, 100 * points.var(axis=0) / points.var(axis=0).sum(), GREY)
            _bars(recipe, weights, INK)
            _bars(after, 100 * shares, BLUE)
            first, second = np.argsort(-abs(weights))[:2]
            return (
                f"Mass in {unit}, {'then' if standardised else 'not'} standardised: PC1 explains "
                f"{shares[0]:.1%}. Its largest weights are {weights[first]:z.2f} on "
                f"{names[first]} and {weights[second]:z.2f} on {names[second]}."
            )

        return draw

    controls = {
        "unit": slider("Mass in", PER_POUND, "pounds"),
        "standardised": switch("Standardise"),
    }
    return Explorer("Units, and standardising", view, controls, size=(9, 3))


def eigen_digits(mean: np.ndarray, directions: np.ndarray, count: int = 6) -> None:
    """The mean digit and the first components, each folded back into a square."""
    figure, (first, *axes) = plt.subplots(1, count + 1, figsize=(9, 1.6))
    first.imshow(mean.reshape(_SIDE, _SIDE), cmap="gray_r", vmin=0, vmax=_DARKEST)
    first.set(title="The mean", xticks=[], yticks=[])
    for number, (ax, weights) in enumerate(zip(axes, directions.T, strict=False), start=1):
        image = ax.imshow(weights.reshape(_SIDE, _SIDE), cmap="RdBu_r", vmin=-0.4, vmax=0.4)
        ax.set(title=f"PC{number}", xticks=[], yticks=[])
    for ax in (first, *axes):
        ax.spines[:].set_visible(True)
    figure.colorbar(image, ax=axes, label="weight", ticks=[-0.4, 0, 0.4], aspect=8, pad=0.02)


def _strip(ax: Axes, images: np.ndarray) -> None:
    """Digits side by side, filling the panel."""
    squares = np.pad(images.reshape(-1, _SIDE, _SIDE), ((0, 0), (0, 0), (1, 1)))
    ink = np.hstack(list(squares))[::-1].clip(0, _DARKEST) / _DARKEST
    # Enlarged first, so that the backdrop's smoothing leaves the pixels square.
    grey = (255 * (1 - ink)).astype(np.uint8).repeat(8, axis=0).repeat(8, axis=1)
    backdrop(ax, np.dstack([grey, grey, grey, np.full_like(grey, 255)]))


def digit_row(images: np.ndarray) -> None:
    _, ax = plt.subplots(figsize=(9, 1.2))
    ax.set_axis_off()
    ax.set_title(f"The first {len(images)} digits")
    _strip(ax, images)


def _needed(variances: np.ndarray, level: float) -> int:
    """The fewest components that keep this percentage of the variance."""
    return 1 + int(np.searchsorted(100 * variances.cumsum() / variances.sum(), level))


def _scree_panels(scree: Axes, curve: Axes, variances: np.ndarray) -> Callable[[int], float]:
    """The scree plot and the cumulative share. Returns `keep(k)`, which gives the share kept."""
    count, shares = len(variances), 100 * variances / variances.sum()
    cumulative, numbers = np.append(0, shares.cumsum()), np.arange(1, count + 1)
    width = float(np.clip(70 / count, 3, 14))
    scree.vlines(numbers, 0, shares, color=PALE, lw=width)
    scree.set(xlim=(0, count + 1), ylim=0, xlabel="component", ylabel="its share (%)")
    scree.set_title("Scree plot")
    curve.plot(cumulative, color=GREY)
    curve.set(xlim=(0, count + 1), ylim=(0, 104), xlabel="components kept, k")
    curve.set(ylabel="their share (%)", title="Cumulative explained variance")

    def keep(k: int) -> float:
        tops = np.column_stack([numbers, shares])[:k]
        segments(scree, tops * (1, 0), tops, color=BLUE, lw=width, solid_capstyle="butt")
        curve.plot(cumulative[: k + 1], color=BLUE)
        dots(curve, (k, cumulative[k]), 9, color=BLUE, clip_on=False)
        return cumulative[k]

    return keep


def components(
    digits: np.ndarray,
    pca: Pca,
    compress: Callable[..., np.ndarray],
    rebuild: Callable[..., np.ndarray],
) -> Explorer:
    """The scree plot, the cumulative share, and ten digits rebuilt from the first k components."""
    digits = np.array(digits)
    mean, features = digits.mean(axis=0), digits.shape[1]
    variances, directions = pca(digits.copy())

    def view(figure: Figure) -> Draw:
        panels = figure.subplot_mosaic("sc;oo;rr", height_ratios=[2.7, 1, 1])
        scree, curve, originals, rebuilt = (panels[name] for name in "scor")
        keep = _scree_panels(scree, curve, variances)
        for level, gap, side in _TARGETS:
            needed = _needed(variances, level)
            curve.plot([needed, needed], [0, level], ":", color=INK, lw=1)
            curve.text(
                needed + gap, 34 if level == 99 else 6, f"{level}%\nat {needed}", size=10, ha=side
            )
        for ax, title in ((originals, f"The originals: {features} numbers each"), (rebuilt, " ")):
            ax.set_axis_off()
            ax.set_title(title)
        _strip(originals, digits[:10])

        def draw(k: int) -> str:
            kept = directions[:, :k]
            again = rebuild(compress(digits.copy(), mean, kept), mean, kept)
            _strip(rebuilt, again[:10])
            rebuilt.set_title(f"Rebuilt from {plural(k, 'number')} each")
            lost = ((digits - again) ** 2).sum() / ((digits - mean) ** 2).sum()
            return (
                f"With {plural(k, 'component')}, the eigenvalues say that {keep(k):.1f}% of "
                f"the variance is kept. Measured on all {len(digits):,} rebuilt digits, the "
                f"error is {lost:.1%} of the total."
            )

        return draw

    controls = {"k": slider("Components", range(features + 1), 10)}
    return Explorer("Rebuilding the digits", view, controls, size=(9, 5.2), play="k", seconds=0.4)


def components_of_features(model: "PCA", owners: Sequence[str]) -> Explorer:
    """`components` for any table: what the first k rebuild is each feature, not a picture.

    `owners` names the feature of each column. The one-hot columns of a feature share its name.
    """
    variances = model.explained_variance_.copy()
    parts = pd.DataFrame(model.components_.T**2 * variances).groupby(list(owners), sort=False).sum()
    parts = parts[parts.sum(axis=1) > 1e-12 * variances.sum()]
    rebuilt = (100 * parts.cumsum(axis=1).div(parts.sum(axis=1), axis=0)).sort_values(
        1, ascending=False
    )
    evenly = np.linspace(0, len(rebuilt) - 1, min(len(rebuilt), _MOST_BARS)).round().astype(int)
    shown = rebuilt.iloc[evenly]

    def view(figure: Figure) -> Draw:
        scree, curve, bars = figure.subplots(1, 3, width_ratios=[4, 5, 3.6])
        keep = _scree_panels(scree, curve, variances)
        needs = [f"{level}% at {_needed(variances, level)}" for level, _, _ in _TARGETS]
        curve.text(len(variances) + 1, 4, "\n".join(needs), size=10, ha="right")
        curve.set_title("Cumulative share")
        for ax in (scree, curve):
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        bars.set_yticks(range(len(shown)), [literal(name, 20) for name in shown.index], size=9)
        bars.set(xlim=(0, 100), ylim=(len(shown) - 0.4, -0.6), xlabel="variance rebuilt (%)")
        whole = len(shown) == len(rebuilt)
        bars.set_title("Each feature" if whole else f"{len(shown)} of {len(rebuilt)} features")

        def draw(k: int) -> str:
            _bars(bars, shown[k - 1].to_numpy(), BLUE)
            kept = rebuilt[k - 1].round(6)
            sentence = f"With {plural(k, 'component')}, {keep(k):.0f}% of the variance is kept."
            if kept.min() >= 99.5:
                return f"{sentence} Every feature is rebuilt almost exactly."
            return (
                f"{sentence} Best rebuilt: {short(kept.idxmax())} ({kept.max():.0f}%). "
                f"Worst: {short(kept.idxmin())} ({kept.min():.0f}%)."
            )

        return draw

    controls = {"k": slider("Components", range(1, len(variances) + 1), 2)}
    return Explorer("Rebuilding the features", view, controls, size=(9, 3.4))


def failures(tables: Mapping[str, pd.DataFrame], pca: Pca) -> None:
    """For each table of x, y and group: PC1 through the points, and what is left of the groups."""
    _, axes = plt.subplots(2, len(tables), figsize=(9, 4.4), height_ratios=[2, 1])
    for (above, below), (name, table) in zip(axes.T, tables.items(), strict=True):
        points, group = table[["x", "y"]].to_numpy(), table["group"].to_numpy()
        centred = points - points.mean(axis=0)
        variances, directions = pca(points.copy())
        along = centred @ directions[:, 0]
        groups(above, centred, group, size=3.5)
        ends = np.outer([along.min(), along.max()], directions[:, 0])
        above.plot(*ends.T, color=INK, lw=1.3, zorder=1)
        frame_points(above, centred)
        above.set(xlabel="x", ylabel="y")
        above.set_title(f"{name}: PC1 keeps {variances[0] / variances.sum():.0%}")
        groups(below, np.column_stack([along, group]), group, size=4, alpha=0.5)
        below.set(ylim=(-0.7, 1.7), yticks=[0, 1], ylabel="group", xlabel="coordinate on PC1")
