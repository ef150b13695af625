"""The best policy of a large world with chance in it, by compiled sweeps. It gives up where it cannot bound its error.

Once no backup changes a value by more than a share t, none is out by more than t × the horizon, which is the expected
number of discounted moves. That is at most 1 / (1 − γ) or, where every move costs something, a value over that cost.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.events import LOST, WON
from engine.runtime import compiler
from engine.runtime.native import run_native
from engine.solver import wavefront
from engine.solver.chain import END, RESTART, Sums, by_node
from engine.solver.problem import ties_for_best, toward_goal
from engine.world.graph import UNREACHED
from engine.world.world import World

FEWEST_STATES = 5000  # below this, elimination is done before compiled code has loaded
LONGEST_HORIZON = 1e5  # so values are right to nine digits at the least
MOST_OUTCOMES = 1000  # the longest tuple that Numba takes
MOST_BACKUPS = 1000  # a state


class Swept(NamedTuple):
    """In the solver's own layout: values by node, and tables by action and state."""

    values: Floats
    q: Floats
    best: Bools
    policy: Ints
    success: float | None  # of `policy`, where it is sure that no other of the best policies has more


def solve_by_sweeps(world: World, gamma: float, epsilon: float) -> Swept | None:
    if not _is_suited(world, epsilon):
        return None
    least_cost = -float(world.reward.max(where=world.next_state != world.end, initial=-np.inf)) if gamma == 1 else 0.0
    if (least_cost <= 0 if gamma == 1 else 1 / (1 - gamma) > LONGEST_HORIZON) or world.shortest_path is None:
        return None
    rewards, choices = world.mean_reward, world.allowed.T
    # Each value starts as that of never finishing, so that no policy is lured toward states that are yet to be swept.
    floor = -LONGEST_HORIZON * least_cost if gamma == 1 else min(0.0, world.level.step) / (1 - gamma)
    values = by_node(np.where(world.can_end, floor, -np.inf) if gamma == 1 else np.full(world.states, floor))
    values[RESTART] = floor
    rings = _Rings(world, np.isfinite(values[:END]), epsilon)
    policy = rings.settle(values, rewards, choices, gamma, toward_goal(world))
    if policy is None or (gamma == 1 and world.reward.max() - values[rings.order].min() > LONGEST_HORIZON * least_cost):
        return None

    q = rewards + gamma * rings.ahead(values)
    finite = np.where(np.isfinite(q), q, -np.finfo(float).max / 2)
    best = ties_for_best(Sums(finite, np.abs(rewards) + np.abs(finite - rewards)), choices)
    best[policy, np.arange(world.states)] = True
    if not np.bitwise_or.reduce(world.events, axis=None) & LOST:
        is_sure = np.isfinite(values[RESTART]) if gamma == 1 else _always_nears(rings, policy)
        return Swept(values + 0.0, q, best, policy, 1.0 if is_sure else None)
    # Without a discount, the horizon is short enough for the chance of winning to be swept as well.
    wins = by_node(np.zeros(world.states))
    is_bounded = gamma == 1 and np.isfinite(values[RESTART])
    finishing = rings.settle(wins, world.chance_of(WON), best, 1.0, policy) if is_bounded else None
    if finishing is None:
        return Swept(values + 0.0, q, best, policy, None)
    return Swept(values + 0.0, q, best, finishing, min(float(wins[RESTART]), 1.0))


class SweptEpisodes(NamedTuple):
    moves: float  # expected, from the start
    most_moves: float  # expected, from the worst state
    totals: list[float]  # expected, from the start


def sweep_episodes(world: World, policy: Ints, pays: Sequence[Floats], gamma: float) -> SweptEpisodes | None:
    """Of a policy that is sure to finish soon. Each of `pays` is by action and state, and is discounted by `gamma`."""
    if not _is_suited(world, 0.0) or world.shortest_path is None:
        return None
    rings = _Rings(world, world.moves_to_goal != UNREACHED, 0.0)
    if not _always_nears(rings, policy):
        return None
    followed, totals = np.arange(world.action_count)[:, None] == policy, []
    for pay, discount in ((followed * 1.0, 1.0), *((pay, gamma) for pay in pays)):
        totals.append(by_node(np.zeros(world.states)))
        if rings.settle(totals[-1], pay, followed, discount, policy) is None or totals[0].max() > LONGEST_HORIZON:
            return None
    moves, *others = (float(total[RESTART]) for total in totals)
    return SweptEpisodes(moves, float(totals[0].max()), others)


def _is_suited(world: World, epsilon: float) -> bool:
    has_chance = (world.drifts or epsilon > 0) and world.chance.shape[1] <= MOST_OUTCOMES
    return world.states >= FEWEST_STATES and has_chance and compiler.is_available()


class _Rings:
    """The states in order of their distance from a goal, and last those that have none."""

    def __init__(self, world: World, swept: Bools, epsilon: float) -> None:
        self.world, self.epsilon, moves = world, epsilon, world.moves_to_goal
        self.ring = np.where(moves == UNREACHED, moves.max() + 1, moves)
        states = np.flatnonzero(swept)
        # NumPy sorts two-byte numbers by radix, which is quicker.
        self.order = states[np.argsort(self.ring[states].astype(np.min_scalar_type(self.ring.max())), kind="stable")]
        # Unsigned indices spare the compiled code Python's rule for negative ones.
        self._ends = np.append(0, np.cumsum(np.bincount(self.ring[states]))).astype(np.uint32)
        next_state = world.next_state.take(self.order, axis=0).view(np.uint32)
        np.minimum(next_state, world.end + 1, out=next_state)  # which is where the values have `ANY_START`
        self._table = (0,) * next_state.shape[2], next_state, world.chance.take(self.order, axis=0)

    def settle(self, values: Floats, rewards: Floats, choices: Bools, gamma: float, policy: Ints) -> Ints | None:
        """Changes `values`, and gives the policy that attains them."""
        world, order = self.world, self.order
        own, roles = policy[order].astype(np.uint8), (world.allowed.view(np.uint8) + choices.T).take(order, axis=0)
        tables = *self._table, rewards.T.take(order, axis=0), roles, world.starts
        numbers = float(gamma), float(self.epsilon), values, own, own.copy(), MOST_BACKUPS * len(order)
        if not run_native(wavefront.settle, order.astype(np.uint32), self._ends, *tables, *numbers):
            return None
        policy = policy.copy()
        policy[order] = own
        return policy

    def ahead(self, values: Floats) -> Floats:
        """By action and state."""
        ahead = np.empty(self.world.allowed.shape[::-1])
        run_native(wavefront.look_ahead, self.world.next_state, self.world.chance, values, ahead)
        return ahead


def _always_nears(rings: _Rings, policy: Ints) -> bool:
    """Whether from every state with a route, the policy may get nearer a goal and cannot get cut off from one."""
    world, lost = rings.world, rings.world.moves_to_goal == UNREACHED
    after = world.next_state[np.arange(world.states), policy]
    ring = np.append(np.where(lost, np.iinfo(np.int32).max, rings.ring), (-1, np.iinfo(np.int32).max - 1))[after]
    nears = ((ring < rings.ring[:, None]) & (world.chance > 0)).any(axis=1)
    stays_in_reach = not lost[world.starts].any() and ring[~lost].max() < np.iinfo(np.int32).max
    return bool((nears | lost).all() and stays_in_reach and not rings.epsilon)
