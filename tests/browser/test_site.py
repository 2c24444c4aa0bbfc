"""The exported site, opened from disk with the network blocked.

The site is exported with the fewest frames that move every control. To test a whole export
instead, name its folder in MLSTEPS_SITE.
"""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyterlab import NO_BROWSER, find_chromium
from utils.course.site import export
from utils.paths import NOTEBOOKS

LESSONS = [path.stem for path in sorted(NOTEBOOKS.glob("*.ipynb"))]
PAGES = [*LESSONS, "index", "run-it-yourself", "which-method-when", "glossary", "data"]
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 390, "height": 844}
PATIENCE_MS = 60_000
CONTRAST = ["color-contrast", "link-in-text-block"]

# What a reader sees of an explorer, once it has caught up with its controls.
SEEN = """async (root) => {
    for (let waits = 0; root.ariaBusy == "true"; waits++) {
        if (waits > 10000) throw new Error("The frame never came");
        await new Promise((resolve) => setTimeout(resolve, 4));
    }
    const position = (control) => {
        const input = control.querySelector("input:checked, select, input:not([type=radio])");
        return Number(input.type == "checkbox" ? input.checked : input.value);
    };
    const [controls, image] = [[...root.querySelectorAll(".control")], root.querySelector("img")];
    image.loading = "eager";
    await image.decode();
    return {
        state: controls.map(position),
        readouts: controls.map((control) => control.querySelector(".readout")?.textContent),
        picture: image.getAttribute("src"),
        alt: image.alt,
        sentence: root.querySelector(".sentence").textContent,
        remark: root.querySelector(".remark").textContent,
    };
}"""


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No browser. {NO_BROWSER}")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if exported := os.environ.get("MLSTEPS_SITE"):
        return Path(exported).resolve()
    folder = tmp_path_factory.mktemp("a site")
    export(folder, budget=0)
    return folder


@pytest.fixture(scope="module")
def window(browser):
    context = browser.new_context(offline=True, viewport=DESKTOP, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    context.new_page()  # so that the window outlives each test's tab
    return context


@pytest.fixture
def visit(window, site):
    """Opens a page. Any error in the console, or any request to the network, fails the test."""
    faults, page = [], window.new_page()
    page.requested = set()
    page.on("request", lambda request: page.requested.add(request.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))

    def open_page(name):
        page.goto((site / f"{name}.html").as_uri())
        page.evaluate("document.fonts.ready.then(() => {})")
        return page

    yield open_page
    page.close()
    assert not faults
    assert not [url for url in page.requested if not url.startswith("file:")]


class Explorer:
    def __init__(self, root):
        self.root = root
        self.element = root.element_handle()  # finding it again on a long page is slow
        self.recording = json.loads(root.locator("script").text_content())
        self.frames = {tuple(frame["state"]): frame for frame in self.recording["frames"]}

    def seen(self):
        """What is on the screen, which must be the frame of the state that the controls show."""
        seen = self.element.evaluate(SEEN)
        frame = self.frames[tuple(seen["state"])]
        assert seen["picture"] == frame["picture"]
        assert seen["sentence"] == seen["alt"] == frame["sentence"]
        for i, control in enumerate(self.recording["controls"]):
            if control["kind"] == "slider":
                assert seen["readouts"][i] == control["stops"][seen["state"][i]]
        return seen

    def moves(self, i):
        """Work control `i` by keyboard, yielding after each key."""
        control = self.recording["controls"][i]
        keys = {"slider": ["Home", "ArrowRight", "End", "ArrowLeft"], "switch": ["Space"] * 2}
        others = ["Home"] * (control["kind"] == "menu") + ["ArrowDown"] * len(control["stops"])
        element = self.root.locator(".control").nth(i)
        element.locator("input:checked, select, input:not([type=radio])").focus()
        for key in keys.get(control["kind"], others):
            self.root.page.keyboard.press(key)
            yield

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        return self.seen()["state"][self.recording["play"]]


@pytest.fixture
def played(visit):
    """The home page's explorer, which has Back, Step and Play and several sliders."""
    return Explorer(visit("index").locator(".explorer"))


def on_disk(url):
    return Path(url2pathname(urlsplit(url).path))


def check_size(page):
    assert sum(on_disk(url).stat().st_size for url in page.requested) <= 2_000_000


def check_controls(explorer):
    recording = explorer.recording
    if not recording["controls"]:
        expect(explorer.root).to_contain_text("You need Python for dragging")
        return
    sentences = set()
    for i, control in enumerate(recording["controls"]):
        views = [explorer.seen()]
        for _ in explorer.moves(i):
            before, after = views[-1], explorer.seen()
            views.append(after)
            for j, (was, now) in enumerate(zip(before["state"], after["state"], strict=True)):
                if was != now and j not in (i, recording["play"]):
                    assert recording["controls"][j]["label"] in after["remark"]
        where = f"{recording['title']}: {control['label']}"
        positions = {view["state"][i] for view in views}
        assert len(positions) >= (2 if control["kind"] == "slider" else len(control["stops"])), (
            where
        )
        assert len({view["picture"] for view in views}) > 1, where
        sentences |= {view["sentence"] for view in views}
    # A switch may only add a mark to the picture, and leave the numbers as they were.
    if any(control["kind"] != "switch" for control in recording["controls"]):
        assert len(sentences) > 1, recording["title"]


def check_maths(page):
    prose = page.evaluate("""() => {
        const article = document.querySelector("article").cloneNode(true);
        article.querySelectorAll("pre, code, .output, .explorer").forEach((e) => e.remove());
        return article.textContent;
    }""")
    assert not re.findall(r".{0,20}(?:\$|\\[A-Za-z(\[]).{0,20}", prose)
    if page.locator("math").count():
        assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]


def check_phone(page):
    page.set_viewport_size(PHONE)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    targets = page.locator("article :is(button, select, [type=range], .controls label)")
    boxes = targets.evaluate_all("all => all.map((element) => element.getBoundingClientRect())")
    assert all(box["height"] >= 44 and box["right"] <= PHONE["width"] for box in boxes)


def serious(page, **options):
    # axe would fetch the style sheets, for one experimental rule, and a page on disk may not.
    options |= {"resultTypes": ["violations"], "preload": False}
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    violations = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        (violation["id"], violation["nodes"][0]["html"], violation["nodes"][0]["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def keep_one_of_each(page, selector):
    """Remove elements that repeat an earlier one's tags and classes, inside and around them."""
    script = """(elements) => {
        const kind = (element) => `${element.tagName}.${element.getAttribute("class")}`;
        const path = (element) => element ? path(element.parentElement) + kind(element) : "";
        const seen = new Set();
        for (const element of elements) {
            const inside = new Set([...element.querySelectorAll(":not(math *)")].map(kind));
            const shape = path(element) + [...inside].sort();
            if (seen.has(shape)) element.remove();
            else if (element.isConnected && /\\w/.test(element.textContent)) seen.add(shape);
        }
    }"""
    page.locator(selector).evaluate_all(script)


def check_accessibility(page):
    """Contrast is slow to judge and depends on the style alone, so it is judged on a sample."""
    keep_one_of_each(page, ".highlight pre span")
    assert not serious(page, rules={rule: {"enabled": False} for rule in CONTRAST})
    keep_one_of_each(page, "article :is(p, li, tr, details, .formula, [class^=highlight-])")
    page.set_viewport_size(DESKTOP)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert not serious(page, runOnly=CONTRAST)


@pytest.mark.parametrize("name", PAGES)
def test_page(visit, name):
    """One visit for all the checks, since a page is slow to open."""
    page = visit(name)
    check_size(page)
    explorers = page.locator(".explorer").all()
    if name in LESSONS:
        saved = (NOTEBOOKS / f"{name}.ipynb").read_text(encoding="utf-8")
        assert len(explorers) == saved.count('"mlsteps": "explorer"')
        assert page.locator("article details:not([open])").count() == saved.count("<details>")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    check_maths(page)
    check_phone(page)
    for root in explorers:
        check_controls(Explorer(root))
    check_accessibility(page)


def test_no_link_anchor_or_picture_is_broken(site, visit):
    page = visit("index")
    read = """(markup) => {
        const page = new DOMParser().parseFromString(markup, "text/html");
        const all = (name) =>
            [...page.querySelectorAll(`[${name}]`)].map((e) => e.getAttribute(name));
        const frames = [...page.querySelectorAll(".explorer script")].flatMap(
            (script) => JSON.parse(script.text).frames.map((frame) => frame.picture));
        return {anchors: ["", ...all("id")], addresses: [...all("href"), ...all("src"), ...frames]};
    }"""
    pages = {path: page.evaluate(read, path.read_text("utf-8")) for path in site.glob("*.html")}
    assert {path.stem for path in pages} == {*PAGES, "search"}
    for path, found in pages.items():
        for address in map(urlsplit, set(found["addresses"])):
            if not address.scheme:
                target = site / unquote(address.path) if address.path else path
                assert target.is_file(), (path.name, address)
                assert not address.fragment or unquote(address.fragment) in pages[target]["anchors"]


def test_the_site_is_under_150_mb(site):
    assert sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) < 150_000_000


def test_search_finds_a_word_and_goes_to_it(visit):
    page = visit("index")
    page.get_by_placeholder("Search").fill("Voronoi")
    page.keyboard.press("Enter")
    result = page.locator("#search-results a", has_text="K-means, step by step")
    result.wait_for()
    assert not serious(page)
    result.click()
    expect(page.locator("article .highlighted").first).to_be_in_viewport(timeout=PATIENCE_MS)


def test_next_and_previous_follow_the_lessons(visit):
    page = visit(LESSONS[1])
    assert page.locator("a.prev-page").get_attribute("href") == f"{LESSONS[0]}.html"
    assert page.locator("a.next-page").get_attribute("href") == f"{LESSONS[2]}.html"


def test_answers_stay_hidden_until_asked_for(visit):
    page = visit(LESSONS[1])
    for box in (".predict", ".solution", ".quiz"):
        fold = page.locator(f"{box} details").first
        assert fold.locator("blockquote").is_hidden()
        fold.locator("summary").click()
        assert fold.locator("blockquote").is_visible()


def test_a_picture_can_be_enlarged_on_a_phone(played):
    page, image = played.root.page, played.root.locator("img")
    page.set_viewport_size(PHONE)
    assert image.bounding_box()["width"] <= PHONE["width"]
    played.press("Enlarge")
    played.press("Step")
    assert image.bounding_box()["width"] == played.recording["size"][0]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_back_step_and_play(played):
    slider = played.root.get_by_role("slider").first
    start = int(slider.input_value())
    assert played.press("Step") > start
    assert played.press("Back") == start
    assert played.press("Back") < start
    played.press("Play")
    expect(slider).to_have_value(slider.get_attribute("max"), timeout=PATIENCE_MS)
    expect(played.root.get_by_role("button", name="Play")).to_be_visible(timeout=PATIENCE_MS)


def test_a_run_at_its_end_stays_at_its_end(played):
    steps, other, *_ = played.root.get_by_role("slider").all()
    steps.press("End")
    lengths = set()
    for key in ("Home", "End"):
        other.press(key)
        assert not played.seen()["remark"]
        assert steps.input_value() == steps.get_attribute("max")
        lengths.add(steps.input_value())
    assert len(lengths) == 2


def test_a_fast_drag_is_never_blank_and_ends_on_its_own_frame(played):
    page, slider = played.root.page, played.root.get_by_role("slider").last
    played.seen()
    played.root.evaluate("""root => {
        window.blanks = 0;
        const look = () => blanks += !root.querySelector("img")?.naturalWidth;
        const changes = {subtree: true, childList: true, attributes: true};
        new MutationObserver(look).observe(root, changes);
    }""")
    slider.hover()
    box = slider.bounding_box()
    page.mouse.down()
    for share in (0, 1, 0.2, 0.9, 0, 1):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    assert played.seen()["state"][-1] == int(slider.get_attribute("max"))
    assert page.evaluate("blanks") == 0


def delayed(played, ending):
    """Reload, with each picture's decoding held back until `release()` ends it this way."""
    page = played.root.page
    page.add_init_script(f"""
        const held = new Promise((resolve) => window.release = resolve);
        const {{decode}} = HTMLImageElement.prototype;
        HTMLImageElement.prototype.decode = async function () {{
            if (!this.isConnected) await held.then(() => {ending});
            return decode.call(this);
        }};""")
    page.reload()
    played.element = played.root.element_handle()
    return played.seen(), played.root.get_by_role("slider").first


def test_a_frame_that_comes_late_is_not_shown(played):
    opening, slider = delayed(played, "{}")
    slider.press("End")
    slider.press("Home")
    assert played.root.locator(".sentence").text_content() == opening["sentence"]
    played.root.page.evaluate("release()")
    assert played.seen()["state"][0] == 0


def test_a_frame_that_fails_puts_the_control_back(played):
    opening, slider = delayed(played, "Promise.reject(new Error())")
    slider.press("End")
    played.root.page.evaluate("release()")
    assert played.seen() == opening | {"remark": "That picture could not be loaded."}
