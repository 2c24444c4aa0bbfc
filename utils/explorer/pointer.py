"""What can be clicked or dragged in one frame."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

from utils.explorer.controls import Values

type Move = Callable[[int, float, float], Values]
type Pick = Callable[[int], Values]


class Pointer:
    """A view's `draw` asks for this by naming a parameter `pointer`.

    The browser speaks in fractions of the picture, measured from its lower left corner.
    """

    def __init__(self) -> None:
        self.handles: list[dict[str, Any]] = []
        self._moves: list[tuple[Axes, Transform, int, Move]] = []
        self._targets: list[tuple[Axes, np.ndarray, Pick]] = []

    def drag(self, ax: Axes, points: ArrayLike, label: str, move: Move) -> None:
        """Put a handle on each point. `move(index, x, y)` returns the controls' new values."""
        to_picture = _to_picture(ax)
        places = to_picture.transform(np.atleast_2d(points)).tolist()
        for index, (x, y) in enumerate(places):
            name = f"{label} {index}" if len(places) > 1 else label
            self.handles.append({"x": x, "y": y, "label": name})
            self._moves.append((ax, to_picture.inverted(), index, move))

    def click(self, ax: Axes, points: ArrayLike, pick: Pick) -> None:
        """A click in `ax` calls `pick(index of the nearest point)` for the controls' new values."""
        self._targets.append((ax, _to_picture(ax).transform(np.atleast_2d(points)), pick))

    @property
    def clickable(self) -> list[list[float]]:
        """Left, bottom, right and top of each panel that answers a click."""
        return [np.ravel(ax.get_position()).tolist() for ax, _, _ in self._targets]

    def answer(self, x: float, y: float, handle: int | None, aspect: float) -> Values:
        """The controls' new values after a drag of `handle`, or a click, at (x, y)."""
        if handle is None:
            for ax, points, pick in self._targets:
                if ax.get_position().contains(x, y):
                    gaps = (points - (x, y)) * (aspect, 1)
                    return pick(int(np.hypot(*gaps.T).argmin()))
        elif handle < len(self._moves):
            ax, to_data, index, move = self._moves[handle]
            inside = np.clip((x, y), *ax.get_position().get_points())
            return move(index, *to_data.transform(inside).tolist())
        return {}


def _to_picture(ax: Axes) -> Transform:
    return cast(Transform, (ax.transData + ax.figure.transFigure.inverted()).frozen())
