"""Checks for lesson 18, your own data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from utils.exercises.checking import Wrong
from utils.exercises.comparing import compare, run, same

_HOTEL_NUMBERS = {"nights", "days_ahead", "earlier_cancellations"}
_HOTEL_CATEGORIES = {"room", "booked_by"}
_HOTEL_LEFT_OUT = {
    "cancelled": "cancelled is the target, and a target is never a feature.",
    "minibar_eur": "When is minibar_eur known? A guest with a bill did not cancel, so it leaks.",
    "booking_no": "booking_no is an identifier: it names a booking, and does not describe it.",
    "currency": "currency is a constant, so it tells no two bookings apart.",
}


def exercise_1(answer: Any) -> str:
    rng = np.random.default_rng(1)
    for size in (12, 60):
        orders = rng.integers(0, size // 2, size)
        lines = pd.DataFrame(
            {
                "customer": np.array(["Pau", "Ada", "Noa", "Leo"])[orders % 4],
                "order": 100 + orders,
                "quantity": rng.integers(1, 6, size),
                "price": rng.integers(2, 40, size) / 2,
            }
        )
        _judge_customers(run(answer, lines), lines)
    return "The days since each customer's last order would make a good third feature."


def _judge_customers(got: Any, lines: pd.DataFrame) -> None:
    if not isinstance(got, pd.DataFrame):
        raise Wrong("Return a DataFrame, with the columns customer, orders and spent.")
    if "customer" in got.index.names and "customer" not in got:
        raise Wrong(
            "The customers are in the index. End with .reset_index() to make them a column."
        )
    if missing := [name for name in ("customer", "orders", "spent") if name not in got]:
        raise Wrong(f"Your table has no column named {missing[0]}.")
    grouped = lines.assign(value=lines["quantity"] * lines["price"]).groupby("customer")
    if sorted(got["customer"]) != list(grouped.groups):
        raise Wrong("There should be exactly one row for each customer.")
    got = got.set_index("customer").sort_index()
    if same(got["orders"], grouped.size()):
        raise Wrong("That counts lines, and an order can have several. Count the different orders.")
    if not same(got["orders"], grouped["order"].nunique()):
        raise Wrong("orders should be the number of different values of order for that customer.")
    if same(got["spent"], grouped["price"].sum()):
        raise Wrong("price is for one item. Multiply it by the quantity before you add up.")
    if not same(got["spent"], grouped["value"].sum()):
        raise Wrong("spent should be the sum of quantity × price over that customer's lines.")


def exercise_2(answer: Any) -> str:
    rng = np.random.default_rng(2)
    cases = [(np.array([1, 2, np.nan, 7]), np.array([np.nan, 9, 12]))]
    for size in (20, 45):
        training, test = rng.lognormal(1, 1, size), rng.lognormal(2, 1, size // 2)
        training[::6], test[::4] = np.nan, np.nan
        cases.append((training, test))

    def prepared(
        test: np.ndarray,
        fill_from: np.ndarray,
        scale_from: np.ndarray,
        middle: Callable[..., Any] = np.nanmedian,
        ddof: int = 0,
    ) -> np.ndarray:
        filled, basis = (np.nan_to_num(v, nan=middle(fill_from)) for v in (test, scale_from))
        return (filled - basis.mean()) / basis.std(ddof=ddof)

    compare(
        answer,
        lambda training, test: prepared(test, training, training),
        cases,
        {
            "You learnt everything from the test values. Learn it from the training values.": (
                lambda _, test: prepared(test, test, test)
            ),
            "The median is right, but the mean and deviation are the test's own: a leak.": (
                lambda training, test: prepared(test, training, test)
            ),
            "You learnt from both arrays together, so the test values leaked in.": (
                lambda training, test: prepared(
                    test, np.append(training, test), np.append(training, test)
                )
            ),
            "You filled the gaps with the mean. Use the median.": (
                lambda training, test: prepared(test, training, training, np.nanmean)
            ),
            "Nearly: divide by n for the standard deviation, as NumPy and scikit-learn do.": (
                lambda training, test: prepared(test, training, training, ddof=1)
            ),
            "Nearly: fill the training gaps before you take the mean and the deviation.": (
                lambda training, test: (
                    (np.nan_to_num(test, nan=np.nanmedian(training)) - np.nanmean(training))
                    / np.nanstd(training)
                )
            ),
        },
    )
    return "That is what fit on the training rows and transform on the test rows do."


def exercise_3(answer: Any) -> str:
    lists = isinstance(answer, dict) and all(
        isinstance(names, list | tuple | set) for names in answer.values()
    )
    if not lists or set(answer) != {"numbers", "categories"}:
        raise Wrong('Give two lists of names: {"numbers": [...], "categories": [...]}.')
    numbers, categories = set(answer["numbers"]), set(answer["categories"])
    used, useful = numbers | categories, _HOTEL_NUMBERS | _HOTEL_CATEGORIES
    if unknown := sorted(used - useful - set(_HOTEL_LEFT_OUT), key=str):
        raise Wrong(f"The hotel's table has no column {unknown[0]!r}.")
    for name, why_not in _HOTEL_LEFT_OUT.items():
        if name in used:
            raise Wrong(why_not)
    if codes := sorted(numbers & _HOTEL_CATEGORIES):
        raise Wrong(f"Does an average of {codes[0]} make sense? Its values only name things.")
    if amounts := sorted(categories & _HOTEL_NUMBERS):
        raise Wrong(
            f"{amounts[0]} is an amount. As categories, 2 would be no nearer to 3 than to 9."
        )
    if unused := sorted(useful - used):
        raise Wrong(f"{unused[0]} describes the booking, and is known when it is made. Use it.")
    return "No rule about values or names could spot the minibar. That took knowing hotels."
