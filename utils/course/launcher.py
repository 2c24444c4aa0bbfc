"""The ways into the course, for its command and its notebooks: the top-level module `mlsteps`.

It lives outside `utils` once installed, so that it can still speak when another `utils` hides ours.
"""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path


def set_up() -> None:
    """What a lesson's set-up cell does before it imports from `utils`."""
    # On tables this small, threads mostly wait for each other, and keep the browser off its core.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    spec = find_spec("utils")
    folders = spec and spec.submodule_search_locations or []
    if spec and not any(Path(folder, "course", "cli.py").is_file() for folder in folders):
        raise ImportError(
            f"{spec.origin or list(folders)[0]} is not the course's `utils`, and hides it. Rename "
            "it, or `pip uninstall utils` if pip put it there. Then restart the kernel."
        )
    if "google.colab" in sys.modules:
        from utils.course.readiness import install_what_is_missing

        install_what_is_missing()


def main() -> int:
    # Beside this file in a wheel; elsewhere on the path in an editable install.
    places = [str(Path(__file__).parent), *sys.path]
    homes = [place for place in places if Path(place, "utils", "course", "cli.py").is_file()]
    spec = PathFinder.find_spec("utils", homes[:1])
    if spec is None:
        sys.exit("mlsteps: the course's files were moved or deleted. Install the course again.")
    # utils/__init__.py is not run: the command needs none of it, and it may have been replaced.
    sys.modules["utils"] = module_from_spec(spec)

    from utils.course import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
