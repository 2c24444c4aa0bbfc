"""Keep explorers in step with the notebook's cells.

Any cell may redefine a function that a picture runs, so each cell that ends starts a new *epoch*,
and nothing computed in one epoch is shown in the next.
"""

import gc
import signal
import time
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from typing import Any, Protocol
from weakref import WeakSet

from IPython.core.getipython import get_ipython

from utils.explorer import drawing

_QUIET_SECONDS = 0.5  # longer than the gap between two cells of Run All
_RESULTS_KEPT = 32

epoch = 0
_quiet_from = 0.0


class Resident(Protocol):
    def forget(self) -> None: ...
    def close(self) -> None: ...


_residents: dict[str, list[Resident]] = {}
_caches: WeakSet[Any] = WeakSet()


def remember[Result](function: Callable[..., Result]) -> Callable[..., Result]:
    """Cache a view's computation until the next cell runs. Arguments must be hashable."""
    cached = lru_cache(_RESULTS_KEPT)(lambda _, *args, **kwargs: function(*args, **kwargs))
    _caches.add(cached)

    @wraps(function)
    def remembering(*args: Any, **kwargs: Any) -> Result:
        return cached(epoch, *args, **kwargs)

    return remembering


def is_quiet() -> bool:
    """No cell is running or has just run."""
    return time.monotonic() >= _quiet_from


def move_in(resident: Resident) -> None:
    """Tie `resident` to the running cell, whose next run closes it."""
    shell = get_ipython()
    if hasattr(shell, "kernel"):
        _listen(shell)
        _residents.setdefault(_running_cell(), []).append(resident)


@cache
def _listen(shell: Any) -> None:
    # Or the collector would now and then stop a frame for 0.1 s, to look through the libraries.
    gc.freeze()
    shell.events.register("pre_run_cell", _before_cell)
    shell.events.register("post_run_cell", _after_cell)
    # ipykernel puts this handler back after each cell.
    if getattr(shell.kernel, "saved_sigint_handler", None) == signal.SIG_IGN:
        shell.kernel.saved_sigint_handler = drawing.interrupt


def _running_cell() -> str:
    shell: Any = get_ipython()
    request = shell.kernel.get_parent()
    about = request.get("metadata", {})
    cell_id = about.get("cellId") or about.get("colab", {}).get("cell_id")
    # Some front ends send no cell id; the cell's code then stands for it.
    return cell_id or request.get("content", {}).get("code", "")


def _before_cell(_: object) -> None:
    global _quiet_from
    _quiet_from = float("inf")
    for resident in _residents.pop(_running_cell(), []):
        resident.close()


def _after_cell(_: object) -> None:
    global epoch, _quiet_from
    epoch += 1
    _quiet_from = time.monotonic() + _QUIET_SECONDS
    for cached in _caches:
        cached.cache_clear()
    for residents in _residents.values():
        for resident in residents:
            resident.forget()
