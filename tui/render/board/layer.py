"""What a painter is told of a level: the tiles and the states of one layer."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Bools, Ints
from engine.level.level import Kind, Level, Tile
from engine.world.world import NO_STATE, World


@dataclass(frozen=True, eq=False)
class BoardLayer:
    level: Level
    state_at: Ints  # by row and column
    allowed: Bools  # by state and action
    is_exit: Bools  # by state
    hole_reward: float | None  # of a hole without one of its own, where that is known

    @classmethod
    @lru_cache(maxsize=4)
    def of(cls, world: World) -> "BoardLayer":
        return cls(world.level, world.state_at, world.allowed, world.is_exit, world.hole_reward)

    @classmethod
    def of_draft(cls, level: Level, earlier: World | None) -> "BoardLayer":
        """A level under edit need not be playable. Its floors have the states of an earlier draft, if there is one."""
        if earlier is None:
            no_actions = np.zeros((1, len(level.actions)), dtype=bool)
            return cls(level, np.where(_is_floor(level), 0, NO_STATE), no_actions, np.zeros(1, dtype=bool), None)
        state_at = (
            earlier.state_at if earlier.level is level else np.where(_is_floor(level), earlier.state_at, NO_STATE)
        )
        return cls(level, state_at, earlier.allowed, earlier.is_exit, earlier.hole_reward)

    @property
    def states(self) -> int:
        return len(self.is_exit)

    @cached_property
    def symbols(self) -> list[str]:
        return sorted(self.level.tiles)

    @cached_property
    def symbol_at(self) -> Ints:
        """By row and column: the place of its symbol among `symbols`."""
        return np.searchsorted([ord(symbol) for symbol in self.symbols], self.level.codes).astype(np.int32)

    def reward_of(self, tile: Tile) -> float:
        return self.level.reward_of(tile, self.hole_reward)


def _is_floor(level: Level) -> Bools:
    floors = [ord(symbol) for symbol, tile in level.tiles.items() if tile.kind in (Kind.FLOOR, Kind.START)]
    return np.isin(level.codes, floors)
