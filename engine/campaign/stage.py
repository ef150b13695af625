"""A stage is one or more rounds. A round sets some challenges, and one measure turns the attempt into stars."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges import Challenge
from engine.campaign.measures import Ask, Evidence, Measure
from engine.campaign.progress import MOST_STARS
from engine.campaign.trial import StageTrial
from engine.errors import InputError
from engine.level.level import Level
from engine.wording import percent
from engine.world.world import World

Kind = TypeVar("Kind", bound=Challenge)


class Score(NamedTuple):
    value: float  # NaN if there was nothing to measure
    stars: int


@dataclass(frozen=True, eq=False)
class Round:
    title: str  # empty in a stage of one round
    briefing: str
    task: str
    watch: str
    hints: tuple[str, ...]
    lesson: str
    words: tuple[str, ...]  # that it introduces
    show: tuple[str, ...]
    fog: bool
    predict: bool  # opens with the quiz, unscored
    level: Level
    head_start: int
    challenges: tuple[Challenge, ...]
    measure: Measure
    ask: Ask
    stars: tuple[float, ...]  # the thresholds for one, two and three
    runs: int
    episodes: int
    solution: Attempt

    def challenge(self, kind: type[Kind]) -> Kind | None:
        return next((one for one in self.challenges if isinstance(one, kind)), None)

    @property
    def kinds(self) -> list[str]:
        if self.measure.needs_key == "drive":
            return ["walk"]
        return list(dict.fromkeys(challenge.KIND for challenge in self.challenges))

    @property
    def is_right_or_wrong(self) -> bool:
        return len(set(self.stars)) == 1

    @property
    def goal(self) -> str:
        if self.is_right_or_wrong:
            return "For three stars, be right the first time."
        bound = "at most" if self.measure.lower_is_better else "at least"
        target = self.measure.phrase(f"{bound} {self.measure.show(self.stars[-1])}", self.episodes)
        runs = f", across {self.runs:,} runs" if self.measure.needs_runs else ""
        return f"For three stars, get {target}{runs}."

    def describe(self, value: float) -> str:
        """A score or a threshold in words, such as `93% of runs solved after 20 episodes`."""
        return self.measure.phrase(self.measure.show(value), self.episodes)

    def setup(self, attempt: Attempt, earlier: World | None = None) -> Setup:
        setup = Setup(self.level, attempt, head_start=self.head_start, earlier=earlier)
        for challenge in self.challenges:
            setup = challenge.apply(setup)
        return setup

    def score(self, trial: StageTrial) -> Score:
        """Runs the trial, if the measure needs that."""
        if self.measure.needs_runs:
            trial.run()
        if self.measure.needs_runs and trial.done < trial.total:
            raise InputError("the scoring stopped before its last seed; score the stage again")
        if self.measure.needs_runs and trial.result.diverged:
            raise InputError(f"the values grew without bound in {percent(trial.result.diverged)} of the runs")
        value = self.measure.of(Evidence(trial.setup, self.ask, trial))
        if math.isnan(value) and self.measure.predicts:
            raise InputError("the exact values are unbounded, so there is no error to measure; lower gamma")
        return self.rated(value, trial.setup.attempt)

    def rated(self, value: float, attempt: Attempt) -> Score:
        """Each wrong guess costs a star, but never the last."""
        met = sum(self.measure.meets(value, threshold) for threshold in self.stars)
        return Score(value, min(met, most_stars(attempt)))

    def play(self, attempt: Attempt) -> Score:
        return self.score(StageTrial(self.setup(attempt), self.runs))


def most_stars(attempt: Attempt) -> int:
    return max(1, MOST_STARS - attempt.misses)


@dataclass(frozen=True, eq=False)
class Stage:
    """It earns as many stars as its worst round."""

    act: str
    briefing: str
    lesson: str
    rounds: tuple[Round, ...]

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(kind for one in self.rounds for kind in one.kinds))
