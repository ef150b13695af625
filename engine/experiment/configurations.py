"""Who takes part in an experiment: each agent, at each value of each swept option or rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from engine.errors import InputError
from engine.level.reading import with_rule
from engine.options import OPTIONS, Value, parse_option, respelt
from engine.run.student import StudentRule
from engine.settings import Options, Settings, settle_all
from engine.world.building import build_world
from engine.world.world import World

MOST_CONFIGURATIONS = 200


@dataclass(frozen=True, eq=False)
class Configuration:
    name: str  # the agent, with whatever settings are its own
    world: World
    settings: Settings
    swept: Mapping[str, Value]
    student: StudentRule | None = None

    @property
    def label(self) -> str:
        return " ".join([self.name, *(f"{key}={value}" for key, value in self.swept.items())])


def parse_sweep(text: str) -> tuple[str, list[str]]:
    key, equals, values = text.partition("=")
    if not equals or not values.strip(", "):
        raise InputError(f"write a sweep as name=value,value, such as alpha=0.1,0.5, not {text}")
    return key.strip(), [value.strip() for value in values.split(",") if value.strip()]


def configurations_of(
    world: World,
    shared: Options,
    agents: Sequence[Options],
    sweeps: Mapping[str, Sequence[object]] | None = None,
    students: Sequence[StudentRule | None] = (),
) -> list[Configuration]:
    """An agent that has no use for a swept option, or has its own value for it, takes part once."""
    sweeps = sweeps or {}
    points = [dict(zip(sweeps, values, strict=True)) for values in product(*sweeps.values())]
    if len(points) * len(agents) > MOST_CONFIGURATIONS:
        raise InputError(f"that is over {MOST_CONFIGURATIONS} combinations of agents and swept values; ask for fewer")
    configurations: dict[tuple[int, str], Configuration] = {}
    for point in points:
        options, rules = _split(point)
        variant = _with_rules(world, rules)
        for index, settings in enumerate(settle_all(variant, {**shared, **options}, agents)):
            if settings.plans:
                raise InputError(
                    f"{settings.agent} draws no random numbers, so seeds do not differ; use train or solve"
                )
            if settings.episodes == 0:
                raise InputError("with no episodes, seeds do not differ; use train to judge a table")
            student = students[index] if students else None
            own, in_force = agents[index], settings.in_full()
            swept = {key: value for key, value in options.items() if key in in_force and key not in own} | rules
            configurations[index, str(swept)] = Configuration(
                _name(student.name if student else settings.agent, own), variant, settings, swept, student
            )
    if len({configuration.settings.budget[1] for configuration in configurations.values()}) > 1:
        raise InputError("some budgets are in moves and some in episodes, which cannot be compared; use one kind")
    return [configurations[key] for key in sorted(configurations, key=lambda key: key[0])]


def _split(point: Mapping[str, object]) -> tuple[dict[str, Value], dict[str, Value]]:
    """Into learner options and rules of the level."""
    names = {key: respelt(key) for key in point}
    options = {names[key]: parse_option(names[key], value) for key, value in point.items() if names[key] in OPTIONS}
    return options, {key: _number_if_so(str(value)) for key, value in point.items() if names[key] not in OPTIONS}


def _number_if_so(text: str) -> Value:
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        return text


def _with_rules(world: World, rules: Options) -> World:
    level = world.level
    for key, value in rules.items():
        level = with_rule(level, key, str(value))
    return build_world(level) if rules else world


def _name(agent: str, own: Options) -> str:
    return ":".join([agent, *(f"{key.replace('_', '-')}={own[key]}" for key in own if key != "agent")])
