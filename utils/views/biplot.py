"""Pictures for reading components: a table of loadings, and a biplot with one row picked."""

from collections.abc import Callable
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from utils.explorer import Draw, Explorer, Pointer, slider
from utils.views.lettering import literal, short
from utils.views.projection import arrow
from utils.views.style import BLUE, GREY, INK, ORANGE, PALE, dots, segments, tint

ARROW_STEP = 8  # an arrow is the move that this many standard deviations of its feature make
_LABEL_GAP = 0.8
_MOST_FEATURES = 12


class _Layout(NamedTuple):
    """Where things lie, in the map's own units."""

    xlim: tuple[float, float]
    ylim: tuple[float, float]
    margins: tuple[float, float]  # where the names on the left end, and those on the right begin
    arrow_step: float
    unit: float  # gaps and arrowheads are measured in this
    letters: int = 10


_COUNTRIES = _Layout((-11.2, 9.4), (-4.6, 6), (-6.4, 4.8), ARROW_STEP, 1)


def _layout_round(spots: np.ndarray, weights: np.ndarray) -> _Layout:
    """The countries' layout, moved and stretched to hold these points and arrows."""
    step = 0.4 * np.ptp(spots, axis=0).max() / np.hypot(*weights.T).max()
    marks = np.vstack([spots, step * weights])
    x, y = (marks.min(axis=0) + marks.max(axis=0)) / 2
    unit = (np.ptp(marks, axis=0) / (10.6, 12)).max()
    across, up, margin = unit * np.outer([12.5, 6.6, 5.7], [-1, 1])
    return _Layout(tuple(x + across), tuple(y + up), tuple(x + margin), step, unit, letters=9)


def loading_table(loadings: pd.DataFrame) -> None:
    """Each loading as a number, on a colour that repeats it."""
    _, ax = plt.subplots(figsize=(5.6, 1 + len(loadings) / 4))
    ax.imshow(loadings, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(loadings.to_numpy()):
        shade = "white" if abs(value) > 0.6 else INK
        text = f"{value:z.2f}".replace("-", "−")
        ax.text(column, row, text, ha="center", va="center", color=shade, size=10)
    ax.set_xticks(range(loadings.shape[1]), loadings.columns)
    ax.set_yticks(range(len(loadings)), [literal(name, 32) for name in loadings.index])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.set_title("Loadings")


def _named_arrows(ax: Axes, tips: np.ndarray, names: list[str], layout: _Layout) -> None:
    """The names stand in the margins, in the order of their tips, where they hide no point."""
    gap, (floor, ceiling) = _LABEL_GAP * layout.unit, layout.ylim
    for side, x, align in zip((-1, 1), layout.margins, ("right", "left"), strict=True):
        members = [i for i in np.argsort(tips[:, 1]) if (tips[i, 0] > 0) == (side > 0)]
        lifts = gap * np.arange(len(members))
        bases = np.maximum.accumulate(tips[members, 1] - lifts) - gap
        heights = bases.clip(floor + gap / 2, ceiling - gap * (len(members) - 0.5)) + lifts
        for member, height in zip(members, heights, strict=True):
            tip = tips[member]
            arrow(ax, tip, INK, width=1.1, head=0.25 * layout.unit, zorder=3)
            ax.plot([tip[0], x], [tip[1], height], ":", color=GREY, lw=0.9)
            beside = x + side * layout.unit / 10
            ax.text(beside, height, names[member], ha=align, va="center", size=layout.letters)


def biplot(
    scaled: pd.DataFrame,
    share_shown: Callable[..., np.ndarray],
    first: str,
    fitted: PCA | None = None,
) -> Explorer:
    """Rows and features on one map, beside what that map makes of one row.

    The rows are lesson 07's countries, or those of any table whose PCA is given as `fitted`. Of
    many features, those with the longest arrows are drawn.
    """
    points, names = scaled.to_numpy(copy=True), list(scaled.index)
    model = fitted or PCA().fit(points)
    coordinates, plane = model.transform(points), model.components_[:2]
    spots, shares = coordinates[:, :2], share_shown(coordinates.copy())
    drawn = np.sort(np.argsort(-np.hypot(*plane), kind="stable")[:_MOST_FEATURES])
    features = [literal(name, 18 if fitted else 24) for name in scaled.columns[drawn]]
    layout = _layout_round(spots, plane.T[drawn]) if fitted else _COUNTRIES
    rows, lengths = np.arange(len(drawn)), np.hypot(*plane)[drawn]
    seen = rows[lengths >= (lengths.max() / 10 if fitted else 0)]  # a stub has no direction to read

    def view(figure: Figure) -> Draw:
        ax, profile = figure.subplots(1, 2, width_ratios=[3.4, 1])
        dots(ax, spots, 5 if len(spots) <= 600 else 3, color=tint(BLUE, 0.55))
        tips = layout.arrow_step * plane.T[drawn[seen]]
        _named_arrows(ax, tips, [features[row] for row in seen], layout)
        across, up = model.explained_variance_ratio_[:2]
        ax.set(xlim=layout.xlim, ylim=layout.ylim, aspect="equal")
        ax.set(xlabel=f"PC1 ({across:.0%} of the variance)", ylabel=f"PC2 ({up:.0%})", title=" ")
        profile.set(yticks=rows, yticklabels=features, ylim=(len(rows) - 0.5, -0.5))
        if fitted:
            values = np.append([points[:, drawn], (spots @ plane + model.mean_)[:, drawn]], 0)
            room = np.ptp(values) / 20
            profile.set(xlim=(values.min() - room, values.max() + room), xlabel="prepared value")
        else:
            ax.set_xticks(range(-6, 5, 2))
            profile.set(xlim=(-4.5, 7.6), xticks=[-3, 0, 3, 6], xlabel="standardised value")
        profile.axvline(0, color=PALE, lw=1, zorder=0)
        profile.plot([], [], color=ORANGE, lw=7, solid_capstyle="butt", label="true")
        dots(profile, [], 6, color=INK, marker="D", label="from the map")
        place = {"loc": "lower right", "bbox_to_anchor": (1.05, 1), "borderaxespad": 0}
        profile.legend(ncols=2, frameon=False, handlelength=1, columnspacing=1, **place)

        def draw(country: str, pointer: Pointer) -> str:
            picked = names.index(country)
            true, rebuilt = points[picked], spots[picked] @ plane + model.mean_
            ring = {"markeredgecolor": INK, "markeredgewidth": 1.5}
            dots(ax, spots[picked], 11, color=ORANGE, zorder=5, **ring)
            ax.set_title(literal(country, 48))
            ends = np.column_stack([true[drawn], rows])
            segments(profile, ends * (0, 1), ends, color=ORANGE, lw=9, solid_capstyle="butt")
            dots(profile, np.column_stack([rebuilt[drawn], rows]), 6, color=INK, marker="D")
            pointer.click(ax, spots, lambda index: {"country": names[index]})
            worst = abs(true - rebuilt).argmax()
            return (
                f"{short(country, 48)}: the map shows {shares[picked]:.0%} of its squared distance "
                f"from the mean. The worst miss is {short(scaled.columns[worst], 32)}, which is "
                f"{true[worst]:+z.1f} where the map suggests {rebuilt[worst]:+z.1f}."
            )

        return draw

    label, title = ("Row", "rows") if fitted else ("Country", "countries")
    controls = {"country": slider(label, names, first)}
    return Explorer(f"A biplot of the {title}", view, controls, size=(9, 3.8))
