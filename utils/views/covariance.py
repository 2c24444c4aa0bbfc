"""Pictures of how two features vary together."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from utils.views.style import BLUE, GREY, INK, RED, dots, frame_points, tint


def cross_at_zero(ax: Axes) -> None:
    ax.axhline(0, color=GREY, lw=0.6, zorder=0)
    ax.axvline(0, color=GREY, lw=0.6, zorder=0)


def spaced_panels(count: int, height: float, gap: float, **options: Any) -> Any:
    """A still picture's row of panels, `gap` of a panel apart. A computed layout takes longer."""
    margins = {"left": 0.075, "right": 0.99, "bottom": 0.55 / height, "top": 1 - 0.3 / height}
    figure = plt.figure(figsize=(9, height), layout="none")
    return figure.subplots(1, count, gridspec_kw={**margins, "wspace": gap}, **options)


def pairs(sizes: pd.DataFrame) -> None:
    """The first column against each of the others, all in inches and all to one scale."""
    first, *others = sizes.columns
    axes = spaced_panels(len(others), height=2.7, gap=0.3)
    for ax, other in zip(axes, others, strict=True):
        points = sizes[[first, other]].to_numpy()
        dots(ax, points, 4, color=INK, alpha=0.5)
        frame_points(ax, points)
        ax.set(xlabel=f"{first} (inches)", ylabel=f"{other} (inches)")
        ax.set_title(f"{first.capitalize()} and {other}")


def rectangles(centred: np.ndarray, names: Sequence[str]) -> None:
    """Each point's product of gaps, as the area of a rectangle with one corner on the mean."""
    axes = spaced_panels(len(centred), height=2.1, gap=0.13, sharey=True)
    for ax, name, (x, y) in zip(axes, names, centred, strict=True):
        shade, hatch = (RED, "") if x * y >= 0 else (BLUE, "////")
        ax.add_patch(Rectangle((0, 0), x, y, fc=tint(shade, 0.3), ec=shade, hatch=hatch, lw=1.5))
        cross_at_zero(ax)
        dots(ax, centred)
        dots(ax, (x, y), 8, color=INK)
        ax.set(xlim=(-5, 5), ylim=(-3.5, 3.5), aspect="equal", xlabel="gap in x")
        ax.set(xticks=range(-4, 5, 2), yticks=range(-2, 3, 2))
        ax.set_title(f"{name}: {x:g} × {y:g} = {x * y:zg}".replace("-", "−"))
    axes[0].set_ylabel("gap in y")
