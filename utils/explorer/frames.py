"""Draw frames: what stays is drawn once, and what moves is painted over a copy of it."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from utils.explorer.arrangement import Arrangement
from utils.explorer.controls import Values
from utils.explorer.drawing import drawing
from utils.explorer.pointer import Pointer
from utils.explorer.renderer import Renderer

type Draw = Callable[..., str]

DPI = 100
_STAGES_KEPT = 16  # of all explorers together, so that the one in use may have them all


class Scene(partial[Draw]):
    """A view may return `Scene(scene, *panels)` in place of `draw`.

    `scene(*panels, ...)` is passed the controls that it names, draws what stays while they do, and
    returns `draw`. It costs a fraction of a view, as the panels and their layout are kept.
    """


type View = Callable[..., Draw | Scene]


class Frame(NamedTuple):
    picture: Image.Image
    sentence: str
    pointer: Pointer


def named_by(function: Callable[..., Any], values: Values) -> Values:
    """The values that `function` has parameters for."""
    parameters = inspect.signature(function).parameters
    return {name: value for name, value in values.items() if name in parameters}


@lru_cache(maxsize=8)
def _renderer(width: float, height: float, dpi: int) -> RendererAgg:
    return Renderer(round(width * dpi), round(height * dpi), dpi)


class _Canvas(FigureCanvasAgg):
    """Lays out with the shared renderer, under which matplotlib remembers the sizes of texts."""

    def get_renderer(self) -> RendererAgg:
        return _renderer(*self.figure.get_size_inches().tolist(), self.figure.dpi)


class Stage:
    """One figure with its layout frozen, and the background of the scene that is set on it."""

    def __init__(self, view: View, size: tuple[float, float], values: Values) -> None:
        self._size = size
        self._figure = figure = Figure(figsize=size, dpi=DPI, layout="constrained")
        _Canvas(figure)
        made = view(figure, **values)
        self.scene = made if isinstance(made, Scene) else Scene(lambda: made)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        figure.set_layout_engine("none")
        for ax in figure.axes:
            position = ax.get_position()
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim(), aspect="auto", position=position)
            _pin_labels(ax)
        self._bare = Arrangement(figure)
        self._bare_pictures: dict[tuple[Any, ...], Any] = {}
        self._scene_values: Values | None = None

    def paint(self, values: Values, density: int) -> Frame:
        self.with_scene(values)
        renderer = self._with_background(density)
        pointer = Pointer()
        try:
            sentence = self._draw(**named_by(self._draw, {**values, "pointer": pointer}))
            filled = self._set.filled()
            if self._set.altered() != filled:
                raise RuntimeError(
                    "draw changed limits, ticks or words that are part of the background. "
                    "Set them in the view or in a scene."
                )
            _paint(self._set.added() + filled, renderer)
        finally:
            self._set.restore()  # so that a frame never depends on the frames before it
        pixels = renderer.buffer_rgba()
        picture = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
        return Frame(picture, sentence, pointer)

    def with_scene(self, values: Values) -> Figure:
        values = named_by(self.scene, values)
        if values != self._scene_values:
            self._scene_values = None  # until the new one is whole
            self._bare.restore()
            self._figure.set_dpi(DPI)
            self._draw = self.scene(**values)
            self._set = Arrangement(self._figure)
            self._backgrounds: dict[int, Any] = {}
            self._scene_values = values
        return self._figure

    def _with_background(self, density: int) -> RendererAgg:
        self._figure.set_dpi(DPI * density)
        renderer = _renderer(*self._size, DPI * density)
        if density in self._backgrounds:
            renderer.restore_region(self._backgrounds[density])
            return renderer
        altered, added = self._bare.altered(), self._bare.added()
        if (key := (density, *altered)) in self._bare_pictures:
            renderer.restore_region(self._bare_pictures[key])
        else:
            renderer.clear()
            with _hidden(altered + added):
                self._figure.draw(renderer)
            self._bare_pictures[key] = self._copy(renderer)
        _paint(altered + added, renderer)
        in_scene = altered or added
        self._backgrounds[density] = self._copy(renderer) if in_scene else self._bare_pictures[key]
        return renderer

    def _copy(self, renderer: RendererAgg) -> Any:
        return renderer.copy_from_bbox(self._figure.bbox.padded(1))


def _pin_labels(ax: Axes) -> None:
    """Or they would shift between scenes, and placing them takes a third of an axis's drawing."""
    ax.get_tightbbox(bbox_extra_artists=[])  # places them
    for axis in (ax.xaxis, ax.yaxis):
        to_panel = axis.label.get_transform() - ax.transAxes
        axis.set_label_coords(*to_panel.transform(axis.label.get_position()))


def _paint(artists: list[Artist], renderer: RendererAgg) -> None:
    for artist in sorted(artists, key=Artist.get_zorder):
        if not isinstance(artist, Axis) or artist.axes.axison:
            artist.draw(renderer)


@contextmanager
def _hidden(artists: list[Artist]) -> Iterator[None]:
    shown = [artist for artist in artists if artist.get_visible()]

    def show(on: bool) -> None:
        for artist in shown:
            if isinstance(artist, Text):  # matplotlib moves an invisible title out of the picture
                artist.set_animated(not on)
            else:
                artist.set_visible(on)

    try:
        show(False)
        yield
    finally:
        show(True)


class Painter:
    """Paints any state of one view."""

    def __init__(self, view: View, size: tuple[float, float]) -> None:
        self.view, self.size = view, size

    def paint(self, values: Values, density: int = 1) -> Frame:
        with drawing():  # renderers are shared
            return self.stage(values).paint(values, density)

    def background(self, values: Values) -> Values:
        """Those of `values` that the background depends on."""
        with drawing():
            return named_by(self.view, values) | named_by(self.stage(values).scene, values)

    def stage(self, values: Values) -> Stage:
        return _stage(self, **named_by(self.view, values))


@lru_cache(_STAGES_KEPT)
def _stage(painter: Painter, /, **values: Any) -> Stage:
    return Stage(painter.view, painter.size, values)


forget_stages = _stage.cache_clear
