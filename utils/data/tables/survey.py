"""One pass over every row, which counts each column's shapes and finds rows that do not fit."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest

import numpy as np

from utils.data.tables import limits
from utils.data.tables.gaps import is_gap
from utils.data.tables.header import Header, filled, is_value
from utils.data.tables.messages import Notes, TableError, counted, listing, named
from utils.data.tables.options import Options
from utils.data.tables.shapes import example
from utils.data.tables.text_file import TextFile
from utils.data.tables.workbook import Workbook

type Source = TextFile | Workbook
OTHER_WORDS = "other words\0"  # stands for the shapes of free text, which are too many to keep
BATCH_CELLS = 20_000  # few enough to stay in the processor's cache
LONGEST_FOOTER = 30


class Survey:
    def __init__(self, source: Source, header: Header, options: Options, notes: Notes) -> None:
        self.source, self.header, self.options = source, header, options
        self.shapes: list[Counter[str]] = [Counter() for _ in header.cells]
        self.skipped = {row for row in options.skip_rows if row > header.row}
        self.last_row = header.row
        self._width = len(header.cells or header.first_data[1])
        self._named = max(
            (at for at, cell in enumerate(header.cells, 1) if cell.strip()), default=0
        )
        self._short: list[int] = []
        self._long: list[int] = []
        self._footer: list[int] = []
        self._count = 0
        self._room: dict[int, int] = {}
        self._spans_lines = header.extra_lines > 0

        if isinstance(source, TextFile):  # either count may be too high, but rarely both
            limits.check("cells", min(source.lines * self._width, source.separators))
        rows = islice(source.shapes(), header.row, None)
        held: list[list[str]] = []  # the latest rows, which may prove to be a footer
        while batch := list(islice(rows, max(BATCH_CELLS // self._width, 50))):
            held += batch
            self._add(held[:-LONGEST_FOOTER])
            held = held[-LONGEST_FOOTER:]
        self._find_footer(held)
        self._add(held)
        self._report(notes)

    def _add(self, rows: list[list[str]]) -> None:
        first, self.last_row = self.last_row + 1, self.last_row + len(rows)
        is_regular = set(map(len, rows)) == {self._width}
        if not is_regular or not self.skipped.isdisjoint(range(first, self.last_row + 1)):
            rows = [cells for row, cells in enumerate(rows, first) if self._is_kept(row, cells)]
        width = max(map(len, rows), default=0)
        limits.check("rows", self.last_row - 1)
        limits.check("columns", width)
        limits.check("cells", max(width, len(self.shapes)) * self.last_row)
        self.shapes += [Counter({"": self._count}) for _ in range(len(self.shapes), width)]
        self._count += len(rows)
        columns = zip_longest(*rows, fillvalue="")
        for place, shapes in enumerate(self.shapes):
            shapes.update(next(columns, None) or [""] * len(rows))
            if len(shapes) > self._room.get(place, 2000):
                self._fold_words(shapes)
                self._room[place] = 2 * len(shapes) + 2000

    def _is_kept(self, row: int, cells: list[str]) -> bool:
        if row in self.skipped:
            return False
        if len(cells) > self._width and filled(cells[self._named or self._width :]):
            self._long.append(row)
            if self.options.long_rows == "skip":
                self.skipped.add(row)
                return False
        elif len(cells) < (self._named or self._width) and filled(cells):
            self._short.append(row)
        return True

    def _fold_words(self, shapes: Counter[str]) -> None:
        for shape in list(islice(shapes, 500, None)):
            is_special = is_gap(shape) or shape.strip() in self.options.missing
            if not is_special and not is_value(example(shape)):
                self._spans_lines |= "\n" in shape
                count = shapes.pop(shape)
                shapes[OTHER_WORDS] += count

    def _find_footer(self, last_rows: list[list[str]]) -> None:
        """Remarks below the table: lone labels, with an empty row above or no separators."""
        remarks: list[int] = []
        for row, cells in reversed(list(enumerate(last_rows, self.last_row + 1))):
            texts = filled(cells)
            is_remark = len(texts) == 1 and cells[0].strip() and not is_value(example(texts[0]))
            if self._width == 1 or row <= self.header.first_data[0] or (texts and not is_remark):
                break
            if is_remark and row not in self.options.keep_rows and row not in self.skipped:
                remarks.insert(0, row)
            if len(cells) <= 1 or not texts:
                self._footer = remarks.copy()
        self.skipped.update(self._footer)

    def _report(self, notes: Notes) -> None:
        self._spans_lines |= any("\n" in shape for shapes in self.shapes for shape in shapes)
        if isinstance(self.source, TextFile) and (self._spans_lines or self._footer):
            self.source.check_quotes()
        if self._long and self.options.long_rows is None:
            unused = "|" if self.source.sep == "\t" else "\t"
            raise TableError(
                f"There are more cells than column names in {named('row', self._long)}, perhaps "
                f"because a value holds {self.source.sep!r} without quotation marks. Pass "
                "long_rows='skip' to leave such rows out, or long_rows='keep' to put their last "
                "cells in new columns."
                + f" If the file is one column, pass sep={unused!r}."
                * (self._width == 1)
            )
        if self._long and self.options.long_rows == "skip":
            notes.add(f"Skipped {named('row', self._long)}, with more cells than column names.")
        if self._short:
            notes.add(
                f"{counted(len(self._short), 'row')} ended early ({named('row', self._short)}), "
                "so the last cells are gaps."
            )
        if self._footer:
            rows = enumerate(islice(self.source.rows(), self._footer[-1]), 1)
            remarks = [cells[0] for row, cells in rows if row in self._footer]
            notes.add(
                f"Skipped {named('row', self._footer)}, below the table: {listing(remarks)}. "
                f"If that is data, pass {self.options.plus('keep_rows', *self._footer)}."
            )
        if asked := sorted(self.options.skip_rows):
            if asked[-1] > self.last_row:
                raise TableError(f"skip_rows has {asked[-1]}, but the last row is {self.last_row}.")
            notes.add(f"Skipped {named('row', asked)}, as asked.")

    def row_numbers(self) -> np.ndarray:
        """The number in the file of each row that is loaded."""
        rows = np.arange(self.header.row + 1, self.last_row + 1)
        return rows[~np.isin(rows, list(self.skipped))]

    def cells(self, place: int, wanted: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
        """Read the file again for the row and text of each of a column's cells of wanted shape."""
        pairs = enumerate(zip(self.source.shapes(), self.source.rows(), strict=True), 1)
        for row, (shapes, texts) in islice(pairs, self.header.row, None):
            if place < len(shapes) and row not in self.skipped and wanted(shapes[place]):
                yield row, texts[place].strip()
