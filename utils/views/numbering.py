"""Numbered discs for cluster centres that may be too close together to carry them."""

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from utils.views.kmeans import centroid_marks
from utils.views.style import INK, dots, segments

# In typographic points, so that a picture is the same at every density.
_DISC_WIDTH = 20
_ANGLES = np.radians(np.arange(90, 450, 22.5))
_DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
_NUDGES = (22, 32, 42, 52)


def numbers_apart(ax: Axes, centres: np.ndarray) -> None:
    """A disc on each centre or, in a crowd, beside it with a line to a dot. NaN rows get none."""
    pixels_per_point = ax.figure.dpi / 72
    true = ax.transData.transform(centres) / pixels_per_point
    panel = ax.bbox.get_points() / pixels_per_point
    crowded = (cdist(true, true) < _DISC_WIDTH).sum(axis=1) > 1
    places = true.copy()
    for cluster in np.flatnonzero(crowded):
        places[cluster] = _free_place(true[cluster], np.vstack([true, places]), panel)
    discs = ax.transData.inverted().transform(places * pixels_per_point)
    if crowded.any():
        segments(ax, centres[crowded], discs[crowded], color=INK, lw=1.3, zorder=3)
        rim = {"markeredgecolor": "white", "markeredgewidth": 1}
        dots(ax, centres[crowded], 6, color=INK, zorder=5, **rim)
    centroid_marks(ax, discs)


def _free_place(centre: np.ndarray, taken: np.ndarray, panel: np.ndarray) -> np.ndarray:
    """The roomiest place in the panel, at the shortest nudge that clears those that are taken."""
    lowest, highest = panel[0] + _DISC_WIDTH / 2, panel[1] - _DISC_WIDTH / 2
    others = taken[np.linalg.norm(taken - centre, axis=1) > 0]  # NaN rows drop out too
    for length in _NUDGES:
        options = centre + length * _DIRECTIONS
        options = options[((options > lowest) & (options < highest)).all(axis=1)]
        room = cdist(options, others).min(axis=1, initial=np.inf)
        if room.max() > _DISC_WIDTH:
            break
    return options[room.argmax()]
