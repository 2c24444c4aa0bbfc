"""`check`: run an exercise's checker on the student's answer, and show the verdict."""

import html
import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from utils.blame import blame

type Checker = Callable[[Any], str]

_HEADINGS = {"right": "✓ Right.", "wrong": "✗ Not yet.", "untouched": "○ Not attempted yet."}
_COLOURS = {"right": "#009e73", "wrong": "#d55e00", "untouched": "#999999"}


class Wrong(Exception):
    """Raised by a checker, with the message for the student."""


class Untouched(Exception):
    """Raised by a checker that meets the `...` of an exercise as it was handed out."""


@dataclass(frozen=True)
class Verdict:
    exercise: str
    status: Literal["right", "wrong", "untouched"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status]} {self.message}"

    def _repr_html_(self) -> str:
        border = f"border-left: 5px solid {_COLOURS[self.status]}"
        return (
            f'<div style="{border}; padding: 6px 12px; white-space: pre-wrap">'
            f"<b>{_HEADINGS[self.status]}</b> {html.escape(self.message)}</div>"
        )


def check(exercise: str, answer: Any) -> Verdict:
    """Judge `answer` to an exercise such as "01.2". A faulty answer never raises."""
    checker = _checker(exercise)
    try:
        if answer is ...:
            raise Untouched
        return Verdict(exercise, "right", checker(answer))
    except Untouched:
        return Verdict(exercise, "untouched", "Replace the ... above, then run the cell again.")
    except Wrong as wrong:
        return Verdict(exercise, "wrong", str(wrong))
    except Exception as error:
        return Verdict(exercise, "wrong", f"Your answer could not be checked.\n{blame(error)}")


def _checker(exercise: str) -> Checker:
    """Exercise "01.2" is checked by `exercise_2` in `lesson_01.py`."""
    lesson, _, number = str(exercise).partition(".")
    module = f"utils.exercises.lesson_{lesson}"
    if importlib.util.find_spec(module):
        checker = getattr(importlib.import_module(module), f"exercise_{number}", None)
        if checker:
            return checker
    raise ValueError(f'There is no exercise {exercise!r}. Exercises are named like "01.2".')
