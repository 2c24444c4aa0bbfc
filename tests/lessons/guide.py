"""Read the teaching guide, docs/teaching.md, and carry out its demonstrations."""

import re

from tests.lessons import sweep
from utils.explorer import Explorer
from utils.explorer.controls import stops
from utils.paths import ROOT

GUIDE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
ENTRIES = dict(re.findall(r"^### \[(\d\d) · (.*?)(?=^#|\Z)", GUIDE, re.MULTILINE | re.DOTALL))
SECTION = re.compile(r"^## (\d+)\. ", re.MULTILINE)
_SETTING = r"\*([^*]+)\* `([^`]+)`"


def demonstrations(entry):
    """Each as (explorer's title, section, steps). A step is ({label: value}, quotations)."""
    found = re.findall(r"^\*\*(.+?)\*\* \(§(\d+)\).*\n((?:- .*\n)+)", entry, re.MULTILINE)
    assert sum(lines.count("\n") for *_, lines in found) == entry.count("\n- "), "a stray step"
    return [
        (title, int(section), [_step(line) for line in lines.splitlines()])
        for title, section, lines in found
    ]


def _step(line):
    form = re.fullmatch(rf"- ((?:{_SETTING}(?:, )?)+): (?P<rest>“.+”.*)", line)
    assert form, f"write a step as - *Label* `value`: “words”, and not as {line}"
    return dict(re.findall(_SETTING, form[1])), re.findall("“(.+?)”", form["rest"])


def explorers_by_place(lesson):
    """The lesson's explorers, by their title and the number of their section."""
    results, section, places = iter(lesson.results), None, {}
    for cell in lesson.cells:
        if cell.cell_type != "code":
            section = [section, *map(int, SECTION.findall(cell.source))][-1]
        elif isinstance(result := next(results), Explorer):
            places[result.title, section] = result
    return places


def _on_screen(control):
    """Each value of a control, by the text that shows it."""
    if isinstance(control.value, bool):
        return {"off": False, "on": True}
    options = getattr(control, "options", None) or stops(control)
    return dict(
        option if isinstance(option, tuple) else (str(option), option) for option in options
    )


def perform(explorer, steps):
    """The live sentence after each step. The explorer is then put back as it was."""
    opening, sentences = explorer.values, []
    names = {control.description: name for name, control in explorer.controls.items()}
    try:
        for settings, _ in steps:
            for label, shown in settings.items():
                assert label in names, f"{explorer.title} has {list(names)}, and no {label!r}"
                values = _on_screen(explorer.controls[names[label]])
                assert shown in values, f"{label} offers {list(values)}, and no {shown!r}"
                sweep.drive(explorer, **{names[label]: values[shown]})
            sentences.append(explorer.viewer.frame["sentence"])
    finally:
        # The played slider goes last, as its range may depend on the others.
        for name in sorted(opening, key=lambda name: name == explorer.play):
            explorer.controls[name].value = opening[name]
    assert explorer.values == opening, "later tests start from the opening state"
    return sentences


def quotes(sentence, words):
    """Whether the sentence holds these words, with no number cut short."""
    return bool(re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(words)}(?![.,]?\d)", sentence))
