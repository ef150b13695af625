"""Reading and checking a level's `[stage]` table."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise, product
from typing import Any

from engine.campaign.measures import MEASURES, Measure
from engine.campaign.stage import Stage
from engine.errors import InputError, printable, suggestion
from engine.level.reading import LevelFile, key_error
from engine.options import Value, option_name, parse_option
from engine.settings import Options, settle
from engine.world.building import build_world
from engine.world.world import World

EXAMPLES = {
    "briefing": 'briefing = "What this stage is about."',
    "watch": 'watch = "What to look for on the board."',
    "lesson": 'lesson = "What to remember."',
    "knobs": "knobs = { alpha = [0.1, 0.5, 1] }",
    "measure": 'measure = "solved"',
    "stars": "stars = [0.5, 0.7, 0.9]",
    "solution": "solution = { alpha = 0.5 }",
    "runs": "runs = 400",
    "predict": "predict = true",
}
DEFAULTS = {"runs": 400, "predict": False}
NOT_KNOBS = {"episodes": "the budget is part of the challenge", "seed": "a stage is scored over many seeds"}
MOST_RUNS = 100_000
MOST_COMBINATIONS = 2_000

Knobs = Mapping[str, tuple[Value, ...]]


def read_stage(file: LevelFile) -> Stage | None:
    """`None` for a level without the table. Every setting of the knobs is checked here, so none can fail later."""
    return _Table(file).stage() if file.level.stage else None


class _Table:
    def __init__(self, file: LevelFile) -> None:
        self.file, self.given = file, {**DEFAULTS, **file.level.stage}

    def stage(self) -> Stage:
        for key in self.given:
            if key not in EXAMPLES:
                raise self.error(f"unknown stage key {key}; {suggestion(key, EXAMPLES)}", key)
        world, knobs, measure = build_world(self.file.level), self.knobs(), self.measure()
        self.check_combinations(world, knobs, measure)
        with self.at("knobs"):
            episodes = settle(world).episodes
        stage = Stage(
            briefing=self.prose("briefing"),
            watch=self.prose("watch"),
            lesson=self.prose("lesson"),
            predict=self.get("predict", bool),
            knobs=knobs,
            measure=measure,
            stars=self.stars(measure),
            runs=self.runs(),
            episodes=episodes,
            solution=self.solution(knobs),
        )
        for name, value in stage.starting_knobs(world).items():
            if value not in knobs[name]:
                raise self.error(f"{name} starts at {value}; list that too, or set another in [learner]", "knobs", name)
        return stage

    def error(self, message: str, *key: str) -> InputError:
        error = key_error(self.file.text, ("stage", *key), message)
        error.file = str(self.file.path) if self.file.path else None
        return error

    @contextmanager
    def at(self, *key: str, context: str = "") -> Iterator[None]:
        """Give an error from elsewhere this key's place."""
        try:
            yield
        except InputError as error:
            raise self.error(context + error.message, *key) from None

    def get(self, key: str, kind: type) -> Any:
        if key not in self.given:
            raise self.error(f"the stage has no {key}; add a line such as {EXAMPLES[key]}")
        if type(self.given[key]) is not kind or self.given[key] in ("", [], {}):
            raise self.error(f"write {key} like this: {EXAMPLES[key]}", key)
        return self.given[key]

    def prose(self, key: str) -> str:
        """The screen wraps text itself, so line breaks in the file are only spaces."""
        return " ".join(printable(self.get(key, str)).split())

    def runs(self) -> int:
        runs: int = self.get("runs", int)
        if not 1 <= runs <= MOST_RUNS:
            raise self.error(f"runs must be a whole number from 1 to {MOST_RUNS:,}, not {runs}", "runs")
        return runs

    def measure(self) -> Measure:
        name = self.get("measure", str)
        if name not in MEASURES:
            raise self.error(f"unknown measure {name}; {suggestion(name, MEASURES)}", "measure")
        return MEASURES[name]

    def stars(self, measure: Measure) -> tuple[float, ...]:
        stars = self.get("stars", list)
        if len(stars) != 3 or not all(type(star) in (int, float) and abs(star) < 1e300 for star in stars):
            raise self.error(f"stars needs three numbers, as in {EXAMPLES['stars']}", "stars")
        if measure.is_share and not all(0 <= star <= 1 for star in stars):
            raise self.error("a share of runs is a number from 0 to 1; write 90% as 0.9", "stars")
        if any(measure.meets(easier, harder) for easier, harder in pairwise(stars)):
            order = "lower" if measure.lower_is_better else "higher"
            shown = ", ".join(map(measure.show, stars))
            raise self.error(f"each threshold must be {order} than the one before; these read {shown}", "stars")
        return tuple(map(float, stars))

    def knobs(self) -> Knobs:
        knobs: dict[str, tuple[Value, ...]] = {}
        for key, values in self.get("knobs", dict).items():
            with self.at("knobs", key):
                name = option_name(key)
                if name in NOT_KNOBS:
                    raise InputError(f"{name} cannot be a knob: {NOT_KNOBS[name]}; set it in [learner]")
                if name in knobs:
                    raise InputError(f"{name} is set twice; keep one of the two")
                knobs[name] = _choices(name, values)
        return knobs

    def solution(self, knobs: Knobs) -> Options:
        solution: dict[str, Value] = {}
        for key, given in self.get("solution", dict).items():
            with self.at("solution", key):
                name = option_name(key)
                solution[name] = parse_option(name, given)
                if solution[name] not in knobs.get(name, ()):
                    raise InputError(f"the player cannot choose {name} = {given}; add it to the knobs")
        if missing := [name for name in knobs if name not in solution]:
            raise self.error(f"the solution needs a value for every knob; add {missing[0]}", "solution")
        return solution

    def check_combinations(self, world: World, knobs: Knobs, measure: Measure) -> None:
        if math.prod(map(len, knobs.values())) > MOST_COMBINATIONS:
            raise self.error(f"the knobs have more than {MOST_COMBINATIONS:,} combinations; list fewer values", "knobs")
        for values in product(*knobs.values()):
            chosen = dict(zip(knobs, values, strict=True))
            with self.at("knobs", context=f"with {', '.join(f'{k} = {v}' for k, v in chosen.items())}: "):
                settings = settle(world, chosen)
                if settings.plans:
                    raise InputError(f"{settings.agent} plays no episodes to score; choose an agent that learns")
            if measure.predicts not in (None, settings.predicts):
                raise self.error(f"{settings.title} cannot be scored this way; choose return or length", "measure")


def _choices(name: str, values: object) -> tuple[Value, ...]:
    choices = tuple(parse_option(name, value) for value in values) if isinstance(values, list) else ()
    if len(choices) < 2 or len(set(choices)) < len(choices):
        raise InputError(f"a knob is a list of two or more different values, as in {EXAMPLES['knobs']}")
    return choices
