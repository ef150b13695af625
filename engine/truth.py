"""The exact values that a learner is heading for, and how far from them it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine import solver
from engine.assembly import followed_chances
from engine.settings import STUDENT, Settings
from engine.state import State
from engine.world import Bools, Floats, Ints, World

OFF_POLICY = ("q-learning", "double-q", "value-iteration", "policy-iteration")


class Aim(NamedTuple):
    """All that the exact values depend on."""

    world: World
    gamma: float
    epsilon: float = 0.0
    follow: str | None = None

    @property
    def description(self) -> str:
        if self.follow:
            return f"the {self.follow} policy"
        return f"the best policy that explores with ε {self.epsilon:.3g}" if self.epsilon else "the best policy"


def why_no_aim(settings: Settings, against: str | None) -> str | None:
    agent = against or settings.agent
    if agent == STUDENT:
        return "Your own rule has no exact reference. Name one with --against."
    if settings.policy == "softmax" and not settings.predicts and agent not in OFF_POLICY:
        return f"{settings.title} under softmax has no exact reference: its target moves with its own values."
    return None


def aim_of(state: State, against: str | None = None) -> Aim | str:
    """What this learner converges to, or the reason that there is no such reference."""
    settings = state.settings
    if reason := why_no_aim(settings, against):
        return reason
    if settings.predicts or (against or settings.agent) in OFF_POLICY:
        return Aim(state.world, settings.gamma, follow=settings.follow)
    return Aim(state.world, settings.gamma, state.now.epsilon)


@dataclass(frozen=True, eq=False)
class Truth:
    aim: Aim
    solution: solver.Solution

    @classmethod
    def of(cls, aim: Aim) -> "Truth":
        if aim.follow:
            return cls(aim, solver.evaluate(aim.world, followed_chances(aim.world, aim.follow, aim.gamma), aim.gamma))
        return cls(aim, solver.solve(aim.world, aim.gamma, aim.epsilon))

    @cached_property
    def q(self) -> Floats:
        """Laid out as a learner's table."""
        table = np.where(self.aim.world.allowed, self.solution.q, -np.inf)
        if self.aim.follow:
            table[:, 0], table[:, 1:] = self.solution.values, -np.inf
        return table

    @cached_property
    def measured(self) -> Bools:
        """The entries that an error is taken over: those that can be reached and have a finite exact value."""
        world = self.aim.world
        reached = world.reachable
        if self.aim.follow:
            taken = followed_chances(world, self.aim.follow, self.aim.gamma) > 0
            reached = world.reached_by(world.possible & taken[:, :, None])
        return np.isfinite(self.q) & reached[:, None]

    def error_curve(self, states: Iterable[State]) -> tuple[Ints, Floats]:
        """The step and the RMS error of each state that is heading for these values."""
        alike = [one for one in states if one.world is self.aim.world and one.settings.follow == self.aim.follow]
        return np.array([one.now.step for one in alike]), np.array([self.rms_error(one) for one in alike])

    def rms_error(self, state: State) -> float:
        errors = state.q[self.measured] - self.q[self.measured]
        return float(np.sqrt(np.mean(errors**2))) if len(errors) else np.nan


@lru_cache(maxsize=4)
def best_policy(world: World, gamma: float) -> solver.Solution:
    return solver.solve(world, gamma)


def optimum_of(world: World, settings: Settings) -> solver.Optimum:
    return _optimum(world, settings.gamma, settings.max_steps)


@lru_cache(maxsize=4)
def _optimum(world: World, gamma: float, max_steps: int) -> solver.Optimum:
    return solver.Optimum.of(world, gamma, best_policy(world, gamma), max_steps)


def best_return(world: World, settings: Settings, best: solver.Solution) -> float:
    """The expected return, undiscounted as on a learning curve, of the best policy or of the one being followed."""
    if settings.follow:
        chances = followed_chances(world, settings.follow, settings.gamma)
    else:
        chances = solver.chances_of(world, best.policy)
    return solver.evaluate(world, chances, 1.0).start_value
