"""Make the committed notebooks: run each text source from the top, and clean what it leaves."""

import hashlib
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from utils.course.saving import keep_pictures
from utils.paths import NOTEBOOKS

SOURCES = NOTEBOOKS / "source"
MOST_BYTES = 1_500_000
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # for JupyterLab, for Colab


def faults(notebook: nbformat.NotebookNode) -> list[str]:
    """What would spoil this notebook for a reader with no kernel."""
    found = []
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if output.output_type == "error" or output.get("name") == "stderr":
                found.append(f"an error or warning: {output.get('evalue') or output.get('text')}")
            elif any("widget" in kind for kind in data):
                found.append(f"a saved widget: {data.get('text/plain')}")
            elif "mlsteps" in output.get("metadata", {}) and "image/png" not in data:
                found.append(f"an explorer that failed: {data['text/plain']}")
    if "widgets" in notebook.metadata:
        found.append("saved widget state")
    if (size := len(nbformat.writes(notebook).encode())) > MOST_BYTES:
        found.append(f"{size:,} bytes, over the limit of {MOST_BYTES:,}")
    return found


def executed(source: Path) -> nbformat.NotebookNode:
    notebook = jupytext.read(source)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(NOTEBOOKS)}},
    ).execute()
    keep_pictures(notebook)
    notebook.metadata = nbformat.from_dict(_METADATA)
    seen: list[str] = []
    for cell in notebook.cells:
        # Ids that follow the text keep a rebuild from changing cells that did not change.
        cell.id = hashlib.sha256(f"{seen.count(cell.source)}{cell.source}".encode()).hexdigest()[:8]
        seen.append(cell.source)
        cell.metadata.pop("lines_to_next_cell", None)
        if "setup" in cell.metadata.get("tags", []):
            cell.metadata.update(_FOLDED)
    return notebook


def build(numbers: list[str]) -> int:
    """Build the lessons with these numbers, or all of them. Returns the exit code."""
    sources = {path.name[:2]: path for path in sorted(SOURCES.glob("[0-9][0-9]_*.py"))}
    if unknown := [number for number in numbers if number not in sources]:
        print(f"There is no lesson {unknown[0]}. The lessons are {', '.join(sources)}.")
        return 1
    failed = False
    for source in [sources[number] for number in numbers or sources]:
        started = time.perf_counter()
        try:
            notebook = executed(source)
            problems = faults(notebook)
        except CellExecutionError as error:
            problems = [str(error)]
        if problems:
            print(f"{source.stem} was not written:", *problems, sep="\n  ")
            failed = True
        else:
            target = NOTEBOOKS / f"{source.stem}.ipynb"
            target.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
            seconds = time.perf_counter() - started
            print(f"{target.name}: {target.stat().st_size / 1e6:.2f} MB, {seconds:.0f} s")
    return int(failed)
