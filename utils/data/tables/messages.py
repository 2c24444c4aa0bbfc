"""How the reader speaks to its user: one error type, and the phrases that its sentences share."""

from collections.abc import Iterable


class TableError(ValueError):
    """A file that cannot be read as it stands. The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]


def quoted(value: object) -> str:
    """A name or value as Python writes it, cut short if it is long."""
    return repr(value[:57] + "..." if isinstance(value, str) and len(value) > 60 else value)


def listing(values: Iterable[object], most: int = 6) -> str:
    """'a', 'b' and 3 more"""
    words = [quoted(value) for value in values]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(noun: str, values: Iterable[object], most: int = 6) -> str:
    """row 3, or rows 3 and 4"""
    values = list(values)
    return f"{noun}{'s' * (len(values) != 1)} {listing(values, most)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Notes:
    """What was skipped or converted. Columns that were treated alike share a sentence."""

    def __init__(self) -> None:
        self._columns: dict[str, list[str]] = {}

    def add(self, sentence: str) -> None:
        self._columns[sentence] = []

    def about(self, column: str, remark: str) -> None:
        self._columns.setdefault(remark, []).append(column)

    def sentences(self) -> list[str]:
        return [
            f"{named('Column', columns, most=40)}: {text}" if columns else text
            for text, columns in self._columns.items()
        ]
