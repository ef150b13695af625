"""Honest arrows: a tie is drawn as an arrowhead for each action that ties, and an unvisited cell as a dot."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.actions import ALL_ACTIONS, Action
from engine.arrays import Bools, Floats, Ints

UNVISITED, EXIT = "·", "■"
# These have no emoji form, as ▶ and ◀ do.
HEADS = str.maketrans("↑→↓←", "▲►▼◄")
# For a tie that has more heads than there is room for.
BOTH_WAYS, MANY_WAYS = {"←→": "↔", "↑↓": "↕"}, "✣"


def best_of(q: Floats) -> Bools:
    """By state and action: which tie for the highest value."""
    return np.asarray(q == q.max(axis=1, keepdims=True))


def sets_of(best: Bools, actions: Sequence[Action], known: Bools) -> Ints:
    """By state: its best actions as bits, by their places in `ALL_ACTIONS`, and none where nothing is known."""
    return np.asarray((best @ np.array([1 << ALL_ACTIONS.index(action) for action in actions])) * known)


@lru_cache(maxsize=1024)
def arrows_of(bits: int, room: int) -> str:
    """For a set of actions, from the one that points most to the left."""
    moves = [move for bit, move in enumerate(ALL_ACTIONS) if bits >> bit & 1]
    arrows = "".join(move.glyph for move in sorted(moves, key=lambda move: move.direction[::-1]))
    return (arrows or UNVISITED) if len(arrows) <= room else BOTH_WAYS.get(arrows, MANY_WAYS)
