"""Small questions, asked over the screen."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from engine.errors import InputError, printable

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer]):
    """Esc, or a click outside, closes it with no answer."""

    BINDINGS = [("escape", "close", "Close"), ("q", "app.quit", "Quit")]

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

    def action_close(self) -> None:
        self.answer()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.answer()


class Choice(Dialog[str]):
    """Answers with the key of the chosen option. Each has a digit for a shortcut."""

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

    def on_key(self, event: events.Key) -> None:
        if event.key in map(str, range(1, len(self._options) + 1)):
            event.stop()
            self.answer(list(self._options)[int(event.key) - 1])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(list(self._options)[event.option_index])


class Prompt(Dialog[str]):
    """Asks for a line of text, and stays open while `check` raises InputError."""

    def __init__(self, title: str, question: str, value: str, check: Callable[[str], object] = str) -> None:
        super().__init__(title)
        self._question, self._value, self._check = question, printable(value), check

    def compose(self) -> ComposeResult:
        with self.box("enter confirm  esc cancel"):
            yield Static(Content(printable(self._question)), classes="question")
            yield Input(self._value, compact=True)
            yield Static(classes="problem")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not (text := event.value.strip()) or not self.is_active:
            return
        try:
            self._check(text)
        except InputError as error:
            self.query_one(".problem", Static).update(Content(str(error)))
        else:
            self.answer(text)


class SafeOptionList(OptionList):
    """Textual's own crashes on a page key when the terminal leaves it no room."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.scrollable_content_region) or action not in ("page_up", "page_down")
