"""Whether a running notebook has what the lessons need: lesson 00's check, and Colab's install."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import invalidate_caches, metadata
from pathlib import Path
from typing import Any

from utils.course import doctor


def install_what_is_missing() -> None:
    """Install the dependencies that are absent, holding every installed package at its version.

    In Colab, an upgrade would break the widgets or force a restart.
    """
    needed = doctor.requirements(with_jupyterlab=False)
    missing = [str(need) for need in needed if not doctor.installed_version(need.name)]
    if not missing:
        return
    print("Installing what Colab lacks. This takes a few seconds.")
    names = {each.name for each in metadata.distributions() if each.name}
    with tempfile.TemporaryDirectory() as folder:
        held = Path(folder, "held.txt")
        held.write_text("\n".join(f"{name}==={metadata.version(name)}" for name in names))
        pip = [sys.executable, "-m", "pip", "install", "--constraint", str(held), *missing]
        result = subprocess.run(pip, capture_output=True, text=True)
    if result.returncode:
        raise ImportError(f"{result.stderr}\n{', '.join(missing)} could not be installed.")
    invalidate_caches()


def check_installation() -> None:
    """Try what the lessons depend on, and say what failed. It prints no version and no path."""
    failed = False
    for claim, trial in TRIALS.items():
        try:
            trial()
            print(f"✓ {claim}")
        except Exception as error:  # a broken install can raise anything
            failed = True
            print(f"✗ {claim}: no. {type(error).__name__}: {error}")
    print("Run `mlsteps doctor` in a terminal for advice." if failed else "You are ready.")


def _packages() -> None:
    needed = doctor.requirements(with_jupyterlab=False)
    faults = [*doctor.unmet_requirements(needed), *doctor.installed_utils(), *doctor.wrong_umap()]
    if faults:
        raise ImportError(" ".join(fault.problem for fault in faults))


def _data() -> None:
    from utils.data import load

    if load("penguins").shape != (344, 8):
        raise ValueError("The table of penguins is damaged.")


def _model() -> None:
    from sklearn.cluster import KMeans

    a, b, c, d = KMeans(2, n_init=1, random_state=0).fit_predict([[0], [1], [10], [11]])
    if not a == b != c == d:
        raise ValueError("K-means missed two obvious pairs.")


def _picture() -> None:
    from utils.explorer import Draw, frames, pictures

    def view(figure: Any) -> Draw:
        figure.subplots()
        return lambda: "An empty panel."

    pictures.jpeg_url(frames.Painter(view, (2, 2)).paint({}).picture)


TRIALS: dict[str, Callable[[], None]] = {
    "The packages are installed and new enough": _packages,
    "The data loads": _data,
    "A model can learn": _model,
    "Python can draw an explorer's pictures": _picture,
}
