"""Scoring an attempt in the background, and then showing why: a typical run trains, and walks the route it learnt."""

from enum import Enum, auto

from engine.arrays import Ints
from engine.campaign.stage import Score
from engine.campaign.trial import StageTrial
from engine.events import ENDED, FELL, TRUNCATED
from engine.run.assembly import FOREVER
from engine.run.run import Run
from engine.settings import fit
from tui.screens.campaign.sitting import Sitting, Try
from tui.session.background import in_background
from tui.session.trainer import ToEpisode, Trainer

TRAINING_SECONDS, SLOWEST_TRAINING = 2.5, 6  # the second in moves a second
MOVE_SECONDS, LONGEST_WALK = 0.16, 30
LOOP_MOVES = 8  # that are shown after a walk has come round again
PAUSE_SECONDS = 0.9
FEWEST_EPISODES = 4  # for a walk to be more than a repeat of the training


class JudgingPhase(Enum):
    SCORING = auto()
    TRAINING = auto()
    WALKING = auto()
    PAUSING = auto()
    OVER = auto()


class Judging:
    def __init__(self, sitting: Sitting, is_animated: bool) -> None:
        self.sitting, self._is_animated, self.phase = sitting, is_animated, JudgingPhase.SCORING
        self.trial = StageTrial(sitting.setup, sitting.round.runs, waits=False)
        self.has_runs = sitting.round.measure.needs_runs
        self.latest: Try | None = None
        self.walker: Trainer | None = None  # follows the trained policy, so that the trained values stay as they are
        self._scoring = in_background(self._score)
        self._policy: Ints
        self._moves_left, self._next_at, self._speed = 0, 0.0, sitting.session.speed

    def skip(self) -> None:
        self._is_animated = False

    def tick(self) -> None:
        """Raises InputError if the attempt cannot be scored."""
        now, session = self.sitting.clock(), self.sitting.session
        if self.phase is JudgingPhase.SCORING:
            self._await_score()
        elif self.phase is JudgingPhase.TRAINING and session.is_over:
            session.speed = self._speed
            self._begin_walk(now)
        elif self.phase is JudgingPhase.TRAINING and not self._is_animated and not session.has_jobs:
            session.trainer.job = ToEpisode(session.trainer.run.budget)
        elif self.phase is not JudgingPhase.TRAINING and not self._is_animated:
            self.phase = JudgingPhase.OVER
        elif self.phase is JudgingPhase.WALKING and now >= self._next_at:
            self._walk_on(now)
        elif self.phase is JudgingPhase.PAUSING and now >= self._next_at:
            self.phase = JudgingPhase.OVER

    def _await_score(self) -> None:
        if not self._scoring.done():
            return
        score, run, moves = self._scoring.result()
        self.latest = self.sitting.take(self.trial, score)
        if run is None:
            self.phase, self._next_at = JudgingPhase.PAUSING, self.sitting.clock() + PAUSE_SECONDS
            return
        self.sitting.watch(run)
        self.sitting.session.speed = max(SLOWEST_TRAINING, moves / TRAINING_SECONDS)
        self.sitting.session.play()
        self.phase = JudgingPhase.TRAINING

    def _score(self) -> tuple[Score, Run | None, int]:
        """With the run to show, and how many moves it will take."""
        score = self.sitting.round.score(self.trial)
        if not self.has_runs:
            return score, None, 0
        run = self.trial.typical_run()
        ahead = run.fork()
        ahead.advance(FOREVER // 2, ahead.budget)
        return score, run, ahead.step - run.step

    def _begin_walk(self, now: float) -> None:
        state = self.sitting.session.trainer.state
        self.phase, self._next_at = JudgingPhase.PAUSING, now + PAUSE_SECONDS
        if self.sitting.round.episodes >= FEWEST_EPISODES and not state.settings.predicts:
            same_terms = {name: getattr(state.settings, name) for name in ("seed", "max_steps", "gamma")}
            self.walker = Trainer(Run(state.world, fit(state.world, same_terms, use_level=False), waits=False), {})
            self.phase, self._next_at = JudgingPhase.WALKING, now + PAUSE_SECONDS / 2
            self._policy, self._moves_left = state.greedy, LONGEST_WALK

    def _walk_on(self, now: float) -> None:
        assert self.walker is not None
        state = self.walker.state
        if state.visits[state.now.state] and not state.world.drifts:
            self._moves_left = min(self._moves_left, LOOP_MOVES)
        self.walker.drive(int(self._policy[state.now.state]), now)
        self._moves_left, self._next_at, moved = self._moves_left - 1, now + MOVE_SECONDS, self.walker.state.moved
        if not self._moves_left or (moved and moved.events & (ENDED | FELL | TRUNCATED)):
            self.phase, self._next_at = JudgingPhase.PAUSING, now + PAUSE_SECONDS
