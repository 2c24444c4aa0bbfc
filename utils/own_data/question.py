"""Turn a target column into a question with the answer yes or no, or say why it gives none."""

import math
from numbers import Real
from typing import Any

import pandas as pd

from utils.data.tables import TableError
from utils.own_data.columns import FEW_VALUES, kind, known
from utils.own_data.reports import listed, quoted, rounded
from utils.views.style import plural

FEWEST_OF_A_CLASS = 10  # two for the test set, and some in each of five folds
_ACCIDENTAL_REPEATS = 0.1


class NoQuestion(Exception):
    """The classifiers do not apply. The rest of the lesson does."""


def make_question(
    table: pd.DataFrame, target: str | None, positive: Any, above: float | None
) -> tuple[dict[str, Any], list[str]]:
    """The question as a plain dictionary, and sentences that explain it."""
    if target is None:
        raise NoQuestion(
            "There is no target, so there is nothing to classify. Step 3 can name one."
        )
    column, name = table[target], quoted(target)
    counts = column.value_counts(sort=False).loc[lambda count: count > 0]
    if len(counts) < 2:
        held = f"only {quoted(rounded(counts.index[0]))}" if len(counts) else "no values"
        raise NoQuestion(f"The target {name} holds {held}, and a classifier needs two classes.")
    if kind(column) == "date":
        raise NoQuestion(f"The target {name} is a date. Make a yes or no of it in reshape.")
    if positive is not None and above is not None:
        raise TableError("Give positive or above, but not both.")

    measured = kind(column) == "number" and known(column).nunique() > FEW_VALUES
    if above is not None or (measured and positive is None):
        asked, sentences = _above(column, above)
    else:
        asked, sentences = _one_class(name, counts, positive)
    if missing := int(column.isna().sum()):
        sentences.append(f"Left out of this step: {plural(missing, 'row')} with no target.")
    repeats = repeated_rows(table)
    accidental = 0 < repeats <= _ACCIDENTAL_REPEATS * len(table)
    if accidental:
        sentences.append("A repeated row counts once, so that no model is tested on a copy.")
    elif repeats:
        sentences.append(
            "So many rows repeat that they are kept, as different cases that are alike."
        )
    return {"target": target, **asked, "drop repeats": accidental}, sentences


def repeated_rows(table: pd.DataFrame) -> int:
    """`duplicated` would need several times the table's memory."""
    return int(pd.util.hash_pandas_object(table, index=False).duplicated().sum())


def _above(column: pd.Series, above: float | None) -> tuple[dict[str, Any], list[str]]:
    name, values = quoted(column.name), known(column)
    if kind(column) != "number":
        raise TableError(f"above needs a target of numbers. For {name}, give positive.")
    if above is None:
        quartile = values.quantile(0.75, interpolation="lower")
        above = float(min(quartile, values[values < values.max()].max()))
        advice = " The cut is the upper quartile, or the nearest below it; above= sets your own."
    elif isinstance(above, Real) and math.isfinite(above):
        advice = ""
    else:
        raise TableError("above must be a number.")
    return {"above": float(above)}, [f"The question: is {name} above {rounded(above)}?{advice}"]


def _one_class(name: str, counts: pd.Series, positive: Any) -> tuple[dict[str, Any], list[str]]:
    classes = dict(sorted(zip(counts.index.tolist(), counts, strict=True), key=str, reverse=True))
    if positive is None:
        enough = [value for value, count in classes.items() if count >= FEWEST_OF_A_CLASS]
        if not enough:
            raise NoQuestion(
                f"No value of the target {name} is in {FEWEST_OF_A_CLASS} rows or more, which is "
                "the least that a classifier can be trained and tested on."
            )
        positive = min(enough, key=lambda value: classes[value])
    elif positive not in list(classes):
        raise TableError(
            f"positive is {positive!r}, which is not a value of {name}. It holds {listed(classes)}."
        )
    positive = next(value for value in classes if value == positive)
    sentences = [f"The question: is {name} equal to {quoted(rounded(positive))}?"]
    if len(classes) > 2:
        sentences.append(
            f"The target has {len(classes):,} classes, so this one is set against all the rest. "
            "positive= picks another."
        )
    return {"positive": positive}, sentences
