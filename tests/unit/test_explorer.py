import gc
import io
import itertools
import subprocess
import sys
import weakref

import ipywidgets as widgets
import numpy as np
import pytest
from PIL import Image

from tests.lessons.running import execute
from utils.explorer import Explorer, Positions, Scene, cells, choice, remember, slider, switch
from utils.explorer import explorer as explorer_module


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def wave(log=None, **options):
    log = [] if log is None else log

    def view(figure, length):
        log.append("view")
        ax = figure.subplots()
        ax.set(xlim=(0, length), ylim=(-5, 5), title=" ")

        def draw(height):
            log.append("draw")
            ax.plot([0, 1, 2], [0, height, -height])
            ax.bar([3], [height])
            ax.set_title(f"Height {height}")
            return f"{height} by {length}"

        return draw

    controls = {"height": slider("Height", range(5), 2), "length": slider("Length", [5, 10])}
    return Explorer("Wave", view, controls, size=(3, 2), **options)


def with_draw(draw_on, **controls):
    def view(figure):
        ax = figure.subplots()
        ax.set(xlim=(0, 10), ylim=(0, 10), title="Fixed")
        return draw_on(ax)

    return Explorer("Test", view, controls or {"n": slider("n", range(3))}, size=(3, 2))


def test_importing_utils_loads_nothing_heavy():
    code = "import sys, utils; print({'numpy', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_public_surface():
    explorer = wave()
    assert isinstance(explorer.controls["height"], widgets.IntSlider)
    assert "mlsteps-explorer" in explorer._dom_classes
    assert pixels(explorer.snapshot()).shape == (200, 300, 3)
    assert pixels(explorer.snapshot(density=2)).shape == (400, 600, 3)
    assert explorer.sentence(height=4, length=7) == "4 by 7"
    assert explorer.values == {"height": 2, "length": 5}
    with pytest.raises(ValueError, match="No control is named 'hight'"):
        explorer.snapshot(hight=1)


def test_a_frame_does_not_depend_on_the_frames_before_it():
    used = wave()
    for height in (4, 0, 3):
        used.snapshot(height=height, density=1 + height % 2)
    assert used.snapshot(height=1) == wave().snapshot(height=1) != used.snapshot(height=2)


def test_what_stays_is_drawn_once_and_a_revisited_state_not_at_all():
    log = []
    explorer = wave(log)
    for height in (3, 4, 3, 2):
        explorer.controls["height"].value = height
    assert log == ["view", "draw", "draw", "draw"]
    explorer.controls["length"].value = 10
    assert log[4:] == ["view", "draw"] and explorer.viewer.frame["sentence"] == "2 by 10"


def test_the_frame_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(explorer_module, "_FRAMES_KEPT", 2)
    explorer = wave()
    for height in range(5):
        explorer.controls["height"].value = height
    assert len(explorer._frames) == 2


def test_an_error_names_the_students_line_and_the_next_good_state_clears_it():
    notebook = {"__name__": "__main__", "np": np}
    execute("def share(n):\n    return np.ones(2).reshape(n + 1, -1)", notebook)
    explorer = with_draw(lambda ax: lambda n: str(notebook["share"](n)))
    explorer.controls["n"].value = 2
    assert explorer.error.startswith("ValueError: cannot reshape")
    assert explorer.error.endswith("in share, line 2: return np.ones(2).reshape(n + 1, -1)")
    assert explorer.viewer.frame["error"] == explorer.error
    with pytest.raises(ValueError, match="cannot reshape"):
        explorer.snapshot()
    explorer.controls["n"].value = 1
    assert explorer.error is None and "error" not in explorer.viewer.frame


@pytest.mark.parametrize(
    "change", [{"xlim": (0, 3)}, {"title": "Another"}, {"xlabel": "x"}, {"xticks": [1, 2]}]
)
def test_changing_the_background_is_an_error_and_not_a_wrong_picture(change):
    explorer = with_draw(lambda ax: lambda n: str(ax.set(**change)))
    assert "part of the background" in explorer.error


def panel(figure):
    figure.set_layout_engine("none")  # so that a view and a scene have one layout
    ax = figure.subplots()
    ax.set(xlim=(0, 3), ylim=(-5, 5), title="Opening", xlabel="x")
    ax.plot([0.5, 2], [1, 2], label="fixed")
    ax.legend(loc="lower left")
    return ax


def restyle(ax, change):
    """Each change is of one kind, so that it shows if the one before it was not undone."""
    match change:
        case "limits":
            ax.set(xlim=(0, 6), ylim=(-9, 9))
        case "ticks":
            ax.set_yticks([-2, 2], ["low", "high"])
        case "words":
            ax.set(title="Another", xlabel="another")
            ax.get_legend().get_texts()[0].set_text("renamed")
        case "marks":
            ax.clabel(ax.contour([1, 2.5], [3, 4.5], [[0, 1], [1, 2]], [1]))
        case "image":
            ax.imshow([[0, 1]], extent=(2, 2.5, -2, 0), aspect="auto")
        case "error":
            ax.set_xlim(0, 99)
            raise ValueError("no such scene")
    return lambda n: f"{ax.plot([2.5], [n], 'ko') and change}"


CHANGES = ["nothing", "limits", "ticks", "words", "marks", "image"]


def with_changes(view):
    controls = {"n": slider("n", range(3)), "change": choice("Change", [*CHANGES, "error"])}
    return Explorer("Scenes", view, controls, size=(3, 2))


@pytest.mark.parametrize("density", [1, 2])
def test_a_scene_shows_what_a_new_figure_would_whatever_came_before(density):
    figures = []
    plain = with_changes(lambda figure, change: restyle(panel(figure), change))
    staged = with_changes(lambda figure: figures.append(figure) or Scene(restyle, panel(figure)))
    assert staged.background_controls == plain.background_controls == ["change"]
    expected = {c: pixels(plain.snapshot(change=c, density=density)) for c in CHANGES}
    assert len({picture.tobytes() for picture in expected.values()}) == len(CHANGES)
    for before, change in itertools.product([*CHANGES, "error"], CHANGES):
        staged.controls["change"].value = before
        assert bool(staged.error) == (before == "error")
        shown = pixels(staged.snapshot(change=change, density=density))
        # Where a tick meets its axis line, they are blended in the other order.
        assert np.abs(shown.astype(int) - expected[change]).max() < 64, (before, change)
    assert len(figures) == 1


def test_a_scene_is_set_again_only_when_its_own_controls_move():
    changes = []

    def scene(ax, change):
        changes.append(change)
        return restyle(ax, change)

    explorer = with_changes(lambda figure: Scene(scene, panel(figure)))
    explorer.controls["n"].value = 1
    explorer.controls["change"].value = "limits"
    explorer.controls["n"].value = 2
    explorer.snapshot(density=2)
    assert changes == ["nothing", "limits"]


def test_the_played_slider_follows_the_length_of_the_run():
    explorer = wave(play="height", last_step=lambda length: length // 2)
    height, length = explorer.controls.values()
    assert (height.value, height.max) == (2, 2)
    length.value = 10
    assert (height.value, height.max) == (5, 5)  # it was at the end, and stays there
    height.value = 4
    length.value = 5
    assert explorer.viewer.frame["sentence"] == "2 by 5"
    assert explorer.sentence(height=99, length=10) == "5 by 10"


def test_dragging_stays_inside_the_panel_and_clicking_picks_the_nearest():
    def draw_on(ax):
        def draw(spot, level, pointer):
            pointer.drag(ax, spot, "spot", lambda _, x, y: {"spot": [(x, y)], "level": y})
            pointer.click(ax, [(1, 1), (9, 9)], lambda index: {"level": 10 * index})
            return ""

        return draw

    spot = Positions("Reset", [(2, 3)])
    explorer = with_draw(draw_on, spot=spot, level=slider("Level", [0.0, 2.5, 5.0, 10.0]))
    (handle,) = explorer.viewer.frame["handles"]
    explorer.viewer.pointer = {"x": handle["x"], "y": handle["y"], "handle": 0}
    assert np.allclose(spot.value, [(2, 3)]) and explorer.values["level"] == 2.5
    explorer.viewer.pointer = {"x": 1, "y": 0, "handle": 0}
    assert np.allclose(spot.value, [(10, 0)])
    explorer.viewer.pointer = {"x": 0.8, "y": 0.7, "handle": None}
    assert explorer.values["level"] == 10
    explorer.viewer.pointer = {"x": 0, "y": 0, "handle": None}  # outside the panel
    assert explorer.values["level"] == 10
    spot.click()
    assert spot.value == ((2, 3),)


def test_the_control_in_use_is_prepared_nearest_first_then_every_other_control():
    t = slider("t", np.arange(0, 1, 0.1), 0.1 + 0.2)
    controls = {"t": t, "model": choice("Model", ["a", "b"]), "log": switch("Log")}
    explorer = with_draw(lambda ax: lambda t, model, log: f"{t} {model} {log}", **controls)
    sent = []
    explorer.viewer.send = lambda message: sent.append(message["sentence"])
    explorer.viewer.unobserve_all("wish")
    explorer.viewer.wish = {"density": 2}  # so the present frame is sent again, sharper
    list(explorer._prepare())
    assert [sentence.split()[0] for sentence in sent[:5]] == ["0.4", "0.2", "0.3", "0.5", "0.1"]
    assert len(sent) == 12 and sent[-2:] == ["0.3 b False", "0.3 a True"]
    explorer.viewer.wish = {"density": 1}
    list(explorer._prepare())
    assert len(sent) == 12


def test_preparing_other_backgrounds_does_not_evict_the_one_in_use():
    built = []

    def view(figure, a, b, c):
        built.append((a, b, c))
        figure.subplots()
        return lambda t: f"{t}"

    controls = {name: slider(name, range(3), 1) for name in "tabc"}
    explorer = Explorer("Many backgrounds", view, controls, size=(1, 1))
    explorer.viewer.unobserve_all("wish")
    explorer.viewer.wish = {"density": 1}
    list(explorer._prepare())
    explorer.snapshot(t=2)
    assert len(built) == len(set(built)) == 7


def test_a_closed_explorer_lets_go_of_its_figure():
    figures = weakref.WeakSet()

    def view(figure):
        figures.add(figure)
        ax = figure.subplots()
        return lambda spot, pointer: pointer.drag(ax, spot, "spot", lambda *_: {}) or "A spot"

    explorer = Explorer("Spot", view, {"spot": Positions("Back", [(0.5, 0.5)])})
    assert len(figures) == 1 and explorer.error is None
    explorer.close()
    gc.collect()
    assert not figures


def test_remembered_results_last_until_a_cell_runs(monkeypatch):
    calls = []
    double = remember(lambda n: calls.append(n) or 2 * n)
    assert [double(2), double(2)] == [4, 4] and calls == [2]
    monkeypatch.setattr(cells, "epoch", cells.epoch + 1)
    assert double(2) == 4 and calls == [2, 2]


def test_closing_frees_every_widget_but_snapshots_still_work(monkeypatch):
    made = []
    monkeypatch.setattr(widgets.Widget, "_widget_construction_callback", made.append)
    explorer = wave(play="height")
    picture = explorer.snapshot()
    explorer.close()
    assert len(made) > 10 and [widget for widget in made if widget.comm] == []
    assert explorer.snapshot() == picture
