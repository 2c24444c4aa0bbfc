"""Features with heavy tails, before and after their treatment."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import EngFormatter

from utils.views.lettering import literal
from utils.views.style import BLUE, GREY


def before_and_after(original: pd.DataFrame, prepared: pd.DataFrame) -> None:
    """Two histograms for each column. A bin with a single row in it stays visible."""
    count = original.shape[1]
    _, axes = plt.subplots(2, count, figsize=(0.6 + 2.1 * count, 3.2), squeeze=False)
    for row, table, shade in zip(axes, (original, prepared), (GREY, BLUE), strict=True):
        for ax, name in zip(row, table.columns, strict=True):
            counts, edges = np.histogram(table[name].dropna(), 30)
            heights = np.where(counts, np.maximum(counts / counts.max(initial=1), 0.03), 0)
            ax.stairs(heights, edges, fill=True, color=shade)
            ax.set_yticks([])
            ax.locator_params(axis="x", nbins=3)
            if abs(edges).max() >= 1e4:
                ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    for ax, name in zip(axes[0], original.columns, strict=True):
        ax.set_title(literal(name, 20), size=11)
    axes[0, 0].set_ylabel("rows, as read")
    axes[1, 0].set_ylabel("rows, prepared")
