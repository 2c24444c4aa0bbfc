"""Write and run the code that loads the rows: numbers as numbers, and all else as text."""

import csv
import re
from collections import Counter, defaultdict

import pandas as pd

from utils.data.tables.columns import Column
from utils.data.tables.messages import TableError
from utils.data.tables.numerals import cleaning, numeral
from utils.data.tables.script import Script
from utils.data.tables.survey import Survey
from utils.data.tables.text_file import NOT_A_TABLE, TextFile
from utils.data.tables.workbook import Workbook


def load(survey: Survey, columns: list[Column]) -> Script:
    if isinstance(survey.source, Workbook):
        return _load_sheet(survey.source.script, survey, columns)
    return _load_text(survey.source, survey, columns)


def _load_text(source: TextFile, survey: Survey, columns: list[Column]) -> Script:
    script, header = Script(), survey.header
    if source.packed:
        script.run("import gzip\n")
    numbers = [column for column in columns if column.kind == "numbers"]
    decimal = _commonest([column.decimal for column in numbers]) or "."
    marks = [mark for column in numbers for mark in _thousands(column) if mark.isascii()]
    thousands = _commonest([mark for mark in marks if mark != decimal])
    converters = _define_converters(
        script, [column for column in numbers if not _pandas_reads(column, decimal, thousands)]
    )
    others = [column for column in columns if column.name not in converters]

    # pandas miscounts skipped rows that span lines, so those are skipped line by line.
    lines = header.row + header.extra_lines if header.extra_lines else 0
    start = header.row if lines else 0
    skipped = [*range(header.row - start), *(row - 1 - start for row in sorted(survey.skipped))]
    arguments = {
        "sep": source.sep != "," and repr(source.sep),
        "names": repr([column.name for column in columns]),
        "skiprows": skipped and repr(skipped if survey.skipped else len(skipped)),
        "skip_blank_lines": "False",
        "skipinitialspace": "True",
        "quoting": not survey.options.quotes and repr(csv.QUOTE_NONE),
        "decimal": decimal != "." and repr(decimal),
        "thousands": thousands and repr(thousands),
        "keep_default_na": "False",
        "na_values": repr(_gap_spellings(others, survey)),
        "dtype": _dictionary({c.name: "str" for c in columns if c.kind != "numbers"}),
        "converters": _dictionary(converters),
    }
    call = "".join(f"    {name}={value},\n" for name, value in arguments.items() if value)
    step = f"for _ in range({lines}):\n    file.readline()\n" * bool(lines)
    try:
        script.run_on(
            source.open(0.5, 0.9),
            source.opening(),
            f"{step}table = pd.read_csv(\n    file,\n{call})",
        )
    except pd.errors.ParserError:
        source.check_quotes()
        raise TableError(NOT_A_TABLE) from None
    if len(script.table) != len(survey.row_numbers()):
        raise TableError("A row to be skipped has a line break in a cell. Delete it in the file.")
    return script


def _load_sheet(script: Script, survey: Survey, columns: list[Column]) -> Script:
    skipped = [row - 1 for row in sorted(survey.skipped)]
    drop = f".drop(index={skipped!r})" if skipped else ""
    script.run(
        f"table = table.iloc[{survey.header.row}:]{drop}.reset_index(drop=True)\n"
        f"table.columns = {[column.name for column in columns]!r}"
    )
    numbers = [column for column in columns if column.kind == "numbers"]
    mixed = [
        column
        for column in numbers
        if column.gaps or str in set(map(type, script.table[column.name].to_numpy()))
    ]
    converters = _define_converters(script, mixed, stored_numbers=True)
    groups = defaultdict(list)
    for column in columns:
        if column.name in converters:
            expression = f"table[name].map({converters[column.name]}).astype(float)"
        elif column.kind == "numbers":
            expression = "table[name].astype(float)"
        else:
            expression = "table[name].map(str)"
            if column.gaps:
                expression += f".mask(lambda text: text.isin({sorted(column.gaps)!r}))"
        groups[expression].append(column.name)
    for expression, names in groups.items():
        script.change(names, expression)
    return script


def _commonest(marks: list[str]) -> str:
    return Counter(marks).most_common(1)[0][0] if marks else ""


def _thousands(column: Column) -> list[str]:
    return sorted({mark for found in column.numerals for mark in found.thousands(column.decimal)})


def _dictionary(code_by_name: dict[str, str]) -> str:
    items = ", ".join(f"{name!r}: {code}" for name, code in code_by_name.items())
    return items and f"{{{items}}}"


def _pandas_reads(column: Column, decimal: str, thousands: str) -> bool:
    """Whether read_csv's own parser, which is several times faster, gets the column right."""
    return (
        column.decimal == decimal
        and set(_thousands(column)) <= {thousands}
        and not column.is_padded
        and not any(n.edits or n.minus_last for n in column.numerals)
        and not any(_is_beyond_pandas(n.digits, decimal) for n in column.numerals)
        and not column.misfits
        # pandas matches such a gap by its value, so "2.5" would take 2,5 with it.
        and not any(numeral(gap.strip()) for gap in column.gaps)
    )


def _is_beyond_pandas(digits: str, decimal: str) -> bool:
    """Whether pandas would round the number badly or make text of it."""
    whole = re.sub(r"\D", "", re.split(f"[{decimal}eE]", digits)[0])
    return len(whole) > 15 or not digits.isascii() or bool(re.search(r"\d{21}|[eE].?\d{3}", digits))


def _gap_spellings(columns: list[Column], survey: Survey) -> list[str] | dict[str, list[str]]:
    """One list for all the columns, unless one column's gap is another's value."""
    spellings = {gap for column in columns for gap in column.gaps} | {""}
    if any(re.search(r"\d", gap) for gap in spellings) or any(
        gap in survey.shapes[column.place]
        for column in columns
        for gap in spellings - column.gaps - {""}
    ):
        return {column.name: sorted(column.gaps) for column in columns if column.gaps}
    return sorted(spellings)


def _define_converters(
    script: Script, columns: list[Column], stored_numbers: bool = False
) -> dict[str, str]:
    """Define a function for each way of writing numbers, and return each column's."""
    groups = defaultdict(list)
    for column in columns:
        groups[cleaning(column.numerals, column.decimal)].append(column)
    functions: dict[str, str] = {}
    for count, (lines, group) in enumerate(groups.items(), 1):
        function = f"to_number_{count}" if len(groups) > 1 else "to_number"
        gaps = sorted({gap.strip() for column in group for gap in column.gaps})
        body = [f"text = {'str(cell)' if stored_numbers else 'cell'}.strip()"]
        body += [f"if text in {{{repr(gaps)[1:-1]}}}:", "    return float('nan')"] * bool(gaps)
        body += ["if not isinstance(cell, str):", "    return cell"] * stored_numbers
        script.run("\n    ".join([f"def {function}(cell):", *body, *lines]) + "\n")
        functions |= {column.name: function for column in group}
    return functions
