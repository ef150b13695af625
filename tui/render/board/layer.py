"""What a painter is told of a level: the tiles and the states of one layer."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Bools, Ints
from engine.level.level import Kind, Level, Tile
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
    floors = [ord(symbol) for symbol, tile in level.tiles.items() if tile.kind in (Kind.FLOOR, Kind.START)]
    return np.isin(level.codes, floors)
