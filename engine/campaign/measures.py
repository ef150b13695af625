"""What a stage can be scored on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.analysis.questions import questions_of
from engine.campaign.attempt import Setup
from engine.campaign.challenges.predict import traced
from engine.campaign.trial import StageTrial
from engine.experiment.batch import late_episodes
from engine.level.level import Level
from engine.solver import Walk
from engine.wording import counted


class Ask(NamedTuple):
    """What a route must do besides ending on a goal, by the symbols of tiles."""

    visit: str = ""  # every cell that has one of these
    avoid: str = ""

    def is_met(self, level: Level, walk: Walk) -> bool:
        wanted = sum(row.count(symbol) for row in level.grid for symbol in set(self.visit))
        passed = [level.grid[row][column] for row, column in set(walk.cells)]
        has_visited = sum(symbol in self.visit for symbol in passed) == wanted
        return walk.outcome == "goal" and has_visited and set(passed).isdisjoint(self.avoid)


class Evidence(NamedTuple):
    setup: Setup
    ask: Ask
    trial: StageTrial  # finished, if the measure needs runs


@dataclass(frozen=True)
class Measure:
    of: Callable[[Evidence], float]  # NaN if there is nothing to measure
    label: str
    words: str  # with `{value}`, and `{episodes}` or `{late}`
    form: str = ".1f"
    lower_is_better: bool = False
    predicts: bool | None = None  # whether it is for predictions alone, for control alone, or for either
    needs_runs: bool = True  # or it measures the player
    needs_key: str = ""  # in the stage's table

    @property
    def title(self) -> str:
        return self.label[0].upper() + self.label[1:]

    @property
    def is_share(self) -> bool:
        return self.form.endswith("%")

    def show(self, value: float) -> str:
        """A share reads 100% only if it is."""
        text = format(value, "z" + self.form)
        return "99%" if text == "100%" and value < 1 else text

    def meets(self, value: float, threshold: float) -> bool:
        """Judged as shown, so that a score which reads the same as its target has met it."""
        value, threshold = (float(self.show(number).removesuffix("%")) for number in (value, threshold))
        return value <= threshold if self.lower_is_better else value >= threshold

    def phrase(self, value: str, episodes: int) -> str:
        return self.words.format(
            value=value, episodes=counted(episodes, "episode"), late=f"{late_episodes(episodes):,}"
        )


def _obeys(evidence: Evidence) -> float:
    return float(np.mean([evidence.ask.is_met(evidence.setup.level, walk) for walk in evidence.trial.walks]))


def _overlap(evidence: Evidence) -> float:
    """Of the cells on either route, the share that are on both. The start is on all, so it is left out."""
    start, *cells = traced(evidence.setup.world, evidence.setup.attempt.route).cells
    drawn, learnt = set(cells) - {start}, (set(walk.cells) - {start} for walk in evidence.trial.walks)
    return float(np.mean([len(drawn & other) / max(len(drawn | other), 1) for other in learnt]))


def _best_driven(evidence: Evidence) -> float:
    returns = evidence.setup.run().state.curve.returns[evidence.setup.head_start :]
    return float(max(returns, default=math.nan))


def _longest_streak(evidence: Evidence) -> float:
    streak = longest = 0
    for answer, question in zip(evidence.setup.attempt.answers, questions_of(evidence.setup.run()), strict=False):
        streak = (streak + 1) * question.is_right(answer)
        longest = max(longest, streak)
    return longest


def _of_runs(of: Callable[[Evidence], float], label: str, needs_key: str = "") -> Measure:
    words = f"{{value}} of runs {label} after {{episodes}}"
    return Measure(of, f"runs {label}", words, ".0%", predicts=False, needs_key=needs_key)


MEASURES = {
    "solved": _of_runs(lambda seen: seen.trial.result.solved, "solved"),
    "reaches-goal": _of_runs(lambda seen: seen.trial.result.reaches_goal, "reaching the goal"),
    "obeys": _of_runs(_obeys, "doing as asked", "ask"),
    "success": Measure(
        lambda seen: seen.trial.success(),
        "chance of the goal",
        "{value} success after {episodes}",
        ".0%",
        predicts=False,
    ),
    "return": Measure(
        lambda seen: float(seen.trial.result.mean_return.mean()),
        "mean return",
        "a mean return of {value} over {episodes}",
    ),
    "late-return": Measure(
        lambda seen: float(seen.trial.result.late.mean),
        "late return",
        "a mean return of {value} over the last {late} of {episodes}",
    ),
    "length": Measure(
        lambda seen: float(seen.trial.result.mean_length.mean()),
        "moves an episode",
        "a mean of {value} moves an episode over {episodes}",
        lower_is_better=True,
    ),
    "error": Measure(
        lambda seen: float(seen.trial.result.evaluations.mean[-1]),
        "RMS error",
        "an RMS error of {value} after {episodes}",
        ".3f",
        lower_is_better=True,
        predicts=True,
    ),
    "route": Measure(
        _overlap, "match", "a match of {value} with the routes learnt in {episodes}", ".0%", predicts=False
    ),
    "your-return": Measure(
        _best_driven, "best return", "a return of {value} in one episode", ".4g", needs_runs=False, needs_key="drive"
    ),
    "streak": Measure(_longest_streak, "right in a row", "{value} right in a row", ".0f", needs_runs=False),
    "diagnosis": Measure(
        lambda seen: float(seen.setup.is_diagnosed),
        "causes found",
        "the cause",
        ".0f",
        needs_runs=False,
        needs_key="suspects",
    ),
}
