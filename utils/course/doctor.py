"""Find what is wrong with an install, and say how to fix it. Imports nothing that it checks."""

import base64
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

try:
    from packaging.requirements import Requirement
except ImportError:
    sys.exit(
        f"Problem: packaging is not installed.\n    Fix: {sys.executable} -m pip install packaging"
    )

REINSTALL = "repeat your `pip install` with --force-reinstall. With run.py, delete .venv instead."


class Fault(NamedTuple):
    problem: str
    fix: str


def report(lessons: Path) -> int:
    """Print every fault with its fix, and return the exit code."""
    print(f"mlsteps {metadata.version('mlsteps')}, Python {sys.version.split()[0]} in {sys.prefix}")
    faults = [
        *shadowing_utils([Path.cwd(), lessons]),
        *installed_utils(),
        *wrong_umap(),
        *foreign_kernel(),
        *unmet_requirements(requirements(with_jupyterlab=not installed_version("google-colab"))),
    ]
    for fault in faults:
        print(f"\nProblem: {fault.problem}\n    Fix: {fault.fix}")
    if not faults:
        print("No problems found.")
    return 1 if faults else 0


def shadowing_utils(folders: list[Path]) -> Iterator[Fault]:
    """A notebook imports from its own folder, and from PYTHONPATH, before it looks for ours."""
    python_path = [Path(entry) for entry in os.getenv("PYTHONPATH", "").split(os.pathsep) if entry]
    for folder in dict.fromkeys(folder.resolve() for folder in [*folders, *python_path]):
        spec = PathFinder.find_spec("utils", [str(folder)])
        # A folder with no __init__.py has no origin, and loses to an installed package.
        if spec and spec.origin and not (folder / "utils/course/cli.py").is_file():
            found = folder / "utils" if spec.submodule_search_locations else spec.origin
            yield Fault(
                f"{found} hides the course's `utils` from notebooks.",
                "rename it, then restart the notebook's kernel.",
            )


def installed_utils() -> Iterator[Fault]:
    """PyPI's `utils` hides an editable install, and overwrites part of a wheel's."""
    if installed_version("utils"):
        yield Fault(
            "The unrelated package `utils` is installed, and takes the name of the course's.",
            f"{_pip('uninstall', 'utils')}, then run doctor again.",
        )
    elif _is_damaged("mlsteps", "utils/__init__.py"):
        yield Fault("Another package replaced or removed utils/__init__.py.", REINSTALL)


def wrong_umap() -> Iterator[Fault]:
    """`umap` and `umap-learn` are different projects that install into the same folder."""
    version = installed_version("umap-learn")
    repair = (
        _pip("install", "--force-reinstall", "--no-deps", f"umap-learn=={version}")
        if version
        else _pip("install", "umap-learn")
    )
    if installed_version("umap"):
        yield Fault(
            "The unrelated package `umap` is installed. The course needs `umap-learn`.",
            f"{_pip('uninstall', 'umap')}, then {repair}",
        )
    elif _is_damaged("umap-learn", "umap/__init__.py"):
        yield Fault("Another package replaced or removed part of `umap-learn`.", repair)


def foreign_kernel() -> Iterator[Fault]:
    """The lessons ask for the kernel `python3`, which any environment may have registered."""
    try:
        from jupyter_client.kernelspec import KernelSpecManager
    except ImportError as error:
        yield Fault(f"Jupyter cannot be imported: {error}.", REINSTALL)
        return
    kernels = KernelSpecManager()
    folder = kernels.find_kernel_specs().get("python3")
    if folder is None:
        yield Fault("There is no `python3` kernel.", _pip("install", "ipykernel"))
        return
    fix = f"delete {folder}, or open the lessons with `mlsteps start`, which ignores it."
    try:
        program = kernels.get_kernel_spec("python3").argv[0]
    except Exception as error:  # a kernel.json can be wrong in many ways
        yield Fault(f"The `python3` kernel cannot be read: {error}.", fix)
        return
    if not _is_this_python(program):
        yield Fault(f"The `python3` kernel runs {program}, from another environment.", fix)


def requirements(*, with_jupyterlab: bool) -> list[Requirement]:
    """What the course depends on. A lesson that is already open needs no JupyterLab."""
    return [
        requirement
        for requirement in map(Requirement, metadata.requires("mlsteps") or [])
        if (not requirement.marker or requirement.marker.evaluate({"extra": ""}))
        and (with_jupyterlab or not requirement.name.startswith("jupyterlab"))
    ]


def unmet_requirements(requirements: list[Requirement]) -> Iterator[Fault]:
    for requirement in requirements:
        name, wanted = requirement.name, requirement.specifier
        version, fix = installed_version(name), _pip("install", f"{name}{wanted}")
        if version is None:
            yield Fault(f"{name} is not installed.", fix)
        elif not wanted.contains(version, prereleases=True):
            yield Fault(f"{name} is version {version}, and the course needs {wanted}.", fix)


def _is_this_python(program: str) -> bool:
    major, minor = sys.version_info[:2]
    if program in ("python", f"python{major}", f"python{major}.{minor}"):
        return True  # Jupyter reads these names as its own Python
    found = shutil.which(program)
    # Compare folders: the Pythons of different virtual environments link to the same file.
    return found is not None and Path(found).parent.samefile(Path(sys.executable).parent)


def installed_version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _is_damaged(distribution: str, path: str) -> bool:
    """Whether a file differs from the one that the distribution installed."""
    if installed_version(distribution) is None:
        return False
    installed = metadata.distribution(distribution)
    # Read RECORD itself: `files` leaves out the files that are missing.
    for row in (installed.read_text("RECORD") or "").splitlines():
        if row.startswith(f"{path},sha256="):
            file = Path(str(installed.locate_file(path)))
            if not file.is_file():
                return True
            digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest())
            return digest.decode().rstrip("=") not in row
    return False


def _pip(*arguments: str) -> str:
    """A pip command for this very environment, ready to paste."""
    if os.name == "nt":
        quoted = [f'"{argument}"' if ">" in argument else argument for argument in arguments]
        return " ".join([subprocess.list2cmdline([sys.executable]), "-m", "pip", *quoted])
    return shlex.join([sys.executable, "-m", "pip", *arguments])
