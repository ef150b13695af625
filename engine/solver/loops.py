"""Two kinds of endless loop that pay at gamma 1 and that policy iteration alone would miss."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Ints
from engine.events import ENDED
from engine.solver.chain import END, Worth
from engine.solver.improving import iterate
from engine.solver.problem import Problem, best_actions
from engine.solver.solution import drowns_rewards


def with_loops(problem: Problem, policy: Ints, worth: Worth) -> tuple[Ints, Worth]:
    """Carry on from where policy iteration stopped."""
    if (farming := _better_by_farming(problem, policy, worth)) is not None:
        policy, worth = iterate(problem, farming)
    while (idling := _better_by_idling(problem, policy, worth)) is not None:
        policy, worth = iterate(problem, idling)
    return policy, worth


def _better_by_idling(problem: Problem, policy: Ints, worth: Worth) -> Ints | None:
    """A policy that stays in a free loop to dodge a costly ending, if there is one.

    At gamma 1 each move of such a loop only ties with the ending, so policy iteration cannot see it. What the loop
    saves is its mean of −V, so this looks among the tied moves for a loop that earns that (Veinott's bias step).
    """
    costs, may_go_on = -worth.bias.snapped().value[:END], problem.world.chance_of(ENDED) == 0
    if not (may_go_on & problem.choices & (problem.rewards >= 0)).any():
        return None
    ties = best_actions(problem.q_worth(worth), problem.choices)
    if not (ties & may_go_on & (costs > 0)).any():
        return None
    idling, savings = iterate(replace(problem, rewards=np.tile(costs, (len(ties), 1)), choices=ties), policy)
    if savings.gain is None:
        return None
    idling = np.where((savings.gain.value > worth.bias.error)[:END], idling, policy)
    after = problem.worth(problem.chances(idling))
    return idling if (after.values > worth.values + worth.bias.error + after.bias.error).any() else None


def _better_by_farming(problem: Problem, policy: Ints, worth: Worth) -> Ints | None:
    """A policy that collects reward for ever, where this one does so for 10²⁰ moves or so and then slips away.

    Beside such values no single reward shows, so this searches afresh among the moves that risk no ending at all.
    """
    if problem.epsilon > 0 or not drowns_rewards(problem.world, worth.values[:END]).any():
        return None
    safe = _never_ending(problem)
    stays = safe.any(axis=0)
    choices = np.where(stays, safe, problem.chances(policy) > 0)
    farming, earned = iterate(
        replace(problem, rewards=problem.rewards * stays, choices=choices), choices.argmax(axis=0)
    )
    endless = stays & np.isposinf(earned.values[:END])
    return np.where(endless, farming, policy) if endless.any() else None


def _never_ending(problem: Problem) -> Bools:
    """By action and state: the moves after which the agent can be sure to go on for ever."""
    safe: Bools = problem.choices & (problem.world.chance_of(ENDED) == 0)
    while True:
        doomed = problem.with_ends((~safe.any(axis=0)).astype(float))
        before, safe = safe, safe & (problem.ahead(doomed) == 0)
        if np.array_equal(before, safe):
            return np.asarray(safe)
