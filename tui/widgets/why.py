"""Why this number? One value's course over time and the updates that made it, each a jump away."""

import asyncio
from functools import partial

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import DataTable, Static, Tab, Tabs

from engine.analysis.history import History, history_of
from engine.analysis.reference import ReferenceValues
from engine.events import CAUGHT, TOOK, WARPED
from engine.level.level import Cell, place
from engine.run.run import Run
from engine.runtime.recording import FIRST_HALF, PLANNED, SECOND_HALF, SPREAD, TRACED
from engine.runtime.records import Update
from engine.wording import counted, fitted, plain
from engine.world.world import World
from tui.panels.layers import agents_layer
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.render.plot import Series, held, plot
from tui.session.background import off_thread
from tui.widgets.canvas import Canvas
from tui.widgets.dialogs import Dialog
from tui.widgets.screen import start_latest

SOURCES = {TRACED: "by its trace", PLANNED: "planned", FIRST_HALF: "table 1", SECOND_HALF: "table 2"}
DEEDS = {CAUGHT: "caught:", TOOK: "took, then", WARPED: "jumped to"}
COLUMNS = {"step": 12, "episode": 8, "old": 7, "target": 7, "α": 5, "new": 7}  # and their widths
ROWS_AT_ONCE = 30


class Why(Dialog[int]):
    """Answers with the step to jump to."""

    AUTO_FOCUS = "DataTable"
    BINDINGS = [
        Binding("left", "turn(-1)", priority=True),
        Binding("right,tab", "turn(1)", priority=True),
        ("y", "dismiss"),
    ]

    def __init__(self, run: Run, cell: Cell, reference: ReferenceValues | None, layer: int | None = None) -> None:
        """By default, in the agent's layer."""
        state = run.state
        at = state.world.state_of(cell, agents_layer(state) if layer is None else layer)
        super().__init__(f"Why this number? Cell {state.world.describe(at)}")
        self._run, self._reference, self._at = run, reference, at
        self._actions = [0] if state.settings.predicts else np.flatnonzero(state.world.allowed[self._at]).tolist()
        self._action = int(state.q[self._at].argmax())
        self._history: History | None = None
        self._tabs = Tabs(*map(self._tab, self._actions), active=f"action{self._action}")
        self._tabs.can_focus = False
        self._plot, self._caption = Canvas(self._course), Static()
        self._table: DataTable[Text] = DataTable(cursor_type="row", cell_padding=0)

    def _tab(self, action: int) -> Tab:
        state, is_few = self._run.state, len(self._actions) <= 4
        move = state.world.actions[action]
        name = "V" if state.settings.predicts else f"{move.glyph} {move.name}" if is_few else move.glyph
        return Tab(Content(f"{name} {fitted(state.q[self._at, action], 6 if is_few else 5)}"), id=f"action{action}")

    def compose(self) -> ComposeResult:
        for name, width in COLUMNS.items():
            self._table.add_column(Text(name, justify="right"), width=width + 1)
        self._table.add_column("  from", width=26)
        self._table.display = not self._run.state.settings.plans
        with self.box("←→ action  ↑↓ update  enter jump there  esc close"):
            yield from (self._tabs, self._plot, self._caption, self._table)

    def action_turn(self, direction: int) -> None:
        self._tabs.action_next_tab() if direction > 0 else self._tabs.action_previous_tab()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        self._action, self._history = int(str(event.tab.id).removeprefix("action")), None
        self._table.clear()
        self._caption.update("Replaying the run…", layout=False)
        self._plot.redraw()
        start_latest(self, partial(self._look_back, self._action))

    async def _look_back(self, action: int) -> None:
        def unwanted() -> bool:
            return action != self._action or not self.is_running

        fork = self._run.fork()
        history = self._history = await off_thread(lambda: history_of(fork, self._at, action, unwanted))
        self._caption.update(self._caption_for(history), layout=False)
        self._plot.redraw()
        for row, (world, update) in enumerate(reversed(history.updates), 1):
            self._table.add_row(*_cells(world, update))
            if row % ROWS_AT_ONCE == 0:
                await asyncio.sleep(0.01)  # adding them all at once would hold up the first page, and the keys

    def _caption_for(self, history: History) -> str:
        count = counted(len(history.updates), "update")
        if self._run.state.settings.plans:
            return "Every sweep updates it. Step back with b to see each one's working."
        if not history.updates:
            return "Never updated: this is still its initial value."
        if shared := sum(update.kind == SPREAD for _, update in history.updates):
            among = (
                f"its {len(history.updates):,} changes"
                if history.complete
                else f"its last {len(history.updates):,} changes"
            )
            return f"In {shared:,} of {among}, it moved because a neighbour was updated:"
        if history.complete:
            return f"All {count}, latest first:"
        return f"The latest {count}; jump to the last of them for more:"

    @property
    def _step(self) -> int | None:
        """Of the update under the cursor."""
        updates = self._history.updates if self._history else ()
        return updates[-1 - self._table.cursor_row][1].step if updates else None

    def on_data_table_row_highlighted(self) -> None:
        self._plot.redraw()

    def on_data_table_row_selected(self) -> None:
        if self._step is not None:
            self.answer(self._step)

    def _course(self, palette: Palette, width: int, height: int) -> list[Line]:
        if self._history is None:
            return []
        steps, values = np.array(self._history.course).reshape(-1, 2).T
        exact = float(self._reference.q[self._at, self._action]) if self._reference else None
        course = [Series(*held(steps, values, width), palette.updated)]
        return plot(course, palette, width, height, best=exact, best_name="exact", marker=self._step, trim=False)


def _cells(world: World, update: Update) -> list[Text]:
    ahead = "the end" if update.ahead_state == world.end else place(world.cell_of(update.ahead_state))
    deed = next((words for event, words in DEEDS.items() if update.events & event and update.span == 1), "then")
    source = SOURCES.get(update.kind) or f"r {fitted(update.rewards, 5)}, {deed} {ahead}"
    if update.kind == SPREAD:
        source = f"{plain(100 * update.trace, 2)}% of {place(world.cell_of(update.state))}'s update"
    values = fitted(update.old, 7), fitted(update.target, 7), fitted(update.alpha, 5), fitted(update.new, 7)
    numbers = f"{update.step:,}", f"{update.episode:,}", *values
    return [*(Text(number, justify="right") for number in numbers), Text(f"  {source}")]
