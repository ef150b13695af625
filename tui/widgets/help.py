"""The help page, written from a screen's table of actions."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from textual.app import ComposeResult

from tui.render.lines import BOLD, Line, Span, padded, wrapped
from tui.render.palette import Palette
from tui.widgets.dialogs import Dialog
from tui.widgets.screen import KeyAction
from tui.widgets.scrolling import Prose

COLUMN_WIDTH = 37
KEY_WIDTH = 8


class Help(Dialog[None]):
    BINDINGS = [
        ("question_mark", "close", "Close"),
        ("down", "move(1)", "Down"),
        ("up", "move(-1)", "Up"),
        ("pagedown,space", "move(10)", "Page down"),
        ("pageup", "move(-10)", "Page up"),
    ]

    def __init__(self, actions: Sequence[KeyAction], about: str) -> None:
        super().__init__("Help")
        self._actions, self._about = [action for action in actions if action.shown], about
        self._page = Prose(self._lines)

    def compose(self) -> ComposeResult:
        with self.box("↑↓ scroll  esc close"):
            yield self._page

    def action_move(self, rows: int) -> None:
        self._page.move(rows)

    def _lines(self, palette: Palette, width: int) -> list[Line]:
        lines = self._keys(palette, width)
        for paragraph in self._about.split("\n"):
            head, colon, rest = paragraph.partition(": ")
            lines += wrapped(
                [Span(head + colon, palette.accent if colon else palette.text), Span(rest, palette.text)], width
            )
        return lines

    def _keys(self, palette: Palette, width: int) -> list[Line]:
        """Each group goes at the foot of the shortest column."""
        columns: list[list[Line]] = [[] for _ in range(max(1, width // COLUMN_WIDTH))]
        for group, actions in groupby(self._actions, key=lambda action: action.group):
            rows = [
                [Span(one.shown.ljust(KEY_WIDTH), palette.accent, flags=BOLD), Span(one.title, palette.text)]
                for one in actions
            ]
            min(columns, key=len).extend([[Span(group, palette.updated, flags=BOLD)], *rows, []])
        across = zip_longest(*columns, fillvalue=())
        return [[span for part in row for span in padded(part, width // len(columns))] for row in across]
