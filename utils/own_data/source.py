"""The student's file: read it, let them reshape it, and say what it holds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from utils.data.tables import TableError, read_with_notes
from utils.own_data import columns
from utils.own_data.question import repeated_rows
from utils.own_data.reports import Part, quoted, rounded
from utils.own_data.saving import new_file
from utils.paths import DATA
from utils.views.lettering import short
from utils.views.style import plural

EXAMPLE = DATA / "examples" / "members.csv"
FEWEST_ROWS = 3
_SLOW_BYTES = 2_000_000


class Read(NamedTuple):
    path: Path
    stamp: tuple[int, int] | None
    table: pd.DataFrame
    notes: list[str]
    code: str

    def require_unchanged(self) -> None:
        if _stamp(self.path) != self.stamp:
            raise TableError(
                f"{quoted(self.path.name)} has changed or moved since it was read. Choose Run All."
            )


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None


def read(file: str | Path, **options: Any) -> Read:
    if not isinstance(file, str | Path):
        raise TableError('FILE must be the name of a file, in quotes: FILE = "sales.csv".')
    path = Path(file).expanduser()
    stamp = _stamp(path)
    slow = stamp is not None and stamp[0] > _SLOW_BYTES

    def progress(fraction: float) -> None:
        print(f"\rReading: {fraction:.0%}", end="", flush=True)

    reading = read_with_notes(path, progress=progress if slow else None, **options)
    if slow:
        print()
    # The example lies wherever the course was installed. `Study.save` makes a copy at hand.
    code = reading.code.replace(repr(str(path)), repr(path.name)) if path == EXAMPLE else None
    return Read(path, stamp, reading.table, reading.notes, code or reading.code)


def copy_of_example() -> Path:
    """The example in the notebook's folder, where a script can find it."""
    wanted, content = Path(EXAMPLE.name), EXAMPLE.read_bytes()
    if wanted.is_file() and wanted.read_bytes() == content:
        return wanted
    with new_file(wanted) as file:
        file.write(content)
    return Path(file.name)


def what_was_read(read: Read) -> list[Part]:
    return [
        f"Read {_size(read.table)} from {quoted(read.path.name)}.",
        *(f"• {note}" for note in read.notes),
        preview(read.table.head()),
    ]


def reshaped(as_read: pd.DataFrame, reshape: Callable[..., Any]) -> pd.DataFrame:
    table = reshape(as_read.copy())
    if not isinstance(table, pd.DataFrame):
        raise TableError("reshape must return a table. Is its last line `return table`?")
    if any(table.index.names):
        raise TableError("End reshape with .reset_index(), so that the groups become a column.")
    if not table.index.is_unique:
        raise TableError("End reshape with .reset_index(drop=True), to number the rows afresh.")
    if not table.columns.is_unique or not all(isinstance(name, str) for name in table.columns):
        raise TableError("Each column that reshape returns needs a name of its own, as text.")
    if len(table) < FEWEST_ROWS or table.empty:
        raise TableError(
            f"The table has {_size(table)}. These methods compare rows, and need at least "
            f"{FEWEST_ROWS}; they have little to say below a few dozen."
        )
    return as_read if table.equals(as_read) else table  # one copy is enough


def what_it_holds(table: pd.DataFrame) -> list[Part]:
    repeats = repeated_rows(table)
    if repeats == len(table) - 1:
        raise TableError(f"All {len(table):,} rows are the same, so there is nothing to compare.")
    repeating = f"{plural(repeats, 'row repeats', 'rows repeat')} an earlier one, and stay"
    repeating = repeating + "s" * (repeats == 1) if repeats else "No row repeats another"
    return [f"The table has {_size(table)}. {repeating}.", columns.overview(table)]


def preview(rows: pd.DataFrame) -> pd.DataFrame:
    """Numbers keep their figures here, since the student compares them with the file."""

    def written(value: Any) -> str:
        exact = pd.api.types.is_float(value) and pd.notna(value)
        return (
            f"{value:.12g}" if exact else str(value) if isinstance(value, int) else rounded(value)
        )

    cells = [[short(written(value)) for value in row] for row in rows.astype(object).to_numpy()]
    return pd.DataFrame(cells, rows.index, rows.columns)


def _size(table: pd.DataFrame) -> str:
    return f"{plural(len(table), 'row')} and {plural(table.shape[1], 'column')}"
