"""Find the row that names the columns, and make the names usable."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median_high

from utils.data.tables import limits
from utils.data.tables.dates import date_format
from utils.data.tables.gaps import is_gap
from utils.data.tables.messages import Notes, TableError, listing, named, quoted
from utils.data.tables.numerals import numeral
from utils.data.tables.options import Options

type Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells


@dataclass(frozen=True)
class Header:
    row: int  # the last row that is not data; 0 if there is none
    cells: list[str]  # empty if the file has no header
    first_data: Row
    rivals: set[int]  # later rows of labels that follow an empty row
    extra_lines: int  # line breaks inside the cells down to `row`


def filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def is_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    return bool(numeral(cell.strip()) or date_format(cell.strip()))


def find_header(rows: Iterable[list[str]], options: Options, notes: Notes) -> Header:
    skipped, chosen = set(options.skip_rows), options.header_row
    top: list[Row] = []
    line_breaks = {}
    for number, cells in enumerate(rows, 1):
        limits.check("columns", len(cells))
        if breaks := "".join(cells).count("\n"):
            line_breaks[number] = breaks
        is_hint = number == 1 and "".join(cells).lower().startswith("sep=")
        if is_hint:
            notes.add("Skipped row 1, which names the separator.")
        elif filled(cells) and (number not in skipped or number == chosen):
            top.append((number, cells))
        if len(top) >= 100 and number > (chosen or 0) + 100:
            break
    if not top:
        raise TableError("The file is empty." if not skipped else "No rows are left to read.")

    if chosen == 0:
        row, cells = top[0][0] - 1, []
    elif chosen is None:
        row, cells = top[_likeliest(top)]
    elif chosen in dict(top):
        row, cells = chosen, dict(top)[chosen]
    else:
        raise TableError(f"Row {chosen} is empty or past the end, so it cannot be the header_row.")
    data = [(number, cells) for number, cells in top if number > row]
    if chosen is None:
        _check_is_not_data((row, cells), data)
        _check_skips_no_data(row, top)
    if not data:
        raise TableError(f"The file has column names ({listing(filled(cells))}) but no rows.")
    if above := {number: filled(cells)[0] for number, cells in top if number < row}:
        notes.add(f"Skipped {named('row', above)}, above the header: {listing(above.values())}.")
    extra_lines = sum(breaks for number, breaks in line_breaks.items() if number <= row)
    rivals = {
        number
        for (before, _), (number, labels) in pairwise(top)
        if number > max(before + 1, row) and _are_names(filled(labels))
    }
    return Header(row, cells, data[0], rivals, extra_lines)


def _likeliest(top: list[Row]) -> int:
    """The header's place: the first row of about the table's width, unless a better row of
    labels follows, as it does below export details or the names of groups of columns."""
    texts = [filled(cells) for _, cells in top]
    widths = list(map(len, texts))
    usual = median_high(widths[len(widths) // 2 :])
    first = next(place for place, width in enumerate(widths) if width > usual / 2)
    # A header with many blank names is still the last row of labels before the values.
    if first and any(map(is_value, texts[first])) and not _are_names(texts[first]):
        is_title = widths[first - 1] == 1 and top[first - 1][1][0].strip()
        if not is_title and _are_names(texts[first - 1]):
            return first - 1
    # pandas and R leave just the first name blank, so there the next row is fuller by one.
    lacks_corner = not top[first][1][0].strip() and all(map(str.strip, top[first][1][1:]))
    for place in range(first + 1, min(len(top) - 1, first + 30)):
        gain = widths[place] - max(widths[:place])
        if gain < 0 or not _are_names(texts[place]):
            continue
        stands_apart = top[place][0] > top[place - 1][0] + 1
        heads_values = any(is_value(text) for row in texts[place + 1 : place + 6] for text in row)
        if gain > lacks_corner and (heads_values or stands_apart):
            return place
        values_begin = all(map(is_value, texts[place + 1])) and not is_value(texts[place - 1][0])
        if stands_apart and values_begin:
            return place
    return first


def _are_names(texts: list[str]) -> bool:
    return all(map(_is_label, texts)) or _is_series(texts)


def _is_label(cell: str) -> bool:
    return not is_value(cell) and not is_gap(cell)


def _is_series(cells: list[str]) -> bool:
    """Whether the row's numbers are column names: successive years, or 0, 1, 2 and so on."""
    texts = [cell for cell in filled(cells) if is_value(cell)]
    if len(texts) < 2 or not all(re.fullmatch(r"\d{1,4}", text) for text in texts):
        return False
    values = list(map(int, texts))
    steps = {after - before for before, after in pairwise(values)}
    are_years = min(values) >= 1900 and max(values) <= 2100 and steps in ({1}, {-1}, {5}, {10})
    return are_years or (values[0] == 0 and steps == {1} and len(values) == len(filled(cells)))


def _check_is_not_data(header: Row, data: list[Row]) -> None:
    number, cells = header
    values = [cell.strip() for cell in cells if is_value(cell)]
    label_over_values = any(
        _is_label(cell) and is_value(below)
        for _, row in islice(data, 5)
        for cell, below in zip(cells, row, strict=False)
    )
    if values and not label_over_values and not _is_series(cells):
        raise TableError(
            f"Row {number} holds values such as {quoted(values[0])} where the column names "
            "should be. If the file has no header, pass header_row=0. If these are the names, "
            f"pass header_row={number}."
        )


def _check_skips_no_data(header_row: int, top: list[Row]) -> None:
    for number, cells in top:
        if number < header_row and len(filled(cells)) > 1 and all(map(is_value, filled(cells))):
            raise TableError(
                f"Row {header_row} looks like the header, but row {number} above it holds data. If "
                f"the file has two tables, save each by itself, or pass header_row={header_row} to "
                "read the lower one."
            )


def column_names(cells: list[str], width: int) -> dict[str, str]:
    """A distinct name for each column, and what the header has in its place."""
    written = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    written = (written + [""] * width)[:width]
    taken, names = set(written), dict[str, str]()
    for place, text in enumerate(written, 1):
        name = stem = text or f"column_{place}"
        copy = 1
        while name in names or (name != text and name in taken):
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = text
    return names
