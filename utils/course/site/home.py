"""The home page, whose list of lessons is also the site's navigation."""

import re
from pathlib import Path
from typing import Any

from utils.course.site.pages import explorer_markup, filled, raw
from utils.course.site.recording import Recording
from utils.course.site.running import Run

# A row of the course's map, in the first lesson: | **Part** | ★ [Title](file) | ...
_MAP_ROW = re.compile(r"^\|(?: \*\*(.+?)\*\*)? \| (★)? ?\[.*?\]\((\w+)\.ipynb\)", re.MULTILINE)


def home_page(runs: dict[Path, Run], references: list[str]) -> str:
    texts = {lesson: _prose(run) for lesson, run in runs.items()}
    rows = {name: (part, core) for part, core, name in _MAP_ROW.findall(texts[min(runs)])}
    parts: dict[str, list[dict[str, Any]]] = {}
    explorers, part = [], "Lessons"
    for lesson, run in runs.items():
        new_part, core = rows.get(lesson.stem, ("", ""))
        part = new_part or part
        own = [explorer for cell in run for explorer in cell.explorers]
        explorers += own
        card = _card(lesson, texts[lesson], _showpiece(own))
        parts.setdefault(part, []).append(card | {"core": core})
    showpiece = _showpiece(explorers)
    return filled(
        "home.md",
        showpiece=raw(explorer_markup(showpiece)) if showpiece else "",
        parts={
            part: (raw(filled("cards.html", cards=cards)), [card["name"] for card in cards])
            for part, cards in parts.items()
        },
        references=references,
    )


def _prose(run: Run) -> str:
    return "\n\n".join(cell.saved.source for cell in run if cell.saved.cell_type == "markdown")


def _showpiece(explorers: list[Recording]) -> Recording | None:
    """The first explorer that can be played, or else the first."""
    return min(explorers, key=lambda explorer: explorer["play"] is None, default=None)


def _card(lesson: Path, text: str, explorer: Recording | None) -> dict[str, Any]:
    question = re.search(r"^\*\*(.+?)\*\*$", text, re.MULTILINE | re.DOTALL)
    return {
        "name": lesson.stem,
        "title": text.partition("\n")[0].removeprefix("# "),
        "question": question[1] if question else "",
        "picture": explorer and explorer["frames"][explorer["opening"]]["picture"],
    }
