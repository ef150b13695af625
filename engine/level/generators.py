"""New levels: a starter file, and seeded mazes, rooms, lakes and dungeons that can always be won."""

from collections.abc import Callable, Iterator
from itertools import product
from random import Random

from engine.actions import STRAIGHT_MOVES
from engine.errors import InputError, suggestion
from engine.level import dungeon
from engine.level.dungeon import Grid
from engine.level.level import NATIVE_TILES, Cell, Level, check_size
from engine.level.reading.formats import FROZENLAKE, NATIVE
from engine.options import MOST_LOGGED_EPISODES

LARGEST_ROOM, SMALLEST_DUNGEON = 7, 3
HOLE_CHANCE = 0.35
LAKE_EPISODES_A_CELL = 200

STARTER_LEVEL = """\
+++
# A gridtui level. Open it with `gridtui FILE`, change a line and save: the board follows.
about = "Is the short way through the mud worth it?"

gamma = 0.99  # the discount, from 0 to 1
step = -1     # the reward of a tile that has none of its own
slip = 0      # the chance that a move turns 90 degrees; try 0.2

# Built in:  . floor   # wall   S start   G goal   H hole   C cliff
#            $ coin    K key    D door    M monster
[tiles]
G = { reward = 10 }
"~" = { reward = -5 }  # mud; try -2

[learner]
epsilon = 0.1  # the chance of a random move

# The grid goes below the next line, one symbol a cell.
+++
S.~~..G
.####..
.......
...H...
"""


def generate(kind: str, rows: int, columns: int, seed: int) -> Level:
    """One of `KINDS`, with its start at the top left and its goal at the bottom right."""
    if kind not in _GENERATORS:
        raise InputError(f"unknown kind of level {kind}; {suggestion(kind, _GENERATORS)}")
    check_size(rows, columns)
    if kind == "dungeon" and min(rows, columns) < SMALLEST_DUNGEON:
        raise InputError(f"a dungeon needs room for doors; make it {SMALLEST_DUNGEON} × {SMALLEST_DUNGEON} or larger")
    random = Random(seed)
    grid = _GENERATORS[kind](rows, columns, random)
    grid[0][0], grid[-1][-1] = "S", "G"
    if kind == "dungeon":
        dungeon.furnish(grid, random)
        things = {symbol: tile for symbol, tile in dungeon.TILES.items() if any(symbol in row for row in grid)}
        return Level(tuple(map("".join, grid)), {**NATIVE_TILES, **things})
    rules = FROZENLAKE if kind == "lake" else NATIVE
    tiles = {symbol: rules.plain(tile.kind) for symbol, tile in NATIVE_TILES.items()}
    episodes = min(LAKE_EPISODES_A_CELL * rows * columns, MOST_LOGGED_EPISODES)
    # Ice pays only at the goal, which a walk from zero values all but never finds. Optimism makes it search.
    learner = {"q0": 1.0, "epsilon": 0.05, "episodes": episodes} if kind == "lake" else {}
    return Level(tuple(map("".join, grid)), tiles, **rules.rules, learner=learner)


def _maze(rows: int, columns: int, random: Random) -> Grid:
    """A depth-first walk over the cells with even coordinates, which leaves one route between any two."""
    grid = [["#"] * columns for _ in range(rows)]
    grid[0][0] = "."
    trail = [(0, 0)]
    while trail:
        row, column = trail[-1]
        if unvisited := list(_unvisited(grid, row, column)):
            to_row, to_column = random.choice(unvisited)
            grid[to_row][to_column] = grid[(row + to_row) // 2][(column + to_column) // 2] = "."
            # The goal's corner is a dead end, or whatever lay beyond it could never be visited.
            if to_row < rows - 2 or to_column < columns - 2:
                trail.append((to_row, to_column))
        else:
            trail.pop()
    _open_spare_edges(grid)
    return grid


def _unvisited(grid: Grid, row: int, column: int) -> Iterator[Cell]:
    for down, right in (move.direction for move in STRAIGHT_MOVES):
        to_row, to_column = row + 2 * down, column + 2 * right
        if 0 <= to_row < len(grid) and 0 <= to_column < len(grid[0]) and grid[to_row][to_column] == "#":
            yield to_row, to_column


def _open_spare_edges(grid: Grid) -> None:
    """An even side leaves a solid last row or column. Dead ends open it without making a loop."""
    rows, columns = len(grid), len(grid[0])
    if rows % 2 == 0:
        grid[-1][::2] = grid[-2][::2]
    if columns % 2 == 0:
        for row in grid[::2]:
            row[-1] = "."
    if rows % 2 == columns % 2 == 0:
        grid[-1][-2] = "#"


def _rooms(rows: int, columns: int, random: Random) -> Grid:
    """Divide the floor until the rooms are small. Walls have odd coordinates and doors even, so none blocks a door."""
    grid = [["."] * columns for _ in range(rows)]
    areas = [(range(rows), range(columns))]
    largest = min(LARGEST_ROOM, max(2, rows * 2 // 3, columns * 2 // 3))
    while areas:
        down, across = areas.pop()
        is_tall = len(down) > len(across)
        long, short = (down, across) if is_tall else (across, down)
        if len(long) <= largest:
            continue
        wall, door = random.choice(long[3:-3:2] or long[1:-1:2]), random.choice(short[::2])
        for along in short:
            row, column = (wall, along) if is_tall else (along, wall)
            grid[row][column] = "." if along == door else "#"
        for half in (range(long.start, wall), range(wall + 1, long.stop)):
            areas.append((half, short) if is_tall else (short, half))
    return grid


def _lake(rows: int, columns: int, random: Random) -> Grid:
    """Holes lie three or more moves apart. No cell then touches two, so aiming away from a hole is always safe."""
    grid = [["."] * columns for _ in range(rows)]
    if min(rows, columns) == 1:
        return grid
    barred = {(0, 0), (rows - 1, columns - 1)}
    nearby = [(down, right) for down, right in product(range(3), range(-2, 3)) if down + abs(right) <= 2]
    for row, column in product(range(rows), range(columns)):
        if (row, column) not in barred and random.random() < HOLE_CHANCE:
            grid[row][column] = "H"
            barred.update((row + down, column + right) for down, right in nearby)
        barred.discard((row, column))
    return grid


_GENERATORS: dict[str, Callable[[int, int, Random], Grid]] = {
    "maze": _maze,
    "rooms": _rooms,
    "lake": _lake,
    "dungeon": _rooms,
}
KINDS = tuple(_GENERATORS)
