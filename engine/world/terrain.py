"""A level's tiles as flat arrays. A cell's number is row × columns + column."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats
from engine.level.level import Kind, Level, Tile


class Terrain:
    def __init__(self, level: Level) -> None:
        self.level, self.rows, self.columns, self.size = level, level.rows, level.columns, level.rows * level.columns
        symbols = sorted(level.tiles)
        self._tiles = [level.tiles[symbol] for symbol in symbols]
        self._index = np.searchsorted([ord(symbol) for symbol in symbols], level.codes.ravel())

    def lookup(self, value_of: Callable[[Tile], Any]) -> NDArray[Any]:
        """By cell."""
        return np.array([value_of(tile) for tile in self._tiles])[self._index]

    def of_kind(self, *kinds: Kind) -> Bools:
        return self.lookup(lambda tile: tile.kind in kinds)

    @cached_property
    def reward(self) -> Floats:
        return self.lookup(self.level.reward_of).astype(float)

    @cached_property
    def reward_sd(self) -> Floats:
        return self.lookup(lambda tile: tile.reward_sd).astype(float)
