"""Decide from its shapes what each column holds: numbers, dates, truth values or text."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from utils.data.tables.dates import date_format
from utils.data.tables.gaps import is_gap, real_words
from utils.data.tables.header import column_names, is_value
from utils.data.tables.messages import Notes, TableError, counted, listing, quoted
from utils.data.tables.numerals import Numeral, numeral
from utils.data.tables.shapes import example
from utils.data.tables.survey import OTHER_WORDS, Survey
from utils.data.tables.totals import is_total_label, totals_error

TRUTH = dict.fromkeys(["true", "vrai", "wahr", "verdadero", "cert", "vero"], True)
TRUTH |= dict.fromkeys(["false", "faux", "falsch", "falso", "fals"], False)
# What a number would damage: leading zeros, more digits than a float holds, a telephone's prefix.
CODE = re.compile(r"0\d+|\d{16,}|\+\d[\d ]{9,}")


@dataclass
class Column:
    name: str
    place: int
    values: Counter[str]  # an example of each shape that is not a gap, and its count
    gaps: set[str]  # exactly as the file spells them
    kind: Literal["numbers", "dates", "truth", "text", "empty"] = "text"
    numerals: list[Numeral] = field(default_factory=list)
    decimal: str = ""  # empty while the column's own numbers allow both marks
    misfits: int = 0  # cells of another kind, which the user wants as gaps
    is_padded: bool = False  # with spaces that pandas does not skip


def judge_columns(survey: Survey, notes: Notes) -> list[Column]:
    names = column_names(survey.header.cells, len(survey.shapes))
    survey.options.check_columns(list(names))
    columns = [_judge(name, place, survey, notes) for place, name in enumerate(names)]
    for column, written in zip(columns, names.values(), strict=True):
        if column.kind == "empty":
            notes.about(column.name, "empty, so left out.")
        elif not written:
            notes.about(column.name, "no name in the file, so named by position.")
        elif written != column.name:
            notes.about(column.name, f"renamed, as an earlier column is also {quoted(written)}.")
    _settle_decimals([column for column in columns if column.kind == "numbers"], survey, notes)
    return columns


def _judge(name: str, place: int, survey: Survey, notes: Notes) -> Column:
    options, shapes = survey.options, +survey.shapes[place]
    declared = {shape for shape in shapes if shape.strip() in ("", *options.missing)}
    guessed = set() if name in options.text else set(filter(is_gap, shapes)) - declared
    column = Column(name, place, Counter(), declared | guessed)
    for shape in shapes.keys() - column.gaps:
        column.values[example(shape)] += shapes[shape]
        padding = shape.replace(shape.strip(), "")
        column.is_padded |= bool(padding.strip(" ") or (padding and "inf" in shape.lower()))

    if name not in options.text:
        _choose_kind(column, survey, notes)
    if column.kind == "text":
        if words := real_words(guessed, column.values):
            column.gaps -= words
            shown = sorted({word.strip() for word in words})
            notes.about(
                name,
                f"kept {listing(shown)} as text. For gaps, pass {options.plus('missing', *shown)}.",
            )
        elif not column.values and name not in options.text:
            column.kind = "empty"
    if spellings := sorted({gap.strip() for gap in column.gaps} - {""}):
        undo = f" To keep the text as it is, pass {options.plus('text', name)}."
        can_undo = column.kind in ("text", "empty") and not set(spellings) <= set(options.missing)
        notes.about(name, f"read {listing(spellings)} as a gap.{undo * can_undo}")
    return column


def _choose_kind(column: Column, survey: Survey, notes: Notes) -> None:
    name, values, options = column.name, column.values, survey.options
    total = values.total()
    dates = sum(count for text, count in values.items() if date_format(text))
    fits, numbers = _best_fit(values, options.decimal)
    is_forced = name in options.numbers or name in options.dates
    as_numbers = f"For numbers, pass {options.plus('numbers', name)}."

    if not total:
        return
    if all(text.lower() in TRUTH for text in values) and not is_forced:
        column.kind = "truth"
        notes.about(name, "read as true and false.")
    elif name not in options.numbers and dates and (2 * dates >= total or is_forced):
        column.kind = "dates"
        _settle_misfits(column, lambda text: bool(date_format(text)), survey)
    elif not is_forced and _are_codes(values):
        notes.about(name, f"these look like codes, so they stay text. {as_numbers}")
    elif numbers and (2 * numbers >= total or is_forced):
        column.kind = "numbers"
        _settle_misfits(column, fits, survey)
        column.numerals = [found for found in map(numeral, column.values) if found]
        marks = [mark for mark in ".," if all(mark in n.decimals for n in column.numerals)]
        column.decimal = marks[0] if len(marks) == 1 else ""
    elif is_forced:
        kind = "numbers" if name in options.numbers else "dates"
        raise TableError(f"Column {quoted(name)} holds no {kind}. Leave it out of {kind}.")
    elif 20 * numbers >= total:
        notes.about(name, f"fewer than half are numbers, so all stay text. {as_numbers}")
    elif 20 * dates >= total:
        notes.about(name, "fewer than half are dates, so all stay text.")


def _best_fit(values: Counter[str], decimal: str | None) -> tuple[Callable[[str], bool], int]:
    """The test for the decimal mark and unit that most values share, and how many pass it."""
    numerals = {text: found for text in values if (found := numeral(text))}
    units: Counter[str] = Counter()
    for text in sorted(numerals):
        units[numerals[text].unit] += values[text]
    # An amount may leave its currency out, but 5 beside 5% or 5 million is another quantity.
    currencies = {found.unit for found in numerals.values() if found.is_currency}
    sizes = {unit: units[unit] + units[""] * (unit in currencies) for unit in list(units)}
    unit = max(sizes, key=lambda unit: sizes[unit], default="")
    allowed = {unit, ""} if unit in currencies else {unit}

    def fits(text: str, mark: str) -> bool:
        found = numeral(text)
        return found is not None and mark in found.decimals and found.unit in allowed

    counts = {mark: sum(values[text] for text in numerals if fits(text, mark)) for mark in ".,"}
    best = max(counts, key=lambda mark: counts[mark])
    if decimal and counts[best] < sum(units[unit] for unit in allowed):
        best = decimal
    return (lambda text: fits(text, best)), counts[best]


def _are_codes(values: Counter[str]) -> bool:
    """Whether the column's numbers are labels, such as postcodes or invoice numbers."""
    numbers = [text for text in values if (found := numeral(text)) and not found.unit]
    if not numbers or not all(text.isdigit() or CODE.fullmatch(text) for text in numbers):
        return False
    if any(map(CODE.fullmatch, numbers)):
        return True
    lengths: Counter[int] = Counter()
    for text in numbers:
        lengths[len(text)] += values[text]
    [(usual, count)] = lengths.most_common(1)
    lettered = [
        text
        for text in values
        if re.search(r"\d", text) and re.search("[A-Za-z]", text) and not numeral(text)
    ]
    if usual >= 4 and count >= 0.9 * lengths.total():  # such as C536379 among 536370
        serial = re.compile(rf"[A-Z]{{0,3}}-?\d{{{usual}}}[A-Z]{{0,2}}")
        if any(map(serial.fullmatch, lettered)):
            return True
    return len(lettered) > 20 and 10 * sum(values[text] for text in lettered) > values.total()


def _settle_misfits(column: Column, fits: Callable[[str], bool], survey: Survey) -> None:
    """Make gaps of the values that are not of the column's kind if the user asked, or else ask."""
    options, name, kind = survey.options, column.name, column.kind
    misfits = {text: count for text, count in column.values.items() if not fits(text)}
    if not misfits:
        return
    cells = survey.cells(
        column.place, lambda shape: shape not in column.gaps and not fits(example(shape))
    )
    is_kept_total = options.keep_rows and all(map(is_total_label, misfits))
    if name in (*options.numbers, *options.dates) or is_kept_total:
        if kind == "numbers":  # pandas itself makes a gap of what is not a date
            column.gaps |= {text for _, text in cells}
        column.values -= Counter(misfits)
        column.misfits = sum(misfits.values())
        return

    count = sum(misfits.values())
    found = dict(islice(cells, min(count, 200)))
    (row, text), words = next(iter(found.items())), list(dict.fromkeys(found.values()))
    if all(map(is_total_label, words)) and count <= 50:
        raise totals_error(list(found), f"it has {quoted(text)} in column {quoted(name)}", options)
    first_row, first_cells = survey.header.first_data
    if (
        row == first_row
        and count == 1
        and survey.header.cells
        and not any(map(is_value, first_cells))
    ):
        raise TableError(
            f"Row {row} has {quoted(text)} in column {quoted(name)}, above {kind}. If the row "
            f"holds units or remarks, pass {options.plus('skip_rows', row)}. If it holds the "
            f"column names, pass header_row={row}. If it is data, pass "
            f"{options.plus(kind, name)} to read that cell as a gap."
        )
    choices = [f"{options.plus(kind, name)} to read whatever does not fit as a gap"]
    if len(words) <= 5 and len(misfits) <= 5 and OTHER_WORDS not in misfits and count <= 200:
        choices.insert(0, f"{options.plus('missing', *words)} if that means a gap")
    if count <= 30 and (last := max(found)) in survey.header.rivals:
        choices.append(f"header_row={last} if the table starts there")
    if count <= 5:
        choices.append(f"{options.plus('skip_rows', *found)} to leave such rows out")
    raise TableError(
        f"Column {quoted(name)} holds {kind}, but has {counted(count, 'cell')} of another form, "
        f"{'such as' if count > 1 else 'namely'} {quoted(text)} in row {row}. Pass "
        f"{', '.join(choices)}, or {options.plus('text', name)} to keep the column as text."
    )


def _settle_decimals(columns: list[Column], survey: Survey, notes: Notes) -> None:
    """Give a decimal mark to the columns whose own numbers, such as 1,234, do not show it."""
    shown = {column.decimal for column in columns} - {""}
    usual = survey.options.decimal or (shown.pop() if len(shown) == 1 else None)
    for column in columns:
        marks = {mark for found in column.numerals for mark in found.digits if mark in ".,"}
        is_plain_csv = marks == {"."} and survey.source.sep == "," and not shown
        if marks and not (column.decimal or usual or is_plain_csv):
            raise _ambiguous(column, survey)
        column.decimal = column.decimal or usual or "."
        if "," in marks and column.decimal == ",":
            notes.about(column.name, "read the comma as the decimal mark.")
        for mark in sorted(
            {m for found in column.numerals for m in found.thousands(column.decimal)}
        ):
            notes.about(column.name, f"read {mark!r} as the thousands separator.")
        for unit in sorted({found.unit for found in column.numerals} - {""}):
            notes.about(column.name, f"removed {unit!r} and kept the number beside it.")
        signs = {old for found in column.numerals for old, new in found.edits if new == "-"}
        if signs or any(found.minus_last for found in column.numerals):
            notes.about(column.name, "read (5), 5- or −5 as -5.")


def _ambiguous(column: Column, survey: Survey) -> TableError:
    def has_mark(shape: str) -> bool:
        found = numeral(example(shape))
        return found is not None and bool(set(found.digits) & set(".,"))

    row, text = next(survey.cells(column.place, has_mark))
    mark, other = (",", ".") if "," in text else (".", ",")
    return TableError(
        f"Column {quoted(column.name)} has {quoted(text)} in row {row}, and nothing shows what "
        f"{mark!r} means there. Pass decimal={mark!r} if it is the decimal mark, or "
        f"decimal={other!r} if it separates thousands."
    )
