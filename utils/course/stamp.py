"""`mlsteps stamp`: tell the lessons of a checkout where on GitHub they are published."""

import re
from pathlib import Path

import nbformat

from utils.course import CommandError

_COLAB = "https://colab.research.google.com"
_REPOSITORY = re.compile(r"https://github\.com/([\w-]+/\w[\w.-]*?)(?:\.git)?/?", re.ASCII)
_BRANCH = re.compile(r"\w[\w./-]*", re.ASCII)
# `#` is for the text sources, where Markdown is commented out.
_BADGE = re.compile(r"\n#?\n(?:# )?\[!\[Open in Colab\].*")
_SETTING = re.compile(r'^COURSE = ".*?"$', re.MULTILINE)


def stamp(notebooks: Path, address: str, branch: str) -> None:
    """Set every lesson's `COURSE` and badge. An empty address takes both out again."""
    found = _REPOSITORY.fullmatch(address)
    if address and not found:
        raise CommandError(f"{address!r} is not of the form https://github.com/OWNER/REPOSITORY.")
    if not _BRANCH.fullmatch(branch):
        raise CommandError(f"{branch!r} is not the name of a branch.")
    setting = f'COURSE = "git+https://github.com/{found[1]}@{branch}"' if found else 'COURSE = ""'

    def with_badge(text: str, lesson: Path, gap: str) -> str:
        text = without_badge(text)
        if not found:
            return text
        target = f"{_COLAB}/github/{found[1]}/blob/{branch}/notebooks/{lesson.stem}.ipynb"
        badge = f"[![Open in Colab]({_COLAB}/assets/colab-badge.svg)]({target})"
        return re.sub(r"# \d\d · .*", lambda title: title[0] + gap + badge, text, count=1)

    texts = {}
    for path in sorted(notebooks.glob("source/*.py")):
        text = _SETTING.sub(setting, path.read_text(encoding="utf-8"))
        texts[path] = with_badge(text, path, "\n#\n# ")
    for path in sorted(notebooks.glob("*.ipynb")):
        notebook = nbformat.read(path, 4)
        notebook.cells[0].source = with_badge(notebook.cells[0].source, path, "\n\n")
        for cell in notebook.cells:
            if "setup" in cell.metadata.get("tags", []):
                cell.source = _SETTING.sub(setting, cell.source)
        texts[path] = nbformat.writes(notebook) + "\n"
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    print(f"Every lesson now has {setting}. Commit {notebooks.name}/ and push it.")


def without_badge(text: str) -> str:
    return _BADGE.sub("", text)
