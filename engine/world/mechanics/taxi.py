"""A passenger, who waits at one stand and wants another (Dietterich, 2000)."""

import numpy as np

from engine.actions import DROP_OFF, PICK_UP
from engine.arrays import Ints
from engine.events import MISTAKEN, SERVED, WON
from engine.world.layers import DESTINATION, PASSENGER, Layers
from engine.world.terrain import Terrain
from engine.world.turns import Turns

NO_STAND = -1


def journeys(layers: Layers) -> Ints:
    """Every pair of a stand to wait at and another to go to. Without stands there is one, of no account."""
    return np.argwhere(~np.eye(len(layers.stands), dtype=bool)) if len(layers.stands) else np.zeros((1, 2), dtype=int)


class Taxi:
    def __init__(self, terrain: Terrain, layers: Layers) -> None:
        self._level, self._layers = terrain.level, layers
        self._stand_at = np.full(terrain.size, NO_STAND)
        self._stand_at[layers.stands] = np.arange(len(layers.stands))

    def apply(self, turns: Turns) -> None:
        layers, stand = self._layers, self._stand_at[turns.cell]
        passenger, destination = layers.rows[turns.layer, PASSENGER], layers.rows[turns.layer, DESTINATION]
        boards = turns.taking(PICK_UP) & (passenger == stand)
        alights = turns.taking(DROP_OFF) & (passenger == layers.aboard) & (stand != NO_STAND)
        served, delivered = boards | alights, alights & (stand == destination)
        mistaken = (turns.taking(PICK_UP) | turns.taking(DROP_OFF)) & ~served

        rows = layers.rows[turns.layer[served]]
        rows[:, PASSENGER] = np.where(boards, layers.aboard, stand)[served]
        turns.layer[served] = layers.numbers_of(rows)
        for where, events, reward in (
            (served, SERVED, self._level.step),
            (delivered, WON, self._level.delivery),
            (mistaken, MISTAKEN, self._level.mistake),
        ):
            turns.note(where, events)
            turns.pay(where, reward)
