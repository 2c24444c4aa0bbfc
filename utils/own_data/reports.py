"""Sentences, tables and code for a cell's output, in which a user's text stays text."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from utils.views.lettering import short

_LONGEST_CELL, _MOST_NAMED = 90, 6
_SCROLLS = "max-height: 560px; overflow: auto"


class Code(str):
    """Shown as it is, line by line."""


class Caution(str):
    """A sentence that must not be missed."""


@dataclass(frozen=True)
class Shaded:
    """A table with a number from -1 to 1 for each cell, which shows as blue or orange."""

    table: pd.DataFrame
    shades: np.ndarray


type Part = str | pd.DataFrame | Shaded


class Report:
    def __init__(self, *parts: Part) -> None:
        self.parts = parts

    def __repr__(self) -> str:
        return "\n".join(map(_as_text, self.parts))

    def _repr_html_(self) -> str:
        body = "".join(map(_as_html, self.parts))
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def escaped(text: object) -> str:
    """A dollar sign in an element of its own cannot pair with another to make a formula."""
    return html.escape(str(text)).replace("$", "<span>$</span>")


def quoted(name: object) -> str:
    return f"“{short(name, 40)}”"


def listed(names: Iterable[object]) -> str:
    """A few names for a sentence."""
    every = [quoted(name) for name in names]
    more = f" and {len(every) - _MOST_NAMED:,} more" if len(every) > _MOST_NAMED else ""
    return ", ".join(every[:_MOST_NAMED]) + more


def rounded(value: Any) -> str:
    """A value for reading: to four figures, or in whole units where that is as short."""
    if pd.isna(value):
        return "(gap)"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        return str(value)
    value = float(value)
    if 1e9 <= abs(value) < 1e13:
        return f"{value / 1e9:.4g} billion"
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:z.4g}"


def _rows(table: pd.DataFrame) -> list[list[str]]:
    """The header and then the rows. Neither depends on pandas' way of printing."""
    rows: list[Iterable[object]] = [table.columns, *table.itertuples(index=False)]
    return [[short(cell, _LONGEST_CELL) for cell in row] for row in rows]


def _as_text(part: Part) -> str:
    if isinstance(part, str):
        return part
    rows = _rows(part.table if isinstance(part, Shaded) else part)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _as_html(part: Part) -> str:
    if isinstance(part, Code):
        return f'<pre style="{_SCROLLS}; margin: 8px 0">{escaped(part)}</pre>'
    if isinstance(part, str):
        bar = "border-left: 5px solid #e69f00; padding: 4px 10px" * isinstance(part, Caution)
        return f'<p style="margin: 6px 0; {bar}">{escaped(part)}</p>'
    if not isinstance(part, Shaded):
        part = Shaded(part, np.zeros(part.shape))
    header, *rows = _rows(part.table)
    head = "".join(f'<th style="text-align: left">{escaped(name)}</th>' for name in header)
    body = "".join(
        f"<tr>{''.join(map(_cell, row, shades))}</tr>"
        for row, shades in zip(rows, part.shades, strict=True)
    )
    table = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    look = 'class="dataframe" style="table-layout: auto; margin: 4px 0"'
    return f'<div style="{_SCROLLS}"><table {look}>{table}</table></div>'


def _cell(text: str, shade: float) -> str:
    style = "text-align: left" + "; white-space: nowrap" * (len(text) < 26)
    if shade:
        red_green_blue = "230, 159, 0" if shade > 0 else "86, 180, 233"
        style += f"; background-color: rgba({red_green_blue}, {0.6 * min(abs(shade), 1):.2f})"
    return f'<td style="{style}">{escaped(text)}</td>'
