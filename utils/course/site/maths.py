"""A Sphinx extension that writes formulas as MathML, which browsers draw with no script."""

import logging
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from fontTools import subset
from fontTools.ttLib import TTFont
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from utils.course import CommandError

_CONVERTER = LatexToMathML(fancy_error=False)
_FITS_A_PHONE = 24  # characters of LaTeX
# Latin, accents and Greek; punctuation, arrows and operators; brackets; bold and italic letters.
_LETTERS = "20-17F,2C6-3FF,2010-23FF,27E6-27FF,1D400-1D467,1D6E2-1D71B"


def mathml(latex: str, block: bool = False) -> str:
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=block)
    except LatexError as error:
        raise CommandError(f"the formula {latex.strip()} cannot be shown: {error}") from error


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_html_math_renderer("mathml", (_inline, None), (_block, None))
    app.connect("build-finished", lambda app, _: _write_font(app.outdir / "_static/maths.woff"))
    return {}


def _inline(writer: HTML5Translator, node: nodes.math) -> None:
    formula = mathml(node.astext())
    if len(node.astext()) > _FITS_A_PHONE:  # MathML does not wrap, so it must be able to scroll
        formula = f'<span class="formula">{formula}</span>'
    writer.body.append(formula)
    raise nodes.SkipNode


def _block(writer: HTML5Translator, node: nodes.math_block) -> None:
    writer.body.append(f'<div class="formula">{mathml(node.astext(), block=True)}</div>')
    raise nodes.SkipNode


def _write_font(target: Path) -> None:
    """Roots and tall brackets need a maths font, which not every device has: STIX Two Math."""
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # the theme turns on INFO for all
    source = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    font = TTFont(str(source), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"]))  # the names hold its licence
    cutter.populate(unicodes=subset.parse_unicodes(_LETTERS))
    cutter.subset(font)
    font.flavor = "woff"
    font.save(target)
