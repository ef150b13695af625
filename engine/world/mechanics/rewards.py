"""What a turn pays for its cell or for a bump, and the goals and holes that end an episode."""

import numpy as np

from engine.events import BUMPED, LOST, WON
from engine.level.level import Kind
from engine.world.terrain import Terrain
from engine.world.turns import Turns

ENDINGS = {Kind.GOAL: WON, Kind.HOLE: LOST}
# These pay their reward only when they are taken or catch the agent. The floor under them pays `step`.
ON_FLOOR = (Kind.COIN, Kind.KEY, Kind.MONSTER, Kind.WALL)


class Rewards:
    def __init__(self, terrain: Terrain) -> None:
        self._level, is_bare = terrain.level, terrain.of_kind(*ON_FLOOR)
        self._reward = np.where(is_bare, terrain.level.step, terrain.reward)
        self._reward_sd = np.where(is_bare, 0.0, terrain.reward_sd)
        self.ending = terrain.lookup(lambda tile: np.uint32(ENDINGS.get(tile.kind, 0)))
        self._acts = terrain.of_kind(*ENDINGS, Kind.PORTAL)
        # With pay = "leave" these are states, and whatever the action, the agent goes where they send it.
        self.acts_on_leaving = self._acts & (terrain.level.pay == "leave")

    def pay(self, turns: Turns) -> None:
        held = self.acts_on_leaving[turns.origin[:, 0]]
        turns.cell[held] = turns.landing[held] = turns.origin[held]
        turns.events[held] = 0
        paid = turns.landing if self._level.pay == "enter" else turns.origin
        turns.reward, turns.reward_sd = self._reward[paid], self._reward_sd[paid]
        turns.events |= self.ending[paid]
        if self._level.bump is not None:
            turns.pay(turns.have(BUMPED) & ~self._acts[paid], self._level.bump)
