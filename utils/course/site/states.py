"""Choose which of an explorer's states to render, when there is no room for them all.

States come in *grids*: some controls move, each through every stop or through every second,
fourth... stop, and the others stay as the explorer opens. Small grids are taken first.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import ipywidgets as widgets

from utils.explorer import Explorer
from utils.explorer.controls import Values, stops

SHORT = 13  # a slider with no more stops than this is not thinned
_WITHOUT_MAIN = 3  # how many times larger a grid counts if its main control stands still
_ESSENTIAL = 3  # how many budgets an essential grid may take, on top of the budget

type Grid = dict[str, int]  # the stride of each control that moves


def is_slider(control: widgets.Widget) -> bool:
    return hasattr(control, "readout")


def stops_in_run(explorer: Explorer, name: str, last: int | None) -> Sequence[Any]:
    """A control's stops. Those of a played slider may depend on its run's `last` step."""
    control = explorer.controls[name]
    if name == explorer.play and last is not None:
        return range(control.min, last + 1, control.step)
    return stops(control)


def choose(explorer: Explorer, budget: int) -> list[Values]:
    """Each control alone through its stops, and about `budget` more states that combine them."""
    return _Chooser(explorer).choose(budget)


class _Chooser:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.opening = explorer, explorer.values
        self.stops = {name: stops(c) for name, c in explorer.controls.items() if stops(c)}
        self.sliders = [name for name in self.stops if is_slider(explorer.controls[name])]
        self.main = explorer.play or next(iter(self.sliders or explorer.controls))
        self.chosen = {tuple(self.opening.values()): self.opening}

    def choose(self, budget: int) -> list[Values]:
        # Whatever the budget, every control moves: a slider to its ends, a choice to each option.
        for name, options in self.stops.items():
            for sweep in self._sweeps({name: len(options) if name in self.sliders else 1}):
                self.chosen |= sweep
        grids = sorted(self._grids(), key=self._cost)
        for grid in filter(self._is_essential, grids):
            if self._size(grid) <= _ESSENTIAL * budget:
                for sweep in self._sweeps(grid):
                    self.chosen |= sweep
        most = len(self.chosen) + budget
        for sweep in itertools.chain.from_iterable(map(self._sweeps, grids)):
            if len(self.chosen.keys() | sweep.keys()) > most:
                break
            self.chosen |= sweep
        return list(self.chosen.values())

    def _grids(self) -> Iterator[Grid]:
        for strides in itertools.product(*([0, *self._strides(name)] for name in self.stops)):
            yield {name: stride for name, stride in zip(self.stops, strides, strict=True) if stride}

    def _strides(self, name: str) -> list[int]:
        strides = [1]
        while name in self.sliders and len(self.stops[name]) / strides[-1] > SHORT:
            strides.append(2 * strides[-1])
        return strides

    def _size(self, grid: Grid) -> float:
        return math.prod(len(self.stops[name]) / stride for name, stride in grid.items())

    def _cost(self, grid: Grid) -> float:
        return self._size(grid) * (1 if self.main in grid else _WITHOUT_MAIN)

    def _is_essential(self, grid: Grid) -> bool:
        """One whole control, with or without a short run to step through."""
        play = self.explorer.play
        short_run = {play} if play and len(self.stops[play]) <= SHORT else set()
        return set(grid.values()) == {1} and len(grid.keys() - short_run) <= 1

    def _sweeps(self, grid: Grid) -> Iterator[dict[tuple[Any, ...], Values]]:
        """The grid's states, in sweeps of the main control, each to be taken whole or not."""
        others = [name for name in grid if name != self.main]
        ranges = [self._thinned(name, self.stops[name], grid[name]) for name in others]
        for setting in itertools.product(*ranges):
            state, last = self.explorer.settled(**dict(zip(others, setting, strict=True)))
            if self.main in grid:
                options = stops_in_run(self.explorer, self.main, last)
                positions = self._thinned(self.main, options, grid[self.main])
            else:  # how a run ends is worth a frame even if its steps are not
                positions = [state[self.main]] + ([] if last is None else [last])
            states = [state | {self.main: position} for position in positions]
            yield {tuple(state.values()): state for state in states}

    def _thinned(self, name: str, options: Sequence[Any], stride: int) -> list[Any]:
        """Both ends, and every `stride`th stop counted from the opening one."""
        start, ends = self.stops[name].index(self.opening[name]), (0, len(options) - 1)
        return [stop for i, stop in enumerate(options) if (i - start) % stride == 0 or i in ends]
