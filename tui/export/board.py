"""A board as a picture for a slide: the screen's own tiles and sprites, under lettering that stays sharp."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.wording import plain
from tui.export.lettering import lettering
from tui.export.svg import HEADER, MARGIN, centred, document, minus, rect, stroke, tag, text, width_of
from tui.render.board.company import draw_company
from tui.render.board.ground import Ground
from tui.render.board.legend import legend_entries
from tui.render.board.looks import look_of, stamp_of
from tui.render.board.picture import Picture
from tui.render.board.scene import Scene
from tui.render.board.sprites import CLEAR
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Zoom
from tui.render.colour import WHITE, css
from tui.render.palette import LIGHT, SHADES
from tui.render.surface import Pixels

PAPER = replace(LIGHT, background=WHITE)
WIDEST, TALLEST, NARROWEST, LARGEST_CELL = 1440, 1080, 760, 200
# For a level whose longer side is at most so many cells. Past the last, a cell is one pixel or less.
ZOOMS = {6: Zoom(24, 12), 16: Zoom(16, 8), 32: Zoom(8, 4), 64: Zoom(2, 1)}
MOST_PIXELS = 256
LEGEND_SIZE, LEGEND_ROW, SWATCH, WIND_HEIGHT = 22, 48, 32, 36


def board_svg(scene: Scene, title: str) -> str:
    level = scene.layer.level
    side = max(level.rows, level.columns)
    zoom = next((zoom for most, zoom in ZOOMS.items() if side <= most), Zoom(block=-(-side // MOST_PIXELS)))
    if scene.numbers and scene.numbers.shows_q is None:
        scene = replace(scene, numbers=replace(scene.numbers, shows_q=side <= min(ZOOMS) and level.actions[-1].is_move))
    zoom = ZOOMS[16] if scene.shows_q and zoom.is_stack and zoom.gutter else zoom
    scene, size = scene.at_zoom(zoom), min(WIDEST / level.columns, TALLEST / level.rows, LARGEST_CELL)
    ground = Ground(scene, Viewport(zoom, 0, 0, level.rows, level.columns, 0, 0), PAPER)
    wind = list(_wind(scene, size)) if zoom.gutter else []
    parts = [_pixel_art(_with_company(ground), size / zoom.pixels_a_cell[0]), *lettering(ground, size), *wind]
    width, foot = max(NARROWEST, level.columns * size), HEADER + level.rows * size + WIND_HEIGHT * bool(wind)
    legend, rows = _flowed(list(_legend(scene)), width, foot + LEGEND_ROW * 0.75)
    board = _moved(MARGIN + (width - level.columns * size) / 2, HEADER, "\n".join(parts))
    return document(width + 2 * MARGIN, foot + (rows + 0.5) * LEGEND_ROW, title, [board, *legend])


def _with_company(ground: Ground) -> Pixels:
    pixels = ground.pixels()
    picture = Picture(pixels.shape[1], len(pixels) // 2 + 1, PAPER)
    picture.lay_ground(0, 0, pixels)
    draw_company(picture, ground)
    return picture.pixels[: len(pixels)]


def _moved(x: float, y: float, inside: str) -> str:
    return tag("g", inside, transform=f"translate({x:g} {y:g})")


def _pixel_art(pixels: Pixels, scale: float) -> str:
    """One path for each colour, and one rectangle for each run of it, so that a large map stays a small file."""
    runs: dict[int, list[str]] = {}
    tops = np.flatnonzero(np.concatenate([[True], (pixels[1:] != pixels[:-1]).any(axis=1)]))
    for top, depth in zip(tops.tolist(), np.diff(tops, append=len(pixels)).tolist(), strict=True):
        firsts = np.flatnonzero(np.diff(pixels[top].astype(int), prepend=-1))
        lengths = np.diff(firsts, append=pixels.shape[1])
        for colour, first, length in zip(pixels[top, firsts].tolist(), firsts.tolist(), lengths.tolist(), strict=True):
            runs.setdefault(colour, []).append(f"M{first} {top}h{length}v{depth}h-{length}z")
    paths = "\n".join(tag("path", d="".join(data), fill=css(colour)) for colour, data in runs.items())
    return tag("g", paths, transform=f"scale({scale:g})", shape_rendering="crispEdges")


def _wind(scene: Scene, size: float) -> Iterator[str]:
    level = scene.layer.level
    for column, push in enumerate(level.wind):
        if push:
            words = f"{'wind ' if size >= 100 else ''}{'↑' if push > 0 else '↓'}{abs(push)}"
            yield centred((column + 0.47) * size, level.rows * size + 14, words, LEGEND_SIZE, PAPER.accent)


def _legend(scene: Scene) -> Iterator[tuple[str, float]]:
    """Each entry, drawn from its left end, and its width."""

    def entry(sample: str, words: str, width: float = SWATCH) -> tuple[str, float]:
        return sample + text(width + 10, 0, words, LEGEND_SIZE), width + 10 + width_of(words, LEGEND_SIZE)

    numbers, half = scene.numbers, SWATCH / 2
    if numbers and scene.scale.marks:
        low, middle, high = (minus(plain(mark, 3)) for mark in scene.scale.marks)
        name = f"{'Q-value' if scene.shows_q else 'value'} {low}"
        left = width_of(name, LEGEND_SIZE) + 8
        ramp = "".join(rect(left + 10 * at, -10, 10.5, 20, colour) for at, colour in enumerate(PAPER.value_shades))
        ramp += centred(left + 5 * SHADES, 0, middle, 16)
        yield entry(text(0, 0, name, LEGEND_SIZE) + ramp, high, left + 10 * SHADES)
    for symbol, facts in legend_entries(scene.layer):
        look = look_of(scene.layer.level, symbol, PAPER)
        stamp = stamp_of(look, Zoom(12, 6), PAPER, 0, False)
        sample = _pixel_art(np.where(stamp == CLEAR, np.uint32(look.colour), stamp), SWATCH / 11)
        yield entry(_moved(0, -half, sample), f"{look.name} {minus(facts)}".strip())
    if len(scene.path) > 1:
        yield entry(stroke(f"M3 0h{SWATCH - 6}", PAPER.path, 6), "greedy path")
    if numbers and numbers.q is not None and scene.layer.costly_margin < np.inf:
        yield entry(rect(0, -5, SWATCH, 10, PAPER.danger), "costly move")
    if (known := numbers or scene.arrows) and known.visits is not None and not known.visits.all():
        yield entry(rect(0, -half, SWATCH, SWATCH, PAPER.floor), "not visited")


def _flowed(entries: list[tuple[str, float]], width: float, top: float) -> tuple[list[str], int]:
    """And how many rows they take."""
    placed, x, row = [], 0.0, 0
    for entry, length in entries:
        if x and x + length > width:
            x, row = 0.0, row + 1
        placed.append(_moved(MARGIN + x, top + row * LEGEND_ROW, entry))
        x += length + 24
    return placed, row + 1
