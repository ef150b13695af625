"""Playing a stage without a player, to see that it is a fair one."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.campaign.attempt import Attempt
from engine.campaign.challenges.tune import Tune
from engine.campaign.progress import MOST_STARS
from engine.campaign.stage import Round, Score, Stage
from engine.errors import InputError
from engine.wording import counted


class RoundCheck(NamedTuple):
    round: Round
    start: Score
    solution: Score
    ends: Score | None  # the better of all knobs at their first values and all at their last, in the solution's place

    @property
    def warnings(self) -> Iterator[str]:
        name = f"the round {self.round.title}" if self.round.title else "the stage"
        if self.solution.stars < MOST_STARS:
            earned = f"{counted(self.solution.stars, 'star')} of {MOST_STARS}"
            yield f"{name} cannot be won by its own solution, which earns {earned}; change it, or ease the thresholds"
        if self.start.stars:
            earned = counted(self.start.stars, "star")
            yield f"{name} is won as it starts: doing nothing earns {earned}; start it worse, or ask for more"


def check_stage(stage: Stage) -> list[RoundCheck]:
    return [RoundCheck(one, _played(one, Attempt()), one.play(one.solution), _at_the_ends(one)) for one in stage.rounds]


def _played(one: Round, attempt: Attempt) -> Score:
    """An attempt that cannot be scored, as when its values diverge, is a fair way to lose."""
    try:
        return one.play(attempt)
    except InputError:
        return Score(math.nan, 0)


def _at_the_ends(one: Round) -> Score | None:
    tune, sign = one.challenge(Tune), -1 if one.measure.lower_is_better else 1
    if tune is None or one.solution.moves:  # moves that were driven under other knobs may mean nothing
        return None
    scores = (_played(one, replace(one.solution, knobs=knobs)) for knobs in tune.ends())
    return max(scores, key=lambda score: -math.inf if math.isnan(score.value) else sign * score.value)
