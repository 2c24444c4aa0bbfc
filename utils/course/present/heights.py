"""Estimate heights on a 1280 × 720 slide, in pixels, as slides.css sets things.

An estimate need only be near: the browser measures each slide, and adjusts it to fit.
"""

import base64
import io
import math
import re

from nbformat import NotebookNode
from PIL import Image

SLIDE = 650
_WIDTH = 1216
_GAP = 16
_LINE, _LETTERS = 34, 102
_CODE_LINE, _CODE_LETTERS = 24, 100
_HEADING, _FORMULA, _ROW = 54, 80, 36
_CONTROLS_AND_SENTENCE = 105
_ENLARGED = 1.1  # a picture is given room to be this much larger than in the notebook


def markdown(text: str, unfolded: bool = True) -> float:
    if not unfolded and text.startswith("<details"):
        return _LINE + _GAP
    height = 0.0
    for index, part in enumerate(re.split(r"^```.*$", text, flags=re.MULTILINE)):
        paragraphs = re.split(r"\n\s*\n", part.replace("</details>", "").strip())
        height += code(part.strip()) if index % 2 else sum(map(_paragraph, paragraphs))
    return height - (_GAP if text.startswith("<details") else 0)


def _paragraph(text: str) -> float:
    if not text.strip():
        return 0
    if text.startswith("#"):
        return _HEADING + _GAP
    if text.startswith("$$"):
        return _FORMULA + _GAP
    if text.startswith("|"):
        return _table(text) + _GAP
    items = re.split(r"\n(?=[-*+] |\d+\. )", text)
    return sum(_LINE * math.ceil(_length(item) / _LETTERS) + 4 for item in items) + _GAP - 4


def _length(text: str) -> int:
    """The number of letters that Markdown shows for `text`."""
    text = re.sub(r"\\[a-zA-Z]+", "x", text)
    return len(re.sub(r"\]\([^)]*\)|</?\w+>|[*`$\[{}^]|^> ", "", text, flags=re.MULTILINE))


def _table(text: str) -> float:
    header, _rule, *body = [*text.split("\n"), ""]
    rows = [[_length(cell) for cell in row.strip("|").split("|")] for row in [header, *body] if row]
    widest = [max(column) + 1 for column in zip(*rows, strict=False)]
    squeeze = min(1.0, _LETTERS / sum(widest))
    lines = [
        max(math.ceil(n / (width * squeeze)) for n, width in zip(row, widest, strict=False))
        for row in rows
    ]
    return sum(_ROW + 29 * (max(count, 1) - 1) for count in lines)


def code(source: str) -> float:
    lines = sum(math.ceil(len(line) / _CODE_LETTERS) or 1 for line in source.split("\n"))
    return lines * _CODE_LINE + 10 + _GAP


def outputs(shown: list[NotebookNode]) -> float:
    return sum(map(_output, shown))


def is_explorer(output: NotebookNode) -> bool:
    return output.get("metadata", {}).get("mlsteps") == "explorer"


def _output(output: NotebookNode) -> float:
    data = output.get("data", {})
    if "image/png" in data:
        width, height = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).size
        if is_explorer(output):
            height -= 56  # the saved picture includes its sentence
        enlarged = height * min(_ENLARGED, _WIDTH / width)
        return min(SLIDE, enlarged + (_CONTROLS_AND_SENTENCE if is_explorer(output) else _GAP))
    if rows := data.get("text/html", "").count("<tr"):
        paragraphs = re.findall(r"<p[ >].*?</p>", data["text/html"])
        return rows * 31 + _GAP + sum(map(_paragraph, paragraphs))
    return code((output.get("text") or data.get("text/plain", "")).rstrip("\n")) - _GAP
