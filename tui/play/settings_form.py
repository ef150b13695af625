"""The learner's options as a form."""

from collections.abc import Mapping

from engine.errors import InputError
from engine.options import OPTIONS, Value, parse_option
from engine.settings import STUDENT, Settings, fit, used_options
from engine.wording import spelt
from engine.world import World
from tui.widgets.form import Edits, Field

NO_POLICY = "none"
PRESETS = {
    "alpha": "0.01 0.02 0.05 0.1 0.25 0.5 0.75 1",
    "gamma": "0 0.5 0.7 0.8 0.9 0.95 0.99 1",
    "epsilon": "0 0.01 0.05 0.1 0.2 0.3 0.5 1",
    "epsilon_decay": "0.9 0.95 0.99 0.995 0.999 1",
    "epsilon_min": "0 0.01 0.05 0.1",
    "temperature": "0.01 0.03 0.1 0.3 1 3 10",
    "q0": "-100 -10 -1 0 0.5 1 10 100",
    "n": "1 2 3 4 8 16 32",
    "lambda": "0 0.3 0.5 0.7 0.8 0.9 0.95 1",
    "planning": "0 1 5 10 20 50 100",
    "episodes": "10 50 100 200 500 1000 2000 5000 10000 100000 1000000",
    "max_steps": "10 30 100 300 1000 10000 100000",
}
NOTES = {
    "alpha": " 1/n averages every target so far; visits falls slowly as a cell is visited.",
    "q0": " Takes effect at the next restart.",
    "seed": " Mid-run, it reseeds from this step on.",
    "follow": " With none, Monte Carlo learns a policy of its own.",
}


def parsed(edits: Edits) -> dict[str, Value | None]:
    special = {("follow", NO_POLICY): None, ("agent", STUDENT): STUDENT}
    return {
        name: special[name, text] if (name, text) in special else parse_option(name, text)
        for name, text in edits.items()
    }


def option_fields(world: World, typed: Mapping[str, Value], edits: Edits, has_student: bool = False) -> list[Field]:
    """The options that the agent uses, once the edits to which agent and which policy are counted."""
    shaping = {name: edits[name] for name in ("agent", "policy", "follow") if name in edits}
    wanted = {name: value for name, value in {**typed, **shaping}.items() if value != NO_POLICY}
    try:
        values = fit(world, wanted).in_force()
    except InputError:  # options that are fine apart can clash for another agent; show them, to be put right
        values = Settings(world.gamma, 0, 0).in_force() | {"n": 1} | dict(world.level.learner) | wanted
        values = {name: values[name] for name in OPTIONS if name in used_options(values) and name in values}
    if values["agent"] == "monte-carlo":
        values = {"agent": values["agent"], "follow": NO_POLICY} | values
    return [_field(name, value, values["agent"], has_student) for name, value in values.items()]


def _field(name: str, value: Value, agent: Value, has_student: bool) -> Field:
    option = OPTIONS[name]
    choices = [*PRESETS.get(name, "").split(), *option.words]
    if name == "seed":
        choices = [str(seed) for seed in range(max(0, int(value) - 100), int(value) + 100)]
    choices = (
        [STUDENT] * (name == "agent" and has_student) + [NO_POLICY] * (name == "follow" and agent != "td") + choices
    )
    note = "" if name == "follow" and agent == "td" else NOTES.get(name, "")
    return Field(name, spelt(value), choices, option.help + note, typed=option.bounds is not None)
