import re

import nbformat
import pytest

from utils.course.cli import main
from utils.paths import NOTEBOOKS


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    assert main(["export", "handout", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("name", sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
def test_every_answer_moves_to_the_key_and_all_else_stays(handout, name):
    lesson, given = (nbformat.read(f / name, 4) for f in (NOTEBOOKS, handout / "students"))
    nbformat.validate(given)
    whole_key = (handout / "answer-key.md").read_text(encoding="utf-8")
    key = whole_key.partition(f"\n## {name[:2]} · ")[2].partition("\n## ")[0]
    exercises = 0
    for original, cell in zip(lesson.cells[1:], given.cells[1:], strict=True):
        tags = original.metadata.get("tags", [])
        if "solution" in tags:
            exercises += 1
            hint, _, solution = original.source.partition("<details><summary>Solution</summary>")
            assert cell.source == hint.strip()
            under_its_heading = key.split("### Exercise ")[exercises]
            assert under_its_heading.startswith(str(exercises))
            assert solution.removesuffix("</details>").strip() in under_its_heading
        elif "quiz" in tags:
            assert not re.search("[✓✗]|<details>", cell.source)
            options = re.findall(r"<summary>(.*?)</summary>\n\n(> .*)", original.source)
            for letter, (option, reason) in zip("abcdef", options, strict=False):
                assert f"({letter}) {option}" in cell.source and reason not in cell.source
                assert f"({letter}) {option}\n\n{reason}" in key
        elif "## Quiz" in original.source:
            assert "click" not in cell.source
        else:
            assert cell == original
    assert exercises >= 2


def test_a_students_edits_survive_a_second_export(handout, capsys):
    lesson = next(handout.glob("students/01_*"))
    untouched = lesson.read_bytes()
    assert main(["export", "handout", str(handout)]) == 0
    lesson.write_bytes(untouched + b"\n")
    assert main(["export", "handout", str(handout)]) == 1
    assert lesson.name in capsys.readouterr().err
    assert lesson.read_bytes() == untouched + b"\n"
