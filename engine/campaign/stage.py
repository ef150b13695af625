"""Playing a stage: from the player's knobs to an experiment, and from that to stars."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.campaign.measures import Measure
from engine.errors import InputError
from engine.experiment.configurations import Configuration
from engine.experiment.experiment import Experiment
from engine.options import Value
from engine.settings import Options, Settings, settle
from engine.world.world import World


class Score(NamedTuple):
    value: float
    stars: int


@dataclass(frozen=True)
class Stage:
    briefing: str
    watch: str
    lesson: str
    predict: bool  # opens with the quiz on the next update
    knobs: Mapping[str, tuple[Value, ...]]  # by learner option: the values to choose from
    measure: Measure
    stars: tuple[float, ...]  # the thresholds for one, two and three
    runs: int
    episodes: int
    solution: Options  # a value for every knob

    @property
    def challenge(self) -> str:
        bound = "at most" if self.measure.lower_is_better else "at least"
        target = self.measure.phrase(f"{bound} {self.measure.show(self.stars[-1])}", self.episodes)
        return f"For three stars, get {target}, across {self.runs:,} seeds."

    def starting_knobs(self, world: World) -> dict[str, Value]:
        in_force = settle(world).in_force()
        return {name: in_force.get(name, values[0]) for name, values in self.knobs.items()}

    def settings(self, world: World, knobs: Options) -> Settings:
        """A knob that is left out stays where it starts."""
        for name, value in knobs.items():
            if value not in self.knobs.get(name, ()):
                raise InputError(f"this stage does not offer {name} = {value}; choose from its knobs")
        return settle(world, {**self.starting_knobs(world), **knobs})

    def experiment(self, world: World, knobs: Options) -> Experiment:
        settings = self.settings(world, knobs)
        return Experiment([Configuration(settings.agent, world, settings, {})], self.runs, greedy_trials=False)

    def score(self, experiment: Experiment) -> Score:
        if experiment.done < experiment.total:
            raise InputError("the scoring stopped before its last seed; score the stage again")
        value = self.measure.of(experiment.results[0])
        if math.isnan(value):
            raise InputError("the exact values are unbounded, so there is no error to measure; lower gamma")
        return Score(value, sum(self.measure.meets(value, threshold) for threshold in self.stars))

    def describe(self, value: float) -> str:
        """A score or a threshold in words, such as `93% of runs solved after 20 episodes`."""
        return self.measure.phrase(self.measure.show(value), self.episodes)
