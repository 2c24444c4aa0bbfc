"""An Excel or OpenDocument workbook: its size, the sheet to read and that sheet's rows."""

import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from utils.data.tables import limits
from utils.data.tables.messages import Notes, TableError, listing, named
from utils.data.tables.options import Options
from utils.data.tables.script import Progress, Script
from utils.data.tables.shapes import mask

FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>')
# calamine is 12 times as fast as openpyxl, but takes 100 bytes a cell: too much past this many.
MOST_CELLS_FOR_CALAMINE = 10_000_000
# The shape of a cell that is stored as a number: it makes sense with either decimal mark.
STORED_NUMBER = "1e1"


class Workbook:
    sep = None

    def __init__(self, path: Path, options: Options, notes: Notes, progress: Progress) -> None:
        self.path, self.options, self.progress = path, options, progress
        try:
            cells = _measure(path, notes) if zipfile.is_zipfile(path) else 0
            self.engine = "calamine" if cells <= MOST_CELLS_FOR_CALAMINE else "openpyxl"
            self._choose_sheet(notes)
        except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, RuntimeError):
            raise TableError(
                "The file is not a workbook that can be read: it is damaged, has a password, or "
                "is another kind of file, such as a zip archive. Save the table as .xlsx or CSV."
            ) from None

    def _choose_sheet(self, notes: Notes) -> None:
        """Read the sheet asked for, or else the first visible one that is more than a cover."""
        with self.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        candidates = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names
        if self.options.sheet is not None:
            candidates = [name for name in names if name == self.options.sheet]
        if not candidates:
            raise TableError(
                f"The workbook has no sheet {self.options.sheet!r}. It has {listing(names, 30)}."
            )
        sizes = {}
        for name in candidates:
            self._read(name)
            filled = self.script.table.head(1000).ne("")
            sizes[name] = filled.to_numpy().sum()
            if (filled.sum(axis=1) > 1).sum() > 1:
                break
        else:
            if (fullest := max(sizes, key=lambda name: sizes[name])) != name:
                self._read(name := fullest)
        if others := [other for other in names if other != name]:
            notes.add(
                f"Read sheet {name!r}, and not {named('sheet', others, 30)}. "
                f"To read another, pass sheet={others[0]!r}."
            )

    def _read(self, sheet: str) -> None:
        self.script = Script()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
            warnings.filterwarnings("ignore", ".*load_merged_cells")  # from calamine to pandas
            self.script.run_on(
                self.progress.open(self.path, 0, 0.2 if self.engine == "calamine" else 0.8),
                f"open({str(self.path)!r}, 'rb')",
                f"table = pd.read_excel(\n    file, sheet_name={sheet!r}, engine={self.engine!r}, "
                "header=None, dtype=object, na_filter=False\n)",
            )

    def _batches(self) -> Iterator[list[list[object]]]:
        cells = self.script.table
        for start in range(0, len(cells), 1000):
            yield cells.iloc[start : start + 1000].to_numpy().tolist()
            self.progress.reach(0.2 + 0.65 * start / len(cells))

    def rows(self) -> Iterator[list[str]]:
        return (list(map(str, row)) for batch in self._batches() for row in batch)

    def shapes(self) -> Iterator[list[str]]:
        missing = self.options.missing
        for batch in self._batches():
            texts = [
                STORED_NUMBER
                if _is_measurement(cell) and not (missing and str(cell) in missing)
                else str(cell).replace("\0", "")
                for row in batch
                for cell in row
            ]
            shapes, width = mask("\0".join(texts), missing).split("\0"), len(batch[0])
            yield from (shapes[start : start + width] for start in range(0, len(shapes), width))


def _is_measurement(cell: object) -> bool:
    """Whether the cell is a stored number that cannot be a code."""
    if isinstance(cell, float):
        return not math.isnan(cell)
    return isinstance(cell, int) and abs(cell) >= 1e20


def _measure(path: Path, notes: Notes) -> int:
    """Refuse a workbook that is too large, or else return the cells in its largest sheet.

    The readers fill in the whole rectangle, so one stray value far away costs all the memory.
    """
    from openpyxl.utils import column_index_from_string  # slow to import, and no CSV needs it

    advice = "Delete any stray cells far from the table, or save a part of it as a new file."
    most_cells = errors = 0
    with zipfile.ZipFile(path) as archive:
        limits.check("bytes of unpacked sheets", sum(part.file_size for part in archive.filelist))
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            width = 0
            with archive.open(name) as sheet:
                while block := sheet.read(1 << 20):
                    errors += block.count(b' t="e"')
                    if cells := FILLED_CELL.findall(block):
                        letters = {column.decode() for column, _ in cells}
                        width = max(width, *map(column_index_from_string, letters))
                        most_cells = max(most_cells, width * int(cells[-1][1]))
                        limits.check("columns", width, advice)
                        limits.check("cells", most_cells, advice)
    if errors:
        notes.add(f"Error values such as #N/A are gaps. The workbook has {errors:,}.")
    return most_cells
