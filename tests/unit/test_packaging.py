"""The wheel, the editable install, and the lists of dependencies. Needs no network."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
SERVER_CONFIG = "etc/jupyter/jupyter_server_config.d/mlsteps.json"
EXTENSIONS = {"utils.course.no_delay": True, "utils.course.saving": True}
SHIPPED = {
    "notebooks/99_sample.ipynb": "utils/bundled/notebooks/99_sample.ipynb",
    "data/README.md": "utils/bundled/data/README.md",
    "docs/glossary.md": "utils/bundled/docs/glossary.md",
    "data/sample.csv": "utils/bundled/data/sample.csv",
    "data/deeper/sample.npz": "utils/bundled/data/deeper/sample.npz",
    **{f"utils/sample.{kind}": f"utils/sample.{kind}" for kind in ("js", "css", "mplstyle")},
}
LEFT_OUT = ["notebooks/source/unwanted.py", "data/unwanted.py", "data/deeper/unwanted.py"]


def run(*command, cwd=None, code=0):
    variables = os.environ | {"MLSTEPS_FOLDER": "", "PYTHONPATH": ""}
    result = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=180
    )
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr


class Environment:
    """A new virtual environment that borrows this one's dependencies."""

    def __init__(self, prefix):
        venv.create(prefix, symlinks=os.name != "nt")
        self.prefix = prefix
        folders = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
        self.scripts, self.packages = Path(folders["scripts"]), Path(folders["purelib"])
        (self.packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def pip(self, *arguments):
        return run(self.scripts / "python", "-m", "pip", "--disable-pip-version-check", *arguments)

    def install(self, *arguments):
        offline = ["--no-index", "--no-deps", "--no-build-isolation"]
        self.pip("install", *offline, "--ignore-installed", "--no-compile", *arguments)
        return self

    def mlsteps(self, *arguments, code=0):
        return run(self.scripts / "mlsteps", *arguments, cwd=self.prefix, code=code)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project, with one more file of each kind."""
    copy = tmp_path_factory.mktemp("checkout")
    for name in ("utils", "notebooks", "data", "docs"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    for name in [*SHIPPED, *LEFT_OUT]:
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text('{"cells": []}')
    return copy


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    """`build` makes the sdist, then the wheel from the sdist, and so tests both."""
    output = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", output, checkout)
    return next(output.glob("*.whl"))


@pytest.fixture(scope="module")
def foreign_utils(tmp_path_factory):
    """A wheel laid out like PyPI's unrelated `utils`."""
    path = tmp_path_factory.mktemp("foreign") / "utils-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("utils/__init__.py", "raise SystemExit('a foreign utils')")
        info = "utils-1.0.dist-info"
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: utils\nVersion: 1.0\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/RECORD", "utils/__init__.py,,\n")
    return path


def enabled_extensions(environment):
    config = json.loads((environment.prefix / SERVER_CONFIG).read_text())
    return config["ServerApp"]["jpserver_extensions"]


def test_the_wheel_holds_lessons_data_and_assets_only(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    lessons = {f"utils/bundled/notebooks/{path.name}" for path in ROOT.glob("notebooks/*.ipynb")}
    own = {path for path in ROOT.glob("utils/**/*.*") if "__pycache__" not in path.parts}
    own.remove(ROOT / "utils/course/launcher.py")  # it ships as mlsteps.py
    assert names >= {*SHIPPED.values(), *lessons, *(p.relative_to(ROOT).as_posix() for p in own)}
    assert not [name for name in names if "bundled" in name and name.endswith((".py", ".pyc"))]
    tops = {name.split("/")[0] for name in names if not name.startswith("mlsteps-")}
    assert tops == {"utils", "mlsteps.py"}


def test_an_installed_wheel(wheel, foreign_utils, tmp_path):
    environment = Environment(tmp_path).install(wheel)
    assert environment.mlsteps("--version").strip() == f"mlsteps {PROJECT['version']}"
    environment.mlsteps("start", "--no-launch")
    assert (tmp_path / "my-lessons/99_sample.ipynb").is_file()
    assert "needs a checkout" in environment.mlsteps("build", code=1)
    assert enabled_extensions(environment) == EXTENSIONS

    environment.install(foreign_utils)
    assert "pip uninstall utils" in environment.mlsteps("doctor", code=1)
    environment.pip("uninstall", "--yes", "utils")
    assert "removed utils/__init__.py" in environment.mlsteps("doctor", code=1)


def test_an_installed_course_exports_the_wheel_that_it_came_from(wheel, tmp_path):
    Environment(tmp_path).install(wheel).mlsteps("export", "colab", "out")
    with zipfile.ZipFile(wheel) as first, zipfile.ZipFile(tmp_path / "out" / wheel.name) as second:
        assert sorted(first.namelist()) == sorted(second.namelist())
        for name in first.namelist():
            lines = sorted if name.endswith("RECORD") else list
            assert lines(first.read(name).splitlines()) == lines(second.read(name).splitlines())
    assert (tmp_path / "out/99_sample.ipynb").is_file()


def test_the_set_up_cell_names_a_utils_that_hides_ours(wheel, tmp_path):
    python = Environment(tmp_path).install(wheel).scripts / "python"
    set_up = [python, "-c", "import mlsteps; mlsteps.set_up()"]
    (tmp_path / "utils").mkdir()  # a plain folder of that name hides nothing
    assert run(*set_up, cwd=tmp_path) == ""
    (tmp_path / "utils/__init__.py").touch()
    assert "__init__.py is not the course's `utils`" in run(*set_up, cwd=tmp_path, code=1)


@pytest.mark.parametrize(("chosen", "threads"), [(None, 1), ("2", 2)])
def test_the_set_up_cell_gives_a_kernel_one_thread_unless_told(monkeypatch, chosen, threads):
    monkeypatch.delenv("OMP_NUM_THREADS")
    if chosen:
        monkeypatch.setenv("OMP_NUM_THREADS", chosen)
    code = """import mlsteps
mlsteps.set_up()
import sklearn.cluster, threadpoolctl
print(max(pool["num_threads"] for pool in threadpoolctl.threadpool_info()))"""
    assert int(run(sys.executable, "-c", code)) == threads


def test_an_editable_install(checkout, foreign_utils, tmp_path):
    environment = Environment(tmp_path).install("--editable", checkout)
    assert not (checkout / "utils/bundled").exists()
    assert not (environment.packages / "utils").exists()
    environment.mlsteps("start", "--no-launch")
    assert (tmp_path / "my-lessons/99_sample.ipynb").is_file()
    assert enabled_extensions(environment) == EXTENSIONS

    environment.install(foreign_utils)
    assert "pip uninstall utils" in environment.mlsteps("doctor", code=1)


def test_environment_yml_matches_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    *packages, from_pip = environment["dependencies"]
    assert from_pip == {"pip": ["--editable ."]}
    listed = {each.name: each.specifier for each in map(Requirement, packages)}
    listed["matplotlib"] = listed.pop("matplotlib-base")
    assert PROJECT["requires-python"] in map(str, listed.pop("python"))
    tools = {"pip", *PROJECT["optional-dependencies"]["dev"]}
    needed = {each.name: each.specifier for each in map(Requirement, PROJECT["dependencies"])}
    for name in ("clevercsv", "jupyterlab-deck", "python-calamine"):  # pip brings these
        del needed[name]
    assert {name: bounds for name, bounds in listed.items() if name not in tools} == needed


def test_constraints_pin_every_dependency_within_its_bounds():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(str(pin.specifier).startswith("==") and not pin.url for pin in pins)
    for text in sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"]):
        wanted = Requirement(text)
        versions = [
            str(pin.specifier).removeprefix("==")
            for pin in pins
            if pin.name == canonicalize_name(wanted.name)
        ]
        assert versions, f"{wanted.name} is not pinned: regenerate constraints.txt"
        assert all(version in wanted.specifier for version in versions), text
