"""Turn an exception into a short message that points at the student's own line."""

import traceback


def blame(error: BaseException) -> str:
    """The error, then the deepest line written in a notebook (or else the deepest line of all)."""
    steps = list(traceback.walk_tb(error.__traceback__))
    in_notebook = [step for step in steps if step[0].f_globals.get("__name__") == "__main__"]
    step = (in_notebook or steps)[-1]
    (place,) = traceback.StackSummary.extract([step])
    function = step[0].f_code.co_qualname.partition(".<locals>")[0]  # not a comprehension in it
    headline = f"{type(error).__name__}: {error}".removesuffix(": ")
    return f"{headline}\nin {function}, line {place.lineno}: {place.line}"
