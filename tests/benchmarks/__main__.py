"""Time every explorer and lesson, and print the tables, worst first.

Run it on an otherwise idle machine. The exit code is 1 if a figure misses its target.
"""

import argparse
import sys
import tempfile
import traceback
from pathlib import Path
from statistics import median

from playwright.sync_api import Error

from tests.benchmarks import latency
from tests.benchmarks.close_ups import close_ups
from tests.benchmarks.delay import Proxy
from tests.browser.jupyterlab import running_lab
from utils.paths import NOTEBOOKS

# Column: the least for the median explorer, and for the worst.
AT_LEAST = {
    "step": (10, 6),
    "jump": (4, 3),
    "drag": (4, 3),
    "other step": (10, 6),
    "other jump": (4, 3),
    "background": (4, 3),
    "refit": (2, 2),
    "site": (20, 20),
}
AT_MOST = {"p95": 2, "delayed": 1.5, "first explorer": 2, "run all": 12, "peak MB": 500}
ALLOWED = {("11", "run all"): 30, ("13", "run all"): 30, ("18", "peak MB"): 2000}
EXPLORER_COLUMNS = ["control", "interact", "step", "p95", "delayed", *[*AT_LEAST][1:]]
LESSON_COLUMNS = ["bare start", "first explorer", "run all", "peak MB"]
FORMATS = {"control": "{}", "interact": "{:.0f} ms", "bare start": "{:.1f} s", "peak MB": "{:.0f}"}


def strain(name, column, value):
    """Above 1, the value misses its target."""
    if column in AT_LEAST:
        return AT_LEAST[column][1] / value
    return value / ALLOWED.get((name, column), AT_MOST[column]) if column in AT_MOST else 0


def print_table(heading, rows, columns):
    """Returns whether every target was met."""

    def worst(name):
        return max((strain(name, *cell) for cell in rows[name].items()), default=0)

    def line(name, row, missed):
        texts = [FORMATS.get(c, "{:.1f}×").format(row[c]) if c in row else "" for c in columns]
        marked = [f"**{t}**" if t and missed(c) else t for c, t in zip(columns, texts, strict=True)]
        print("|", " | ".join([name, *marked]), "|")

    print(f"\n| {' | '.join([heading, *columns])} |\n|" + "---|" * (len(columns) + 1))
    for name in sorted(rows, key=worst, reverse=True):
        line(name, rows[name], lambda c, name=name: strain(name, c, rows[name][c]) > 1)
    values = {c: [row[c] for row in rows.values() if c in row] for c in columns if c != "control"}
    medians = {column: median(found) for column, found in values.items() if found}
    short = [c for c in medians if c in AT_LEAST and medians[c] < AT_LEAST[c][0]]
    line("Median", medians, short.__contains__)
    return not short and all(worst(name) <= 1 for name in rows)


def measure_lesson(lab, proxy, path, site):
    """The lesson's row, a row for each of its explorers, and its close-ups."""
    bare = median(latency.bare_start() for _ in range(3))
    notebook = lab.open(path.name)
    to_first, whole = latency.run_timed(notebook, path)
    latency.add_contenders(notebook)
    explorers, rows = latency.survey(notebook), {}
    for name, about in explorers.items():
        rows[name] = latency.measure(latency.Trial(notebook, name), about["controls"], proxy)
    lesson = {"bare start": bare, "first explorer": to_first / bare, "run all": whole / bare}
    lesson["peak MB"] = latency.peak_megabytes(notebook)
    closer = list(close_ups(notebook, path, explorers))
    notebook.close()
    if site:
        page = lab.browser.new_page(viewport={"width": 1400, "height": 1000})
        page.goto((site / f"{path.stem}.html").resolve().as_uri())
        for name, about in explorers.items():
            labels = {control["name"]: control["label"] for control in about["controls"]}
            label = labels.get(rows[name].get("control"))
            if label and (ms := latency.on_the_site(page, about["title"], label)):
                rows[name]["site"] = rows[name]["interact"] / ms
        page.close()
    return lesson, rows, closer


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("numbers", metavar="NN", nargs="*", help="lessons (default: all)")
    parser.add_argument("--site", type=Path, help="an exported site, to time its sliders too")
    options = parser.parse_args()
    lessons, explorers, closer = {}, {}, []
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        proxy = Proxy(int(lab.address.rpartition(":")[2]))
        lab.address = proxy.address
        for path in sorted(NOTEBOOKS.glob("*.ipynb")):
            number = path.name[:2]
            if number in options.numbers or not options.numbers:
                try:
                    lessons[number], rows, more = measure_lesson(lab, proxy, path, options.site)
                except Error:  # one lesson must not cost the whole run
                    traceback.print_exc()
                    closer.append((f"Lesson {number}", "not timed: see the error above", False))
                    proxy.round_trip = 0
                    continue
                closer += more
                explorers |= {f"{number} `{name}`": row for name, row in rows.items()}
                print(number, lessons[number], rows, more, file=sys.stderr, flush=True)
    met = print_table("Explorer", explorers, EXPLORER_COLUMNS)
    met &= print_table("Lesson", lessons, LESSON_COLUMNS)
    print("\n| Close-up | Figure |\n|---|---|")
    for what, figure, good in closer:
        print(f"| {what} | {figure if good else f'**{figure}**'} |")
    return int(not (met and all(good for *_, good in closer)))


if __name__ == "__main__":
    sys.exit(main())
