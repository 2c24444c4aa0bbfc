"""A user's own names and values, fit for a sentence or a picture."""


def short(text: object, longest: int = 24) -> str:
    """On one line, and cut in the middle, since long names often differ only at their ends."""
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
    if len(line) <= longest:
        return line
    tail = (longest - 1) // 2
    return f"{line[: longest - 1 - tail]}…{line[-tail:]}"


def literal(text: object, longest: int = 24) -> str:
    """`short`, with dollar signs that matplotlib will not take for a formula."""
    return short(text, longest).replace("$", r"\$")
