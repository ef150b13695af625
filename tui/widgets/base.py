"""What every full screen shares: one table of actions for keys, help and the palette, and a frame clock."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from textual.binding import Binding
from textual.screen import Screen

from engine.errors import InputError
from tui.draw.lines import BOLD, Line, Span, fitting
from tui.palette import Palette
from tui.widgets.clock import FrameClock
from tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from tui.app import GridApp


Saver = Callable[[], Awaitable[bool]]


class Action(NamedTuple):
    keys: str  # as Textual names them, between commas
    shown: str  # how help writes the keys; empty to leave the action out of help
    title: str
    run: Callable[[Any], object]  # is given the screen
    group: str = "Keys"
    listed: bool = True  # in the palette


def key_hints(hints: Sequence[tuple[str, str]], palette: Palette, width: int) -> Line:
    """As many as fit, from the first."""
    parts = [[Span(key, palette.accent, flags=BOLD), Span(f" {what}", palette.muted)] for key, what in hints]
    return [Span(" "), *fitting(parts, width - 1)]


class GameScreen(Screen[None]):
    """Keys only change the state and wake the clock. All drawing is done once a frame, so a held key cannot queue."""

    ACTIONS: ClassVar[Sequence[Action]] = ()
    HELP: ClassVar[str] = ""

    app: "GridApp"

    def __init__(self) -> None:
        super().__init__()
        self._clock: FrameClock | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._sheets: list[Sheet] = []
        for index, action in enumerate(self.ACTIONS):
            for key in filter(None, action.keys.split(",")):
                self._bindings.key_to_bindings[key] = [Binding(key, f"perform({index})", action.title, show=False)]

    def advance(self) -> bool:
        """Move the screen's state on for a frame. True while it will go on changing by itself."""
        return False

    def is_hurried(self) -> bool:
        """Whether `work` should be called between frames."""
        return False

    def work(self) -> None:
        """A few milliseconds of whatever is being hurried."""

    def has_more_to_draw(self) -> bool:
        """Asked after drawing, for answers that the painters are still waiting for."""
        return False

    def unsaved_work(self) -> str | None:
        """What would be lost by leaving."""
        return None

    def saver(self) -> Saver | None:
        """How to save that work, if it can be. It is run in a worker, and answers whether it saved."""
        return None

    def wake(self) -> None:
        if self._clock:
            self._clock.wake()

    def expect_key(self) -> None:
        if self._clock:
            self._clock.give_way()

    def wake_at(self, seconds: float | None) -> None:
        """Have one frame drawn after this long, in place of any such frame asked for earlier."""
        if self._alarm:
            self._alarm.cancel()
        self._alarm = (
            None
            if seconds is None or seconds == math.inf
            else asyncio.get_running_loop().call_later(seconds, self.wake)
        )

    def on_mount(self) -> None:
        self._sheets = list(self.query(Sheet))
        self._clock = FrameClock(self.frame, self.work, lambda: self.is_active and self.is_hurried(), self.call_later)
        self.wake()

    def on_screen_resume(self) -> None:
        self.wake()

    def frame(self) -> bool:
        """True if more are needed."""
        if self._clock is None or not self.is_running:
            return False
        moving = self.is_active and self.advance()
        for sheet in self._sheets:
            sheet.redraw()
        self.app.update_copies()
        return self.has_more_to_draw() or moving

    async def action_perform(self, index: int) -> None:
        try:
            if inspect.iscoroutine(result := self.ACTIONS[index].run(self)):
                await result
        except InputError as error:
            self.app.complain(error)
        self.wake()
