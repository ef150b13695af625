"""The dialog in which an experiment is set up."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from engine.errors import InputError, printable
from engine.experiment.experiment import Experiment
from tui.screens.experiment.plan import Plan
from tui.screens.experiment.setup_fields import NONE, SLOTS, PlanFields
from tui.session.background import off_thread
from tui.widgets.dialogs import Dialog
from tui.widgets.form import Edits, Form, FormDialog
from tui.widgets.screen import start_latest


class PlanForm(Form):
    BINDINGS = [("space", "tune", "Its own settings"), ("delete,backspace", "remove_agent", "Remove")]

    def __init__(self, draft: PlanFields) -> None:
        super().__init__(draft.fields)
        self._draft = draft

    @property
    def _agent(self) -> str | None:
        field = self.fields[self._row]
        return self.value_of(field) if field.name in SLOTS and self.value_of(field) != NONE else None

    def _put(self, spec: str) -> None:
        self._edit(spec)
        self.redraw()

    def action_remove_agent(self) -> None:
        if self._agent:
            self._put(NONE)

    def action_tune(self) -> None:
        if (spec := self._agent) and self.screen.is_active:
            title, fields = f"Settings of {spec.partition(':')[0]}", partial(self._draft.own_fields, spec)
            self.app.push_screen(FormDialog(title, fields, lambda edits: self._put(self._draft.retuned(spec, edits))))


class SetupDialog(Dialog[None]):
    BINDINGS = [("enter", "submit", "Run")]

    def __init__(self, plan: Plan, start: Callable[[Plan, Experiment], None]) -> None:
        super().__init__("Set up the experiment")
        self._draft, self._start = PlanFields(plan), start
        self._form = PlanForm(self._draft)

    def compose(self) -> ComposeResult:
        with self.box("←→ or type  enter run  esc cancel"):
            yield self._form

    def action_submit(self) -> None:
        start_latest(self, partial(self._submit, dict(self._form.edits)))

    async def _submit(self, edits: Edits) -> None:
        try:
            plan = self._draft.plan(edits)
            # Sweeping a rule builds the level once for each value.
            experiment = await off_thread(plan.experiment)
        except InputError as error:
            self._form.problem = printable(error.message)
            self._form.redraw()
        else:
            if self.is_active:
                self._start(plan, experiment)
                self.answer()
