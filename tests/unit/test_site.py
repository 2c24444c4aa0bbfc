"""`mlsteps export site`, on a course of one small lesson."""

import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from utils import paths
from utils.course import cli, site
from utils.course.site import generator

MARKUP = "</script><i>```{{ 1 }}&amp;</i>"
EXPLORER = f"""
from utils.explorer import Explorer, choice
open("litter.txt", "w").close()
def view(figure):
    return lambda word: word
Explorer({MARKUP!r}, view, {{"word": choice("Word", [{MARKUP!r}, "plain"])}}, size=(1, 1))
"""
QUIZ = "**Why?**\n\n<details><summary>As $K$ grows</summary>\n\n> ✓ Yes.\n\n</details>"
BADGE = "[![Open in Colab](https://example.org/badge.svg)](https://example.org/lesson)"


def code(source, printed, *tags):
    return new_code_cell(
        source, metadata={"tags": list(tags)}, outputs=[new_output("stream", text=printed)]
    )


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Call it with a lesson's cells, to export that lesson to tmp_path/site."""
    lessons = tmp_path / "notebooks"
    lessons.mkdir()
    monkeypatch.setattr(paths, "NOTEBOOKS", lessons)
    monkeypatch.setattr(generator, "_REFERENCES", {"data": paths.DATA / "README.md"})
    monkeypatch.chdir(lessons)

    def export(*cells):
        title = new_markdown_cell(f"# 42 · Sample\n\n{BADGE}\n\n**Does it work?**")
        nbformat.write(new_notebook(cells=[title, *cells]), lessons / "42_sample.ipynb")
        return cli.main(["export", "site", str(tmp_path / "site")])

    return export


def test_a_lesson_becomes_a_page(course, tmp_path, capsys):
    status = course(
        code("hidden_set_up = 1", "", "setup"),
        code("pass", MARKUP),
        code("answer = ...", "Not attempted yet", "exercise"),
        new_code_cell(EXPLORER),
        new_markdown_cell(QUIZ, metadata={"tags": ["quiz"]}),
    )
    assert status == 0
    assert "1/1  42_sample: 2 frames" in capsys.readouterr().out
    assert [path.name for path in paths.NOTEBOOKS.iterdir()] == ["42_sample.ipynb"]

    page = BeautifulSoup((tmp_path / "site/42_sample.html").read_bytes(), "html.parser").article
    assert "answer = ..." in page.text
    assert "hidden_set_up" not in page.text
    assert "Not attempted" not in page.text
    for selector in ("pre.output", ".explorer .title", ".sentence", ".buttons label"):
        assert page.select_one(selector).text == MARKUP
    assert not page.select("i")
    assert page.select_one("a[href='https://example.org/lesson']").text == "Open in Colab"
    assert [image["alt"] for image in page.select("img")] == [MARKUP]
    assert page.select_one(".quiz details.right:not([open]) summary math").text == "K"

    home = BeautifulSoup((tmp_path / "site/index.html").read_bytes(), "html.parser")
    assert "Does it work?" in home.select_one("a.card[href='42_sample.html']").text


def test_a_lesson_that_fails_is_named(course, tmp_path, capsys):
    assert course(new_code_cell("1 / 0")) == 1
    assert "42_sample.ipynb failed. ZeroDivisionError" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_site_over_the_limit_is_not_written(course, tmp_path, capsys, monkeypatch):
    assert site.MOST_BYTES == 150_000_000
    monkeypatch.setattr(site, "MOST_BYTES", 100_000)
    assert course() == 1
    assert "must stay under" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_somebody_elses_home_page_is_kept(course, tmp_path, capsys):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    assert course() == 1
    printed = capsys.readouterr()
    assert "is in the way" in printed.err
    assert not printed.out, "it should refuse before it runs any lesson"
    assert (tmp_path / "site/index.html").read_text() == "mine"


def test_a_missing_generator_says_what_to_install(course, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "furo", None)
    assert course() == 1
    assert 'pip install ".[site]"' in capsys.readouterr().err


def test_a_formula_that_cannot_be_shown_is_named(course, capsys):
    assert course(new_markdown_cell(r"So $\frak{1$.")) == 1
    assert r"the formula \frak{1 cannot be shown" in capsys.readouterr().err
