"""What each column of a table is, and what should become of it unless the student says so."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from utils.own_data.reports import quoted, rounded
from utils.views.lettering import short
from utils.views.style import plural

NUMBER, CATEGORY, LEFT_OUT, TARGET = "number", "category", "left out", "target"
FEW_VALUES = 15
IDENTIFIER = "an identifier"
_HEAVY, _NEAR_COPY = 3, 0.97

# Words in a column's name, in English, Catalan, Spanish, French and German, without accents.
_ID_ANYWHERE = {"id", "uuid", "identifier", "identifiant", "dni", "nif", "unnamed"}
_ID_AT_END = {"no", "nr", "num", "number", "numero", "nummer", "key", "ref", "phone", "telefon"}
_CODE = {
    *("code", "codi", "codigo", "zip", "zipcode", "postcode", "plz", "cp"),
    *("region", "regio", "zone", "zona", "district", "canton", "kanton", "country", "state"),
    *("type", "typ", "tipo", "tipus", "category", "categoria", "categorie", "kategorie"),
    *("group", "grup", "grupo", "groupe", "gruppe", "channel", "canal", "kanal", "status"),
}
_CLOCK = {"time", "timestamp", "date", "temps", "tiempo", "zeit"}


class Role(NamedTuple):
    role: str
    why: str


def kind(column: pd.Series) -> str:
    letter = column.dtype.kind
    if letter == "b":
        return "yes or no"
    return "number" if letter in "iuf" else "date" if letter in "mM" else "text"


def known(column: pd.Series) -> pd.Series:
    """The values that are neither missing nor infinite."""
    values = column.dropna()
    return values[np.isfinite(values)] if kind(column) == "number" else values


def overview(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each column."""

    def facts(name: str) -> dict[str, str]:
        column = table[name]
        values, gaps = known(column), int(column.isna().sum())
        infinite = len(column) - gaps - len(values)
        if kind(column) in ("number", "date") and len(values):
            distinct, seen = values.nunique(), f"{rounded(values.min())} to {rounded(values.max())}"
        else:
            counts = values.value_counts(sort=False).sort_values(ascending=False, kind="stable")
            commonest = counts.index[counts > 0]
            distinct = len(commonest)
            seen = ", ".join(short(value, 22) for value in commonest[:3]) + ", …" * (distinct > 3)
        return {
            "column": name,
            "kind": kind(column),
            "gaps": f"{gaps:,}" + (f", and {infinite:,} infinite" if infinite else ""),
            "different values": f"{distinct:,}",
            "range, or commonest": seen,
        }

    return pd.DataFrame(map(facts, table.columns))


def default_role(column: pd.Series) -> Role:
    values = known(column)
    distinct = values.nunique()
    if distinct < 2:
        return Role(LEFT_OUT, "a constant: it tells no two rows apart" if distinct else "empty")
    if kind(column) == "date":
        return Role(LEFT_OUT, "a date: make a number of it in reshape")
    role = (_of_numbers if kind(column) == "number" else _of_text)(values, distinct)
    gaps = 1 - len(values) / len(column)
    if role.role != LEFT_OUT and gaps > 0.5:
        return Role(LEFT_OUT, f"{gaps:.0%} of it is gaps")
    if role.role == NUMBER and gaps > 0.1 and 0 < values.min() < values.median() / 5:
        return Role(NUMBER, "many gaps and no 0: if a gap means none, give 0 in fill")
    return role


def _words(name: object) -> list[str]:
    plain = unicodedata.normalize("NFKD", str(name)).encode("ascii", "ignore").decode()
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", plain)] or [""]


def _named_as_identifier(name: object) -> bool:
    words = _words(name)
    return bool(_ID_ANYWHERE.intersection(words)) or words[-1] in _ID_AT_END


def _of_numbers(values: pd.Series, distinct: int) -> Role:
    words = _words(values.name)
    if words[-1] in _CLOCK and distinct > FEW_VALUES and values.is_monotonic_increasing:
        return Role(LEFT_OUT, "a clock: it only rises from row to row")
    if (values % 1 != 0).any():
        return Role(NUMBER, "")
    if _named_as_identifier(values.name) and (distinct > FEW_VALUES or distinct == len(values)):
        return Role(LEFT_OUT, f"{IDENTIFIER}, by its name")
    span = float(values.max()) - float(values.min()) + 1
    if distinct == len(values) > FEW_VALUES and span <= 1.1 * distinct:
        return Role(LEFT_OUT, f"{IDENTIFIER}: it counts the rows")
    if distinct == 2:
        return Role(CATEGORY, "numbers, but only two of them")
    if _ID_ANYWHERE.intersection(words) or words[-1] in _CODE or words[0] in _CODE:
        if distinct <= FEW_VALUES:
            return Role(CATEGORY, "whole numbers, named like codes")
        if words[-1] in _CODE:
            return Role(LEFT_OUT, f"{plural(distinct, 'whole number')}, named like codes")
    doubt = f"only {distinct} values: if they are codes, list it in categories"
    return Role(NUMBER, doubt if distinct <= 7 and len(values) > 3 * distinct else "")


def _of_text(values: pd.Series, distinct: int) -> Role:
    if distinct > FEW_VALUES and values.head(1000).astype(str).str.count(" ").mean() >= 3:
        return Role(LEFT_OUT, "free text")
    if distinct == len(values) or distinct > max(FEW_VALUES, len(values) / 2):
        return Role(LEFT_OUT, f"{IDENTIFIER} or a name: most rows have their own")
    if distinct > FEW_VALUES and _named_as_identifier(values.name):
        return Role(LEFT_OUT, f"{IDENTIFIER}, by its name")
    if values.value_counts().head(FEW_VALUES).sum() < len(values) / 2:
        return Role(LEFT_OUT, f"{distinct:,} categories, and most rows are in rare ones")
    return Role(CATEGORY, "")


def default_tail(values: pd.Series) -> str:
    """The logarithm, or else the soft one, if these numbers have heavy tails and it helps."""
    values = values.astype(float)
    if len(values) <= FEW_VALUES or values.nunique() <= 7:
        return "as is"
    spread = float(values.quantile(0.75) - values.quantile(0.25))
    # One wild value stays an outlier under any treatment, but the rest must not be squeezed flat.
    squeezed = 0 < spread < (values.max() - values.min()) / 1000
    before = np.inf if squeezed else _tail_weight(values)
    if before > _HEAVY and values.min() > 0 and _tail_weight(np.log(values)) < 0.8 * before:
        return "log"
    if before > _HEAVY and _tail_weight(np.arcsinh(values / (spread or 1))) < 0.8 * before:
        return "soft log"
    return "as is"


def _tail_weight(values: ArrayLike) -> float:
    """0 for a bell curve. Skewness measures one long tail, and kurtosis long tails on any side."""
    with np.errstate(all="ignore"):
        skew, kurtosis = pd.Series(np.asarray(values)).agg(["skew", "kurt"])
    return abs(skew) + max(kurtosis, 0) ** 0.5


def near_copies(numbers: pd.DataFrame) -> dict[str, Role]:
    """The columns that order the rows almost as an earlier one does."""
    if len(numbers) < 2 * FEW_VALUES or numbers.shape[1] < 4:
        return {}  # chance agreement, or too few columns to spare one
    rows = numbers.sample(min(len(numbers), 2000), random_state=0).astype(float)
    agreement, copies = rows.rank().corr(min_periods=len(rows) // 2).abs(), {}
    kept: list[str] = []
    for name in numbers.columns:
        alike = agreement[name][kept]
        if alike.max() >= _NEAR_COPY:
            why = f"nearly a copy of {quoted(alike.idxmax())}: rank correlation {alike.max():.2f}"
            copies[name] = Role(LEFT_OUT, why)
        else:
            kept.append(name)
    return copies
