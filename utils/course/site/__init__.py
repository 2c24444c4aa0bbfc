"""`mlsteps export site`: the whole course as static pages whose sliders still move."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from utils import paths
from utils.course import CommandError
from utils.course.exporting import exporting

BUDGET = 1_700_000  # bytes of frames that an explorer may spend on combinations of its controls
MOST_BYTES = 150_000_000
_EXTRA = ["sphinx", "myst_parser", "furo", "math_core", "ziamath"]


def export(folder: Path, budget: int = BUDGET) -> None:
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise CommandError(
            f"the site needs the course's `site` extra, as {missing[0]} is not installed. In a "
            'checkout, run: pip install ".[site]". With a wheel, add [site] to its file name.'
        )
    from utils.course.site.generator import generate
    from utils.course.site.running import run_lessons

    lessons = sorted(paths.NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    if not lessons:
        raise CommandError(f"there are no lessons in {paths.NOTEBOOKS}. Install the course again.")
    with (
        exporting(folder, "site", expected=["index.html"]) as draft,
        tempfile.TemporaryDirectory() as workshop,
    ):
        runs = run_lessons(lessons, draft, budget)
        print("Writing the pages", flush=True)
        generate(runs, Path(workshop), draft)
        size = sum(path.stat().st_size for path in draft.rglob("*") if path.is_file())
        if size >= MOST_BYTES:
            raise CommandError(
                f"the site would take {size / 1e6:.0f} MB, and must stay under "
                f"{MOST_BYTES / 1e6:.0f} MB. Lower BUDGET in {__file__}."
            )
    print(f"The site takes {size / 1e6:.0f} MB. Open {folder / 'index.html'}")
