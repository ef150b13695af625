"""A level under edit: the changes that can be made to it, and undo and redo. It need not be playable yet."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from engine.arrays import Bools
from engine.errors import InputError
from engine.level.consistency import missing, without_foreign_keys
from engine.level.level import (
    LOWER_SIDE,
    MAX_SIDE,
    NATIVE_TILES,
    RIGHT_SIDE,
    Cell,
    Kind,
    Level,
    Tile,
    check_size,
    thin_walls_of,
)
from engine.level.reading import with_rule

UNDOABLE = 1000
AUTOMATIC = "default"  # typed in place of a number, it gives the number up


class Draft:
    def __init__(self, level: Level) -> None:
        self.level = level
        self._past: deque[Level] = deque(maxlen=UNDOABLE)
        self._future: list[Level] = []
        self._stroke: object = None

    def change(self, level: Level, stroke: object = None) -> None:
        """Changes in a row that name the same `stroke` are undone as one."""
        if level == self.level:
            return
        if stroke is None or stroke is not self._stroke:
            self._past.append(self.level)
        self.level, self._stroke, self._future = level, stroke, []

    def undo(self) -> bool:
        if not self._past:
            return False
        self._future.append(self.level)
        self.level, self._stroke = self._past.pop(), None
        return True

    def redo(self) -> bool:
        if not self._future:
            return False
        self._past.append(self.level)
        self.level = self._future.pop()
        return True


# Painting


def line(start: Cell, end: Cell) -> list[Cell]:
    """Each cell shares a side with the last, so that a wall drawn along it has no corner to slip through."""
    (row, column), down, across = start, end[0] - start[0], end[1] - start[1]
    steps = sorted(
        [((2 * step + 1) * abs(across), int(np.sign(down)), 0) for step in range(abs(down))]
        + [((2 * step + 1) * abs(down), 0, int(np.sign(across))) for step in range(abs(across))]
    )
    return [start, *((row := row + rows, column := column + columns) for _, rows, columns in steps)]


def painted(level: Level, cells: Iterable[Cell], symbol: str) -> Level:
    """Rows that are not touched are shared with the old level, which keeps a long history small."""
    rows: dict[int, list[int]] = defaultdict(list)
    for row, column in cells:
        rows[row].append(column)
    return _with_rows(level, rows, symbol)


def boxed(level: Level, corner: Cell, opposite: Cell, symbol: str) -> Level:
    (top, bottom), (left, right) = map(sorted, zip(corner, opposite, strict=True))
    return _with_rows(level, dict.fromkeys(range(top, bottom + 1), slice(left, right + 1)), symbol)


def flooded(level: Level, cell: Cell, symbol: str) -> Level:
    """Paints the patch of like tiles that the cell is in."""
    from scipy.ndimage import label

    codes = level.codes
    patches, _ = label(codes == codes[cell])
    return _with_rows(level, {row: part for row, part in enumerate(patches == patches[cell]) if part.any()}, symbol)


def walled(level: Level, cells: Iterable[Cell], side: int, is_there: bool) -> Level:
    """With or without a thin wall on one side of each of these cells."""
    sides, where = level.walled_sides, tuple(np.transpose(list(cells)))
    sides[where] = sides[where] | side if is_there else sides[where] & (RIGHT_SIDE + LOWER_SIDE - side)
    return replace(level, thin_walls=thin_walls_of(sides))


def _with_rows(level: Level, rows: Mapping[int, list[int] | slice | Bools], symbol: str) -> Level:
    grid = list(level.grid)
    for row, columns in rows.items():
        codes = np.frombuffer(bytearray(grid[row], "utf-32-le"), dtype="<u4")
        codes[columns] = ord(symbol)
        grid[row] = codes.tobytes().decode("utf-32-le")
    return replace(level, grid=tuple(grid))


# Size and rules


def resized(level: Level, rows: int, columns: int) -> Level:
    """Cuts at the bottom and the right, or adds calm floor there."""
    check_size(rows, columns)
    floor = level.symbol_of(Kind.FLOOR)
    grid = tuple(row[:columns].ljust(columns, floor) for row in (*level.grid, *[""] * rows)[:rows])
    wind = (*level.wind, *[0] * columns)[:columns] if level.wind else ()
    sides = np.pad(level.walled_sides, ((0, rows), (0, columns)))[:rows, :columns]
    return replace(level, grid=grid, wind=wind, thin_walls=thin_walls_of(sides))


def blown(level: Level, column: int, more: int) -> Level:
    """With a stronger upward push in one column."""
    wind = list(level.wind or [0] * level.columns)
    wind[column] = min(max(wind[column] + more, -MAX_SIDE), MAX_SIDE)
    return replace(level, wind=tuple(wind) if any(wind) or level.gusts else ())


def with_rules(level: Level, typed: Mapping[str, str]) -> Level:
    for name, text in typed.items():
        is_given_up = _gives_up(text) and getattr(Level, name, "") is None
        level = replace(level, **{name: None}) if is_given_up else with_rule(level, name, text)  # type: ignore[arg-type]
    if "name" in typed and not level.name:
        raise InputError("a level needs a name; type one")
    return level


def with_tile(level: Level, symbol: str, typed: Mapping[str, str]) -> Level:
    """Changes a tile, or with a `kind` adds one."""
    # On a level of its own, since `with_rule` wants a playable one.
    trial = Level(("SG",), {**NATIVE_TILES, **{one: tile for one, tile in level.tiles.items() if one == symbol}})
    for name, text in typed.items():
        if name in ("reward", "slip", "push", "to", "until", "from") and _gives_up(text):
            field = "from_" if name == "from" else name
            given_up = replace(trial.tiles[symbol], **{field: getattr(Tile, field)})
            trial = replace(trial, tiles={**trial.tiles, symbol: given_up})
        else:
            trial = with_rule(trial, f'tiles."{symbol}".{name}', text)
    return replace(level, tiles={**level.tiles, symbol: without_foreign_keys(trial.tiles[symbol])})


def _gives_up(text: str) -> bool:
    return text.strip().lower() in ("", AUTOMATIC)


# Playing it


def completed(level: Level) -> Level:
    """With a start on the first floor cell and a goal on the last, where it has none."""
    for kind in missing(level):
        floors = np.argwhere(level.codes == ord(level.symbol_of(Kind.FLOOR)))
        if len(floors):
            row, column = floors[0 if kind is Kind.START else -1].tolist()
            level = painted(level, [(row, column)], level.symbol_of(kind))
    return level
