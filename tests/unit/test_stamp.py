import shutil

import jupytext
import nbformat
import pytest

from utils.course import CommandError, handout
from utils.course.stamp import stamp
from utils.paths import NOTEBOOKS

ADDRESS = "https://github.com/owner/course"


@pytest.fixture
def notebooks(tmp_path):
    """Two lessons, with no stamp even in a stamped fork."""
    (tmp_path / "notebooks/source").mkdir(parents=True)
    for path in [*NOTEBOOKS.glob("0[01]_*.ipynb"), *NOTEBOOKS.glob("source/0[01]_*.py")]:
        shutil.copy(path, tmp_path / "notebooks" / path.relative_to(NOTEBOOKS))
    stamp(tmp_path / "notebooks", "", "main")
    return tmp_path / "notebooks"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("ending", ["", "/", ".git"])
def test_a_new_stamp_replaces_the_old_in_notebook_and_source(notebooks, ending):
    stamp(notebooks, "https://github.com/other/fork", "main")
    stamp(notebooks, ADDRESS + ending, "spring")
    for path in notebooks.glob("*.ipynb"):
        texts = [cell.source for cell in nbformat.read(path, 4).cells]
        source = jupytext.read(notebooks / f"source/{path.stem}.py")
        assert texts == [cell.source for cell in source.cells]
        assert texts[0].count("Open in Colab") == 1 and "other/fork" not in "".join(texts)
        assert f"/github/owner/course/blob/spring/notebooks/{path.name})" in texts[0]
        assert f'\nCOURSE = "git+{ADDRESS}@spring"\n' in texts[1]


def test_an_empty_address_takes_the_stamp_out(notebooks):
    before = contents(notebooks)
    stamp(notebooks, ADDRESS, "main")
    assert all(text != before[path] for path, text in contents(notebooks).items())
    stamp(notebooks, "", "main")
    assert contents(notebooks) == before


@pytest.mark.parametrize(
    ("address", "branch"),
    [
        ("owner/course", "main"),
        (f"{ADDRESS}/tree/main", "main"),
        ("https://token@github.com/owner/course", "main"),
        (f'{ADDRESS}"; print(1)', "main"),
        (ADDRESS, 'a"b'),
    ],
)
def test_a_wrong_address_changes_nothing(notebooks, address, branch):
    before = contents(notebooks)
    with pytest.raises(CommandError, match="is not"):
        stamp(notebooks, address, branch)
    assert contents(notebooks) == before


def test_a_handout_keeps_the_address_but_no_link_to_the_answers(notebooks, monkeypatch, tmp_path):
    stamp(notebooks, ADDRESS, "main")
    monkeypatch.setattr(handout, "NOTEBOOKS", notebooks)
    handout.export(tmp_path / "handout")
    text = next(tmp_path.glob("handout/students/01_*")).read_text(encoding="utf-8")
    assert f"git+{ADDRESS}" in text and "Open in Colab" not in text
