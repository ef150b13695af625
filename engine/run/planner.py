"""Running value iteration or policy iteration as a learner is run, with a sweep for each step."""

from functools import partial

import numpy as np

from engine import solver
from engine.algorithms.sweeps import Sweep
from engine.events import FLIPPED, UPDATED
from engine.run.assembly import CURVE_COLUMNS, FOREVER
from engine.run.learner import Breakpoint
from engine.run.state import LearnerState, Tables
from engine.settings import Settings
from engine.world.world import World


def blank_sweep(world: World, settings: Settings) -> Tables:
    q = np.where(world.allowed, settings.first_values(world), -np.inf)
    values, policy = q.max(axis=1), solver.random_policy(world)
    return _tables_of(Sweep(values, values.copy(), q, False, policy, policy.copy(), evaluated=0, improved=-1))


class Planner:
    """A sweep makes new tables and never changes the old, so states share them, between threads too."""

    def __init__(self, state: LearnerState) -> None:
        self.state = state
        self._prepared: tuple[Tables, Tables] | None = None  # before a sweep and after

    def fork(self) -> "Planner":
        return Planner(self.state.copy())

    @property
    def is_prepared(self) -> bool:
        return self._prepared is not None and self._prepared[0] is self.state.tables

    def prepare(self) -> None:
        """Work the next sweep out, so that making it takes no time. Safe to call from another thread."""
        state = self.state.copy()
        self._prepared = state.tables, _swept(state)

    def advance(self, moves: int, last_episode: int = FOREVER, stop_at: Breakpoint | None = None) -> bool:
        """As a learner's, with a sweep for both a move and an episode."""
        state = self.state
        for _ in range(min(moves, last_episode - state.now.episode)):
            if state.has_settled:
                break
            before, prepared = state.copy(), self._prepared
            state.tables = prepared[1] if prepared and prepared[0] is state.tables else _swept(state)
            state.now.step += 1
            state.now.episode += 1
            if stop_at and _is_awaited(stop_at, before, state):
                return True
        return False


def _is_awaited(stop_at: Breakpoint, before: LearnerState, after: LearnerState) -> bool:
    watched = slice(None) if stop_at.states is None else stop_at.states
    flipped = stop_at.stop_on & FLIPPED and (after.greedy != before.greedy)[watched].any()
    return bool(flipped or (stop_at.stop_on & UPDATED and (after.values != before.values)[watched].any()))


def _swept(state: LearnerState) -> Tables:
    backup = partial(solver.backup, state.world, gamma=state.settings.gamma)
    return _tables_of(state.settings.rule.learn(state.sweep, backup))


def _tables_of(sweep: Sweep) -> Tables:
    tables = {**sweep._asdict(), "curve": np.zeros((0, CURVE_COLUMNS))}
    return {name: np.asarray(table) for name, table in tables.items()}
