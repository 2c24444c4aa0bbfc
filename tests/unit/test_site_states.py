"""Which states of an explorer the site renders, and that each frame is the state it claims."""

import ipywidgets as widgets
import numpy as np
import pytest
from PIL import Image

from utils.course.site.pages import explorer_markup
from utils.course.site.recording import record
from utils.course.site.states import choose
from utils.explorer import Explorer, Positions, choice, slider, switch


def explorer(controls, **options):
    """A bar as wide as `a`, on a background that `b` tints."""

    def view(figure, b=0):
        ax = figure.subplots()
        ax.set(xlim=(0, 10), ylim=(0, 1), facecolor=str(1 - b / 20))

        def draw(a, pointer, c="", spot=None):
            ax.axvspan(0, a, color="black")
            if spot:
                pointer.drag(ax, spot, "Spot", lambda *_: {})
            return f"a={a} b={b} c={c}"

        return draw

    return Explorer("Bar", view, controls, size=(2, 1), **options)


def states(controls, budget, **options):
    return {tuple(state.values()) for state in choose(explorer(controls, **options), budget)}


def test_every_combination_is_chosen_if_there_is_room():
    controls = {"a": slider("A", range(30)), "c": choice("C", "xyz"), "d": switch("D")}
    assert len(states(controls, 180)) == 30 * 3 * 2


def test_every_control_moves_even_with_no_budget():
    chosen = states({"a": slider("A", range(30), 7), "c": choice("C", "xyz")}, 0)
    assert chosen == {(0, "x"), (7, "x"), (29, "x"), (7, "y"), (7, "z")}


def test_the_main_slider_keeps_every_stop_and_is_thinned_evenly_in_combinations():
    chosen = states({"a": slider("A", range(101), 50), "c": choice("C", "vwxyz")}, 110)
    sweeps = {c: sorted(a for a, other in chosen if other == c) for c in "vwxyz"}
    assert sweeps.pop("v") == list(range(101))
    for sweep in sweeps.values():
        assert (sweep[0], sweep[-1]) == (0, 100)
        assert np.diff(sweep).max() <= 4
    assert len(chosen) <= 105 + 110


def test_a_huge_slider_is_thinned_and_leaves_room_for_the_others():
    chosen = states({"a": slider("A", range(1000)), "b": slider("B", range(5))}, 60)
    assert len(chosen) <= 6 + 60
    assert {b for _, b in chosen} == set(range(5))
    assert len({a for a, _ in chosen}) >= 16


def test_a_short_run_can_be_stepped_to_its_own_end_after_any_one_change():
    controls = {"a": slider("A", range(9)), "b": slider("B", range(6)), "c": choice("C", "xyz")}
    chosen = states(controls, 20, play="a", last_step=lambda b: b + 3)
    for b in range(6):
        assert sorted(a for a, *others in chosen if others == [b, "x"]) == list(range(b + 4))


def test_each_frame_is_the_picture_and_sentence_of_its_state(tmp_path):
    controls = {
        "a": slider("A", range(1, 9), 2),
        "b": slider("B", [0, 2, 4], format="{} cm"),
        "c": choice("C", "xy"),
    }
    live = explorer(controls, play="a", seconds=0.3, last_step=lambda b: b + 3)
    recording = record(live, tmp_path, "01", 10**6)
    assert [control["stops"] for control in recording["controls"]] == [
        list("1234567"),
        ["0 cm", "2 cm", "4 cm"],
        ["x", "y"],
    ]
    assert (recording["play"], recording["seconds"]) == (0, 0.3)
    assert len(recording["frames"]) == (3 + 5 + 7) * 2
    assert recording["frames"][recording["opening"]]["sentence"] == "a=2 b=0 c=x"
    for frame in recording["frames"]:
        i, j, k = frame["state"]
        values = {"a": i + 1, "b": 2 * j, "c": "xy"[k]}
        assert frame["sentence"] == "a={a} b={b} c={c}".format(**values)
        assert frame["last"] == 2 * j + 2
        with Image.open(tmp_path / frame["picture"]) as saved:
            error = np.asarray(saved, float) - np.asarray(live.frame(**values).picture)
        assert np.abs(error).mean() < 3
    assert "need Python" not in explorer_markup(recording)
    assert "need Python for some settings" in explorer_markup(record(live, tmp_path, "01", 0))


@pytest.mark.parametrize(
    ("extra", "what"),
    [
        ({"spot": Positions("Put it back", [(1, 0.5)])}, "dragging"),
        ({"c": widgets.Text(description="Name")}, "“Name”"),
    ],
)
def test_the_page_says_what_needs_python(tmp_path, extra, what):
    recording = record(explorer({"a": slider("A", range(3)), **extra}), tmp_path, "01", 10**6)
    assert [control["label"] for control in recording["controls"]] == ["A"]
    assert f"You need Python for {what}:" in explorer_markup(recording)
