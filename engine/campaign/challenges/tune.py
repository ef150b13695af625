"""Tune: choose among the values of a few learner options and rules of the level."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges.challenge import Challenge
from engine.campaign.table import EXAMPLES, StageTable, flattened
from engine.errors import InputError, suggestion
from engine.level.level import Level
from engine.level.reading import with_rule
from engine.level.reading.rules import RULES
from engine.options import OPTIONS, Value, parse_option, respelt
from engine.settings import Options, Settings, settle
from engine.wording import spelt
from engine.world.building import build_world
from engine.world.world import World

NOT_KNOBS = dict.fromkeys(("episodes", "steps"), "the budget is part of the challenge")
NOT_KNOBS["seed"] = "a stage is scored over many seeds"
MOST_COMBINATIONS = 2_000


@dataclass(frozen=True)
class Tune(Challenge):
    KIND = "tune"

    knobs: Mapping[str, tuple[Value, ...]]  # the values to choose from, by option or rule
    start: Options

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        if "knobs" not in table.given:
            return None
        knobs: dict[str, tuple[Value, ...]] = {}
        for key, values in flattened(table.get("knobs", dict)).items():
            with table.at("knobs", key):
                name = _knob_name(key)
                if name in knobs:
                    raise InputError(f"{name} is set twice; keep one of the two")
                knobs[name] = _choices(level, name, values)
        if math.prod(map(len, knobs.values())) > MOST_COMBINATIONS:
            message = f"the knobs have more than {MOST_COMBINATIONS:,} combinations; list fewer values"
            raise table.error(message, "knobs")
        with table.at("knobs"):
            world = build_world(level)
            in_force = settle(world).in_full()
        start = {
            name: in_force.get(name, values[0]) if name in OPTIONS else _rule_in(world, name)
            for name, values in knobs.items()
        }
        for name, value in start.items():
            if value not in knobs[name]:
                where = "in [learner]" if name in OPTIONS else "in the level"
                raise table.error(f"{name} starts at {value}; list that too, or set another {where}", "knobs", name)
        return cls(knobs, start)

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        knobs: dict[str, Value] = {}
        for key, given in flattened(answer).items():
            name = _knob_name(key)
            knobs[name] = _value(setup.level, name, given)
            if knobs[name] not in self.knobs.get(name, ()):
                raise InputError(f"the player cannot choose {name} = {given}; add it to the knobs")
        if missing := [name for name in self.knobs if name not in knobs]:
            raise InputError(f"the solution needs a value for every knob; add {missing[0]}")
        return replace(setup.attempt, knobs=knobs)

    def apply(self, setup: Setup) -> Setup:
        level, options = setup.level, {}
        for name, value in self.chosen(setup.attempt).items():
            if value not in self.knobs.get(name, ()):
                raise InputError(f"this stage does not offer {name} = {value}; choose from its knobs")
            if name in OPTIONS:
                options[name] = value
            else:
                level = with_rule(level, name, str(value))
        return replace(setup, level=level, options=options)

    def chosen(self, attempt: Attempt) -> dict[str, Value]:
        return {**self.start, **attempt.knobs}

    def every_setting(self, table: StageTable, start: Setup) -> Iterator[Settings]:
        """Raises a located error at one that is not a defined rule."""
        worlds: dict[tuple[Value, ...], World] = {}
        for values in product(*self.knobs.values()):
            chosen = dict(zip(self.knobs, values, strict=True))
            with table.at("knobs", context=f"with {', '.join(f'{k} = {v}' for k, v in chosen.items())}: "):
                setup = self.apply(Setup(start.level, Attempt(chosen), earlier=start.world))
                if (rules := tuple(value for name, value in chosen.items() if name not in OPTIONS)) not in worlds:
                    worlds[rules] = setup.world
                settings = settle(worlds[rules], setup.options)
            yield settings

    def ends(self) -> list[Options]:
        """Every knob at its first value, and every knob at its last."""
        return [{name: values[end] for name, values in self.knobs.items()} for end in (0, -1)]


def _knob_name(key: str) -> str:
    name = key if key.startswith("tiles.") else respelt(key)
    if name in NOT_KNOBS:
        raise InputError(f"{name} cannot be a knob: {NOT_KNOBS[name]}; set it in [learner]")
    if name not in OPTIONS and name not in RULES and not name.startswith("tiles."):
        raise InputError(f"unknown learner option or rule {key}; {suggestion(name, {**OPTIONS, **RULES})}")
    return name


def _value(level: Level, name: str, given: object) -> Value:
    if name in OPTIONS:
        return parse_option(name, given)
    with_rule(level, name, str(given))
    if not isinstance(given, int | float | str) or isinstance(given, bool):
        raise InputError(f"{name} cannot be a knob, since its values are not numbers or words")
    return given


def _rule_in(world: World, name: str) -> Value:
    level, (symbol, _, field) = world.level, name.removeprefix("tiles.").rpartition(".")
    tile = level.tiles.get(symbol.strip("\"'"))
    if tile and field in ("reward", "slip"):
        return world.reward_of(tile) if field == "reward" else level.slip_of(tile)
    value = getattr(tile or level, field, None)
    return value if isinstance(value, int | float) else spelt(value)


def _choices(level: Level, name: str, values: object) -> tuple[Value, ...]:
    choices = tuple(_value(level, name, value) for value in values) if isinstance(values, list) else ()
    if len(choices) < 2 or len(set(choices)) < len(choices):
        raise InputError(f"a knob is a list of two or more different values, as in {EXAMPLES['knobs']}")
    return choices
