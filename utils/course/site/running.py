"""Run each lesson in a process of its own, for the explorers that a saved notebook lacks."""

import contextlib
import io
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import matplotlib.pyplot as plt
import nbformat
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from utils.course import CommandError
from utils.course.site.recording import Recording, record
from utils.explorer import Explorer

_MOST_PROCESSES = 4  # each may take half a gigabyte


class Cell(NamedTuple):
    """A notebook's cell as it was saved, and what it drew when it was run again."""

    saved: nbformat.NotebookNode
    explorers: list[Recording]
    charts: list[str]  # a description of each still picture


type Run = list[Cell]


def run_lessons(lessons: list[Path], site: Path, budget: int) -> dict[Path, Run]:
    """Write every explorer's frames into `site`."""
    print(f"Running {len(lessons)} lessons for their frames. This takes minutes.", flush=True)
    runs = {}
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the other cores have lessons of their own
    # Where forking is safe, the libraries are imported once, and not for each lesson.
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload([__name__, "pandas", "sklearn.cluster", "sklearn.ensemble"])
    with ProcessPoolExecutor(processes, context, max_tasks_per_child=1) as pool:
        count = len(lessons)
        results = pool.map(_run_apart, lessons, [site] * count, [budget] * count)
        for number, (lesson, run) in enumerate(zip(lessons, results, strict=True), 1):
            runs[lesson] = run
            frames = sum(len(e["frames"]) for cell in run for e in cell.explorers)
            print(f"{number:3}/{count}  {lesson.stem}: {frames} frames", flush=True)
    return runs


def _run_apart(lesson: Path, site: Path, budget: int) -> Run:
    """Whatever the lesson prints or writes is thrown away."""
    sys.stdout = io.StringIO()  # for good, since a lesson's objects may print as the process ends
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["IPYTHONDIR"] = scratch
        try:
            return _run(lesson, site, budget)
        except Exception as error:
            raise CommandError(f"{lesson.name} failed. {type(error).__name__}: {error}") from error


def _run(lesson: Path, site: Path, budget: int) -> Run:
    matplotlib.use("Agg")
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    displayed: list[Explorer] = []
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, displayed.append)
    run = []
    for cell in nbformat.read(lesson, as_version=4).cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source).raise_error()
        charts = [_described(plt.figure(number)) for number in plt.get_fignums()]
        plt.close("all")
        recordings = [record(explorer, site, lesson.name[:2], budget) for explorer in displayed]
        displayed.clear()
        run.append(Cell(cell, recordings, charts))
    return run


def _described(figure: Figure) -> str:
    """A text alternative from the chart's own titles and axis labels."""
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        parts += [ax.get_title("left"), ax.get_title("center")]
        parts.append(" against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()])))
    return "; ".join(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip()))
