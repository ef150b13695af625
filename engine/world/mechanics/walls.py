"""Walls, thick, thin or timed, and the edge: how far a move gets."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Bools, Ints
from engine.events import BLOWN, BUMPED
from engine.level.level import LOWER_SIDE, RIGHT_SIDE
from engine.world.mechanics.wind import Wind
from engine.world.terrain import Terrain
from engine.world.turns import Turns

Barrier = Callable[[Ints, Ints], Bools]  # by layers and cells: whether something else there is as good as a wall


class Walls:
    def __init__(self, terrain: Terrain, move: int) -> None:
        """As they stand in an episode that begins after so many moves."""
        self.solid = terrain.lookup(lambda tile: tile.stands_at(move))
        self._rows, self._columns = terrain.rows, terrain.columns
        self._sides = terrain.level.walled_sides.ravel() if terrain.level.thin_walls else None

    def move(self, turns: Turns, wind: Wind, barrier: Barrier | None) -> None:
        down, right = np.array([course.heading.direction for course in turns.courses], dtype=np.int32).T
        calm, is_open = self.step(turns.origin, down, right, turns.layer, barrier)
        landing, bumped = calm, ~is_open
        if wind.blows:
            push_down, push_right = wind.push(turns)
            target, _ = self._target(turns.origin, down + push_down, right + push_right)
            landing = self._walk(turns.origin, target, turns.layer, barrier)
            bumped = (landing != target) | ((landing == calm) & ~is_open)
            turns.note(landing != calm, BLOWN)
        turns.note(bumped, BUMPED)
        turns.cell[...] = turns.landing[...] = landing

    def step(self, cells: Ints, down: Ints, right: Ints, layers: Ints, barrier: Barrier | None) -> tuple[Ints, Bools]:
        """Where one step in calm air ends, and whether it was aimed at neither a wall nor the outside."""
        target, is_inside = self._target(cells, down, right)
        is_blocked = (target != cells) & self._blocks(cells, target, layers, barrier)
        return np.where(is_blocked, cells, target), is_inside & ~is_blocked

    def _target(self, cells: Ints, down: Ints, right: Ints) -> tuple[Ints, Bools]:
        """Clamped to the grid, and whether it was inside it anyway. All of a row of `cells` are the same."""
        row, column = np.divmod(cells[:, :1], self._columns)
        row, column = row + down, column + right
        to_row, to_column = np.clip(row, 0, self._rows - 1), np.clip(column, 0, self._columns - 1)
        return to_row * self._columns + to_column, (to_row == row) & (to_column == column)

    def _walk(self, cells: Ints, targets: Ints, layers: Ints, barrier: Barrier | None) -> Ints:
        """Step toward each target, one closer on each differing axis, and stop before the first wall."""
        here, targets, layers = cells.flatten(), targets.ravel(), layers.ravel()
        walking = np.flatnonzero(here != targets)
        while len(walking):
            row, column = np.divmod(here[walking], self._columns)
            to_row, to_column = np.divmod(targets[walking], self._columns)
            ahead = here[walking] + np.sign(to_row - row) * self._columns + np.sign(to_column - column)
            free = ~self._blocks(here[walking], ahead, layers[walking], barrier)
            here[walking[free]] = ahead[free]
            walking = walking[free & (ahead != targets[walking])]
        return here.reshape(cells.shape)

    def _blocks(self, here: Ints, ahead: Ints, layers: Ints, barrier: Barrier | None) -> Bools:
        """Of steps to a neighbour."""
        blocked = self.solid[ahead]
        if self._sides is not None:
            # A diagonal step gets through if either way round the corner does.
            corner = here - here % self._columns + ahead % self._columns
            other = here + ahead - corner
            across_first = self._parts(here, corner, RIGHT_SIDE) | self._parts(corner, ahead, LOWER_SIDE)
            blocked |= across_first & (self._parts(here, other, LOWER_SIDE) | self._parts(other, ahead, RIGHT_SIDE))
        return np.asarray(blocked | barrier(layers, ahead) if barrier else blocked)

    def _parts(self, one: Ints, other: Ints, side: int) -> Bools:
        assert self._sides is not None
        return np.asarray((one != other) & (self._sides[np.minimum(one, other)] & side != 0))
