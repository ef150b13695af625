"""Small questions, asked over the screen."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from engine.errors import InputError, printable

Answer = TypeVar("Answer")

LONGEST_TEXT = 4096


class Dialog(ModalScreen[Answer]):
    """Esc, or a click outside, closes it with no answer."""

    BINDINGS = [("escape", "close"), ("q", "app.quit"), Binding("ctrl+c", "app.quit", priority=True)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = printable(title)

    def box(self, footer: str) -> Vertical:
        box = Vertical(classes="box")
        box.border_title, box.border_subtitle = Content(self._heading), Content(footer)
        return box

    def answer(self, answer: Answer | None = None) -> None:
        """Keys that were already on their way must not close it twice."""
        if self.is_active:
            self.dismiss(answer)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # mounting has just done it, and it takes a quarter of the time to open

    def action_close(self) -> None:
        self.answer()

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
            yield SafeOptionList(*(Option(Content(f"{number}  {printable(label)}")) for number, label in numbered))

    def action_choose(self, index: int) -> None:
        if index < len(self._options):
            self.answer(list(self._options)[index])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose(event.option_index)


class TextField(Input):
    """Starts with its text selected. Enter, up and down are left to the screen."""

    def __init__(self, value: str, on_edit: Callable[[], object] = lambda: None) -> None:
        self._on_edit = on_edit
        # Selecting on focus would come too late for keys that were typed ahead.
        super().__init__(value, max_length=LONGEST_TEXT, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.select_all()

    def update_node_styles(self, animate: bool = True) -> None:
        if self.is_attached:  # or it would be styled twice in vain while it is being made
            super().update_node_styles(animate)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("submit", "scroll_up", "scroll_down")

    def replace(self, text: str, start: int, end: int) -> None:
        """Every edit comes through here. `Input.Changed` could arrive after an enter that was typed straight after."""
        super().replace(printable(text), start, end)
        self._on_edit()


class Prompt(Dialog[str]):
    """Asks for a line of text, and stays open while `check` raises InputError."""

    BINDINGS = [("enter", "submit")]

    def __init__(self, title: str, question: str, value: str, check: Callable[[str], object] = str) -> None:
        super().__init__(title)
        self._question, self._value, self._check = question, printable(value), check

    def compose(self) -> ComposeResult:
        with self.box("enter confirm  esc cancel"):
            yield Static(Content(printable(self._question)), classes="question")
            yield TextField(self._value)
            yield Static(classes="problem")

    def action_submit(self) -> None:
        if not (text := self.query_one(Input).value.strip()):
            return
        try:
            self._check(text)
        except InputError as error:
            self.query_one(".problem", Static).update(Content(str(error)))
        else:
            self.answer(text)


class Prose(VerticalScroll):
    BINDINGS = [("space", "page_down")]


class SafeOptionList(OptionList):
    """Textual's own crashes on a page key when the terminal leaves it no room."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.scrollable_content_region) or action not in ("page_up", "page_down")
