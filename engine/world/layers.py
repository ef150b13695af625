"""Layers: all of a state that is not the agent's cell."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.actions import STRAIGHT_MOVES, Action
from engine.arrays import Bools, Ints
from engine.level.level import Cell, Kind, Level, place
from engine.wording import counted
from engine.world.terrain import Terrain

NO_LAYER = -1
PASSENGER, DESTINATION = 0, 1  # the first two numbers of a layer's row, each that of a stand
# A monster's pose is its cell × HEADINGS + the number of its last move, or NO_HEADING.
NO_HEADING, HEADINGS = 4, 5
WORD = 32  # bits, one for each item that is taken


class Monster(NamedTuple):
    home: Cell  # where it began, which says what tile it is
    cell: Cell
    heading: Action | None


class Layer(NamedTuple):
    taken: frozenset[Cell] = frozenset()  # the coins and keys that are gone
    monsters: tuple[Monster, ...] = ()
    passenger: Cell | None = None  # where it waits
    destination: Cell | None = None

    @property
    def progress(self) -> "Layer":
        """What the agent's own deeds decide, which is all but the monsters."""
        return self._replace(monsters=())

    @property
    def has_rider(self) -> bool:
        return self.destination is not None and self.passenger is None


class Layers:
    """Each layer is a row of numbers, so that a rule can change a million at once, and is known by its own number."""

    def __init__(self, terrain: Terrain) -> None:
        self.level = level = terrain.level
        self.items = np.flatnonzero(terrain.of_kind(Kind.COIN, Kind.KEY))
        self.homes = np.flatnonzero(terrain.of_kind(Kind.MONSTER))
        self.stands = np.flatnonzero(terrain.of_kind(Kind.STAND) & level.has_passenger)
        self.aboard = len(self.stands)  # in place of the passenger's stand
        self.poses = slice(DESTINATION + 1, DESTINATION + 1 + len(self.homes))
        self.taken = slice(self.poses.stop, self.poses.stop + -(-len(self.items) // WORD))
        self.rows = np.zeros((0, self.taken.stop), dtype=np.uint32)  # with room to spare until `keep`
        self._numbers: dict[bytes, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers_of(self, rows: Ints) -> Ints:
        """A row that has not been met before gets the next number."""
        known = self._numbers
        numbers = np.array([known.setdefault(key, len(known)) for key in _keys(rows)], dtype=np.int32)
        if len(known) > len(self.rows):
            self.rows = np.pad(self.rows, ((0, 2 * len(known) - len(self.rows)), (0, 0)))
        self.rows[numbers] = rows
        return numbers

    def in_order(self, numbers: Ints, starts: Ints) -> Ints:
        """Those where episodes begin, then by how much is taken. Saved runs rely on this order."""
        rows = self.rows[numbers]
        taken, is_later = self.are_taken(rows).sum(axis=1), ~np.isin(numbers, starts)
        return np.asarray(numbers[np.lexsort((*rows.T[::-1], taken, is_later))])

    def keep(self, numbers: Ints) -> None:
        """Only these layers, numbered afresh in this order."""
        self.rows = self.rows[numbers]
        self._numbers = {key: number for number, key in enumerate(_keys(self.rows))}

    def bits_of(self, chosen: Bools) -> Ints:
        """A set of items, given by item, as the words of a row."""
        return np.packbits(np.pad(chosen, (0, -len(chosen) % WORD)), bitorder="little").view("<u4")

    def are_taken(self, rows: Ints) -> Bools:
        """By row and item."""
        words = np.ascontiguousarray(rows[:, self.taken], dtype="<u4")
        return np.unpackbits(words.view(np.uint8), axis=1, count=len(self.items), bitorder="little").astype(bool)

    def __getitem__(self, number: int) -> Layer:
        row, cell = self.rows[number], self._cell
        taken = frozenset(map(cell, self.items[self.are_taken(row[None])[0]]))
        headings = (*STRAIGHT_MOVES, None)
        monsters = tuple(
            Monster(cell(home), cell(pose // HEADINGS), headings[pose % HEADINGS])
            for home, pose in zip(self.homes.tolist(), row[self.poses].tolist(), strict=True)
        )
        if not len(self.stands):
            return Layer(taken, monsters)
        waiting = None if row[PASSENGER] == self.aboard else cell(self.stands[row[PASSENGER]])
        return Layer(taken, monsters, waiting, cell(self.stands[row[DESTINATION]]))

    @cached_property
    def progress_numbers(self) -> Ints:
        """By layer: a number that is the same for those that differ only in their monsters."""
        return np.unique(np.delete(self.rows, self.poses, axis=1), axis=0, return_inverse=True)[1].ravel()

    def number_of(self, layer: Layer) -> int:
        """Of a layer that may come from another level, or `NO_LAYER`."""
        return self._by_value.get(layer, NO_LAYER)

    @cached_property
    def _by_value(self) -> dict[Layer, int]:
        return {self[number]: number for number in range(len(self))}

    def _cell(self, number: int) -> Cell:
        return divmod(int(number), self.level.columns)

    def describe(self, number: int) -> str:
        """In full, so that no two layers read alike."""
        layer, level = self[number], self.level
        parts = []
        if len(self.items):
            taken = [f"{name_at(level, cell)} at {place(cell)}" for cell in sorted(layer.taken)]
            parts.append(f"took {' and '.join(taken) or 'nothing'}")
        for home, cell, heading in layer.monsters:
            parts.append(f"{name_at(level, home)} at {place(cell)}" + (f" facing {heading.name}" if heading else ""))
        if layer.destination:
            waits = f"at {place(layer.passenger)}" if layer.passenger else "aboard"
            parts.append(f"passenger {waits} for {place(layer.destination)}")
        return "; ".join(parts)


def name_at(level: Level, cell: Cell) -> str:
    tile = level.tile_at(cell)
    return tile.name or str(tile.kind)


def multipliers(level: Level) -> list[str]:
    """What gives a level more states than cells."""
    things = [counted(count, kind) for kind in (Kind.COIN, Kind.KEY, Kind.MONSTER) if (count := level.count(kind))]
    return [*things, *([f"a passenger with {level.count(Kind.STAND):,} stands"] if level.has_passenger else [])]


def _keys(rows: Ints) -> list[bytes]:
    keys: list[bytes] = np.ascontiguousarray(rows, dtype=np.uint32).view(f"V{4 * rows.shape[1]}").ravel().tolist()
    return keys
