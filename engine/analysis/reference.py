"""The exact values that a learner is heading for, and how far from them it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine import solver
from engine.algorithms.registry import STUDENT, Learns, Rule
from engine.arrays import Bools, Floats, Ints
from engine.run.features import Basis
from engine.run.state import LearnerState
from engine.settings import Settings
from engine.solver.optimal import followed_chances
from engine.world.world import World


class TargetPolicy(NamedTuple):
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


def why_no_reference(settings: Settings, against: Rule | None) -> str | None:
    rule = against or settings.rule
    if rule.learns is Learns.OTHER_VALUES:
        return f"{rule.title} has no exact reference." + (" Name one with --against." if rule is STUDENT else "")
    if settings.policy == "softmax" and not settings.predicts and rule.is_on_policy:
        return f"{settings.title} under softmax has no exact reference: its target moves with its own values."
    return None


def target_policy_of(state: LearnerState, against: Rule | None = None) -> TargetPolicy | str:
    """The policy whose values this learner converges to, or the reason that there is none."""
    settings = state.settings
    if reason := why_no_reference(settings, against):
        return reason
    if settings.predicts or (against or settings.rule).is_off_policy:
        return TargetPolicy(state.world, settings.gamma, follow=settings.follow)
    return TargetPolicy(state.world, settings.gamma, state.now.epsilon)


@dataclass(frozen=True, eq=False)
class ReferenceValues:
    policy: TargetPolicy
    solution: solver.Solution

    @classmethod
    def of(cls, policy: TargetPolicy) -> "ReferenceValues":
        world, gamma, epsilon, follow = policy
        if follow:
            return cls(policy, solver.evaluate(world, followed_chances(world, follow, gamma), gamma))
        return cls(policy, solver.solve(world, gamma, epsilon))

    @cached_property
    def q(self) -> Floats:
        """Laid out as a learner's table."""
        table = np.where(self.policy.world.allowed, self.solution.q, -np.inf)
        if self.policy.follow:
            table[:, 0], table[:, 1:] = self.solution.values, -np.inf
        return table

    @cached_property
    def measured(self) -> Bools:
        """The entries that an error is taken over: those that can be reached and have a finite exact value."""
        world = self.policy.world
        reached = world.reachable
        if self.policy.follow:
            taken = followed_chances(world, self.policy.follow, self.policy.gamma) > 0
            reached = world.reached_by(world.possible & taken[:, :, None])
        return np.isfinite(self.q) & reached[:, None]

    def error_curve(self, states: Iterable[LearnerState]) -> tuple[Ints, Floats]:
        """The step and the RMS error of each state that is heading for these values."""
        world, follow = self.policy.world.layouts[-1], self.policy.follow
        alike = [one for one in states if one.last_layout is world and one.settings.follow == follow]
        return np.array([one.now.step for one in alike]), np.array([self.rms_error(one) for one in alike])

    def rms_error(self, state: LearnerState) -> float:
        return self.rms(state.q, self.q)

    def rms(self, one: Floats, other: Floats) -> float:
        """The distance between two tables."""
        errors = one[self.measured] - other[self.measured]
        return float(np.sqrt(np.mean(errors**2))) if len(errors) else np.nan


@lru_cache(maxsize=4)
def nearest_fit(reference: ReferenceValues, basis: Basis) -> Floats:
    """The table that is nearest to the exact one, of all that these features can represent.

    A learner's squared error is its squared distance from this, plus this one's from the exact values.
    """
    fitted = basis.values(basis.fit(np.where(reference.measured, reference.q, np.nan)))
    return np.where(reference.q == -np.inf, -np.inf, fitted)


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
    if settings.gamma == 1 and not settings.follow and not world.level.endless:
        return best.start_value
    if settings.follow:
        chances = followed_chances(world, settings.follow, settings.gamma)
    else:
        chances = solver.chances_of(world, best.policy)
    if world.level.endless:
        return solver.sweeps(world, settings.max_steps, 1.0, chances=chances).start_value
    return solver.evaluate(world, chances, 1.0).start_value
