"""Check and photograph every slide: python -m tests.browser.slides FOLDER [NN ...] [--size 1920]

Writes NN_SSS.jpg for each slide, with its answers revealed (an exercise also as NN_SSS_folded.jpg),
and prints whatever is cut off or too small. No numbers means every lesson.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.browser.jupyterlab import LONG_MS, LiveExplorer, running_lab
from utils.paths import NOTEBOOKS

# In pixels of a 1280 × 720 screen; a picture's is a share of its size in the notebook.
SMALLEST = {"prose": 24, "code": 20, "picture": 0.85}

_MEASURE = """() => {
    const frame = document.querySelector(".jp-Deck .jp-WindowedPanel-outer");
    const room = frame.getBoundingClientRect(), pixel = innerWidth / 1280;
    const sizes = {prose: [], code: [], picture: []}, cut = new Set();
    const check = (box, node, name) => {
        if (box.top < room.top - 1 || box.bottom > room.bottom + 1) cut.add(name);
        if (box.left < room.left || box.right > room.right) cut.add(name);
        for (let around = node; around != frame; around = around.parentElement) {
            if (getComputedStyle(around).overflowX == "visible") continue;
            const {left, right} = around.getBoundingClientRect();
            if (box.left < left - 1 || box.right > right + 1) cut.add(name);
        }
    };
    for (const cell of frame.querySelectorAll(".jp-deck-mod-onscreen, .mlsteps-kept")) {
        const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
        for (let text; (text = texts.nextNode()); ) {
            const node = text.parentElement, range = new Range();
            const unseen = node.closest("mjx-container, .cm-announced") || !node.checkVisibility();
            if (unseen || !text.data.trim()) continue;
            range.selectNode(text);
            check(range.getBoundingClientRect(), node, text.data.trim().slice(0, 30));
            const isCode = node.closest("code, pre, .cm-editor, .dataframe, .mlsteps-explorer");
            const size = parseFloat(getComputedStyle(node).fontSize) / pixel;
            if (!node.closest("sub, sup")) sizes[isCode ? "code" : "prose"].push(size);
        }
        for (const node of cell.querySelectorAll("img, mjx-math")) {
            if (!node.checkVisibility()) continue;
            check(node.getBoundingClientRect(), node, node.localName);
            const natural = getComputedStyle(node).getPropertyValue("--natural");
            if (natural) sizes.picture.push(node.clientWidth / pixel / natural);
        }
    }
    const corners = [[room.left + 1, room.top + 1], [room.right - 2, room.bottom - 2]];
    if (!corners.every((at) => frame.contains(document.elementFromPoint(...at)))) {
        cut.add("a corner of the slide");
    }
    if (frame.scrollHeight > frame.clientHeight + 1) cut.add("the slide scrolls");
    const least = Object.entries(sizes).filter(([, all]) => all.length)
        .map(([kind, all]) => [kind, +Math.min(...all).toFixed(2)]);
    return {cut: [...cut], sizes: Object.fromEntries(least)};
}"""


class Deck:
    """A lesson's slides in the browser, once the lesson has run by itself."""

    def __init__(self, lab, name, width=1280):
        self.notebook = lab.open(name)
        self.page = self.notebook.page
        self.page.set_viewport_size({"width": width, "height": width * 9 // 16})
        self.footer = self.page.locator(".jp-Deck .mlsteps-footer")
        self.cells = self.page.locator(".jp-Deck :is(.jp-deck-mod-onscreen, .mlsteps-kept)")
        self.folded = self.cells.locator("details:not([open])")
        self.explorer = LiveExplorer(self.cells.locator(".mlsteps-explorer"))
        self.wait_for_python()

    def wait_for_python(self):
        self.page.locator(".jp-Deck .mlsteps-footer[aria-busy=false]").wait_for(timeout=LONG_MS)

    @property
    def place(self):
        """The slide's number, and how many there are."""
        return tuple(map(int, self.footer.locator(".mlsteps-place").text_content().split("/")))

    def press(self, key):
        self.page.keyboard.press(key)
        self.settle()

    def settle(self):
        if self.cells.and_(self.page.locator("[data-kind=explorer]")).count():
            self.explorer.picture.wait_for()
        self.page.evaluate(
            """async () => {
                await document.fonts.ready;
                for (let frames = 0; frames < 4; frames++) await new Promise(requestAnimationFrame);
            }"""
        )

    def walk(self):
        """Click through the lesson, pausing at each state with its slide's number."""
        self.press("Home")
        while True:
            number, count = self.place
            yield number
            if number == count and not self.folded.count():
                return
            self.press("PageDown")

    def faults_when_filling(self):
        """Fill the screen with this slide's explorer, and come back."""
        self.press("f")
        self.explorer.button("Leave the full screen").wait_for()
        screen, faults = self.page.viewport_size, []
        for name in ("stage", "sentence"):
            box = getattr(self.explorer, name).bounding_box()
            if box["x"] < 0 or box["y"] + box["height"] > screen["height"]:
                faults.append(f"cut off when filling the screen: the {name}")
        self.press("Escape")
        self.explorer.button("Fill the screen").wait_for()
        return faults

    def faults(self):
        measured = self.page.evaluate(_MEASURE)
        small = [
            f"{kind} at {size}" for kind, size in measured["sizes"].items() if size < SMALLEST[kind]
        ]
        empty = [] if measured["sizes"] else ["nothing is shown"]
        return [*(f"cut off: {what}" for what in measured["cut"][:3]), *small, *empty]


def photograph(deck, lesson, folder):
    """Save each slide of a lesson, and return its faults."""
    faults = []
    for number in deck.walk():
        faults += [f"{lesson} slide {number}: {fault}" for fault in deck.faults()]
        if not deck.folded.count():
            deck.page.screenshot(path=folder / f"{lesson}_{number:03}.jpg")
        elif (
            not deck.cells.locator("details[open]").count()
            and deck.cells.locator(".cm-editor:visible").count()
        ):
            deck.page.screenshot(path=folder / f"{lesson}_{number:03}_folded.jpg")
        if deck.cells.and_(deck.page.locator("[data-kind=explorer]:not(.mlsteps-kept)")).count():
            faults += [f"{lesson} slide {number}: {fault}" for fault in deck.faults_when_filling()]
    trouble = [deck.footer.get_by_role("status").text_content(), *deck.notebook.errors]
    return [*dict.fromkeys(faults), *(f"{lesson}: {error}" for error in trouble if error)]


def main():
    names = {path.name[:2]: path.name for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("numbers", nargs="*", default=list(names))
    parser.add_argument("--size", type=int, default=1280, help="the width of a 16:9 screen")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    failed = False
    command = ("present", options.numbers[0])
    with tempfile.TemporaryDirectory() as lessons, running_lab(Path(lessons), command) as lab:
        for lesson in options.numbers:
            deck = Deck(lab, names[lesson], options.size)
            faults = photograph(deck, lesson, options.folder)
            print(f"{lesson}: {deck.place[1]} slides", *faults, sep="\n  ", flush=True)
            failed |= bool(faults)
            deck.notebook.close()
    return failed


if __name__ == "__main__":
    sys.exit(main())
