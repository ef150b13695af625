"""The colour of every cell of an exported board."""

import math
from collections.abc import Iterator

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.level.level import Kind, Level
from engine.world.world import World
from tui.export.svg import tag
from tui.render.colour import css
from tui.render.palette import LIGHT, Scale

# A longer side is drawn with several cells to a pixel.
MOST_PIXELS = 256
TILE_COLOURS = {Kind.WALL: LIGHT.wall, Kind.GOAL: LIGHT.goal, Kind.HOLE: LIGHT.hole, Kind.CLIFF: LIGHT.cliff}


def cells_a_pixel(level: Level) -> int:
    return math.ceil(max(level.rows, level.columns) / MOST_PIXELS)


def colours_of(world: World, values: Floats, heated: Bools, scale: Scale) -> Ints:
    """By row and column."""
    level = world.level
    by_symbol = {symbol: TILE_COLOURS.get(tile.kind, LIGHT.floor) for symbol, tile in level.tiles.items()}
    colours = np.array([[by_symbol[symbol] for symbol in row] for row in level.grid])
    colours[tuple(world.cells[heated].T)] = np.array(LIGHT.value_shades)[scale.shades(values[heated])]
    return colours


def ground(colours: Ints, block: int, size: float) -> str:
    """One path for each colour, so that a large map stays a small file."""
    runs: dict[int, list[str]] = {}
    for colour, row, first, length in _runs(_pixels(colours, block)):
        runs.setdefault(colour, []).append(f"M{first} {row}h{length}v1h-{length}z")
    paths = "\n".join(tag("path", d="".join(data), fill=css(colour)) for colour, data in runs.items())
    return tag("g", paths, transform=f"scale({size * block:g})", shape_rendering="crispEdges")


def _pixels(colours: Ints, block: int) -> Ints:
    """Each block shows a goal if it has one, else a value, else plain floor, so that thin corridors do not vanish."""
    if block == 1:
        return colours
    padded = np.pad(colours, [(0, -side % block) for side in colours.shape], mode="edge")
    cells = np.stack([padded[row::block, column::block] for row in range(block) for column in range(block)])
    rank = 4 * (cells == LIGHT.goal) + 2 * np.isin(cells, LIGHT.value_shades) + (cells == LIGHT.floor)
    return np.asarray(np.take_along_axis(cells, rank.argmax(axis=0)[None], axis=0)[0])


def _runs(pixels: Ints) -> Iterator[tuple[int, int, int, int]]:
    for row, line in enumerate(pixels):
        firsts = np.flatnonzero(np.diff(line, prepend=-1))
        lengths = np.diff(firsts, append=len(line))
        for colour, first, length in zip(line[firsts].tolist(), firsts.tolist(), lengths.tolist(), strict=True):
            yield colour, row, first, length
