"""From a path to a table."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from utils.data.tables.messages import TableError


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame
    notes: list[str]
    code: str


def read_with_notes(
    path: str | Path, *, progress: Callable[[float], None] | None = None, **options: Any
) -> Reading:
    if not Path(path).is_file():
        raise TableError(f"There is no file at {str(path)!r}.")
    reader = "read_excel" if Path(path).suffix == ".xlsx" else "read_csv"
    code = f"table = pd.{reader}({str(path)!r}, **{options!r})\n"
    names: dict[str, Any] = {"pd": pd}
    try:
        exec(code, names)
    except ValueError as error:
        raise TableError(f"The file is not a table: {error}") from None
    if names["table"].empty:
        raise TableError("The file has column names but no rows.")
    if progress:
        progress(1.0)
    return Reading(names["table"], [], code)


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    return read_with_notes(path, **options).table
