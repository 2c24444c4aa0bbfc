"""The spellings of a missing value."""

import re
from collections.abc import Iterable

# Compared in lower case, with no spaces.
USUAL = r"""
    n/a n.a. n.a <na> nan nat null (null) \N missing (blank) notavailable nodata
    - -- --- – — . .. ... … ?
    n/d n.d. n.d n.c. n/c s/o s.o. (vide) manquant nondisponible nonrenseigné
    s/d s.d. ns/nc (buit) nodisponible sindatos sensedades
    k.a. k/a n.v. (leer) keineangabe fehlt
"""
ALWAYS = {"", *USUAL.lower().split()}
# Gaps among numbers, dates and truth values, but each may be a real value among words.
DOUBTFUL = {
    "na",
    "none",
    "nil",
    "nd",
    "nc",
    "nr",
    "ka",
    "néant",
    "aucun",
    "cap",
    "keine",
    "ninguno",
}
SPREADSHEET_ERROR = re.compile(
    r"#(n/?[adv]|[¡¿]?(div/0|null?[oa]?|num|núm|nombre|nom|name|ref|val(ue|eur|or)"
    r"|wert|zahl|bezug|spill|calc)[!?]|#{2,})"
)


def _key(cell: str) -> str:
    return "".join(cell.split()).lower()


def is_gap(cell: str) -> bool:
    """Whether the cell is a gap, if the rest of its column is not text."""
    if len(cell.strip()) > 16:
        return False
    key = _key(cell)
    return key in ALWAYS or key in DOUBTFUL or bool(SPREADSHEET_ERROR.fullmatch(key))


def real_words(spellings: Iterable[str], neighbours: Iterable[str]) -> set[str]:
    """Those spellings of a gap that could be real values in a text column with these neighbours."""
    others = {neighbour.strip() for neighbour in neighbours}
    doubtful = DOUBTFUL | ({"-", "--", "---"} if others & {"+", "++"} else set())
    # R writes NA for any gap. Only beside codes such as FR or EMEA is it Namibia or North America.
    among_codes = any(re.fullmatch("[A-Z]{2}|EMEA|APAC|LATAM", other) for other in others)
    return {
        spelling
        for spelling in spellings
        if (_key(spelling) in doubtful or spelling.strip() in ("Nan", "Nat", "Null", "NAT"))
        and (spelling.strip() != "NA" or among_codes)
    }
