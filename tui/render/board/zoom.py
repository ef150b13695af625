"""Zoom levels, and which one fits."""

import math
from enum import IntEnum
from typing import NamedTuple

from engine.level.level import Level

WIDEST, TALLEST = 26, 11


class Detail(IntEnum):
    PIXELS = 0  # two pixels to a character
    ARROW = 1
    VALUE = 2  # an arrow and one number
    STACK = 3  # four Q-values, one above another
    COMPASS = 4  # each Q-value on its own side


class Slot(NamedTuple):
    """A place for text in a cell."""

    x: int
    y: int
    width: int
    align: str = "^"


class Zoom(NamedTuple):
    detail: Detail
    width: int = 1
    height: int = 1
    block: int = 1  # cells along each side of a pixel

    @property
    def rank(self) -> tuple[int, int]:
        return self.detail, -self.block

    @property
    def gutter(self) -> int:
        """Roomy cells are set apart by half a row above and a column to the right."""
        return int(self.height >= 4 and self.width >= 12)

    @property
    def centre(self) -> tuple[int, int]:
        return (self.width - self.gutter - 1) // 2, self.gutter + (self.height - self.gutter - 1) // 2

    def size_of(self, rows: int, columns: int) -> tuple[int, int]:
        """In characters."""
        if self.detail is Detail.PIXELS:
            return math.ceil(columns / self.block), math.ceil(rows / (2 * self.block))
        return columns * self.width, rows * self.height

    def cells_in(self, width: int, height: int) -> tuple[int, int]:
        """Rows and columns."""
        if self.detail is Detail.PIXELS:
            return 2 * height * self.block, width * self.block
        return height // self.height, width // self.width

    def arrow_slot(self, beside_value: bool) -> Slot:
        x, y = self.centre
        if beside_value and self.height == 1:
            return Slot(0, 0, 1)
        return Slot(x - 1, y, 3) if self.width >= 5 and (beside_value or self.width >= 15) else Slot(x, y, 1)

    def value_slot(self) -> Slot:
        if self.height == 1:
            return Slot(1, 0, min(self.width - 2, 6), "<")
        x, y = self.centre
        width = min(self.width - self.gutter - 1, 7)
        return Slot(max(0, x - width // 2), y + 1, width)

    def q_slot(self, action: int, level: Level) -> Slot:
        if self.detail is Detail.STACK:
            return Slot(1, action + (self.height - 4) // 2, 5 + (self.width > 7), "<")
        inner, (x, y), (down, right) = self.width - self.gutter, self.centre, level.actions[action].direction
        margin = int(inner >= 21)
        side = min(6, (inner - 2 * margin - self.arrow_slot(False).width - 1) // 2)
        if level.has_diagonals:
            inner = self.width - 1
            side = min(side, (inner - 2 * margin - 2) // 3)
        elif not self.gutter:
            # The last column stays blank, or one cell's number would run into the next cell's.
            inner, side = self.width - 1, min(6, (self.width - 3) // 2)
        reach = max(1, min(y - self.gutter, self.height - 1 - y) - (self.height >= 8))
        if right:
            return Slot(margin if right < 0 else inner - margin - side, y + down * reach, side)
        return (
            Slot((inner - side) // 2, y + down * reach, side)
            if level.has_diagonals
            else Slot(x - 3, y + down * reach, 6)
        )


def ladder(level: Level) -> list[Zoom]:
    """From the whole level in a few pixels to the largest cells."""
    doublings = range(max(0, (max(level.rows, level.columns) - 1).bit_length() - 4), -1, -1)
    return [
        *(Zoom(Detail.PIXELS, block=1 << doubling) for doubling in doublings),
        Zoom(Detail.ARROW, 2, 1),
        Zoom(Detail.VALUE, 6, 2),
        *([Zoom(Detail.STACK, 6, 4), Zoom(Detail.COMPASS, 12, 3)] if not level.has_diagonals else []),
        Zoom(Detail.COMPASS, 18, 6),
    ]


def best_fit(level: Level, width: int, height: int) -> Zoom:
    """The most detail that shows the whole level, stretched to use the room."""
    across, down = min(width // level.columns, WIDEST), min(height // level.rows, TALLEST)
    smallest = [
        Zoom(Detail.COMPASS, 11 if not level.has_diagonals else 15, 3),
        *([Zoom(Detail.STACK, 6, 4)] if not level.has_diagonals else []),
        Zoom(Detail.VALUE, 5, 2),
        Zoom(Detail.VALUE, 7, 1),
        Zoom(Detail.ARROW, 2, 1),
    ]
    for least in smallest:
        if least.width <= across and least.height <= down:
            # A character is about twice as tall as it is wide.
            tall = max(least.height, min(down, (across + 1) // 2))
            if least.detail is Detail.COMPASS and tall > 4 and across >= 12:
                tall -= tall % 2  # with the gutter, that leaves a middle row
            return Zoom(least.detail, max(least.width, min(across, 3 * tall + 3 * (tall > 1))), tall)
    block = max(math.ceil(level.columns / max(width, 1)), math.ceil(level.rows / max(2 * height, 1)))
    return Zoom(Detail.PIXELS, block=block)


def stepped(level: Level, zoom: Zoom, fit: Zoom, steps: int) -> Zoom:
    """The next zoom in or out, with the one that fits taking its place among them."""
    zooms = sorted(
        {fit, zoom, *(one for one in ladder(level) if one.rank != fit.rank or one.height > fit.height + 2)}, key=_order
    )
    return zooms[min(max(zooms.index(zoom) + steps, 0), len(zooms) - 1)]


def _order(zoom: Zoom) -> tuple[int, ...]:
    return *zoom.rank, zoom.width * zoom.height
