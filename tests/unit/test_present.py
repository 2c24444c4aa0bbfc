"""The rules that make slides of a lesson, and what `mlsteps present` refuses."""

import ast
import copy
from functools import cache

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from utils.course.cli import main
from utils.course.present.deck import as_slides, keeps_output, pieces_of, slides_of
from utils.course.present.heights import SLIDE
from utils.paths import NOTEBOOKS

PARAGRAPH = "Some forty letters of ordinary prose go. " * 6


@cache
def read(name):
    return nbformat.read(NOTEBOOKS / name, 4)


@pytest.fixture(params=sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
def lesson(request):
    return read(request.param)


def sources(*cells):
    slides = slides_of(pieces_of(new_notebook(cells=list(cells))))
    return [[piece.cell.source for piece in slide] for slide in slides]


def test_the_pieces_are_the_lessons_own_lines_in_order(lesson):
    before = copy.deepcopy(lesson)
    deck = as_slides(lesson)
    nbformat.validate(deck)
    assert lesson == before
    for origin, cell in enumerate(lesson.cells):
        parts = [
            p.source for p in deck.cells if p.metadata.get("mlsteps", {}).get("origin") == origin
        ]
        if cell.cell_type == "code":
            statements = [ast.dump(s) for part in parts for s in ast.parse(part).body]
            assert statements == [ast.dump(s) for s in ast.parse(cell.source).body]
        # A table that is cut repeats its header.
        lines, ours = (filter(None, text.split("\n")) for text in (cell.source, "\n".join(parts)))
        assert list(dict.fromkeys(ours)) == list(dict.fromkeys(lines))


def test_only_the_set_up_and_marked_cells_have_no_slide_and_scratch_code_is_shown(lesson):
    for piece in pieces_of(lesson):
        marked = lesson.cells[piece.origin].metadata.get("slideshow") == {"slide_type": "skip"}
        assert (piece.kind == "skip") == (piece.tagged("setup") or marked)
        if piece.tagged("scratch") or piece.tagged("exercise"):
            assert piece.kind == "code"


def test_each_slide_is_one_idea(lesson):
    for slide in slides_of(pieces_of(lesson)):
        kinds, text = [piece.kind for piece in slide], slide[0].cell.source
        assert kinds[-1] != "heading", text
        assert kinds[0] != "fold", text
        assert not {"predict", "saw"} <= set(kinds), text
        assert kinds.count("explorer") + kinds.count("picture") <= 1, text
        assert len({piece.origin for piece in slide if piece.tagged("quiz")}) <= 1, text
        assert len(slide) == 1 or sum(piece.height for piece in slide) < 1.2 * SLIDE, text
        assert keeps_output(slide) or sum(piece.height for piece in slide) > 0.1 * SLIDE, text


def test_answers_stay_whole_and_folded(lesson):
    for piece in pieces_of(lesson):
        text = piece.cell.source
        assert text.count("<details>") == text.count("</details>") == (piece.kind == "fold")


def test_a_copy_without_outputs_gives_the_same_slides(lesson):
    cleared = copy.deepcopy(lesson)
    for cell in cleared.cells:
        cell.get("outputs", []).clear()
    assert as_slides(cleared, lesson) == as_slides(lesson)


def test_long_prose_lists_and_tables_are_spread_over_slides():
    header = "| a | b |\n|---|---|\n"
    for text in (f"{PARAGRAPH}\n\n" * 9, f"- {PARAGRAPH}\n" * 9, header + "| 1 | 2 |\n" * 30):
        slides = sources(new_markdown_cell(text))
        assert len(slides) > 1
        assert all(slide[0].startswith(text[:19]) for slide in slides)


def test_a_fence_a_formula_and_a_fold_are_never_cut():
    blocks = ["```python\na = 1\n\n# b\n```", "$$\na\n- b\n$$", "<details>\n\nx\n\ny\n\n</details>"]
    lesson = new_notebook(cells=[new_markdown_cell("\n\n".join(blocks))])
    assert [piece.cell.source for piece in pieces_of(lesson)] == blocks


def test_long_code_is_cut_between_functions_unless_it_does_not_parse():
    function = "def f():\n" + "    a = 1\n" * 15 + "    return a"
    code = f"{function}\n\n\n{function}"
    assert sources(new_code_cell(code)) == [[function], [function]]
    assert sources(new_code_cell(f"%%time\n{code}")) == [[f"%%time\n{code}"]]


@pytest.mark.parametrize(
    ("lead_in", "kinds"), [("Look.", ["explorer"]), ("We call `fit`.", ["code", "explorer"])]
)
def test_a_pictures_code_is_shown_if_the_prose_quotes_it(lead_in, kinds):
    shown = new_output("display_data", {"text/plain": "A."}, metadata={"mlsteps": "explorer"})
    cell = new_code_cell("model = fit()\nsteps = show(model)\nsteps", outputs=[shown])
    pieces = pieces_of(new_notebook(cells=[new_markdown_cell(lead_in), cell]))
    assert [piece.kind for piece in pieces[1:]] == kinds


def test_a_table_stays_above_a_question_about_it():
    table = new_output("execute_result", {"text/html": "<tr>" * 8, "text/plain": ""})
    question = "**Predict.** Which?\n\n<details><summary>Answer</summary>\n\nThat.\n\n</details>"
    cells = [new_code_cell("a = 1\n" * 12, outputs=[table]), new_markdown_cell(question)]
    _, asking = slides_of(pieces_of(new_notebook(cells=cells)))
    assert keeps_output(asking)


def test_an_instructors_own_slide_types_are_obeyed():
    def typed(text, slide_type):
        return new_markdown_cell(text, metadata={"slideshow": {"slide_type": slide_type}})

    cells = [typed("a", ""), typed("b", "notes"), typed("c", ""), typed("d", "slide")]
    assert sources(*cells) == [["a", "c"], ["d"]]


def test_an_unknown_lesson_is_refused_before_anything_is_written(tmp_path, capsys):
    assert main(["present", "99", str(tmp_path / "mine")]) == 1
    assert "there is no lesson 99. The lessons are 00, 01" in capsys.readouterr().err
    assert not (tmp_path / "mine").exists()


@pytest.mark.parametrize("content", ["", "[]", '{"nbformat": 4}'])
def test_a_damaged_copy_is_reported_and_kept(tmp_path, capsys, content):
    damaged = tmp_path / "01_kmeans_step_by_step.ipynb"
    damaged.write_text(content)
    assert main(["present", "1", str(tmp_path)]) == 1
    assert f"{damaged} cannot be read as a notebook" in capsys.readouterr().err
    assert damaged.read_text() == content


def test_an_option_that_would_undo_the_slides_is_refused(tmp_path, capsys):
    assert main(["present", "01", str(tmp_path), "--", "--LabApp.user_settings_dir=x"]) == 1
    assert "present sets --LabApp.user_settings_dir itself" in capsys.readouterr().err
