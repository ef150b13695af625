"""The dialog in which an experiment is set up: a plan as the rows of a form, and back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from engine.algorithms.registry import AGENTS
from engine.errors import InputError
from engine.experiment.experiment import MOST_RUNS, Experiment
from engine.options import NONE, OPTIONS, Option, parse_option
from engine.settings import Settings, fit, parse_agent, spec_of
from tui.screens.experiment.plan import FOR_ALL, RUN_COUNTS, Plan, departures, recast
from tui.session.background import off_thread
from tui.widgets.form import Edits, Field, FormDialog
from tui.widgets.screen import start_latest
from tui.widgets.settings_form import PRESETS, option_fields, with_edits

SLOTS = tuple(f"agent {number}" for number in range(1, 7))  # as many as there are colours
RUNS = Option("Seeds for each agent. Four times as many halve the intervals.", bounds=(1, MOST_RUNS), whole=True)
SWEEPS = (
    "alpha=0.05,0.1,0.25,0.5,0.75,1",
    "epsilon=0,0.01,0.05,0.1,0.2,0.3",
    "epsilon-decay=0.9,0.95,0.99,0.999,1",
    "temperature=0.03,0.1,0.3,1,3",
    "gamma=0.5,0.8,0.9,0.95,0.99,1",
    "q0=-100,-10,0,10,100",
    "n=1,2,4,8,16",
    "lambda=0,0.3,0.6,0.8,0.9,1",
    "planning=0,1,5,20,50",
    "kappa=0,0.00001,0.0001,0.001,0.01",
    "bonus=0,0.1,1,10,100",
    "features=none,blocks:2,tiles:4,rbf:5,polynomial:3,fourier:3",
    "episodes=50,100,200,500,1000,3000",
    "slip=0,0.05,0.1,0.2,0.4",
    "step=-2,-1,-0.5,-0.1,0",
)
AGENT_HELP = "←→ picks the rule, space opens its own settings, delete removes it."
SWEEP_HELP = "Try each value of one learner option or rule of the level. ←→ for presets, or type name=value,value."
STEPS_HELP = "Moves in each run, in place of episodes."
SEED_HELP = "The first seed. The other runs count on from it."


class PlanFields:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._world = plan, plan.world
        self._specs = dict.fromkeys(SLOTS, NONE) | dict(zip(SLOTS, map(spec_of, plan.agents), strict=False))

    def fields(self, edits: Edits) -> list[Field]:
        plan, taken = self._plan, self._taken(edits)
        shown = max([len(plan.agents), *(SLOTS.index(slot) + 1 for slot in SLOTS if slot in taken or slot in edits)])
        return [
            *(self._agent_field(slot, edits) for slot in SLOTS[: shown + 1]),
            Field("runs", str(plan.runs), [*map(str, RUN_COUNTS), "2000", "5000", "10000", "100000"], RUNS.help),
            Field("episodes", str(plan.episodes), PRESETS["episodes"].split(), "Episodes in each run."),
            Field("steps", str(plan.steps or NONE), [NONE, *PRESETS["steps"].split()], STEPS_HELP),
            Field("seed", str(plan.seed), help=SEED_HELP),
            Field("sweep", plan.sweep or NONE, [NONE, *self._sweeps(list(taken.values()))], SWEEP_HELP),
        ]

    def plan(self, edits: Edits) -> Plan:
        text = {field.name: edits.get(field.name, field.value).strip() for field in self.fields(edits)}
        if (runs := RUNS.number(text["runs"])) is None:
            raise InputError(f"runs must be {RUNS.expects}, not {text['runs'] or 'empty'}")
        agents = [departures(self._world, settings) for settings in self._taken(edits).values()]
        episodes, steps, seed = (parse_option(name, text[name]) for name in FOR_ALL)
        sweep = "" if text["sweep"] == NONE else text["sweep"]
        moves = None if steps == NONE else int(steps)
        return Plan(self._world, agents, int(runs), int(episodes), int(seed), sweep, moves)

    def own_fields(self, spec: str, edits: Edits) -> list[Field]:
        """One agent's settings. The notes on changing them in the middle of a run do not apply here."""
        fields = option_fields(self._world, parse_agent(spec), edits)
        return [replace(one, help=OPTIONS[one.name].help) for one in fields if one.name not in ("agent", *FOR_ALL)]

    def retuned(self, spec: str, edits: Edits) -> str:
        return self._spec(fit(self._world, with_edits(parse_agent(spec), edits)))

    def _spec(self, settings: Settings) -> str:
        return spec_of(departures(self._world, settings))

    def _taken(self, edits: Edits) -> dict[str, Settings]:
        specs = {slot: edits.get(slot, spec) for slot, spec in self._specs.items()}
        return {slot: fit(self._world, parse_agent(spec)) for slot, spec in specs.items() if spec != NONE}

    def _agent_field(self, slot: str, edits: Edits) -> Field:
        """Another rule keeps the row's settings, and a new row starts from those of the first agent."""
        own = self._taken(edits).get(slot)
        like, choices = own or self._taken({}).get(slot) or fit(self._world, self._plan.agents[0]), [NONE]
        for agent in (agent for agent, rule in AGENTS.items() if not rule.plans):
            with suppress(InputError):  # settings that this rule cannot have together
                choices.append(self._spec(recast(self._world, like, agent)))
        return Field(slot, self._specs[slot], choices, AGENT_HELP if own else "→ adds an agent.", typed=False)

    @staticmethod
    def _sweeps(agents: list[Settings]) -> list[str]:
        """Those that would matter to someone."""
        idle = OPTIONS.keys() - {name for settings in agents for name in settings.in_full()}
        return [sweep for sweep in SWEEPS if sweep.partition("=")[0].replace("-", "_") not in idle]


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
            plan = self._submit(edits)
            # Sweeping a rule builds the level once for each value.
            experiment = await off_thread(plan.experiment)
        except InputError as error:
            self.form.complain(error)
        else:
            if self.is_active:
                self._start(plan, experiment)
                self.answer()
