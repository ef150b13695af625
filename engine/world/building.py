"""From a Level to its World: find the states, number them, and write down what every action does in each."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.events import CAUGHT, ENDED, FELL, LOST
from engine.level.consistency import STARTING_GROUND, contradictions, missing
from engine.level.level import DEFAULT_REWARDS, Kind, Level, place
from engine.world import limits, states
from engine.world.dynamics import Dynamics
from engine.world.layers import DESTINATION, PASSENGER, Layers
from engine.world.mechanics.monsters import first_poses
from engine.world.mechanics.taxi import journeys
from engine.world.terrain import Terrain
from engine.world.world import ANY_START, World


def build_world(level: Level, at: int | None = None) -> World:
    """With timed walls this is the last of the level's layouts, or only the one in force `at` that move."""
    for contradiction in contradictions(level):
        raise InputError(contradiction.message)
    limits.check_things(level)
    terrain = Terrain(level)
    layers = Layers(terrain)
    start_layers, start_cells = _start_layers(terrain, layers), _start_cells(terrain, layers)
    beginnings = (0, *level.wall_changes) if at is None else (at,)
    layouts = [Dynamics(terrain, layers, start_cells, move) for move in beginnings]

    check = partial(limits.check_states, level, outcomes=layouts[0].outcome_count, layouts=len(layouts))
    check(len(start_layers) * len(start_cells))
    starts = (start_layers[:, None] * np.int64(terrain.size) + start_cells).ravel()
    find = partial(states.reachable_states, starts=starts, check=check) if level.has_layers else states.standing_cells
    numbering = _Numbering(layers, terrain.size, np.concatenate([find(layout) for layout in layouts]), start_layers)
    check(len(numbering.cells))

    worlds: list[World] = []
    for layout, move in zip(layouts, beginnings, strict=True):
        worlds.append(_tabulated(layout, numbering, starts, move, worlds))
    layers.keep(numbering.layer_order)
    for world in worlds:
        _price_holes(world, terrain)
    return worlds[-1]


def playable_world(level: Level) -> World:
    """Or an InputError that says what the level lacks."""
    if kinds := missing(level):
        symbols = " and ".join(level.symbol_of(kind) for kind in kinds)
        raise InputError(f"it has no {' and no '.join(kinds)}; paint {symbols}")
    return build_world(level)


def _start_layers(terrain: Terrain, layers: Layers) -> Ints:
    passengers = journeys(layers)
    rows = np.zeros((len(passengers), layers.rows.shape[1]), dtype=np.uint32)
    rows[:, [PASSENGER, DESTINATION]], rows[:, layers.poses] = passengers, first_poses(terrain, layers)
    return layers.numbers_of(rows)


def _start_cells(terrain: Terrain, layers: Layers) -> Ints:
    is_anywhere = terrain.level.starts == "anywhere"
    starts = np.flatnonzero(terrain.of_kind(*STARTING_GROUND) if is_anywhere else terrain.of_kind(Kind.START))
    if terrain.level.wall_moves:
        return starts
    can_move = Dynamics(terrain, layers, starts, 0).allowed(np.zeros_like(starts), starts).any(axis=1)
    if can_move.all() or (is_anywhere and can_move.any()):
        return np.asarray(starts[can_move])
    start = place(divmod(int(starts[can_move.argmin()]), terrain.columns))
    raise InputError(f"the start at {start} has no move; open a wall beside it or set wall_moves = true")


class _Numbering:
    """States in order of layer, then of cell. Every layout of the walls shares it, so that a table suits them all."""

    def __init__(self, layers: Layers, size: int, codes: Ints, start_layers: Ints) -> None:
        self._size = np.int64(size)
        self.layer_order = layers.in_order(states.distinct(codes // size), start_layers)
        self._rank = np.full(len(layers) + 1, len(layers))  # the last is for any layer that is met later
        self._rank[self.layer_order] = np.arange(len(self.layer_order))
        self._codes = states.distinct(self._ranked(*np.divmod(codes, size)))
        self.layer_of, self.cells = (part.astype(np.int32) for part in np.divmod(self._codes, size))
        # By code, where that takes little room. It is quicker than searching.
        count = len(self.layer_order) * size
        self._index = (
            self._codes.searchsorted(np.arange(count)).astype(np.int32) if count <= 4 * len(self._codes) else None
        )

    def states_of(self, layers: Ints, cells: Ints, otherwise: Ints | int = 0) -> Ints:
        codes = self._ranked(layers, cells)
        found = self._codes.searchsorted(codes) if self._index is None else self._index.take(codes, mode="clip")
        return np.where(self._codes.take(found, mode="clip") == codes, found, otherwise)

    def _ranked(self, layers: Ints, cells: Ints) -> Ints:
        return np.asarray(self._rank.take(layers, mode="clip") * self._size + cells)


def _tabulated(dynamics: Dynamics, numbering: _Numbering, starts: Ints, move: int, layouts: Sequence[World]) -> World:
    terrain, level, cells = dynamics.terrain, dynamics.terrain.level, numbering.cells
    layers, end = numbering.layer_order[numbering.layer_of], len(cells)
    shape = (end, len(level.actions), dynamics.outcome_count)
    next_state, landing = np.empty(shape, dtype=np.int32), np.empty(shape, dtype=np.int32)
    reward, events, chance = np.empty(shape), np.empty(shape, dtype=np.uint32), np.empty(shape[::2])
    reward_sd = np.zeros(shape)  # untouched zeros take no memory, and most levels have no noise
    for part in states.chunks(dynamics, end):
        made = dynamics.outcomes(layers[part], cells[part])
        landing[part], reward[part], events[part] = made.landing, made.reward, made.events
        chance[part] = dynamics.chances(layers[part], cells[part])
        if made.reward_sd.any():
            reward_sd[part] = made.reward_sd
        # An outcome that cannot happen may lead to no state at all. It stays where it is.
        after = numbering.states_of(made.layer, made.cell, np.arange(*part.indices(end))[:, None, None])
        if not level.has_layers:
            after[made.events & FELL != 0] = ANY_START
        after[made.events & ENDED != 0] = end
        next_state[part] = after
    allowed = dynamics.allowed(layers, cells)
    allowed[~allowed.any(axis=1)] = True  # carried into a cell that is walled in, the agent needs something to do
    return World(
        level=level,
        since=move,
        layouts=layouts,
        layers=dynamics.layers,
        layer_of=numbering.layer_of,
        cells=np.column_stack(np.divmod(cells, level.columns)),
        walls=dynamics.walls.solid.reshape(level.rows, level.columns),
        starts=numbering.states_of(*np.divmod(starts, terrain.size)).astype(np.int32),
        is_exit=dynamics.rewards.ending[cells] != 0,
        allowed=allowed,
        chance=chance,
        next_state=next_state,
        reward=reward,
        reward_sd=reward_sd,
        events=events,
        landing=landing,
        headings=dynamics.headings,
        as_meant=dynamics.as_meant,
    )


def _price_holes(world: World, terrain: Terrain) -> None:
    """What a hole costs by default depends on how long the routes are, which only the table can tell."""
    if world.hole_reward != DEFAULT_REWARDS[Kind.HOLE]:
        fell_in = world.events & (LOST | CAUGHT) == LOST
        world.reward[fell_in] = terrain.lookup(world.reward_of)[world.landing[fell_in]]
