"""Why this number? One value's course over time and the updates that made it, each a jump away."""

from functools import partial

import numpy as np
from textual import events
from textual.app import ComposeResult

from engine.analysis.history import History, history_of
from engine.analysis.reference import ReferenceValues
from engine.level.level import Cell, place
from engine.run.run import Run
from engine.runtime.recording import FIRST_HALF, PLANNED, SECOND_HALF, TRACED
from engine.runtime.records import Update
from engine.wording import counted, fitted
from engine.world.world import World
from tui.render.colour import ink_on
from tui.render.lines import BOLD, REVERSE, Line, Span, joined, padded
from tui.render.palette import Palette
from tui.render.plot import Series, held, plot
from tui.session.background import off_thread
from tui.widgets.canvas import Canvas
from tui.widgets.dialogs import Dialog
from tui.widgets.screen import start_latest

SOURCES = {TRACED: "by its trace", PLANNED: "planned", FIRST_HALF: "table 1", SECOND_HALF: "table 2"}
HEADING = f"{'step':>13} {'episode':>9} {'old':>7} {'target':>7} {'α':>5} {'new':>7}  from"


class Why(Dialog[int]):
    """Answers with the step to jump to."""

    BINDINGS = [
        ("left", "turn(-1)", "Previous action"),
        ("right,tab", "turn(1)", "Next action"),
        ("up", "move(-1)", "Later update"),
        ("down", "move(1)", "Earlier update"),
        ("pageup", "move(-10)", "Page up"),
        ("pagedown", "move(10)", "Page down"),
        ("enter", "jump", "Jump"),
        ("y", "close", "Close"),
    ]

    def __init__(self, run: Run, cell: Cell, reference: ReferenceValues | None) -> None:
        super().__init__(f"Why this number? Cell {place(cell)}")
        state = run.state
        self._run, self._cell, self._reference, self._at = run, cell, reference, int(state.world.state_at[cell])
        self._actions = [0] if state.settings.predicts else np.flatnonzero(state.world.allowed[self._at]).tolist()
        self._action = int(state.q[self._at].argmax())
        self._history: History | None = None
        self._row = self._first = self._list_top = 0
        self._page = Canvas(self._paint)

    def compose(self) -> ComposeResult:
        with self.box("←→ action  ↑↓ update  enter jump there  esc close"):
            yield self._page

    def on_mount(self) -> None:
        self.action_turn(0)

    def action_turn(self, direction: int) -> None:
        self._action = self._actions[(self._actions.index(self._action) + direction) % len(self._actions)]
        self._history, self._row = None, 0
        start_latest(self, partial(self._look_back, self._action))
        self._page.redraw()

    async def _look_back(self, action: int) -> None:
        def unwanted() -> bool:
            return action != self._action or not self.is_running

        fork = self._run.fork()
        self._history = await off_thread(lambda: history_of(fork, self._cell, action, unwanted))
        self._page.redraw()

    @property
    def _updates(self) -> list[tuple[World, Update]]:
        return self._history.updates[::-1] if self._history else []

    def action_move(self, rows: int) -> None:
        self._row = max(0, min(self._row + rows, len(self._updates) - 1))
        self._page.redraw()

    def action_jump(self) -> None:
        if self._updates:
            self.answer(self._updates[self._row][1].step)

    def on_click(self, event: events.Click) -> None:
        row = self._first + event.y - self._list_top
        if event.widget is self._page and self._first <= row < len(self._updates):
            self._row = row
            self.action_jump()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def _paint(self, palette: Palette, width: int, height: int) -> list[Line]:
        lines: list[Line] = [self._tabs(palette)]
        if self._history is None:
            return [*lines, [], [Span("Replaying the run…", palette.muted)]]
        updates = self._updates
        steps, values = np.array(self._history.course).reshape(-1, 2).T
        exact = float(self._reference.q[self._at, self._action]) if self._reference else None
        marker = updates[self._row][1].step if updates else None
        course = [Series(*held(steps, values, width), palette.updated)]
        tall = height - 2 if self._run.state.settings.plans else height // 2 - 1
        lines += plot(course, palette, width, tall, best=exact, best_name="exact", marker=marker, trim=False)
        if self._run.state.settings.plans:
            return [
                *lines,
                [Span("Every sweep updates it. Step back with b to see each one's working.", palette.muted)],
            ]
        if not updates:
            return [*lines, [], [Span("Never updated: this is still its initial value.", palette.muted)]]
        count = counted(len(updates), "update")
        lines += [
            [
                Span(
                    f"All {count}, latest first:"
                    if self._history.complete
                    else f"The latest {count}; jump to the last of them for more:",
                    palette.text,
                )
            ]
        ]
        lines += [[Span(HEADING, palette.muted)]]
        room, self._list_top = max(1, height - len(lines)), len(lines)
        self._first = max(min(self._first, self._row), self._row - room + 1)
        return lines + [
            self._line(*updates[row], row == self._row, palette, width)
            for row in range(self._first, min(len(updates), self._first + room))
        ]

    def _tabs(self, palette: Palette) -> Line:
        state, tabs = self._run.state, []
        for action in self._actions:
            name = (
                "V"
                if state.settings.predicts
                else state.world.actions[action].glyph
                + (f" {state.world.actions[action].name}" if len(self._actions) <= 4 else "")
            )
            text = f" {name} {fitted(state.q[self._at, action], 6 if len(self._actions) <= 4 else 5)} "
            chosen = Span(text, palette.updated, ink_on(palette.updated), BOLD | REVERSE)
            tabs.append([chosen if action == self._action else Span(text, palette.muted)])
        return joined(tabs, 0)

    def _line(self, world: World, update: Update, chosen: bool, palette: Palette, width: int) -> Line:
        old, target, new = (fitted(value, 7) for value in (update.old, update.target, update.new))
        ahead = "the end" if update.ahead_state == world.end else place(world.cell_of(update.ahead_state))
        source = SOURCES.get(update.kind) or f"r {fitted(update.rewards, 5)}, then {ahead}"
        numbers = f"{old:>7} {target:>7} {fitted(update.alpha, 5):>5} {new:>7}"
        text = f"{update.step:>13,} {update.episode:>9,} {numbers}  {source}"
        if chosen:
            return [
                Span(
                    padded([Span(text)], width)[0].text.ljust(width),
                    palette.accent,
                    ink_on(palette.accent),
                    BOLD | REVERSE,
                )
            ]
        return [Span(text, palette.text)]
