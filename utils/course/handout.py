"""`mlsteps export handout`: the lessons without their answers, and the answers apart."""

import re
from pathlib import Path
from string import ascii_lowercase

import nbformat

from utils.course.exporting import exporting
from utils.course.stamp import without_badge
from utils.paths import NOTEBOOKS

STUDENTS, KEY = "students", "answer-key.md"
_SOLUTION = re.compile(r"<details><summary>Solution</summary>(.*)</details>", re.DOTALL)
_OPTION = re.compile(r"<details><summary>(.*?)</summary>(.*?)</details>", re.DOTALL)


def export(folder: Path) -> None:
    key = ["# Answer key"]
    with exporting(folder, "handout") as draft:
        (draft / STUDENTS).mkdir()
        for path in sorted(NOTEBOOKS.glob("*.ipynb")):
            notebook = nbformat.read(path, 4)
            key += _take_answers(notebook)
            nbformat.write(notebook, draft / STUDENTS / path.name)
        (draft / KEY).write_text("\n\n".join(key) + "\n", encoding="utf-8")
    print(f"Give out {folder / STUDENTS}, and keep {folder / KEY}.")


def _take_answers(notebook: nbformat.NotebookNode) -> list[str]:
    """Remove the solutions and quiz answers, and return them as paragraphs of Markdown."""
    opening = notebook.cells[0]
    opening.source = without_badge(opening.source)  # it opens the lesson with its answers
    answers = ["#" + opening.source.splitlines()[0]]
    heading = ""
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"^### Exercise .*", cell.source, re.MULTILINE)][-1]
        if "solution" in tags:
            answers += [heading, *map(str.strip, _SOLUTION.findall(cell.source))]
            cell.source = _SOLUTION.sub("", cell.source).strip()
        elif "quiz" in tags:
            question = cell.source.partition("<details>")[0].strip()
            options = []
            answers += ["### Quiz", question] if "### Quiz" not in answers else [question]
            for index, (option, reason) in enumerate(_OPTION.findall(cell.source)):
                options.append(f"({ascii_lowercase[index]}) {option.strip()}")
                answers += [options[-1], reason.strip()]
            cell.source = "\n\n".join([question, *options])
        elif re.search(r"^## Quiz$", cell.source, re.MULTILINE):
            cell.source = cell.source.partition("## Quiz")[0] + "## Quiz\n\nChoose one answer each."
    return answers
