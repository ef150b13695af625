"""The learner's options as a form."""

import re
from typing import cast

from engine.algorithms.registry import STUDENT, rules_of
from engine.errors import InputError
from engine.level.level import MAX_SIDE, check_size
from engine.options import OPTIONS, Value, parse_option
from engine.settings import Options, Settings, fit, overlaid, used_options
from engine.wording import spelt
from engine.world.table_files import TAKE_TABLES, with_tables
from engine.world.world import World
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
    "kappa": "0 0.00001 0.0001 0.001 0.01",
    "theta": "0 0.000001 0.0001 0.01 0.1",
    "bonus": "0 0.1 0.3 1 3 10 30 100",
    "steps": "1000 3000 6000 10000 30000 100000 1000000",
    "episodes": "10 50 100 200 500 1000 2000 5000 10000 100000 1000000",
    "max_steps": "10 30 100 300 1000 10000 100000",
}
FEATURES = (
    "none blocks:2 blocks:3 blocks:4 tiles:2 tiles:3 tiles:4 tiles:6 tiles:8 rbf:3 rbf:5 rbf:8 "
    "polynomial:1 polynomial:2 polynomial:3 fourier:1 fourier:2 fourier:3 fourier:5"
)
NOTES = {
    "features": " Mid-run, the weights are fitted to what it has learnt.",
    "alpha": " 1/n averages every target so far; visits falls slowly as a cell is visited.",
    "q0": " Or type a table's file. Takes effect at the next restart.",
    "seed": " Mid-run, it reseeds from this step on.",
    "follow": " With none, Monte Carlo learns a policy of its own.",
}


def with_edits(typed: Options, edits: Edits, world: World | None = None) -> dict[str, Value]:
    """The options that have been chosen, once a form's edits are counted. With a world, q0 may name a file."""
    chosen = dict(typed)
    for name, text in edits.items():
        if name in TAKE_TABLES and name in typed and text == str(typed[name]):
            continue
        if name == "q0" and world:
            text = cast(str, with_tables(world, {name: text})[name])
        if (name, text) == ("follow", NO_POLICY):
            chosen.pop(name, None)
        else:
            value = text if (name, text) == ("agent", STUDENT.agent) else parse_option(name, text)
            chosen = overlaid(chosen, {name: value})
    return chosen


def option_fields(world: World, typed: Options, edits: Edits, has_student: bool = False) -> list[Field]:
    """The options that the agent uses, once the edits to which agent and which policy are counted."""
    shaping = {name: edits[name] for name in ("agent", "policy", "follow") if name in edits}
    wanted = with_edits(typed, shaping)
    try:
        values = fit(world, wanted).in_full()
    except InputError:  # options that are fine apart can clash for another agent; show them, to be put right
        values = Settings(world.gamma, 0, 0).in_full() | {"n": 1} | dict(world.level.learner) | wanted
        values = {name: values[name] for name in OPTIONS if name in used_options(values) and name in values}
    may_predict = any(rule.chosen_by == "follow" for rule in rules_of(str(values["agent"])))
    if may_predict:
        values = {"agent": values["agent"], "follow": NO_POLICY} | values
    extra = {"agent": [STUDENT.agent] if has_student else [], "follow": [NO_POLICY] if may_predict else []}
    return [_field(name, value, extra.get(name, [])) for name, value in values.items()]


def _field(name: str, value: Value, extra_choices: list[str]) -> Field:
    option = OPTIONS[name]
    choices = [*extra_choices, *PRESETS.get(name, "").split(), *option.words]
    if name == "seed":
        choices = [str(seed) for seed in range(max(0, int(value) - 100), int(value) + 100)]
    if name == "features":
        choices = FEATURES.split()
    note = NOTES.get(name, "") if name != "follow" or extra_choices else ""
    return Field(name, spelt(value), choices, option.help + note, typed=option.bounds is not None or name == "features")


SIDES = tuple(str(side) for side in range(1, MAX_SIDE + 1))


def size_fields(rows: int, columns: int, note: str) -> list[Field]:
    return [Field(name, str(count), SIDES, note) for name, count in (("rows", rows), ("columns", columns))]


def size_from(edits: Edits, rows: int, columns: int) -> tuple[int, int]:
    texts = {name: edits.get(name, str(count)).strip() for name, count in (("rows", rows), ("columns", columns))}
    for name, text in texts.items():
        if not re.fullmatch("[0-9]{1,9}", text):
            raise InputError(f"{name} must be a whole number from 1 to {MAX_SIDE}")
    size = int(texts["rows"]), int(texts["columns"])
    check_size(*size)
    return size
