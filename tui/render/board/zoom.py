"""How large a cell is drawn, where its text goes, and which size fits."""

import math
from typing import NamedTuple

from engine.level.level import Level

WIDEST, TALLEST = 26, 12
# With more walls than this, a level scrolls instead of shrinking until they vanish.
MAZE_SHARE = 0.2


class Slot(NamedTuple):
    """A place for text in a cell."""

    x: int
    y: int
    width: int


class Zoom(NamedTuple):
    """A cell's size in characters, each of which is two square pixels. With no height, a cell is a single pixel."""

    width: int = 1
    height: int = 0
    block: int = 1  # cells along each side of a pixel
    stretch: float = 1.0  # of those pixels, to fill the room

    @property
    def is_pixels(self) -> bool:
        return self.height == 0

    @property
    def depth(self) -> int:
        """In pixels."""
        return 2 * self.height or 1

    @property
    def pixels_a_cell(self) -> tuple[float, float]:
        return self.width * self.stretch / self.block, self.depth * self.stretch / self.block

    @property
    def gutter(self) -> int:
        """The pixel below and to the right of a tile that sets it apart."""
        return int(self.height >= 3)

    @property
    def inner(self) -> tuple[int, int]:
        """The tile itself, in pixels."""
        return self.width - self.gutter, self.depth - self.gutter

    @property
    def is_large(self) -> bool:
        """Whether arrows and the path are drawn in pixels, since a character would look lost."""
        return self.width >= 10 and self.height >= 5

    @property
    def is_airy(self) -> bool:
        """Whether every Q-value would have space round it."""
        return self.width >= 18 and self.height >= 8

    @property
    def is_stack(self) -> bool:
        """Whether Q-values must stand one above another, instead of each on its own side."""
        return self.width < 12

    def holds_q(self, level: Level) -> bool:
        return self.height >= 4 if len(level.actions) == 4 else self.width >= 16

    @property
    def centre(self) -> tuple[int, int]:
        """The character that an arrow stands on."""
        return (self.inner[0] - 1) // 2, (self.height - 1) // 2 if self.height >= 4 else 0

    @property
    def value_slot(self) -> Slot:
        width = min(self.width - 1, 7)
        row = self.height // 2 + 1 + (self.height >= 9) if self.is_large else self.centre[1] + 1
        return Slot(max(0, self.centre[0] - width // 2), row, width)

    def q_slot(self, action: int, level: Level) -> Slot:
        if self.is_stack:
            return Slot(0, action, max(6, self.inner[0]))
        inner, (x, y), (down, right) = self.inner[0], self.centre, level.actions[action].direction
        width, margin = 4 + (inner >= 13) + (inner >= 23), int(inner >= 17)
        reach = min(y, self.height - 2 - y) - (self.height >= 9)
        if action >= level.moves:
            # Those that are no moves take what room is left, with their glyphs.
            spare = [(x - 3, y + 1), (x - 3, y - 1), (x - 3, y)]
            spare = spare if level.has_diagonals else [(0, y + 1), (inner - 6, y + 1), (inner - 6, y - 1)]
            return Slot(*spare[action - level.moves], 6)
        if level.has_diagonals:
            width, margin = min(width, (inner - 2) // 3), 0
            reach = (reach + 1) // 2 if right and inner >= 21 else reach
        return Slot((margin, x - width // 2, inner - margin - width)[right + 1], y + down * reach, width)

    def size_of(self, rows: int, columns: int) -> tuple[int, int]:
        """In characters."""
        across, down = self.pixels_a_cell
        return math.ceil(round(columns * across, 6)), math.ceil(round(rows * down / 2, 6))

    def cells_in(self, width: int, height: int) -> tuple[int, int]:
        """Rows and columns."""
        across, down = self.pixels_a_cell
        return int(round(2 * height / down, 6)), int(round(width / across, 6))


def ladder(level: Level) -> list[Zoom]:
    """From the whole level in a few pixels to the largest tiles."""
    doublings = range(max(0, (max(level.rows, level.columns) - 1).bit_length() - 4), -1, -1)
    tiles = (2, 1), (5, 2), (6, 3), (8, 4), (12, 6), (18, 8)
    return [*(Zoom(block=1 << doubling) for doubling in doublings), *(Zoom(*size) for size in tiles)]


def smallest_with_q(level: Level) -> Zoom:
    return Zoom(6, 4) if len(level.actions) == 4 else Zoom(16, 6)


def best_fit(level: Level, width: int, height: int) -> Zoom:
    """The largest tiles, roughly square, that show the whole level."""
    across, down = min(width // level.columns, WIDEST), min(height // level.rows, TALLEST)
    for tall in range(down, 0, -1):
        # An even width, less the gutter, leaves a middle column.
        widths = {1: (3, 2), 2: (5, 4), 3: (8, 6)}.get(tall, (2 * tall + 2, 2 * tall, 2 * tall - 2))
        if wide := next((wide for wide in widths if wide <= across), 0):
            return Zoom(wide, tall)
    if level.thin_walls:
        return Zoom(3, 1)  # and it scrolls, since a pixel has no room for them
    scale = min(max(width, 1) / level.columns, 2 * max(height, 1) / level.rows)
    if scale >= 1 or level.wall_share > MAZE_SHARE:
        return Zoom(stretch=max(scale, 1.0))
    return Zoom(block=math.ceil(1 / scale))


def stepped(level: Level, zoom: Zoom, fit: Zoom, steps: int) -> Zoom:
    """The next zoom in or out. The one that fits takes the place of any that is much like it."""
    unlike = (one for one in ladder(level) if (one.height, one.block) != (fit.height, fit.block))
    zooms = sorted({fit, zoom, *unlike}, key=lambda one: one.pixels_a_cell[::-1])
    return zooms[min(max(zooms.index(zoom) + steps, 0), len(zooms) - 1)]
