"""What a painter is told of a level: the tiles and the states of one layer."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Bools, Ints
from engine.level.consistency import STARTING_GROUND
from engine.level.level import Kind, Level, Tile
from engine.world.layers import Layer, Monster
from engine.world.limits import MOST_THINGS
from engine.world.world import NO_STATE, World

ABOVE, RIGHT, BELOW, CORNER = 1, 2, 4, 8
# Of the worst tile's reward, and of ordinary steps.
COSTLY_SHARE, COSTLY_STEPS = 0.15, 5


@dataclass(frozen=True, eq=False)
class BoardLayer:
    level: Level
    state_at: Ints  # by row and column
    allowed: Bools  # by state and action
    is_exit: Bools  # by state
    hole_reward: float | None  # of a hole without one of its own, where that is known
    number: int = 0
    contents: Layer = field(default_factory=Layer)
    since: int = 0  # the move of a run at which its timed walls are seen

    @classmethod
    @lru_cache(maxsize=32)
    def of(cls, world: World, number: int = 0) -> "BoardLayer":
        known = world.state_grid(number), world.allowed, world.is_exit, world.hole_reward
        return cls(world.level, *known, number, world.layers[number], world.since)

    @classmethod
    def of_draft(cls, level: Level, earlier: World | None, number: int = 0) -> "BoardLayer":
        """A level under edit need not be playable. Its floors have the states of an earlier draft, if there is one."""
        if earlier is not None and earlier.level is level:
            return cls.of(earlier, number)
        homes = level.cells_of(*(one for one in level.symbols_used if level.tiles[one].kind is Kind.MONSTER))
        contents = Layer(monsters=tuple(Monster(home, home, None) for home in homes[:MOST_THINGS]))
        states = np.where(_is_floor(level), 0 if earlier is None else earlier.state_at, NO_STATE)
        allowed = np.zeros((1, len(level.actions)), dtype=bool) if earlier is None else earlier.allowed
        is_exit, hole_reward = (
            (np.zeros(1, dtype=bool), None) if earlier is None else (earlier.is_exit, earlier.hole_reward)
        )
        return cls(level, states, allowed, is_exit, hole_reward, 0, contents, max(level.wall_changes, default=0))

    @property
    def states(self) -> int:
        return len(self.is_exit)

    @cached_property
    def symbols(self) -> list[str]:
        """Those of the level, and then again those of its tiles that can be spent."""
        tiles = sorted(self.level.tiles.items())
        return [*(symbol for symbol, _ in tiles), *(symbol for symbol, tile in tiles if self._may_be_spent(tile))]

    def is_spent(self, place: int) -> bool:
        """Of a place among `symbols`."""
        return place >= len(self.level.tiles)

    @cached_property
    def symbol_at(self) -> Ints:
        """By row and column: the place of its symbol among `symbols`."""
        level, own = self.level, self.symbols[: len(self.level.tiles)]
        places = np.searchsorted([ord(symbol) for symbol in own], level.codes).astype(np.int32)
        spent = {symbol: place for place, symbol in enumerate(self.symbols) if self.is_spent(place)}
        for row, column in self.contents.taken:
            places[row, column] = spent[level.grid[row][column]]
        for symbol, place in spent.items():
            tile = level.tiles[symbol]
            if tile.kind not in (Kind.COIN, Kind.KEY) and (tile.kind is not Kind.DOOR or tile.key in self.keys):
                places[places == own.index(symbol)] = place
        return places

    @cached_property
    def walled_sides(self) -> Ints:
        return self.level.walled_sides

    @cached_property
    def keys(self) -> list[str]:
        """The symbols of those that the agent holds."""
        taken = (self.level.grid[row][column] for row, column in sorted(self.contents.taken))
        return [symbol for symbol in taken if self.level.tiles[symbol].kind is Kind.KEY]

    def _may_be_spent(self, tile: Tile) -> bool:
        return tile.kind in (Kind.COIN, Kind.KEY, Kind.DOOR, Kind.MONSTER) or tile.is_lifted_at(self.since)

    @cached_property
    def joins(self) -> Ints:
        """By row and column: which neighbours have the same symbol, so that walls and cliffs are drawn as one."""
        own, round_about = self.symbol_at, np.pad(self.symbol_at, 1, constant_values=-1)
        above, right, below = round_about[:-2, 1:-1] == own, round_about[1:-1, 2:] == own, round_about[2:, 1:-1] == own
        corner = right & below & (round_about[2:, 2:] == own)
        return np.asarray(ABOVE * above + RIGHT * right + BELOW * below + CORNER * corner, dtype=np.uint8)

    @cached_property
    def costly_margin(self) -> float:
        """A move that is worth this much less than the best is marked as dangerous."""
        dearest = min(self.reward_of(tile) for tile in self.level.tiles_used)
        return (
            max(-COSTLY_SHARE * dearest, -COSTLY_STEPS * self.level.step)
            if dearest < min(self.level.step, 0)
            else np.inf
        )

    def reward_of(self, tile: Tile) -> float:
        return self.level.reward_of(tile, self.hole_reward)


def _is_floor(level: Level) -> Bools:
    floors = [ord(symbol) for symbol, tile in level.tiles.items() if tile.kind in STARTING_GROUND]
    return np.isin(level.codes, floors)
