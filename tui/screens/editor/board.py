"""A board to paint on, and its scene: the draft under its latest policy."""

from dataclasses import replace

import numpy as np
from textual import events

from engine.level.level import Cell, Level
from tui.render.board.camera import ruler_rows
from tui.render.board.layer import BoardLayer
from tui.render.board.route import path_in
from tui.render.board.scene import Numbers, Scene, Tint
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Zoom, best_fit
from tui.screens.editor.preview import Solved
from tui.widgets.board import Board

OVERLAYS = ("values", "Q-values", "no values")
MARKED = 0.55
SMALLEST_TO_PAINT = Zoom(2, 1)


def scene_of(level: Level, solved: Solved | None, overlay: str, pinned: int | None = None) -> Scene:
    """The tiles are always the draft's. The policy may be that of an earlier draft, while the new one is solved.

    The path is the whole route, or its leg in the layer that is `pinned`.
    """
    if solved is None or _shape(solved.world.level) != _shape(level):
        return Scene(BoardLayer.of_draft(level, None))
    best = Numbers.solved(solved.best)
    numbers = None if overlay == "no values" else replace(best, shows_q=overlay == "Q-values")
    layer = BoardLayer.of_draft(level, solved.world, min(pinned or 0, len(solved.world.layers) - 1))
    path = path_in(solved.legs if solved.world.level is level else (), None if pinned is None else layer.contents)
    return Scene(layer, numbers, best, path=path)


def _shape(level: Level) -> tuple[object, ...]:
    return level.rows, level.columns, level.actions


def marked_out(corner: Cell, cursor: Cell, view: Viewport, colour: int) -> Tint:
    """The part of a rectangle that is in view, one cell to a pixel."""
    shown = zip(corner, cursor, (view.top, view.left), (view.rows, view.columns), strict=True)
    rows, columns = (
        np.arange(max(min(one, other), first), min(max(one, other) + 1, first + count), view.zoom.block)
        for one, other, first, count in shown
    )
    cells = np.stack(np.meshgrid(rows, columns), axis=-1).reshape(-1, 2)
    return Tint(cells, np.full(len(cells), MARKED), colour)


class EditorBoard(Board):
    is_zoomed = False  # by the user
    _was_inside = False

    def fit(self, level: Level) -> None:
        """A large level scrolls, since pixels show no arrows and the mouse cannot tell them apart."""
        if not self.is_zoomed:
            fit = best_fit(level, self.size.width, max(1, self.size.height - ruler_rows(level)))
            self.camera.zoom = SMALLEST_TO_PAINT if fit.is_pixels else None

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
