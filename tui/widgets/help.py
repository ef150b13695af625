"""The help page, written from a screen's table of actions."""

from collections.abc import Sequence
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import ItemGrid
from textual.content import Content
from textual.widgets import Static

from tui.widgets.dialogs import Dialog, Prose
from tui.widgets.screen import KeyAction

COLUMN_WIDTH = 36
KEY_WIDTH = 8


class Help(Dialog[None]):
    BINDINGS = [("question_mark", "close")]

    def __init__(self, actions: Sequence[KeyAction], about: str) -> None:
        super().__init__("Help")
        self._actions, self._about = [action for action in actions if action.shown], about

    def compose(self) -> ComposeResult:
        with self.box("↑↓ scroll  esc close"), Prose():
            with ItemGrid(min_column_width=COLUMN_WIDTH):
                for group, actions in groupby(self._actions, key=lambda action: action.group):
                    keys = (Content.styled(one.shown.ljust(KEY_WIDTH), "$primary bold") + one.title for one in actions)
                    yield Static(Content("\n").join([Content.styled(group, "$warning bold"), *keys, Content()]))
            yield Static(Content(self._about).highlight_regex(r"(?m)^.+?: ", style="$primary"))
