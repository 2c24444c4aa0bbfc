"""What a figure holds at one moment, so that later changes to it can be listed and undone."""

from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import Formatter, Locator


class _Scale(NamedTuple):
    limits: tuple[float, ...]
    locator: Locator
    formatter: Formatter


class Arrangement:
    """A figure's artists, with their words, limits and ticks."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._present = set(artists := self._artists())
        self._words = [(a, text, text.get_text()) for a in artists for text in _texts(a)]
        self._scales = {axis: _scale(axis) for axis in artists if isinstance(axis, Axis)}

    def added(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._present]

    def filled(self) -> list[Artist]:
        """The blank titles that now have words."""
        blanks = (text for owner, text, was in self._words if owner is text and not was.strip())
        reworded = self._reworded()
        return [text for text in blanks if text in reworded]

    def altered(self) -> list[Artist]:
        """The artists that look different now, which includes the marks of a rescaled panel."""
        altered = self._reworded()
        for axis, was in self._scales.items():
            if (now := _scale(axis)) != was:
                altered.add(axis)
            if now.limits != was.limits:
                ax = axis.axes
                altered.update(ax.lines, ax.patches, ax.collections, ax.texts, ax.artists)
                altered.update(ax.images)
        altered &= self._present
        return [artist for artist in self._artists() if artist in altered] if altered else []

    def restore(self) -> None:
        for artist in self.added():
            if artist.figure:  # contours take their labels with them
                artist.remove()
        for _, text, was in self._words:
            text.set_text(was)
        for axis, scale in self._scales.items():
            if _scale(axis) != scale:
                axis.set_major_locator(scale.locator)
                axis.set_major_formatter(scale.formatter)
                axis.set_view_interval(scale.limits[0], scale.limits[1], ignore=True)
        for ax in self._figure.axes:
            ax.containers.clear()
            ax.set_aspect("auto")
            ax.set_prop_cycle(None)

    def _artists(self) -> list[Artist]:
        parents = [*self._figure.axes, self._figure]
        return [artist for parent in parents for artist in parent.get_children()]

    def _reworded(self) -> set[Artist]:
        return {owner for owner, text, was in self._words if text.get_text() != was}


def _texts(artist: Artist) -> list[Text]:
    if isinstance(artist, Legend):
        return artist.get_texts()
    if isinstance(artist, Axis):
        return [artist.label]
    return [artist] if isinstance(artist, Text) else []


def _scale(axis: Axis) -> _Scale:
    limits = tuple(axis.get_view_interval())
    return _Scale(limits, axis.get_major_locator(), axis.get_major_formatter())
