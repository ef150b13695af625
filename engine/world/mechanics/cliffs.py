"""Cliffs: a fall is paid for, and puts the agent back on a start without ending the episode."""

import numpy as np

from engine.arrays import Ints
from engine.events import FELL
from engine.level.level import Kind
from engine.world.terrain import Terrain
from engine.world.turns import Turns


class Cliffs:
    def __init__(self, terrain: Terrain, starts: Ints) -> None:
        self._terrain, self._is_cliff, self._starts = terrain, terrain.of_kind(Kind.CLIFF), starts

    def apply(self, turns: Turns) -> None:
        fell = self._is_cliff[turns.landing]
        turns.note(fell, FELL)
        turns.pay(fell, self._terrain.reward[turns.landing[fell]], self._terrain.reward_sd[turns.landing[fell]])
        restarts = self._starts[[course.restart for course in turns.courses]]
        np.copyto(turns.cell, restarts, where=fell, casting="same_kind")
