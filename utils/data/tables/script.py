"""The pandas code that reads the table. Running it is how the table is made, so the two agree.

Whatever comes from the file or the user must enter the code through `repr`.
"""

import io
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import pandas as pd


class Script:
    def __init__(self) -> None:
        self.steps: list[str] = []
        self._names: dict[str, Any] = {"pd": pd}

    @property
    def table(self) -> pd.DataFrame:
        return self._names["table"]

    def run(self, step: str) -> None:
        exec(step, self._names)
        self.steps.append(step)

    def run_on(self, file: IO[Any], opening: str, step: str) -> None:
        """Run a step on `file`, which is what `opening` opens, but reports its progress."""
        self._names["file"] = file
        with file:
            exec(step, self._names)
        self.steps.append(f"with {opening} as file:\n{textwrap.indent(step, '    ')}")

    def change(self, columns: list[str], expression: str) -> None:
        """Replace each of the columns by an expression in `table[name]`."""
        if columns:
            self.run(f"for name in {columns!r}:\n    table[name] = {expression}")

    def code(self) -> str:
        return "\n".join(self.steps) + "\n"


class Progress:
    """Tells the caller how far the reading is: from 0 to 1, in steps of 1%, never backwards."""

    def __init__(self, report: Callable[[float], None] | None) -> None:
        self._report = report
        self._done = -1.0

    def reach(self, done: float) -> None:
        if self._report and (done >= self._done + 0.01 or done == 1):
            self._done = done
            self._report(done)

    def open(self, path: Path, start: float, end: float) -> IO[bytes]:
        """Open a file so that reading it through moves the progress from `start` to `end`."""
        reach, size = self.reach, path.stat().st_size

        class Watched(io.FileIO):
            done = 0

            def readinto(self, buffer: Any) -> int:
                count = super().readinto(buffer) or 0
                self.done += count
                reach(start + (end - start) * min(self.done / size, 1))
                return count

        return io.BufferedReader(Watched(path))
