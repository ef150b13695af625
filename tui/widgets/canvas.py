"""A widget that shows whatever lines its painter returns, and repaints only what changed."""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import repeat, zip_longest
from typing import Any

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.render.lines import BACKGROUND, BOLD, MUTED, REVERSE, TEXT, UNDERLINE, Line, Span, padded
from tui.render.palette import PALETTES, Palette
from tui.render.surface import Row

# Spans that a rationed canvas repaints in one frame. A large board in turbo can change five times as many.
RATION = 800
# While a run plays, what cannot be read at sixty frames a second is drawn this often.
SLOW_SECONDS = 0.1
# Most rows of a board come round again, as the agent moves on or the view scrolls.
STRIPS_KEPT = 512

Painter = Callable[[Palette, int, int], Sequence[Line]]


def style_of(ink: int, paper: int, flags: int, palette: Palette, background: int) -> Style:
    named = {BACKGROUND: background, TEXT: palette.text, MUTED: palette.muted}
    ink, paper = named.get(ink, ink), named.get(paper, paper)
    return Style(
        color=Color.from_rgb(*ink.to_bytes(3)),
        bgcolor=Color.from_rgb(*paper.to_bytes(3)),
        bold=bool(flags & BOLD) or None,
        reverse=bool(flags & REVERSE) or None,
        underline=bool(flags & UNDERLINE) or None,
    )


@lru_cache(maxsize=8)
def _styles_for(palette: Palette, background: int) -> Callable[[int, int, int], Style]:
    return lru_cache(maxsize=16384)(partial(style_of, palette=palette, background=background))


def slowed(painter: Painter, while_: Callable[[], bool]) -> Painter:
    """A painter that, while a condition holds, repeats its last picture for a moment."""
    lines: Sequence[Line] = []
    painted_for, stale_at = None, 0.0

    def paint(palette: Palette, width: int, height: int) -> Sequence[Line]:
        nonlocal lines, painted_for, stale_at
        if not while_() or time.monotonic() >= stale_at or painted_for != (palette, width, height):
            lines, painted_for = painter(palette, width, height), (palette, width, height)
            stale_at = time.monotonic() + SLOW_SECONDS
        return lines

    return paint


class Canvas(Widget):
    """Holds no state: the painter is asked again at each `redraw` and after a resize."""

    def __init__(self, painter: Painter, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._painter = painter
        self.lines: Sequence[Line] = []
        self.is_rationed = False  # whether a frame may leave some changed rows for the next
        self.is_stark = False
        self._next_row = 0
        self._painted_for: tuple[Palette, int] | None = None

    @property
    def palette(self) -> Palette:
        palette = PALETTES[self.app.theme]
        return palette.stark if self.is_stark else palette

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        (width, height), palette = self.size, self.palette
        if not (width and height):
            return
        lines = self._painter(palette, width, height)[:height]
        if self._painted_for != (palette, width):
            self.lines, self._painted_for = lines, (palette, width)
            self.refresh()
            return
        pairs: list[tuple[Line, Line]] = list(zip_longest(self.lines, lines, fillvalue=[]))
        changed = [y for y, (old, new) in enumerate(pairs) if old != new]
        if self.is_rationed and len(lines) == len(self.lines):
            changed = self._within_ration(changed, lines)
        self.lines = [new if y in changed else old for y, (old, new) in enumerate(pairs[: len(lines)])]
        if changed:
            # Whole rows, since cutting one short costs Textual more than sending all of it.
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def _within_ration(self, changed: list[int], lines: Sequence[Line]) -> list[int]:
        """The rows to repaint in this frame. They take turns, but the last row, a caption, never waits."""
        last = len(lines) - 1
        chosen, spans = [y for y in changed if y == last], 0
        for y in sorted(set(changed) - {last}, key=lambda y: (y - self._next_row) % len(lines)):
            if spans > RATION:
                self._next_row = y
                break
            chosen.append(y)
            spans += len(lines[y])
        return chosen

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no border or filter to add, Textual would only copy each strip, and so lose what it has cached."""
        if any(self.styles.gutter) or is_plain(self.app):
            return super().render_lines(crop)
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        palette, line = self.palette, self.lines[y] if y < len(self.lines) else []
        background = palette.bar if self.has_class("bar") else palette.background
        return _strip(line if isinstance(line, Row) else tuple(line), self.size.width, palette, background)


@lru_cache(maxsize=STRIPS_KEPT)
def _strip(line: Row | tuple[Span, ...], width: int, palette: Palette, background: int) -> Strip:
    is_whole = isinstance(line, Row) and line.width == width
    texts, *styles = line.runs if is_whole else zip(*padded(line, width), strict=True)  # type: ignore[union-attr]
    styled = zip(texts, map(_styles_for(palette, background), *styles), repeat(None))
    # Built as plain tuples, in half the time that their constructor takes.
    return Strip(list(map(tuple.__new__, repeat(Segment), styled)), width)


def is_plain(app: App[Any]) -> bool:
    """Whether there is no colour, or there are no block characters, to draw sprites with."""
    return app.no_color or app.has_class("ascii")


def rich_text(line: Line, palette: Palette) -> Text:
    """For Textual's own lists and tables, whose cursor shows through wherever a span has no paper."""
    text = Text(no_wrap=True)
    for words, ink, paper, flags in line:
        style = style_of(ink, paper, flags, palette, palette.background)
        text.append(words, Style(color=style.color, bold=style.bold) if paper == BACKGROUND else style)
    return text


def screen_bar(line_of: Callable[[Palette, int], Line]) -> Canvas:
    """One line across the top or the foot of a screen."""
    return Canvas(lambda palette, width, _: [line_of(palette, width)], classes="bar")


def panel(widget: Widget, title: str, subtitle: str = "") -> Widget:
    widget.border_title, widget.border_subtitle = Content(title), Content(subtitle)
    return widget.add_class("panel")


def set_title(widget: Widget, title: str) -> None:
    if widget.border_title != title:
        widget.border_title = Content(title)
