"""Set a frame's plain text with Pillow.

matplotlib reads the font's file again for each letter, which took two fifths of a frame's time.
"""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont, get_font
from PIL import Image, ImageDraw, ImageFont

# Unicode's classes for the letters, digits and signs that simply follow each other to the right.
_LEFT_TO_RIGHT = {"L", "EN", "ES", "ET", "CS", "ON", "WS"}


class Renderer(RendererAgg):
    """Leaves formulas, slanted lines, other scripts and other fonts to matplotlib."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath or not (font := self._font_for(s, prop)):
            return super().get_text_width_height_descent(s, prop, ismath)
        left, top, right, bottom = font.getbbox(s, anchor="ls")
        return right - left, bottom - top, bottom

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath or angle not in (0, 90) or not (font := self._font_for(s, prop)):
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        left, top, right, bottom = map(int, font.getbbox(s, anchor="ls"))
        *colour, opacity = (round(255 * part) for part in gc.get_rgb())
        ink = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(ink).text((-left, -top), s, opacity, font, anchor="ls")
        words = Image.new("RGB", ink.size, tuple(colour))
        words.putalpha(ink)
        right_by, up_by = (top, left) if angle else (left, -bottom)
        x, y = round(x) + right_by, round(self.height - y) + up_by
        if words.width and words.height and abs(x) + abs(y) < 2**30:  # Agg counts in 32 bits
            self.draw_image(gc, x, y, np.rot90(np.asarray(words), int(angle) // 90)[::-1])

    def _font_for(self, text: str, prop: FontProperties) -> ImageFont.FreeTypeFont | None:
        path = findfont(prop)
        if _plain_letters(path).issuperset(text):
            return _font(path, self.points_to_pixels(prop.get_size_in_points()))
        return None


@cache
def _plain_letters(path: str) -> frozenset[str]:
    letters = map(chr, get_font(path).get_charmap() if "DejaVu" in Path(path).name else [])
    return frozenset(c for c in letters if unicodedata.bidirectional(c) in _LEFT_TO_RIGHT)


@lru_cache(maxsize=64)
def _font(path: str, pixels: float) -> ImageFont.FreeTypeFont:
    # The other engine is not on every machine, and spaces small letters less evenly.
    return ImageFont.truetype(path, pixels, layout_engine=ImageFont.Layout.BASIC)
