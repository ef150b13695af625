"""The strips under the board that can be clicked: the layers along the route, and the timeline."""

from collections.abc import Callable, Sequence

from textual import events

from tui.panels.bars import timeline
from tui.panels.layers import Strip
from tui.render.board.scene import Scene
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.session.session import Session
from tui.widgets.canvas import Canvas, is_plain


class LayerStrip(Canvas):
    """A click pins the board to a layer."""

    def __init__(
        self, strip_of: Callable[[int, int], tuple[Strip, Scene] | None], pin: Callable[[int | None], None]
    ) -> None:
        super().__init__(self._paint)
        self._strip_of, self._pin = strip_of, pin
        self._strip: Strip | None = None

    def _paint(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        if (shown := self._strip_of(width, height)) is None:
            return []
        self._strip, scene = shown
        return self._strip.lines(scene, palette, is_plain(self.app))

    def on_click(self, event: events.Click) -> None:
        self._pin(self._strip.layer_at(event.x) if self._strip else None)


class Timeline(Canvas):
    """A click or a drag goes to any step."""

    def __init__(self, session: Session, wake: Callable[[], None]) -> None:
        super().__init__(lambda palette, width, _: [timeline(session, palette, width)])
        self._session, self._wake = session, wake

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._seek(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._seek(event) if event.button else self.release_mouse()

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _seek(self, event: events.MouseEvent) -> None:
        share = min(max((event.screen_x - self.region.x - 1) / max(self.size.width - 3, 1), 0), 1)
        self._session.seek(lambda trainer, _: round(share * trainer.run.furthest))
        self._wake()
