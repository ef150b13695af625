"""What a fixed policy is worth: exactly, or after some sweeps. A policy is given as chances by state and action."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.solver.chain import RESTART, Sums, Worth
from engine.solver.problem import Problem, best_actions, win_chances
from engine.solver.solution import Solution, solution_of
from engine.world.world import World


def random_policy(world: World) -> Floats:
    """Every action of a state is equally likely."""
    return world.evenly.T.copy()


def chances_of(world: World, actions: Ints, epsilon: float = 0.0) -> Floats:
    """Takes `actions[state]`, except that with chance `epsilon` it draws from all of the state's actions."""
    return Problem.of(world, 1.0, epsilon).chances(np.asarray(actions)).T.copy()


def evaluate(world: World, chances: Floats, gamma: float | None = None) -> Solution:
    """The values and success of this policy. `best` and `policy` are greedy on its Q: one step of policy iteration."""
    problem = Problem.of(world, gamma)
    worth = problem.worth(chances.T)
    q = problem.q_worth(worth)
    best = best_actions(q, problem.choices)
    policy = np.where(best, chances.T, -1).argmax(axis=0)
    return solution_of(world, worth.values, q.values, best, policy, win_chances(problem, chances.T)[RESTART])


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
