"""The teaching guide's minutes and order. Each lesson's own tests carry out its demonstrations."""

import re

import jupytext
import pytest

from tests.lessons.guide import ENTRIES, GUIDE, SECTION, demonstrations, quotes
from utils.course.build import SOURCES

LESSONS = {
    path.stem[:2]: "\n".join(cell.source for cell in jupytext.read(path).cells)
    for path in sorted(SOURCES.glob("*.py"))
}
PLANS = re.findall(r"^### (A .+): ([\d,]+) minutes\n((?s:.*?))(?=^#)", GUIDE, re.MULTILINE)
each_plan = pytest.mark.parametrize(("name", "total", "text"), PLANS, ids=[p[0] for p in PLANS])


def timed(text):
    """(what, minutes) for each item of "this (10); that (5)"."""
    items = [re.fullmatch(r"(.+) \((\d+)\)", item) for item in text.split("; ")]
    return [(item[1], int(item[2])) for item in items]


def sections(text):
    """The numbers that "§2–4" or "§5" stands for, if the text has one."""
    span = re.search(r"§(\d+)(?:–(\d+))?", text)
    return list(range(int(span[1]), int(span[2] or span[1]) + 1)) if span else []


def timings(number):
    return timed(re.search(r"\*\*Minutes:\*\* (.+?\))\.", ENTRIES[number])[1])


def rows(plan):
    """Each row's timed items, and the total that it claims."""
    cells = [line.strip("| ").split(" | ") for line in plan.splitlines() if line.startswith("| ")]
    return [(timed(programme), int(minutes)) for _, programme, minutes in cells[1:]]


def taught(plan):
    """(lesson, its sections or none for all of it, minutes), in order."""
    items = [item for items, _ in rows(plan) for item in items]
    return [(what[:2], sections(what), minutes) for what, minutes in items if what[0].isdigit()]


@pytest.mark.parametrize("number", ENTRIES)
def test_an_entry_times_every_section_within_the_lessons_time(number):
    lesson, parts = LESSONS[number], timings(number)
    assert ENTRIES[number].partition("]")[0] == lesson.splitlines()[0].partition(" · ")[2]
    covered = [section for what, _ in parts for section in sections(what)]
    assert covered == [int(section) for section in SECTION.findall(lesson)]
    promised = re.search(r"\*\*Time:\*\*\s+about\s+(\d+)", lesson)[1]
    assert sum(minutes for _, minutes in parts) == int(promised)


@pytest.mark.parametrize("number", ENTRIES)
def test_an_entry_has_all_its_parts(number):
    assert len(demonstrations(ENTRIES[number])) in (2, 3)
    assert "**Ask:**" in ENTRIES[number] and "**Misconceptions:**" in ENTRIES[number]


def test_the_plans_last_as_long_as_their_names_say():
    totals = {name: total for name, total, _ in PLANS}
    assert totals == {"A 3-hour workshop": "180", "A 2-day course": "960", "A term": "2,160"}
    assert [number for number, _, _ in taught(PLANS[-1][2])] == list(ENTRIES)


@each_plan
def test_a_plans_minutes_add_up(name, total, text):
    for items, claimed in rows(text):
        assert sum(minutes for _, minutes in items) == claimed, items
    assert f"{sum(claimed for _, claimed in rows(text)):,}" == total
    for number, part, minutes in taught(text):
        wanted = [
            (what, length)
            for what, length in timings(number)
            if not part or set(sections(what)) & set(part)
        ]
        assert minutes == sum(length for _, length in wanted), number
        assert not part or (part[0], part[-1]) == (1, sections(wanted[-1][0])[-1]), number


@each_plan
def test_a_plan_teaches_first_what_a_lesson_builds_on(name, total, text):
    done = set()
    for number, part, _ in taught(text):
        needs = LESSONS[number].partition("**Builds on:**")[2].partition("**Time:**")[0]
        assert set(re.findall(r"\]\((\d\d)_", needs)) <= done, number
        if not part or part[-1] == int(SECTION.findall(LESSONS[number])[-1]):
            done.add(number)


def test_a_quotation_cannot_cut_a_number_short():
    sentence = "Of 1,270 rules, 10 reach lift 2.5. F1 is 0.53."
    assert quotes(sentence, "10 reach") and quotes(sentence, "F1 is 0.53")
    assert not any(quotes(sentence, words) for words in ("0 reach", "270 rules", "lift 2", "0.5"))


def test_a_step_in_another_form_is_refused_and_not_skipped():
    with pytest.raises(AssertionError, match="write a step as"):
        demonstrations("**Title** (§1)\n- K = 5 gives “five”.\n")
    with pytest.raises(AssertionError, match="stray"):
        demonstrations("**Title**, section 1\n- *K* `5`: “five”.\n")
