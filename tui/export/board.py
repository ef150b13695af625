"""A board as a vector picture, with as much detail as its size leaves legible."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Bools, Floats
from engine.level.level import Cell
from engine.wording import plain
from engine.world.world import World
from tui.export.ground import cells_a_pixel, colours_of, ground
from tui.export.marks import ARROW_LIFT, WITH_ARROW, WITH_Q, WITH_VALUE, Marks
from tui.export.svg import HEADER, MARGIN, centred, document, minus, rect, stroke, tag, text, through, width_of
from tui.render.arrows import best_of
from tui.render.colour import WHITE, css
from tui.render.palette import LIGHT, SHADES, Scale

WIDEST, TALLEST, NARROWEST = 1440, 1260, 700
OVERVIEW_SIDE = 1024
SWATCH, LEGEND_SIZE, LEGEND_HEIGHT, WIND_HEIGHT = 14, 15, 84, 30
PATH_OPACITY = 0.4


def board_svg(
    world: World,
    q: Floats | None,
    values: Floats,
    known: Bools,
    title: str,
    *,
    path: Sequence[Cell] = (),
    best: Bools | None = None,
) -> str:
    """The arrays are by state. `best` is the solver's, whose ties allow for rounding; by default Q's exact maxima."""
    if q is not None:
        best = best_of(np.where(world.allowed, q, -np.inf)) & world.allowed if best is None else best
        q = np.where(world.allowed, q, np.nan)
    level, size, heated = world.level, _cell_size(world, q is not None), known & ~world.is_exit
    scale = Scale.over(values[heated])
    colours = colours_of(world, values, heated, scale)
    parts = [ground(colours, cells_a_pixel(level), size), *_lattice(world, size)]
    shows_q = size >= WITH_Q and q is not None
    parts += () if shows_q else _route(world, path, size)
    if size >= WITH_ARROW:
        parts += Marks(world, q, values, known, best, colours, size, set(path))
    else:
        parts += _start_rings(world, size)
    wind = list(_wind(world, size))
    width, foot = max(NARROWEST, level.columns * size), HEADER + level.rows * size + WIND_HEIGHT * bool(wind)
    corner = f"translate({MARGIN + (width - level.columns * size) / 2:g} {HEADER})"
    meaning = "highest Q-value" if shows_q else "value"
    legend = _legend(foot + 26, scale, meaning, len(path) > 1, not known.all())
    board = tag("g", "\n".join(parts + wind), transform=corner)
    return document(width + 2 * MARGIN, foot + LEGEND_HEIGHT, title, [board, *legend])


def _cell_size(world: World, has_q: bool) -> float:
    level = world.level
    room = min(WIDEST / level.columns, TALLEST / level.rows)
    roomy = WITH_Q if has_q and not world.level.has_diagonals else WITH_Q - 32
    overview = min(WITH_ARROW - 1, OVERVIEW_SIDE / max(level.rows, level.columns))
    return next((size for size in (roomy, WITH_VALUE, WITH_ARROW) if size <= room), overview)


def _lattice(world: World, size: float) -> Iterator[str]:
    rows, columns = world.level.rows, world.level.columns
    if size >= WITH_ARROW:
        across = [f"M0 {row * size}h{columns * size}" for row in range(1, rows)]
        down = [f"M{column * size} 0v{rows * size}" for column in range(1, columns)]
        yield stroke("".join(across + down), WHITE, size / 56, stroke_opacity=0.7)


def _route(world: World, path: Sequence[Cell], size: float) -> Iterator[str]:
    if len(path) < 2:
        return
    cells = np.array([*path[: -1 : cells_a_pixel(world.level)], path[-1]])
    turns = np.concatenate([[True], np.diff(cells, n=2, axis=0).any(axis=1), [True]])
    data = through(((cells[turns, ::-1] + (0.5, 0.5 - ARROW_LIFT * (size >= WITH_VALUE))) * size).tolist())
    if size >= WITH_ARROW:
        yield stroke(data, LIGHT.agent, max(12, 0.28 * size), stroke_opacity=PATH_OPACITY)
    else:
        yield stroke(data, LIGHT.agent, max(1, 0.4 * size))


def _start_rings(world: World, size: float) -> list[str]:
    """The first few only: a level may be all starts."""
    ring = {"r": max(6, size), "fill": "none", "stroke": css(LIGHT.agent), "stroke_width": 3}
    places = (world.cells[world.starts[:100]] + 0.5) * size
    return [tag("circle", cx=x, cy=y, **ring) for y, x in places.tolist()]


def _wind(world: World, size: float) -> Iterator[str]:
    y = world.level.rows * size + 18
    for column, push in enumerate(world.level.wind):
        if push and size >= WITH_ARROW:
            words = f"{'wind ' if size >= WITH_VALUE else ''}{'↑' if push > 0 else '↓'}{abs(push)}"
            yield centred((column + 0.5) * size, y, words, min(LEGEND_SIZE, 8 + size / 10), LIGHT.accent)


def _legend(y: float, scale: Scale, meaning: str, has_path: bool, has_unknown: bool) -> Iterator[str]:
    x: float = MARGIN
    if scale.marks:
        for shade, colour in enumerate(LIGHT.value_shades):
            yield rect(x + shade * SWATCH, y - 7, SWATCH, 14, colour, shape_rendering="crispEdges")
        for share, anchor, value in zip((0, 0.5, 1), ("start", "middle", "end"), scale.marks, strict=True):
            yield text(x + share * SHADES * SWATCH, y + 22, minus(plain(value, 3)), 14, text_anchor=anchor)
        x += SHADES * SWATCH + 12
        yield text(x, y, meaning, LEGEND_SIZE)
        yield text(x, y + 22, "shaded by rank", 13, LIGHT.muted)
        x += max(width_of(meaning, LEGEND_SIZE), 100) + 20
    if has_path:
        yield tag("circle", cx=x + 17, cy=y, r=8, fill=css(LIGHT.agent))
        yield text(x + 44, y, "greedy path", LEGEND_SIZE)
        y += 24
    if has_unknown:
        yield rect(x, y - 7, 34, 14, LIGHT.floor)
        yield text(x + 44, y, "not visited", LEGEND_SIZE)
