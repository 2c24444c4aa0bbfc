"""Runs in the lesson's kernel: what is timed, and what it is timed against."""

import json

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib_inline.config import InlineBackend

from utils.explorer import Explorer, Pointer, Positions, Scene, cells, slider
from utils.explorer.controls import stops
from utils.explorer.frames import Painter, named_by

stand = ipywidgets.VBox()  # where each rival is shown


def survey(namespace):
    """The lesson's explorers, each with its main control first."""
    found = {}
    for name, explorer in namespace.items():
        if isinstance(explorer, Explorer) and not name.startswith("_"):
            controls = [_described(explorer, control) for control in explorer.controls]
            controls.sort(key=lambda c: (not c["played"], c["background"], not c["slider"]))
            found[name] = {"title": explorer.title, "controls": controls}
    return json.dumps(found)


def _described(explorer, name):
    control = explorer.controls[name]
    return {
        "name": name,
        "label": control.description,
        "kind": type(control).__name__,
        "index": list(explorer.controls).index(name),
        "played": name == explorer.play,
        "slider": hasattr(control, "readout"),
        "background": name in explorer.background_controls,
        "new figure": name in named_by(explorer.view, explorer.values),
        "count": len(stops(control)),
        "start": 0 if isinstance(control, Positions) else stops(control).index(control.value),
    }


def blank():
    return Explorer("Blank", lambda figure: lambda n: f"Stop {n}", {"n": slider("n", range(30))})


def fitted_states(explorer, name, places):
    """The states of a walk. Drawing each once fills the view's caches of models, for both sides."""
    states = [explorer.settled(**{name: stops(explorer.controls[name])[at]})[0] for at in places]
    for state in {tuple(state.values()): state for state in states}.values():
        explorer.sentence(**state)
    return states


def forget_models(explorer, state):
    """Keep only the remembered models that `state` needs."""
    for cached in cells._caches:
        cached.cache_clear()
    Painter(explorer.view, explorer.size).paint(explorer.settled(**state)[0])


def refits(explorer, states):
    """Whether the first move of a walk needs a model that its start did not."""

    def fits():
        return sum(cached.cache_info().misses for cached in cells._caches)

    forget_models(explorer, states[0])
    before = fits()
    explorer.sentence(**states[1])
    return fits() > before


def dragged_states(explorer, count):
    """New places for the first handle, so that whatever depends on it is computed afresh."""
    handle = explorer.viewer.frame["handles"][0]
    heights = [handle["y"] + step * 0.01 * (0.5 - handle["y"]) for step in range(count + 1)]
    moves = [explorer._pointer.answer(handle["x"] + 0.001, y, 0, 1) for y in heights]
    return [explorer.settled(**move)[0] for move in moves]


def with_interact(explorer, states):
    """The same view, as courses usually show one: `interact`, and a new figure at each move."""
    # Cropping would make the baseline draw each figure once more, and so flatter the explorer.
    InlineBackend.instance().print_figure_kwargs = {"bbox_inches": None}

    def redraw(move):
        values = states[move] | {"pointer": Pointer()}
        draw = explorer.view(plt.figure(figsize=explorer.size), **named_by(explorer.view, values))
        if isinstance(draw, Scene):
            draw = draw(**named_by(draw, values))
        sentence = draw(**named_by(draw, values))
        plt.show()
        print(sentence)

    stand.states = states
    stand.children = [ipywidgets.interactive(redraw, move=ipywidgets.IntSlider(0))]


def restart(explorer, opening, preparing):
    """Back to the opening state, with no frame prepared."""
    vars(explorer)["_prepare"] = lambda: iter(())
    explorer._set(opening)
    explorer._show()
    drop_frames(explorer)
    if preparing:
        del explorer._prepare


def drop_frames(explorer, figures_too=False):
    """Here and in the browser."""
    if figures_too:
        explorer._painter = Painter(explorer.view, explorer.size)
    explorer._frames.clear()
    explorer._sent.clear()
    explorer.viewer.epoch += 1
