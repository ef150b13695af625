"""Furnishing rooms as a dungeon that can always be won: locked doors, their keys, coins and a guard."""

from collections.abc import Container
from random import Random

from engine.actions import DIRECTIONS
from engine.level.level import THINGS, Cell, Kind, Tile

Grid = list[list[str]]

LOCKS = (("K", "D"), ("k", "d"))  # the symbols of a key and its door
TILES = {
    **THINGS,
    "k": Tile(Kind.KEY, colour="cyan"),
    "d": Tile(Kind.DOOR, colour="cyan", key="k"),
    "M": Tile(Kind.MONSTER, name="guard", walk="right"),
}
COINS = 2
SHORTEST_BEAT = 3
# Beyond this many cells, coins and a guard would multiply the states too far.
LARGEST_FURNISHED = 900


def furnish(grid: Grid, random: Random) -> None:
    """The rooms must be joined as a tree, by gaps in walls that have odd coordinates."""
    came_from = _search(grid, ())
    route = [(len(grid) - 1, len(grid[0]) - 1)]
    while route[-1] != (0, 0):
        route.append(came_from[route[-1]])
    gaps = [cell for cell in reversed(route) if _is_gap(grid, cell)]
    doors = [gaps[at] for at in sorted(random.sample(range(len(gaps)), min(len(gaps), len(LOCKS))))]
    on_route = set(route)
    for (key, door), cell in zip(LOCKS, doors, strict=False):
        # The search lists the nearest first, so the key goes a long way from the start.
        free = [one for one in _search(grid, {cell}) if _is_free(grid, one)]
        aside = [one for one in free if one not in on_route] or free
        if aside:
            _put(grid, random.choice(aside[len(aside) // 2 :]), key)
            _put(grid, cell, door)
    if len(grid) * len(grid[0]) <= LARGEST_FURNISHED:
        free = [cell for cell in came_from if _is_free(grid, cell)]
        for cell in random.sample(free, min(COINS, len(free))):
            _put(grid, cell, "$")
        for cell in random.sample(beats := [one for one in free if _is_beat(grid, one)], min(1, len(beats))):
            _put(grid, cell, "M")


def _search(grid: Grid, shut: Container[Cell]) -> dict[Cell, Cell]:
    """Breadth first from the top left: each cell that can be reached, and the one before it."""
    came_from, queue = {(0, 0): (0, 0)}, [(0, 0)]
    for row, column in queue:
        for down, right in DIRECTIONS.values():
            ahead = row + down, column + right
            if _at(grid, *ahead) != "#" and ahead not in came_from and ahead not in shut:
                came_from[ahead] = row, column
                queue.append(ahead)
    return came_from


def _at(grid: Grid, row: int, column: int) -> str:
    return grid[row][column] if 0 <= row < len(grid) and 0 <= column < len(grid[0]) else "#"


def _put(grid: Grid, cell: Cell, symbol: str) -> None:
    grid[cell[0]][cell[1]] = symbol


def _is_gap(grid: Grid, cell: Cell) -> bool:
    row, column = cell
    in_a_column = column % 2 and _at(grid, row - 1, column) == _at(grid, row + 1, column) == "#"
    in_a_row = row % 2 and _at(grid, row, column - 1) == _at(grid, row, column + 1) == "#"
    return grid[row][column] == "." and bool(in_a_column or in_a_row)


def _is_free(grid: Grid, cell: Cell) -> bool:
    return _at(grid, *cell) == "." and not _is_gap(grid, cell)


def _is_beat(grid: Grid, cell: Cell) -> bool:
    """An odd row has no gap at its ends, so a guard stays in its room, and the agent can pass above or below."""
    row, column = cell
    if row % 2 == 0 or grid[row][column] != "." or _at(grid, row, column - 1) != "#":
        return False
    return all(_at(grid, row + down, column + right) != "#" for down in (-1, 0, 1) for right in range(SHORTEST_BEAT))
