"""`mlsteps export colab`: the notebooks, and the wheel that their set-up cell asks for."""

import csv
import io
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from utils import paths
from utils.course import CommandError
from utils.course.exporting import exporting

# An installer's own notes, which are no part of a wheel.
_NOT_FROM_THE_WHEEL = {"INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json"}


def export(folder: Path) -> None:
    lessons = sorted(paths.NOTEBOOKS.glob("*.ipynb"))
    with exporting(folder, "colab") as draft:
        for lesson in lessons:
            shutil.copyfile(lesson, draft / lesson.name)
        (_build_wheel if paths.IN_CHECKOUT else _repack_wheel)(draft)
        (wheel,) = draft.glob("*.whl")
    print(f"{folder} has {len(lessons)} notebooks, and {wheel.name} for their set-up cell.")


def _build_wheel(folder: Path) -> None:
    offline = ["--no-build-isolation"] if find_spec("hatchling") else []
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", *offline, "--wheel-dir", str(folder)]
    result = subprocess.run([*pip, str(paths.ROOT)], capture_output=True, text=True)
    if result.returncode:
        raise CommandError(f"the wheel could not be built.\n{result.stderr}")


def _repack_wheel(folder: Path) -> None:
    """An installed course has no source to build from, but it has all of its wheel's files."""
    course = metadata.distribution("mlsteps")
    stem, record = f"mlsteps-{course.version}", io.StringIO()
    rows = csv.writer(record)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for file in course.files or []:
            name = file.as_posix()
            if name.startswith(".."):  # the command, which pip makes anew, or Jupyter's setting
                setting = name.partition("/etc/")[2]
                name = setting and f"{stem}.data/data/etc/{setting}"
            if name and file.hash and file.name not in _NOT_FROM_THE_WHEEL:
                wheel.writestr(name, file.read_binary())
                rows.writerow([name, f"{file.hash.mode}={file.hash.value}", file.size])
        rows.writerow([f"{stem}.dist-info/RECORD", "", ""])
        wheel.writestr(f"{stem}.dist-info/RECORD", record.getvalue())
