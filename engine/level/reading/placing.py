"""`--start` and `--goal`, which move the starts and the goals, and `--hole`, which adds holes."""

import re
from collections.abc import Sequence

from engine.errors import InputError
from engine.level.level import Cell, Kind
from engine.level.reading.lines import shown
from engine.level.reading.overrides import Overrides, each_cell
from engine.level.reading.tile_set import TileSet


def place(grid: Sequence[str], tile_set: TileSet, overrides: Overrides) -> tuple[str, ...]:
    given = {Kind.START: overrides.start, Kind.GOAL: overrides.goal, Kind.HOLE: overrides.hole}
    wanted = {kind: text for kind, text in given.items() if text is not None}
    if not wanted:
        return tuple(grid)
    floor, moved = tile_set.symbol_of(Kind.FLOOR), wanted.keys() - {Kind.HOLE}
    cleared = {ord(symbol): floor for symbol, tile in tile_set.tiles.items() if tile.kind in moved}
    rows = [row.translate(cleared) for row in grid]
    for kind, texts in wanted.items():
        cells = [_cell(f"--{kind}", text, len(rows), len(rows[0])) for text in each_cell(texts)]
        symbols = tile_set.symbols_as(kind, {grid[row][column] for row, column in cells})
        for row, column in cells:
            if (taken := tile_set.tiles[rows[row][column]].kind) not in (Kind.FLOOR, kind):
                raise InputError(f"--{kind} {row},{column} is on a {taken}; choose a floor cell, as row,column from 0")
            rows[row] = rows[row][:column] + symbols[grid[row][column]] + rows[row][column + 1 :]
    return tuple(rows)


def _cell(option: str, text: str, rows: int, columns: int) -> Cell:
    match = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*", text)
    if not match:
        raise InputError(f"{option} {shown(text)}: write row,column, counted from 0, as in {option} 0,3")
    row, column = int(match[1]), int(match[2])
    if not (0 <= row < rows and 0 <= column < columns):
        raise InputError(f"{option} {row},{column} is outside the grid; choose from 0,0 to {rows - 1},{columns - 1}")
    return row, column
