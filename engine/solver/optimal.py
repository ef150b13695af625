"""The best policy."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.events import WON
from engine.solver.chain import END, RESTART
from engine.solver.evaluation import chances_of, random_policy
from engine.solver.improving import climb, iterate
from engine.solver.loops import with_loops
from engine.solver.problem import Problem, best_actions, win_chances
from engine.solver.solution import Solution, solution_of
from engine.world.graph import UNREACHED
from engine.world.world import World


def solve(world: World, gamma: float | None = None, epsilon: float = 0.0, guess: Ints | None = None) -> Solution:
    """Exact values and the best policy; with `epsilon`, the best one that still explores that often.

    A `guess` at the policy may save time. All that it can change is which of the tied best actions is `policy`.
    """
    problem = Problem.of(world, gamma, epsilon)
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
    finishing, wins = _most_successful(replace(problem, choices=best), policy)
    if np.array_equal(finishing, policy) or _attains(problem, finishing, worth.values):
        policy = finishing
    else:
        wins = win_chances(problem, problem.chances(policy))
    return solution_of(world, worth.values, q.values, best, policy, wins[RESTART])


def safest_policy(world: World) -> tuple[Ints, float]:
    """The one with the highest chance of ending on a goal, whatever it costs, and that chance."""
    policy, wins = _most_successful(Problem.of(world), _toward_goal(world))
    return policy, float(wins[RESTART])


def _first_policy(problem: Problem) -> Ints:
    """The best policy if every move went as intended, which is cheap to find, then corrected for drift by sweeps."""
    policy = _toward_goal(problem.world)
    if problem.is_certain:
        return policy
    policy, worth = iterate(problem.as_intended(), policy)
    # Those values are too hopeful, and with no discount to wear that off, sweeps could settle on an endless loop.
    return policy if problem.gamma == 1 else climb(problem, policy, worth.bias)


def _toward_goal(world: World) -> Ints:
    far = world.states + 1
    moves = np.where(world.moves_to_goal == UNREACHED, far, world.moves_to_goal)
    after = np.append(moves, (far, moves[world.starts].min()))[world.next_state[:, :, 0]]
    after[world.events[:, :, 0] & WON != 0] = -1
    return np.asarray(np.where(world.allowed, after, far + 1).argmin(axis=1))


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
    if follow == "optimal":
        return chances_of(world, solve(world, gamma).policy)
    return random_policy(world)
