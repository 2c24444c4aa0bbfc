"""One thread draws at a time, and the notebook's stop button can always stop it.

Frames are drawn between cells, where the kernel ignores that button, and often on a second thread,
which no signal reaches. An endless loop in a student's function would hang the kernel there.
"""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()
_drawer: int | None = None


@contextmanager
def drawing() -> Iterator[None]:
    global _drawer
    with _lock:
        before, _drawer = _drawer, threading.get_ident()
        try:
            yield
        finally:
            _drawer = before


def interrupt(*_: object) -> None:
    """A signal handler that raises KeyboardInterrupt in the thread that is drawing, if any."""
    if thread := _drawer:
        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
        raise_in(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))
