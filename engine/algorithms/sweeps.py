"""What value iteration and policy iteration work on. They know the level's rules, so they never move or sample."""

from collections.abc import Callable
from typing import NamedTuple

from engine.runtime.agent import Array

# A sweep that moves no value by more than this share of itself has changed nothing.
TOLERANCE = 1e-12

# From V by state to Q by state and action: Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)].
Backup = Callable[[Array], Array]


class Sweep(NamedTuple):
    """Where planning stands after a sweep. Its arrays are never changed, only replaced."""

    values: Array  # V
    before: Array  # the V that this sweep read
    q: Array  # -inf for a move that is not an action
    settled: bool
    # The rest is for policy iteration.
    chances: Array  # the policy, as π(a | s)
    followed: Array  # the policy as it was during this sweep
    evaluated: int  # sweeps of this policy so far
    improved: int  # states that this sweep gave a better action, or -1 if it only evaluated


def is_close(these: Array, those: Array) -> Array:
    return abs(these - those) <= TOLERANCE * abs(those)
