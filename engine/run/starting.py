"""Starting a learner: from nothing, or from what another has learnt under other settings or on another level."""

from dataclasses import replace
from itertools import takewhile
from operator import eq

import numpy as np

from engine.algorithms.registry import Keeps
from engine.arrays import Ints
from engine.errors import InputError
from engine.events import DIVERGED
from engine.run import assembly, planner
from engine.run.learner import Learner, interpreted
from engine.run.planner import Planner
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION, Learn, Now
from engine.runtime.episodes import begin_run
from engine.runtime.random_numbers import scramble
from engine.settings import Settings
from engine.world.world import NO_STATE, World


def blank_state(world: World, settings: Settings) -> LearnerState:
    blank = planner.blank_sweep if settings.plans else assembly.blank_tables
    return LearnerState(world, settings, blank(world, settings), Now())


def resume(state: LearnerState, *, student: Learn | None = None, waits: bool = True) -> Learner | Planner:
    return Planner(state) if state.settings.plans else Learner(state, student=student, waits=waits)


def start(world: World, settings: Settings, *, student: Learn | None = None, waits: bool = True) -> Learner | Planner:
    learner = resume(blank_state(world, settings), student=student, waits=waits)
    if isinstance(learner, Learner):
        begin_run(interpreted(learner.agent()), settings.seed)
    return learner


def carry_over(old: LearnerState, world: World, settings: Settings) -> LearnerState:
    """The state in which a run goes on after a change, keeping what it has learnt."""
    if settings.plans != old.settings.plans:
        raise InputError("value and policy iteration do not move or keep episodes, so start a new run to switch")
    if world.layouts[-1] is old.last_layout and _is_same_rule(world, old.settings, settings):
        new = replace(old, settings=settings)
    else:
        new = blank_state(world, settings)
        new.now = replace(old.now, kept=0)
        renumbered = _renumbering(old.world, world)
        _copy_values(old, new, renumbered)
        if not settings.plans:
            _copy_experience(old, new, renumbered)
        new = replace(new)  # which forgets the values that the first weights gave
    if settings.plans:
        new.tables = {**new.tables, "settled": np.array(False)}
    new.now = _retuned(new.now, old.settings, settings)
    _ = new.q  # with features, the agent needs the values of where it now stands
    return new


def _is_same_rule(world: World, old: Settings, new: Settings) -> bool:
    """If so, everything that the rule remembers stays as it is."""
    has_same_slots = assembly.move_slots(world, old) == assembly.move_slots(world, new)
    has_same_tables = old.features == new.features and bool(old.bonus) == bool(new.bonus)
    return old.rule is new.rule and old.n == new.n and has_same_slots and has_same_tables


def _retuned(now: Now, old: Settings, new: Settings) -> Now:
    now = replace(now, met=now.met & ~DIVERGED)
    if assembly.starting_epsilon(old) != assembly.starting_epsilon(new):
        now.epsilon = assembly.starting_epsilon(new)
    if old.seed != new.seed:
        now.random = scramble(new.seed)
    return now


def _renumbering(old: World, new: World) -> Ints:
    """Each old state's number in the new world, and last the end's."""
    states = new.counterparts(old)
    return np.append(np.where(old.is_exit == new.is_exit[states], states, NO_STATE), new.end)


def _shared_actions(old: World, new: World) -> int:
    """How many of the first actions are the same in both."""
    return len(list(takewhile(bool, map(eq, old.actions, new.actions))))


def _copy_values(old: LearnerState, new: LearnerState, renumbered: Ints) -> None:
    kept = np.flatnonzero(renumbered[:-1] != NO_STATE)
    states, shared = renumbered[kept], slice(_shared_actions(old.world, new.world))
    same_kind = old.settings.predicts == new.settings.predicts
    learnt = old.q[kept, shared] if same_kind else old.values[kept, None]
    q = new.q.copy()
    q[states, shared] = np.where(np.isfinite(q[states, shared]) & np.isfinite(learnt), learnt, q[states, shared])
    new.q[:] = q
    if new.settings.plans:
        new.tables["values"][states] = new.tables["before"][states] = old.values[kept]
        return
    new.tables["visits"][states] = old.tables["visits"][kept]
    if new.basis:
        has_same_features = same_kind and new.basis is old.basis
        new.tables["feature_weights"][:] = old.tables["feature_weights"] if has_same_features else new.basis.fit(q)
    for name in ("tries", "last_tried"):
        if len(old.tables[name]) and len(new.tables[name]):
            new.tables[name][states, shared] = old.tables[name][kept, shared]
    if same_kind:
        new.tables["updates"][states, shared] = old.tables["updates"][kept, shared]


def _copy_experience(old: LearnerState, new: LearnerState, renumbered: Ints) -> None:
    tables, now = new.tables, new.now
    tables["curve"][:] = old.tables["curve"]
    if len(tables["halves"]):
        tables["halves"][:] = np.tile(tables["q"], (2, 1))
        tables["half_updates"][:] = np.tile(tables["updates"] // 2, (2, 1))
    if old.settings.rule.has_model and new.settings.rule.has_model:
        _copy_model(old, new, renumbered)
    here = int(renumbered[now.state])
    lost_its_place = here == NO_STATE or (now.length == 0 and here not in new.world.starts)
    now.state = int(new.world.starts[0]) if lost_its_place else here
    if new.last_layout is not old.last_layout:
        now.action = NO_ACTION


def _copy_model(old: LearnerState, new: LearnerState, renumbered: Ints) -> None:
    """Dyna keeps its model, stale or not: that is what the blocking and shortcut mazes are about."""
    moves = old.tables["moves"].astype(np.int64)
    filled = (np.arange(old.world.action_count) < old.tables["tried"][:, None]).ravel()
    moves[:, 0], moves[:, 2], moves[:, 3] = renumbered[moves[:, 0]], 0, renumbered[moves[:, 3]]
    filled &= (moves[:, 0] != NO_STATE) & (moves[:, 3] != NO_STATE)
    filled &= moves[:, 1] < _shared_actions(old.world, new.world)
    filled[filled] = new.world.allowed[moves[filled, 0], moves[filled, 1]]
    place_in_block = filled.reshape(-1, old.world.action_count).cumsum(axis=1).ravel() - 1
    slots = (moves[:, 0] * new.world.action_count + place_in_block)[filled]
    new.tables["moves"][slots], new.tables["rewards"][slots] = moves[filled], old.tables["rewards"][filled]
    new.tables["tried"][:] = np.bincount(moves[filled, 0], minlength=new.world.states)
    seen = np.flatnonzero(new.tables["tried"])
    new.tables["seen"][: len(seen)], new.now.kept = seen, len(seen)
    if new.settings.rule.keeps is Keeps.QUEUED_MODEL:
        new.tables["chains"][:] = assembly.chains_of(new.tables)
