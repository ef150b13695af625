"""What the solver finds."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.level.level import place
from engine.solver.chain import END, RESTART
from engine.world.world import World

# Once a value is this many times the largest reward, one move's reward is close to its rounding error.
DROWNING = 1e10


@dataclass(frozen=True, eq=False)
class Solution:
    """Read-only arrays by state. A value may be infinite at gamma 1, and is never NaN."""

    values: Floats
    q: Floats  # by state and action; NaN for a move that is not an action
    best: Bools  # by state and action: every action that ties for the highest Q
    policy: Ints  # one of the best actions
    start_value: float  # the mean over starts
    success: float  # the chance of ending on a goal, exploring included
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        for array in (self.values, self.q, self.best, self.policy):
            array.flags.writeable = False


def solution_of(world: World, values: Floats, q: Floats, best: Bools, policy: Ints, success: float) -> Solution:
    """From the solver's own layout: values by node, tables by action and state."""
    return Solution(
        values=values[:END],
        q=np.ascontiguousarray(np.where(world.allowed, q.T, np.nan)),
        best=np.ascontiguousarray(best.T),
        policy=policy,
        start_value=float(values[RESTART]),
        success=float(success),
        notes=_notes(world, values[:END]),
    )


def drowns_rewards(world: World, values: Floats) -> Bools:
    """By state: whether the value is finite, but so large that floats may not tell its moves apart."""
    return np.asarray(np.isfinite(values) & (np.abs(values) > DROWNING * np.abs(world.mean_reward).max()))


def _notes(world: World, values: Floats) -> tuple[str, ...]:
    losing = np.isneginf(values)
    sealed = losing & ~world.can_end if losing.any() else losing
    findings = (
        (sealed, "-inf: sealed off from every goal and hole, the agent pays for ever"),
        (losing & ~sealed, "-inf: the agent may never finish from there, and then pays for ever"),
        (np.isposinf(values), "+inf: from there the agent can collect reward in a loop for ever"),
        (drowns_rewards(world, values), "billions of rewards: episodes last too long for floats to rank every move"),
    )
    return tuple(f"{_cells(world, where)} worth {finding}." for where, finding in findings if where.any())


def _cells(world: World, where: Bools) -> str:
    count, first = int(where.sum()), place(world.cell_of(int(where.argmax())))
    return f"Cell {first} is" if count == 1 else f"{count:,} cells, the first at {first}, are"
