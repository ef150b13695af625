"""The best policy."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.solver.chain import END, RESTART
from engine.solver.evaluation import chances_of, random_policy
from engine.solver.improving import climb, iterate
from engine.solver.loops import with_loops
from engine.solver.problem import Problem, best_actions, toward_goal, win_chances
from engine.solver.solution import Solution, solution_of
from engine.solver.sweeping import solve_by_sweeps
from engine.world.given_table import GivenTable
from engine.world.world import World


def solve(world: World, gamma: float | None = None, epsilon: float = 0.0, guess: Ints | None = None) -> Solution:
    """Exact values and the best policy; with `epsilon`, the best one that still explores that often.

    A `guess` at the policy may save time. All that it can change is which of the tied best actions is `policy`.
    """
    gamma = world.gamma if gamma is None else gamma
    swept = solve_by_sweeps(world, gamma, epsilon)
    if swept is None:
        return _by_policy_iteration(Problem.of(world, gamma, epsilon), guess)
    if swept.success is None:
        return _with_success(Problem.of(world, gamma, epsilon), *swept[:-1])
    return solution_of(world, *swept[:-1], swept.success)


def _by_policy_iteration(problem: Problem, guess: Ints | None = None) -> Solution:
    world = problem.world
    # Without a discount reward may be unbounded, and there the first policy does bear on which actions are best.
    if guess is None or problem.is_certain or problem.gamma == 1:
        guess = _first_policy(problem)
    policy, worth = iterate(problem, guess)
    if problem.gamma == 1:
        policy, worth = with_loops(problem, policy, worth)
    q = problem.q_worth(worth)
    best = best_actions(q, problem.choices) | (np.arange(world.action_count)[:, None] == policy)
    if not np.isposinf(worth.values).any():
        best |= problem.choices & np.isneginf(worth.values[:END])
    return _with_success(problem, worth.values, q.values, best, policy)


def _with_success(problem: Problem, values: Floats, q: Floats, best: Bools, policy: Ints) -> Solution:
    """Of the best policies, the one that is likeliest to end on a goal."""
    finishing, wins = _most_successful(replace(problem, choices=best), policy)
    if np.array_equal(finishing, policy) or _attains(problem, finishing, values):
        policy = finishing
    else:
        wins = win_chances(problem, problem.chances(policy))
    return solution_of(problem.world, values, q, best, policy, wins[RESTART])


def safest_policy(world: World) -> tuple[Ints, float]:
    """The one with the highest chance of ending on a goal, whatever it costs, and that chance."""
    policy, wins = _most_successful(Problem.of(world), toward_goal(world))
    return policy, float(wins[RESTART])


def _first_policy(problem: Problem) -> Ints:
    """The best policy if every move went as intended, which is cheap to find, then corrected for drift by sweeps."""
    policy = toward_goal(problem.world)
    if problem.is_certain:
        return policy
    policy, worth = iterate(problem.as_intended(), policy)
    # Those values are too hopeful, and with no discount to wear that off, sweeps could settle on an endless loop.
    return policy if problem.gamma == 1 else climb(problem, policy, worth.bias)


def _attains(problem: Problem, policy: Ints, values: Floats) -> bool:
    """Losses too small to break a tie can still add up, over an episode of astronomical length."""
    own = problem.worth(problem.chances(policy)).values
    return np.allclose(own, values, rtol=1e-9, atol=1e-9 * np.abs(problem.rewards).max())


def _most_successful(problem: Problem, policy: Ints) -> tuple[Ints, Floats]:
    """Among the choices, the policy likeliest to end on a goal, and that chance by node.

    A switch that raises this chance never closes a new loop, so it never trades progress for an endless free bump.
    """
    wins = win_chances(problem, problem.chances(policy))
    for_success = problem.for_success()
    if not (problem.choices & (for_success.q(wins) > wins[:END] * (1 + 1e-12))).any():
        return policy, wins
    policy, _ = iterate(for_success, policy)
    return policy, win_chances(problem, problem.chances(policy))


def followed_chances(world: World, follow: str, gamma: float) -> Floats:
    """The fixed policy that a prediction evaluates."""
    if isinstance(follow, GivenTable):
        return follow.chances_on(world)
    if follow == "optimal":
        # Always by this method, since a seeded run depends on which of the tied actions it takes.
        return chances_of(world, _by_policy_iteration(Problem.of(world, gamma)).policy)
    return random_policy(world)
