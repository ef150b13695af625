"""Portals: each puts the agent on the cell that its `to` names."""

import numpy as np

from engine.events import WARPED
from engine.level.level import Kind
from engine.world.terrain import Terrain
from engine.world.turns import Turns

NO_END = -1


class Portals:
    def __init__(self, terrain: Terrain) -> None:
        text = "".join(terrain.level.grid)
        self._end = terrain.lookup(lambda tile: text.find(tile.to) if tile.kind is Kind.PORTAL else NO_END)
        self._on_leaving = terrain.level.pay == "leave"

    def apply(self, turns: Turns) -> None:
        end = self._end[turns.origin if self._on_leaving else turns.landing]
        np.copyto(turns.cell, end, where=end != NO_END, casting="same_kind")
        turns.note(end != NO_END, WARPED)
