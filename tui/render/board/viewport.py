"""Which part of a level is on screen, and where."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Ints
from engine.level.level import Cell, Level
from tui.render.board.zoom import Zoom

OUTSIDE = -1


@dataclass(frozen=True)
class Viewport:
    zoom: Zoom
    top: int
    left: int
    rows: int
    columns: int
    x: int  # of the top left cell, in characters
    y: int

    @classmethod
    def of(cls, level: Level, zoom: Zoom, width: int, height: int, corner: Cell) -> Self:
        """As much as fits, centred, with its top left as near `corner` as the level's edges allow."""
        rows, columns = zoom.cells_in(width, height)
        rows, columns = min(max(rows, 1), level.rows), min(max(columns, 1), level.columns)
        top, left = min(max(corner[0], 0), level.rows - rows), min(max(corner[1], 0), level.columns - columns)
        # Rounding up to whole pixels keeps the last row and column in view.
        top, left = -(-top // zoom.block) * zoom.block, -(-left // zoom.block) * zoom.block
        rows, columns = min(rows, level.rows - top), min(columns, level.columns - left)
        across, down = zoom.size_of(rows, columns)
        return cls(zoom, top, left, rows, columns, max(0, (width - across) // 2), max(0, (height - down) // 2))

    @property
    def size(self) -> tuple[int, int]:
        return self.zoom.size_of(self.rows, self.columns)

    def shows(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.top < self.rows and 0 <= cell[1] - self.left < self.columns

    def corner_keeping(self, cell: Cell) -> Cell:
        """The top left that has this cell in view, clear of the edges, after the least scrolling."""

        def along(first: int, count: int, at: int) -> int:
            margin = min(count // 4, (count - 1) // 2)
            return min(max(first, at + margin + 1 - count), at - margin)

        return along(self.top, self.rows, cell[0]), along(self.left, self.columns, cell[1])

    def pixel_of(self, row: float, column: float) -> tuple[int, int]:
        """The top left pixel of a cell, or of somewhere between cells."""
        across, down = self.zoom.pixels_a_cell
        whole = int if self.zoom.block > 1 else round
        return self.x + whole((column - self.left) * across), 2 * self.y + whole((row - self.top) * down)

    def place_of(self, row: float, column: float) -> tuple[int, int]:
        """The character that holds that pixel."""
        x, y = self.pixel_of(row, column)
        return x, y // 2

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of what is drawn: cells, or blocks of them."""
        return -(-self.rows // self.zoom.block), -(-self.columns // self.zoom.block)

    def indices_of(self, cells: Ints) -> Ints:
        """Each cell's place in that shape, row by row, or OUTSIDE."""
        rows, columns, block = cells[:, 0] - self.top, cells[:, 1] - self.left, self.zoom.block
        inside = (rows >= 0) & (rows < self.rows) & (columns >= 0) & (columns < self.columns)
        return np.where(inside, rows // block * self.shape[1] + columns // block, OUTSIDE)

    def cell_at(self, x: int, y: int) -> Cell | None:
        rows, columns = self.zoom.cells_in(x - self.x, y - self.y)
        cell = self.top + rows, self.left + columns
        return cell if self.shows(cell) else None
