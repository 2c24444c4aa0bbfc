"""Explorers stay right when they are hurried, interrupted, reloaded or abandoned."""

import itertools
import re

import jupytext
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

NOTEBOOK = """
# %%
import time
from utils.explorer import ahead as _ahead
from utils.explorer import Explorer, Positions, choice, slider

# %%
def edition(step):
    return "old"

# %%
def view(figure, length):
    ax = figure.subplots()
    ax.set(xlim=(0, 100), ylim=(0, 100))

    def draw(step, level, spot, pointer):
        time.sleep(0.03)  # slower than the hand, so that moves pile up
        ax.plot([step, spot[0][0]], [level, spot[0][1]], "o")
        pointer.drag(ax, spot, "spot", lambda _, x, y: {"spot": [(x, y)]})
        return f"{edition(step)} step {step} level {level} length {length} x {spot[0][0]:.0f}"

    return draw

# %%
controls = {
    "step": slider("Step", range(101), 50),
    "level": slider("Level", list(range(0, 100, 2))),
    "length": slider("Length", [100, 30, 60, 80]),
    "spot": Positions("Back again", [(50, 50)]),
}
trial = Explorer("Trial", view, controls, play="step", last_step=lambda length: length)
trial
"""
TRIAL = "trial = "
# Notes the picture at every change and every screen refresh.
WATCH = """(root) => {
    window.seen = [];
    const look = () => {
        const image = root.querySelector("img");
        const picture = image?.complete && image.naturalWidth ? image.alt : "blank";
        const sentence = root.querySelector(".mlsteps-sentence").textContent;
        const sight = picture == sentence ? picture : `disagree: ${picture} / ${sentence}`;
        if (sight != seen.at(-1)) seen.push(sight);
    };
    new MutationObserver(look).observe(root, {subtree: true, childList: true});
    (function again() { look(); if (root.isConnected) requestAnimationFrame(again); })();
}"""
_NAMES = (f"stress-{number}.ipynb" for number in itertools.count())


def new_notebook(lab):
    name = next(_NAMES)
    cells = jupytext.reads(NOTEBOOK, "py:percent")
    cells.metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    jupytext.write(cells, lab.folder / name)
    return name


@pytest.fixture(scope="module")
def window(lab):
    return lab.open(new_notebook(lab))


@pytest.fixture
def notebook(lab, window):
    window.switch_to(new_notebook(lab))
    window.run_all()
    return window


def until(notebook, holds):
    for _ in range(300):
        if holds():
            return
        notebook.page.wait_for_timeout(200)
    raise TimeoutError


def all_prepared(notebook, trial):
    trial.slider("Step").focus()
    ready = "trial.viewer.wish.get('control') == 0 and _ahead._task.done()"
    until(notebook, lambda: notebook.evaluate(ready) == "True")


def assert_all_agree(notebook, trial):
    """The picture, the sentence, the controls on screen and the kernel's values."""
    trial.settle()
    until(notebook, lambda: notebook.evaluate("_ahead._task.done()") == "True")  # all is drawn
    trial.settle()
    step, level, length = trial.root.locator(".widget-readout").all_text_contents()
    expect(trial.sentence).to_contain_text(f"step {step} level {level} length {length} x")
    assert notebook.evaluate("trial.sentence()") == repr(trial.sentence.text_content())
    assert notebook.evaluate("trial.viewer.frame['url']") == repr(
        trial.picture.get_attribute("src")
    )
    expect(trial.notice).to_be_hidden()
    seen = notebook.page.evaluate("window.seen")
    assert len(seen) > 2 and [sight for sight in seen if not sight.startswith("old ")] == []


def test_a_fast_drag_of_a_slider_and_of_a_point(notebook):
    trial, mouse = notebook.explorer(TRIAL), notebook.page.mouse
    trial.root.evaluate(WATCH)
    for handle in (trial.slider("Step"), trial.handles.first):
        handle.hover()
        box = handle.bounding_box()
        mouse.down()
        for shift in (60, -60, 50, -40):
            mouse.move(box["x"] + shift, box["y"], steps=15)
        mouse.up()
    assert_all_agree(notebook, trial)
    assert not re.search("step 50|x 50", trial.sentence.text_content())


@pytest.mark.parametrize("by", ["mouse", "keyboard"])
def test_the_end_of_a_drag_does_not_undo_what_follows_it(notebook, by):
    trial = notebook.explorer(TRIAL)
    with notebook.kernel_paused():  # so that the browser holds back all moves but the first
        if by == "mouse":
            trial.drag(trial.handles.first, 0.2, 0.5)
        else:
            for _ in range(5):
                trial.handles.first.press("ArrowLeft")
        trial.button("Back again").click()
        trial.slider("Level").press("ArrowRight")
    expect(trial.sentence).to_contain_text("level 2 ")
    notebook.page.wait_for_timeout(500)
    assert notebook.evaluate("trial.values['spot']") == "((50.0, 50.0),)"
    expect(trial.sentence).to_contain_text("level 2 length 100 x 50")


def test_two_controls_at_once_while_one_changes_the_others_range(notebook):
    trial = notebook.explorer(TRIAL)
    trial.root.evaluate(WATCH)
    trial.root.evaluate(
        """async (root) => {
            const [step, level, length] = root.querySelectorAll("[role=slider]");
            const press = (knob, key) => knob.dispatchEvent(new KeyboardEvent("keydown", {key}));
            for (let turn = 0; turn < 40; turn++) {
                press(step, turn % 9 ? "ArrowRight" : "End");
                press(level, "ArrowRight");
                press(length, turn % 6 < 3 ? "ArrowRight" : "ArrowLeft");
                await new Promise((done) => setTimeout(done, 15));
            }
        }"""
    )
    assert_all_agree(notebook, trial)
    expect(trial.sentence).to_contain_text("level 80 length 60")


def test_the_notebook_does_not_take_a_menus_arrow_keys(notebook):
    controls = "{'letter': choice('Letter', 'abcdefg')}"
    notebook.add_and_run(f"Explorer('Menu', lambda _: lambda letter: letter * 3, {controls})")
    menu = notebook.explorer("'Menu'")
    notebook.page.wait_for_timeout(300)  # until it knows that it is on screen
    menu.root.locator("select").press("ArrowDown")
    expect(menu.sentence).to_have_text("bbb")


def test_only_a_mouse_that_moves_takes_the_preparing_from_the_keyboard(notebook):
    trial = notebook.explorer(TRIAL)
    level = trial.slider("Level")
    box = level.bounding_box()
    notebook.page.mouse.move(box["x"] + 5, box["y"] + 205)
    trial.slider("Step").focus()
    trial.root.evaluate("root => root.style.translate = '0 200px'")  # as a scroll does
    until(notebook, lambda: level.evaluate("knob => knob.matches(':hover')"))
    trial.settle()
    assert notebook.evaluate("trial._in_use") == "'step'"
    notebook.page.mouse.move(box["x"] + 6, box["y"] + 205)
    until(notebook, lambda: notebook.evaluate("trial._in_use") == "'level'")


@pytest.mark.parametrize("explorer_too", [False, True])
def test_no_frame_of_the_old_code_outlives_an_edit(notebook, explorer_too):
    trial = notebook.explorer(TRIAL)
    trial.slider("Step").focus()
    until(notebook, lambda: int(notebook.evaluate("len(trial._sent)")) >= 10)  # old frames
    notebook.run('"old"', '"new"')
    if explorer_too:
        notebook.run(TRIAL)
    trial = notebook.explorer(TRIAL)
    trial.root.evaluate(WATCH)
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"] * 8:
        trial.slider("Step").press(key)
    expect(trial.sentence).to_contain_text("new step 46")
    _, *since_the_rerun = notebook.page.evaluate("window.seen")
    assert all(sight.startswith("new ") for sight in since_the_rerun)


@pytest.mark.parametrize("endless_from", [51, 100], ids=["preparing", "answering"])
def test_an_endless_loop_in_a_frame_can_be_interrupted(lab, notebook, endless_from):
    stuck = lab.folder / f"stuck-{endless_from}"
    loop = f'while step >= {endless_from}: open({stuck.name!r}, "w").close()\n    return "old"'
    notebook.run('return "old"', loop)
    trial = notebook.explorer(TRIAL)
    if endless_from == 100:
        trial.slider("Step").press("End")
    until(notebook, stuck.exists)
    notebook.command("notebook:interrupt-kernel")
    if endless_from == 100:
        expect(trial.notice).to_contain_text(re.compile(r"KeyboardInterrupt\s+in edition, line 2"))
    trial.slider("Step").press("Home")
    expect(trial.sentence).to_contain_text("step 0 ")
    assert notebook.evaluate("6 * 7") == "42"


def test_interrupting_a_cell_leaves_the_explorers_alive(lab, notebook):
    notebook.page.evaluate(
        """(source) => {
            const panel = jupyterapp.shell.currentWidget;
            panel.model.sharedModel.addCell({cell_type: "code", source});
            panel.content.activeCellIndex = panel.content.widgets.length - 1;
            void jupyterapp.commands.execute("notebook:run-cell");
        }""",
        "print('asleep', flush=True); time.sleep(600)",
    )
    expect(notebook.page.locator(".jp-OutputArea", has_text="asleep")).to_be_visible()
    notebook.command("notebook:interrupt-kernel")
    expect(notebook.page.locator(".jp-OutputArea", has_text="KeyboardInterrupt")).to_be_visible()
    trial = notebook.explorer(TRIAL)
    trial.slider("Step").press("Home")
    expect(trial.sentence).to_contain_text("step 0 ")


def test_after_a_reload_the_picture_shows_and_a_rerun_revives_it(notebook):
    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook.wait_until_idle()
    expect(notebook.go_to(TRIAL).locator("img")).to_have_js_property("naturalWidth", 900)
    notebook.run(TRIAL)
    trial = notebook.explorer(TRIAL)
    trial.slider("Step").press("Home")
    expect(trial.sentence).to_contain_text("step 0 ")


@pytest.mark.parametrize("ending", ["shutdown()", "restartKernel()", "crash"])
def test_with_the_kernel_gone_it_says_so(notebook, ending):
    trial = notebook.explorer(TRIAL)
    if ending == "crash":
        notebook.kernel().kill()
    else:
        notebook.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{ending}")
    expect(trial.notice).to_contain_text("Python has stopped")
    expect(trial.picture).to_have_js_property("naturalWidth", 900)


def test_a_picture_travels_once_and_a_second_view_still_gets_it(notebook):
    trial = notebook.explorer(TRIAL)
    all_prepared(notebook, trial)
    notebook.page.evaluate(
        """() => {
            window.answers = [];
            const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
            kernel.anyMessage.connect((_, {msg}) => {
                const frame = msg.content.data?.state?.frame;
                if (frame) answers.push(frame.url);
            });
        }"""
    )
    trial.slider("Step").press("ArrowRight")
    until(notebook, lambda: notebook.page.evaluate("answers.length"))
    assert notebook.page.evaluate("answers") == [""]
    assert notebook.evaluate("trial.viewer.get_state()['frame']['url']") == repr(
        picture := trial.picture.get_attribute("src")
    )
    notebook.go_to(TRIAL)
    notebook.command("notebook:create-output-view")
    pictures = notebook.page.locator(".jp-LinkedOutputView .mlsteps-stage img")
    expect(pictures).to_have_attribute("src", picture)


def test_a_picture_that_never_arrived_is_sent_again(notebook):
    trial = notebook.explorer(TRIAL)
    all_prepared(notebook, trial)
    notebook.evaluate("trial._sent.add((*(trial.values | {'step': 0}).values(), 1))")
    trial.slider("Step").press("Home")
    expect(trial.sentence).to_contain_text("step 0 ")


def test_an_idle_explorer_draws_and_sends_nothing(notebook):
    notebook.explorer(TRIAL).slider("Step").press("ArrowRight")
    until(notebook, lambda: notebook.evaluate("_ahead._task and _ahead._task.done()") == "True")
    notebook.page.evaluate(
        """() => {
            window.messages = 0;
            const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
            kernel.anyMessage.connect((_, {msg}) => messages += msg.header.msg_type == "comm_msg");
        }"""
    )
    notebook.page.wait_for_timeout(2000)
    assert notebook.page.evaluate("messages") == 0
