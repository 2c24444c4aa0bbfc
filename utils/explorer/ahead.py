"""Prepare the states that the user is likely to visit next, while the kernel is idle."""

import asyncio
import itertools
from collections.abc import Iterator

import ipywidgets as widgets

from utils.explorer import cells
from utils.explorer.controls import Values, stops

_SECONDS_BETWEEN_FRAMES = 0.04
_SECONDS_OF_REST = 1.0

_task: asyncio.Task[None] | None = None


def along(
    controls: dict[str, widgets.Widget], values: Values, name: str, reach: int = 12
) -> list[Values]:
    """The states up to `reach` stops away on one control, the nearest first."""
    options = stops(controls[name])
    if values[name] not in options:
        return []
    here = options.index(values[name])
    places = [here + side * distance for distance in range(1, reach + 1) for side in (1, -1)]
    return [values | {name: options[place]} for place in places if 0 <= place < len(options)]


def rest() -> Iterator[None]:
    """Turns in which `work_through` does nothing."""
    return itertools.repeat(None, round(_SECONDS_OF_REST / _SECONDS_BETWEEN_FRAMES))


def work_through(frames: Iterator[None]) -> None:
    """Advance `frames` one at a time on the kernel's event loop, in place of any earlier job.

    A thread would be simpler, but it competes with running cells and slows Run All severalfold.
    """
    global _task

    async def run() -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_FRAMES)
            if _task is not asyncio.current_task():
                return
            try:
                if cells.is_quiet():
                    next(frames)
            except (StopIteration, KeyboardInterrupt, SystemExit):
                return

    _task = asyncio.get_running_loop().create_task(run())
