"""Build: put a few tiles on the level's plain floor."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges.challenge import Challenge
from engine.campaign.table import StageTable
from engine.errors import InputError
from engine.level.editing import painted
from engine.level.level import Cell, Kind, Level, place
from engine.wording import counted

EXAMPLE = 'pieces = { "#" = [[0, 2], [1, 2]] }'


@dataclass(frozen=True)
class Build(Challenge):
    KIND, ANSWER = "build", "pieces"

    stock: Mapping[str, int]  # how many of each symbol may be placed
    level: Level  # without them

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        if (stock := table.get("pieces", dict, None)) is None:
            return None
        table.refuse_unknown("tile", stock, level.tiles, "pieces")
        if not all(type(count) is int and count > 0 for count in stock.values()):
            raise table.misspelt("pieces")
        return cls(stock, level)

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        pieces: dict[Cell, str] = {}
        for symbol, cells in answer.items() if isinstance(answer, dict) else [("", None)]:
            for cell in cells if isinstance(cells, list) else [None]:
                if not (isinstance(cell, list) and [type(number) for number in cell] == [int, int]):
                    raise InputError(f"give each piece's row and column, as in {EXAMPLE}")
                pieces[cell[0], cell[1]] = symbol
        return replace(setup.attempt, pieces=pieces)

    def apply(self, setup: Setup) -> Setup:
        level = setup.level
        for symbol, count in Counter(setup.attempt.pieces.values()).items():
            if count > self.stock.get(symbol, 0):
                raise InputError(f"the player has only {counted(self.stock.get(symbol, 0), 'piece')} of {symbol}")
        for cell, symbol in setup.attempt.pieces.items():
            if not self.is_free(cell):
                raise InputError(f"pieces go on plain floor, and {place(cell)} is not")
            level = painted(level, [cell], symbol)
        return replace(setup, level=level)

    def is_free(self, cell: Cell) -> bool:
        level, (row, column) = self.level, cell
        is_inside = row in range(level.rows) and column in range(level.columns)
        return is_inside and level.grid[row][column] == level.symbol_of(Kind.FLOOR)

    def left(self, attempt: Attempt) -> dict[str, int]:
        used = Counter(attempt.pieces.values())
        return {symbol: count - used[symbol] for symbol, count in self.stock.items()}
