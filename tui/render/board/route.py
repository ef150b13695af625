"""A walk as lines to draw: one leg for each stretch between the things that the agent takes or sets down."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Ints
from engine.solver import Walk
from engine.world.layers import Layer
from engine.world.world import World

GAP = (-1, -1)  # in a path, where a portal or a fall breaks the line
NO_PATH = np.zeros((0, 2), dtype=int)


class Leg(NamedTuple):
    layer: int  # in which it begins
    progress: Layer
    path: Ints


def legs_of(world: World, walk: Walk, moves: int | None = None) -> list[Leg]:
    """Of its first so many moves."""
    states = np.array(walk.states[: None if moves is None else moves + 1])
    here, landings = (
        world.cells[states],
        np.array(walk.cells[1 : None if moves is None else moves + 1], dtype=int).reshape(-1, 2),
    )
    layers = world.layer_of[states]
    firsts = np.flatnonzero(np.diff(world.layers.progress_numbers[layers], prepend=-1)).tolist()
    return [
        Leg(layer := int(layers[first]), world.layers[layer].progress, _path(here[first:end], landings[first:end]))
        for first, end in zip(firsts, [*firsts[1:], len(states)], strict=True)
    ]


def _path(here: Ints, landings: Ints) -> Ints:
    """Each move goes from one of the first to one of the second, which is mostly where the next begins."""
    jumps = np.flatnonzero((here[1:] != landings[: len(here) - 1]).any(axis=1))
    breaks = np.stack([np.broadcast_to(GAP, (len(jumps), 2)), here[jumps + 1]], axis=1).reshape(-1, 2)
    return np.insert(np.concatenate([here[:1], landings]), np.repeat(jumps + 2, 2), breaks, axis=0)


def path_in(legs: Sequence[Leg], layer: Layer | None = None) -> Ints:
    """The legs that are walked with this much done, or all of them, as one path."""
    paths = [part for leg in legs if layer is None or leg.progress == layer.progress for part in (leg.path, [GAP])]
    return np.concatenate(paths[:-1]) if paths else NO_PATH


def is_joined(path: Ints) -> Bools:
    """For each point but the last: whether the line goes on to the next."""
    return np.asarray((path[:-1, 0] >= 0) & (path[1:, 0] >= 0))
