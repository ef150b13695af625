"""The editor's screen. Keys change the tools; each frame draws it, with the latest best policy."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.widgets import OptionList

from engine.actions import Action
from engine.errors import InputError, printable
from engine.level.editing import flooded
from engine.level.level import Level
from engine.world.building import playable_world
from engine.world.world import World
from tui.panels.layers import next_on_route
from tui.panels.overlays import cycled
from tui.render.board.scene import Scene
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.screens.editor import forms, panels
from tui.screens.editor.board import OVERLAYS, EditorBoard, marked_out, scene_of
from tui.screens.editor.brushes import NUMBERED, BrushList, BrushRow
from tui.screens.editor.preview import PolicyPreview, Solved
from tui.screens.editor.tools import DrawingTools
from tui.session.background import in_background, off_thread
from tui.session.document import Document, as_typed
from tui.session.session import Opening, Session
from tui.widgets import saving
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel, set_title
from tui.widgets.screen import LEAP_KEYS, PAN_KEYS, Hints, KeyAction, Page, arrow_keys

LEAP = 10
PAINT, LEVEL, LOOK, FILE = "Paint", "The level", "Look", "Play and save"


def _pick(brush: int, screen: "EditorScreen") -> None:
    screen.tools.choose(brush)


class EditorScreen(Page):
    ROOMY = Size(90, 30)
    ACTIONS = (
        *arrow_keys("", "arrows", "Move the cursor", lambda s, move: s.move_cursor(move, 1), PAINT),
        *arrow_keys(
            "ctrl+",
            "ctrl+↑",
            "Move ten cells (or < > { })",
            lambda s, move: s.move_cursor(move, LEAP),
            PAINT,
            LEAP_KEYS,
        ),
        KeyAction("", "1-9", "Pick a brush", lambda _: None, PAINT, listed=False),
        *(KeyAction(str(at + 1), "", "Pick a brush", partial(_pick, at)) for at in range(NUMBERED)),
        KeyAction("tab", "tab", "Next brush", lambda s: s.tools.next_brush(1), PAINT),
        KeyAction("shift+tab", "", "Previous brush", lambda s: s.tools.next_brush(-1), PAINT),
        KeyAction("space,enter", "space", "Paint", lambda s: s.tools.dab(), PAINT),
        KeyAction("x,delete,backspace", "x", "Erase", lambda s: s.tools.dab(erases=True), PAINT),
        KeyAction("d", "d", "Draw while moving, or stop", lambda s: s.tools.toggle_pen(), PAINT),
        KeyAction("r", "r", "Rectangle, corner to corner", lambda s: s.tools.rectangle(), PAINT),
        KeyAction("f", "f", "Fill", lambda s: s.tools.fill(), PAINT),
        KeyAction("c", "c", "Connect a portal or a door", lambda s: s.tools.link(), PAINT),
        KeyAction("u,ctrl+z", "u", "Undo", lambda s: s.undo(), PAINT),
        KeyAction("U,ctrl+y", "U", "Redo", lambda s: s.redo(), PAINT),
        KeyAction("s", "s", "Rules", lambda s: s.app.push_screen(forms.rules(s.tools)), LEVEL),
        KeyAction("t", "t", "Change the brush's tile", lambda s: s.app.push_screen(forms.tile(s.tools)), LEVEL),
        KeyAction("a", "a", "Add a tile", lambda s: s.app.push_screen(forms.new_tile(s.tools)), LEVEL),
        KeyAction("w", "w", "Column's wind: more up", lambda s: s.tools.blow(1), LEVEL),
        KeyAction("W", "W", "Column's wind: more down", lambda s: s.tools.blow(-1), LEVEL),
        KeyAction("R", "R", "Resize", lambda s: s.app.push_screen(forms.size(s.tools)), LEVEL),
        KeyAction("n", "n", "Name and about", lambda s: s.app.push_screen(forms.naming(s.tools)), LEVEL),
        KeyAction("p", "p", "Play the level", lambda s: s.begin(s.play), FILE),
        KeyAction("S,ctrl+s", "S", "Save", lambda s: s.begin(s.save), FILE),
        KeyAction("A", "A", "Save as…", lambda s: s.begin(lambda: s.save(ask_name=True)), FILE),
        KeyAction("escape", "Esc", "Back", lambda s: s.back(), FILE),
        KeyAction("v", "v", "Values, Q-values or none", lambda s: s.next_overlay(), LOOK),
        KeyAction("l", "l", "The route's next layer", lambda s: s.next_layer(), LOOK),
        KeyAction("z", "z", "Zoom in", lambda s: s.zoom(1), LOOK),
        KeyAction("Z", "Z", "Zoom out", lambda s: s.zoom(-1), LOOK),
        *arrow_keys(
            "shift+", "shift+↑", "Pan (or HJKL, the wheel)", lambda s, move: s.board.pan_toward(move), LOOK, PAN_KEYS
        ),
    )
    HELP = """\
Mouse: drag to paint, and drag with the right button to erase. Click a tile in the palette to pick it.
Arrows: the exact best policy, solved again at every stroke. Gold ones are its path from the start.
From a board: Esc or p gives that run the edited level, saved or not. m comes back to your edits."""

    def __init__(self, document: Document, played: Session | None) -> None:
        """`played` is the session on the board below, which keeps the document from one visit to the next."""
        super().__init__()
        self.played = self.session = played
        self.document = document
        self.tools, self.first_level = DrawingTools(document.draft), document.draft.level
        self.preview = PolicyPreview(lambda: self.call_later(self.frame))
        self.board = EditorBoard(self._scene)
        self._brushes = BrushList()
        self.overlay, self.notice = OVERLAYS[0], ""
        self._picture = scene_of(self.tools.level, None, self.overlay)
        self.pinned: int | None = None
        self._pictured: tuple[Solved | None, object] = None, None

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        return panels.heading(self.document, palette, self.size.width)

    def hints(self) -> Hints:
        if self.tools.linking:
            return panels.LINK_KEYS
        return panels.PEN_KEYS if self.tools.pen else panels.RECTANGLE_KEYS if self.tools.corner else panels.KEYS

    def body(self) -> ComposeResult:
        tools, preview = self.tools, self.preview
        rules = Canvas(lambda _, width, __: panels.rule_lines(tools.level, preview, width), id="rules")
        yield BrushRow(tools, self.wake)
        with Horizontal():
            yield self.board.add_class("panel")
            with Vertical(id="side"):
                yield panel(self._brushes, "Tiles", "t change  a add")
                yield panel(rules, "Rules", "s change")
                yield panel(Canvas(panels.key_lines, id="keys"), "Keys", "? all")
        yield Canvas(lambda *room: panels.caption(preview, self._picture, self.overlay, *room), id="caption")
        yield Canvas(
            lambda *room: panels.messages(self.notice, tools, preview, self._picture.layer, *room), id="messages"
        )

    def on_mount(self) -> None:
        if self.app.copies.edits.has_edits_to(self.document.file.path):
            self.notice = "Earlier edits to this file were never saved. The menu offers them."
        # The fill key should not wait for its library.
        self.call_after_refresh(in_background, partial(flooded, Level(("S",)), (0, 0), "S"))

    # Keys

    def move_cursor(self, move: Action, cells: int) -> None:
        (down, right), stride = move.direction, cells * self.board.stride
        self.tools.move(down * stride, right * stride)
        self.board.follow = self.tools.cursor

    def zoom(self, steps: int) -> None:
        self.board.is_zoomed = True
        self.board.zoom_by(steps, self.tools.cursor)

    def next_overlay(self) -> None:
        self.overlay = cycled(OVERLAYS, self.overlay)

    def next_layer(self) -> None:
        self.pinned = next_on_route(self.preview.current.legs if self.preview.current else (), self.pinned)

    def undo(self) -> None:
        self.tools.put_down_tools()
        self.notice = "" if self.tools.draft.undo() else "Nothing to undo."

    def redo(self) -> None:
        self.tools.put_down_tools()
        self.notice = "" if self.tools.draft.redo() else "Nothing to redo."

    def back(self) -> None:
        if not self.tools.put_down_tools():
            self.begin(self._leave_with_edits)

    def begin(self, task: Callable[[], Awaitable[object]]) -> None:
        self.tools.put_down_tools()
        super().begin(task)

    async def save(self, ask_name: bool = False) -> None:
        document, sets = self.document, self.document.file.overrides.sets
        if await saving.save_level(self.app, document, ask_name):
            if self.played:
                self.played.file = document.file
            dropped = as_typed([one for one in sets if one not in document.file.overrides.sets])
            instead = f" The values shown are in it now, in place of {dropped}." if dropped else ""
            self.notice = printable(f"Saved {document.file.path}.{instead}")

    async def play(self) -> None:
        world = await self._world()
        if self.session:
            self.session.take_edits(self.document, world)
        else:
            self.session = await off_thread(partial(Session, Opening(self.document.file, world), self.app.clock))
        if self.session.has_jobs:
            self.session.playing = True  # `play` would call off the retraining
        else:
            self.session.play()
        if self.played:
            await self.leave()
        elif self.is_active:
            await self.app.play(self.session, from_editor=True)

    async def _leave_with_edits(self) -> None:
        """A board keeps the edits, so there is nothing to ask on the way back to one."""
        played, document = self.played, self.document
        if played is None and not await saving.may_leave(self.app, document):
            return
        # Merely looking must not take the board back from a file that was saved elsewhere meanwhile.
        if played and (document.is_changed or self.tools.level is not self.first_level or played.file is document.file):
            try:
                played.take_edits(document, await self._world())
            except InputError as error:
                played.say(f"{error.message} The board keeps its level, and m goes back to your edits.", "bad", 12)
        await self.leave()

    async def _world(self) -> World:
        """Of the draft as it is on return, whatever was painted during the wait."""
        while True:
            level, answer = self.tools.level, self.preview.answer
            if isinstance(answer, Solved) and answer.world.level is level:
                return answer.world
            try:
                world = await off_thread(partial(playable_world, level))
            except InputError as error:
                raise InputError(f"The edited level cannot be played: {error.message}.") from None
            if level is self.tools.level:
                return world

    async def action_perform(self, index: int) -> None:
        self.notice = ""
        self.app.clear_notifications()
        await super().action_perform(index)
        self.preview.begin(self.tools.level, self.app.clock())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.tools.choose(event.option_index)
        self.wake()

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.cell and not self.tools.pen:
            self.board.follow = None  # scrolling would move the grid from under the mouse
        if event.pressed:
            self.notice = ""
        with self.app.showing_errors():
            self.tools.point(event.cell, event.button, event.pressed)
        self.preview.begin(self.tools.level, self.app.clock())
        self.wake()

    # A frame

    def advance(self) -> bool:
        level, preview, now = self.tools.level, self.preview, self.app.clock()
        is_waiting = preview.update(level, now)
        self.wake_at(None if preview.warnings_due is None else preview.warnings_due - now)
        solved = preview.answer if isinstance(preview.answer, Solved) else None
        (pictured, shown), to_show = self._pictured, (self.overlay, self.pinned)
        if level is not self._picture.layer.level or solved is not pictured or shown != to_show:
            self._picture, self._pictured = scene_of(level, solved, *to_show), (solved, to_show)
        self.board.fit(level)
        self._brushes.show(self.tools, self._picture.layer.reward_of, self.board.palette)
        return is_waiting

    def frame(self) -> bool:
        more = super().frame()
        view, level, title = self.board.camera.view, self.tools.level, "Board"
        if view and (view.rows, view.columns) != (level.rows, level.columns):
            bottom, right = view.top + view.rows - 1, view.left + view.columns - 1
            title = f"Board: rows {view.top} to {bottom}, columns {view.left} to {right}"
        if self.preview.current and len(layers := self.preview.current.world.layers) > 1:
            title += printable(f", layer {self._picture.layer.number}: {layers.describe(self._picture.layer.number)}")
        set_title(self.board, title)
        return more

    def _scene(self, palette: Palette) -> Scene:
        tools, view = self.tools, self.board.camera.view
        corners = (
            (tools.corner, tools.cursor) if tools.corner else (tools.linking, tools.linking) if tools.linking else None
        )
        tints = [marked_out(*corners, view, palette.accent)] if corners and view else []
        return replace(self._picture, cursor=tools.cursor, tints=tints)
