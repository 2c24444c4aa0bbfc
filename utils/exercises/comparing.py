"""What checkers are made of: run an answer safely, compare it, and name the likely mistake."""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from utils.blame import blame
from utils.exercises.checking import Untouched, Wrong

type Function = Callable[..., Any]

_LONGEST_VALUE = 160


def run(answer: Any, *arguments: Any) -> Any:
    """Call the student's function on copies of `arguments`."""
    if not callable(answer):
        raise Wrong("Pass the function itself to check, with no brackets after its name.")
    try:
        inspect.signature(answer).bind(*arguments)
    except TypeError:
        raise Wrong("Keep the parameters in the `def` line as the exercise gave them.") from None
    except ValueError:
        pass  # some of NumPy's own functions publish no signature
    copies = copy.deepcopy(arguments)
    try:
        with np.errstate(all="ignore"):
            result = answer(*copies)
    except Exception as error:
        raise Wrong(f"Your function stopped with an error.\n{blame(error)}") from error
    if result is ...:
        raise Untouched
    if result is None:
        raise Wrong("Your function returned None. Is a `return` missing?")
    for before, after in zip(arguments, copies, strict=True):
        if isinstance(before, np.ndarray | pd.DataFrame | pd.Series) and not same(after, before):
            raise Wrong("Your function changed the data it was given. Work on a .copy() instead.")
    return result


def same(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Equal in shape and, up to rounding, in value. Lists, arrays and columns are alike."""
    if isinstance(expected, tuple) and isinstance(got, tuple | list):
        pairs = zip(got, expected, strict=False)
        return len(got) == len(expected) and all(same(*pair, tolerance) for pair in pairs)
    if (
        isinstance(expected, pd.DataFrame)
        and isinstance(got, pd.DataFrame)
        and got.equals(expected)
    ):
        return True
    try:
        got, expected = np.asarray(got), np.asarray(expected)
        if got.shape != expected.shape:
            return False
        if expected.dtype.kind not in "biuf":
            return bool(np.all(got == expected))
        return got.dtype.kind in "biufO" and np.allclose(
            got.astype(float), expected, rtol=tolerance, atol=tolerance / 1000, equal_nan=True
        )
    except (TypeError, ValueError):
        return False


def compare(
    answer: Any,
    right: Function,
    cases: Sequence[tuple[Any, ...]],
    mistakes: Mapping[str, Function] | None = None,
    tolerance: float = 1e-6,
) -> None:
    """Raise `Wrong` unless `answer` agrees with `right` on every case.

    `mistakes` maps a hint to a function that makes that mistake; the hint is given if the answer
    behaves like it on every case. Put a case small enough to follow by hand first.
    """
    results = [run(answer, *case) for case in cases]

    def disagreements(function: Function) -> list[int]:
        with np.errstate(all="ignore"):
            others = [function(*copy.deepcopy(case)) for case in cases]
        return [i for i, other in enumerate(others) if not same(results[i], other, tolerance)]

    if not (failures := disagreements(right)):
        return
    for hint, mistake in (mistakes or {}).items():
        if not disagreements(mistake):
            raise Wrong(hint)
    case, got = cases[failures[0]], results[failures[0]]
    names = inspect.signature(answer).parameters
    given = "".join(f"\n    {name} = {_brief(v)}" for name, v in zip(names, case, strict=False))
    raise Wrong(f"Given{given}\nit should return {_brief(right(*case))}, not {_brief(got)}.")


def compare_value(
    answer: Any,
    right: Any,
    otherwise: str,
    mistakes: Mapping[str, Any] | None = None,
    tolerance: float = 1e-6,
) -> None:
    """Raise `Wrong` unless the value `answer` is `right`. `mistakes` maps a hint to a value."""
    if same(answer, right, tolerance):
        return
    hints = [hint for hint, value in (mistakes or {}).items() if same(answer, value, tolerance)]
    raise Wrong(hints[0] if hints else otherwise)


def number(answer: Any) -> float:
    """The answer as one finite number, for checks that accept a range of values."""
    if isinstance(answer, bool) or not isinstance(answer, Real) or not np.isfinite(float(answer)):
        raise Wrong(f"The answer should be one number, not {_brief(answer)}.")
    return float(answer)


def _brief(value: Any) -> str:
    if type(value) is tuple:  # a named tuple has a better form of its own
        return f"({', '.join(map(_brief, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray | np.generic):
        text = str((value.round(4) if value.dtype.kind == "f" else value).tolist())
    elif isinstance(value, list):
        text = f"[{', '.join(map(_brief, value))}]"
    elif callable(value):
        text = getattr(value, "__name__", type(value).__name__)
    else:
        text = repr(value)
    if len(text) <= _LONGEST_VALUE:
        return text
    if hasattr(value, "shape"):
        return f"{type(value).__name__} of shape {value.shape}"
    return f"{text[:_LONGEST_VALUE]}…"
