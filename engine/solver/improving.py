"""Policy iteration (Howard's, for any number of endless loops), with cheap backups between the exact evaluations."""

import heapq
import math
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.solver.chain import END, ROUNDING, Sums, Worth
from engine.solver.problem import Problem, ties_for_best
from engine.world.graph import Neighbours

# Sweeps between two evaluations: enough to cross the level, unless this many in a row switch nothing.
LEAST_SWEEPS, PATIENCE = 20, 4


def iterate(problem: Problem, policy: Ints) -> tuple[Ints, Worth]:
    """Improve until no action is better anywhere. An action is never traded for one that only ties with it."""
    # Exact arithmetic never meets a policy twice; remembering them means that rounding cannot go on for ever either.
    seen, worth = {hash(policy.tobytes())}, problem.worth(problem.chances(policy))
    better = _improved(problem, policy, worth)
    while hash(better.tobytes()) not in seen:
        seen.add(hash(better.tobytes()))
        after = problem.worth(problem.chances(better))
        # A risk too small for floats looks like a tie, yet is sure to end a loop that runs it for ever.
        spoiled = (np.isposinf(worth.values) & (after.values < np.inf))[:END]
        if spoiled.any():
            better = np.where(spoiled, policy, better)
        else:
            policy, worth, better = better, after, _improved(problem, better, after)
    return policy, worth


def _improved(problem: Problem, policy: Ints, worth: Worth) -> Ints:
    if worth.gain is None:
        return climb(problem, policy, worth.bias)
    for_gain = replace(problem, rewards=np.zeros_like(problem.rewards))
    better = climb(for_gain, policy, worth.gain)
    if (better != policy).any():
        return better
    keeps_gain = ties_for_best(for_gain.q_worth(Worth(worth.gain)).bias, problem.choices)
    for_bias = replace(problem, rewards=problem.rewards - worth.gain.value[:END], choices=keeps_gain)
    return climb(for_bias, policy, Sums(worth.bias.value, worth.bias.size + worth.gain.size))


def climb(problem: Problem, policy: Ints, worth: Sums) -> Ints:
    """Carry each improvement far back. Without this, every cell of a corridor would take a linear solve."""
    policy, values, errors = policy.copy(), worth.value, worth.error[:END]
    barred = np.where(problem.choices, 0.0, -np.inf)
    values, switched = _sweep(problem, barred, policy, values, errors)
    if len(switched) and problem.is_certain:
        _spread(problem, policy, values, errors, switched)
    elif len(switched):
        quiet = 0
        for _ in range(LEAST_SWEEPS + math.isqrt(len(policy))):
            values, switched = _sweep(problem, barred, policy, values, errors)
            quiet = 0 if len(switched) else quiet + 1
            if quiet == PATIENCE:
                break
    return policy


def _sweep(problem: Problem, barred: Floats, policy: Ints, values: Floats, errors: Floats) -> tuple[Floats, Ints]:
    """Back up every state once and switch `policy` where that pays. Gives the new values and the switched states."""
    q = problem.q(values)
    offers = q + barred
    top, held = offers.max(axis=0), q.take(policy * len(policy) + np.arange(len(policy)))
    switched = np.flatnonzero(top - held > errors + ROUNDING * np.abs(top))
    policy[switched], held[switched] = offers[:, switched].argmax(axis=0), top[switched]
    return problem.with_ends(problem.exploring(held, q)), switched


def _spread(problem: Problem, policy: Ints, values: Floats, errors: Floats, switched: Ints) -> None:
    """Dijkstra's search back from the switched states, most valuable first. It changes `policy` and `values`."""
    states, gamma = len(policy), problem.gamma
    moves = np.flatnonzero(problem.choices)
    moves_into = Neighbours.of_edges(len(values), problem.successors.ravel()[moves] % len(values), moves)
    rewards, value, error = problem.rewards.ravel().data, values.tolist(), errors.tolist()
    queue = sorted((-value[state], state) for state in switched.tolist())
    done = [False] * states
    while queue:
        _, state = heapq.heappop(queue)
        if done[state]:
            continue
        done[state] = True
        for move in moves_into.of(state):
            source, offer = move % states, rewards[move] + gamma * value[state]
            if offer - value[source] > error[source] + ROUNDING * abs(offer):
                policy[source], value[source] = move // states, offer
                heapq.heappush(queue, (-offer, source))
