"""Write new files, never over old ones, and tables whose text a spreadsheet will not run."""

import contextlib
import csv
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import IO, Any

import pandas as pd

from utils.data.tables import TableError
from utils.own_data.columns import kind

_BLOCK_ROWS = 50_000
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


@contextlib.contextmanager
def new_file(wanted: Path, mode: str = "b", **options: Any) -> Iterator[IO[Any]]:
    """Open `wanted`, or else name_2, name_3 and so on. A file left half written is removed."""
    stem, dot, endings = wanted.name.partition(".")
    try:
        for number in count(1):
            path = wanted.with_name(f"{stem}_{number}{dot}{endings}") if number > 1 else wanted
            with contextlib.suppress(FileExistsError):
                file = path.open(f"x{mode}", **options)
                break
        try:
            with file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise TableError(f"{str(wanted)!r} could not be written: {error.strerror}.") from None


def save_table(
    table: pd.DataFrame, wanted: Path, decimal: str, progress: Callable[[str, bool], None]
) -> tuple[Path, int]:
    """Returns the file's path, and how many names and values were marked as text."""
    if decimal not in (".", ","):
        raise TableError('decimal must be "." or ",".')
    names, marked = _as_text(pd.Series(table.columns))
    texts = [name for name in table.columns if kind(table[name]) == "text"]
    date_format = _date_format(table)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    with new_file(wanted, "t", encoding="utf-8-sig", newline="") as file:
        for start in range(0, len(table), _BLOCK_ROWS):
            block = table.iloc[start : start + _BLOCK_ROWS].copy()
            for name in texts:
                block[name], changed = _as_text(block[name])
                marked += changed
            block.to_csv(
                file,
                header=False if start else names.tolist(),
                index=False,
                sep=";" if decimal == "," else ",",
                decimal="," if decimal == "," else ".",
                quoting=csv.QUOTE_NONNUMERIC,
                lineterminator="\r\n",
                date_format=date_format,
            )
            done = start + len(block)
            progress(f"Saved {done:,} of {len(table):,} rows", done == len(table))
    return Path(file.name), marked


def _as_text(values: pd.Series) -> tuple[pd.Series, int]:
    """An apostrophe goes before whatever a spreadsheet would take for a formula."""
    text = values.astype("string[python]")
    risky = text.str.match(_FORMULA, na=False)
    return text.mask(risky, "'" + text[risky]), int(risky.sum())


def _date_format(table: pd.DataFrame) -> str | None:
    """pandas would drop the time of day from any block that happens to hold only midnights."""
    dates = [column.dropna().dt for _, column in table.items() if column.dtype.kind == "M"]
    if len(table) <= _BLOCK_ROWS or not any((d.hour + d.minute + d.second).any() for d in dates):
        return None
    return "%Y-%m-%d %H:%M:%S" + ".%f" * any(d.microsecond.any() for d in dates) + "%z"
