"""Apriori's walk through every itemset of a few items. The algorithm is the lesson's."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from utils.explorer import Draw, Explorer, remember, slider
from utils.views.counts import write_counts
from utils.views.rule_counts import Baskets, Itemset
from utils.views.style import BLUE, INK, PALE, RED, dots, plural, segments, tint

type Levels = list[dict[Itemset, float]]
type Places = dict[Itemset, tuple[float, float]]

_LOOKS: dict[str, dict[str, Any]] = {
    "candidate": {"marker": "o", "color": "white", "markeredgecolor": INK},
    "frequent": {"marker": "o", "color": tint(BLUE, 0.35), "markeredgecolor": BLUE},
    "too rare": {"marker": "s", "color": tint(RED, 0.3), "markeredgecolor": RED},
    "pruned, never counted": {"marker": "x", "color": RED, "markeredgecolor": RED},
}


def _initials(itemset: Itemset) -> str:
    return "".join(item[0].upper() for item in itemset)


def _places(items: list[str]) -> Places:
    """One row for each size of itemset."""
    places: Places = {}
    for size in range(1, len(items) + 1):
        row = list(combinations(items, size))
        places |= {itemset: ((i + 0.5) / len(row), float(size)) for i, itemset in enumerate(row)}
    return places


def _links(ax: Axes, places: Places, smaller: list[Itemset], **style: Any) -> None:
    """A line from each of these itemsets to every itemset that adds one item to it."""
    ends = [
        (*places[itemset], *places[larger])
        for itemset in smaller
        for larger in places
        if len(larger) == len(itemset) + 1 and set(itemset) < set(larger)
    ]
    lines = np.reshape(ends, (-1, 4))
    segments(ax, lines[:, :2] + (0, 0.22), lines[:, 2:] - (0, 0.47), **style)


def level_by_level(baskets: Baskets, apriori: Callable[[Baskets, float], Levels]) -> Explorer:
    """Each level takes two half-steps: its candidates are proposed, and then they are counted."""
    baskets = [set(basket) for basket in baskets]
    items = sorted(set().union(*baskets))
    places = _places(items)

    @remember
    def run(min_support: float) -> Levels:
        return apriori([set(basket) for basket in baskets], min_support)

    def view(figure: Figure) -> Draw:
        ax = figure.subplots()
        sizes = range(1, len(items) + 1)
        ax.set(xlim=(0, 1), ylim=(len(items) + 0.3, 0.5), xticks=[])
        ax.set_yticks(sizes, [f"level {size}" for size in sizes])
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        ax.set_title("    ".join(f"{_initials((item,))}: {item}" for item in items))
        _links(ax, places, list(places), color=PALE, lw=0.8)
        dots(ax, list(places.values()), 6, color=PALE, label="not reached yet")
        for itemset, (x, y) in places.items():
            ax.text(x, y - 0.25, _initials(itemset), ha="center", size=10)
        for name, look in _LOOKS.items():
            dots(ax, [], 10, markeredgewidth=1.5, label=name, **look)
        figure.legend(loc="outside lower center", ncols=len(_LOOKS) + 1, frameon=False)

        def draw(step: int, min_support: float) -> str:
            levels = run(min_support)
            counted = {i: share for level in levels[: step // 2] for i, share in level.items()}
            waiting = list(levels[step // 2]) if step % 2 else []
            rare = [itemset for itemset, share in counted.items() if share < min_support]
            pruned = [
                itemset
                for itemset in places
                if not any(itemset in level for level in levels)
                and any(set(part) < set(itemset) for part in rare)
            ]
            frequent = [itemset for itemset in counted if itemset not in rare]
            _links(ax, places, rare, color=RED, lw=1.2)
            for group, look in zip((waiting, frequent, rare, pruned), _LOOKS.values(), strict=True):
                size = 11 if group is pruned else 22
                dots(ax, [places[itemset] for itemset in group], size, markeredgewidth=2, **look)
            spots = np.reshape([places[itemset] for itemset in counted], (-1, 2)) + (0, 0.11)
            write_counts(ax, spots, [round(share * len(baskets)) for share in counted.values()])

            level = (step + 1) // 2
            if waiting:
                possible = sum(len(itemset) == level for itemset in places)
                return f"Level {level}: {len(waiting)} of its {possible} itemsets must be counted."
            passed = sum(len(itemset) == level for itemset in frequent)
            ending = "Done" if level == len(levels) else "So far"
            return (
                f"Level {level}: {passed} of {plural(len(levels[level - 1]), 'candidate')} reached "
                f"{min_support:.0%} of the baskets. {ending}: {len(counted)} of the {len(places)} "
                f"itemsets counted, {len(frequent)} frequent, and {len(pruned)} pruned."
            )

        return draw

    controls = {
        "step": slider("Half-step", range(1, 2 * len(items) + 1), 4),
        "min_support": slider("Minimum support", np.arange(1, 8) / 10, 0.3, "{:.0%}"),
    }
    return Explorer(
        "Apriori, level by level",
        view,
        controls,
        size=(9, 4.8),
        play="step",
        seconds=1.5,
        last_step=lambda min_support: 2 * len(run(min_support)),
    )
