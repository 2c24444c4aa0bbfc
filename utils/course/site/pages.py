"""Turn a notebook into a page of MyST Markdown."""

import base64
import html
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from utils.course.site.maths import mathml
from utils.course.site.recording import Recording, store, webp
from utils.course.site.running import Cell, Run

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["longest"] = lambda texts: max(texts, key=len)
_BOXED = ("predict", "quiz", "solution")


def filled(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def raw(markup: str) -> str:
    return _fenced("{raw} html", markup)


def relinked(text: str) -> str:
    """Links to lessons lead to their pages. A remote picture, such as a badge, becomes its text."""
    text = re.sub(r"!\[([^\]]*)\]\(https?://[^)]*\)", r"\1", text)
    return re.sub(r"\]\((?:\.\./notebooks/)?(\w+)\.ipynb", r"](\1.md", text)


def lesson_page(lesson: Path, run: Run, site: Path) -> str:
    blocks = []
    for cell in run:
        kind, source = cell.saved.cell_type, cell.saved.source
        tags = cell.saved.metadata.get("tags", [])
        if kind == "markdown":
            blocks.append(_prose(source, tags))
        elif "setup" in tags:
            blocks.append(raw(filled("notice.html", number=lesson.name[:2])))
        elif kind == "code":
            blocks.append(_fenced("python", source))
            if "exercise" not in tags:  # its output only says that it has not been attempted
                blocks += map(raw, _outputs(cell, site, lesson.name[:2]))
    return "\n\n".join(blocks) + "\n"


def explorer_markup(recording: Recording) -> str:
    frames = recording["frames"]
    sizes = [len(control["stops"]) for control in recording["controls"]]
    if "last" in frames[0]:  # runs differ in length, so count those that are whole
        play = recording["play"]
        whole = sum(1 / (frame["last"] + 1) for frame in frames)
        complete = math.isclose(whole, math.prod(sizes) / sizes[play])
    else:
        complete = len(frames) == math.prod(sizes)
    return filled(
        "explorer.html",
        explorer=recording,
        opening=frames[recording["opening"]],
        needs_python=recording["needs_python"] + ([] if complete else ["some settings"]),
    )


def _fenced(kind: str, text: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{kind}\n{text}\n{fence}"


def _prose(text: str, tags: list[str]) -> str:
    text = re.sub(r"<summary>.*?</summary>", _with_maths, relinked(text))
    if "quiz" in tags:
        for mark, verdict in {"✓": "right", "✗": "wrong"}.items():
            option = rf"<details>(?=<summary>.*</summary>\s+> {mark})"
            text = re.sub(option, f'<details class="{verdict}">', text)
    boxes = [tag for tag in tags if tag in _BOXED]
    if not boxes:
        return text
    # A heading opens a section, which cannot begin inside the box and end outside it.
    inside, *after = re.split(r"^(?=##+ )", text, maxsplit=1, flags=re.MULTILINE)
    return "\n\n".join([f'<div class="{boxes[0]}">', inside, "</div>", *after])


def _with_maths(summary: re.Match[str]) -> str:
    """Jupyter renders a formula inside an HTML tag, and MyST does not."""
    return re.sub(r"\$(.+?)\$", lambda formula: mathml(formula[1]), summary[0])


def _outputs(cell: Cell, site: Path, lesson: str) -> Iterator[str]:
    charts = iter(cell.charts)
    for output in cell.saved.outputs:
        data = output.get("data", {})
        if output.get("metadata", {}).get("mlsteps") == "explorer":
            continue
        if "image/png" in data:
            picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
            address = store(webp(picture, quality=90), site, lesson)
            yield filled("chart.html", address=address, size=picture.size, says=next(charts, ""))
        elif "text/html" in data:
            table = re.sub(r"<style scoped>.*?</style>", "", data["text/html"], flags=re.DOTALL)
            yield f'<div class="output">{table}</div>'
        else:
            text = output.get("text") or data.get("text/plain", "")
            yield f'<pre class="output">{html.escape(text.rstrip())}</pre>'
    yield from map(explorer_markup, cell.explorers)
