"""`mlsteps doctor`, on faults made in temporary folders. test_packaging.py has PyPI's `utils`."""

import base64
import hashlib
import json
import os
import subprocess
import sys

import pytest

from utils import paths
from utils.course import doctor


@pytest.fixture
def examine(tmp_path):
    """Run the real command in an empty folder, with `site` ahead of the installed packages."""
    (tmp_path / "site").mkdir()
    variables = os.environ | {
        "PYTHONPATH": str(tmp_path / "site"),
        "JUPYTER_DATA_DIR": str(tmp_path / "jupyter"),
        "JUPYTER_PREFER_ENV_PATH": "0",
        "MLSTEPS_FOLDER": "",
    }

    def run(*arguments, code):
        command = [sys.executable, "-m", "mlsteps", "doctor", *arguments]
        result = subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=60
        )
        assert (result.returncode, result.stderr) == (code, ""), result.stdout
        return result.stdout

    return run


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def add_distribution(site, name, version, files=()):
    """Lay a distribution out as pip does."""
    info = site / f"{name.replace('-', '_')}-{version}.dist-info"
    write(info / "METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    rows = []
    for path, text in dict(files).items():
        write(site / path, text)
        digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest())
        rows.append(f"{path},sha256={digest.decode().rstrip('=')},{len(text)}")
    write(info / "RECORD", "\n".join(rows))


def add_kernel(tmp_path, program):
    kernel = {"argv": [program], "display_name": "Python", "language": "python"}
    write(tmp_path / "jupyter/kernels/python3/kernel.json", json.dumps(kernel))


def test_a_sound_install_passes_without_importing_umap(examine, tmp_path):
    trap = {"umap/__init__.py": "raise SystemExit('imported umap')"}
    add_distribution(tmp_path / "site", "umap-learn", "99", trap)
    assert "No problems found" in examine(code=0)


@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("utils.py", "utils.py"),
        ("my-lessons/utils/__init__.py", "my-lessons/utils"),
        ("site/utils.py", "site/utils.py"),
    ],
)
def test_a_foreign_utils_is_named_and_never_run(examine, tmp_path, file, named):
    write(tmp_path / file, "raise SystemExit('a foreign utils')")
    assert f"{tmp_path.resolve() / named} hides" in examine(code=1)


def test_harmless_folders_named_utils_pass(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    write(tmp_path / "utils/notes.txt")
    assert list(doctor.shadowing_utils([tmp_path, tmp_path / "absent", paths.ROOT])) == []


def test_umap_over_umap_learn(examine, tmp_path):
    add_distribution(tmp_path / "site", "umap-learn", "99", {"umap/__init__.py": "ours = 1"})
    add_distribution(tmp_path / "site", "umap", "0.1.1", {"umap/__init__.py": ""})
    printed = examine(code=1)
    assert "pip uninstall umap," in printed
    assert "--force-reinstall --no-deps umap-learn==99" in printed


def test_umap_instead_of_umap_learn(tmp_path, monkeypatch):
    add_distribution(tmp_path, "umap", "0.1.1", {"umap/__init__.py": ""})
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [str(tmp_path)])
        [fault] = doctor.wrong_umap()
    assert fault.fix.endswith("pip install umap-learn")


def test_uninstalling_umap_takes_part_of_umap_learn_with_it(examine, tmp_path):
    add_distribution(tmp_path / "site", "umap-learn", "99", {"umap/__init__.py": "ours = 1"})
    (tmp_path / "site/umap/__init__.py").unlink()
    assert "removed part of `umap-learn`" in examine(code=1)


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
def test_a_kernel_from_another_environment(examine, tmp_path):
    other = tmp_path / "other-python"
    other.symlink_to(sys.executable)  # as in another virtual environment
    add_kernel(tmp_path, str(other))
    printed = examine(code=1)
    assert f"runs {other}" in printed
    assert f"delete {tmp_path / 'jupyter/kernels/python3'}" in printed


def test_a_user_kernel_for_this_environment_passes(examine, tmp_path):
    add_kernel(tmp_path, sys.executable)
    assert "No problems found" in examine(code=0)


def test_a_damaged_kernel(examine, tmp_path):
    write(tmp_path / "jupyter/kernels/python3/kernel.json", "{")
    assert "kernel cannot be read" in examine(code=1)


def test_a_package_that_is_too_old(examine, tmp_path):
    add_distribution(tmp_path / "site", "scikit-learn", "0.24.2")
    assert "scikit-learn is version 0.24.2, and the course needs >=" in examine(code=1)


def test_a_missing_package_counts_unless_it_is_optional(monkeypatch):
    listed = ["absent>=1", "also-absent; extra == 'dev'", "numpy>=1", "jupyterlab>=99"]
    monkeypatch.setattr(doctor.metadata, "requires", lambda _: listed)
    [fault] = doctor.unmet_requirements(doctor.requirements(with_jupyterlab=False))
    assert fault.problem == "absent is not installed."
    assert "absent>=1" in fault.fix
