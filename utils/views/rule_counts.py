"""The baskets behind one association rule. The measures are the lesson's, handed in."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import PercentFormatter

from utils.explorer import Draw, Explorer, Scene, choice, slider, switch
from utils.views.counts import write_counts
from utils.views.style import BLUE, INK, ORANGE, PALE, dots, tint

type Baskets = list[set[str]]
type Itemset = tuple[str, ...]
type Measure = Callable[[Baskets, Itemset, str], float]

_WITH, _WITHOUT, _EMPTY = tint(ORANGE, 0.9), tint(BLUE, 0.45), tint(INK, 0.06)
_SHARES = [0, 0.5, 1]


def rule_name(antecedent: Sequence[str], consequent: str) -> str:
    return f"{' + '.join(antecedent)} → {consequent}"


def first_baskets(table: pd.DataFrame, shown: int = 40) -> None:
    """The first few baskets item by item, beside each item's share of all the baskets."""
    shares = table.mean().sort_values(kind="stable")
    _, (grid, bars) = plt.subplots(1, 2, figsize=(9, 5.6), sharey=True, width_ratios=[5, 3])
    dots(grid, np.argwhere(table[shares.index].to_numpy()[:shown]), 7, color=BLUE, marker="s")
    grid.set_yticks(range(len(shares)), shares.index)
    grid.set(xlabel="basket", ylim=(-0.8, len(shares) - 0.2))
    grid.set_title(f"The first {shown} baskets (simulated)")
    grid.grid(axis="y")
    bars.barh(range(len(shares)), shares, color=BLUE)
    bars.set(xlabel="share that holds the item", title=f"All {len(table):,} baskets")
    bars.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _four_counts(baskets: Baskets, antecedent: Itemset, consequent: str) -> np.ndarray:
    """Rows: with the consequent, and without. Columns: with the antecedent, and without."""
    wanted = set(antecedent)
    cells = [2 * (consequent not in basket) + (not wanted <= basket) for basket in baskets]
    return np.bincount(cells, minlength=4).reshape(2, 2)


def _frame_columns(ax: Axes, rows: str) -> None:
    ax.set(xlim=(-0.01, 1), ylim=(0, 1.02), xticks=_SHARES, yticks=_SHARES, title=" ")
    ax.set_xlabel(f"width: share of the {rows}")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))


def _columns(ax: Axes, counts: np.ndarray) -> None:
    """A column for the baskets with the antecedent and one for the rest, filled to their shares."""
    totals, left = counts.sum(axis=0), 0.0
    for total, hits, shade in zip(totals, counts[0], (_WITH, _WITHOUT), strict=True):
        width = total / totals.sum()
        if total:
            ax.add_artist(Rectangle((left, 0), width, 1, facecolor=_EMPTY, edgecolor=PALE))
            ax.add_artist(Rectangle((left, 0), width, hits / total, fc=shade, ec=INK, lw=0.7))
        left += width
    ax.plot([0, 1], [counts[0].sum() / totals.sum()] * 2, color=INK, ls="--", lw=1.5)


def _legend(figure: Figure, rows: str) -> None:
    marks = [
        Patch(facecolor=_WITH, edgecolor=INK, label="left: with the antecedent"),
        Patch(facecolor=_WITHOUT, edgecolor=INK, label="right: without"),
        Line2D([], [], color=INK, ls="--", lw=1.5, label=f"all {rows} together"),
    ]
    figure.legend(handles=marks, loc="outside lower center", ncols=3, frameon=False)


def one_rule(
    baskets: Baskets, pairs: list[tuple[str, str]], confidence: Measure, lift: Measure
) -> Explorer:
    """The four counts behind a rule with one item on each side, and what they say."""
    baskets = [set(basket) for basket in baskets]
    named = {f"{first} and {second}": (first, second) for first, second in pairs}

    def view(figure: Figure) -> Scene:
        table, ax = figure.subplots(1, 2)
        table.imshow([[_WITH, _WITHOUT], [_EMPTY, _EMPTY]], aspect="auto")
        table.axhline(0.5, color="white", lw=3)
        table.axvline(0.5, color="white", lw=3)
        table.set(xticks=[0, 1], title=" ")
        longest = max((item for pair in pairs for item in pair), key=len)
        table.set_yticks([0, 1], [longest, f"no {longest}"])
        table.tick_params(length=0, labelsize=11)
        table.spines[:].set_visible(False)
        _frame_columns(ax, "baskets")
        ax.set_ylabel(" ")
        _legend(figure, "baskets")
        return Scene(scene, table, ax)

    def scene(table: Axes, ax: Axes, pair: str, turned: bool) -> Draw:
        first, second = named[pair][::-1] if turned else named[pair]
        table.set_xticks([0, 1], [first, f"no {first}"])
        table.set_yticks([0, 1], [second, f"no {second}"])
        table.set_title(f"Baskets, for {rule_name([first], second)}")
        ax.set_ylabel(f"height: share with {second}")

        def draw(counted: int) -> str:
            seen = baskets[:counted]
            counts = _four_counts(seen, (first,), second)
            write_counts(table, [(0, 0.07), (1, 0.07), (0, 1.07), (1, 1.07)], counts)
            _columns(ax, counts)
            both, with_first, with_second = counts[0, 0], counts[:, 0].sum(), counts[0].sum()
            if not (with_first and with_second):
                missing = second if with_first else first
                return f"These {counted} baskets hold no {missing}, so there is no lift yet."
            sure, raised = confidence(seen, (first,), second), lift(seen, (first,), second)
            ax.set_title(f"Confidence {sure:.0%}, lift {raised:.2f}")
            return (
                f"Support: {both:,} of {counted:,} baskets hold both, {both / counted:.1%}. "
                f"Confidence: {both:,} of the {with_first:,} with {first}, {sure:.1%}. "
                f"Of all baskets, {with_second / counted:.1%} hold {second}: lift {raised:.2f}."
            )

        return draw

    sizes = [size for size in (25, 50, 100, 200, 500, 1000) if size < len(baskets)]
    controls = {
        "counted": slider("Baskets counted", [*sizes, len(baskets)], len(baskets), "{:,}"),
        "pair": choice("Items", named),
        "turned": switch("Turn the rule round"),
    }
    return Explorer("The counts behind a rule", view, controls)


def within_groups(
    groups: dict[str, Baskets], pairs: list[tuple[str, str]], lift: Measure, rows: str = "baskets"
) -> Explorer:
    """One rule in all the baskets, and then in each group of them by itself."""
    groups = {name: [set(basket) for basket in group] for name, group in groups.items()}
    panels = {"All": [basket for group in groups.values() for basket in group], **groups}
    named = {rule_name([first], second): ((first,), second) for first, second in pairs}

    def view(figure: Figure) -> Draw:
        axes = figure.subplots(1, len(panels), sharey=True)
        for ax in axes:
            _frame_columns(ax, rows)
        axes[0].set_ylabel("height: share with the consequent")
        _legend(figure, rows)

        def draw(rule: str) -> str:
            parts = []
            for ax, (name, group) in zip(axes, panels.items(), strict=True):
                counts = _four_counts(group, *named[rule])
                _columns(ax, counts)
                both, with_first, with_second = counts[0, 0], counts[:, 0].sum(), counts[0].sum()
                defined = with_first and with_second
                verdict = f"lift {lift(group, *named[rule]):.2f}" if defined else "no lift"
                ax.set_title(f"{name}: {verdict}")
                without = f"{counts[0, 1]:,} of {counts[:, 1].sum():,}"
                parts.append(f"{name}: {both:,} of {with_first:,}, against {without}.")
            question = "How many have the consequent, with the antecedent and without it?"
            return " ".join([question, *parts])

        return draw

    controls = {"rule": choice("Rule", named)}
    return Explorer("One rule, group by group", view, controls, size=(9, 3.6))
