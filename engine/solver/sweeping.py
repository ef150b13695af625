"""Synchronous sweeps, as value iteration and iterative policy evaluation make them."""

import numpy as np

from engine.arrays import Floats
from engine.solver.chain import RESTART, Sums, Worth
from engine.solver.problem import Problem, best_actions
from engine.solver.solution import Solution, solution_of
from engine.solver.success import win_chances
from engine.world.world import World


def backup(world: World, values: Floats, gamma: float) -> Floats:
    """Q(s, a) = the mean of r + γ V(s′), by state and action; -inf for a move that is not an action."""
    problem = Problem.of(world, gamma)
    with np.errstate(invalid="ignore"):
        q = problem.q(problem.with_ends(values))
    # A move that risks both +inf and -inf has no mean, and is taken to be the worse.
    return np.where(problem.choices & ~np.isnan(q), q, -np.inf).T


def sweeps(
    world: World, count: int, gamma: float | None = None, epsilon: float = 0.0, chances: Floats | None = None
) -> Solution:
    """The values after `count` sweeps from zero: of the best action, or of the policy `chances`.

    Q and the best actions look one move ahead on those values, as in Sutton and Barto's figure 4.1.
    """
    problem = Problem.of(world, gamma, epsilon)
    values = problem.with_ends(np.zeros(world.states))
    for _ in range(count):
        before, values = values, problem.with_ends(_swept(problem, problem.q(values), chances))
        if np.array_equal(before, values):
            break
    q = problem.q_worth(Worth(Sums(values, np.abs(values))))
    best = best_actions(q, problem.choices)
    policy = best.argmax(axis=0)
    followed = problem.chances(policy) if chances is None else chances.T
    return solution_of(world, values, q.values, best, policy, win_chances(problem, followed)[RESTART])


def _swept(problem: Problem, q: Floats, chances: Floats | None) -> Floats:
    if chances is None:
        return problem.exploring(np.where(problem.choices, q, -np.inf).max(axis=0), q)
    return np.asarray((chances.T * q).sum(axis=0))
