"""The explorer: controls, a view and a viewer, wired together."""

import base64
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython.display import display

from utils.blame import blame
from utils.explorer import ahead, cells, pictures
from utils.explorer.browser import FillButton, Player, Screen, Viewer
from utils.explorer.controls import Values, as_in_browser, hashable, nearest_stop
from utils.explorer.drawing import drawing
from utils.explorer.frames import DPI, Frame, Painter, View, forget_stages, named_by
from utils.explorer.pointer import Pointer

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_FRAMES_KEPT = 100


class _Prepared(NamedTuple):
    message: dict[str, Any]
    pointer: Pointer


def _key(values: Values, density: int) -> tuple[Any, ...]:
    return *values.values(), density


class Explorer(widgets.VBox):
    """An interactive picture.

    `view(figure, ...)` draws what stays and returns `draw(...)`, which draws what moves and returns
    one sentence. Each is passed the controls that it names as parameters. A `Scene` may come
    between the two.

    `play` names a slider that gets Back, Step and Play buttons, `seconds` apart. If the number of
    steps depends on other controls, `last_step(...)` computes it from the controls that it names.
    """

    def __init__(
        self,
        title: str,
        view: View,
        controls: dict[str, widgets.Widget],
        *,
        size: tuple[float, float] = (9, 3.8),
        play: str | None = None,
        seconds: float = 0.7,
        last_step: Callable[..., int] | None = None,
    ) -> None:
        self.title, self.view, self.controls, self.size = title, view, controls, size
        self.error: str | None = None
        self.play, self._last_step = play, last_step
        self._in_use = play or next(iter(controls))
        self._moving_controls = False
        self.viewer = Viewer(
            title=title,
            size=[round(inches * DPI) for inches in size],
            control_ids=[control.model_id for control in controls.values()],
        )
        row = list(controls.values())
        if play:
            player = Player(slider_id=controls[play].model_id, seconds=seconds)
            row.insert(row.index(controls[play]), player)
        screen = Screen(viewer_id=self.viewer.model_id)
        fill = FillButton(
            control_ids=self.viewer.control_ids,
            played_id=controls[play].model_id if play else "",
            aspect=size[0] / size[1],
        )
        super().__init__([widgets.Box(row).add_class("mlsteps-controls"), screen, fill])
        self.add_class("mlsteps-explorer")
        self.viewer.part_ids = [part.model_id for part in (*self._parts(), self)]

        self.forget()
        cells.move_in(self)
        self._show(caught=Exception)  # an interrupt here is meant for the cell
        for name, control in controls.items():
            control.observe(lambda _, name=name: self._on_control(name), "value")
        self.viewer.observe(self._on_pointer, "pointer")
        self.viewer.observe(self._on_wish, "wish")

    @property
    def values(self) -> Values:
        """The controls' present values, by name."""
        return {name: hashable(control, control.value) for name, control in self.controls.items()}

    @property
    def background_controls(self) -> list[str]:
        """The controls whose moves draw the background again."""
        return list(self._painter.background(self.values))

    def snapshot(self, *, density: int = 1, **values: Any) -> bytes:
        """PNG bytes of the present state with `values` changed. Raises if drawing fails."""
        return pictures.png(self.frame(density=density, **values).picture)

    def sentence(self, **values: Any) -> str:
        """The sentence under the picture, for the present state with `values` changed."""
        return self.frame(**values).sentence

    def frame(self, *, density: int = 1, **values: Any) -> Frame:
        """Picture, sentence and pointer targets of the present state with `values` changed."""
        return self._painter.paint(self.settled(**values)[0], density)

    def settled(self, **changes: Any) -> tuple[Values, int | None]:
        """The state that `changes` lead to, and the last step of its run if that varies."""
        if unknown := sorted(changes.keys() - self.controls.keys()):
            raise ValueError(f"No control is named {unknown[0]!r}. Try {list(self.controls)}.")
        changed = {name: hashable(self.controls[name], value) for name, value in changes.items()}
        return self._settled(self.values | changed, keep_at_end=self.play not in changes)

    def forget(self) -> None:
        """Drop every frame, here and in the browser."""
        forget_stages()
        self._painter = Painter(self.view, self.size)
        self._frames: OrderedDict[tuple[Any, ...], _Prepared] = OrderedDict()
        self._sent: set[tuple[Any, ...]] = set()
        self.viewer.epoch = cells.epoch

    def close(self) -> None:
        """Free the frames and every widget."""
        if self.comm is None:
            return
        self.forget()
        # The notebook's `Out` keeps a closed explorer, which must not keep its figure.
        self._pointer = Pointer()
        for part in self._parts():
            part.close()
        self.viewer.frame = {**self.viewer.frame, "url": ""}
        super().close()

    def _parts(self) -> Iterator[widgets.Widget]:
        for widget in (*self.children[0].children, *self.children, self.viewer):
            if hasattr(widget, "style"):
                yield widget.style
            yield from (widget.layout, widget)
        yield self.layout

    def _ipython_display_(self, **_: Any) -> None:
        """One output with the live widget and, for readers with no kernel, a picture."""
        title = self.title if self.title.endswith("?") else f"{self.title}."
        bundle: dict[str, Any] = {
            WIDGET_VIEW: {"model_id": self.model_id, "version_major": 2, "version_minor": 0},
            "text/plain": f"{title} {self.error or self.viewer.frame['sentence']}",
        }
        if not self.error:
            picture, sentence, _pointer = self._painter.paint(self.values)
            poster = pictures.png(pictures.captioned(picture, sentence))
            bundle["image/png"] = base64.b64encode(poster).decode()
        display(bundle, metadata={"mlsteps": "explorer"}, raw=True)

    def _settled(self, values: Values, keep_at_end: bool) -> tuple[Values, int | None]:
        """`values` with the played slider inside its run, and that run's last step.

        A slider at its end stays at the end, so that the outcome follows the other controls.
        """
        if not (self.play and self._last_step):
            return values, None
        last = int(self._last_step(**named_by(self._last_step, values)))
        step = values[self.play]
        at_end = keep_at_end and step > 0 and step == self.controls[self.play].max
        return values | {self.play: last if at_end else min(step, last)}, last

    def _set(self, changes: Values, last_step: int | None = None) -> None:
        """Move controls without drawing the states in between."""
        self._moving_controls = True
        try:
            if self.play and last_step is not None:
                # One message at a time, in this order, or the browser may clip the new value.
                played = self.controls[self.play]
                played.max = max(played.max, last_step)
                played.value = changes[self.play]
                played.max = last_step
            for name, value in changes.items():
                self.controls[name].value = value
        finally:
            self._moving_controls = False

    def _prepared(self, values: Values, density: int = 1) -> _Prepared:
        # A cell that ends meanwhile replaces these, and this frame must not join the new ones.
        epoch, frames, painter = self.viewer.epoch, self._frames, self._painter
        key = _key(values, density)
        if key not in frames:
            picture, sentence, pointer = painter.paint(values, density)
            message = {
                "epoch": epoch,
                "state": self._state(values),
                "density": density,
                "url": pictures.jpeg_url(picture),
                "sentence": sentence,
                "handles": pointer.handles,
                "clickable": pointer.clickable,
            }
            frames[key] = _Prepared(message, pointer)
            if len(frames) > _FRAMES_KEPT:
                self._sent.discard(frames.popitem(last=False)[0])
        frames.move_to_end(key)
        return frames[key]

    def _state(self, values: Values) -> list[Any]:
        return [as_in_browser(self.controls[name], value) for name, value in values.items()]

    def _show(self, caught: type[BaseException] = BaseException) -> None:
        """Send the present state's frame, or the error that stopped it."""
        with drawing():
            try:
                self._set(*self._settled(self.values, keep_at_end=True))
                message, self._pointer = self._prepared(self.values)
                self.viewer.has_picture = _key(self.values, 1) in self._sent
                self._sent.add(_key(self.values, 1))
                self.error = None
            except caught as error:
                self.error, self._pointer = blame(error), Pointer()
                state = self._state(self.values)
                message = {"epoch": self.viewer.epoch, "state": state, "error": self.error}
            self.viewer.frame = message

    def _prepare(self) -> Iterator[None]:
        """Send the frames that may be wanted next, pausing after each."""
        if self.viewer.frame["epoch"] != self.viewer.epoch:
            self._show()
            yield
        values = self.values
        wanted = [(state, 1) for state in ahead.along(self.controls, values, self._in_use)]
        wanted.insert(2, (values, self.viewer.wish["density"]))
        yield from self._send_ahead(wanted)
        yield from ahead.rest()  # another control may need a whole figure, and hold up a move
        others = [name for name in self.controls if name != self._in_use]
        for name in others:
            yield from self._send_ahead(
                (s, 1) for s in ahead.along(self.controls, values, name, reach=1)
            )

    def _send_ahead(self, wanted: Iterable[tuple[Values, int]]) -> Iterator[None]:
        for state, density in wanted:
            if self.comm is None or self.error:
                return
            with drawing():
                try:
                    state, _ = self._settled(state, keep_at_end=True)
                    key = _key(state, density)
                    if key in self._sent:
                        continue
                    self._sent.add(key)
                    self.viewer.send(self._prepared(state, density).message)
                except Exception:
                    pass  # it is reported if the user moves there
            yield

    def _on_control(self, name: str) -> None:
        if not self._moving_controls:
            self._in_use = name
            self._show()
            if self.viewer.wish:
                ahead.work_through(self._prepare())

    def _on_pointer(self, change: Any) -> None:
        x, y, handle = (change.new[name] for name in ("x", "y", "handle"))
        changes = self._pointer.answer(x, y, handle, aspect=self.size[0] / self.size[1])
        if changes:
            self._set({name: nearest_stop(self.controls[name], v) for name, v in changes.items()})
            self._on_control(next(iter(changes)))

    def _on_wish(self, change: Any) -> None:
        if change.new["viewer"] != change.old.get("viewer"):
            self._sent.clear()  # a new view of this explorer holds no frames yet
        if change.new["control"] is not None:
            self._in_use = list(self.controls)[change.new["control"]]
        ahead.work_through(self._prepare())
