"""Small dialogs, shown over the screen: a choice, and the help that is written from a screen's table of actions."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import ItemGrid, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from engine.errors import printable
from tui.widgets.screen import KeyAction

Answer = TypeVar("Answer")
COLUMN_WIDTH = 36
KEY_WIDTH = 8


class Dialog(ModalScreen[Answer]):
    """Esc, or a click outside, closes it with no answer."""

    BINDINGS = [("escape", "dismiss"), ("q", "app.quit"), Binding("ctrl+c", "app.quit", priority=True)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = printable(title)

    def box(self, footer: str) -> Vertical:
        box = Vertical(classes="box")
        box.border_title, box.border_subtitle = Content(self._heading), Content(footer)
        return box

    def answer(self, answer: Answer | None = None) -> None:
        """A second click must not close it twice."""
        if self.is_active:
            self.dismiss(answer)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # mounting has just done it, and it takes a quarter of the time to open

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.answer()


class Choice(Dialog[str]):
    """Answers with the key of the chosen option. Each has a digit for a shortcut."""

    BINDINGS = [(str(index + 1), f"choose({index})") for index in range(9)]

    def __init__(self, title: str, options: Mapping[str, str], question: str = "") -> None:
        super().__init__(title)
        self._options, self._question = dict(options), question

    def compose(self) -> ComposeResult:
        with self.box("↑↓ choose  enter confirm  esc cancel"):
            if self._question:
                lines = map(printable, self._question.split("\n"))
                yield Static(Content("\n".join(lines)), classes="question")
            numbered = enumerate(self._options.values(), 1)
            yield SafeOptionList(*(Content(f"{number}  {printable(label)}") for number, label in numbered))

    def action_choose(self, index: int) -> None:
        if index < len(self._options):
            self.answer(list(self._options)[index])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose(event.option_index)


class Prose(VerticalScroll):
    BINDINGS = [("space", "page_down")]


class SafeOptionList(OptionList):
    """Textual's own crashes on a page key when the terminal leaves it no room."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.scrollable_content_region) or action not in ("page_up", "page_down")


class Help(Dialog[None]):
    BINDINGS = [("question_mark", "dismiss")]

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
