"""A few explorers more closely: against bqplot, their frame rates, and a long day's use."""

import time
from importlib.util import find_spec
from statistics import median

from tests.benchmarks.latency import BENCH, STEPS, Trial, survey
from tests.benchmarks.stopwatch import keys, milliseconds, walk

MOVES, RERUNS, IDLE_SECONDS = 2000, 100, 10
# Explorer: the other arguments of its twin in in_bqplot.py, and the ratio aimed at.
RIVALS = {
    "02 choosing_k": ("next(iter(point_sets.values())), fit, silhouettes", 3),
    "16 thresholds": ("late, scores['forest']", 1),
}
_COUNT_PICTURES = """(root) => {
    window.times = [];
    let last = root.querySelector("img");
    (function look(now) {
        if (last != (last = root.querySelector("img"))) times.push(now);
        if (root.isConnected) window.looking = requestAnimationFrame(look);
    })();
}"""


def close_ups(notebook, path, explorers):
    """(What, the figure as text, whether it meets its target) for this lesson's close-ups."""
    number = path.name[:2]
    for name, about in explorers.items():
        if f"{number} {name}" in RIVALS:
            yield against_bqplot(notebook, Trial(notebook, name), number, about)
    if number == "00":
        yield from the_floor(notebook)
    if number == "08":  # the fastest Play
        yield playing(notebook, Trial(notebook, "descent"), "08 `descent`")
    if number == "16":
        trial = Trial(notebook, "thresholds")
        yield dragging(trial, "16 `thresholds`, a slider", lambda e: e.slider("Threshold"))
    if number == "01":
        trial = Trial(notebook, "dragging")
        yield dragging(trial, "01 `dragging`, a centroid", lambda e: e.handles.first)
        yield from a_long_day(notebook, trial)


def the_floor(notebook):
    """What the browser and Jupyter take by themselves, which bounds every ratio."""
    notebook.add_and_run(f"blank = {BENCH}.blank()\nblank")
    trial, (control,) = Trial(notebook, "blank"), survey(notebook)["blank"]["controls"]
    times = {"step": median(trial.steps(control)), "jump": trial.jump(control, STEPS)}
    for move, ms in times.items():
        yield f"An explorer that draws nothing: a {move}", f"{ms:.0f} ms", True


def against_bqplot(notebook, trial, number, about):
    (arguments, aim), control = RIVALS[f"{number} {trial.name}"], about["controls"][0]
    what = f"{number} `{trial.name}`: a step against bqplot's (aim {aim}×)"
    if not find_spec("bqplot"):
        return what, "not timed: `pip install bqplot`", False
    ours = median(trial.steps(control))
    trial.restarted(preparing=False)
    scene = f"__import__('in_bqplot').{trial.name}({trial.name}, {arguments})"
    notebook.evaluate(f"setattr({BENCH}.stand, 'children', {scene})")
    cell = trial.on_the_stand()
    cell.locator("path.line").first.wait_for(state="attached")
    time.sleep(2)
    places = walk(control["start"], control["count"], STEPS)
    theirs = median(milliseconds(cell, keys(cell, "slider", places)))
    return what, f"{theirs / ours:.1f}× ({ours:.0f} ms and {theirs:.0f} ms)", theirs / ours >= aim


def _frames_per_second(explorer, act):
    explorer.root.evaluate(_COUNT_PICTURES)
    act()
    times = explorer.root.page.evaluate("cancelAnimationFrame(looking), times")
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def playing(notebook, trial, name):
    explorer = trial.restarted(preparing=True)
    asked = 1 / float(notebook.evaluate(f"{trial.name}.children[0].children[0].seconds"))
    explorer.button("Play").click()
    rate = _frames_per_second(explorer, lambda: time.sleep(4))
    return (
        f"{name}: frames a second in Play",
        f"{rate:.1f}, of {asked:.0f} asked",
        rate > 0.9 * asked,
    )


def _sweep(explorer, handle, moves, seconds_apart):
    """Drag a handle from side to side, never through the same place twice."""
    mouse, box = explorer.root.page.mouse, handle.bounding_box()
    handle.hover()
    mouse.down()
    started = time.monotonic()
    for move in range(moves):
        mouse.move(box["x"] + abs(move % 120 - 60) - 30, box["y"] + 30 * move / moves)
        time.sleep(max(0, started + (move + 1) * seconds_apart - time.monotonic()))
    mouse.up()


def dragging(trial, name, handle_of):
    explorer = trial.restarted(preparing=True)
    rate = _frames_per_second(explorer, lambda: _sweep(explorer, handle_of(explorer), 180, 1 / 60))
    return f"{name}: frames a second in a drag", f"{rate:.0f}", True


def a_long_day(notebook, trial):
    """Memory after a tenth of the work, when the caches are full, against after all of it."""
    kernel, page = notebook.kernel(), notebook.page
    devtools = page.context.new_cdp_session(page)

    def megabytes():
        notebook.evaluate("__import__('gc').collect()")
        devtools.send("HeapProfiler.collectGarbage")
        heap = devtools.send("Runtime.getHeapUsage")
        parts = ("usedSize", "embedderHeapUsedSize", "backingStorageSize")
        return kernel.memory_info().rss / 1e6, sum(heap.get(part, 0) for part in parts) / 1e6

    def move(count):
        handle = notebook.explorer(trial.cell).handles.first
        # Each move waits for its picture, so that every one is really drawn and shown.
        handle.evaluate(
            """async (handle, count) => {
                const picture = () => handle.parentElement.querySelector("img");
                for (let move = 0; move < count; move++) {
                    const before = picture(), until = performance.now() + 300;
                    const turn = move % 100, way = move % 200 < 100 ? "Right" : "Left";
                    const key = "Arrow" + (turn % 10 ? (turn % 20 < 10 ? "Up" : "Down") : way);
                    handle.dispatchEvent(new KeyboardEvent("keydown", {key}));
                    while (picture() == before && performance.now() < until)
                        await new Promise((done) => setTimeout(done, 4));
                }
            }""",
            count,
        )

    def rerun(count):
        for _ in range(count):
            notebook.run(trial.cell)
            notebook.explorer(trial.cell)

    trial.restarted(preparing=True)
    for what, work, count in (("moves", move, MOVES), ("reruns of a cell", rerun, RERUNS)):
        work(count // 10)
        before = megabytes()
        work(count)
        for where, old, new in zip(("Kernel", "Browser"), before, megabytes(), strict=True):
            figure = f"{new / old:.2f}× ({old:.0f} to {new:.0f} MB)"
            yield f"{where} memory after {count:,} {what}", figure, new / old < 1.1

    time.sleep(20)  # the last frames are prepared, and the browser tidies its memory
    devtools.send("Performance.enable")

    def busy_seconds():
        metrics = {
            m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]
        }
        return sum(kernel.cpu_times()[:2]), metrics["TaskDuration"]

    before = busy_seconds()
    time.sleep(IDLE_SECONDS)
    for where, old, new in zip(("Kernel", "Page"), before, busy_seconds(), strict=True):
        share = (new - old) / IDLE_SECONDS
        yield f"{where}'s share of a core while idle", f"{share:.1%}", share < 0.01
