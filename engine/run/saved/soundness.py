"""Checking a state from a file. Compiled code does not check its indices, so every one is checked here."""

import numpy as np

from engine.algorithms.registry import Keeps
from engine.arrays import Bools, Ints
from engine.run import assembly, starting
from engine.run.state import LearnerState
from engine.runtime.agent import LARGEST_VALUE, NO_ACTION
from engine.runtime.linear import GROUP
from engine.runtime.recording import AGAINST

# A run stays far below both, and can go on from them without overflowing.
LARGEST_COUNT = 1 << 53
LARGEST_FIGURE = LARGEST_VALUE * 1e30


def require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent")


def check_state(state: LearnerState) -> None:
    world, settings = state.world, state.settings
    blank = starting.blank_state(world, settings)
    for name, table in state.tables.items():
        if table.dtype.kind == "f":
            has_value = np.isfinite(blank.tables[name])
            require(np.where(has_value, np.abs(table) <= LARGEST_FIGURE, table == -np.inf).all())
    if settings.plans:
        chances = state.tables["chances"]
        require((chances >= 0).all() and np.allclose(chances.sum(axis=1), 1))
        require(state.moved is None and not state.updates)
    else:
        _check_position(state)
        _check_memory(state)
        _check_records(state)


def _check_position(state: LearnerState) -> None:
    world, now = state.world, state.now
    require(now.state < world.states and now.steered == NO_ACTION and 0 <= now.epsilon <= 1)
    require(now.action == NO_ACTION or (now.action < world.action_count and world.allowed[now.state, now.action]))
    require(now.curve_shift < 52 and now.episode <= len(state.tables["curve"]) << now.curve_shift)
    require(now.episode + now.length <= now.step and now.reason < 1 << 16)


def _check_memory(state: LearnerState) -> None:
    world, settings, tables, kept = state.world, state.settings, state.tables, state.now.kept
    for name in ("updates", "half_updates", "visits", "tries", "last_tried"):
        require(((tables[name] >= 0) & (tables[name] < LARGEST_COUNT)).all())
    require(not tables["q"][-1].any() and not tables["halves"][world.end :: world.end + 1].any())
    require(not tables["feature_weights"][:, -GROUP:].any())
    limits = world.states, world.action_count, world.chance.shape[1], world.states + 1
    require((tables["moves"][:, :4] < limits).all())
    require((tables["last_tried"] <= state.now.step).all() and (settings.features or not state.has_diverged))
    if settings.rule.has_model:
        _check_model(state)
    elif settings.rule.keeps is Keeps.TRACES:
        _check_traces(state)
    else:
        waiting = settings.n if settings.n > 1 else max(1, assembly.move_slots(world, settings))
        require(kept < waiting and kept <= state.now.length)
        first = state.now.length - kept if settings.n > 1 else 0
        _check_actions(state, tables["moves"].take(range(first, first + kept), axis=0, mode="wrap"))


def _check_actions(state: LearnerState, moves: Ints) -> None:
    require(state.world.allowed[moves[:, 0], moves[:, 1]].all())


def _check_traces(state: LearnerState) -> None:
    tables, kept, predicts = state.tables, state.now.kept, state.settings.predicts
    live, strengths = tables["moves"][:kept], tables["weights"][:kept]
    require(len(np.unique(live[:, : 1 if predicts else 2], axis=0)) == kept <= state.now.length)
    require(kept < len(tables["moves"]) or kept == state.world.allowed.size)  # room for the next move's
    require(((strengths >= 0) & (strengths <= 1)).all())
    require(tables["updates"][live[:, 0], 0 if predicts else live[:, 1]].all())  # 1/n divides by these
    _check_actions(state, live)


def _check_model(state: LearnerState) -> None:
    tried = state.tables["tried"]
    moves = state.tables["moves"].reshape(state.world.states, state.world.action_count, -1)
    require(state.now.kept <= len(tried) and (tried <= state.world.action_count).all())
    require(np.array_equal(np.sort(state.tables["seen"][: state.now.kept]), np.flatnonzero(tried)))
    filled = np.arange(state.world.action_count) < tried[:, None]
    pairs = np.nonzero(filled)[0] * state.world.action_count + moves[filled][:, 1]
    require(len(np.unique(pairs)) == len(pairs))
    _check_actions(state, moves[filled])
    if state.settings.rule.keeps is Keeps.QUEUED_MODEL:
        _check_queue(state, filled.ravel())


def _check_queue(state: LearnerState, filled: Bools) -> None:
    queue, places, priorities = (state.tables[name] for name in ("queue", "places", "priorities"))
    require(np.array_equal(state.tables["chains"], assembly.chains_of(state.tables)))
    require(0 <= queue[0] < len(queue) and queue[0] == np.count_nonzero(places))
    slots = queue[1 : queue[0] + 1]
    require((slots >= 0).all() and filled[slots].all() and np.array_equal(places[slots], np.arange(len(slots)) + 1))
    require(np.array_equal(np.sign(priorities), places > 0))


def _check_records(state: LearnerState) -> None:
    world = state.world
    require(state.moved is not None or not state.updates)
    for record in filter(None, (state.moved, *state.updates)):
        require(record.state < world.states and record.next_state <= world.states)
        require(record.action < world.action_count and record.outcome < world.chance.shape[1])
    for update in state.updates:
        require(update.ahead_state <= world.states and update.ahead_action in (*range(world.action_count), NO_ACTION))
        require(update.kind <= AGAINST and update.alpha > 0 and 1 <= update.span <= max(1, len(state.tables["moves"])))
