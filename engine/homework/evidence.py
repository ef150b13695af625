"""A script's moves beside what each did to its table, in the script's own numbering."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.homework.source import Place
from engine.homework.tables import Spaces

Evidence = NDArray[Any]  # of `evidence_record`
UNKNOWN = -1


class Store(NamedTuple):
    """One change to the table."""

    cell: int
    value: float
    place: Place | None = None
    reward: float = math.nan  # the script's own variable at the time


@dataclass(slots=True)
class Transition:
    """A move, and all that was stored between it and the next."""

    episode: int
    state: int
    action: int
    reward: float
    next_state: int
    ended: bool
    epsilon: float  # as the script names it; NaN if it does not
    mask: int  # the actions that the environment's mask allows, as bits
    next_mask: int
    next_action: int = UNKNOWN  # the one really taken
    then: int = UNKNOWN  # the state of the following move
    stores: list[Store] = field(default_factory=list)


class Stray(NamedTuple):
    """A change to a value other than the move's own."""

    move: int  # its place in the evidence
    state: int
    action: int
    place: Place | None


@cache
def evidence_record(actions: int) -> np.dtype[Any]:
    whole = "step", "episode", "state", "action", "next_state", "next_action", "then", "mask", "next_mask", "tries"
    real = "reward", "own_reward", "score", "epsilon", "old", "new"
    rows = [(name, float, (actions,)) for name in ("row", "next_row")]  # as they were before the update
    return np.dtype([*((name, int) for name in whole), *((name, float) for name in real), ("ended", bool), *rows])


class Block(NamedTuple):
    evidence: Evidence
    places: list[Place | None]  # of each move's update
    strays: list[Stray]
    others: list[tuple[int, int, float]]  # step, cell and value of every change that is not a move's own update


class TableLog:
    """Follows one table through its moves."""

    def __init__(self, values: Sequence[float], spaces: Spaces) -> None:
        self.values, self._actions = list(values), spaces.actions
        self.tries = [0] * len(values)
        self._episode, self._score, self._lead = UNKNOWN, 0.0, 0

    def enter(self, moves: list[Transition], first_step: int, coming: Transition | None) -> Block:
        self._undo_lag([*moves, coming] if coming else moves)
        values, width = self.values, self._actions
        rows: list[tuple[Any, ...]] = []
        block = Block(np.zeros(0), [], [], [])
        for step, move in enumerate(moves, first_step):
            cell, here, there = move.state * width + move.action, move.state * width, move.next_state * width
            updates = []
            for store in move.stores:
                if store.cell != cell and values[store.cell] != values[store.cell]:  # a dict's new entry
                    values[store.cell] = store.value
                    block.others.append((step, store.cell, store.value))
                else:
                    updates.append(store)
            row, next_row, old = values[here : here + width], values[there : there + width], values[cell]
            place, own_reward = None, math.nan
            for store in updates:
                values[store.cell] = store.value
                if store.cell == cell:
                    place, own_reward = store.place, store.reward
                    continue
                block.others.append((step, store.cell, store.value))
                state, action = divmod(store.cell, width)
                if move.ended and state == move.next_state and store.value == 0:  # the end is worth nothing
                    next_row[action] = 0.0
                else:
                    block.strays.append(Stray(len(rows), state, action, store.place))
            self._score = move.reward + (self._score if move.episode == self._episode else 0.0)
            self._episode = move.episode
            self.tries[cell] += 1
            block.places.append(place)
            rows.append((
                step, move.episode, move.state, move.action, move.next_state, move.next_action, move.then, move.mask,
                move.next_mask, self.tries[cell], move.reward, own_reward, self._score, move.epsilon, old, values[cell],
                move.ended, row, next_row,
            ))  # fmt: skip
        return block._replace(evidence=np.array(rows, evidence_record(width)))

    def _undo_lag(self, moves: list[Transition]) -> None:
        """Some scripts learn from a move only after making the next. Such an update is given back to its move."""
        cells = [move.state * self._actions + move.action for move in moves]
        pairs = [at for at in range(1, len(moves)) if moves[at].stores and moves[at].episode == moves[at - 1].episode]
        for at in pairs:
            if cells[at] != cells[at - 1]:
                stored = [store.cell for store in moves[at].stores]
                self._lead += (cells[at - 1] in stored) - (cells[at] in stored)
        for at in pairs if self._lead > 0 else ():
            stored = [store.cell for store in moves[at].stores]
            if cells[at - 1] in stored:
                count = stored.index(cells[at - 1]) + 1
                moves[at - 1].stores += moves[at].stores[:count]
                del moves[at].stores[:count]


def is_firm(evidence: Evidence) -> NDArray[np.bool_]:
    """Whether all that an update rests on was seen. That is not so where a step limit cut the episode."""
    is_known = np.isfinite(evidence["old"]) & np.isfinite(evidence["new"])
    goes_on = (evidence["next_action"] != UNKNOWN) & ~np.isnan(evidence["next_row"]).any(axis=1)
    return np.asarray(is_known & (evidence["ended"] | goes_on))


def firm_updates(evidence: Evidence) -> Evidence:
    return evidence.compress(is_firm(evidence) & (evidence["new"] != evidence["old"]))


def within(rows: NDArray[Any], masks: NDArray[Any]) -> NDArray[Any]:
    """With -inf for what the masks rule out."""
    return np.where(masks[:, None] >> np.arange(rows.shape[1]) & 1, rows, -np.inf)


def at_actions(rows: NDArray[Any], actions: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(rows[np.arange(len(rows)), actions])
