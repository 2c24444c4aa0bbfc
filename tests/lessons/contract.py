"""What holds for every lesson. Each test_NN.py inherits these tests, so a lesson runs only once."""

import ast
import re
from collections import Counter

import nbformat

from tests.lessons import guide, sweep
from tests.lessons.running import execute
from utils.course.build import faults
from utils.paths import NOTEBOOKS

SETUP = nbformat.read(NOTEBOOKS / "01_kmeans_step_by_step.ipynb", 4).cells[1].source


class LessonContract:
    least_explorers, least_exercises = 3, 4
    # (exercise, code, a phrase of the hint that it must get)
    wrong_answers: list[tuple[int, str, str]]
    # (exercise, code): right, but not the way that the solution does it
    other_right_answers: list[tuple[int, str]]

    def test_has_the_form_of_a_lesson(self, lesson):
        opening = lesson.cells[0].source
        assert opening.startswith(f"# {lesson.number} · ")
        assert all(part in opening for part in ("be able to", "**Builds on:**", "**Time:**"))
        assert lesson.cells[1].source == SETUP
        for heading in ("## Exercises", "## Quiz", "## Common mistakes", "## Summary", "**Next:**"):
            assert heading in lesson.prose
        assert len(lesson.explorers) >= self.least_explorers
        assert len(lesson.tagged("predict")) >= len(lesson.explorers)
        assert lesson.prose.count("**What you saw.**") >= len(lesson.explorers)
        assert all("<summary>Answer" in cell.source for cell in lesson.tagged("predict"))
        assert lesson.prose.count("<details>") == lesson.prose.count("</details>")

    def test_every_quiz_option_is_explained_and_one_is_right(self, lesson):
        questions = [cell.source for cell in lesson.tagged("quiz")]
        marks = [re.findall(r"</summary>\n\n> ([✓✗]) .{20}", question) for question in questions]
        assert len(questions) >= 5
        for question, found in zip(questions, marks, strict=True):
            assert len(found) == question.count("<details>") >= 3, question
            assert found.count("✓") == 1, question
        assert len({found.index("✓") for found in marks}) >= 3, "vary the right answer's place"

    def test_no_name_is_given_two_meanings(self, lesson):
        """Then cells can be run twice, or out of order, with the same result."""
        made = Counter()
        for cell in lesson.code_cells:
            names = set()
            for statement in ast.parse(cell.source).body:
                if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    names.add(statement.name)
                for target in getattr(statement, "targets", []):
                    found = [node for node in ast.walk(target) if isinstance(node, ast.Name)]
                    names.update(node.id for node in found)
            made.update(names - {"_"})
        assert [name for name, count in made.items() if count > 1] == []

    def test_the_committed_notebook_is_its_source_run_and_cleaned(self, lesson):
        notebook = nbformat.read(NOTEBOOKS / f"{lesson.source.stem}.ipynb", 4)
        nbformat.validate(notebook)

        def contents(cells):
            return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in cells]

        assert contents(notebook.cells) == contents(lesson.cells), "run: python run.py build"
        assert faults(notebook) == []
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert sum("mlsteps" in o.get("metadata", {}) for o in outputs) == len(lesson.explorers)

    def test_every_control_works_through_its_range_and_changes_something(self, lesson):
        for explorer in lesson.explorers:
            sweep.through_each_range(explorer)

    def test_every_scenes_labels_fit_the_layout(self, lesson):
        for explorer in lesson.explorers:
            sweep.scenes_fit_their_layout(explorer)

    def test_controls_work_at_their_combined_extremes(self, lesson):
        for explorer in lesson.explorers:
            sweep.to_combined_extremes(explorer)

    def test_clicks_and_drags_work_to_the_corners(self, lesson):
        for explorer in lesson.explorers:
            sweep.into_the_corners(explorer)

    def test_the_teaching_guides_demonstrations_show_what_it_says(self, lesson):
        assert lesson.number in guide.ENTRIES, "give this lesson an entry in docs/teaching.md"
        explorers = guide.explorers_by_place(lesson)
        for title, section, steps in guide.demonstrations(guide.ENTRIES[lesson.number]):
            sentences = guide.perform(explorers[title, section], steps)
            for (settings, quotations), sentence in zip(steps, sentences, strict=True):
                for words in quotations:
                    assert guide.quotes(sentence, words), f"{title} at {settings}: {sentence}"

    def test_untouched_exercises_say_so_and_solutions_pass(self, lesson):
        exercises = lesson.tagged("exercise")
        assert len(exercises) == len(lesson.tagged("solution")) >= self.least_exercises
        for number, cell in enumerate(exercises, start=1):
            untouched = execute(cell.source, dict(lesson.namespace))
            assert (untouched.exercise, untouched.status) == (
                f"{lesson.number}.{number}",
                "untouched",
            )
            assert "<summary>Hint" in lesson.tagged("solution")[number - 1].source
            verdict = lesson.attempt(number, lesson.solution(number))
            assert verdict.status == "right", verdict

    def test_wrong_answers_get_the_right_hint(self, lesson):
        tried = Counter(number for number, _, _ in self.wrong_answers)
        assert all(tried[number + 1] >= 2 for number in range(len(lesson.tagged("exercise"))))
        for number, code, hint in self.wrong_answers:
            verdict = lesson.attempt(number, code)
            assert verdict.status == "wrong" and hint in verdict.message, (code, verdict)

    def test_other_right_answers_pass(self, lesson):
        tried = {number for number, _ in self.other_right_answers}
        assert tried == set(range(1, len(lesson.tagged("exercise")) + 1))
        for number, code in self.other_right_answers:
            verdict = lesson.attempt(number, code)
            assert verdict.status == "right", (code, verdict)

    def test_nonsense_is_never_right(self, lesson):
        for number in range(1, len(lesson.tagged("exercise")) + 1):
            for nonsense in (None, "?", float("nan"), [], lambda *_: None, lambda *_: 1 / 0):
                assert lesson.check(f"{lesson.number}.{number}", nonsense).status == "wrong"
