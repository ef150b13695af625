"""How Gymnasium numbers states and actions, beside how a World does."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.level.level import Kind
from engine.world.layers import NO_LAYER, Layer
from engine.world.world import NO_STATE, World

LAKE_ACTIONS = ("left", "down", "right", "up")
TAXI_ACTIONS = ("down", "up", "right", "left", "pick up", "drop off")


def observed_states(world: World) -> Ints:
    """The state that each observation stands for, or NO_STATE.

    Where a state is its cell, the observation is row × columns + column. With layers it is the state's own number, and
    one more stands for the end.
    """
    if world.level.has_layers:
        return np.append(np.arange(world.states), NO_STATE)
    states = np.full(world.level.rows * world.level.columns, NO_STATE)
    states[world.cells @ (world.level.columns, 1)] = np.arange(world.states)
    return states


def taxi_states(world: World) -> Ints:
    """Likewise for Gymnasium's Taxi, which counts by row, column, where the passenger is, and destination."""
    level = world.level
    stands = level.cells_of(*(symbol for symbol, tile in level.tiles.items() if tile.kind is Kind.STAND))
    journeys = product([*stands, None], stands)
    layers = [world.layers.number_of(Layer(passenger=waiting, destination=wanted)) for waiting, wanted in journeys]
    grids = [np.full_like(world.state_at, NO_STATE) if one == NO_LAYER else world.state_grid(one) for one in layers]
    return np.stack(grids, axis=-1).ravel()


def action_numbers(world: World, names: Sequence[str]) -> Ints:
    """Ours, for all the level's actions in another order."""
    own = [action.name for action in world.actions]
    spelt = [name.replace(" ", "").replace("-", "").replace("_", "").lower() for name in (*own, *names)]
    if sorted(spelt[len(own) :]) != sorted(spelt[: len(own)]):
        raise InputError(f"--actions must list each of the level's actions once, in the table's order: {','.join(own)}")
    return np.array([spelt.index(name) for name in spelt[len(own) :]])
