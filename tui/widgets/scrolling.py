"""Text that scrolls, and the keys that scroll it."""

from collections.abc import Callable, Sequence

from textual.geometry import Size

from tui.render.lines import Line, Span
from tui.render.palette import Palette
from tui.widgets.canvas import Canvas
from tui.widgets.screen import KeyAction


class Prose(Canvas):
    """As tall as its lines if there is room, and otherwise it scrolls."""

    def __init__(self, lines_of: Callable[[Palette, int], Sequence[Line]], *, id: str | None = None) -> None:
        super().__init__(self._paint, id=id)
        self._lines_of, self._top, self._count = lines_of, 0, 0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(1, len(self._lines_of(self.palette, width)))

    def move(self, rows: int) -> None:
        self._top += rows
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.move(2)

    def on_mouse_scroll_up(self) -> None:
        self.move(-2)

    def _paint(self, palette: Palette, width: int, height: int) -> list[Line]:
        lines = self._lines_of(palette, width)
        if len(lines) != self._count:
            self._count = len(lines)
            self.refresh(layout=True)
        self._top = max(0, min(self._top, len(lines) - height))
        more: list[Line] = [[Span("↓ more", palette.accent)]] if self._top + height < len(lines) else []
        return [*lines[self._top :][: height - len(more)], *more]


def scroll_keys(prose_of: Callable[..., Prose]) -> tuple[KeyAction, ...]:
    return (
        KeyAction("down", "↑↓", "Scroll", lambda screen: prose_of(screen).move(1), listed=False),
        KeyAction("up", "", "Scroll up", lambda screen: prose_of(screen).move(-1)),
        KeyAction("pagedown,space", "", "Page down", lambda screen: prose_of(screen).move(10)),
        KeyAction("pageup", "", "Page up", lambda screen: prose_of(screen).move(-10)),
    )
