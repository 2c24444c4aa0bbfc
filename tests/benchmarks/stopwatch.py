"""Key press to painted picture, timed in the browser."""

import random
import time

# The clock stops after the first screen refresh that follows the decoding of a new picture.
_START = """(root) => {
    const picture = () => root.querySelector("img, b"); // bqplot's scenes end in bold text
    // On the site two stops may share one picture, but each writes its sentence.
    const latest = () => root.querySelector(".sentence")?.firstChild ?? picture();
    const before = latest();
    let pressed;
    addEventListener("keydown", (event) => pressed = event.timeStamp, {capture: true, once: true});
    window.painted = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("The picture did not change")), 30000);
        const watcher = new MutationObserver(async () => {
            if (!pressed || !picture() || latest() == before) return;
            watcher.disconnect();
            await picture().decode?.();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        });
        watcher.observe(root, {subtree: true, childList: true});
    });
}"""
SECONDS_APART, REFRESH = 0.2, 1 / 60


def walk(start, count, presses):
    """The stops that a control visits: towards its farther end, then to and fro."""
    places, direction = [start], 1 if start < count / 2 else -1
    for _ in range(presses):
        if not 0 <= places[-1] + direction < count:
            direction = -direction
        places.append(places[-1] + direction)
    return places


def keys(control, kind, places):
    """For each move of a walk, the element to focus and the key to press."""
    for here, there in zip(places, places[1:], strict=False):
        if kind == "ToggleButtons":
            yield control.locator("button").nth(there), "Enter"
        elif kind == "Checkbox":
            yield control.locator("input"), "Space"
        elif kind == "Dropdown":
            yield control.locator("select"), "ArrowDown" if there > here else "ArrowUp"
        else:
            yield control.get_by_role("slider"), "ArrowRight" if there > here else "ArrowLeft"


def milliseconds(root, presses, before_each=lambda: None):
    """Time each (element, key), five a second if the picture keeps up."""
    page, root, times, due, focused = root.page, root.element_handle(), [], 0.0, None
    for element, key in presses:
        if repr(element) != focused:
            element.focus()
            focused = repr(element)
        before_each()
        root.evaluate(_START)
        # Evenly spaced presses would all meet the screen's refresh at the same point.
        time.sleep(max(0.05, due - time.monotonic()) + random.uniform(0, REFRESH))
        due = time.monotonic() + SECONDS_APART - REFRESH / 2
        page.keyboard.press(key)
        time.sleep(0.06)  # so that asking for the time does not compete with the painting
        times.append(page.evaluate("window.painted"))
    return times
