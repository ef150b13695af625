"""A screen with a bar at each end, and panels when there is room."""

import math
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.geometry import Size

import levels
from engine.level.reading import load_level
from tui.panels.bars import key_hints
from tui.render.lines import Line, bold, gap, spread
from tui.render.palette import Palette
from tui.session.opening import Opening
from tui.widgets.canvas import screen_bar
from tui.widgets.screen import GameScreen, KeyAction

BRANDED_FROM = 110  # columns

Hints = Sequence[tuple[str, str]]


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
