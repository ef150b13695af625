"""Training one learner to the end of its budget, without a screen."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine import solver
from engine.analysis.curves import Points, checked_curve, curve_of
from engine.analysis.diagnosis import diagnose
from engine.analysis.finding import Finding
from engine.analysis.reference import optimum_of
from engine.analysis.remedies import Remedy, find_remedy, may_have_remedy
from engine.arrays import Floats, Ints
from engine.events import DIFFERED
from engine.options import Value
from engine.run.assembly import blank_episode_log, check_logged, logged_episodes
from engine.run.learner import Breakpoint, Learner
from engine.run.pacing import Pacer
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.runtime.agent import LENGTH, RETURN
from engine.runtime.records import Update
from engine.settings import Request, Settings
from engine.wording import counted
from engine.world.world import World

SLICE_SECONDS = 0.05
# The search for advice adds under two seconds, or under five times the run, with time left for its last trial.
SEARCH_SECONDS, SEARCH_MULTIPLE = 1.6, 4
# Moves that take about as long to interpret as compiled code takes to load.
WORTH_COMPILING = 30_000
SETTLING_MOVES, SETTLING_EPISODES = 4000, 30


@dataclass(frozen=True, eq=False)
class Training:
    """A finished run. Grids are of one layer, by row and column, with NaN for what is not a state or not an action."""

    run: Run
    returns: Floats  # undiscounted, by episode
    lengths: Ints
    difference: Update | None  # the update on which a student's rule left the one that it is checked against
    seconds: float
    request: Request
    layer: int = 0

    def __repr__(self) -> str:
        state = self.run.state
        effort = f"{counted(state.now.episode, 'episode')}, {counted(self.steps, 'step')}"
        effort = counted(self.steps, "sweep") if self.settings.plans else effort
        return f"<{self.settings.title} on {state.world.level.name or 'a level'}: {effort}>"

    @property
    def settings(self) -> Settings:
        return self.run.state.settings

    @property
    def steps(self) -> int:
        return self.run.step

    @property
    def values(self) -> Floats:
        return self.run.state.world.to_grid(self.run.state.values, layer=self.layer)

    @property
    def q(self) -> Floats | None:
        """`None` for a prediction, which learns V alone."""
        state = self.run.state
        q = np.where(state.world.allowed, state.q, np.nan)
        return None if self.settings.predicts else state.world.to_grid(q, layer=self.layer)

    @property
    def total_reward(self) -> float:
        return self.run.state.total_reward

    @property
    def diverged(self) -> bool:
        return self.run.state.has_diverged

    @property
    def weights(self) -> Floats | None:
        """By feature and action, or by feature alone for a prediction. `None` for a table."""
        if (basis := self.run.state.basis) is None:
            return None
        weights = self.run.state.tables["feature_weights"].T[: basis.count]
        return weights[:, 0] if self.settings.predicts else weights

    def curve(self, name: str) -> Points:
        """One of those that `--curve` names."""
        return curve_of(self.run, checked_curve(name, self.run.state.world))

    @property
    def optimum(self) -> solver.Optimum:
        return optimum_of(self.run.state.world, self.settings)

    @cached_property
    def greedy(self) -> solver.Verdict:
        return self.optimum.judge(self.run.state.greedy)

    @cached_property
    def cause(self) -> Finding | None:
        """Why the level is not solved."""
        return None if self.difference else diagnose(self.run.state, self.optimum, self.greedy)

    @cached_property
    def remedy(self) -> Remedy | None:
        if not self.seeks_remedy:
            return None
        assert self.cause is not None
        deadline = time.perf_counter() + max(SEARCH_SECONDS, SEARCH_MULTIPLE * self.seconds)
        settle = partial(self.request.settings, self.run.state.world)
        return find_remedy(self.run, self.cause.name, settle, lambda: time.perf_counter() > deadline)

    @property
    def seeks_remedy(self) -> bool:
        return self.cause is not None and may_have_remedy(self.cause.name, self.settings)

    @property
    def advice(self) -> dict[str, Value] | None:
        """Options that were tried on top of this run's, and gave a solved run."""
        return self.request.addition(self.remedy.changes) if self.remedy else None


def train(
    world: World,
    settings: Settings,
    *,
    request: Request | None = None,
    student: StudentRule | None = None,
    layer: int = 0,
    by_episode: bool = True,
    on_updates: Callable[[NDArray[Any]], None] | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> Training:
    """Without `by_episode`, `returns` and `lengths` stay empty and the run may be of any length."""
    began, request = time.perf_counter(), request or Request(settings.in_force(), {})
    run, layer = Run(world, settings, student=student), world.check_layer(layer)
    log = blank_episode_log(0)[0]
    if by_episode and isinstance(run.learner, Learner):
        log = run.learner.keep_episode_log(logged_episodes(settings))
    checks = student is not None and student.against is not None
    stop_at = Breakpoint(DIFFERED if checks else 0, gather=on_updates) if checks or on_updates else None
    pacer, differed = Pacer(SLICE_SECONDS), False
    while not run.is_over and not differed:
        differed = pacer.run(lambda moves: run.advance(moves, run.budget, stop_at), lambda: run.step)
        if isinstance(run.learner, Learner) and not run.learner.is_compiled and _moves_left(run) > WORTH_COMPILING:
            run.learner.compile()
        if on_progress:
            on_progress(run.progress[0])
    check_logged(run.state.now.episode if len(log) else 0)
    log, difference = log[: run.state.now.episode], run.state.updates[0] if differed else None
    seconds = time.perf_counter() - began
    return Training(run, log[:, RETURN], log[:, LENGTH].astype(int), difference, seconds, request, layer)


def _moves_left(run: Run) -> float:
    """A guess from the latest episodes, once the first long ones are past."""
    if run.state.settings.steps:
        return 0 if run.is_over else run.move_budget - run.step
    lengths = run.state.curve.lengths[-9:]
    if not len(lengths) or (run.step < SETTLING_MOVES and run.state.now.episode < SETTLING_EPISODES):
        return 0
    return float(np.sort(lengths)[len(lengths) // 2]) * (run.budget - run.state.now.episode)
