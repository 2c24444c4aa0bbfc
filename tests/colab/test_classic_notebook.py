"""Explorers in a browser on Colab's ipywidgets 7.7.1, through the classic Notebook."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import LONG_MS, LiveExplorer, serving
from tests.colab.runtime import PINNED

expect.set_options(timeout=30_000)
IS_IDLE = "window.Jupyter?.notebook?.kernel?.widget_manager && !Jupyter.notebook.kernel_busy"


@pytest.fixture(scope="module")
def page(ready, exported, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classic")
    (lesson,) = exported.glob("01_*.ipynb")
    shutil.copy(lesson, folder)
    command = [ready.python, "-m", "nbclassic", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    extensions = {
        "JUPYTER_PATH": str(PINNED / "share/jupyter"),
        "JUPYTER_CONFIG_PATH": str(PINNED / "etc/jupyter"),
    }
    with serving(folder, [*command, f"--notebook-dir={folder}"], **extensions) as served:
        address, token, browser = served
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        # While it looks for earlier widgets, this front end closes any widget that a cell makes.
        with page.expect_console_message(lambda m: "fetch ipywidgets" in m.text, timeout=LONG_MS):
            page.goto(f"{address}/notebooks/{lesson.name}?token={token}")
        page.wait_for_function(IS_IDLE, timeout=LONG_MS)
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        expect(page.locator(".input_prompt", has_text="*")).to_have_count(0, timeout=LONG_MS)
        yield page
        assert errors == []


def explorer(page, text):
    found = LiveExplorer(page.locator(".code_cell", has_text=text).locator(".mlsteps-explorer"))
    found.picture.scroll_into_view_if_needed()
    return found


def test_keys_buttons_and_play(page):
    steps = explorer(page, "show.step_by_step(")
    steps.root.locator(".ui-slider-handle").first.press("ArrowRight")
    expect(steps.sentence).to_contain_text("homes changed")
    steps.button("Play").click()
    expect(steps.sentence).to_contain_text("converged, at J = 0.587")
    steps.root.locator("[aria-label=K]").press("End")
    expect(steps.sentence).to_contain_text("converged, at J = 0.460")


def test_dragging(page):
    dragging = explorer(page, "show.drag_the_start(")
    dragging.drag(dragging.handles.nth(4), 0.2, 0.68)
    expect(dragging.sentence).to_contain_text("times what the original start reaches")
    dragging.button("Put the centroids back").click()
    expect(dragging.sentence).to_contain_text("J = 0.587")


def test_a_choice(page):
    gallery = explorer(page, "cluster_failures.gallery(")
    before = gallery.sentence.text_content()
    gallery.root.locator(".widget-toggle-button").last.click()
    expect(gallery.sentence).not_to_have_text(before)
