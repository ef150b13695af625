"""What the exact solver and the search for advice say about a run as it stands."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine import solver
from engine.diagnosis import diagnose
from engine.learner import Learner
from engine.level_faults import Finding, level_faults
from engine.remedies import Remedy, find_remedy
from engine.run import Run
from engine.settings import Options, Settings, fit
from engine.state import State
from engine.truth import Aim, Truth, aim_of, best_return, optimum_of
from engine.world import Floats, Ints, World
from tui.session.later import Later

Answer = TypeVar("Answer")

# Up to this many states, solving fits in a frame.
QUICK_STATES = 150
QUICK_WALK_STATES = 3000
SEARCH_SECONDS = 10


class Exact(NamedTuple):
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
    cells: Ints


class Insights:
    """Each answer is `None` until it is first ready."""

    def __init__(self, against: str | None) -> None:
        self.busy = False
        self.moment: Hashable = 0  # changes whenever the run does
        self._against = against
        self._answers: dict[str, Later[Any]] = {}
        self._asked: set[str] = set()
        self._advising: Hashable = None

    def take_behind(self) -> bool:
        """Whether an answer asked for since the last call is still to come."""
        asked, self._asked = self._asked, set()
        return any(self._answers[name].is_behind for name in asked)

    def exact(self, state: State) -> Exact | None:
        world, settings = state.world, state.settings
        subject = world, settings.gamma, settings.follow, settings.max_steps
        return self._ask("exact", state, subject, subject, lambda: partial(_exact, world, settings))

    def route(self, state: State) -> Route | None:
        def prepare() -> Callable[[], Route]:
            return partial(_route, state.copy() if state.world.states > QUICK_WALK_STATES else state)

        return self._ask("route", state, state.world, self.moment, prepare, quick_states=QUICK_WALK_STATES)

    def verdict(self, state: State) -> solver.Verdict | None:
        if (exact := self.exact(state)) is None:
            return None

        def prepare() -> Callable[[], solver.Verdict]:
            return partial(exact.optimum.judge, state.greedy)

        return self._ask("verdict", state, exact.optimum, self.moment, prepare, rest=0.1)

    def report(self, state: State) -> Report | None:
        """At rest, only one on the run exactly as it stands."""
        if (exact := self.exact(state)) is None:
            return None

        def prepare() -> Callable[[], Report]:
            return partial(_report, state.copy(), exact.optimum)

        subject = exact.optimum, None if self.busy else self.moment
        return self._ask("report", state, subject, self.moment, prepare, rest=0.5)

    def advice(self, run: Run, typed: Options, cause: Finding) -> Advice | None:
        """Sought once for each set of settings and budget, and once more when the budget is spent."""
        subject = run.state.world, run.state.settings, run.budget, run.is_over and self.moment

        def prepare() -> Callable[[], Advice]:
            return partial(_advice, run.fork(), dict(typed), cause, lambda: self._advising != subject)

        self._advising = subject
        return self._ask("advice", run.state, subject, subject, prepare, quick_states=0)

    def aim(self, state: State) -> Aim | str:
        return aim_of(state, self._against)

    def truth(self, state: State) -> Truth | None:
        if isinstance(aim := self.aim(state), str):
            return None
        return self._ask("truth", state, (aim.world, aim.gamma, aim.follow), aim, lambda: partial(_truth, aim))

    def error_curve(self, run: Run) -> tuple[Ints, Floats] | None:
        """Steps and the RMS error at each, against today's exact values."""
        if (truth := self.truth(run.state)) is None:
            return None

        def prepare() -> Callable[[], tuple[Ints, Floats]]:
            return partial(truth.error_curve, run.course())

        return self._ask("errors", run.state, run.state.world, (truth, self.moment), prepare, rest=0.1)

    def _ask(
        self,
        name: str,
        state: State,
        subject: Hashable,
        key: Hashable,
        prepare: Callable[[], Callable[[], Answer]],
        *,
        quick_states: int = QUICK_STATES,
        rest: float = 0.0,
    ) -> Answer | None:
        self._asked.add(name)
        later: Later[Answer] = self._answers.setdefault(name, Later(rest))
        return later.get(subject, key, prepare, quick=state.world.states <= quick_states, busy=self.busy)


def _exact(world: World, settings: Settings) -> Exact:
    optimum = optimum_of(world, settings)
    return Exact(optimum, best_return(world, settings, optimum.solution), level_faults(world, settings.gamma))


def _report(state: State, optimum: solver.Optimum) -> Report:
    verdict = optimum.judge(state.greedy)
    return Report(verdict, diagnose(state, optimum, verdict))


def _advice(run: Run, typed: Options, cause: Finding, is_unwanted: Callable[[], bool]) -> Advice:
    from engine.warmup import warm_up

    if isinstance(run.learner, Learner):
        warm_up(run.learner)
    deadline = time.monotonic() + SEARCH_SECONDS

    def settle(changes: Options) -> Settings:
        return fit(run.state.world, {**typed, **changes})

    return Advice(find_remedy(run, cause.name, settle, lambda: time.monotonic() > deadline or is_unwanted()))


def _route(state: State) -> Route:
    walk = solver.walk(state.world, state.greedy)
    return Route(walk, np.array(walk.cells))


def _truth(aim: Aim) -> Truth:
    truth = Truth.of(aim)
    _ = truth.measured  # found here, off the screen's thread
    return truth
