"""From a World and Settings to the arrays that a rule works on."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import Keeps
from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.options import MOST_LOGGED_EPISODES
from engine.run.features import basis_of
from engine.run.state import Tables
from engine.runtime.agent import (
    AVERAGE,
    CONSTANT,
    EPSILON_GREEDY,
    FIXED,
    SOFTMAX,
    VISITS,
    Features,
    Hyperparameters,
    Memory,
    Recorder,
    TransitionTable,
    member_rows,
)
from engine.runtime.memory import MOVE_FIELDS
from engine.runtime.records import MOVE_RECORD, UPDATE_RECORD
from engine.runtime.seed_batch import SeedBatch
from engine.runtime.sweeping import NO_SLOT
from engine.settings import Settings
from engine.solver.optimal import followed_chances
from engine.world.world import World

SCHEDULES: dict[float | str, int] = {"1/n": AVERAGE, "visits": VISITS}
CURVE_POINTS, CURVE_COLUMNS = 1024, 3
FOREVER = 1 << 62
# Features have diverged when a value is this many times what any policy could collect, in at most so many moves.
DIVERGENCE, LONGEST_HORIZON = 1000, 1e6
NO_MARKS = np.zeros(0, dtype=np.int64)


def transition_table(world: World) -> TransitionTable:
    return _transition_table(world.layouts[-1])


@lru_cache(maxsize=2)
def _transition_table(world: World) -> TransitionTable:
    def flat(name: str, dtype: type) -> NDArray[Any]:
        """With the action last, since it is the last to be known."""
        tables = [getattr(layout, name).transpose(0, 2, 1) for layout in world.layouts]
        return np.ascontiguousarray(tables[0] if len(tables) == 1 else tables, dtype=dtype).ravel()

    return TransitionTable(
        actions=tuple(range(world.action_count)),
        end=world.end,
        is_endless=world.level.endless,
        starts=world.starts.astype(np.uint32),
        wall_changes=np.array([layout.since for layout in world.layouts[1:]], dtype=np.int64),
        allowed=world.allowed @ (1 << np.arange(world.action_count, dtype=np.uint16)),
        members=_members(world.action_count),
        thresholds=_thresholds(np.concatenate([layout.chance for layout in world.layouts])),
        next_state=flat("next_state", np.int32).view(np.uint32),
        reward=flat("reward", np.float64),
        reward_sd=flat("reward_sd", np.float64),
        events=flat("events", np.uint32),
    )


@cache
def _members(actions: int) -> NDArray[np.uint8]:
    sets = ([action for action in range(actions) if bits >> action & 1] for bits in range(1 << actions))
    return np.column_stack([np.resize(members, member_rows(actions)) for members in sets]).astype(np.uint8)


def _thresholds(chances: Floats) -> Floats:
    """By option and state, for `weighted`. Rounding must not leave a sliver for an option that has no chance."""
    later = np.cumsum(chances[:, :0:-1], axis=1)[:, ::-1]
    return np.ascontiguousarray(np.where(later > 0, np.cumsum(chances[:, :-1], axis=1), 1.0).T)


def starting_epsilon(settings: Settings) -> float:
    return float(settings.epsilon) if "epsilon" in settings.in_force() else 0.0


def hyperparameters(world: World, settings: Settings) -> Hyperparameters:
    policy = SOFTMAX if settings.policy == "softmax" else EPSILON_GREEDY
    follow = followed_chances(world, settings.follow, settings.gamma) if settings.follow else np.zeros((1, 1))
    return Hyperparameters(
        policy=FIXED if settings.predicts else policy,
        schedule=SCHEDULES.get(settings.alpha, CONSTANT),
        predicts=settings.predicts,
        alpha=0.0 if isinstance(settings.alpha, str) else float(settings.alpha),
        first_epsilon=starting_epsilon(settings),
        epsilon_decay=float(settings.epsilon_decay),
        epsilon_min=float(min(settings.epsilon_min, starting_epsilon(settings))),
        temperature=float(settings.temperature),
        n=settings.n,
        trace_decay=float(settings.gamma * settings.lambda_),
        planning=settings.planning,
        kappa=float(settings.kappa),
        theta=float(settings.theta),
        bonus=float(settings.bonus),
        max_steps=settings.max_steps,
        follow=_thresholds(follow),
    )


def divergent_value(world: World, settings: Settings) -> float:
    reward = max(float((np.abs(layout.reward) + layout.reward_sd).max()) for layout in world.layouts)
    horizon = 1 / max(1 - settings.gamma, 1 / LONGEST_HORIZON)
    return DIVERGENCE * max(reward * horizon, float(np.abs(settings.first_values(world)).max()))


def features_of(world: World, settings: Settings) -> Features | None:
    """With the weights that a run starts from."""
    if settings.features is None:
        return None
    basis, weights = basis_of(world, settings.features), blank_tables(world, settings)["feature_weights"]
    largest = divergent_value(world, settings)
    return Features(
        weights, weights, basis.active, basis.amounts, basis.is_binary, basis.shares, 1 / basis.largest, largest
    )


def idle_recorder(world: World) -> Recorder:
    """Reports nothing and never stops."""
    return Recorder(
        last_episode=FOREVER,
        stop_on=0,
        on=False,
        states=np.ones(world.states, dtype=bool),
        gathers=False,
        latest=np.zeros(1, MOVE_RECORD),
        working=np.zeros(1, UPDATE_RECORD),
        log=np.zeros(1, UPDATE_RECORD),
        log_limit=FOREVER,
        episode_log=blank_episode_log(0),
        early_episodes=-1,
        run=np.zeros(1, dtype=np.int64),
        evaluate_every=0,
        tally=np.zeros((1, 0, world.action_count), dtype=np.int64),
        tally_shift=0,
        reference=np.zeros(1),
    )


def check_logged(episodes: int) -> None:
    if episodes > MOST_LOGGED_EPISODES:
        raise InputError(
            f"a figure for each episode is kept for at most {MOST_LOGGED_EPISODES:,} episodes; ask for fewer"
        )


def logged_episodes(settings: Settings) -> int:
    """How many to make room for. A budget in moves seldom holds as many as it could."""
    return min(settings.episodes, MOST_LOGGED_EPISODES) if settings.steps else settings.episodes


def blank_episode_log(episodes: int, runs: int = 1) -> Floats:
    check_logged(episodes)
    return np.zeros((runs, episodes, CURVE_COLUMNS))


def blank_batch(
    seeds: range, blank_q: Floats, predicts: bool, marks: Ints = NO_MARKS, evaluate_every: int = 0
) -> SeedBatch:
    runs, states = len(seeds), len(blank_q) - 1
    return SeedBatch(
        first_seed=seeds.start,
        blank_q=blank_q,
        begun=np.zeros(1, dtype=np.int64),
        marks=marks,
        evaluate_every=evaluate_every,
        steps=np.zeros(runs, dtype=np.int64),
        episodes=np.zeros(runs, dtype=np.int64),
        diverged=np.zeros(runs, dtype=bool),
        passed=np.zeros(runs, dtype=np.int64),
        mark_log=np.full((runs, len(marks), CURVE_COLUMNS), np.nan),
        policies=np.zeros((runs, states), dtype=np.uint8),
        values=np.zeros((runs, states if predicts else 0)),
    )


NO_BATCH = blank_batch(range(0), np.zeros((1, 1)), predicts=False)


def move_slots(world: World, settings: Settings) -> int:
    """How many moves the rule may have to remember, which also bounds the updates of one move."""
    pairs = world.states * world.action_count
    slots = {
        Keeps.WINDOW: 1 << (settings.n - 1).bit_length(),
        Keeps.EPISODE: settings.max_steps,
        Keeps.TRACES: min(pairs, settings.max_steps),
    }
    return pairs if settings.rule.has_model else slots.get(settings.rule.keeps, 0)


def blank_tables(world: World, settings: Settings) -> Tables:
    """The values, as `q`, the weights of any features, and each array of a `Memory`."""
    allowed = np.arange(world.action_count) == 0 if settings.predicts else world.allowed
    q = np.zeros((world.states + 1, world.action_count))
    q[:-1] = np.where(allowed, settings.first_values(world), -np.inf)
    slots, modelled = move_slots(world, settings), world.states if settings.rule.has_model else 0
    is_timed, is_queued = (settings.rule.keeps is kind for kind in (Keeps.TIMED_MODEL, Keeps.QUEUED_MODEL))
    halves = np.tile(q, (2 if settings.rule.keeps is Keeps.TWO_TABLES else 0, 1))
    memory = Memory(
        updates=np.zeros(q.shape, dtype=np.int64),
        visits=np.zeros(world.states, dtype=np.int64),
        curve=np.zeros((CURVE_POINTS, CURVE_COLUMNS)),
        moves=np.zeros((slots, MOVE_FIELDS), dtype=np.uint32),
        rewards=np.zeros(slots),
        weights=np.zeros(0 if modelled else slots),
        seen=np.zeros(modelled, dtype=np.uint32),
        tried=np.zeros(modelled, dtype=np.uint8),
        last_tried=np.zeros((world.states if is_timed else 0, world.action_count), dtype=np.int64),
        tries=np.zeros((world.states if settings.bonus else 0, world.action_count), dtype=np.int64),
        queue=np.zeros(slots + 1 if is_queued else 0, dtype=np.int32),
        places=np.zeros(slots if is_queued else 0, dtype=np.int32),
        priorities=np.zeros(slots if is_queued else 0),
        chains=np.full(slots + world.states + 1 if is_queued else 0, NO_SLOT, dtype=np.int32),
        halves=halves,
        half_updates=np.zeros(halves.shape, dtype=np.int64),
    )
    weights = basis_of(world, settings.features).fit(q[:-1]) if settings.features else np.zeros((0, 0))
    return {"q": q, "feature_weights": weights, **memory._asdict()}


def chains_of(tables: Tables) -> Ints:
    """What `Memory.chains` must be for this model."""
    moves, tried = tables["moves"], tables["tried"]
    slots = np.flatnonzero(np.arange(len(moves) // len(tried)) < tried[:, None])
    slots = slots[np.argsort(moves[slots, 3], kind="stable")]
    states = moves[slots, 3].astype(int)
    chains = np.full(len(moves) + len(tried) + 1, NO_SLOT)
    chains[np.where(np.diff(states, prepend=-1), len(moves) + states, np.roll(slots, 1))] = slots
    return chains
