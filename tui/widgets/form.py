"""Rows of named values that are stepped through with the arrow keys, or typed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.message import Message

from engine.errors import InputError
from tui.render.colour import ink_on
from tui.render.lines import BOLD, REVERSE, Line, Span, wrapped
from tui.render.palette import Palette
from tui.widgets.canvas import Canvas
from tui.widgets.dialogs import Dialog

LONGEST_VALUE = 4096
HELP_ROWS = 3

Edits = Mapping[str, str]


@dataclass(frozen=True)
class Field:
    name: str
    value: str  # before any edit
    choices: Sequence[str] = ()
    help: str = ""
    typed: bool = True  # may be other than one of the choices


def stepped(choices: Sequence[str], value: str, direction: int) -> str:
    """The next choice. From a number that is not among them, the next number in that direction."""
    if value in choices:
        return choices[min(max(choices.index(value) + direction, 0), len(choices) - 1)]
    for choice in choices[::direction]:
        try:
            if (float(choice) - float(value)) * direction > 0:
                return choice
        except ValueError:
            continue
    return choices[-(direction > 0)] if choices else value


class Form(Canvas, can_focus=True):
    """`fields_of` is given the edits so far, so that which rows there are may depend on them."""

    class Changed(Message):
        pass

    def __init__(
        self, fields_of: Callable[[Edits], Sequence[Field]], help_rows: int = HELP_ROWS, *, id: str | None = None
    ) -> None:
        super().__init__(self._paint, id=id)
        self._fields_of, self._help_rows = fields_of, help_rows
        self.edits: dict[str, str] = {}
        self.problem = ""
        self.fields = fields_of({})
        self._row, self._first, self._typing = 0, 0, False
        self._fit()

    def value_of(self, field: Field) -> str:
        return self.edits.get(field.name, field.value)

    def _fit(self) -> None:
        self.styles.height = len(self.fields) + self._help_rows

    def _edit(self, value: str) -> None:
        field = self.fields[self._row]
        self.edits[field.name], self.problem = value[:LONGEST_VALUE], ""
        self.fields = self._fields_of(self.edits)
        self._row = next((row for row, one in enumerate(self.fields) if one.name == field.name), 0)
        self._fit()
        self.post_message(self.Changed())

    def on_key(self, event: events.Key) -> None:
        field = self.fields[self._row]
        value, typing = self.value_of(field), False
        if event.key in ("up", "down", "tab", "shift+tab"):
            self._row = (self._row + (1 if event.key in ("down", "tab") else -1)) % len(self.fields)
        elif event.key in ("left", "right"):
            self._edit(stepped(field.choices, value, 1 if event.key == "right" else -1))
        elif field.typed and (event.key == "backspace" or event.is_printable):
            typing = True
            self._edit(value[:-1] if event.key == "backspace" else value * self._typing + str(event.character))
        else:
            return
        self._typing = typing
        event.stop()
        event.prevent_default()
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        """A click on a row chooses it, and on its arrows steps it."""
        offset = event.get_content_offset(self)
        if offset is not None and offset.y < min(len(self.fields), self._rows_in(self.size.height)):
            self._row, self._typing = self._first + offset.y, False
            if offset.x >= self._label_width:
                field, direction = self.fields[self._row], -1 if offset.x < self._label_width + 2 else 1
                self._edit(stepped(field.choices, self.value_of(field), direction))
            self.redraw()

    @property
    def _label_width(self) -> int:
        return max(len(field.name) for field in self.fields) + 3

    def _rows_in(self, height: int) -> int:
        return max(1, height - self._help_rows)

    def _paint(self, palette: Palette, width: int, height: int) -> list[Line]:
        rows = self._rows_in(height)
        self._first = max(min(self._first, self._row, len(self.fields) - rows), self._row - rows + 1, 0)
        lines = [self._line(row, palette, width) for row in range(len(self.fields))][self._first :][:rows]
        note = Span(self.problem, palette.bad) if self.problem else Span(self.fields[self._row].help, palette.muted)
        notes = wrapped([note], width)
        return [*lines, *([[]] if len(notes) < self._help_rows else []), *notes]

    def _line(self, row: int, palette: Palette, width: int) -> Line:
        field, chosen = self.fields[row], row == self._row
        value, room = self.value_of(field), max(4, width - self._label_width - 6)
        shown = f"{value}{'▏' * (chosen and self._typing)}"[-room:].ljust(min(room, 17))
        less, more = (
            mark if stepped(field.choices, value, way) != value else " " for mark, way in (("‹", -1), ("›", 1))
        )
        label = Span(
            f" {field.name.replace('_', '-')}".ljust(self._label_width), palette.text if chosen else palette.muted
        )
        if chosen:
            return [label, Span(f"{less} {shown} {more}", palette.accent, ink_on(palette.accent), BOLD | REVERSE)]
        ink = palette.text if value == field.value else palette.updated
        return [label, Span(f"{less} ", palette.frame), Span(shown, ink), Span(f" {more}", palette.frame)]


class FormDialog(Dialog[bool]):
    """Enter hands the edited values to `submit`, and the dialog stays open if that raises InputError."""

    BINDINGS = [("enter", "submit", "Apply")]

    def __init__(
        self,
        title: str,
        fields_of: Callable[[Edits], Sequence[Field]],
        submit: Callable[[Edits], object],
        verb: str = "apply",
    ) -> None:
        super().__init__(title)
        self._form, self._submit, self._verb = Form(fields_of), submit, verb

    def compose(self) -> ComposeResult:
        with self.box(f"←→ or type  enter {self._verb}  esc cancel"):
            yield self._form

    def action_submit(self) -> None:
        form = self._form
        if not self.is_active:
            return
        try:
            self._submit({field.name: form.edits[field.name] for field in form.fields if field.name in form.edits})
        except InputError as error:
            form.problem = error.message
            form.redraw()
        else:
            self.answer(True)
