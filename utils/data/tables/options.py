"""The arguments of `read_table`, checked. docs/reading-tables.md says what each one does."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from utils.data.tables.messages import TableError, listing, named


@dataclass(frozen=True)
class Options:
    sheet: str | None = None
    encoding: str | None = None
    sep: str | None = None
    quotes: bool = True
    header_row: int | None = None
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    long_rows: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    missing: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()

    def plus(self, argument: str, *values: object) -> str:
        """A list argument as the user should type it: what it already holds, and `values`."""
        return f"{argument}={list(dict.fromkeys([*getattr(self, argument), *values]))!r}"

    def check_columns(self, names: list[str]) -> None:
        asked = [*self.text, *self.numbers, *self.dates]
        if unknown := [name for name in asked if name not in names]:
            raise TableError(
                f"The table has no {named('column', unknown)}. It has {listing(names, 30)}."
            )
        if twice := {name for name in asked if asked.count(name) > 1}:
            raise TableError(
                f"Name {named('column', sorted(twice))} in only one of text, numbers and dates."
            )


def _is_encoding(value: Any) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=value)
    except (LookupError, TypeError, ValueError):
        return False
    return True


def _is_separator(value: Any) -> bool:
    return value in list("\t !#$%&*/:;,@^|~\x1f")


def _is_row(value: Any, least: int = 1) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _is_word(value: Any) -> bool:
    return isinstance(value, str | Real)


def _word(value: Any) -> str:
    return str(value).strip()


type Rule = tuple[
    Callable[[Any], bool], Callable[[Any], Any], str
]  # check, conversion, expectation
TRUTH: Rule = (lambda value: value in (True, False), bool, "True or False")
ROWS: Rule = (_is_row, int, "a list of row numbers, counted from 1")
COLUMNS: Rule = (_is_word, _word, "a list of column names")
RULES: dict[str, Rule] = {
    "sheet": (_is_word, str, "a sheet's name"),
    "encoding": (_is_encoding, str, "the name of an encoding, such as 'cp1252'"),
    "sep": (_is_separator, str, "one separator, such as ',', ';' or '\\t'"),
    "quotes": TRUTH,
    "header_row": (lambda value: _is_row(value, 0), int, "a row number, or 0 for no header"),
    "skip_rows": ROWS,
    "keep_rows": ROWS,
    "long_rows": (lambda value: value in ("skip", "keep"), str, "'skip' or 'keep'"),
    "decimal": (lambda value: value in (".", ","), str, "'.' or ','"),
    "dayfirst": TRUTH,
    "missing": (_is_word, _word, "a list of the values that mean a gap"),
    "text": COLUMNS,
    "numbers": COLUMNS,
    "dates": COLUMNS,
}


def checked(arguments: dict[str, Any]) -> Options:
    settled: dict[str, Any] = {}
    for name, value in arguments.items():
        if name not in RULES:
            raise TableError(f"There is no argument {name!r}. There are: {', '.join(RULES)}.")
        if value is None:
            continue
        is_valid, convert, expected = RULES[name]
        takes_list = getattr(Options, name) == ()
        is_list = takes_list and isinstance(value, Iterable) and not isinstance(value, str)
        items = list(value) if is_list else [value]
        if not all(map(is_valid, items)):
            raise TableError(f"{name} must be {expected}, not {value!r}.")
        settled[name] = tuple(dict.fromkeys(map(convert, items))) if takes_list else convert(value)
    return Options(**settled)
