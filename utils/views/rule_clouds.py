"""Thousands of association rules at once: what thresholds keep, and what chance alone gives."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from utils.data.simulated.baskets import PLANTED, kind_of_rule
from utils.explorer import Draw, Explorer, Scene, remember, slider
from utils.views.rule_counts import Baskets, Itemset, Measure, rule_name
from utils.views.style import BLUE, GREY, INK, ORANGE, PALE, RED, dots, log_span, plural, segments

_MEASURES = ["support", "confidence", "lift"]
_KINDS: dict[str, dict[str, Any]] = {
    "real": {"color": BLUE, "marker": "D", "size": 7},
    "padded": {"color": ORANGE, "marker": "s", "size": 4},
    "chance": {"color": INK, "marker": "o", "size": 3},
}
_LIMIT: dict[str, Any] = {"color": GREY, "ls": "--", "lw": 1.2}
_FOUND: dict[str, Any] = {"color": RED, "marker": "^", "size": 9}
_RETESTED: dict[str, Any] = {"color": BLUE, "size": 8}
_LEADERS = 10


def _names(rules: pd.DataFrame) -> list[tuple[Itemset, str]]:
    return list(zip(rules["antecedent"], rules["consequent"], strict=True))


def _log_ticks(ax: Axes, axis: str, ticks: list[float], format: str) -> None:
    ax.set(**{f"{axis}scale": "log"})
    getattr(ax, f"set_{axis}ticks")(ticks, [format.format(tick) for tick in ticks])
    ax.minorticks_off()


def thresholds(rules: pd.DataFrame) -> Explorer:
    """Which of the simulated shop's rules pass three thresholds, and which planted ones fail."""
    rows = {name: row for row, name in enumerate(_names(rules))}
    kinds = np.array([kind_of_rule(*name) for name in rows])
    # Rounded, so that a confidence of exactly a half is not 0.49999999999999994.
    measures = rules[_MEASURES].to_numpy().round(10)
    points = measures[:, [0, 2]] * (100, 1)
    planted = [(antecedent, consequent) for antecedent, consequent, _ in PLANTED]

    def view(figure: Figure) -> Draw:
        ax, verdicts = figure.subplots(1, 2, width_ratios=[5, 2])
        dots(ax, points, 3, color=PALE, label="dropped")
        _log_ticks(ax, "x", [0.5, 1, 2, 5, 10, 20], "{:g}%")
        _log_ticks(ax, "y", [0.5, 1, 2, 5, 10, 20], "{:g}")
        ax.set(xlabel="support (log scale)", ylabel="lift (log scale)", title=" ")
        for kind, look in _KINDS.items():
            dots(ax, [], label=kind, **look)
        ax.plot([], [], label="minimum support and lift", **_LIMIT)
        figure.legend(loc="outside lower left", ncols=5, frameon=False, markerscale=1.3)
        verdicts.set(ylim=(len(planted) - 0.4, -0.6), xlim=(0, 1), title="The planted rules")
        verdicts.axis("off")
        for row, name in enumerate(planted):
            verdicts.text(0, row - 0.1, rule_name(*name))

        def draw(min_support: float, min_confidence: float, min_lift: float) -> str:
            passes = measures >= (min_support, min_confidence, min_lift)
            kept = passes.all(axis=1)
            for kind in ("padded", "chance", "real"):  # so that the luckiest are not hidden
                dots(ax, points[kept & (kinds == kind)], **_KINDS[kind])
            corner = max(min_lift, ax.get_ylim()[0])
            edge = [100 * min_support] * 2 + [ax.get_xlim()[1]], [ax.get_ylim()[1], corner, corner]
            ax.plot(*edge, **_LIMIT)
            ax.set_title(f"{kept.sum():,} of {plural(len(kinds), 'rule')} kept")
            found = 0
            for row, name in enumerate(planted):
                tests = passes[rows[name]] if name in rows else [False, True, True]
                failed = [measure for measure, ok in zip(_MEASURES, tests, strict=True) if not ok]
                found += not failed
                verdict = f"✗ {', '.join(failed)}" if failed else "✓ kept"
                verdicts.text(0, row + 0.27, verdict, color=RED if failed else BLUE, size=10)
            real, padded, chance = ((kept & (kinds == kind)).sum() for kind in _KINDS)
            return (
                f"Kept: {real} real, {padded:,} padded and {chance:,} chance rules. "
                f"{found} of the {len(planted)} planted rules got through."
            )

        return draw

    controls = {
        "min_support": slider("Support", [0.005, 0.01, 0.015, 0.03, 0.05, 0.1], 0.01, "≥ {:.1%}"),
        "min_confidence": slider("Confidence", np.arange(10) / 10, 0.7, "≥ {:.0%}"),
        "min_lift": slider("Lift", [0, 1, 1.2, 1.5, 2, 3, 5, 10], 0, "≥ {:g}"),
    }
    return Explorer("Three thresholds", view, controls, size=(9, 4.2))


def by_chance(
    table: pd.DataFrame,
    shuffled: Callable[[pd.DataFrame, int], Baskets],
    mine: Callable[[Baskets, float], pd.DataFrame],
    lift: Measure,
) -> Explorer:
    """The rules of shuffled baskets, and how the best of them fare on a second shuffle."""
    table, floors = table.copy(), [5, 7, 10, 15, 20, 30, 50, 100]

    @remember
    def run(seed: int) -> tuple[np.ndarray, dict[int, pd.DataFrame]]:
        """Every rule's count and lift, and for each floor the best rules that reach it."""
        rules = mine(shuffled(table.copy(), seed), floors[0] / len(table)).round(10)
        rules["baskets"] = (rules["support"] * len(table)).round()
        rules = rules.sort_values("lift", ascending=False, kind="stable")
        fresh = shuffled(table.copy(), seed + 100)
        leaders = {}
        for floor in floors:
            best = rules[rules["baskets"] >= floor].head(_LEADERS)
            leaders[floor] = best.assign(again=[lift(fresh, *name) for name in _names(best)])
        return rules[["baskets", "lift"]].to_numpy(), leaders

    def view(figure: Figure) -> Scene:
        ax, retest = figure.subplots(1, 2, width_ratios=[4, 3], sharey=True)
        _log_ticks(ax, "x", [5, 10, 20, 50, 100, 200, 500], "{:g}")
        ax.set(xlabel="baskets that hold the whole rule (log scale)", ylabel="lift", title=" ")
        ax.set_ylim(0, 20)  # room for 17.5
        retest.set(xlim=(0.5, _LEADERS + 0.5), xticks=range(1, _LEADERS + 1), xlabel="rank")
        retest.set_title(f"The top {_LEADERS}, measured again")
        retest.axhline(1, color=INK, lw=1, label="the true lift, 1")
        dots(retest, [], label="where the rule was found", **_FOUND)
        dots(retest, [], label="in a second shuffle", **_RETESTED)
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
        return Scene(scene, ax, retest)

    def scene(ax: Axes, retest: Axes, seed: int) -> Draw:
        points, leaders = run(seed)
        ax.set(xlim=log_span(points[:, 0]), ylim=(-0.3, 1.06 * points[:, 1].max()))
        ax.set_title(f"{plural(len(points), 'rule')} in shuffled baskets")
        dots(ax, points, 3, color=GREY)
        ax.axhline(1, color=INK, lw=1)

        def draw(floor: int) -> str:
            best = leaders[floor]
            counts, first, second = (best[name] for name in ("baskets", "lift", "again"))
            ax.axvspan(ax.get_xlim()[0], 0.95 * floor, color="white", alpha=0.75, lw=0, zorder=2.5)
            ax.axvline(0.95 * floor, color=INK, ls="--", lw=1, zorder=3)
            dots(ax, np.column_stack([counts, first]), zorder=4, **_FOUND)
            ranks = np.arange(1, len(best) + 1)
            starts, ends = (np.column_stack([ranks, lifts]) for lifts in (first, second))
            segments(retest, starts, ends, color=GREY, lw=1.5)
            dots(retest, starts, **_FOUND)
            dots(retest, ends, **_RETESTED)
            lifts = points[points[:, 0] >= floor, 1]
            return (
                f"Of {len(lifts):,} rules on {floor} baskets or more, {(lifts >= 2).sum()} reach "
                f"lift 2. The winner is {rule_name(*_names(best)[0])}. The top {len(best)} average "
                f"{first.mean():.1f} here, and {second.mean():.1f} in a second shuffle."
            )

        return draw

    controls = {
        "floor": slider("Fewest baskets", floors),
        "seed": slider("Shuffle", range(1, 4)),
    }
    return Explorer("Rules from nothing", view, controls, size=(9, 4))
