"""The play screen. On each frame it advances the session and has every panel drawn from it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content

from engine.level import place
from tui.board.scene import Scene
from tui.draw.lines import Line
from tui.palette import Palette
from tui.play import bars, curves, footnote
from tui.play.actions import ACTIONS, HELP
from tui.play.arrangement import FOOTNOTE_ROWS, Arrangement, arrange, styles_of, update_rows
from tui.play.caption import caption, rival_caption
from tui.play.inspector import inspector_line, inspector_lines
from tui.play.overlays import Overlays, scene_of
from tui.play.pointer import Pointer
from tui.play.timeline import Timeline
from tui.play.update_panel import update_lines
from tui.play.watching import watch_level
from tui.session.insights import QUICK_STATES
from tui.session.session import Session
from tui.widgets.base import GameScreen, Saver
from tui.widgets.board import Board
from tui.widgets.sheet import Sheet, slowed
from tui.widgets.workers import start_latest

if TYPE_CHECKING:
    from tui.editor.document import Document

# While a run plays, what cannot be read at sixty frames a second is drawn this often.
SLOW_SECONDS = 0.1


class PlayScreen(GameScreen):
    ACTIONS = ACTIONS
    HELP = HELP

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.overlays, self.pointer = (
            session,
            Overlays(curve=curves.most_telling(session.lane.state)),
            Pointer(),
        )
        self.driving = False
        self.edits: Document | None = None  # the level, as the editor left it
        self.boards = [Board(partial(self._scene, index), partial(self._caption, index)) for index in range(2)]
        self._arranged: tuple[object, ...] = ()
        self._arrangement = Arrangement(False, "none", 0, False)
        self._shown = False

    def compose(self) -> ComposeResult:
        session, slow = self.session, partial(slowed, seconds=SLOW_SECONDS)
        yield Sheet(
            lambda palette, width, _: [bars.header(session, self.driving, palette, width)], classes="bar", id="header"
        )
        with Container(id="stage"):
            yield Container(*(board.add_class("panel") for board in self.boards), id="boards")
            with Container(id="panels"):
                yield Sheet(slow(self._curve, lambda: session.is_busy), id="curve", classes="panel")
                yield Sheet(slow(self._inspector, lambda: self.session.is_blurred), id="inspector", classes="panel")
        yield Sheet(self._footnote, id="footnote")
        yield Sheet(slow(self._update, lambda: self.session.is_blurred), id="update", classes="panel")
        with Horizontal(id="strip"):
            yield Timeline(session, self.wake)
            yield Sheet(slow(self._spark, lambda: session.is_busy), id="spark")
        yield Sheet(
            lambda palette, width, _: [bars.status(session, self.driving, palette, width)], classes="bar", id="status"
        )

    def on_mount(self) -> None:
        self._arrange()
        self.call_after_refresh(self._settle_in)

    def _settle_in(self) -> None:
        """Work that must not delay the first frame."""
        self._shown = True
        self.watch_file()
        self.wake()

    def watch_file(self) -> None:
        start_latest(self, partial(watch_level, self.session, self.wake), "watch")

    def unsaved_work(self) -> str | None:
        return self.edits.loss if self.edits else None

    def saver(self) -> Saver | None:
        from tui.editor.opening import save_edits

        return partial(save_edits, self) if self.edits else None

    def on_resize(self) -> None:
        self._arrange()
        self.wake()

    def on_screen_resume(self) -> None:
        self.session.now = self.session.clock()

    # A frame

    def advance(self) -> bool:
        session = self.session
        session.tick()
        self.driving &= not session.playing and not session.lane.state.settings.plans
        self.pointer.keep_within(session.world.level)
        self._arrange()
        self._set_titles()
        self._share_rows()
        for lane, board in zip(session.lanes, self.boards, strict=False):
            if self._shown:
                lane.warm_up()
            board.is_rationed, board.is_headed = session.is_blurred, len(session.lanes) > 1
            board.follow = self.pointer.to_follow(lane.state, session.is_blurred)
        ends = [notice.until for notice in (session.notice, session.about) if notice and notice.until > session.now]
        self.wake_at(min(ends) - session.now if ends else None)
        return session.is_busy or any(lane.effects.is_active(session.now) for lane in session.lanes)

    def is_hurried(self) -> bool:
        return self.session.is_hurried

    def work(self) -> None:
        self.session.tick()

    def has_more_to_draw(self) -> bool:
        return any([lane.insights.take_behind() for lane in self.session.lanes])  # noqa: C419 - each must be asked

    def _arrange(self) -> None:
        session, size = self.session, self.app.size
        if (key := (session.world, len(session.lanes), size)) == self._arranged:
            return
        self._arranged = key
        plan = self._arrangement = arrange(session.world.level, len(session.lanes), *size)
        self.set_class(not plan.framed, "bare")
        self.boards[1].display = len(session.lanes) > 1
        self.query_one("#panels").display = plan.panels != "none"
        self.query_one("#spark").display = plan.panels == "none"
        for name, styles in styles_of(plan, session.world.actions, size.width).items():
            self.query_one(name).set_styles(styles)

    def _share_rows(self) -> None:
        """An explanation that needs the room takes that of the equation, while no one can be reading that."""
        session, note, update = self.session, self.query_one("#footnote"), self.query_one("#update")
        needed = len(footnote.packed(self._messages(self.boards[0].palette), self.size.width, 100))
        is_idle = session.is_blurred or (session.is_over and not session.is_busy)
        is_covering = is_idle and needed > FOOTNOTE_ROWS and footnote.is_explaining(session)
        rows = FOOTNOTE_ROWS + is_covering * update_rows(self._arrangement)
        if (note.size.height, update.display) != (rows, not is_covering):
            note.styles.height, update.display = rows, not is_covering

    def _set_titles(self) -> None:
        session = self.session
        titles = {
            self.query_one("#curve"): curves.TITLES[curves.kind_shown(session.lanes, self.overlays.curve)],
            self.query_one("#inspector"): f"Cell {place(self.pointer.inspected(session.lane.state))}",
            self.query_one("#update"): "Last sweep" if session.lane.state.settings.plans else "Last update",
        }
        for index, (lane, board) in enumerate(zip(session.lanes, self.boards, strict=False)):
            titles[board] = bars.name_of(lane, session.lanes) if len(session.lanes) > 1 else "Board"
            if board.has_class("chosen") != (chosen := len(session.lanes) > 1 and index == session.focus):
                board.set_class(chosen, "chosen")
        for widget, title in titles.items():
            if widget.border_title != title:
                widget.border_title = Content(title)

    # Painters

    def _scene(self, index: int, palette: Palette) -> Scene | None:
        if index >= len(self.session.lanes):
            return None
        time = None if self.app.reduced_motion else self.session.now
        lane, blurred = self.session.lanes[index], self.session.is_blurred
        return scene_of(lane, self.overlays, palette, time, self.pointer.cell, blurred, lingers=not self.driving)

    def _caption(self, index: int, scene: Scene | None, palette: Palette, width: int) -> Sequence[Line]:
        session = self.session
        if scene is not None and len(session.lanes) > 1:
            return [rival_caption(session, index, palette, width)]
        return (
            [caption(session.lane, scene, self.overlays, palette, width)] if scene and self._arrangement.framed else []
        )

    def _messages(self, palette: Palette) -> list[Line]:
        session, said = self.session, list(footnote.urgent(self.session, palette))
        if self.pointer.cell is not None and self._arrangement.panels == "none":
            said.append(inspector_line(session.lane, self.pointer.cell, palette, self.size.width - 2))
        return [*said, *footnote.remarks(session, self.overlays, palette)]

    def _footnote(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        session, plan, scene = self.session, self._arrangement, self.boards[0].scene
        lines = footnote.packed(self._messages(palette), width, height)
        if not plan.framed and len(session.lanes) == 1 and scene and len(lines) < height:
            lines.insert(0, caption(session.lane, scene, self.overlays, palette, width))
        return lines

    def _update(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        return update_lines(self.session.lane, self.pointer.cell, palette, width, height)

    def _curve(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        lanes = self.session.lanes
        return curves.curve_lines(
            lanes, curves.kind_shown(lanes, self.overlays.curve), palette, width, height, not self._arrangement.framed
        )

    def _spark(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        lanes = self.session.lanes
        return [curves.spark_line(lanes, curves.kind_shown(lanes, self.overlays.curve), palette, width)]

    def _inspector(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        lane = self.session.lane
        wanted = self.overlays.needs_truth or lane.state.world.states <= QUICK_STATES
        cell = self.pointer.inspected(lane.state)
        return inspector_lines(
            lane,
            cell,
            lane.insights.truth(lane.state) if wanted else None,
            palette,
            width,
            not self._arrangement.framed,
        )

    # The mouse

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.pressed:
            self.session.focus = min(self.boards.index(event.board), len(self.session.lanes) - 1)
            self.pointer.choose(event.cell)
        else:
            self.pointer.hovered = event.cell
        self.wake()

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.pointer.let_go()

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.pointer.let_go()
