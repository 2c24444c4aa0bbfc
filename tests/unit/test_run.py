"""run.py, run for real on a tiny project that installs with no network."""

import ast
import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

RUN = Path(__file__).resolve().parents[2] / "run.py"
THIS_PYTHON = sysconfig.get_python_version()
posix_only = pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "tiny"
version = "1"
optional-dependencies = { dev = [] }

[tool.hatch.build.targets.wheel]
include = ["mlsteps.py"]
dev-mode-dirs = ["."]
"""
# Borrows this environment's hatchling, and can be told to be interrupted as if by Ctrl-C.
BACKEND = f"""
import os, signal, sys
if os.environ.get("PRESS_CTRL_C"):
    os.killpg(0, signal.SIGINT)
sys.path.append({sysconfig.get_path("purelib")!r})
from hatchling.build import build_editable, build_wheel
"""
ECHO = """
import json, os, sys
print(json.dumps({
    "file": __file__, "arguments": sys.argv[1:], "cwd": os.getcwd(),
    "folder": os.environ.get("MLSTEPS_FOLDER"),
}))
sys.exit(7 if "fail" in sys.argv else 0)
"""


def make_project(root):
    (root / "utils/course").mkdir(parents=True)
    shutil.copy(RUN, root)
    files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "constraints.txt": ""}
    files |= {"mlsteps.py": ECHO, "pytest.py": ECHO}
    files |= {"utils/course/launcher.py": "", "utils/course/mlsteps.json": "{}"}
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    return root.resolve()


def run(project, *arguments, cwd=None, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "MLSTEPS_FOLDER"}
    return subprocess.run(
        [sys.executable, project / "run.py", *arguments],
        cwd=cwd or project.parent,
        env=inherited | {"PIP_NO_INDEX": "1"} | variables,
        capture_output=True,
        text=True,
        timeout=180,
        start_new_session=True,
        preexec_fn=None if os.name == "nt" else heed_ctrl_c,
    )


def heed_ctrl_c():
    """A shell's background job, which the tests may be, ignores it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def fingerprint(project):
    return runpy.run_path(str(project / "run.py"))["fingerprint"]()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A project in a path with spaces, installed over a half-made environment."""
    project = make_project(tmp_path_factory.mktemp("run") / "my course")
    (project / ".venv/bin").mkdir(parents=True)
    (project / ".venv/bin/python").write_text("half a file")
    (project / ".venv/debris").touch()
    result = run(project)
    assert result.returncode == 0, result.stderr
    assert "Installing" in result.stdout
    return project


def test_a_half_made_environment_is_replaced(installed):
    assert not (installed / ".venv/debris").exists()


def test_the_second_run_installs_nothing_and_starts_the_course(installed, tmp_path):
    (tmp_path / "mlsteps.py").write_text("raise SystemExit('imported from the current folder')")
    result = run(installed, cwd=tmp_path)
    assert json.loads(result.stdout) == {
        "file": str(installed / "mlsteps.py"),
        "arguments": ["start"],
        "cwd": str(tmp_path.resolve()),
        "folder": str(installed / "my-lessons"),
    }


def test_arguments_and_exit_codes_pass_through(installed):
    result = run(installed, "start", "two words", "fail")
    assert json.loads(result.stdout)["arguments"] == ["start", "two words", "fail"]
    assert result.returncode == 7


def test_tests_run_from_the_checkout(installed):
    result = run(installed, "test", "-k", "fail")
    call = json.loads(result.stdout)
    assert (call["file"], call["cwd"]) == (str(installed / "pytest.py"), str(installed))
    in_parallel = ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
    assert call["arguments"] == [*in_parallel, "-k", "fail"]
    assert result.returncode == 7


@posix_only
def test_a_moved_checkout_reinstalls_and_ctrl_c_leaves_no_stamp(installed, tmp_path):
    moved = tmp_path / "moved"
    skip_packages = shutil.ignore_patterns("lib", "lib64")
    shutil.copytree(installed, moved, symlinks=True, ignore=skip_packages)
    assert (moved / ".venv/mlsteps-stamp").exists()
    result = run(moved, PRESS_CTRL_C="1")
    assert result.returncode == 130
    assert "Run the same command" in result.stderr
    assert "run.py" not in result.stderr  # no traceback
    assert not (moved / ".venv/mlsteps-stamp").exists()


@pytest.mark.parametrize("tested", [THIS_PYTHON, "3.1"], ids=["on the tested Python", "on another"])
def test_a_failed_install_is_explained(tmp_path, tested):
    project = make_project(tmp_path / "course")
    (project / ".python-version").write_text(tested + "\n")
    (project / ".venv").write_text("a file in the way")
    result = run(project)
    assert result.returncode == 1
    assert "The install failed" in result.stderr
    assert (f"with Python {tested}," in result.stderr) == (tested != THIS_PYTHON)
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("name", "addition", "reinstalls"),
    [
        ("constraints.txt", "numpy==2.1.3", True),
        ("pyproject.toml", "[project.scripts]\nnew = 'a:b'", True),
        ("utils/course/launcher.py", "# changed", True),
        ("pyproject.toml", "[tool.ruff]\nline-length = 80", False),
        ("mlsteps.py", "# changed", False),
    ],
)
def test_only_changes_that_need_it_cause_a_reinstall(tmp_path, name, addition, reinstalls):
    project = make_project(tmp_path)
    before = fingerprint(project)
    with (project / name).open("a") as file:
        file.write(addition)
    assert (fingerprint(project) != before) == reinstalls


def test_an_old_python_gets_a_plain_message(monkeypatch):
    source = RUN.read_text(encoding="utf-8")
    code = compile(ast.parse(source, feature_version=(3, 6)), str(RUN), "exec")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Python 3.13 or newer"):
        patch.setattr(sys, "version_info", (3, 12, 9))
        exec(code, {})
