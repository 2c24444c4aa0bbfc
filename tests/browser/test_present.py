"""`mlsteps present 01` in a real browser, worked with a clicker's keys and a mouse."""

import os
import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import find_chromium, running_lab
from tests.browser.slides import Deck
from utils.paths import NOTEBOOKS

LESSON = "01_kmeans_step_by_step.ipynb"
OWN_WORDS = "Welcome to the Tuesday class."
STEPS = "show.step_by_step("

pytestmark = pytest.mark.skipif(not (find_chromium() or os.environ.get("CI")), reason="No browser")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="class")
def folder(tmp_path_factory):
    """An instructor's copy, with words of their own, a cell that fails and no outputs."""
    folder = tmp_path_factory.mktemp("presenting")
    lesson = nbformat.read(NOTEBOOKS / LESSON, 4)
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    lesson.cells[0].source = lesson.cells[0].source.replace("\n\n", f"\n\n{OWN_WORDS}\n\n", 1)
    lesson.cells.insert(3, nbformat.v4.new_code_cell("left_unfinished"))
    nbformat.write(lesson, folder / LESSON)
    return folder


@pytest.fixture(scope="class")
def lab(folder):
    before = (folder / LESSON).read_bytes()
    with running_lab(folder, ("present", "01")) as lab:
        yield lab
    assert (folder / LESSON).read_bytes() == before


@pytest.fixture(scope="class")
def deck(lab):
    deck = Deck(lab, LESSON)
    yield deck
    assert deck.notebook.errors == []


def go_to(deck, words):
    """Jump to the slide whose source first has `words`, and return its number."""
    deck.press("Home")
    deck.page.evaluate(
        """(words) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const hasWords = ({model}) => model.sharedModel.source.includes(words);
            notebook.activeCellIndex = notebook.widgets.findIndex(hasWords);
        }""",
        words,
    )
    deck.settle()
    return deck.place[0]


def value_of(explorer, label):
    return float(explorer.slider(label).get_attribute("aria-valuenow"))


class TestSlides:
    def test_the_slides_are_the_instructors_copy_and_a_failure_is_named(self, deck):
        expect(deck.cells.locator("p", has_text=OWN_WORDS)).to_be_visible()
        failing = go_to(deck, "left_unfinished")
        expect(deck.footer.get_by_role("status")).to_contain_text(f"Slide {failing}: NameError")

    def test_one_key_shows_the_whole_lesson_alive_and_nothing_is_cut_off(self, deck):
        seen, live = [], set()
        for number in deck.walk():
            if number not in seen:
                assert not deck.cells.locator("details[open]").count()
                seen.append(number)
            assert deck.faults() == [], f"slide {number}"
            live.update(deck.explorer.sentence.all_text_contents())
        assert seen == list(range(1, deck.place[1] + 1))
        assert len(live) == (NOTEBOOKS / LESSON).read_text("utf-8").count('"mlsteps": "explorer"')
        hosts = deck.page.evaluate("performance.getEntries().map(e => URL.parse(e.name)?.hostname)")
        assert set(filter(None, hosts)) == {"127.0.0.1"}

    def test_the_measure_notices_what_is_cut_off_or_small(self, deck):
        deck.press("Home")
        style = deck.page.add_style_tag(content="p { translate: 60vw; font-size: 12px }")
        faults = deck.faults()
        style.evaluate("style => style.remove()")
        assert faults[0].startswith("cut off: ")
        assert "prose at 12" in faults

    def test_an_answer_is_revealed_by_one_click_and_hidden_by_going_back(self, deck):
        number = go_to(deck, "Does any point")
        answer = deck.cells.locator("blockquote")
        deck.cells.locator("p").first.dblclick()
        deck.press("Enter")
        expect(deck.cells.locator(".cm-editor:visible")).to_have_count(0)
        expect(answer).to_be_hidden()
        deck.press("PageDown")
        expect(answer).to_be_visible()
        deck.press("PageUp")
        expect(answer).to_be_hidden()
        assert deck.place[0] == number
        for key in ("PageDown", "PageDown", "PageUp"):
            deck.press(key)
        assert deck.place[0] == number
        expect(answer).to_be_hidden()

    @pytest.mark.parametrize(("key", "move"), [("PageDown", 1), ("ArrowRight", 1), ("ArrowUp", -1)])
    def test_keys_move_the_slides_after_the_mouse_touched_a_slider(self, deck, key, move):
        number = go_to(deck, STEPS)
        deck.explorer.slider("K").click()
        deck.press(key)
        assert deck.place[0] == number + move
        deck.press("Shift+PageUp" if move > 0 else "Shift+PageDown")
        assert value_of(deck.explorer, "K") == 5

    def test_an_explorer_stays_usable_above_what_is_said_of_it(self, deck):
        number = go_to(deck, "Assign changes the colours")
        step = value_of(deck.explorer, "Half-step")
        deck.explorer.button("Back").click()
        deck.explorer.settle()
        assert (deck.place[0], value_of(deck.explorer, "Half-step")) == (number, step - 1)

    def test_a_clicker_fills_the_screen_with_an_explorer_and_steps_it(self, deck):
        number = go_to(deck, STEPS)
        explorer = deck.explorer
        step = value_of(explorer, "Half-step")
        deck.press("F5")
        explorer.button("Leave the full screen").wait_for()
        for key in ("PageDown", "ArrowRight", "PageUp"):
            deck.press(key)
        assert value_of(explorer, "Half-step") == step + 1
        expect(explorer.picture).to_have_js_property("naturalWidth", 1800)
        assert explorer.stage.bounding_box()["width"] > 1200
        expect(explorer.sentence).to_be_in_viewport(ratio=1)

        explorer.slider("K").click()
        deck.press("ArrowLeft")
        assert value_of(explorer, "K") == 4
        deck.press("PageDown")
        deck.press("Escape")
        explorer.button("Fill the screen").wait_for()
        assert deck.place[0] == number
        deck.press("PageDown")
        assert deck.place[0] == number + 1

    def test_break_it_is_done_live(self, deck):
        def rewrite_update(name):
            number = go_to(deck, "def update")
            deck.cells.get_by_text(re.compile("^(mean|max)$")).dblclick()
            deck.page.keyboard.type(name)
            deck.press("Shift+Enter")
            assert deck.place[0] == number
            go_to(deck, STEPS)
            old = deck.explorer.root.element_handle()
            deck.page.keyboard.press("Shift+Enter")
            old.wait_for_element_state("hidden")
            deck.wait_for_python()
            deck.explorer.picture.wait_for()
            return deck.explorer.sentence.text_content()

        assert rewrite_update("max") != rewrite_update("mean")

    def test_a_pictures_code_is_shown_on_request_and_stray_keys_do_nothing(self, deck):
        go_to(deck, STEPS)
        place, code = deck.place, deck.cells.get_by_text("step_by_step")
        expect(code).to_be_hidden()
        for key in "xaddc":
            deck.press(key)
        expect(code).to_be_visible()
        assert deck.place == place

    def test_slides_scale_to_a_larger_screen(self, deck):
        deck.page.set_viewport_size({"width": 1920, "height": 1080})
        for words in (STEPS, "def lloyd"):
            go_to(deck, words)
            assert deck.faults() == []
        deck.page.set_viewport_size({"width": 1280, "height": 720})

    def test_nothing_can_be_saved_and_no_setting_is_left_behind(self, deck, folder):
        save = (
            "path => jupyterapp.serviceManager.contents.save(path, {type: 'file', format: 'text', "
        )
        save += "content: ''}).catch(error => error.response.status)"
        assert deck.page.evaluate(save, LESSON) == 403
        assert not (folder / ".ipynb_checkpoints").exists()
        assert not list(folder.rglob("*.jupyterlab-*"))


def test_under_start_there_is_no_deck_and_an_explorer_fills_the_screen(tmp_path):
    code = """from utils.explorer import Explorer, choice, slider
controls = {"word": choice("Word", ["one", "two"]), "n": slider("N", [1, 2, 4, 8])}
Explorer("Tall", lambda figure: lambda word, n: f"{word} {n}", controls, size=(6, 5))"""
    cells = [nbformat.v4.new_code_cell(code)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "tall.ipynb")
    with running_lab(tmp_path) as lab:
        notebook = lab.open("tall.ipynb")
        page = notebook.page
        assert not page.evaluate("jupyterapp.commands.hasCommand('deck:start')")
        notebook.run_all()
        explorer = notebook.explorer("Tall")
        explorer.button("Fill the screen").click()
        explorer.button("Leave the full screen").wait_for()
        explorer.button("two").click()
        for key in ("PageDown", "ArrowDown", "ArrowRight", "PageDown", "PageUp"):
            page.keyboard.press(key)
        expect(explorer.sentence).to_have_text("two 4")
        expect(explorer.sentence).to_be_in_viewport(ratio=1)
        expect(explorer.picture).to_have_js_property("naturalWidth", 1200)
        box = explorer.stage.bounding_box()
        assert box["height"] > 0.75 * page.viewport_size["height"]
        assert box["width"] / box["height"] == pytest.approx(6 / 5, abs=0.01)

        page.keyboard.press("Escape")
        explorer.button("Fill the screen").wait_for()
        page.keyboard.press("PageDown")
        explorer.settle()
        expect(explorer.sentence).to_have_text("two 4")
        assert explorer.stage.bounding_box()["width"] == 600
        assert notebook.errors == []
