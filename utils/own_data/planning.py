"""From the defaults and the student's choices to a plan: a dictionary that the lesson obeys."""

import difflib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from utils.data.tables import TableError
from utils.own_data import columns
from utils.own_data.columns import CATEGORY, LEFT_OUT, NUMBER, TARGET, Role, kind, known
from utils.own_data.reports import Caution, listed, quoted, rounded
from utils.views.style import plural

TAILS = ("as is", "log", "soft log")
GAP = "(gap)"
_SCALINGS, _STRATEGIES = ("standard", "robust", "none"), ("median", "mean")


@dataclass(frozen=True)
class Choices:
    target: str | None = None
    only: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    numbers: Sequence[str] = ()
    categories: Sequence[str] = ()
    gaps: str = "median"
    fill: Mapping[str, Any] = field(default_factory=dict)
    tails: Mapping[str, str] = field(default_factory=dict)
    scaling: str = "standard"
    most_categories: int = columns.FEW_VALUES
    gamma: float = 0.5


class Planned(NamedTuple):
    plan: dict[str, Any]
    roles: dict[str, Role]
    treatments: dict[str, str]
    target: str | None

    @property
    def numbers(self) -> list[str]:
        """In the order of the prepared points' columns."""
        return [name for tail in TAILS for name in self.plan[tail]]

    @property
    def features(self) -> list[str]:
        return [name for name, (role, _) in self.roles.items() if role in (NUMBER, CATEGORY)]

    def table(self) -> pd.DataFrame:
        rows = [
            (name, role, self.treatments[name], why) for name, (role, why) in self.roles.items()
        ]
        return pd.DataFrame(rows, columns=["column", "used as", "treatment", "why"])


def make_plan(table: pd.DataFrame, choices: Choices) -> Planned:
    _check(table, choices)
    roles = {name: _role(table, name, choices) for name in table.columns}
    numbers = [name for name, (role, _) in roles.items() if role == NUMBER]
    named = {*choices.numbers, *choices.only, *choices.fill, *choices.tails}
    copies = columns.near_copies(table[numbers])
    roles |= {name: role for name, role in copies.items() if name not in named}
    plan: dict[str, Any] = {key: [] for key in (*TAILS, "categories")}
    plan |= {"fill": {}, "gaps": choices.gaps, "scaling": choices.scaling}
    plan |= {"most categories": int(choices.most_categories), "gamma": float(choices.gamma)}
    treatments = dict.fromkeys(table.columns, "")
    for name, (role, _) in roles.items():
        if role in (NUMBER, CATEGORY):
            treat = _plan_number if role == NUMBER else _plan_category
            treatments[name] = "; ".join(treat(table[name], choices, plan))
    planned = Planned(plan, roles, treatments, choices.target)
    if not planned.features:
        reasons = [f"{quoted(name)} is {role} ({why})" for name, (role, why) in roles.items()]
        raise TableError(
            f"No column is left to use as a feature: {'; '.join(reasons[:6])}. "
            "To use one all the same, list it in numbers or in categories."
        )
    return planned


def shared_identifiers(table: pd.DataFrame, planned: Planned) -> list[Caution]:
    """A sign that a row is not the thing that the student is asking about."""
    names = [name for name, (_, why) in planned.roles.items() if columns.IDENTIFIER in why]
    shared = [name for name in names if table[name].nunique() < table[name].count() / 2]
    advice = (
        f"Many rows share a value of {listed(shared)}. If your question is about those, and not "
        "about single rows, gather the rows in reshape first."
    )
    return [Caution(advice)] if shared else []


def _role(table: pd.DataFrame, name: str, choices: Choices) -> Role:
    column = table[name]
    if name == choices.target:
        return Role(TARGET, "never a feature")
    if name in choices.leave_out:
        return Role(LEFT_OUT, "your choice")
    if name in choices.categories:
        return Role(CATEGORY, "your choice")
    if name in choices.numbers:
        if kind(column) not in ("number", "yes or no") or known(column).empty:
            raise TableError(f"{quoted(name)} holds no numbers. Make numbers of it in reshape.")
        return Role(NUMBER, "your choice")
    if choices.only and name not in choices.only:
        return Role(LEFT_OUT, "not in only")
    role = columns.default_role(column)
    if role.role != LEFT_OUT and choices.target and _alike(column, table[choices.target]):
        return Role(LEFT_OUT, "the target under another name")
    return role


def _alike(column: pd.Series, target: pd.Series) -> bool:
    """Each value of one goes with one value of the other, and not because all are different."""
    if column.head(1000).nunique(dropna=False) != target.head(1000).nunique(dropna=False):
        return False
    pairs = pd.DataFrame({"column": column, "target": target}).dropna(subset="target")
    different = pairs.drop_duplicates()
    one_to_one = different["column"].is_unique and different["target"].is_unique
    return column.equals(target) or (one_to_one and 1 < len(different) <= len(pairs) / 5)


def _plan_number(column: pd.Series, choices: Choices, plan: dict[str, Any]) -> Iterable[str]:
    name, values = str(column.name), known(column).astype(float)
    gaps, filler = len(column) - len(values), f"the {choices.gaps}"
    if name in choices.fill:
        value = choices.fill[name]
        if not _is_number(value):
            raise TableError(f"{quoted(name)} holds numbers, so fill its gaps with a number.")
        plan["fill"][name], filler = float(value), rounded(value)
        values = pd.concat([values, pd.Series(float(value), range(gaps))], ignore_index=True)
    if gaps:
        yield f"{plural(gaps, 'gap')} → {filler}"
    tail = choices.tails.get(name) or columns.default_tail(values)
    if tail == "log" and values.min() <= 0:
        raise TableError(
            f"{quoted(name)} goes down to {rounded(values.min())}, and only a number above 0 has "
            'a logarithm. Give it "soft log" in tails.'
        )
    plan[tail].append(name)
    if tail != "as is":
        yield tail
    yield {"standard": "standardised", "robust": "robust scaling", "none": "not scaled"}[
        choices.scaling
    ]


def _plan_category(column: pd.Series, choices: Choices, plan: dict[str, Any]) -> Iterable[str]:
    name, gaps = str(column.name), int(column.isna().sum())
    plan["categories"].append(name)
    plan["fill"][name] = str(choices.fill.get(name, GAP))
    if gaps:
        yield f"{plural(gaps, 'gap')} → {quoted(plan['fill'][name])}"
    count, most = column.nunique(dropna=False), choices.most_categories
    yield "one-hot" if count <= most else f"one-hot, the rarest {count - most + 1:,} as one"


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _check(table: pd.DataFrame, choices: Choices) -> None:
    for argument in ("only", "leave_out", "numbers", "categories", "fill", "tails"):
        names = getattr(choices, argument)
        by_column = argument in ("fill", "tails")
        if not isinstance(names, Mapping if by_column else list | tuple | set):
            form = '{"name": …}' if by_column else '["name", "another"]'
            raise TableError(f"Write {argument} like this: {argument}={form}.")
        for name in names:
            _check_name(table, name, argument)
    if choices.target is not None:
        _check_name(table, choices.target, "target")
    if both := sorted(set(choices.numbers) & set(choices.categories)):
        raise TableError(f"{quoted(both[0])} is in both numbers and categories. Keep one.")
    for argument, value, options in (
        ("scaling", choices.scaling, _SCALINGS),
        ("gaps", choices.gaps, _STRATEGIES),
        *(("tails", tail, TAILS) for tail in choices.tails.values()),
    ):
        if value not in options:
            raise TableError(
                f"{argument} cannot be {quoted(value)}. Choose from {listed(options)}."
            )
    if not _is_number(choices.gamma) or choices.gamma <= 0:
        raise TableError("gamma must be a number above 0.")
    if choices.most_categories not in range(2, 51):
        raise TableError("most_categories must be a whole number from 2 to 50.")


def _check_name(table: pd.DataFrame, name: object, argument: str) -> None:
    if not isinstance(name, str) or name not in table.columns:
        closest = difflib.get_close_matches(str(name), table.columns, n=1)
        offer = f"Did you mean {quoted(closest[0])}?" if closest else ""
        raise TableError(
            f"{argument} names {quoted(name)}, and there is no such column. "
            + (offer or f"The columns are {listed(table.columns)}.")
        )
