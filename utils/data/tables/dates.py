"""How people write dates, and the step that reads a column of them."""

import re
from functools import lru_cache

import pandas as pd

MONTHS = [
    "january janvier januar jänner enero gener gennaio",
    "february février fevrier februar febrero febrer febbraio",
    "march mars märz maerz mrz marzo març",
    "april avril abril aprile",
    "may mai mayo maig maggio",
    "june juin juni junio juny giugno",
    "july juillet juli julio juliol luglio",
    "august août aout agosto agost",
    "september septembre septiembre setembre settembre",
    "october octobre oktober octubre ottobre",
    "november novembre noviembre",
    "december décembre decembre dezember diciembre desembre dicembre",
]
WORD = r"[^\W\d]+"
JOIN = r"[-/., ]{0,2}(?:del? |d['’]|of )?"
# A group named after a strptime code stands for that code. A and B are day and month, in
# an order that only the whole column can tell.
TIME = (
    r"(?:(?:T|,? +)(?P<H>\d\d?)[:h](?P<M>\d\d)(?::(?P<S>\d\d)(?:[.,](?P<f>\d{1,9}))?)?"
    r"(?: ?(?P<p>[AaPp][Mm]))?(?: ?(?P<z>Z|[-+]\d\d(?::?\d\d)?)| UTC)?)?"
)
YEAR = r"(?:(?P<Y>\d{4})|(?P<y>\d\d))"
LAYOUTS = [
    re.compile(date + TIME)
    for date in (
        r"(?P<Y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        rf"(?P<A>\d\d?)([-/])(?P<B>\d\d?)\2{YEAR}",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<Y>\d{4})",
        r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)",
        rf"(?P<d>\d\d?)(?:er|st|nd|rd|th)?{JOIN}(?P<name>{WORD}){JOIN}{YEAR}",
        rf"(?P<name>{WORD})\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<Y>\d{{4}})",
        rf"(?P<name>{WORD})\.?(?:-| | de )(?P<Y>\d{{4}})",
    )
]
ISO = re.compile(r"%Y-%m-%d([T ]%H:%M(:%S(\.%f)?)?(%z)?)?")


@lru_cache(maxsize=1024)
def month_number(word: str) -> str | None:
    """'02' for February, févr or Feb."""
    numbers = [
        f"{number:02}"
        for number, names in enumerate(MONTHS, 1)
        if any(name.startswith(word.lower()) for name in names.split())
    ]
    return numbers[0] if len(numbers) == 1 and (len(word) >= 3 or word == "ag") else None


@lru_cache(maxsize=4096)
def date_format(text: str) -> str | None:
    """The strptime format of this stripped text, once a month's name has become its number."""
    if not 6 <= len(text) <= 45:
        return None
    for layout in LAYOUTS:
        match = layout.fullmatch(text)
        if not match:
            continue
        parts = [code for code, part in match.groupdict().items() if part]
        if "name" in parts and not month_number(match["name"]):
            continue
        renamed = {"name": "m", "H": "I" if match["p"] else "H"}
        for code in sorted(parts, key=match.start, reverse=True):
            text = f"{text[: match.start(code)]}%{renamed.get(code, code)}{text[match.end(code) :]}"
        return text
    return None


def order_shown(values: pd.Series) -> bool | None:
    """Whether dates such as 01/02/2024 have the day first, if a number above 12 shows it."""
    starts = pd.Series(values.dropna().str[:6].unique())
    pairs = starts.str.extract(r"^(\d\d?)[-/](\d\d?)[-/]").astype(float)
    days_first, days_second = (pairs > 12).sum()
    if days_first or days_second:
        return bool(days_first >= days_second)
    return None


def date_step(name: str, examples: list[str], dayfirst: bool | None) -> str:
    """Code that reads a column of dates written like the examples. Impossible ones become gaps."""
    first, second = ("%d", "%m") if dayfirst else ("%m", "%d")
    formats = sorted({str(date_format(text)) for text in examples})
    formats = [found.replace("%A", first).replace("%B", second) for found in formats]
    has_zone = any("%z" in found for found in formats)
    words = sorted({word for text in examples for word in re.findall(WORD, text)})
    months = {word: month_number(word) for word in words if month_number(word)}
    if all(map(ISO.fullmatch, formats)):
        formats = ["ISO8601"]

    column = source = f"table[{name!r}]"
    lines = []
    if months:
        source = "text"
        lines += [
            f"months = {months!r}",
            f"text = {column}.str.replace({WORD!r}, lambda word: months.get(word[0], word[0]), "
            "regex=True)",
        ]
    zone = ", utc=True).dt.tz_localize(None)" if has_zone else ")"
    main, *others = [
        f"pd.to_datetime({source}, format={found!r}, errors='coerce'{zone}" for found in formats
    ]
    lines += [f"{column} = {main}" + "".join(f".fillna(\n    {other}\n)" for other in others)]
    return "\n".join(lines)
