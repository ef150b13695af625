"""Fixed policies, given as chances by state and action, and their exact values."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.solver.chain import RESTART
from engine.solver.problem import Problem, best_actions
from engine.solver.solution import Solution, solution_of
from engine.solver.success import win_chances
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
