"""Cut a lesson's cells into pieces, between which a slide may end."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from utils.course.present import heights

_MARKDOWN = MarkdownIt().enable("table")
_LONGEST_LIST = 0.8 * heights.SLIDE  # so that its heading or lead-in fits above it
_LEAD_IN = 150  # pixels that code should leave for a heading and a sentence
_MOST_TOGETHER = 1.1 * heights.SLIDE  # for code and its output; beyond it, the code is hidden
_MOST_PLUMBING = 10  # lines of code before a picture's call

_KINDS = {
    "heading": r"#{1,6} ",
    "fold": r"<details",
    "formula": r"\$\$",
    "table": r"\|",
    "list": r"([-*+]|\d+\.) ",
    "predict": r"\*\*Predict\b",
    "move": r"\*\*Move\b",
    "saw": r"\*\*What you saw\b",
    "break": r"\*\*Break it\b",
}


@dataclass
class Piece:
    """`kind` is a key of `_KINDS`, or text, code, picture, explorer or skip."""

    cell: NotebookNode
    kind: str
    height: float
    origin: int  # the number of the lesson's cell that it was cut from
    first: bool  # of that cell's pieces
    about: "Piece | None" = None  # the output that this text follows, and so comments on

    def tagged(self, tag: str) -> bool:
        return tag in self.cell.metadata.get("tags", [])


def cut(cell: NotebookNode, origin: int, lead_in: Piece | None) -> Iterator[Piece]:
    """The pieces of one cell, which between them hold all its text, in order."""
    tags = cell.metadata.get("tags", [])
    hidden = cell.metadata.get("slideshow", {}).get("slide_type") in ("skip", "notes")
    if hidden or "setup" in tags or cell.cell_type == "raw" or not cell.source.strip():
        parts = [(copy.deepcopy(cell), "skip", 0.0)]
    elif cell.cell_type == "code":
        parts = list(_code(cell, lead_in.cell.source if lead_in else ""))
    else:
        parts = [
            (_with(cell, source=text), _kind(text), heights.markdown(text, "solution" not in tags))
            for text in _blocks(cell.source)
        ]
    for index, (part, kind, height) in enumerate(parts):
        yield Piece(part, kind, height, origin, first=index == 0)


def _with(cell: NotebookNode, **changes: object) -> NotebookNode:
    return copy.deepcopy(NotebookNode({**cell, **changes}))


def _kind(text: str) -> str:
    return next((kind for kind, start in _KINDS.items() if re.match(start, text)), "text")


def _between(lines: list[str], cuts: list[int]) -> list[str]:
    edges = sorted({0, *cuts, len(lines)})
    return ["\n".join(lines[start:end]).strip("\n") for start, end in pairwise(edges)]


def _blocks(source: str) -> Iterator[str]:
    """Paragraphs, formulas, folds, tables and lists. Only a long table or list is cut further."""
    lines = source.strip("\n").split("\n")
    starts = _starts(lines, level=0)
    starts += [row for row, line in enumerate(lines) if line.startswith("<details")]
    for block in _between(lines, [row for row in starts if _is_outside("\n".join(lines[:row]))]):
        rows = block.split("\n")
        if heights.markdown(block) <= _LONGEST_LIST:
            yield block
        elif _kind(block) == "list":
            yield from _between(rows, _starts(rows, level=1))
        elif _kind(block) == "table":
            yield from _short_tables(rows[:2], rows[2:])
        else:
            yield block


def _starts(lines: list[str], level: int) -> list[int]:
    tokens = _MARKDOWN.parse("\n".join(lines))
    return [token.map[0] for token in tokens if token.map and token.level == level]


def _is_outside(before: str) -> bool:
    """No fold or formula is still open after this text."""
    before = re.sub(r"`[^`\n]+`", "", before)
    return before.count("<details") <= before.count("</details") and before.count("$$") % 2 == 0


def _short_tables(header: list[str], rows: list[str]) -> Iterator[str]:
    table = "\n".join(header + rows)
    if len(rows) < 2 or heights.markdown(table) <= _LONGEST_LIST:
        yield table
    else:
        yield from _short_tables(header, rows[: len(rows) // 2])
        yield from _short_tables(header, rows[len(rows) // 2 :])


def _code(cell: NotebookNode, lead_in: str) -> Iterator[tuple[NotebookNode, str, float]]:
    """A picture is parted from any real work before it, and a long cell between statements."""
    kind, shown = _shows(cell), heights.outputs(cell.outputs)
    lines, statements = cell.source.split("\n"), _statements(cell.source)
    named = bool(statements) and isinstance(getattr(statements[-1], "value", None), ast.Name)
    *report, explorer = cell.outputs or [None]
    if kind == "explorer" and named and statements[1:] and report and shown > heights.SLIDE:
        making, showing = _between(lines, [_end(statements[-2])])
        yield from _code(_with(cell, source=making, outputs=report), lead_in)
        yield from _code(_with(cell, source=showing, outputs=[explorer]), "")
        return
    cuts = []
    if kind != "code" and statements:
        # A bare call may be the one that draws, so the work ends before the first.
        work = list(takewhile(_is_silent, statements[: -2 if named else -1]))
        if work and _is_worth_reading(work, lines, lead_in):
            cuts.append(_end(work[-1]))
        statements = work if cuts else []
    room = heights.SLIDE - _LEAD_IN - (shown if kind == "code" else 0)
    if heights.code(cell.source) > room and "exercise" not in cell.metadata.get("tags", []):
        gaps = [(a, b) for a, b in pairwise(statements) if _is_silent(a) and not _is_import(b)]
        roomy = [a for a, b in gaps if b.lineno > _end(a) + 1]
        if not roomy and heights.code(cell.source) > room + _LEAD_IN:
            roomy = [a for a, b in gaps if b.lineno > _end(a)][-1:]
        cuts += map(_end, roomy)
    *earlier, last = _between(lines, cuts)
    for source in earlier:
        yield _with(cell, source=source, outputs=[]), "code", heights.code(source)
    if kind == "code" and not _is_to_be_read(cell) and shown + heights.code(last) > _MOST_TOGETHER:
        kind = "picture" if shown else kind
    yield _with(cell, source=last), kind, shown + (heights.code(last) if kind == "code" else 0)


def _is_worth_reading(work: list[ast.stmt], lines: list[str], lead_in: str) -> bool:
    """It is long, or defines a function, or the paragraph before it quotes it."""
    code = [
        line
        for part in work
        if not _is_import(part)
        for line in lines[part.lineno - 1 : _end(part)]
    ]
    return (
        len(code) > _MOST_PLUMBING
        or any(isinstance(part, ast.FunctionDef | ast.ClassDef) for part in work)
        or any(quote in "\n".join(code) for quote in re.findall("`([^`]+)`", lead_in))
    )


def _shows(cell: NotebookNode) -> str:
    if any(map(heights.is_explorer, cell.outputs)):
        return "explorer"
    has_picture = any("image/png" in output.get("data", {}) for output in cell.outputs)
    return "picture" if has_picture and not _is_to_be_read(cell) else "code"


def _is_to_be_read(cell: NotebookNode) -> bool:
    return bool({"scratch", "exercise"} & set(cell.metadata.get("tags", [])))


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:  # a magic, or unfinished code: the cell stays whole
        return []


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _is_silent(statement: ast.stmt) -> bool:
    return not isinstance(statement, ast.Expr)


def _end(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno
