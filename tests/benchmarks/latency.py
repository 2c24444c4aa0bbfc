"""Time one lesson's start, its Run All, and each of its explorers, in a real JupyterLab."""

import ast
import json
import subprocess
import sys
import time
from math import inf
from pathlib import Path
from statistics import median, quantiles

import nbformat

from tests.benchmarks.stopwatch import keys, milliseconds, walk

STEPS, JUMPS, DELAYED_STEPS = 20, 7, 14
OTHER_STEPS, OTHER_JUMPS = 5, 3
SECONDS_TO_LOOK, ROUND_TRIP = 1.0, 0.15
BENCH = "contenders"


def bare_start():
    """Seconds for a fresh Python to import what any such course needs."""
    command = [sys.executable, "-c", "import numpy, pandas, matplotlib.pyplot, sklearn.cluster"]
    started = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - started


def first_explorer(path):
    return next(
        cell.source
        for cell in nbformat.read(path, 4).cells
        if any("mlsteps" in output.get("metadata", {}) for output in cell.get("outputs", []))
    )


def run_timed(notebook, path):
    """Seconds to the first explorer's picture, and for the whole lesson."""
    first = first_explorer(path)
    notebook.go_to(first)
    started = time.perf_counter()
    notebook.command("notebook:run-all-above")
    notebook.run(first)
    notebook.explorer(first)
    to_first = time.perf_counter() - started
    notebook.command("notebook:move-cursor-down")
    notebook.command("notebook:run-all-below")
    notebook.wait_until_idle()
    return to_first, time.perf_counter() - started


def peak_megabytes(notebook):
    return int(notebook.evaluate("__import__('resource').getrusage(0).ru_maxrss")) / 1000


def add_contenders(notebook):
    notebook.evaluate(f"__import__('sys').path.append({str(Path(__file__).parent)!r})")
    notebook.add_and_run(f"import {BENCH}\n{BENCH}.stand")


def survey(notebook):
    """The lesson's explorers, as `contenders.survey` describes them."""
    return json.loads(ast.literal_eval(notebook.evaluate(f"{BENCH}.survey(globals())")))


class Trial:
    """One explorer under the stopwatch."""

    def __init__(self, notebook, name):
        self._notebook, self.name = notebook, name
        (self.cell,) = [cell for cell in notebook.sources() if cell.endswith(f"\n{name}")]
        self._opening = notebook.evaluate(f"repr({name}.values)")

    def call(self, function, *arguments):
        return self._notebook.evaluate(self._code(function, *arguments) + " and None")

    def _code(self, function, *arguments):
        return f"{BENCH}.{function}({', '.join(map(str, (self.name, *arguments)))})"

    def on_the_stand(self):
        cell = self._notebook.go_to(f"{BENCH}.stand")
        cell.evaluate("cell => cell.scrollIntoView({block: 'end'})")
        return cell

    def interact(self, states, moves=JUMPS, before_each=lambda: None):
        self.call("with_interact", states)
        cell = self.on_the_stand()
        cell.locator("img").wait_for()
        self._notebook.wait_until_idle()
        return median(milliseconds(cell, keys(cell, "slider", range(moves + 1)), before_each))

    def fitted(self, control, moves):
        places = walk(control["start"], control["count"], moves)
        return self._code("fitted_states", repr(control["name"]), places)

    def restarted(self, preparing):
        self.call("restart", f"eval({self._opening})", preparing)
        return self._notebook.explorer(self.cell)

    def presses(self, explorer, control, count):
        row = explorer.root.locator(".mlsteps-controls > :not(.mlsteps-player)")
        places = walk(control["start"], control["count"], count)
        return list(keys(row.nth(control["index"]), control["kind"], places))

    def steps(self, control, count=STEPS):
        explorer = self.restarted(preparing=True)
        self._notebook.evaluate(f"{self.fitted(control, count)} and None")
        self.call("drop_frames", control["new figure"])
        presses = self.presses(explorer, control, count)
        presses[0][0].focus()
        time.sleep(SECONDS_TO_LOOK)
        return milliseconds(explorer.root, presses)

    def jump(self, control, count):
        explorer = self.restarted(preparing=False)
        self._notebook.evaluate(f"{self.fitted(control, count)} and None")
        presses = self.presses(explorer, control, count)
        drop = lambda: self.call("drop_frames", control["new figure"])  # noqa: E731
        return median(milliseconds(explorer.root, presses, drop))

    def refit(self, control):
        """The ratio for a jump that fits a model on both sides, or None if it fits none."""
        explorer, states = self.restarted(preparing=False), self.fitted(control, OTHER_JUMPS)
        if self._notebook.evaluate(self._code("refits", states)) == "False":
            return None

        def forget():
            self.call("forget_models", f"{self.name}.values")
            self.call("drop_frames")

        self._notebook.evaluate(f"{self.name}.sentence()")  # back to the opening scene
        presses = self.presses(explorer, control, OTHER_JUMPS)
        ours = median(milliseconds(explorer.root, presses, forget))
        self.restarted(preparing=False)
        left = (f"{BENCH}.stand.states[{move}]" for move in range(OTHER_JUMPS))
        theirs = self.interact(states, OTHER_JUMPS, lambda: self.call("forget_models", next(left)))
        return theirs / ours

    def drag(self):
        """The ratio for a dragged point, whose models are refitted on both sides."""
        explorer = self.restarted(preparing=False)
        handle = explorer.handles.first
        key = "ArrowDown" if handle.bounding_box()["y"] < explorer.at(0, 0.5)[1] else "ArrowUp"
        ours = median(milliseconds(explorer.root, [(handle, key)] * JUMPS))
        return self.interact(self._code("dragged_states", JUMPS)) / ours


def measure(trial, controls, proxy):
    """One row of the table: milliseconds for `interact`, and the rest as ratios."""
    row = {}
    stepped = [control for control in controls if control["count"] > 1]
    if stepped:
        main, *others = stepped
        row["control"] = main["name"]
        row["interact"] = baseline = trial.interact(trial.fitted(main, JUMPS))
        steps = trial.steps(main)
        row["step"] = baseline / median(steps)
        row["p95"] = quantiles(steps, n=20, method="inclusive")[-1] / median(steps)
        proxy.round_trip = ROUND_TRIP
        row["delayed"] = median(trial.steps(main, DELAYED_STEPS)) / median(steps)
        proxy.round_trip = 0
        row["jump"] = baseline / trial.jump(main, JUMPS)
        for control in others:
            jump = "background" if control["background"] else "other jump"
            times = {"other step": median(trial.steps(control, OTHER_STEPS))}
            times[jump] = trial.jump(control, OTHER_JUMPS)
            for column, ms in times.items():
                row[column] = min(baseline / ms, row.get(column, inf))
        if ratios := list(filter(None, map(trial.refit, stepped))):
            row["refit"] = min(ratios)
    if any(control["kind"] == "Positions" for control in controls):
        row["drag"] = trial.drag()
    return row


def on_the_site(page, title, label):
    """Milliseconds for a step of the same slider on the exported page, if it has one."""
    root = page.get_by_role("group", name=title, exact=True).first
    slider = root.get_by_role("slider", name=label, exact=True)
    if not slider.count():
        return None
    root.scroll_into_view_if_needed()
    slider.focus()
    time.sleep(0.5)

    def to_and_fro(key="ArrowRight"):
        for _ in range(8):
            turns = {"0": "ArrowRight", slider.get_attribute("max"): "ArrowLeft"}
            key = turns.get(slider.input_value(), key)
            yield slider, key

    return median(milliseconds(root, to_and_fro()))
