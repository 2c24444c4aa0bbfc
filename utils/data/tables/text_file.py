"""A CSV, TSV or gzipped table: its encoding, its separator and its rows."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from utils.data.tables import limits
from utils.data.tables.messages import Notes, TableError
from utils.data.tables.numerals import numeral
from utils.data.tables.options import Options
from utils.data.tables.script import Progress
from utils.data.tables.shapes import MASK, mask

BLOCK = 1 << 20
SEPARATORS = [",", ";", "\t", "|"]
ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
OTHER_FORMAT = re.compile(
    r"""\s*(\{\s*["}]|\[\s*[{\[]|<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf)""", re.IGNORECASE
)
NOT_A_TABLE = "The file is not a table that can be read. Save it as CSV, TSV or an Excel workbook."


class TextFile:
    def __init__(
        self, path: Path, packed: bool, options: Options, notes: Notes, progress: Progress
    ) -> None:
        self.path, self.packed, self.options, self.progress = path, packed, options, progress
        if options.sheet is not None:
            raise TableError("The file is not a workbook, so it has no sheets. Leave sheet out.")
        csv.field_size_limit(max(csv.field_size_limit(), 10 * BLOCK))
        try:
            self.encoding, counts = self._measure()
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise TableError("The gzip file is damaged or cut short. Fetch it again.") from None
        if self.encoding != ENCODINGS["utf_8"]:
            notes.add(f"The text was decoded as {self.encoding}.")
        head = next(self._blocks(), "")
        if OTHER_FORMAT.match(head):
            raise TableError(NOT_A_TABLE)
        self.sep = options.sep or _separator(head, notes)
        if self.sep != ",":
            notes.add(f"Cells are separated by {self.sep!r}.")
        self.lines, self.separators = max(counts["\n"], counts["\r"]), counts.get(self.sep, 0)

    def _unpacked(self, start: float, end: float) -> Any:
        file = self.progress.open(self.path, start, end)
        if not self.packed:
            return file
        unpacked: Any = gzip.open(file)  # noqa: SIM115 (the caller closes it)
        unpacked.myfileobj = file  # so that both close together
        return unpacked

    def _measure(self) -> tuple[str, dict[str, int]]:
        """The encoding, and how often each separator occurs. Refuses a file that is too large."""
        contents = bytearray()
        counts = dict.fromkeys(["\n", "\r", *SEPARATORS], 0)
        with self._unpacked(0, 0.05) as file:
            while block := file.read(BLOCK):
                contents += block
                for character in counts:
                    counts[character] += block.count(character.encode())
                limits.check("bytes once unpacked", len(contents))
                limits.check("rows", max(counts["\n"], counts["\r"]) - 1)
        return self.options.encoding or _encoding(contents), counts

    def open(self, start: float = 0, end: float = 0) -> IO[str]:
        return io.TextIOWrapper(self._unpacked(start, end), encoding=self.encoding)

    def opening(self) -> str:
        """The code that does what `open` does."""
        call = "gzip.open({!r}, 'rt', " if self.packed else "open({!r}, "
        return call.format(str(self.path)) + f"encoding={self.encoding!r})"

    def _blocks(self, start: float = 0, end: float = 0) -> Iterator[str]:
        """The text, whole lines at a time."""
        with self.open(start, end) as file:
            try:
                while block := file.read(BLOCK):
                    block += (rest := file.readline(10 * BLOCK))
                    if len(rest) == 10 * BLOCK:
                        raise TableError(f"{NOT_A_TABLE} It has a line of over 10 MB.")
                    if "\0" in block or MASK in block:  # pandas would cut a cell short at \0
                        raise TableError(
                            f"{NOT_A_TABLE} If it is UTF-16 text, pass encoding='utf-16-le'."
                            if block[1::2].count("\0") > len(block) / 4
                            else f"{NOT_A_TABLE} It holds NUL or other binary bytes."
                        )
                    yield block
            except UnicodeError:
                raise TableError(
                    f"A part of the file is not {self.encoding} text. Name its encoding, or pass "
                    "encoding='latin-1', which reads any file but may garble accents."
                ) from None

    def _reader(self, blocks: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(
            chain.from_iterable(map(io.StringIO, blocks)),
            delimiter=self.sep,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if self.options.quotes else csv.QUOTE_NONE,
            strict=strict,
        )

    def _rows(self, blocks: Iterable[str]) -> Iterator[list[str]]:
        try:
            yield from self._reader(blocks)
        except csv.Error:
            self.check_quotes()
            raise TableError(NOT_A_TABLE) from None

    def rows(self) -> Iterator[list[str]]:
        return self._rows(self._blocks())

    def shapes(self) -> Iterator[list[str]]:
        return self._rows(mask(block, self.options.missing) for block in self._blocks(0.05, 0.5))

    def check_quotes(self) -> None:
        """Refuse a stray quotation mark that joins several rows into one cell."""
        reader, row = self._reader(self._blocks(), strict=True), 0
        while True:
            row, line = row + 1, reader.line_num
            try:
                if next(reader, None) is None:
                    return
            except csv.Error as error:
                if reader.line_num > line + 1 or "end of data" in str(error):
                    raise TableError(
                        f"Row {row} opens a quotation mark that is not closed in the same cell. "
                        "Correct it, or pass quotes=False to read quotation marks as plain text."
                    ) from None


def _encoding(contents: bytearray) -> str:
    # A table's symbols look like noise to the library, which would reject "€;€" or rank "âˆ’3"
    # above "−3". So nothing is rejected as noise, and the order of ENCODINGS ranks the matches.
    matches = charset_normalizer.from_bytes(contents, cp_isolation=list(ENCODINGS), threshold=100)
    if not matches:
        raise TableError(
            f"{NOT_A_TABLE} If it is text, name its encoding, as in encoding='mac-roman'."
        )
    return ENCODINGS[min((match.encoding for match in matches), key=list(ENCODINGS).index)]


def _separator(head: str, notes: Notes) -> str:
    if declared := re.match(r'"?sep=([,;\t|:^~ ])', head, re.IGNORECASE):
        return declared[1]
    lines = list(islice((line for line in head[:100_000].split("\n") if line.strip()), 60))
    sample = "\n".join(lines)
    present = [separator for separator in SEPARATORS if separator in sample]
    if not present:
        if len(words := {len(line.split()) for line in lines}) == 1 and min(words) > 1:
            notes.add("Read the file as one column. If spaces separate the cells, pass sep=' '.")
        return ","
    # One column of decimal commas looks like two columns to any dialect detector.
    with_comma = [line.strip() for line in lines if "," in line]
    if present == [","] and "," not in lines[0] and all(map(numeral, with_comma)):
        return ";"
    if len(present) == 1 and present[0] in lines[0]:
        return present[0]
    import clevercsv  # slow to import, and a plain file does not need it

    dialect = clevercsv.Detector().detect(sample, delimiters=present, method="consistency")
    if dialect and dialect.delimiter:
        return dialect.delimiter
    if not any(separator in lines[0] for separator in present):
        return next((separator for separator in SEPARATORS if separator not in present), ",")
    choices = " or ".join(f"sep={separator!r}" for separator in present)
    raise TableError(f"It is unclear what separates the cells. Pass {choices}.")
