"""Lesson 18 in a real JupyterLab: upload a file, study it, and change your mind."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

PATIENT = {"timeout": 60_000}


def test_an_uploaded_file_goes_through_the_lesson(lab):
    rng = np.random.default_rng(0)
    names = ["<b>bold</b>", "$x^$", "from $1 to $2"]
    table = pd.DataFrame(rng.normal(size=(60, 3)).round(2), columns=names)
    content = table.to_csv(index=False, sep=";", decimal=",").encode()
    notebook = lab.open("18_your_own_data.ipynb")
    (lab.folder / "mine.csv").write_text("not to be lost")

    for text in ("mlsteps.set_up()", "study = Study()"):
        notebook.run(text)
    cell = notebook.run("upload(False)", "upload(True)")

    def choose(name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        cell.get_by_label("Upload a file").set_input_files(file)

    choose("<b>huge.csv", bytes(10**7))
    expect(cell).to_contain_text("'<b>huge.csv' was not uploaded", **PATIENT)
    assert not list(lab.folder.glob("*huge*"))
    for name, size in (("largest.csv", 10**7 - 1), ("empty.csv", 0)):
        choose(name, bytes(size))
        expect(cell).to_contain_text(f"FILE = '{name}'", **PATIENT)
        assert (lab.folder / name).stat().st_size == size
    choose("mine.csv", content)
    expect(cell).to_contain_text("FILE = 'mine_2.csv'", **PATIENT)
    assert (lab.folder / "mine.csv").read_text() == "not to be lost"
    assert (lab.folder / "mine_2.csv").read_bytes() == content

    notebook.run("FILE = EXAMPLE ", "FILE = 'mine_2.csv' ")
    notebook.run_all()  # the button is shown again, and nothing waits for it
    assert notebook.evaluate("study.results.shape") == "(60, 7)"
    shown = notebook.go_to("study.look(reshape)").locator(".jp-OutputArea")
    expect(shown.locator("td:first-child")).to_have_text(names, **PATIENT)
    expect(shown.locator("b, mjx-container")).to_have_count(0)
    expect(notebook.explorer("study.anomalies(").sentence).to_contain_text("Number 1", **PATIENT)

    notebook.run("only=[]", "only=['<b>bold</b>']")
    expect(notebook.go_to("study.profiles()")).to_contain_text("Out of date", **PATIENT)
    expect(notebook.explorer("study.anomalies(").sentence).to_contain_text("Out of date", **PATIENT)
    saving = notebook.run("study.save(False", "study.save(True")
    expect(saving).to_contain_text("needs an up-to-date result", **PATIENT)
    expect(saving).not_to_contain_text("Traceback")
    assert list(lab.folder.glob("*_results*")) == [] and notebook.errors == []
    notebook.close()
