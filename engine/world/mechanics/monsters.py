"""Monsters, which move after the agent does. To meet one ends the episode."""

import math
from functools import cached_property

import numpy as np

from engine.actions import DIRECTIONS
from engine.arrays import Bools, Floats, Ints
from engine.level.level import AT_RANDOM, Kind
from engine.world.layers import HEADINGS, NO_HEADING, Layers
from engine.world.mechanics.walls import Walls
from engine.world.terrain import Terrain

GROUND = (Kind.FLOOR, Kind.START, Kind.COIN, Kind.KEY, Kind.MONSTER, Kind.WALL)  # a wall once it no longer stands
WAYS = np.arange(len(DIRECTIONS))
UNKNOWN = -1


def first_poses(terrain: Terrain, layers: Layers) -> Ints:
    headings = {name: number for number, name in enumerate(DIRECTIONS)} | {AT_RANDOM: NO_HEADING}
    return np.asarray(layers.homes * HEADINGS + terrain.lookup(lambda tile: headings[tile.walk])[layers.homes])


class Monsters:
    """A *choice* is one way for all of them to move. Each layer has as many, some with no chance."""

    def __init__(self, terrain: Terrain, walls: Walls, layers: Layers) -> None:
        self._terrain, self._layers = terrain, layers
        down, right = np.array(list(DIRECTIONS.values())).T
        cells = np.arange(terrain.size)[:, None]
        self._neighbour, is_open = walls.step(cells, down, right, cells, None)
        is_ground = terrain.of_kind(*GROUND)
        self._is_open = is_open & is_ground[self._neighbour]
        self._wanders = first_poses(terrain, layers) % HEADINGS == NO_HEADING
        self._after = np.zeros((0, 0), dtype=np.int32)  # by layer and choice, once it has been worked out

        # A wanderer has more than three ways to go only before its first move. All layouts must have as many choices.
        exits = self._is_open.sum(axis=1) if not terrain.level.wall_changes else np.full(terrain.size, len(WAYS))
        onward = max(1, int(exits[is_ground & ~walls.solid].max()) - 1)
        self._options = np.where(self._wanders, np.maximum(exits[layers.homes], onward), 1).tolist()
        self.choices: int = math.prod(self._options)

    def chances(self, layers: Ints) -> Floats:
        """By layer and choice."""
        counts = self._ways(self._layers.rows[layers, self._layers.poses]).sum(axis=2).clip(1)[:, None]
        return np.asarray((self._picks < counts).all(axis=2) / counts.prod(axis=2))

    def moved(self, layers: Ints) -> Ints:
        """The layer after each choice, along a new last axis."""
        if len(self._after) < len(self._layers):
            grown = np.full((len(self._layers.rows), self.choices), UNKNOWN, dtype=np.int32)
            grown[: len(self._after), : self._after.shape[1]] = self._after
            self._after = grown
        fresh = np.unique(layers[self._after[layers, 0] == UNKNOWN])
        rows = self._layers.rows[fresh]
        after = np.repeat(rows[:, None], self.choices, axis=1)
        after[:, :, self._layers.poses] = self._next_poses(rows[:, self._layers.poses])
        self._after[fresh] = self._layers.numbers_of(after.reshape(-1, rows.shape[1])).reshape(-1, self.choices)
        return np.asarray(self._after[layers])

    def catchers(self, layers: Ints, cells: Ints) -> Ints:
        """The home of the monster on each of these cells, or `UNKNOWN`. Of several, the one that costs most."""
        homes, found = self._layers.homes, np.full(np.broadcast_shapes(layers.shape, cells.shape), UNKNOWN, np.int32)
        for monster in np.argsort(-self._terrain.reward[homes], kind="stable"):
            found[self._layers.rows[layers, self._layers.poses.start + monster] // HEADINGS == cells] = homes[monster]
        return found

    @cached_property
    def _picks(self) -> Ints:
        """By choice and monster: which of its open ways it takes."""
        before = np.cumprod([1, *self._options[:-1]])
        return np.asarray(np.arange(self.choices)[:, None] // before % self._options)

    def _ways(self, poses: Ints) -> Bools:
        """By layer, monster and direction: where it may go. It turns back only if it must."""
        cells, heading = poses // HEADINGS, (poses % HEADINGS)[..., None]
        is_open, is_back = self._is_open[cells], (heading != NO_HEADING) & ((heading + 2) % len(WAYS) == WAYS)
        onward = is_open & np.where(self._wanders[:, None], ~is_back, heading == WAYS)
        return np.asarray(np.where(onward.any(axis=2, keepdims=True), onward, is_open & is_back))

    def _next_poses(self, poses: Ints) -> Ints:
        """By layer, choice and monster. A choice that has no chance repeats one that has."""
        ways = self._ways(poses)
        counts, open_first = ways.sum(axis=2)[:, None], np.argsort(~ways, axis=2, kind="stable")[:, None]
        way = np.take_along_axis(open_first, (self._picks % counts.clip(1))[..., None], axis=3)[..., 0]
        poses = poses[:, None]
        return np.where(counts > 0, self._neighbour[poses // HEADINGS, way] * HEADINGS + way, poses)
