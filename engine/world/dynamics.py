"""The rules of movement. Slip, wind, walls and cliffs exist only here, on the way from a Level to its World."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.actions import KING_MOVES
from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.events import BLOWN, BUMPED, FELL, LOST, NOISY, REWARDED, SLIPPED, WON
from engine.level.level import DEFAULT_REWARDS, Kind, Level, Tile, place
from engine.level.reading.whole import missing
from engine.world.world import ANY_START, EXIT, NO_STATE, World

ENDINGS = {Kind.GOAL: WON, Kind.HOLE: LOST}
STRAIGHT, LEFT, RIGHT = 0, -1, 1


class Terrain:
    """The tiles' properties as flat arrays, indexed by row × columns + column."""

    def __init__(self, level: Level) -> None:
        self.rows, self.columns = level.rows, level.columns
        symbols = sorted(level.tiles)
        self._tiles = [level.tiles[symbol] for symbol in symbols]
        self._index = np.searchsorted([ord(symbol) for symbol in symbols], level.codes.ravel())
        self.wall = self.of_kind(Kind.WALL)
        self.cliff = self.of_kind(Kind.CLIFF)
        self.ending = self.lookup(lambda tile: ENDINGS.get(tile.kind, 0)).astype(np.uint8)
        self.reward = self.lookup(level.reward_of)
        self.reward_sd = self.lookup(lambda tile: tile.reward_sd)

    def lookup(self, value_of: Callable[[Tile], Any]) -> NDArray[Any]:
        return np.array([value_of(tile) for tile in self._tiles])[self._index]

    def of_kind(self, kind: Kind) -> Bools:
        return self.lookup(lambda tile: tile.kind is kind)

    def target(self, cells: Ints, direction: int, push: Ints | int = 0) -> Ints:
        """Where a move and an upward push point, clamped to the grid."""
        row, column = np.divmod(cells, self.columns)
        down, right = KING_MOVES[direction].direction
        row = np.clip(row + down - push, 0, self.rows - 1)
        return np.asarray(row * self.columns + np.clip(column + right, 0, self.columns - 1))

    def is_open(self, cells: Ints, direction: int) -> Bools:
        """Whether a move is aimed at neither a wall nor the outside."""
        down, right = KING_MOVES[direction].direction
        around = np.pad(~self.wall.reshape(self.rows, self.columns), 1)
        return around[1 + down :, 1 + right :][: self.rows, : self.columns].ravel()[cells]

    def walk(self, cells: Ints, targets: Ints) -> Ints:
        """Step toward each target, one closer on each differing axis, and stop before the first wall."""
        here = cells.copy()
        walking = np.flatnonzero(here != targets)
        while len(walking):
            row, column = np.divmod(here[walking], self.columns)
            to_row, to_column = np.divmod(targets[walking], self.columns)
            ahead = here[walking] + np.sign(to_row - row) * self.columns + np.sign(to_column - column)
            free = ~self.wall[ahead]
            here[walking[free]] = ahead[free]
            walking = walking[free & (ahead != targets[walking])]
        return here


def build_world(level: Level) -> World:
    """Compile a level to its transition table."""
    terrain = Terrain(level)
    cells, allowed = _states_and_actions(level, terrain)
    is_exit = terrain.ending[cells] != 0
    state_at = np.full(level.rows * level.columns, NO_STATE, dtype=np.int32)
    state_at[cells] = np.arange(len(cells))
    # Any stronger wind also ends at the edge, whatever the move and the gust.
    wind = np.clip(level.wind or [0] * level.columns, -level.rows - 2, level.rows + 2).astype(np.int32)
    wind = wind[cells % level.columns]
    slip = np.where(is_exit, 0.0, terrain.lookup(level.slip_of)[cells])
    outcomes, chance = _outcomes(slip, (wind != 0) & level.gusts & ~is_exit)

    shape = (len(cells), level.moves, len(outcomes))
    heading = np.array([[_turned(action, turn) for turn, _ in outcomes] for action in range(level.moves)])
    landing, events = np.empty(shape, dtype=np.int32), np.empty(shape, dtype=np.uint8)
    for action, (outcome, (turn, gust)) in product(range(level.moves), enumerate(outcomes)):
        push = np.where(wind != 0, wind + gust, 0)
        landing[:, action, outcome], happened = _move(terrain, cells, heading[action, outcome], push)
        events[:, action, outcome] = happened | (SLIPPED if turn else 0)
    landing[is_exit], events[is_exit] = cells[is_exit, None, None], 0

    fell = terrain.cliff[landing]
    paid = landing if level.pay == "enter" else np.where(fell, landing, cells[:, None, None])
    reward = terrain.reward[paid].astype(np.float64, copy=False)
    # Untouched zeros take no memory, and most levels have no noise.
    reward_sd = terrain.reward_sd[paid].astype(np.float64) if terrain.reward_sd.any() else np.zeros(shape)
    events |= terrain.ending[paid]
    for event, where in ((FELL, fell), (NOISY, reward_sd > 0), (REWARDED, (reward > 0) | (events & WON != 0))):
        events |= where * np.uint8(event)
    next_state = state_at[landing]
    next_state[fell] = ANY_START
    next_state[terrain.ending[paid] != 0] = len(cells)

    world = World(
        level=level,
        cells=np.column_stack(np.divmod(cells, level.columns)),
        state_at=state_at.reshape(level.rows, level.columns),
        starts=state_at[terrain.of_kind(Kind.START)],
        is_exit=is_exit,
        allowed=allowed,
        chance=chance,
        next_state=next_state,
        reward=reward,
        reward_sd=reward_sd,
        events=events,
        landing=landing,
        heading=heading,
        open_cells=int((~terrain.wall).sum()),
        has_holes=bool((terrain.ending == LOST).any()),
    )
    # What a hole costs by default depends on how long the routes are, which only the table can tell.
    if world.hole_reward != DEFAULT_REWARDS[Kind.HOLE]:
        reward[...] = terrain.lookup(world.reward_of)[paid]
    return world


def _states_and_actions(level: Level, terrain: Terrain) -> tuple[Ints, Bools]:
    stands = ~terrain.wall & ~terrain.cliff & ((terrain.ending == 0) | (level.pay == "leave"))
    cells = np.flatnonzero(stands).astype(np.int32)
    allowed = np.ones((len(cells), level.moves), dtype=bool)
    if not level.wall_moves:
        allowed = np.column_stack([terrain.is_open(cells, action) for action in range(level.moves)])
    allowed[terrain.ending[cells] != 0] = np.arange(level.moves) == EXIT
    walled_in = ~allowed.any(axis=1)
    for cell in cells[walled_in & terrain.of_kind(Kind.START)[cells]]:
        start = place(divmod(int(cell), level.columns))
        raise InputError(f"the start at {start} has no move; open a wall beside it or set wall_moves = true")
    if any(level.wind):
        # Wind can carry the agent round a corner into such a cell, and then it needs something to do.
        allowed[walled_in] = True
        return cells, allowed
    return cells[~walled_in], allowed[~walled_in]


def _outcomes(slip: Floats, gusty: Bools) -> tuple[list[tuple[int, int]], Floats]:
    """Each (turn, gust) that the level has, and its chance in each state."""
    turns = {STRAIGHT: 1 - slip} | ({LEFT: slip / 2, RIGHT: slip / 2} if slip.any() else {})
    gusts = {0: np.where(gusty, 1 / 3, 1.0)} | ({-1: gusty / 3, 1: gusty / 3} if gusty.any() else {})
    outcomes = list(product(turns, gusts))
    return outcomes, np.column_stack([turns[turn] * gusts[gust] for turn, gust in outcomes])


def _turned(action: int, turn: int) -> int:
    """Straight moves and diagonal ones are each numbered clockwise, in a group of four."""
    return action - action % 4 + (action + turn) % 4


def _move(terrain: Terrain, cells: Ints, direction: int, push: Ints) -> tuple[Ints, Ints]:
    calm = terrain.walk(cells, terrain.target(cells, direction))
    target = terrain.target(cells, direction, push)
    landing = terrain.walk(cells, target) if push.any() else calm
    bumped = (landing != target) | ((landing == calm) & ~terrain.is_open(cells, direction))
    return landing, bumped * BUMPED | (landing != calm) * BLOWN


def playable_world(level: Level) -> World:
    """Or an InputError that says what the level lacks."""
    if kinds := missing(level):
        symbols = " and ".join(level.symbol_of(kind) for kind in kinds)
        raise InputError(f"it has no {' and no '.join(kinds)}; paint {symbols}")
    return build_world(level)
