"""What the exact solver and the search for advice say about a run as it stands."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine import solver
from engine.algorithms.registry import Rule
from engine.analysis.curves import ActionAt, Points, choice_curve
from engine.analysis.diagnosis import diagnose
from engine.analysis.finding import Finding
from engine.analysis.level_faults import level_faults
from engine.analysis.reference import (
    ReferenceValues,
    TargetPolicy,
    best_return,
    nearest_fit,
    optimum_of,
    target_policy_of,
)
from engine.analysis.remedies import Remedy, find_remedy
from engine.arrays import Floats, Ints
from engine.run.learner import Learner
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.settings import Options, Settings, fit
from engine.world.world import World
from tui.render.board.route import Leg, legs_of
from tui.session.background import BackgroundAnswer

Answer = TypeVar("Answer")

# Up to this many states, solving fits in a frame.
QUICK_STATES = 150
QUICK_WALK_STATES = 3000
SEARCH_SECONDS = 10


class ExactAnswers(NamedTuple):
    optimum: solver.Optimum
    best_return: float
    faults: list[Finding]


class Report(NamedTuple):
    verdict: solver.Verdict
    cause: Finding | None


class Advice(NamedTuple):
    remedy: Remedy | None  # if one was found in time


class Route(NamedTuple):
    walk: solver.Walk
    legs: list[Leg]  # as far as the first state in which no action is better than another


class Analysis:
    """Each answer is `None` until it is first ready."""

    def __init__(self, against: Rule | None) -> None:
        self.busy = False
        self.moment: Hashable = 0  # changes whenever the run does
        self._against = against
        self._answers: dict[str, BackgroundAnswer[Any]] = {}
        self._was_behind = False
        self._advising: Hashable = None
        self._counting: ActionAt | None = None

    def take_behind(self) -> bool:
        """Whether an answer asked for since the last call was still to come. It may have come between two panels."""
        was_behind, self._was_behind = self._was_behind, False
        return was_behind

    def exact(self, state: LearnerState) -> ExactAnswers | None:
        world, settings = state.world, state.settings
        subject = world, settings.gamma, settings.follow, settings.max_steps
        return self._ask("exact", state, subject, subject, lambda: partial(_exact, world, settings))

    def route(self, state: LearnerState, start: int | None = None) -> Route | None:
        """From the first start, or from another state."""

        def prepare() -> Callable[[], Route]:
            return partial(_route, state.copy() if state.world.states > QUICK_WALK_STATES else state, start)

        name = "route" if start is None else "route onward"
        return self._ask(name, state, state.world, (self.moment, start), prepare, quick_states=QUICK_WALK_STATES)

    def verdict(self, state: LearnerState) -> solver.Verdict | None:
        if (exact := self.exact(state)) is None:
            return None
        judge = exact.optimum.judge
        return self._ask("verdict", state, exact.optimum, self.moment, lambda: partial(judge, state.greedy), rest=0.1)

    def report(self, state: LearnerState) -> Report | None:
        """At rest, only one on the run exactly as it stands."""
        if (exact := self.exact(state)) is None:
            return None
        best = exact.optimum
        subject = best, None if self.busy else self.moment
        return self._ask("report", state, subject, self.moment, lambda: partial(_report, state.copy(), best), rest=0.5)

    def advice(self, run: Run, typed: Options, cause: Finding) -> Advice | None:
        """Sought once for each set of settings and budget, and once more when the budget is spent."""
        subject = run.state.world, run.state.settings, run.progress[1], run.is_over and self.moment

        def prepare() -> Callable[[], Advice]:
            return partial(_advice, run.fork(), dict(typed), cause, lambda: self._advising != subject)

        self._advising = subject
        return self._ask("advice", run.state, subject, subject, prepare, quick_states=0)

    def target_policy(self, state: LearnerState) -> TargetPolicy | str:
        return target_policy_of(state, self._against)

    def reference(self, state: LearnerState) -> ReferenceValues | None:
        if isinstance(target_policy := self.target_policy(state), str):
            return None
        subject = target_policy.world, target_policy.gamma, target_policy.follow
        return self._ask("reference", state, subject, target_policy, lambda: partial(_reference, target_policy))

    def nearest(self, state: LearnerState) -> Floats | None:
        """The values nearest to the exact ones that the learner can hold. A table can hold those themselves."""
        reference, basis = self.reference(state), state.basis
        if reference is None or basis is None:
            return reference.q if reference else None
        subject = reference.policy.world, basis
        return self._ask(
            "nearest", state, subject, reference, lambda: partial(nearest_fit, reference, basis), quick_states=0
        )

    def choice_curve(self, run: Run, choice: ActionAt) -> Points | None:
        def prepare() -> Callable[[], Points]:
            return partial(choice_curve, run.fork(), choice, lambda: self._counting != choice)

        self._counting = choice
        key = run.state.now.episode, None if self.busy else self.moment
        return self._ask("choice", run.state, choice, key, prepare, quick_states=0, rest=0.5)

    def error_curve(self, run: Run) -> tuple[Ints, Floats] | None:
        """Steps and the RMS error at each, against today's exact values."""
        if (reference := self.reference(run.state)) is None:
            return None
        key, curve = (reference, self.moment), reference.error_curve
        return self._ask("errors", run.state, run.state.world, key, lambda: partial(curve, run.course()), rest=0.1)

    def _ask(
        self,
        name: str,
        state: LearnerState,
        subject: Hashable,
        key: Hashable,
        prepare: Callable[[], Callable[[], Answer]],
        *,
        quick_states: int = QUICK_STATES,
        rest: float = 0.0,
    ) -> Answer | None:
        later: BackgroundAnswer[Answer] = self._answers.setdefault(name, BackgroundAnswer(rest))
        answer = later.get(subject, key, prepare, quick=state.world.states <= quick_states, busy=self.busy)
        self._was_behind |= later.is_behind
        return answer


def _exact(world: World, settings: Settings) -> ExactAnswers:
    optimum = optimum_of(world, settings)
    return ExactAnswers(optimum, best_return(world, settings, optimum.solution), level_faults(world, settings.gamma))


def _report(state: LearnerState, optimum: solver.Optimum) -> Report:
    verdict = optimum.judge(state.greedy)
    return Report(verdict, diagnose(state, optimum, verdict))


def _advice(run: Run, typed: Options, cause: Finding, is_unwanted: Callable[[], bool]) -> Advice:
    from engine.run.warmup import warm_up

    if isinstance(run.learner, Learner):
        warm_up(run.learner)
    deadline = time.monotonic() + SEARCH_SECONDS

    def settle(changes: Options) -> Settings:
        return fit(run.state.world, {**typed, **changes})

    return Advice(find_remedy(run, cause.name, settle, lambda: time.monotonic() > deadline or is_unwanted()))


def _route(state: LearnerState, start: int | None) -> Route:
    walk = solver.walk(state.world, state.greedy, start)
    states = list(walk.states[: walk.moves])
    q = np.where(state.world.allowed[states], state.q[states], np.nan)
    is_blank = (np.nanmin(q, axis=1) == np.nanmax(q, axis=1)) & (state.world.allowed[states].sum(axis=1) > 1)
    return Route(walk, legs_of(state.world, walk, int(is_blank.argmax()) if is_blank.any() else None))


def _reference(target_policy: TargetPolicy) -> ReferenceValues:
    reference = ReferenceValues.of(target_policy)
    _ = reference.measured  # found here, off the screen's thread
    return reference
