"""The rows with the highest anomaly scores, and which of their values raise the score."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from utils.explorer import Explorer
from utils.own_data.prepared import Prepared
from utils.own_data.reports import rounded
from utils.views.isolation_scores import Case, review
from utils.views.lettering import short

MOST_CASES = 30
_MOST_REASONS, _LEAST_PART = 5, 0.002


def cases(
    prepared: Prepared, scores: np.ndarray, score: Callable[[pd.DataFrame], np.ndarray]
) -> list[Case]:
    """A value's part is the fall in the score when it alone is swapped for a typical one."""
    top = np.argsort(-scores, kind="stable")[:MOST_CASES]
    rows, typical = prepared.table.iloc[top], prepared.typical()
    tidied = prepared.tidied(rows)
    features = list(tidied.columns)
    variants = tidied.iloc[np.tile(np.arange(len(top)), len(features))].reset_index(drop=True)
    for number, name in enumerate(features):
        variants[name] = variants[name].mask(variants.index // len(top) == number, typical[name])
    parts = scores[top, np.newaxis] - score(variants).reshape(len(features), -1).T

    def reasons(row: int) -> list[tuple[str, float]]:
        largest = np.argsort(-parts[row], kind="stable")[:_MOST_REASONS]
        return [
            (words(features[column], tidied.iloc[row, column]), parts[row, column])
            for column in largest
            if parts[row, column] >= _LEAST_PART
        ]

    def words(name: str, value: object) -> str:
        own, usual = (short(rounded(each), 18) for each in (value, typical[name]))
        return f"{short(name, 22)} = {own} (typical: {usual})"

    names, places = prepared.row_names(rows), prepared.places(rows).to_numpy()
    return [Case(names[i], scores[top[i]], places[i], reasons(i)) for i in range(len(top))]


def listing(found: list[Case]) -> pd.DataFrame:
    def reason(case: Case, number: int) -> str:
        return case.reasons[number][0] if number < len(case.reasons) else ""

    rows = [(case.name, f"{case.score:.2f}", reason(case, 0), reason(case, 1)) for case in found]
    return pd.DataFrame(rows, columns=["row", "score", "first reason", "second reason"])


def explorer(prepared: Prepared, scores: np.ndarray, found: list[Case]) -> Explorer:
    rows = prepared.sample.iloc[prepared.drawn]
    places = prepared.places(rows).set_axis(prepared.table.index.get_indexer(rows.index))
    return review(places, scores, found)
