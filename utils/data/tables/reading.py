"""From a path to a table: find the header, survey every row, judge the columns, load, tidy."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from utils.data.tables import limits, tidying
from utils.data.tables.columns import judge_columns
from utils.data.tables.header import find_header
from utils.data.tables.loading import load
from utils.data.tables.messages import Notes, TableError
from utils.data.tables.options import Options, checked
from utils.data.tables.script import Progress
from utils.data.tables.survey import Source, Survey
from utils.data.tables.text_file import TextFile
from utils.data.tables.totals import check_totals
from utils.data.tables.workbook import Workbook

GZIP, ZIP, OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame
    notes: list[str]  # everything that was skipped or converted
    code: str  # plain pandas that defines the same `table` from the same file


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, gzipped CSV or Excel file, however its numbers and dates are written.

    What is ambiguous raises a TableError that names the option that settles it: sheet, encoding,
    sep, quotes, header_row, skip_rows, keep_rows, long_rows, decimal, dayfirst, missing, text,
    numbers or dates. Rows are numbered from 1, as in a spreadsheet.
    """
    return read_with_notes(path, **options).table


def read_with_notes(
    path: str | os.PathLike[str], *, progress: Callable[[float], None] | None = None, **options: Any
) -> Reading:
    """As `read_table`, with notes and code. `progress` is called with the share that is done."""
    if not isinstance(path, str | os.PathLike):
        raise TableError(f"Give the file's path as text, not as {type(path).__name__}.")
    try:
        return _read(Path(os.path.expanduser(path)), checked(options), Progress(progress))
    except OSError as error:
        raise TableError(f"{str(path)!r} cannot be opened: {error.strerror or error}.") from None


def _read(path: Path, options: Options, progress: Progress) -> Reading:
    notes = Notes()
    source = _open(path, options, notes, progress)
    survey = Survey(source, find_header(source.rows(), options, notes), options, notes)
    if not len(survey.row_numbers()):
        raise TableError("No rows are left to read.")
    columns = judge_columns(survey, notes)
    script = load(survey, columns)
    rows = tidying.drop_empty(script, columns, survey.row_numbers(), notes)
    tidying.clean_text(script, columns, notes)
    check_totals(script.table, rows, options)
    tidying.convert_dates(script, columns, rows, options, notes)
    tidying.convert_day_counts(script, columns, options, notes)
    tidying.set_types(script, columns)
    progress.reach(1.0)
    return Reading(script.table, notes.sentences(), script.code())


def _open(path: Path, options: Options, notes: Notes, progress: Progress) -> Source:
    if path.is_dir():
        raise TableError(f"{str(path)!r} is a folder. Give the path of a file in it.")
    if not path.is_file():
        place = "" if path.is_absolute() else f" The path is read from {str(Path.cwd())!r}."
        raise TableError(f"There is no file at {str(path)!r}.{place}")
    limits.check("bytes", path.stat().st_size)
    # Exports often have the wrong extension, so the first bytes decide.
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise TableError("The file is empty.")
    if start in (ZIP, OLD_EXCEL):
        return Workbook(path, options, notes, progress)
    return TextFile(path, start.startswith(GZIP), options, notes, progress)
