"""The dialog in which an experiment is set up."""

from collections.abc import Callable
from functools import partial

from engine.errors import InputError
from engine.experiment.experiment import Experiment
from tui.screens.experiment.plan import Plan
from tui.screens.experiment.setup_fields import NONE, SLOTS, PlanFields
from tui.session.background import off_thread
from tui.widgets.form import Edits, FormDialog
from tui.widgets.screen import start_latest


class SetupDialog(FormDialog[Plan]):
    BINDINGS = [("space", "tune"), ("delete,backspace", "remove_agent")]

    def __init__(self, plan: Plan, start: Callable[[Plan, Experiment], None]) -> None:
        self._draft, self._start = PlanFields(plan), start
        super().__init__("Set up the experiment", self._draft.fields, self._draft.plan, "run")

    @property
    def _agent(self) -> str | None:
        spec = self.form.value_of(self.form.field)
        return spec if self.form.field.name in SLOTS and spec != NONE else None

    async def action_remove_agent(self) -> None:
        if self._agent:
            await self.form.put(NONE)

    async def action_tune(self) -> None:
        async def put(tuned: str | None) -> None:
            if tuned:
                await self.form.put(tuned)

        if spec := self._agent:
            fields, submit = partial(self._draft.own_fields, spec), partial(self._draft.retuned, spec)
            await self.app.push_screen(FormDialog(f"Settings of {spec.partition(':')[0]}", fields, submit), put)

    def action_submit(self) -> None:
        start_latest(self, partial(self._start_if_valid, dict(self.form.edits)))

    async def _start_if_valid(self, edits: Edits) -> None:
        try:
            plan = self._draft.plan(edits)
            # Sweeping a rule builds the level once for each value.
            experiment = await off_thread(plan.experiment)
        except InputError as error:
            self.form.complain(error)
        else:
            if self.is_active:
                self._start(plan, experiment)
                self.answer()
