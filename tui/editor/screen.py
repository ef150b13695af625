"""The editor's screen. Keys change the easel; each frame draws it, with the latest best policy."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from engine.errors import InputError
from tui.board.scene import Scene
from tui.draw.lines import Line
from tui.editor import leaving, panels, picture
from tui.editor.actions import ACTIONS, HELP
from tui.editor.brushes import Brushes
from tui.editor.canvas import Canvas
from tui.editor.document import Document
from tui.editor.easel import Easel
from tui.editor.preview import Preview, Solved
from tui.palette import Palette
from tui.play.arrangement import FRAMED_FROM
from tui.session.later import in_background
from tui.widgets.base import GameScreen, Saver
from tui.widgets.board import Board
from tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from tui.play.screen import PlayScreen

TITLES = {"#tiles": ("Tiles", "t change  a add"), "#rules": ("Rules", "s change"), "#keys": ("Keys", "? all")}


class EditorScreen(GameScreen):
    ACTIONS = ACTIONS
    HELP = HELP

    def __init__(self, document: Document, played: "PlayScreen | None" = None) -> None:
        """`played` is the board below, which keeps the document from one visit to the next."""
        super().__init__()
        self.played, self.session = played, played.session if played else None
        self.document = document
        self.easel, self.first_level = Easel(self.document.draft), self.document.draft.level
        self.preview = Preview(lambda: self.call_later(self.frame))
        self.canvas = Canvas(self._scene, id="canvas")
        self.overlay, self.notice = picture.OVERLAYS[0], ""
        self._picture = picture.scene_of(self.easel.level, None, self.overlay)
        self._pictured: tuple[Solved | None, str] = None, self.overlay
        self._is_busy = False

    def compose(self) -> ComposeResult:
        easel, preview = self.easel, self.preview
        yield Sheet(lambda palette, width, _: [panels.header(self.document, palette, width)], classes="bar")
        yield Brushes(easel, self.wake, listed=False, id="brushes")
        with Horizontal():
            yield self.canvas.add_class("panel")
            with Vertical(id="side"):
                yield Brushes(easel, self.wake, listed=True, id="tiles").add_class("panel")
                rules = Sheet(
                    lambda palette, width, _: panels.rule_lines(easel.level, preview, palette, width), id="rules"
                )
                yield rules.add_class("panel")
                yield Sheet(panels.key_lines, id="keys", classes="panel")
        yield Sheet(self._caption, id="caption")
        yield Sheet(lambda *room: panels.messages(self.notice, easel, preview, *room), id="messages")
        yield Sheet(lambda palette, width, _: [panels.hints(easel, palette, width)], classes="bar")

    def on_mount(self) -> None:
        if self.app.edit_copies.has_edits_to(self.document.file.path):
            self.notice = "Earlier edits to this file were never saved. The menu offers them."
        for name, (title, keys) in TITLES.items():
            panel = self.query_one(name)
            panel.border_title, panel.border_subtitle = Content(title), Content(keys)
        self.on_resize()
        # The fill key should not wait for its library.
        self.call_after_refresh(in_background, partial(import_module, "scipy.ndimage"))

    def on_resize(self) -> None:
        width, height = self.app.size
        self.set_class(width < FRAMED_FROM[0] or height < FRAMED_FROM[1], "bare")
        self.wake()

    def unsaved_work(self) -> str | None:
        return self.document.loss

    def saver(self) -> Saver:
        return partial(leaving.save, self)

    def begin(self, task: Callable[["EditorScreen"], Awaitable[object]]) -> None:
        """Start something that waits for answers or for a thread. There is one at a time."""

        async def run() -> None:
            try:
                await task(self)
            except InputError as error:
                self.app.complain(error)
            self._is_busy = False
            self.wake()

        if self.is_active and not self._is_busy:
            self._is_busy = True
            self.easel.put_down_tools()
            # The app's worker, since the task may close this screen.
            self.app.run_worker(run())

    async def action_perform(self, index: int) -> None:
        self.notice = ""
        self.app.clear_notifications()
        await super().action_perform(index)
        self.preview.begin(self.easel.level, self.app.clock())

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.cell and not self.easel.pen:
            self.canvas.follow = None  # scrolling would move the grid from under the mouse
        if event.pressed:
            self.notice = ""
        self.easel.point(event.cell, event.button, event.pressed)
        self.preview.begin(self.easel.level, self.app.clock())
        self.wake()

    # A frame

    def advance(self) -> bool:
        level, preview, now = self.easel.level, self.preview, self.app.clock()
        is_waiting = preview.update(level, now)
        self.wake_at(None if preview.warnings_due is None else preview.warnings_due - now)
        solved = preview.answer if isinstance(preview.answer, Solved) else None
        pictured, overlay = self._pictured
        if level is not self._picture.world.level or solved is not pictured or overlay != self.overlay:
            self._picture, self._pictured = picture.scene_of(level, solved, self.overlay), (solved, self.overlay)
        self.canvas.fit(level)
        return is_waiting

    def frame(self) -> bool:
        more = super().frame()
        self._set_title()
        return more

    def _set_title(self) -> None:
        view, level, title = self.canvas.camera.view, self.easel.level, "Board"
        if view and (view.rows, view.columns) != (level.rows, level.columns):
            bottom, right = view.top + view.rows - 1, view.left + view.columns - 1
            title = f"Board: rows {view.top} to {bottom}, columns {view.left} to {right}"
        if self.canvas.border_title != title:
            self.canvas.border_title = Content(title)

    def _scene(self, palette: Palette) -> Scene:
        easel, view = self.easel, self.canvas.camera.view
        tints = [picture.marked_out(easel.corner, easel.cursor, view, palette.accent)] if easel.corner and view else []
        return replace(self._picture, cursor=easel.cursor, tints=tints)

    def _caption(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        return [panels.caption(self.preview, self._picture, self.overlay, palette, width)]
