"""Install the course into .venv, then run it.

python run.py              open the lessons in JupyterLab
python run.py test [...]   run the tests; further arguments go to pytest
python run.py ...          anything else goes to mlsteps: try --help
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

# Keep this file to syntax that old versions of Python 3 parse, or they never get this far.
if sys.version_info < (3, 13):  # noqa: UP036
    sys.exit("The course needs Python 3.13 or newer. This is Python " + sys.version.split()[0])

import tomllib

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
STAMP = VENV / "mlsteps-stamp"


def fingerprint() -> str:
    """A digest of everything whose change calls for a new install."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packaging = [settings["build-system"], settings["project"], settings["tool"]["hatch"]]
    # Even an editable install copies these last two.
    files = ["constraints.txt", "utils/course/launcher.py", "utils/course/mlsteps.json"]
    contents = [(ROOT / name).read_bytes() for name in files]
    return hashlib.sha256(ascii([ROOT, packaging, contents]).encode()).hexdigest()


def install() -> None:
    """Make .venv from nothing, unless a finished and current one is there."""
    wanted = fingerprint().encode()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    if WINDOWS and Path(sys.prefix).resolve() == VENV:
        sys.exit("Windows cannot rebuild .venv while it is in use. Deactivate it and try again.")
    print("Installing the course into", VENV, "(a few minutes, once).", flush=True)
    STAMP.unlink(missing_ok=True)
    subprocess.run([sys.executable, "-P", "-m", "venv", "--clear", VENV], check=True)
    pip_options = ["--disable-pip-version-check", "-c", "constraints.txt", "-e", ".[dev,site]"]
    subprocess.run([PYTHON, "-P", "-m", "pip", "install", *pip_options], cwd=ROOT, check=True)
    STAMP.write_bytes(wanted)  # last, so that an interrupted install starts again


def hand_over(arguments: "list[str]") -> int:
    """Run the environment's Python, leaving Ctrl-C and the exit code to it."""
    command = [str(PYTHON), "-P", *arguments]  # -P: import nothing from the current folder
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: "list[str]") -> int:
    try:
        install()
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command to start again.", file=sys.stderr)
        return 130
    except (OSError, subprocess.CalledProcessError) as error:
        print("The install failed:", error, file=sys.stderr)
        print("Fix the cause shown above, then run the same command again.", file=sys.stderr)
        tested = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
        if not sys.version.startswith(tested + "."):
            print(f"Or run it with Python {tested}, which needs no C compiler.", file=sys.stderr)
        return getattr(error, "returncode", 1)
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        # Reordered, the slow browser tests would come last and leave one core idle.
        in_parallel = ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
        return hand_over(["-m", "pytest", *in_parallel, *arguments[1:]])
    os.environ.setdefault("MLSTEPS_FOLDER", str(ROOT / "my-lessons"))
    return hand_over(["-m", "mlsteps", *(arguments or ["start"])])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
