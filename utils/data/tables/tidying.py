"""The steps after loading, which go by the values themselves and not by their shapes."""

import re
import unicodedata

import numpy as np
import pandas as pd

from utils.data.tables.columns import TRUTH, Column
from utils.data.tables.dates import date_format, date_step, order_shown
from utils.data.tables.messages import Notes, TableError, counted, named, quoted
from utils.data.tables.options import Options
from utils.data.tables.script import Script

DATE_NAME = re.compile(r"(^|[\W_])(date|day|datum|fecha|dia|día|jour)($|[\W_])", re.IGNORECASE)
SERIAL_DAYS = (32_874, 54_789)  # 1990 to 2050, as a spreadsheet counts


def drop_empty(script: Script, columns: list[Column], rows: np.ndarray, notes: Notes) -> np.ndarray:
    """Drop the empty columns and rows, and return the numbers of the rows that are left."""
    if empty := [column.name for column in columns if column.kind == "empty"]:
        script.run(f"table = table.drop(columns={empty!r})")
    is_empty = script.table.isna().all(axis=1).to_numpy()
    if is_empty.all():
        raise TableError("The file has column names but no values.")
    if is_empty.any():
        script.run("table = table.dropna(how='all').reset_index(drop=True)")
        notes.add(f"Skipped {named('row', rows[is_empty].tolist())}, with no values.")
    return rows[~is_empty]


def clean_text(script: Script, columns: list[Column], notes: Notes) -> None:
    padded, decomposed = [], []
    for name in (column.name for column in columns if column.kind in ("text", "dates", "truth")):
        values = script.table[name].dropna().unique().tolist()
        if list(map(str.strip, values)) != values:
            padded.append(name)
            notes.about(name, "removed the spaces around values.")
        if not unicodedata.is_normalized("NFC", " ".join(values)):
            decomposed.append(name)
            notes.about(name, "joined accents to their letters.")
    script.change(padded, "table[name].str.strip()")
    script.change(decomposed, "table[name].str.normalize('NFC')")


def convert_dates(
    script: Script, columns: list[Column], rows: np.ndarray, options: Options, notes: Notes
) -> None:
    dates = [column for column in columns if column.kind == "dates"]
    orders = {
        column.name: order_shown(script.table[column.name])
        for column in dates
        if any("%A" in str(date_format(text)) for text in column.values)
    }
    shown = set(orders.values()) - {None}
    usual = shown.pop() if len(shown) == 1 and options.dayfirst is None else options.dayfirst
    for column in dates:
        name, written = column.name, script.table[column.name]
        dayfirst = usual if orders.get(name) is None else orders[name]
        if name in orders and dayfirst is None:
            _refuse_unclear_order(name, written, rows)
        script.run(date_step(name, list(column.values), dayfirst))
        failed = written[written.notna() & script.table[name].isna()]
        if name in options.dates or len(failed) == column.misfits:
            order = f", {'day' if dayfirst else 'month'} first" * (name in orders)
            formats = "".join(str(date_format(text)) for text in column.values)
            order += ", in UTC" * ("%z" in formats)
            order += ", two-digit years as 1969 to 2068" * ("%y" in formats)
            lost = f" Made gaps of {counted(len(failed), 'other cell')}." * (not failed.empty)
            notes.about(name, f"read as dates{order}.{lost}")
        elif 2 * len(failed) > written.count():  # codes that only look like dates
            script.steps.pop()
            script.table[name], column.kind = written, "text"
            notes.about(name, "most are not possible dates, so all stay text.")
        else:
            raise TableError(
                f"Column {quoted(name)} holds dates, but {quoted(failed.iloc[0])} in row "
                f"{rows[failed.index[0]]} is not a possible one, read like the others. Pass "
                f"{options.plus('dates', name)} to read such cells as gaps, or "
                f"{options.plus('text', name)} to keep the column as text."
            )


def _refuse_unclear_order(name: str, written: pd.Series, rows: np.ndarray) -> None:
    values = written.dropna().drop_duplicates()
    unclear = values[values.str.match(r"0?([1-9]\d?)[-/](?!0?\1[-/])\d\d?[-/]")]
    if not unclear.empty:
        raise TableError(
            f"Column {quoted(name)} has {quoted(unclear.iloc[0])} in row {rows[unclear.index[0]]}, "
            "and no date shows whether the day or the month comes first. Pass dayfirst=True for "
            "day/month/year, or dayfirst=False for month/day/year."
        )


def convert_day_counts(
    script: Script, columns: list[Column], options: Options, notes: Notes
) -> None:
    """A date that has lost its format in a spreadsheet is a count of days, such as 45306."""
    for column in columns:
        name = column.name
        if column.kind != "numbers" or name in options.numbers:
            continue
        values = script.table[name].dropna()
        if name in options.dates:
            if values.between(10_000_101, 99_991_231).all():
                reading = (
                    "table[name].astype('Int64').astype(str), format='%Y%m%d', errors='coerce'"
                )
            elif values.between(1, 100_000).all():
                reading = "table[name], unit='D', origin='1899-12-30'"
            else:
                raise TableError(f"Column {quoted(name)} holds no dates. Leave it out of dates.")
            script.change([name], f"pd.to_datetime({reading}).dt.round('s')")
            column.kind = "dates"
            notes.about(name, "read the numbers as dates.")
        elif values.between(*SERIAL_DAYS).all():
            doubt = (
                f"numbers such as {values.iloc[0]:g}, which may be a spreadsheet's dates. "
                f"Pass {options.plus('dates', name)} if they are"
            )
            if DATE_NAME.search(name):
                raise TableError(
                    f"Column {quoted(name)} has {doubt}, or {options.plus('numbers', name)} if not."
                )
            notes.about(name, f"kept {doubt}.")


def set_types(script: Script, columns: list[Column]) -> None:
    table, types = script.table, {}
    truths = [column for column in columns if column.kind == "truth"]
    meanings = {text.lower(): TRUTH[text.lower()] for c in truths for text in sorted(c.values)}
    script.change([column.name for column in truths], f"table[name].str.lower().map({meanings!r})")
    for column in (column for column in columns if column.kind != "empty"):
        values = table[column.name]
        if column.kind == "truth":
            types[column.name] = "boolean" if values.hasnans else "bool"
        elif column.kind == "text" and len(values) >= max(100, 2 * values.nunique()):
            types[column.name] = "category"
        elif column.kind == "numbers" and values.dtype == float:
            # Whole numbers arrive as floats from a converter, or beside an empty row.
            is_written_whole = not any(
                set(found.digits) & {column.decimal, "e", "E"} for found in column.numerals
            )
            if is_written_whole and (values.abs() < 2**53).all():
                types[column.name] = "int64"
    if types:
        script.run(f"table = table.astype({types!r})")
