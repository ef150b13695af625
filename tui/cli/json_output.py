"""Strict JSON: an unbounded number is "inf" or "-inf", and a missing one is null."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.world.world import World
from tui.cli.console import say


def say_json(document: Mapping[str, Any]) -> None:
    say(json.dumps(document, allow_nan=False, separators=(",", ":")))


def numbers(values: Floats | float | None) -> Any:
    """A number, or nested lists of them."""
    floats = np.asarray(values, dtype=float)
    spelt = floats.astype(object)
    spelt[np.isnan(floats)], spelt[floats == np.inf], spelt[floats == -np.inf] = None, "inf", "-inf"
    return spelt.tolist()


def grid(world: World, by_state: Sequence[Any]) -> list[list[Any]]:
    padded = [*by_state, None]  # which is where NO_STATE points
    return [[padded[state] for state in row] for row in world.state_at.tolist()]


def q_grid(world: World, q: Floats) -> list[list[Any]]:
    return grid(world, numbers(np.where(world.allowed, q, np.nan)))
