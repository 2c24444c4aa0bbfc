"""Group a lesson's pieces into slides, and write them as a notebook for jupyterlab-deck."""

import math
from itertools import pairwise

from nbformat import NotebookNode, v4

from utils.course.present.heights import SLIDE, outputs
from utils.course.present.pieces import Piece, cut

type Slide = list[Piece]

_PICTURES = ("picture", "explorer")
_COMMENTS = ("saw", "break", "text", "list", "formula", "predict", "fold")
_SHARP_PLOTS = "%config InlineBackend.figure_formats = ['retina']"
_GIVE = 65  # pixels by which a picture may shrink, to stay above what is said of it
_FEW_LINES = 80  # pixels: a shorter output is a passing check, such as True
_COMFORTABLE = 0.7  # the share of a slide that one idea should fill
_SPARSE = 0.64  # prose that fills less is set larger


def as_slides(lesson: NotebookNode, built: NotebookNode | None = None) -> NotebookNode:
    """The lesson's cells, cut up and marked with their slides.

    `built` is the course's own copy, whose outputs stand in for any that `lesson` has lost.
    """
    pieces = pieces_of(lesson, built)
    slides = slides_of(pieces)
    for piece in pieces:
        _mark(piece, "skip" if piece.kind == "skip" else None)
    for slide in slides:
        _mark(slide[0], "slide")
        keeps = keeps_output(slide)
        prose = not keeps and all(piece.cell.cell_type == "markdown" for piece in slide)
        slide[0].cell.metadata.mlsteps.update(
            keeps_output=keeps, sparse=prose and _fill(slide) < _SPARSE
        )
    cells = [piece.cell for piece in pieces]
    sharp = v4.new_code_cell(_SHARP_PLOTS, metadata={"slideshow": {"slide_type": "skip"}})
    cells.insert(1 if pieces and pieces[0].cell.cell_type == "markdown" else 0, sharp)
    for number, cell in enumerate(cells):
        cell.id = f"piece-{number}"  # the same after a reload, so a rerun closes old explorers
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def pieces_of(lesson: NotebookNode, built: NotebookNode | None = None) -> list[Piece]:
    known = {
        key: cell.outputs
        for cell in (built.cells if built else [])
        if cell.cell_type == "code"
        for key in (cell.get("id"), cell.source)
        if key
    }
    pieces: list[Piece] = []
    for origin, cell in enumerate(lesson.cells):
        if cell.cell_type == "code" and not cell.outputs:
            outputs = known.get(cell.source) or known.get(cell.get("id"), [])
            cell = NotebookNode({**cell, "outputs": outputs})
        pieces += cut(cell, origin, lead_in=pieces[-1] if pieces else None)
    _link_comments(pieces)
    return pieces


def _link_comments(pieces: list[Piece]) -> None:
    """Tell each paragraph which output it speaks of, if any."""
    latest = None  # the last output, until a heading or more code ends the subject
    for before, piece in pairwise(pieces):
        if before.cell.cell_type == "code" or before.kind == "heading":
            has_output = before.kind != "skip" and before.cell.get("outputs")
            latest = before if has_output and not before.tagged("exercise") else None
        if latest is None:
            continue
        if piece.kind == "predict":
            is_table = latest.kind == "code" and outputs(latest.cell.outputs) > _FEW_LINES
            is_about = is_table and (before is latest or "table" in piece.cell.source)
        else:
            is_about = before is latest or latest.kind == "explorer"
        if is_about and piece.kind != "fold":
            piece.about = latest


def _mark(piece: Piece, slide_type: str | None) -> None:
    piece.cell.metadata = {
        # One failing cell must not leave the explorers after it dead.
        "tags": sorted({*piece.cell.metadata.get("tags", []), "raises-exception"}),
        "slideshow": {"slide_type": slide_type} if slide_type else {},
        "mlsteps": {"kind": piece.kind, "origin": piece.origin},
    }


def slides_of(pieces: list[Piece]) -> list[Slide]:
    """The grouping that costs least, counting each slide and each break between two."""
    shown = [piece for piece in pieces if piece.kind != "skip"]
    breaks = [0.0, *(_cost_of_break(*pair) for pair in pairwise(shown))]
    best: list[tuple[float, list[Slide]]] = [(0.0, [])]
    for end in range(1, len(shown) + 1):
        options = []
        for start in reversed(range(end)):
            slide = shown[start:end]
            if len(slide) > 1 and (_must_part(slide[0], slide[1]) or _fill(slide) > 2):
                break
            cost, earlier = best[start]
            options.append((cost + breaks[start] + _cost_of_slide(slide), [*earlier, slide]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def keeps_output(slide: Slide) -> bool:
    """The slide comments on an output, and has room for that to stay on the screen."""
    kept = slide[0].about
    if not kept or any(piece.kind not in _COMMENTS for piece in slide):
        return False
    if kept.kind in _PICTURES:
        asks = any(piece.kind == "predict" for piece in slide)
        return not asks and _fill([kept, *slide]) <= 1 + _GIVE / SLIDE
    return _fill(slide) + outputs(kept.cell.outputs) / SLIDE <= 1


def _fill(slide: Slide) -> float:
    return sum(piece.height for piece in slide) / SLIDE


def _must_part(before: Piece, after: Piece) -> bool:
    if after.first and after.cell.metadata.get("slideshow", {}).get("slide_type") == "slide":
        return True
    if before.kind == "heading":
        return False
    # What follows a prediction may give its answer away, unless it only says what to try.
    gives_away = before.tagged("predict") and before.kind == "fold" and after.kind != "move"
    next_task = before.origin != after.origin and any(map(before.tagged, ("quiz", "solution")))
    new_section = after.kind == "heading" and not after.cell.source.startswith("###")
    return (
        gives_away
        or next_task
        or new_section
        or before.kind == "explorer"
        or (after.kind == "saw" and before.kind != "code")
        or (after.kind == "break")
        or (before.kind == "break" and after.kind != "fold")
    )


def _cost_of_break(before: Piece, after: Piece) -> float:
    same_cell = before.origin == after.origin
    is_code = after.cell.cell_type == "code"
    is_label = before.kind == "heading" or before.cell.source == "**What you saw.**"
    if is_label or after.kind == "fold":
        return 100
    if after.kind in ("heading", "predict") or _must_part(before, after):
        return 0
    if before.cell.cell_type == "code":
        if is_code:  # a function and its first use belong together
            return 0.3 if before.cell.outputs or same_cell else 1
        return 0.8 if after.about else 0.2
    if before.cell.source.endswith(":") or after.kind == "formula":
        return 5
    if after.tagged("exercise") or (same_cell and after.tagged("quiz")):
        return 5
    if is_code:
        return 0 if before.kind == "fold" else 3 if before.kind == "move" else 1.5
    if before.kind == "formula" or after.kind in ("list", "table"):
        return 1.5
    return 0.3 if same_cell else 0


def _cost_of_slide(slide: Slide) -> float:
    fill, kinds = _fill(slide), [piece.kind for piece in slide]
    pictures = sum(kind in _PICTURES for kind in kinds)
    asks = any(piece.tagged("predict") and piece.kind == "fold" for piece in slide)
    if pictures > 1 or (asks and (pictures or "saw" in kinds)):
        return math.inf
    late_starts = sum(_cost_of_joining(slide[:n], slide[n]) for n in range(1, len(slide)))
    if slide[0].about and keeps_output(slide):
        together = fill + outputs(slide[0].about.cell.outputs) / SLIDE
        cost = _cost_of_emptiness(together) + _cost_of_crowding(fill + 0.2) + late_starts
        return cost - (0.3 if kinds[0] == "saw" else 0)
    crowded = 0 if pictures else _cost_of_crowding(fill)
    overflow = 40 * max(0, fill - 1)
    return 0.2 + _cost_of_emptiness(fill) + crowded + overflow + late_starts


def _cost_of_emptiness(fill: float) -> float:
    return 16 * max(0, 0.5 - fill) ** 2


def _cost_of_crowding(fill: float) -> float:
    return 14 * max(0, fill - _COMFORTABLE) ** 2


def _cost_of_joining(before: Slide, piece: Piece) -> float:
    """A heading or a question begins an idea. Only a short introduction may precede it."""
    if piece.kind not in ("heading", "predict") or before[-1].kind == "heading":
        return 0
    if [part.kind for part in before] == ["heading", "text"] and _fill(before) < 0.3:
        return 0
    return 0.5 + _fill(before) * (16 if piece.kind == "heading" else 4)
