"""The board as a widget: a camera on a scene, with the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import events, on
from textual.message import Message

from engine.actions import Action
from engine.level.level import Cell
from tui.render.board.camera import Camera, paint_board
from tui.render.board.frame import Frame
from tui.render.board.legend import tile_legend
from tui.render.board.scene import Scene
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.widgets.canvas import Canvas, is_plain

WHEEL_SHARE = 8  # of the view, for one notch


class Board(Canvas):
    @dataclass
    class Pointed(Message):
        """The mouse is over a cell, or has left the cells."""

        board: "Board"
        cell: Cell | None
        button: int  # held down, or 0
        pressed: bool = False  # just now

    def __init__(
        self,
        scene_of: Callable[[Palette], Scene | None],
        caption_of: Callable[[Scene | None, Palette, int], Sequence[Line]] = lambda *_: (),
        frame_of: Callable[[Scene, Palette], Frame] | None = None,
    ) -> None:
        super().__init__(self._paint)
        self.camera = Camera()
        self.scene: Scene | None = None
        self.follow: Cell | None = None  # kept in view
        self.has_foot = True  # to its frame
        self._scene_of, self._caption_of, self._frame_of = scene_of, caption_of, frame_of
        self._pointed: tuple[Cell | None, int] | None = None

    def _paint(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        scene = self.scene = self._scene_of(palette)
        caption = self._caption_of(scene, palette, width)[: height - 1]
        if scene is None:
            return caption
        height -= len(caption)
        if self._frame_of:
            width, height = max(width - 2, 0), max(height - 1 - self.has_foot, 0)
        view = self.camera.aim(scene, width, height, self.follow)
        scene = self.scene = scene.at_zoom(view.zoom)
        picture = paint_board(scene, view, palette, width, height, is_plain(self.app))
        if self._frame_of:
            return self._frame_of(scene, palette).round(picture, view, *scene.layer.state_at.shape)
        return [*picture.lines(), *caption]

    def legend(self, palette: Palette) -> list[Line]:
        view = self.camera.view
        return tile_legend(self.scene, view.zoom, palette, is_plain(self.app)) if self.scene and view else []

    def zoom_by(self, steps: int, around: Cell) -> None:
        if self.scene:
            self.camera.zoom_by(self.scene.layer.level, steps, around)

    @property
    def stride(self) -> int:
        """How many cells one press should move a cursor."""
        return self.camera.view.zoom.block if self.camera.view else 1

    def pan_toward(self, move: Action) -> None:
        self.pan(move.direction[0] / 3, move.direction[1] / 3)

    def pan(self, down: float, right: float) -> None:
        """By shares of the view."""
        if view := self.camera.view:
            block = view.zoom.block
            steps = (
                share and max(block, round(abs(share) * count)) * (1 if share > 0 else -1)
                for share, count in ((down, view.rows), (right, view.columns))
            )
            self.follow = None
            self.camera.pan(*map(int, steps))

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        offset = event.get_content_offset(self)
        view, border = self.camera.view, int(self._frame_of is not None)
        return view.cell_at(offset.x - border, offset.y - border) if offset is not None and view else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (pointed := (self._cell_under(event), event.button)) != self._pointed:
            self._pointed = pointed
            self.post_message(self.Pointed(self, *pointed))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.post_message(self.Pointed(self, self._cell_under(event), event.button, pressed=True))

    def on_leave(self) -> None:
        self._pointed = None
        self.post_message(self.Pointed(self, None, 0))

    @on(events.MouseScrollDown)
    @on(events.MouseScrollUp)
    def _wheel(self, event: events.MouseEvent) -> None:
        share = (1 if isinstance(event, events.MouseScrollDown) else -1) / WHEEL_SHARE
        self.pan(*((0, share) if event.shift else (share, 0)))
        self.post_message(self.Pointed(self, None, 0))
