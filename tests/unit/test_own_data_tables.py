"""Lesson 18's own cells on other tables, and the script and the table that they leave."""

import ast
import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from tests.lessons.own_table import rerun, run_all
from tests.lessons.sweep import drive
from utils.data import load
from utils.data.tables import TableError
from utils.explorer import Explorer
from utils.explorer.controls import stops
from utils.own_data.reports import Report

AWKWARD = ["<b>", "$x^$", "=1+1", 'it\'s "so"\\']
FEW_TREES = {
    "RandomForestClassifier(100": "RandomForestClassifier(5",
    "n_estimators=200": "n_estimators=40",
}
SAVE = {"study.save(False": "study.save(True"}
# Runs a script where the course cannot be imported, and keeps what it made.
ALONE = """
import runpy, sys
sys.modules.update(utils=None, mlsteps=None, kmodes=None, matplotlib=None)
made = runpy.run_path(sys.argv[1])
made["pd"].to_pickle({name: made.get(name) for name in ("results", "chances")}, "made.pickle")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def take(table, target=None, edits=None, until=None):
    """Run All, and then draw each explorer at both ends of each control."""
    table.to_csv("mine.csv", index=False)
    notebook = run_all("mine.csv", target, FEW_TREES | (edits or {}), until)
    for explorer in explorers(notebook).values():
        for name, control in explorer.controls.items():
            for value in (stops(control)[-1], stops(control)[0]):
                drive(explorer, **{name: value})
    return notebook


def explorers(notebook):
    return {name: value for name, value in notebook.items() if isinstance(value, Explorer)}


def made_by_script(notebook, name="mine_analysis.py"):
    """Run the saved script, and hold its results to the notebook's."""
    done = subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", ALONE, name])
    assert done.returncode == 0
    made, results = pd.read_pickle("made.pickle"), notebook["study"].results
    pd.testing.assert_frame_equal(made["results"], results)
    assert results.iloc[:, -4:].notna().all(axis=None) and results.iloc[:, -4].nunique() > 1
    return made


def test_the_example_and_its_classifier_are_reproduced(capsys):
    notebook = run_all(edits=FEW_TREES | SAVE | {"model=None, t": 'model="forest", t'})
    chances = made_by_script(notebook, "members_analysis.py")["chances"]
    script = ast.parse(open("members_analysis.py", encoding="utf-8").read())  # noqa: SIM115
    (threshold,) = [n.value.value for n in script.body if ast.unparse(n).startswith("THRESHOLD")]
    assert f"120 test rows: it flags {(chances >= threshold).sum()}," in capsys.readouterr().out
    question = {"target": "cancelled", "positive": "yes", "drop repeats": False}
    study = notebook["study"]
    assert np.allclose(
        chances, notebook["on_test_set"](study.table, study.plan, question, "forest")[1]
    )


def test_numbers_with_a_sample_and_a_students_edits_are_reproduced(capsys):
    table = load("customers", size=900).astype(float)
    table.iloc[:5, 1], table.iloc[5:9, 2] = [np.inf, -np.inf, np.nan, 1e7, 0], np.nan
    edits = {
        "SAMPLE_ROWS = 20_000": "SAMPLE_ROWS = 300",
        "block: int = 50_000": "block: int = 400",
        '# table = table[~(table["age"] > 110)]': 'table = table[table["orders"] > 1]',
        'scaling="standard",': 'scaling="robust",',
        "K = 3 if FILE == EXAMPLE else None": "K = 5",
    }
    notebook = take(table, edits=edits | SAVE)
    results, printed = made_by_script(notebook)["results"], capsys.readouterr().out
    rows = (table["orders"] > 1).sum()
    assert len(results) == rows < 900 and results["cluster"].nunique() == 5
    for phrase in ("K-means", f"a random 300 of the {rows}", f"400 of {rows} rows", "2 infinite"):
        assert phrase in printed
    assert "There is no target" in printed and "thresholds" not in explorers(notebook)


def test_categories_alone_are_reproduced(capsys):
    notebook = take(load("votes"), "party", SAVE)
    results = made_by_script(notebook)["results"]
    assert "K-modes" in capsys.readouterr().out and len(explorers(notebook)) == 5
    assert pd.crosstab(results["cluster"], results["party"]).max(axis=1).sum() > 0.85 * 435


def test_awkward_names_and_values_stay_text_everywhere(monkeypatch):
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 4, 120)
    table = pd.DataFrame(
        {
            "$name$": [f"$_{{{row}$ <i>" for row in range(120)],
            AWKWARD[0]: kinds + rng.normal(size=120),
            AWKWARD[1]: rng.lognormal(0, 2, 120),
            AWKWARD[2]: np.array(AWKWARD)[kinds],
            AWKWARD[3]: rng.normal(size=120),
            "cluster": np.where(rng.random(120) < 0.3, "$y^$", "<u>"),
        }
    )
    pages, formulas = [], []
    monkeypatch.setattr("utils.own_data.steps.display", lambda shown, **_: pages.append(shown))
    own = Text._preprocess_math
    monkeypatch.setattr(
        Text, "_preprocess_math", lambda *a: formulas.append(own(*a)) or formulas[-1]
    )
    notebook = take(table, "cluster", SAVE)
    for page in pages:
        if not isinstance(page, Report):
            page.canvas.draw()
    assert ("$x^$", False) in formulas and not any(is_formula for _, is_formula in formulas)
    html = "".join(page._repr_html_() for page in pages if isinstance(page, Report))
    assert "&lt;b&gt;" in html and not any(tag in html for tag in ("<b>", "<i>", "<u>"))
    assert html.count("$") == html.count("<span>$</span>") > 0

    assert list(made_by_script(notebook)["results"])[:7] == [*table, "new_cluster"]
    with open("mine_results.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    safe = [text.replace("=1+1", "'=1+1") for text in AWKWARD]
    assert header[1:5] == safe and {row[3] for row in rows} == set(safe)
    assert np.allclose([float(row[1]) for row in rows], table["<b>"])


@pytest.mark.parametrize(
    ("table", "target", "phrases", "drawn"),
    [
        (
            {"x": np.random.default_rng(0).normal(size=40)},
            None,
            ["one direction only", "no biplot", "no target"],
            {"choosing_k", "unusual"},
        ),
        (
            {"x": list("abab") * 5, "y": ["same"] * 20},
            "y",
            ["K-modes", "same anomaly score", "holds only “same”", "none to test"],
            {"choosing_k"},
        ),
        (
            {"x": [1.5, 2.5, 9], "z": [4.5, 1, 2], "y": [0, 1, 1]},
            "y",
            ["K = 2", "10 rows or more"],
            {"choosing_k", "rebuilding", "biplot", "unusual"},
        ),
        (
            {"x": np.arange(44) / 3, "y": np.append(np.arange(42) / 7, [np.nan] * 2)},
            "y",
            ["is “y” above", "2 rows with no target", "All 44 rows now have", "Possible leak"],
            {"choosing_k", "unusual", "thresholds"},
        ),
        (
            {"x": [0] * 38 + [1.5, 9], "y": [0, 1] * 20},
            "y",
            ["nothing to learn", "One cluster holds"],
            {"choosing_k", "unusual"},
        ),
    ],
    ids=["one number", "one class", "three rows", "a measured target with gaps", "nearly constant"],
)
def test_a_step_that_does_not_apply_says_so_and_the_rest_run(table, target, phrases, drawn, capsys):
    notebook = take(pd.DataFrame(table), target, {"tsne=False": "tsne=True"})
    printed = capsys.readouterr().out
    assert [phrase for phrase in phrases if phrase not in printed] == []
    assert set(explorers(notebook)) == drawn and "Running t-SNE" not in printed


@pytest.mark.parametrize(
    ("text", "edits", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a,b\n1,2\n", {}, "1 row and 2 columns"),
        ("a,b\n" + "1,x\n" * 9, {}, "All 9 rows are the same"),
        ("name\nAda\nPau\nNoa\n", {}, "No column is left"),
        (
            "a,b\n" + "1.5,x\n2.5,y\n7,y\n" * 4,
            {"EXAMPLE else None  #": "1 else 4 #"},
            "only 3 diff",
        ),
        ("a\n1.5\n2\n7\n", {"    return table\n": "    pass\n"}, "must return a table"),
    ],
)
def test_a_table_that_cannot_be_studied_gets_a_sentence(folder, text, edits, message):
    (folder / "mine.csv").write_text(text)
    with pytest.raises(TableError, match=message):
        run_all("mine.csv", edits=edits)


def test_t_sne_on_request(capsys):
    take(load("customers", size=40), edits={"tsne=False": "tsne=True"}, until="study.maps(")
    assert "Maps of 40 of the 40 rows" in capsys.readouterr().out


class TestNothingStaleIsShownOrSaved:
    @pytest.fixture
    def notebook(self):
        load("customers", size=30).to_csv("mine.csv", index=False)
        return run_all("mine.csv", edits=FEW_TREES)

    @staticmethod
    def refuses(notebook, folder, message):
        before = sorted(folder.iterdir())
        with pytest.raises(TableError, match=message):
            rerun(notebook, "study.save(False", "study.save(True")
        assert sorted(folder.iterdir()) == before

    def test_after_new_choices_or_a_file_that_failed(self, notebook, folder):
        rerun(notebook, "study.cluster(")
        notebook["unusual"].forget()  # as at the end of any cell
        assert notebook["unusual"].sentence().startswith("Number 1")
        self.refuses(notebook, folder, r"study\.collect")

        rerun(notebook, "only=[]", 'only=["orders"]')
        notebook["unusual"].forget()
        assert notebook["unusual"].sentence().startswith("Out of date")
        with pytest.raises(TableError, match=r"study\.cluster"):
            rerun(notebook, "study.profiles()")

        with pytest.raises(TableError):
            rerun(notebook, "FILE = EXAMPLE ", "FILE = 'missing.csv' ")
        with pytest.raises(TableError, match=r"study\.read"):
            rerun(notebook, "study.look(")

    def test_after_the_file_or_a_function_has_changed(self, notebook, folder):
        with open("mine.csv", "a") as file:
            file.write("1,2,3,4\n")
        self.refuses(notebook, folder, "has changed or moved")
        rerun(notebook, "SAMPLE_ROWS = 20_000", "SAMPLE_ROWS = 10")
        self.refuses(notebook, folder, "SAMPLE_ROWS has changed")
