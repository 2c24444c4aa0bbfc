"""How people write numbers, and the code that reads each way."""

import re
from dataclasses import dataclass
from functools import lru_cache

GROUPING = " \xa0\u202f\u2009'’"
UNIT = re.compile(
    r"(?P<currency>(?:US|CA?|AU?)?\$|[€£¥₹]|EUR|USD|CHF|GBP|S?Fr\.)"
    r"|[%‰]"
    r"|(?<=\d)(?:[kcm]?m[²³]?|[km]?g|[cm]l|kWh|min|h|°[CF]?)$"
    r"|(?<=\s)(?:[^\W\d_]|°)[\w/°]{0,11}$"
)
SIGNED = re.compile(
    r"[-+−–]?\s*(?P<before>[^-−–()]+?(?:[eE]-\d+)?)(?P<no_cents>[.,][-–])?"
    r"|\(\s*(?P<brackets>[\d.,][^-−–()]*?)\s*\)"
    r"|(?P<after>[\d.,][^-−–()]*?)\s*[-−]"
)
DIGITS = {
    decimal: re.compile(
        rf"(?=[.,]?\d)(?:(?!0)\d{{1,3}}(?P<mark>[{other}{GROUPING}])\d{{3}}(?:(?P=mark)\d{{3}})*|\d*)"
        rf"(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for decimal, other in (".,", ",.")
}
INFINITY = re.compile("inf|infinity|∞", re.IGNORECASE)


@dataclass(frozen=True)
class Numeral:
    """One way to write a number."""

    digits: str  # with its decimal and thousands marks
    decimals: str  # the decimal marks with which it makes sense: "1,234" allows both
    unit: str
    is_currency: bool
    edits: frozenset[tuple[str, str]]  # replacements that clear all else out of float's way
    minus_last: bool

    def thousands(self, decimal: str) -> set[str]:
        return set(self.digits) & set(GROUPING + ".,") - {decimal}


@lru_cache(maxsize=4096)
def numeral(text: str) -> Numeral | None:
    """How this stripped text writes a number, if it does."""
    if len(text) > 60:
        return None
    unit = UNIT.search(text)
    bare = text
    if unit:
        before, after = text[: unit.start()], text[unit.end() :]
        if re.search(r"\d", before) and re.search(r"\d", after):
            return None
        bare = before + after
    signed = SIGNED.fullmatch(bare.strip())
    if not signed:
        return None
    digits = (signed["before"] or signed["brackets"] or signed["after"]).strip()
    decimals = "".join(
        mark for mark in DIGITS if DIGITS[mark].fullmatch(digits) or INFINITY.fullmatch(digits)
    )
    if not decimals:
        return None
    symbols = {"−": "-", "–": "-", "(": "-", ")": "", "∞": "inf"}
    edits = {(old, new) for old, new in symbols.items() if old in bare}
    edits |= {(space, "") for space in bare.replace(digits, "", 1) if space.isspace()}
    edits |= {(extra, "") for extra in (unit and unit[0], signed["no_cents"]) if extra}
    return Numeral(
        digits,
        decimals,
        unit[0] if unit else "",
        bool(unit and unit["currency"]),
        frozenset(edits),
        bool(signed["after"]),
    )


def cleaning(numerals: list[Numeral], decimal: str) -> tuple[str, ...]:
    """Lines of code that return the number in `text`, if it is written in one of these ways."""
    edits = {edit for numeral in numerals for edit in numeral.edits}
    edits |= {(mark, "") for numeral in numerals for mark in numeral.thousands(decimal)}
    # Longest first, so that "Fr." and ".–" go before their own characters do.
    ordered = sorted(edits, key=lambda edit: (-len(edit[0]), edit))
    ordered += [(",", ".")] * (decimal == ",")
    cleaned = "text" + "".join(f".replace({old!r}, {new!r})" for old, new in ordered)
    if any(numeral.minus_last for numeral in numerals):
        return (
            f"text = {cleaned}",
            "return -float(text[:-1]) if text.endswith('-') else float(text)",
        )
    return (f"return float({cleaned})",)
