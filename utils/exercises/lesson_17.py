"""Checks for lesson 17, association rules."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np

from utils.data import load
from utils.data.simulated.baskets import kind_of_rule
from utils.exercises.checking import Wrong
from utils.exercises.comparing import compare, compare_value, number

type Baskets = list[set[str]]
type Itemset = tuple[str, ...]

_WANTED = [("pasta", "pesto"), ("gin", "tonic"), ("flour", "eggs")]
_WEEKS, _GOOD_WEEKS = range(1000, 1020), 18


def _count(baskets: Baskets, *items: str) -> int:
    return sum(basket.issuperset(items) for basket in baskets)


def _share(baskets: Baskets, given: Itemset, item: str) -> float:
    return _count(baskets, *given, item) / _count(baskets, *given)


def _cases() -> list[tuple[Baskets, Itemset, str]]:
    """Five baskets to follow by hand, then rules of one to three items in larger shops."""
    few = [{"tea", "jam"}, {"tea", "jam"}, {"tea"}, {"rice"}, {"rice"}]
    cases: list[tuple[Baskets, Itemset, str]] = [(few, ("tea",), "jam")]
    rng, items = np.random.default_rng(17), ["bread", "eggs", "jam", "tea"]
    for size in (1, 2, 2, 2, 3, 3, 3, 3):
        rows = rng.random((60, len(items))) < 0.6
        baskets = [{item for item, held in zip(items, row, strict=True) if held} for row in rows]
        cases.append((baskets, tuple(items[:size]), "tea"))
    return cases


def exercise_1(answer: Any) -> str:
    compare_value(
        answer,
        [0.15, 0.6, 0.8],
        "Give [support, confidence, lift], as decimals such as 0.25. Each starts from the 30.",
        {
            "That confidence is for coffee → tea. Divide by the tea baskets.": [0.15, 0.2, 0.8],
            "A rule's support counts the baskets that hold both sides.": [0.25, 0.6, 0.8],
            "Support is a share: divide the count by all 200 baskets.": [30, 0.6, 0.8],
            "The lift is upside down: the confidence goes on top.": [0.15, 0.6, 1.25],
            "For the lift, divide by the support of the consequent, coffee.": [0.15, 0.6, 2.4],
            "Give the shares as decimals, not as percentages.": [15, 60, 0.8],
        },
        tolerance=0.01,
    )
    return "Most tea buyers take coffee, and yet they take it less often than other people do."


def exercise_2(answer: Any) -> str:
    def expected(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
        return _count(baskets, *antecedent) * _count(baskets, consequent) / len(baskets)

    def extra(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
        return _count(baskets, *antecedent, consequent) - expected(baskets, antecedent, consequent)

    compare(
        answer,
        extra,
        _cases(),
        {
            "That is a share of the baskets. Multiply by their number.": (
                lambda b, a, c: extra(b, a, c) / len(b)
            ),
            "The sign is reversed: take the expected number from the actual one.": (
                lambda b, a, c: -extra(b, a, c)
            ),
            "That is the number expected. Take it from the number that hold both sides.": expected,
            "That is the lift, a ratio. We want a difference.": (
                lambda b, a, c: _count(b, *a, c) / expected(b, a, c)
            ),
        },
    )
    return 'Compare extra_baskets(baskets, ("gin",), "tonic") with the same for pasta and pesto.'


def exercise_3(answer: Any) -> str:
    if isinstance(answer, str) or not isinstance(answer, Iterable):
        raise Wrong('Give a list of triples, such as ["ABE", "BCE"].')
    triples = {"".join(sorted("".join(triple).upper())) for triple in answer}
    pairs = {"AB", "AC", "AD", "BC", "BD", "CE", "DE"}
    for triple in sorted(triples):
        if len(triple) != 3 or len(set(triple) & set("ABCDE")) != 3:
            raise Wrong(f"{triple} is not three different letters from A to E.")
        for pair in map("".join, combinations(triple, 2)):
            if pair not in pairs:
                raise Wrong(f"{triple} is pruned: it contains {pair}, which is not frequent.")
    if triples != {"ABC", "ABD"}:
        raise Wrong("A triple is missing. Look for any whose three pairs are all on the list.")
    return "Two of the ten triples are left. Only counting can tell whether they are frequent."


def exercise_4(answer: Any) -> str:
    def rivals(baskets: Baskets, antecedent: Itemset, item: str, sizes: range) -> list[float]:
        return [_share(baskets, part, item) for k in sizes for part in combinations(antecedent, k)]

    def gain(baskets: Baskets, antecedent: Itemset, item: str, sizes: range) -> float:
        best = max(rivals(baskets, antecedent, item, sizes), default=0)
        return _share(baskets, antecedent, item) - best

    few = [{"bread", "jam", "tea"}, {"bread", "jam"}, {"bread"}, {"jam"}, {"tea"}, {"tea"}]
    cases = [(few, ("bread", "jam"), "tea"), *_cases()]
    mistakes = {
        "The rule is competing with itself. A rival must be shorter.": (
            lambda b, a, c: gain(b, a, c, range(len(a) + 1))
        ),
        "You left out the empty antecedent: sizes start at 0.": (
            lambda b, a, c: gain(b, a, c, range(1, len(a)))
        ),
        "You dropped only one item at a time. Try every shorter size.": (
            lambda b, a, c: gain(b, a, c, range(len(a) - 1, len(a)))
        ),
        "You compared with the weakest rival. The rule must beat the best.": (
            lambda b, a, c: _share(b, a, c) - min(rivals(b, a, c, range(len(a))))
        ),
    }
    # Longer rules first: on one item, code that forgets the empty rival only crashes.
    for some in ([case for case in cases if len(case[1]) > 1], cases):
        compare(answer, lambda b, a, c: gain(b, a, c, range(len(a))), some, mistakes)
    return 'Try it on ("eggs", "flour") → "sugar", and then add "milk" to the antecedent.'


def _report(seed: int, limits: list[float]) -> set[tuple[str, str]]:
    """One week's rules with an item on each side that reach the three limits."""
    table = load("baskets", seed=seed).drop(columns="sunny")
    bought = table.to_numpy(dtype=float)
    both = bought.T @ bought
    alone = both.diagonal()
    measures = both / len(table), both / alone[:, None], len(table) * both / np.outer(alone, alone)
    passes = (np.stack(measures, axis=-1) >= limits).all(axis=-1)
    items = list(table)
    return {(str(items[i]), str(items[j])) for i, j in np.argwhere(passes) if i != j}


def exercise_5(answer: Any) -> str:
    if np.shape(answer) != (3,):
        raise Wrong("Give three numbers: [minimum support, minimum confidence, minimum lift].")
    limits = [number(limit) for limit in answer]
    if max(limits[:2]) > 1:
        raise Wrong("Support and confidence are shares, from 0 to 1: write 5% as 0.05.")
    faults: Counter[str] = Counter()
    good = 0
    for seed in _WEEKS:
        report = _report(seed, limits)
        found = [f"{a} → {c} was lost" for a, c in _WANTED if (a, c) not in report]
        if any(kind_of_rule([a], c) == "chance" for a, c in report):
            found.append("chance rules passed")
        faults.update(found)
        good += not found
    result = f"The report was right in {good} of {len(_WEEKS)} new weeks"
    if good < _GOOD_WEEKS:
        reasons = "; ".join(f"{fault} in {weeks}" for fault, weeks in faults.most_common())
        raise Wrong(f"{result}: {reasons}.")
    return f"{result}. Now write your defence."
