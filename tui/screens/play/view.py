"""The play screen's panels: where each goes, what it shows, and which cell is pointed at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical

from engine.actions import Action
from engine.level.level import Cell, Level, place
from engine.run.state import LearnerState
from tui.navigation import Navigator
from tui.panels import bars, curves
from tui.panels.bars import timeline
from tui.panels.frames import frame_of
from tui.panels.inspector import inspector_line, inspector_lines
from tui.panels.overlays import Overlays, scene_of
from tui.panels.poster import poster_lines
from tui.panels.update import update_lines
from tui.render.board.frame import Frame
from tui.render.board.scene import Scene
from tui.render.lines import Line, Span, gap, indented, muted, packed, spread
from tui.render.palette import Palette
from tui.reports.charts import most_telling, title_of
from tui.screens.play import footnote
from tui.screens.play.arrangement import FULL_TEXT, Arrangement, arrange
from tui.session.analysis import QUICK_STATES
from tui.session.session import Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, screen_bar, set_title, slowed

ROOMY_WIDTH = 120
# A narrower frame has no room for the settings, which then stand beside the timeline.
TITLE_WIDTH = 64


@dataclass
class Pointer:
    chosen: Cell | None = None  # by the arrow keys or a click
    hovered: Cell | None = None
    following: bool = True  # until the user pans away

    @property
    def cell(self) -> Cell | None:
        return self.hovered or self.chosen

    def inspected(self, state: LearnerState) -> Cell:
        """With no cursor, the cell that the latest move was made from."""
        if self.cell is not None:
            return self.cell
        if state.settings.plans:
            return state.world.cell_of(int(state.world.starts[0]))
        has_chosen = state.moved and not state.world.is_exit[state.moved.state]
        return state.world.cell_of(state.moved.state if state.moved and has_chosen else state.now.state)

    def to_follow(self, state: LearnerState, blurred: bool) -> Cell | None:
        if not self.following:
            return None
        return self.chosen or (None if blurred or state.settings.plans else state.world.cell_of(state.now.state))

    def choose(self, cell: Cell | None) -> None:
        """Choosing the chosen cell again, or none, puts the cursor away."""
        self.chosen, self.hovered = None if cell == self.chosen else cell, None
        self.following = self.chosen is None

    def move(self, state: LearnerState, down: int, right: int) -> None:
        level, (row, column) = state.world.level, self.inspected(state)
        self.chosen = min(max(row + down, 0), level.rows - 1), min(max(column + right, 0), level.columns - 1)
        self.hovered, self.following = None, True

    def put_away(self) -> None:
        self.chosen, self.hovered, self.following = None, None, True

    def keep_within(self, level: Level) -> None:
        if any(cell[0] >= level.rows or cell[1] >= level.columns for cell in (self.chosen, self.hovered) if cell):
            self.put_away()


class PlayView(Vertical):
    def __init__(self, session: Session, wake: Callable[[], None]) -> None:
        super().__init__()
        self.session, self._wake, state = session, wake, session.trainer.state
        self.overlays, self.pointer = Overlays(curve=most_telling(state.world, state.settings)), Pointer()
        self.boards = [Board(partial(self._scene, index), frame_of=partial(self._frame, index)) for index in range(2)]
        self.is_presenting = False
        self._curve = Canvas(slowed(self._curve_lines, lambda: session.is_busy), classes="panel")
        self._spark = Canvas(slowed(self._spark_lines, lambda: session.is_busy))
        self._inspector = Canvas(slowed(self._inspector_lines, lambda: session.is_blurred), id="inspector")
        self._update = slowed(self._update_lines, lambda: session.is_blurred)
        self._text = Canvas(self._text_lines)
        self._pace = Canvas(lambda palette, width, _: [bars.pace(session, palette, width)])
        self._strip = Horizontal(self._pace, Timeline(session, wake), self._spark, id="strip")
        self._status = screen_bar(partial(bars.status, session))
        self._boards = Container(*self.boards)
        self._panels = Container(self._curve, self._inspector.add_class("panel"))
        self._stage = Container(self._boards, self._panels)
        self._arranged: tuple[object, ...] = ()
        self._plan: Arrangement

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from (self._stage, self._text, self._strip, self._status)

    @property
    def inspected(self) -> Cell:
        return self.pointer.inspected(self.session.trainer.state)

    @property
    def curve_kind(self) -> str:
        """A planner plays no episodes, so its error is all that there is to plot."""
        return "error" if all(one.state.settings.plans for one in self.session.trainers) else self.overlays.curve

    def update(self) -> None:
        """Before each frame is drawn."""
        session = self.session
        self.pointer.keep_within(session.world.level)
        self._arrange()
        set_title(self._curve, title_of(self.curve_kind, session.trainer.state.settings))
        set_title(self._inspector, f"Cell {place(self.inspected)}")
        for trainer, board in zip(session.trainers, self.boards, strict=False):
            board.is_rationed = session.is_blurred
            board.follow = self.pointer.to_follow(trainer.state, session.is_blurred)

    def _arrange(self) -> None:
        session, size, is_presenting = self.session, self.app.size, self.is_presenting
        if (key := (session.world, len(session.trainers), size, is_presenting)) == self._arranged:
            return
        plan = arrange(session.world.level, len(session.trainers), size.width, size.height, is_presenting)
        self._arranged, self._plan = key, plan
        self.set_class(not plan.has_borders, "bare")
        self.boards[1].display = len(session.trainers) > 1
        self._strip.display = self._status.display = not is_presenting
        self._panels.display = plan.panels != "none"
        self._spark.display = plan.panels == "none" or (
            plan.panels == "side" and size.width - plan.panel_size < TITLE_WIDTH
        )
        self._boards.styles.layout = "vertical" if plan.stacked else "horizontal"
        self._spark.styles.width = "1fr" if plan.panels == "none" else "2fr"
        self._pace.styles.width = bars.ROOMY_PACE if size.width >= ROOMY_WIDTH else bars.BRIEF_PACE
        self._text.styles.height, self._text.is_stark = plan.text_rows, is_presenting
        for board in self.boards:
            board.has_foot, board.is_stark = plan.has_feet, is_presenting
        if plan.panels == "side":
            self._stage.styles.layout = "horizontal"
            self._panels.set_styles(layout="vertical", width=plan.panel_size, height="1fr")
            self._inspector.set_styles(width="1fr", height=session.world.action_count + 3 + 2 * plan.has_borders)
        else:
            self._stage.styles.layout = "vertical"
            self._panels.set_styles(layout="horizontal", width="1fr", height=plan.panel_size)
            self._inspector.set_styles(width=46 if size.width >= ROOMY_WIDTH else 34, height="1fr")

    # Looking about

    def next_values(self, direction: int) -> None:
        self.overlays.next_values(self.boards[0].scene, direction)

    def toggle_presenting(self) -> None:
        self.is_presenting = not self.is_presenting

    def move_cursor(self, move: Action) -> None:
        (down, right), stride = move.direction, self.boards[0].stride
        self.pointer.move(self.session.trainer.state, down * stride, right * stride)

    def pan(self, move: Action) -> None:
        self.pointer.following = False
        for board in self.boards:
            board.pan_toward(move)

    def zoom(self, steps: int) -> None:
        for trainer, board in zip(self.session.trainers, self.boards, strict=False):
            view = None if self.pointer.following else board.camera.view
            middle = view and (view.top + view.rows // 2, view.left + view.columns // 2)
            board.zoom_by(steps, middle or self.pointer.inspected(trainer.state))

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.pressed:
            self.session.focus = min(self.boards.index(event.board), len(self.session.trainers) - 1)
            self.pointer.choose(event.cell)
        else:
            self.pointer.hovered = event.cell
        self._wake()

    @on(events.MouseScrollDown)
    @on(events.MouseScrollUp)
    def _stop_following(self) -> None:
        self.pointer.following = False

    # What each panel shows

    def _scene(self, index: int, palette: Palette) -> Scene | None:
        session = self.session
        if index >= len(session.trainers):
            return None
        trainer, time = session.trainers[index], None if cast(Navigator, self.app).reduced_motion else session.now
        # At the end of a run the agent waits at the start, and leaves the goal and every number in view.
        is_past = session.is_blurred or (session.is_over and not session.is_moving)
        return scene_of(trainer, self.overlays, palette, time, self.pointer.cell, is_past, not session.is_driven)

    def _frame(self, index: int, scene: Scene, palette: Palette) -> Frame:
        return frame_of(self.session, index, scene, self.overlays, palette, self._plan.has_feet, self.is_presenting)

    def _text_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        session, said = self.session, list(footnote.urgent(self.session, palette))
        if self.is_presenting:
            lines = list(self._update(palette, width, height))
            return [*packed(said, width, 1), *lines[1:]] if said else lines
        if self.pointer.cell is not None and self._plan.panels == "none":
            said.append(inspector_line(session.trainer.state, self.pointer.cell, palette, width - 2))
        said += footnote.remarks(session, self.overlays, palette)
        legend = self.boards[0].legend(palette)
        return footnote.shared_out(session, said, legend, self._update(palette, width, height), width, height)

    def _update_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        trainer = self.session.trainer
        if self.is_presenting:
            return poster_lines(trainer, palette, width, height)
        if height < FULL_TEXT:
            return indented(update_lines(trainer, self.pointer.cell, palette, width - 1, 3))
        title = " Last sweep " if trainer.state.settings.plans else " Last update "
        rule = [Span("──", palette.frame), muted(title), Span("─" * (width - len(title) - 2), palette.frame)]
        return [rule, *indented(update_lines(trainer, self.pointer.cell, palette, width - 2, 4))]

    def _curve_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        return curves.curve_lines(
            self.session.trainers, self.curve_kind, palette, width, height, not self._plan.has_borders
        )

    def _spark_lines(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        if self._plan.panels != "none":
            state = self.session.trainer.state
            line = bars.settings_line(state.settings, state.now.epsilon, palette.text, width=width - 2, is_named=False)
            return [spread([], [*line, gap(1)], width)]
        return [curves.spark_line(self.session.trainers, self.curve_kind, palette, width)]

    def _inspector_lines(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        state, analysis = self.session.trainer.state, self.session.trainer.analysis
        wanted = self.overlays.needs_reference or state.world.states <= QUICK_STATES
        reference = analysis.reference(state) if wanted else None
        return inspector_lines(state, self.inspected, reference, palette, width, not self._plan.has_borders)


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
