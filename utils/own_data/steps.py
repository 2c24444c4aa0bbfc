"""Which results are current. Redoing a step withdraws all that was built on it, outputs too."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from utils.data.tables import TableError
from utils.explorer import Draw, Explorer, Scene
from utils.own_data.reports import Caution, Part, Report
from utils.own_data.script import definitions

OUT_OF_DATE = "Out of date: an earlier step was run again. Run the cells from there on down."


@dataclass(eq=False)
class Step:
    name: str
    needs: list["Step"]
    functions: tuple[Callable[..., Any], ...]
    code: dict[str, str | None]
    result: Any = None
    finished: bool = False
    withdrawn: bool = False
    outputs: list[Any] = field(default_factory=list)

    def say(self, *parts: Part) -> None:
        self._display(Report(*parts))

    def show_figure(self) -> None:
        """Show the picture that a view has just drawn."""
        figure = plt.gcf()
        plt.close(figure)
        self._display(figure)

    def finish(self, result: Any = None) -> None:
        self.result, self.finished = result, True

    def guarded(self, explorer: Explorer) -> Explorer:
        """The explorer, which gives up its picture once this step is withdrawn."""
        own_view = explorer.view

        @wraps(own_view)
        def view(figure: Figure, **values: Any) -> Draw | Scene:
            if not self.withdrawn:
                return own_view(figure, **values)
            ax = figure.subplots()
            ax.set_axis_off()
            ax.text(0.5, 0.5, "Out of date", ha="center", size=20)
            return lambda: OUT_OF_DATE

        explorer.view = view
        return explorer

    def _display(self, content: Report | Figure) -> None:
        self.outputs.append(display(content, display_id=True))


class Steps:
    """The latest run of each step. A step is named after the method of `Study` that takes it."""

    def __init__(self) -> None:
        self._latest: dict[str, Step] = {}

    def begin(self, name: str, needs: list[str], *functions: Callable[..., Any]) -> Step:
        """Withdraw the step's last run first, so that a failure leaves no old result in place."""
        self._withdraw(self._latest.get(name))
        code = definitions(*functions)
        step = self._latest[name] = Step(name, [*map(self.current, needs)], functions, code)
        return step

    def current(self, name: str) -> Step:
        step = self._latest.get(name)
        if step is None or not step.finished:
            raise TableError(
                f"This needs an up-to-date result from study.{name}(…). "
                "Choose Run All, or run the cells above this one in order."
            )
        for need in step.needs:
            self.current(need.name)
        now = definitions(*step.functions)
        if changed := [key for key, text in step.code.items() if now.get(key) != text]:
            self._withdraw(step)
            raise TableError(
                f"{changed[0]} has changed since study.{name}(…) used it. "
                "Choose Run All, or run the cells from that one on down."
            )
        return step

    def __getitem__(self, name: str) -> Any:
        return self.current(name).result

    def withdraw_all(self) -> None:
        self._withdraw(self._latest.get("read"))

    def _withdraw(self, step: Step | None) -> None:
        if step is None or step.withdrawn:
            return
        step.withdrawn, step.result = True, None
        del self._latest[step.name]
        for number, output in enumerate(filter(None, step.outputs)):  # None outside a notebook
            output.update(Report() if number else Report(Caution(OUT_OF_DATE)))
        for later in [other for other in self._latest.values() if step in other.needs]:
            self._withdraw(later)
