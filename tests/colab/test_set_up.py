"""The set-up cell in a new runtime. pip fetches what Colab lacks, so this needs the network."""

import shutil
import subprocess

import nbformat
import pytest
from packaging.utils import canonicalize_name

from tests.colab.runtime import PINNED, Runtime, complaints, printed, uploading
from utils.course.stamp import stamp
from utils.paths import ROOT

USE = "import kmodes\nprint(len(load('penguins')))"


@pytest.fixture
def runtime(tmp_path_factory):
    return Runtime(tmp_path_factory.mktemp("runtime"))


def assert_added_only_what_was_missing(runtime):
    pinned = PINNED.glob("lib/*/site-packages/*.dist-info")
    had = {canonicalize_name(path.name.partition("-")[0]) for path in pinned}
    added = set(map(canonicalize_name, runtime.installed()))
    assert {"mlsteps", "kmodes"} <= added
    assert not added & (had | {"jupyterlab", "jupyterlab-deck"})


def test_an_upload_after_two_false_starts(runtime, wheel, set_up, tmp_path):
    renamed = wheel.name.replace(".whl", " (1).whl")
    picks = uploading({}, {"marks.csv": str(ROOT / "README.md")}, {renamed: str(wheel)})
    _, cancelled, wrong_file, right_file, use = runtime.run([picks, *[set_up] * 3, USE], tmp_path)
    for attempt in (cancelled, wrong_file):
        assert "Check the file or address, and run this cell again." in complaints(attempt)
    assert "Upload the course's wheel" in printed(right_file)
    assert complaints(right_file) == "" and printed(use) == "344\n"  # with no restart
    assert_added_only_what_was_missing(runtime)

    before = runtime.installed()
    assert [cell.outputs for cell in runtime.run([set_up, set_up], tmp_path)] == [[], []]
    assert runtime.installed() == before


def test_a_stamped_address_needs_no_upload(runtime, tmp_path):
    fork, address = tmp_path / "fork", "https://github.com/owner/course"
    for name in ("utils", "notebooks", "data", "docs"):
        shutil.copytree(ROOT / name, fork / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, fork)
    stamp(fork / "notebooks", address, "spring")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-b", "spring"], ["add", "."], [*author, "commit", "-m", "Stamp"]):
        subprocess.run(["git", *arguments], cwd=fork, check=True, capture_output=True)
    set_up = nbformat.read(next(fork.glob("notebooks/01_*.ipynb")), 4).cells[1].source
    local_github = {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{fork.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": address,
    }
    (tmp_path / "content").mkdir()
    first, use = runtime.run([set_up, USE], tmp_path / "content", **local_github)
    assert complaints(first) == "" and "Upload" not in printed(first)
    assert printed(use) == "344\n"
    assert_added_only_what_was_missing(runtime)


def test_a_missing_package_is_refused_rather_than_upgrade_another(runtime, wheel, set_up, tmp_path):
    old = runtime.packages / "joblib-0.1.dist-info"  # kmodes needs a newer one
    old.mkdir()
    (old / "METADATA").write_text("Metadata-Version: 2.1\nName: joblib\nVersion: 0.1\n")
    _, first = runtime.run([uploading({wheel.name: str(wheel)}), set_up], tmp_path)
    assert "could not be installed" in complaints(first)
    assert old.is_dir() and set(runtime.installed()) == {"joblib", "mlsteps"}


def test_another_utils_is_named(ready, set_up, tmp_path):
    (tmp_path / "utils.py").write_text("")
    (cell,) = ready.run([set_up], tmp_path)
    assert f"{tmp_path / 'utils.py'} is not the course's `utils`" in complaints(cell)


def test_doctor_wants_no_jupyterlab_in_colab(ready, tmp_path):
    def doctor():
        command = [ready.python, "-m", "mlsteps", "doctor"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "jupyterlab is not installed" in doctor()
    (tmp_path / "google_colab-1.dist-info").mkdir()
    (tmp_path / "google_colab-1.dist-info/METADATA").write_text("Name: google-colab\nVersion: 1\n")
    assert "not installed" not in doctor()
