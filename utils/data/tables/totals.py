"""Refuse a row of totals: it would pass for the table's most unusual row."""

import re

import numpy as np
import pandas as pd

from utils.data.tables.messages import TableError, quoted
from utils.data.tables.options import Options

TOTAL = r"(grand |sub-?|sous-)?(total(s|e|es)?|totaux)|(gesamt|zwischen)?summe|gesamt|insgesamt"
SUMMARY = rf"{TOTAL}|sum|suma|somme|average|mean|moyenne|mitjana|promedio|mittelwert|durchschnitt"
ANYWHERE = re.compile(rf"({TOTAL})( g[eé]n[eé]ral)?\s*:?", re.IGNORECASE)
AT_THE_END = re.compile(rf"({SUMMARY})\s*:?|({TOTAL})[\s:(].*", re.IGNORECASE)


def is_total_label(text: str) -> bool:
    return bool(AT_THE_END.fullmatch(text))


def totals_error(rows: list[int], evidence: str, options: Options) -> TableError:
    return TableError(
        f"Row {rows[0]} looks like a row of totals: {evidence}. Pass "
        f"{options.plus('skip_rows', *rows)} to leave such rows out, or "
        f"{options.plus('keep_rows', *rows)} if they are data."
    )


def check_totals(table: pd.DataFrame, rows: np.ndarray, options: Options) -> None:
    numbers = [str(name) for name, dtype in table.dtypes.items() if dtype.kind in "if"]
    if not numbers or len(table) < 2:
        return
    labels = [name for name in table.columns if name not in set(numbers)]
    for name in labels:
        values = table[name]
        last = values.iloc[-3:].dropna()
        words = {text for text in last if is_total_label(text)}
        # Only a word that is rare in its column marks a summary: "Average" may be a rating.
        words = {text for text in words if (values == text).sum() == 1}
        distinct = values.dropna().unique().tolist()
        words |= set(filter(ANYWHERE.fullmatch, distinct))
        found = (
            values[values.isin(words) & ~np.isin(rows, options.keep_rows)] if words else last[:0]
        )
        if 0 < len(found) <= 50:
            evidence = f"it has {quoted(found.iloc[0])} in column {quoted(name)}"
            raise totals_error(rows[found.index].tolist(), evidence, options)

    if len(table) < 3 or rows[-1] in options.keep_rows:
        return
    last_row = table.iloc[-1]
    with np.errstate(invalid="ignore", over="ignore"):
        sums = [
            name
            for name in numbers
            if np.isfinite(total := last_row[name])
            and np.count_nonzero((above := table[name].iloc[:-1].astype(float)).fillna(0)) > 1
            and total != 0
            and np.isclose(above.sum(), total, rtol=1e-3, atol=0)  # cells may be rounded
        ]
    # In 1, 2, 3 the last is the sum by chance, so one small sum alone is no evidence.
    is_unlabelled = pd.isna(last_row.iloc[0]) and table.iloc[:-1, 0].notna().all()
    is_clear = len(sums) == last_row[numbers].count() and len(table) > (3 if len(sums) > 1 else 5)
    if sums and (is_unlabelled or (is_clear and abs(last_row[sums]).max() > 10)):
        evidence = f"in column {quoted(sums[0])} it is the sum of the rows above"
        raise totals_error([int(rows[-1])], evidence, options)
