"""One learner on the screen: its run, its pace in moves a second, and getting it on a frame's worth at a time."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from engine.analysis.breakpoints import Until
from engine.analysis.finding import Finding
from engine.analysis.remedies import may_have_remedy
from engine.events import DIFFERED, FELL, LOST, SERVED, TOOK, WARPED, WON
from engine.run.assembly import FOREVER
from engine.run.learner import Breakpoint, Learner
from engine.run.pacing import Pacer
from engine.run.planner import Planner
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.run.student import StudentRule
from engine.settings import Options
from tui.session.analysis import Advice, Analysis
from tui.session.background import in_background
from tui.session.effects import Effects

TURBO = math.inf
SPEEDS = (1, 2, 4, 8, 16, 30, 60, 250, 1000, 10_000, 100_000, 1_000_000, TURBO)
# The automatic pace lingers on the first of each of these.
MILESTONES = FELL | LOST | WON | TOOK | SERVED | WARPED
LINGER_SECONDS = 1.6
READING_MOVES, READING_SPEED = 5, 1.5
EPISODE_SECONDS = 2.5
EPISODES_TO_DOUBLE = 10
# A seek leaves a checkpoint this far before its target, so that stepping back from there is quick.
RUN_UP = 2048
SLICE_SECONDS = 0.0016
FASTEST_ANIMATED = 70
FEWEST_EPISODES = 10
# With more outcomes than this in the level, a sweep does not fit between two frames.
QUICK_OUTCOMES = 600_000


def automatic_speed(state: LearnerState) -> float:
    """Slow enough to read at first, quick through wandering, then about the same time for each episode, shrinking."""
    now = state.now
    if state.settings.plans:
        return 2 + now.step / 5
    if now.step < READING_MOVES:
        return READING_SPEED
    usual = state.curve.lengths[-5:].min() if now.episode else 0
    return float(max(3, now.length / 1.2, usual / EPISODE_SECONDS) * (1 + now.episode / EPISODES_TO_DOUBLE))


def next_speed(speed: float, direction: int) -> float:
    """The next speed up or down."""
    if direction > 0:
        return next((one for one in SPEEDS if one > speed), TURBO)
    return next((one for one in reversed(SPEEDS) if one < speed), SPEEDS[0])


@dataclass
class ToEpisode:
    episode: int
    label: str = "running"

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        stopped = run.advance(moves, self.episode, stop_at)
        return stopped or run.state.now.episode >= self.episode or run.step >= run.move_budget or run.state.has_stopped


@dataclass
class ToStep:
    step: int
    label: str = "seeking"

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        left = self.step - run.step
        run.advance(min(moves, left - RUN_UP if left > RUN_UP else left))
        if left > RUN_UP == self.step - run.step:
            run.mark()
        return run.step >= self.step or run.state.has_stopped


@dataclass
class ToCondition:
    until: Until
    reached: bool = False

    @property
    def label(self) -> str:
        return f"until {self.until.condition.label}"

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        self.reached = self.until.advance(run, moves, run.budget)
        return self.reached or run.is_over


# A place to get to at full speed, a slice of time at once. Its `advance` is true when it is there.
Job = ToEpisode | ToStep | ToCondition


class Trainer:
    def __init__(self, run: Run, typed: Options, student: StudentRule | None = None) -> None:
        self.run = run
        self.typed = dict(typed)  # the user's choices, which outlive a restart and a reload
        self.against = student.against if student else None
        self.job: Job | None = None
        self.effects = Effects()
        self.analysis = Analysis(self.against)
        self._owed = 0.0  # moves
        self._lingering = 0.0  # seconds
        self._pacers: dict[object, Pacer] = {}
        self._warming: dict[object, Future[None]] = {}
        self._sweeping: Future[None] | None = None

    @property
    def state(self) -> LearnerState:
        return self.run.state

    @property
    def has_differed(self) -> bool:
        return self.state.moved is not None and bool(self.state.moved.events & DIFFERED)

    @property
    def is_compiling(self) -> bool:
        return any(not future.done() for future in self._warming.values())

    def warm_up(self) -> None:
        """Have the rule compiled, or a long sweep worked out, in the background. The run takes it up by itself."""
        from engine.run.warmup import warm_up

        learner = self.run.learner
        if isinstance(learner, Learner) and (key := learner.kernel) not in self._warming:
            self._warming[key] = in_background(lambda: warm_up(learner))
        self._moves_to_hand()

    def _moves_to_hand(self) -> int:
        """How many can be made now without holding up the screen. Sets a thread to work on the next, if need be."""
        if self.run.student and self.run.student.is_at_work:
            return 0
        planner = self.run.learner
        if not isinstance(planner, Planner) or self.state.world.reward.size <= QUICK_OUTCOMES or self.state.has_settled:
            return FOREVER
        if self._sweeping and self._sweeping.done():
            self._sweeping = self._sweeping.result()
        if planner.is_prepared:
            return 1
        self._sweeping = self._sweeping or in_background(planner.prepare)
        return 0

    @property
    def cause(self) -> Finding | None:
        """Why it is not learning. Every run starts badly, so nothing is said in the first half of the budget."""
        state, (spent, budget) = self.state, self.run.progress
        if not (self.run.is_over or spent >= max(FEWEST_EPISODES, budget / 2)):
            return None
        report = self.analysis.report(state)
        return report.cause if report else None

    @property
    def can_go_on(self) -> bool:
        """Whether more training is worth offering once the budget is spent."""
        return not (self.state.has_stopped or self.cause)

    @property
    def seeks_advice(self) -> bool:
        return (cause := self.cause) is not None and may_have_remedy(cause.name, self.state.settings)

    @property
    def advice(self) -> Advice | None:
        """`None` until the search is over."""
        cause = self.cause
        return self.analysis.advice(self.run, self.typed, cause) if cause and self.seeks_advice else None

    def changed(self) -> None:
        self.analysis.moment = object()

    def step(self, now: float, seconds_to_next: float = 1.0) -> None:
        self.changed()
        self.run.advance(1)
        self.effects.show(self.state, now, seconds_to_next)

    def drive(self, action: int, now: float) -> None:
        self.changed()
        self.run.drive(action)
        self.effects.show(self.state, now, 1.0)

    def seek(self, step: int) -> None:
        self.changed()
        self.effects.clear()
        self.job = ToStep(max(step, 0)) if self.run.approach(step) else None

    def seek_episode(self, episode: int) -> None:
        """Go back to the move that finished this many episodes."""
        self.seek(
            max(point.step for point in self.run.checkpoints if point.step == 0 or point.state.now.episode < episode)
        )
        self.job = ToEpisode(episode, "seeking")

    def work(self, deadline: float) -> Job | None:
        """Get on with the job. Returns it once it is done."""
        job = self.job
        self.effects.clear()
        if job and self._repeat(type(job), lambda moves: job.advance(self.run, moves, self._breakpoint()), deadline):
            self.job = None
            return job
        return None

    def play(self, rate: float | None, elapsed: float, now: float, deadline: float) -> None:
        """Make the moves that have fallen due. Those that there is no time for are not owed later."""
        self._lingering -= elapsed
        if rate is None and self._lingering > 0:
            return
        stop_on = MILESTONES & ~self.state.now.met if rate is None else 0
        rate = rate or automatic_speed(self.state)
        due, self._owed = (FOREVER, 0.0) if rate == TURBO else divmod(self._owed + rate * elapsed, 1)
        if rate <= FASTEST_ANIMATED:
            stopped = self._animate(int(due), stop_on, now, 1 / rate)
        else:
            stopped = self._hurry(self.run.step + int(due), stop_on, deadline)
            if stopped:
                self.effects.show(self.state, now, 1.0)
        self._lingering = LINGER_SECONDS * stopped

    def _animate(self, moves: int, stop_on: int, now: float, seconds_each: float) -> bool:
        for _ in range(moves):
            if self.run.is_over or not self._moves_to_hand():
                break
            self.step(now, seconds_each)
            if self.state.moved and self.state.moved.events & (stop_on | DIFFERED):
                return True
        return False

    def _hurry(self, end: int, stop_on: int, deadline: float) -> bool:
        run, stop_at, stopped = self.run, self._breakpoint(stop_on), False

        def advance(moves: int) -> bool:
            nonlocal stopped
            stopped = run.advance(min(moves, end - run.step), run.budget, stop_at)
            return stopped or run.step >= end or run.is_over

        self.effects.clear()
        self._repeat(stop_at is None, advance, deadline)
        return stopped

    def _breakpoint(self, stop_on: int = 0) -> Breakpoint | None:
        stop_on |= DIFFERED if self.against else 0
        return Breakpoint(stop_on) if stop_on else None

    def _repeat(self, kind: object, advance: Callable[[int], bool], deadline: float) -> bool:
        """In slices that are timed apart for each kind of work, since a move's cost can change a thousandfold."""
        run = self.run
        self.changed()
        while to_hand := self._moves_to_hand():
            key = kind, self.state.world, self.state.settings
            pacer = self._pacers[key] = self._pacers.get(key) or Pacer(SLICE_SECONDS)
            if pacer.run(lambda moves: advance(min(moves, to_hand, run.next_change - run.step)), lambda: run.step):
                return True
            if time.perf_counter() >= deadline:
                break
        return False
