"""A frame's text is held to matplotlib's own."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from utils.explorer.renderer import Renderer

WIDTH, HEIGHT = 4, 2


def drawn(kind, text, x=0.5, dpi=100, **style):
    figure = Figure((WIDTH, HEIGHT), dpi=dpi, layout="none")
    ax = figure.add_axes((0.1, 0.1, 0.8, 0.8))
    ax.set_axis_off()
    ax.text(x, 0.5, text, **{"color": "black", "size": 11} | style)
    renderer = kind(WIDTH * dpi, HEIGHT * dpi, dpi)
    figure.draw(renderer)
    return 255 - np.array(renderer.buffer_rgba(), dtype=float)[..., :3]


def edges(ink):
    rows, columns = np.nonzero(ink.max(axis=2) > 40)
    return np.array([columns.min(), columns.max(), rows.min(), rows.max()])


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"ha": "right", "va": "top"},
        {"ha": "center", "va": "center", "rotation": 90},
        {"weight": "bold", "color": "#0072b2"},
        {"alpha": 0.4},
        {"color": (1, 0, 0, 0.5)},
        {"dpi": 200},
    ],
    ids=str,
)
@pytest.mark.parametrize("text", ["−0.25", "Jig: σ² × 7\nsecond"])
def test_plain_text_has_the_same_place_colour_and_weight(text, style, monkeypatch):
    theirs = drawn(RendererAgg, text, **style)
    monkeypatch.delattr(RendererAgg, "draw_text")  # so that matplotlib cannot be what passes
    ours = drawn(Renderer, text, **style)
    assert np.abs(edges(ours) - edges(theirs)).max() <= 1
    assert ours.sum(axis=(0, 1)) == pytest.approx(theirs.sum(axis=(0, 1)), rel=0.05)
    assert (ours**2).sum() >= 0.95 * (theirs**2).sum()  # blurring would lower it


@pytest.mark.parametrize("rotation", [0, 90])
def test_letters_are_neither_mirrored_nor_upside_down(rotation):
    def ink_by_half(kind):
        ink = drawn(kind, "L", size=40, rotation=rotation)
        left, right, top, bottom = edges(ink)
        letter = ink[top : bottom + 1, left : right + 1]
        return [half.sum() for axis in (0, 1) for half in np.array_split(letter, 2, axis)]

    assert ink_by_half(Renderer) == pytest.approx(ink_by_half(RendererAgg), rel=0.15)


@pytest.mark.parametrize(
    ("text", "style"),
    [("$x^2$", {}), ("שלום", {}), ("مرحبا", {}), ("e\u0301", {}), ("a", {"family": "STIXGeneral"})],
)
def test_other_text_is_left_to_matplotlib(text, style):
    assert np.array_equal(drawn(Renderer, text, **style), drawn(RendererAgg, text, **style))


@pytest.mark.parametrize("clip_on", [False, True])
def test_text_stops_at_the_panels_edge_if_asked_to(clip_on):
    ours, theirs = (drawn(k, "—————", 0.9, clip_on=clip_on) for k in (Renderer, RendererAgg))
    assert abs(edges(ours)[1] - edges(theirs)[1]) <= 1
    assert (edges(ours)[1] <= 360) == clip_on


def test_slanted_text_is_slanted():
    ours, theirs = (drawn(kind, "slanted", rotation=30) for kind in (Renderer, RendererAgg))
    assert np.abs(edges(ours) - edges(theirs)).max() <= 1


def test_a_letter_that_the_font_lacks_is_still_reported():
    with pytest.warns(UserWarning, match="missing from font"):
        drawn(Renderer, "价格")


@pytest.mark.parametrize(("text", "x"), [(" ", 0.5), ("far away", 1e12), ("far away", -1e12)])
def test_text_that_cannot_be_seen_draws_nothing(text, x):
    assert not drawn(Renderer, text, x).any()
