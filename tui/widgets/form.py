"""Rows of named values that are stepped through with the arrow keys, or typed."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Select, Static

from engine.errors import InputError, printable
from tui.widgets.dialogs import Answer, Dialog

LONGEST_TEXT = 4096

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


class TextField(Input):
    """Starts with its text selected. Enter, up and down are left to the screen."""

    def __init__(self, value: str, on_edit: Callable[[], object]) -> None:
        self._on_edit = on_edit
        # Selecting on focus would come too late for keys that were typed ahead.
        super().__init__(printable(value), max_length=LONGEST_TEXT, select_on_focus=False, compact=True)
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


class TypedField(TextField):
    """While all of its text is selected, left and right are for stepping through its choices."""

    def __init__(self, field: Field, value: str) -> None:
        super().__init__(value, lambda: self.query_ancestor(Form).note_edit(self.field, self.value))
        self.field = field

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("cursor_left", "cursor_right") and not parameters and self.field.choices:
            return self.selected_text != self.value
        return super().check_action(action, parameters)


class ChoiceField(Select[str], inherit_bindings=False):
    """A click drops its list down. The keys that would are the form's."""

    def __init__(self, field: Field, value: str) -> None:
        self.field = field
        options = [(Content(choice), choice) for choice in dict.fromkeys([*field.choices, value])]
        super().__init__(options, value=value, allow_blank=False, type_to_search=False, compact=True)

    def on_mount(self, event: events.Mount) -> None:
        if not self.query(Static):  # it was closed half made, which Textual's own handler crashes on
            event.prevent_default()


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    """`fields_of` is given the edits whenever a choice is made, so that which rows there are may depend on it."""

    def __init__(self, fields_of: Callable[[Edits], Sequence[Field]], edits: dict[str, str] | None = None) -> None:
        super().__init__()
        self._fields_of, self.edits = fields_of, {} if edits is None else edits
        self.fields = fields_of(self.edits)
        self.field = self.fields[0]  # the one that the keys act on
        self._controls = {field.name: self._control_for(field) for field in self.fields}
        self._rows = VerticalGroup(*self._controls.values())
        # Whole columns, since each further widget makes a dialog slower to open.
        self._labels, self._marks, self._note = Static(id="labels"), Static(id="marks"), Static(id="note")

    def compose(self) -> ComposeResult:
        self._describe()
        yield from (self._labels, self._rows, self._marks, self._note)

    def value_of(self, field: Field) -> str:
        return self.edits.get(field.name, field.value)

    def _control_for(self, field: Field) -> TypedField | ChoiceField:
        return (TypedField if field.typed else ChoiceField)(field, self.value_of(field))

    def move(self, rows: int = 0) -> None:
        self.field = self.fields[(self.fields.index(self.field) + rows) % len(self.fields)]
        self.screen.set_focus(control := self._controls[self.field.name])
        if isinstance(control, TypedField):
            control.select_all()
        self._describe()

    async def step(self, direction: int) -> None:
        await self.put(stepped(self.field.choices, self.value_of(self.field), direction))

    async def put(self, value: str) -> None:
        self.note_edit(self.field, value)
        await self.update_rows()

    def note_edit(self, field: Field, value: str) -> None:
        if value != self.value_of(field):
            self.edits[field.name] = value
            self._describe()

    def complain(self, error: InputError) -> None:
        self._note.update(Content.styled(printable(error.message), "$error"), layout=False)

    async def update_rows(self) -> None:
        async with self.lock:  # not a batch: Textual loops for ever if the terminal is resized twice during one
            self.fields = self._fields_of(self.edits)
            self.field = next((one for one in self.fields if one.name == self.field.name), self.fields[0])
            old, self._controls, mounting = self._controls, {}, []
            for row, field in enumerate(self.fields):
                if (kept := old.get(field.name)) and kept.field.choices == field.choices:
                    control = old.pop(field.name)
                    control.field, control.value = field, printable(self.value_of(field))
                    self._rows.move_child(control, before=row)
                else:
                    control = self._control_for(field)
                    mounting.append(self._rows.mount(control, before=row))
                self._controls[field.name] = control
            self.move()
            await asyncio.gather(*mounting, self._rows.remove_children(old.values()))

    def _describe(self) -> None:
        """Everything but the values: the names, the ways that each can be stepped, and the help."""
        width, labels, marks = max(len(field.name) for field in self.fields) + 2, [], []
        for field in self.fields:
            value, is_chosen = self.value_of(field), field is self.field
            style = "$primary bold" if is_chosen else "$border-blurred"
            less = Content.styled("‹" if stepped(field.choices, value, -1) != value else " ", style)
            more = Content.styled("›" if stepped(field.choices, value, 1) != value else " ", style)
            ink = "$foreground bold" if is_chosen else "$muted" if value == field.value else "$warning"
            labels.append(Content.styled(field.name.replace("_", "-").ljust(width), ink) + less)
            marks.append(more)
        for column, lines in ((self._labels, labels), (self._marks, marks)):
            column.update(Content("\n").join(lines), layout=column.size.height != len(lines))
        self._note.update(Content(self.field.help), layout=False)

    def on_descendant_focus(self) -> None:
        """After a click. The focus is looked up afresh, as it may have moved on since this was sent."""
        for field in self.fields:
            if field is not self.field and self._controls[field.name].has_focus_within:
                self.field = field
                self._describe()

    async def on_select_changed(self, event: Select.Changed) -> None:
        if event.select is self._controls[self.field.name] and event.select.value != self.value_of(self.field):
            await self.put(str(event.select.value))

    async def on_click(self, event: events.Click) -> None:
        """A click on a name chooses its row, and one on a mark steps it."""
        row = event.screen_y - self._labels.region.y
        if event.widget in (self._labels, self._marks) and row in range(len(self.fields)):
            self.move(row - self.fields.index(self.field))
            if event.screen_x >= self._labels.region.right - 2:
                await self.step(1 if event.widget is self._marks else -1)


class FormDialog(Dialog[Answer]):
    """Enter answers with what `submit` makes of the edited values. The dialog stays open if that raises InputError."""

    BINDINGS = [
        ("enter", "submit"),
        ("up,shift+tab", "move(-1)"),
        ("down,tab", "move(1)"),
        ("left", "step(-1)"),
        ("right", "step(1)"),
    ]

    def __init__(
        self,
        title: str,
        fields_of: Callable[[Edits], Sequence[Field]],
        submit: Callable[[Edits], Answer],
        verb: str = "apply",
    ) -> None:
        super().__init__(title)
        self.form, self._submit, self._verb = Form(fields_of), submit, verb

    def compose(self) -> ComposeResult:
        with self.box(f"←→ or type  enter {self._verb}  esc cancel"):
            yield self.form

    def action_move(self, rows: int) -> None:
        self.form.move(rows)

    async def action_step(self, direction: int) -> None:
        await self.form.step(direction)

    def action_submit(self) -> None:
        form = self.form
        edits = {field.name: form.edits[field.name] for field in form.fields if field.name in form.edits}
        try:
            self.answer(self._submit(edits))
        except InputError as error:
            form.complain(error)


def prompt(title: str, field: Field, read: Callable[[str], Answer], verb: str) -> FormDialog[Answer]:
    """Asks for one line of text."""
    return FormDialog(title, lambda _: [field], lambda edits: read(edits.get(field.name, field.value).strip()), verb)
