"""Controls: short ways to make ipywidgets, and the values that each kind can take."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike

type Values = dict[str, Any]

_WHOLE_LABEL = {"description_width": "initial"}
_MOST_BUTTONS = 5


def slider(
    label: str, options: Iterable[Any], value: Any = None, format: str = "{}"
) -> widgets.Widget:
    """A slider over a `range`, or over any list of values, each shown through `format`."""
    if isinstance(options, range) and format == "{}":
        return widgets.IntSlider(
            value=options[0] if value is None else value,
            min=options[0],
            max=options[-1],
            step=options.step,
            description=label,
            style=_WHOLE_LABEL,
        )
    stops = [_plain(option) for option in options]
    return widgets.SelectionSlider(
        options=[(stop if isinstance(stop, str) else format.format(stop), stop) for stop in stops],
        value=stops[0] if value is None else _plain(value),
        description=label,
        style=_WHOLE_LABEL,
    )


def choice(label: str, options: Iterable[str], value: str | None = None) -> widgets.Widget:
    """One of several names: buttons if they are few, else a menu."""
    names = list(options)
    kind = widgets.ToggleButtons if len(names) <= _MOST_BUTTONS else widgets.Dropdown
    return kind(options=names, value=value or names[0], description=label, style=_WHOLE_LABEL)


def switch(label: str, value: bool = False) -> widgets.Widget:
    """On or off."""
    return widgets.Checkbox(value=value, description=label, indent=False)


class Positions(widgets.Button, widgets.ValueWidget):
    """(x, y) pairs that are dragged on the picture. The button puts them back."""

    value = traitlets.Any().tag(sync=True)

    def __init__(self, label: str, start: ArrayLike) -> None:
        super().__init__(description=label, value=start)
        self.start = self.value
        self.on_click(lambda _: self.set_trait("value", self.start))

    @traitlets.validate("value")
    def _as_pairs(self, proposal: Any) -> tuple[tuple[float, float], ...]:
        return _pairs(proposal.value)


def _pairs(points: ArrayLike) -> tuple[tuple[float, float], ...]:
    return tuple((x, y) for x, y in np.asarray(points, dtype=float).tolist())


def _plain(value: Any) -> Any:
    """A Python value without floating-point dust, so that 0.1 + 0.2 finds the stop at 0.3."""
    value = value.item() if isinstance(value, np.generic) else value
    return float(f"{value:.12g}") if isinstance(value, float) else value


def hashable(control: widgets.Widget, value: Any) -> Any:
    """`value` in the form that `control` holds, fit to key a cache."""
    return _pairs(value) if isinstance(control, Positions) else _plain(value)


def stops(control: widgets.Widget) -> Sequence[Any]:
    """Every value that `control` can step to, in order. Dragged positions have no steps."""
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    if hasattr(control, "step"):
        count = round((control.max - control.min) / control.step) + 1
        return [_plain(control.min + i * control.step) for i in range(count)]
    return [False, True] if isinstance(control.value, bool) else []


def nearest_stop(control: widgets.Widget, value: Any) -> Any:
    """The stop that a number from the pointer snaps to."""
    options = stops(control)
    if options and all(isinstance(option, Real) for option in options):
        return min(options, key=lambda option: abs(option - value))
    return value


def as_in_browser(control: widgets.Widget, value: Any) -> Any:
    """The browser knows a selection by its index, and any other control by its value."""
    return stops(control).index(value) if hasattr(control, "options") else value
