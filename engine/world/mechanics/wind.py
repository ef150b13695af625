"""Wind and currents: a push that is added to every move from a cell."""

import numpy as np

from engine.actions import DIRECTIONS
from engine.arrays import Bools, Floats, Ints
from engine.world.terrain import Terrain
from engine.world.turns import Turns


class Wind:
    def __init__(self, terrain: Terrain) -> None:
        level = terrain.level
        # Any stronger wind also ends at the edge, whatever the move, the gust and the current.
        by_column = np.clip(level.wind or [0] * level.columns, -level.rows - 3, level.rows + 3).astype(np.int32)
        self._upward = np.tile(by_column, level.rows)
        self._down, self._right = terrain.lookup(lambda tile: np.array(DIRECTIONS.get(tile.push, (0, 0)), np.int8)).T
        self._has_gusts = level.gusts
        self.blows = bool(by_column.any() or self._down.any() or self._right.any())

    def gusts(self, exempt: Bools) -> dict[int, Floats]:
        """Each change to the wind's strength, with its chance by cell. No change comes first."""
        gusty = (self._upward != 0) & self._has_gusts & ~exempt
        return {0: np.where(gusty, 1 / 3, 1.0)} | ({-1: gusty / 3, 1: gusty / 3} if gusty.any() else {})

    def push(self, turns: Turns) -> tuple[Ints, Ints]:
        """Rows down and columns right."""
        gust, is_move = np.array([(course.gust, course.is_move) for course in turns.courses], dtype=np.int32).T
        cells = turns.origin[:, :1]
        upward = np.where(self._upward[cells] != 0, self._upward[cells] + gust, 0)
        return (self._down[cells] - upward) * is_move, self._right[cells] * is_move
