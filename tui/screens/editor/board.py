"""A board to paint on."""

from textual import events

from engine.level.level import Cell, Level
from tui.render.board.camera import ruler_rows
from tui.render.board.zoom import Detail, Zoom, best_fit
from tui.widgets.board import Board

SMALLEST_TO_PAINT = Zoom(Detail.ARROW, 2, 1)


class EditorBoard(Board):
    is_zoomed = False  # by the user
    _was_inside = False

    def fit(self, level: Level) -> None:
        """A large level scrolls, since pixels show no arrows and the mouse cannot tell them apart."""
        if not self.is_zoomed:
            fit = best_fit(level, self.size.width, max(1, self.size.height - ruler_rows(level)))
            self.camera.zoom = SMALLEST_TO_PAINT if fit.detail is Detail.PIXELS else None

    def on_mouse_down(self, _: events.MouseDown) -> None:
        self.capture_mouse()

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        """A drag that leaps off the grid is taken as far as the edge."""
        if (view := self.camera.view) is None:
            return None
        (x, y), (width, height) = event.get_content_offset_capture(self), view.size
        cell = view.cell_at(x, y)
        has_left = cell is None and self._was_inside and event.button and isinstance(event, events.MouseMove)
        self._was_inside = cell is not None
        if has_left:
            return view.cell_at(min(max(x, view.x), view.x + width - 1), min(max(y, view.y), view.y + height - 1))
        return cell
