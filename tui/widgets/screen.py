"""What full screens share: a table of actions for keys, help and the palette; a frame clock; a bar at each end."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.dom import DOMNode
from textual.geometry import Size
from textual.screen import Screen

from engine import levels
from engine.actions import KING_MOVES, STRAIGHT_MOVES
from engine.level.reading import load_level
from tui.navigation import Navigator
from tui.panels.bars import key_hints
from tui.render.lines import Line, bold, gap, spread
from tui.render.palette import Palette
from tui.session.session import Opening
from tui.widgets.canvas import Canvas, screen_bar
from tui.widgets.clock import FrameClock

# The keys that steer. The diagonals are where a number pad has them.
MOVE_KEYS = dict(zip(("up", "right", "down", "left", "pageup", "pagedown", "end", "home"), KING_MOVES, strict=True))
# Up, right, down and left, for `arrow_keys`.
PAN_KEYS = ("K", "L", "J", "H")
LEAP_KEYS = ("left_curly_bracket", "greater_than_sign", "right_curly_bracket", "less_than_sign")
BRANDED_FROM = 110  # columns

Hints = Sequence[tuple[str, str]]


class KeyAction(NamedTuple):
    keys: str  # as Textual names them, between commas
    shown: str  # how help writes the keys; empty to leave the action out of help
    title: str
    run: Callable[[Any], object]  # is given the screen
    group: str = "Keys"
    listed: bool = True  # in the palette


def arrow_keys(
    prefix: str, shown: str, title: str, run: Callable[..., object], group: str, others: Sequence[str] = ("",) * 4
) -> list[KeyAction]:
    """Help lists the first for all four. `others` do the same, since Terminal.app sends few arrows with modifiers."""
    keys = (f"{prefix}{move.name},{other}".rstrip(",") for move, other in zip(STRAIGHT_MOVES, others, strict=True))
    return [
        KeyAction(key, "" if index else shown, title, partial(run, move=move), group, listed=False)
        for index, (key, move) in enumerate(zip(keys, STRAIGHT_MOVES, strict=True))
    ]


def bindings_of(actions: Sequence[KeyAction]) -> list[BindingType]:
    return [(one.keys, f"perform({index})") for index, one in enumerate(actions) if one.keys]


class GameScreen(Screen[None]):
    """Keys only change the state and wake the clock. All drawing is done once a frame, so a held key cannot queue."""

    ACTIONS: ClassVar[Sequence[KeyAction]] = ()
    HELP: ClassVar[str] = ""

    app: Navigator

    def __init__(self) -> None:
        super().__init__()
        self._clock: FrameClock | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._canvases: list[Canvas] = []
        self._has_task = False

    def __init_subclass__(cls) -> None:
        cls.BINDINGS = bindings_of(cls.ACTIONS)
        super().__init_subclass__()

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

    async def leave(self) -> None:
        await self.app.go_back(self)

    def begin(self, task: Callable[[], Awaitable[object]]) -> None:
        """Start something that waits for answers or for a thread. There is one at a time."""

        async def run() -> None:
            with self.app.showing_errors():
                await task()
            self._has_task = False
            self.wake()

        if not self._has_task:
            self._has_task = True
            self.app.run_worker(run())  # the app's worker, since the task may close this screen

    @on(events.ScreenResume)
    @on(events.Resize)
    def wake(self) -> None:
        if self._clock:
            self._clock.wake()

    def wake_at(self, seconds: float | None) -> None:
        """Have one frame drawn after this long, in place of any such frame asked for earlier."""
        if self._alarm:
            self._alarm.cancel()
        if seconds is not None and seconds != math.inf:
            self._alarm = asyncio.get_running_loop().call_later(seconds, self.wake)

    def on_mount(self) -> None:
        self._canvases = list(self.query(Canvas))
        self._clock = FrameClock(self.frame, self.work, lambda: self.is_active and self.is_hurried(), self.call_later)
        self.wake()

    def frame(self) -> bool:
        """True if more are needed."""
        if self._clock is None or not self.is_running:
            return False
        moving = self.is_active and self.advance()
        for canvas in self._canvases:
            canvas.redraw()
        self.app.update_copies()
        return self.has_more_to_draw() or moving

    async def action_perform(self, index: int) -> None:
        with self.app.showing_errors():
            if inspect.isawaitable(result := self.ACTIONS[index].run(self)):
                await result  # so a dialog is ready for the next key
        self.wake()


def start_latest(node: DOMNode, work: Callable[[], Coroutine[Any, Any, None]], group: str = "default") -> None:
    """Cancels earlier work of the group. It takes a function, as a coroutine cancelled before it began would warn."""
    node.run_worker(work, group=group, exclusive=True)  # type: ignore[arg-type]


class Page(GameScreen):
    ROOMY = Size(120, 36)

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        """The two ends of the top bar."""
        raise NotImplementedError

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def hints(self) -> Hints:
        raise NotImplementedError

    @property
    def is_roomy(self) -> bool:
        return self.app.size.width >= self.ROOMY.width and self.app.size.height >= self.ROOMY.height

    def effect_age(self, began: float) -> float:
        """In seconds. With reduced motion, every effect is long over."""
        return math.inf if self.app.reduced_motion else self.app.clock() - began

    def compose(self) -> ComposeResult:
        self.set_class(not self.is_roomy, "bare")
        yield screen_bar(self._header)
        yield from self.body()
        yield screen_bar(lambda *room: key_hints(self.hints(), *room))

    def on_resize(self) -> None:
        self.set_class(not self.is_roomy, "bare")

    def _header(self, palette: Palette, width: int) -> Line:
        left, right = self.heading(palette)
        brand = bold(" gridtui  " if width >= BRANDED_FROM else " ", palette.agent)
        return spread([brand, *left], [*right, gap(1)], width)

    async def play_freely(self) -> None:
        await self.app.open(Opening(load_level(levels.names()[0])))


SCROLL = KeyAction("", "↑↓", "Scroll", lambda _: None, listed=False)  # for help: the keys are the text's own
FREE_PLAY = KeyAction("f", "f", "Free play", Page.play_freely)
