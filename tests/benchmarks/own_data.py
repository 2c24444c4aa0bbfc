"""Lesson 18 on a large file: python -m tests.benchmarks.own_data [SMALL_ROWS]

Runs the lesson's own cells, from reading to saving and with a target, on 100,000 rows and on ten
times as many, each in a new process. Fails if the larger takes over 12 times the time or over 2 GB.
"""

import contextlib
import io
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.lessons.own_table import run_all
from utils.data import load

MOST_RATIO, MOST_BYTES = 12, 2e9


def write_table(path, rows):
    """20 columns: the simulated members, with their gaps, dates and text, and six measurements."""
    readings = np.random.default_rng(0).lognormal(0, np.linspace(0.1, 1.5, 6), (rows, 6))
    extra = {f"reading_{number}": column.round(4) for number, column in enumerate(readings.T)}
    load("members", size=rows).assign(**extra).to_csv(path, index=False)


def measure(path):
    """Run All, in this process."""
    edits = {
        '["refund_eur"] if FILE == EXAMPLE else []': '["refund_eur"]',
        "study.save(False": f"study.save(True, folder={str(path.parent)!r}",
    }
    with contextlib.redirect_stdout(io.StringIO()):
        run_all()  # so that imports, which would flatter the ratio, are not timed
        started = time.process_time()
        run_all(path, "cancelled", edits)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with path.with_name(f"{path.stem}_results.csv").open("rb") as saved:
        rows = sum(1 for _ in saved) - 1
    unit = 1 if sys.platform == "darwin" else 1024
    print(json.dumps({"rows": rows, "seconds": seconds, "bytes": peak * unit}))


def in_new_process(call):
    code = f"from tests.benchmarks.own_data import *; {call}"
    return subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE).stdout


def main(small_rows):
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (small_rows, 10 * small_rows):
            path = str(Path(folder) / f"rows_{rows}.csv")
            in_new_process(f"write_table({path!r}, {rows})")
            runs.append(run := json.loads(in_new_process(f"measure(Path({path!r}))")))
            assert run["rows"] == rows, "every row must get its result"
            print(f"{rows:>9,} rows: {run['seconds']:.0f} s of CPU, {run['bytes'] / 1e9:.2f} GB")
    ratio = runs[1]["seconds"] / runs[0]["seconds"]
    print(f"10 times the rows cost {ratio:.1f} times the time (at most {MOST_RATIO}).")
    return int(ratio > MOST_RATIO or runs[1]["bytes"] > MOST_BYTES)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
