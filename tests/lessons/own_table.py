"""Run lesson 18's own cells on another file, with the edits that a student would make."""

import jupytext
import matplotlib.pyplot as plt

from tests.lessons.running import execute
from utils.course.build import SOURCES


def cells():
    notebook = jupytext.read(SOURCES / "18_your_own_data.py")
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def run_all(file=None, target=None, edits=None, until=None):
    """The notebook's variables after Run All, or after the cell that contains `until`."""
    edits = dict(edits or {})
    if file is not None:
        edits["FILE = EXAMPLE "] = f"FILE = {str(file)!r} "
    if target is not None:
        edits['"cancelled" if FILE == EXAMPLE else None'] = repr(target)
    sources = cells()
    for old, new in edits.items():
        (place,) = [place for place, source in enumerate(sources) if old in source]
        sources[place] = sources[place].replace(old, new, 1)
    namespace = {"__name__": "__main__"}
    try:
        for source in sources:
            execute(source, namespace)
            if until and until in source:
                break
    finally:
        plt.close("all")
    return namespace


def rerun(namespace, text, replacement=None):
    """Run again the cell that contains `text`, after replacing that text if asked to."""
    (source,) = [source for source in cells() if text in source]
    return execute(source.replace(text, replacement or text, 1), namespace)
