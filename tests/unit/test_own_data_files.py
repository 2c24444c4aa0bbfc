"""Saving and uploading never lose a file, and the script holds all that its functions use."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from PIL import ImageColor
from sklearn.metrics import silhouette_samples

from tests.lessons.running import execute
from tests.lessons.sweep import pixels
from utils.data import read_table
from utils.data.tables import TableError
from utils.own_data import saving
from utils.own_data.script import definitions, script
from utils.own_data.uploading import upload_button
from utils.views.choosing_k import elbow_and_silhouette
from utils.views.lettering import short
from utils.views.style import colour


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def save(table, decimal="."):
    return saving.save_table(table, Path("out.csv"), decimal, lambda *_: None)


def test_a_taken_name_gets_a_number():
    Path("out.csv").write_text("mine")
    names = [save(pd.DataFrame({"a": [1]}))[0].name for _ in range(2)]
    assert names == ["out_2.csv", "out_3.csv"] and Path("out.csv").read_text() == "mine"


def test_an_interrupted_file_is_removed_and_a_missing_folder_is_named(folder):
    with pytest.raises(KeyboardInterrupt), saving.new_file(Path("half.csv")) as file:
        file.write(b"a,b")
        raise KeyboardInterrupt
    assert list(folder.iterdir()) == []
    with pytest.raises(TableError, match="could not be written"), saving.new_file(Path("no/a.csv")):
        pass


@pytest.mark.parametrize("decimal", ".,")
def test_the_saved_table_reads_back_from_many_blocks(decimal, monkeypatch):
    monkeypatch.setattr(saving, "_BLOCK_ROWS", 2)
    days = ["2024-01-13 00:00", "2024-01-14 00:00", "2024-01-15 08:30", None, "2024-01-17 00:00"]
    table = pd.DataFrame(
        {
            "città": pd.Categorical(["Zürich", "a;b", 'c,"d"', None, "e\nf"]),
            "x": [-1.5, np.nan, 1e-7, 2.25, 3],
            "when": pd.to_datetime(days),
        }
    )
    path, marked = save(table, decimal)
    again = read_table(path)
    assert marked == 0 and list(again) == list(table)
    for name in table:
        assert again[name].dropna().tolist() == table[name].dropna().tolist()


def test_nothing_that_a_spreadsheet_would_run_is_saved():
    risky = ["=1+1", "+1", "-x", "@SUM(A1)", "\tx", " =1"]
    path, marked = save(pd.DataFrame({"=name": [*risky, "a=b"], "number": -1.5}))
    saved = pd.read_csv(path, encoding="utf-8-sig")
    assert saved["'=name"].tolist() == [f"'{text}" for text in risky] + ["a=b"]
    assert marked == 7 and (saved["number"] == -1.5).all()


def send(button, name, content):
    button._handle_custom_msg({"name": name}, [memoryview(content)])


def test_an_upload_replaces_nothing_and_its_name_stays_text(folder):
    button, status = upload_button().children
    Path("a&b.csv.gz").write_text("mine")
    send(button, "a&b.csv.gz", b"new")
    assert (Path("a&b.csv.gz").read_text(), Path("a&b_2.csv.gz").read_text()) == ("mine", "new")
    assert "FILE = &#x27;a&amp;b_2.csv.gz&#x27;" in status.value
    send(button, "C:\\fakepath\\other.csv", b"other")
    assert (folder / "other.csv").read_text() == "other"


def written(cell):
    notebook = {"__name__": "__main__"}
    execute(cell, notebook)
    return script(definitions(notebook["work"]), {"NAME": "'''\"\n$"}, "", ["made = work(NAME)"])


def test_a_script_holds_what_its_functions_use_and_no_more():
    code = written(
        "import math as m\nfrom sklearn.cluster import KMeans as K\n"
        "LIMIT, text, unused = {'a': [1.5]}, object(), 3\n"
        "def inner(n): return [m.floor(x) for x in LIMIT['a']] * n\n"
        "def work(text): return text, inner(2), K.__name__\n"
    )
    made = {}
    exec(code, made)
    assert made["made"] == ("'''\"\n$", [1, 1], "KMeans")
    assert "from sklearn.cluster import KMeans as K" in code and "unused" not in code


@pytest.mark.parametrize("outside", ["from utils.data import load as thing", "thing = object()"])
def test_what_a_script_could_not_find_is_named(outside):
    with pytest.raises(TableError, match="uses thing"):
        written(f"{outside}\ndef work(_): return thing\n")


def test_long_names_stay_apart_and_on_one_line():
    names = [short(f"how satisfied were you\nwith question {n}") for n in (1, 2)]
    assert len(set(names)) == 2 and {len(name) for name in names} == {24} and "\n" not in names[0]


def test_the_explorer_can_keep_the_numbers_of_the_saved_clusters():
    points = np.column_stack([np.linspace(0, 1, 60), np.zeros(60)])
    points[:10] += 5

    def fit(points, k):
        return SimpleNamespace(labels_=(k - 1) * (points[:, 0] < 2), inertia_=1 / k)

    def ink(**options):
        explorer = elbow_and_silhouette(
            {"": points}, fit, None, silhouette_samples, k=2, most_k=2, **options
        )
        picture = pixels(explorer.snapshot())
        return [
            (picture == ImageColor.getrgb(f"#{colour(c)[-6:]}")).all(axis=2).sum() for c in (0, 1)
        ]

    assert np.argmax(ink()) == 0 and np.argmax(ink(own_numbers=True)) == 1
