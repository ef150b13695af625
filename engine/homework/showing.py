"""From a script's own numbering to a world's, for a screen. It is done in the script's process, where time is free."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import Learns
from engine.arrays import Floats, Ints
from engine.events import DIFFERED, EXPLORED, TIED
from engine.homework.choices import is_greedy
from engine.homework.environments import Environment
from engine.homework.evidence import UNKNOWN, Block, Evidence
from engine.homework.examiner import Inference
from engine.runtime.agent import LARGEST_VALUE, NO_ACTION, Move
from engine.world.world import ANY_START, EXIT, NO_STATE, World


class Shown(NamedTuple):
    """A move and its update."""

    state: int
    action: int
    reward: float
    next_state: int
    done: bool
    outcome: int
    events: int
    is_last: bool  # of its episode
    then: int  # the state of the following move
    epsilon: float
    line: int  # of the script itself, or 0
    old: float
    new: float
    alpha: float  # NaN if the update cannot be worked out
    learnt_reward: float
    ahead: float
    ahead_action: int
    differs: bool

    @property
    def move(self) -> Move:
        return Move(*self[:7])


SHOWN = np.dtype([(name, np.int32 if kind is int else kind) for name, kind in Shown.__annotations__.items()])
OTHER_CHANGE = np.dtype([("step", int), ("state", np.int32), ("action", np.int32), ("value", float)])


class Stretch(NamedTuple):
    first: int  # the step of its first move
    moves: NDArray[Any]  # of SHOWN
    others: NDArray[Any]  # of OTHER_CHANGE: the changes that are not a move's own update
    table: Floats | None  # as it was before these moves, if they are the first on it
    inference: Inference

    @property
    def last(self) -> int:
        return self.first + len(self.moves) - 1


def _bounded(values: Any) -> Floats:
    return np.asarray(np.clip(np.nan_to_num(values), -LARGEST_VALUE, LARGEST_VALUE))


def stretch_of(
    script: str,
    environment: Environment,
    block: Block,
    working: Evidence,
    table: Sequence[float] | None,
    inference: Inference,
) -> Stretch:
    world, states, actions = environment.world, environment.states, environment.actions
    seen, moves = block.evidence, np.zeros(len(working), SHOWN)
    moves["state"] = state = states[seen["state"]]
    moves["action"] = np.where(world.is_exit[state], EXIT, actions[seen["action"]])
    moves["next_state"] = np.where(seen["ended"], world.end, states[seen["next_state"]])
    moves["reward"], moves["done"], moves["is_last"] = seen["reward"], seen["ended"], seen["next_action"] == UNKNOWN
    then = np.where(seen["then"] == UNKNOWN, NO_STATE, states.take(seen["then"], mode="clip"))
    moves["then"] = np.where(then == NO_STATE, world.starts[0], then)
    moves["outcome"], events = _outcomes(world, moves, seen["next_state"])
    is_blamed = seen["step"] == (inference.mistake.step if inference.mistake else None)
    moves["events"] = events | _reasons(seen) | DIFFERED * is_blamed
    moves["epsilon"], moves["line"] = (
        seen["epsilon"],
        [place.line if place and place.file == script else 0 for place in block.places],
    )
    moves["old"], moves["new"], moves["ahead"] = map(_bounded, (seen["old"], seen["new"], working["ahead"]))
    moves["alpha"], moves["learnt_reward"], moves["differs"] = working["alpha"], working["reward"], working["differs"]
    names_action = (inference.compared is Learns.OWN_POLICY) & ~moves["is_last"]
    moves["ahead_action"] = np.where(names_action, actions[seen["next_action"]], NO_ACTION)
    moves["alpha"][(inference.compared is Learns.OWN_POLICY) & moves["is_last"] & ~moves["done"]] = np.nan
    first = None if table is None else _bounded(environment.table_from(np.reshape(table, (len(states), -1))))
    return Stretch(int(seen["step"][0]), moves, _others(environment, block), first, inference)


def _others(environment: Environment, block: Block) -> NDArray[Any]:
    steps, cells, values = np.array(block.others).reshape(-1, 3).T
    state, action = np.divmod(cells.astype(int), len(environment.actions))
    others = np.zeros(len(steps), OTHER_CHANGE)
    others["step"], others["value"] = steps, _bounded(values)
    others["state"], others["action"] = environment.states[state], environment.actions[action]
    return others.compress((others["state"] != NO_STATE) & environment.world.allowed[others["state"], others["action"]])


def _reasons(seen: Evidence) -> Ints:
    """After a bump the action may have been chosen before the update to its own row, so either row will do."""
    earlier = seen.copy()
    earlier["row"][1:] = np.where((np.diff(seen["state"]) == 0)[:, None], seen["row"][:-1], seen["row"][1:])
    rows = np.nan_to_num(seen["row"])
    is_tie = (rows == rows.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return np.where(is_greedy(seen), TIED * is_tie, EXPLORED * ~is_greedy(earlier))


def _outcomes(world: World, moves: NDArray[Any], observed: Ints) -> tuple[Ints, Ints]:
    """The first of the world's outcomes that looks like what happened, and its events."""
    outcomes, events = np.zeros((2, len(moves)), dtype=int)
    best = np.full(len(moves), -1)
    for layout in world.layouts:
        pair = moves["state"], moves["action"]
        after = layout.next_state[pair]
        likeness = 8 * ((after == moves["next_state"][:, None]) | (after == ANY_START) & ~moves["done"][:, None])
        likeness += 4 * (layout.chance[moves["state"]] > 0) + 2 * (layout.reward[pair] == moves["reward"][:, None])
        likeness += layout.landing[pair] == observed[:, None]
        chosen, is_better = likeness.argmax(axis=1), likeness.max(axis=1) > best
        outcomes[is_better], events[is_better] = chosen[is_better], layout.events[(*pair, chosen)][is_better]
        best = np.maximum(best, likeness.max(axis=1))
    return outcomes, events
