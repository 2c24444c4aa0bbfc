"""Every exported notebook, from an empty folder, on Colab's packages, with its controls swept."""

import nbformat
import pytest

from tests.colab.runtime import complaints, printed
from utils.paths import NOTEBOOKS, ROOT

SWEEP = f"""
import runpy, google.colab, utils
from utils.explorer import Explorer

assert "site-packages" in utils.__file__
assert google.colab.output._widgets._installed_url, "Colab would not load the viewer"
sweep = runpy.run_path({str(ROOT / "tests/lessons/sweep.py")!r})
found = {{value for value in list(globals().values()) if isinstance(value, Explorer)}}
for explorer in found:
    for move in ("through_each_range", "to_combined_extremes", "into_the_corners"):
        sweep[move](explorer)
print(len(found))
"""


@pytest.mark.parametrize("name", sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
def test_a_lesson_runs_and_every_control_works(name, exported, ready, tmp_path):
    lesson = nbformat.read(exported / name, 4)
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    explorers = sum("mlsteps" in output.get("metadata", {}) for output in outputs)
    cells = ready.run([*lesson.cells, SWEEP], tmp_path)
    assert [text for cell in cells if (text := complaints(cell))] == []
    assert int(printed(cells[-1])) == explorers > 0
