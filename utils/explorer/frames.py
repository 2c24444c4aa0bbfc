"""Draw frames: what stays is drawn once, and what moves is painted over a copy of it."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from utils.explorer.controls import Values
from utils.explorer.drawing import drawing
from utils.explorer.pointer import Pointer

Draw = Callable[..., str]
View = Callable[..., Draw]

DPI = 100
_STAGES_KEPT = 16  # of all explorers together, so that the one in use may have them all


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
    return RendererAgg(round(width * dpi), round(height * dpi), dpi)


class _Canvas(FigureCanvasAgg):
    """Lays out with the shared renderer, under which matplotlib remembers the sizes of texts."""

    def get_renderer(self) -> RendererAgg:
        return _renderer(*self.figure.get_size_inches().tolist(), self.figure.dpi)


class Stage:
    """One figure with its layout, limits and background frozen."""

    def __init__(self, view: View, size: tuple[float, float], values: Values) -> None:
        self._size = size
        self._figure = figure = Figure(figsize=size, dpi=DPI, layout="constrained")
        _Canvas(figure)
        self._draw = view(figure, **values)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        figure.set_layout_engine("none")
        for ax in figure.axes:
            position = ax.get_position()
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim(), aspect="auto", position=position)
        self._backgrounds: dict[int, Any] = {}
        self._fixed = set(self._artists())
        self._texts = {text: text.get_text() for text in self._fixed if isinstance(text, Text)}
        self._limits = self._current_limits()

    def paint(self, values: Values, density: int) -> Frame:
        renderer = self._with_background(density)
        pointer = Pointer()
        try:
            sentence = self._draw(**named_by(self._draw, {**values, "pointer": pointer}))
            for artist in sorted(self._moving(), key=Artist.get_zorder):
                artist.draw(renderer)
        finally:
            self._clear()
        pixels = renderer.buffer_rgba()
        picture = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
        return Frame(picture, sentence, pointer)

    def _with_background(self, density: int) -> RendererAgg:
        self._figure.set_dpi(DPI * density)
        renderer = _renderer(*self._size, DPI * density)
        if density in self._backgrounds:
            renderer.restore_region(self._backgrounds[density])
        else:
            renderer.clear()
            self._figure.draw(renderer)
            self._backgrounds[density] = renderer.copy_from_bbox(self._figure.bbox.padded(1))
        return renderer

    def _artists(self) -> list[Artist]:
        parents = [*self._figure.axes, self._figure]
        return [artist for parent in parents for artist in parent.get_children()]

    def _current_limits(self) -> list[tuple[float, ...]]:
        return [(*ax.get_xlim(), *ax.get_ylim()) for ax in self._figure.axes]

    def _moving(self) -> list[Artist]:
        """What `draw` added, and the blank titles that it filled."""
        filled = [text for text, was in self._texts.items() if text.get_text() != was]
        if self._current_limits() != self._limits or any(self._texts[t].strip() for t in filled):
            raise RuntimeError("draw changed a limit or a title that is part of the background")
        return [artist for artist in self._artists() if artist not in self._fixed] + [*filled]

    def _clear(self) -> None:
        """Undo `draw`, so that a frame never depends on the frames before it."""
        for artist in self._artists():
            if artist not in self._fixed:
                artist.remove()
        for text, was in self._texts.items():
            text.set_text(was)
        for ax in self._figure.axes:
            ax.containers.clear()
            ax.set_aspect("auto")
            ax.set_prop_cycle(None)


class Painter:
    """Paints any state of one view."""

    def __init__(self, view: View, size: tuple[float, float]) -> None:
        self.view, self.size = view, size

    def paint(self, values: Values, density: int = 1) -> Frame:
        with drawing():  # renderers are shared
            return _stage(self, **named_by(self.view, values)).paint(values, density)


@lru_cache(_STAGES_KEPT)
def _stage(painter: Painter, /, **values: Any) -> Stage:
    return Stage(painter.view, painter.size, values)


forget_stages = _stage.cache_clear
