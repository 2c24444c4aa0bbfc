"""Run a lesson's own cells in this process, and give tests what they made."""

import ast
import contextlib
import io
import linecache
import re
import sys

import jupytext
import matplotlib
import matplotlib.pyplot as plt

from tests.lessons.sweep import no_warnings
from utils.course.build import SOURCES
from utils.exercises.checking import Verdict
from utils.explorer import Explorer

matplotlib.use("Agg")


def squeezed(text):
    return " ".join(text.split())


def execute(code, namespace):
    """Run code as a cell is run, and return the value of its last expression."""
    filename = f"<cell {hash(code)}>"
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    tree = ast.parse(code)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    with no_warnings():
        exec(compile(tree, filename, "exec"), namespace)
        return last and eval(compile(ast.Expression(last.value), filename, "eval"), namespace)


class Lesson:
    """A lesson after Run All. Its variables and functions are attributes: `lesson.assign`."""

    def __init__(self, number):
        (self.source,) = SOURCES.glob(f"{number}_*.py")
        self.number = number
        self.cells = jupytext.read(self.source).cells
        self.code_cells = [cell for cell in self.cells if cell.cell_type == "code"]
        self.prose = squeezed(" ".join(c.source for c in self.cells if c.cell_type == "markdown"))
        self.namespace = {"__name__": "__main__"}
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.results = [execute(cell.source, self.namespace) for cell in self.code_cells]
        plt.close("all")
        self.imported = set(sys.modules)  # by the lesson, or by any earlier test
        self.printed = printed.getvalue()
        self.explorers = [result for result in self.results if isinstance(result, Explorer)]

    def __getattr__(self, name):
        try:
            return self.namespace[name]
        except KeyError:
            raise AttributeError(f"the lesson defines no {name!r}") from None

    def tagged(self, tag):
        return [cell for cell in self.cells if tag in cell.metadata.get("tags", [])]

    def says(self, phrase):
        """Hold the prose to a computed value: `lesson.says(f"ends at {j:.3f}")`."""
        whole_numbers_only = rf"(?<![\d.]){re.escape(squeezed(phrase))}(?!\d|\.\d)"
        if not re.search(whole_numbers_only, self.prose):
            raise AssertionError(f"the prose does not say {phrase!r}")

    def solution(self, exercise):
        """The code that the student finds folded under an exercise, counted from 1."""
        text = self.tagged("solution")[exercise - 1].source.partition("<summary>Solution")[2]
        return re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]

    def after(self, code):
        """The lesson's variables once `code` has run. The lesson itself is left as it was."""
        namespace = dict(self.namespace)
        with contextlib.redirect_stdout(io.StringIO()):
            execute(code, namespace)
        return namespace

    def attempt(self, exercise, code) -> Verdict:
        """Answer an exercise with `code`, then run the exercise's own `check` line."""
        check_line = ast.unparse(ast.parse(self.tagged("exercise")[exercise - 1].source).body[-1])
        return execute(check_line, self.after(code))

    @contextlib.contextmanager
    def edited(self, old, new):
        """As if the student had changed a scratch cell and run it."""
        (cell,) = [cell for cell in self.tagged("scratch") if old in cell.source]
        before = dict(self.namespace)
        execute(cell.source.replace(old, new), self.namespace)
        try:
            yield
        finally:
            self.namespace.update(before)
