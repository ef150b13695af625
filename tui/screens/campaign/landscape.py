"""One act as a landscape: each stage's own level is an island, and bridges lead to the boss."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from engine.level.level import Kind
from tui.panels.stars import gold, star_marks
from tui.render.board.actors import AGENT_GLYPH, agent_sprite
from tui.render.board.ground import Ground
from tui.render.board.layer import BoardLayer
from tui.render.board.looks import look_of
from tui.render.board.picture import Picture
from tui.render.board.scene import Pose, Scene
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import best_fit
from tui.render.colour import BLACK, WHITE, ink_on, mix, mixed
from tui.render.lines import BOLD, REVERSE, Line
from tui.render.palette import Palette
from tui.render.surface import Pixels
from tui.screens.campaign.art import BOSS_DEPTH, BOSS_WIDTH, Scenery, boss_sprite, scenery_of
from tui.screens.campaign.stages import Act, LoadedStage

LABEL_ROWS, SMALL_ROWS = 3, 13
ISLAND_DEPTH, ROOT_DEPTH = 8, 2  # in pixels, at the smaller scale
HOP_SECONDS = 0.22


class Plots(NamedTuple):
    """Each stage has a plot of the landscape's whole height."""

    left: int
    width: int
    scale: int
    shore: int  # the row of pixels on which the islands begin

    @classmethod
    def fitted(cls, stages: int, width: int, height: int) -> Self:
        plot = max(1, (width - 4) // stages)
        scale = 2 if height >= 2 * SMALL_ROWS - LABEL_ROWS and plot >= 28 else 1
        shore = 2 * (height - LABEL_ROWS) - (ISLAND_DEPTH + ROOT_DEPTH) * scale
        return cls((width - stages * plot) // 2, plot, scale, shore)

    def middle(self, place: float) -> int:
        return self.left + round((place + 0.5) * self.width)

    def place_at(self, x: int) -> int:
        return (x - self.left) // self.width


class Walker(NamedTuple):
    chosen: int  # a place in the act
    came_from: int
    age: float  # seconds since it set off


def landscape_lines(
    act: Act, earned: Sequence[int], walker: Walker, plain: bool, palette: Palette, width: int, height: int
) -> list[Line]:
    plots, scenery, picture = (
        Plots.fitted(len(act.stages), width, height),
        scenery_of(act),
        Picture(width, height, palette),
    )
    if not plain:
        _draw_sky(picture.pixels[: max(0, 2 * (height - LABEL_ROWS))], scenery, palette)
    for place, stars in enumerate(earned[:-1]):
        x, y = plots.middle(place), plots.shore + ISLAND_DEPTH * plots.scale // 2
        plank = np.full(
            (plots.scale, plots.scale * (1 + bool(stars))), palette.goal if stars else palette.rock, np.uint32
        )
        for across in range(0, plots.width, 2 * plots.scale) if not plain else ():
            picture.paint(x + across, y, plank)
    for place, (loaded, stars) in enumerate(zip(act.stages, earned, strict=True)):
        if plain:
            _write_level(picture, plots, place, loaded, bool(stars), palette)
        else:
            _draw_island(picture, plots, place, _thumbnail(loaded, plots, scenery, bool(stars), palette), palette)
        _write_label(picture, plots, place, loaded, stars, place == walker.chosen, palette)
    if plain:
        picture.text.write(plots.middle(walker.chosen), plots.shore // 2 - 1, AGENT_GLYPH, palette.agent, flags=BOLD)
    else:
        _draw_figures(picture, plots, act, earned, walker, palette)
    return picture.surface().lines()


def _draw_sky(sky: Pixels, scenery: Scenery, palette: Palette) -> None:
    if not palette.blends or not sky.size:
        return
    (y, x), depth = np.indices(sky.shape), len(sky)
    sky[:] = mixed(
        palette.background, scenery.sky, (0.15 + 0.85 * (y // 2 * 2) / depth) * (1 if palette.dark else 0.35)
    )
    ridge = depth * (0.5 + 0.13 * np.sin(x / depth * 3.1) + 0.09 * np.sin(x / depth * 7.3 + scenery.sky))
    sky[y > ridge] = mix(palette.background, scenery.hills, 0.5 if palette.dark else 0.4)
    sky[((x * 37 + y * y * 11) % 131 == 9) & (y < ridge - 3) & palette.dark] = mix(scenery.sky, WHITE, 0.45)


@cache
def _with_floor(palette: Palette, colour: int) -> Palette:
    return replace(palette, floor=colour, ice=colour)


def _is_dark(loaded: LoadedStage, is_won: bool) -> bool:
    return loaded.begins_in_the_dark and not is_won


def _thumbnail(loaded: LoadedStage, plots: Plots, scenery: Scenery, is_won: bool, palette: Palette) -> Pixels:
    """A level that is played in the dark shows only its start, until it has been won."""
    level = loaded.file.level
    zoom = best_fit(level, plots.width - 2, min(ISLAND_DEPTH * plots.scale // 2, 2 * level.rows))
    if zoom.height == 2 and not _is_dark(loaded, is_won):  # there is room for the board's own tiles
        view = Viewport.of(level, zoom, *zoom.size_of(level.rows, level.columns), (0, 0))
        return Ground(Scene(BoardLayer.of_draft(level, None)), view, _with_floor(palette, scenery.ground)).pixels()
    colours = np.zeros((level.rows, level.columns), dtype=np.uint32)
    for symbol in level.symbols_used:
        look, kind = look_of(level, symbol, palette), level.tiles[symbol].kind
        colour = WHITE if kind is Kind.START else scenery.ground if symbol == "." else look.colour
        colour = mix(colour, BLACK, 0.45) if kind is Kind.WALL else colour
        is_hidden = _is_dark(loaded, is_won) and kind is not Kind.START
        colours[level.codes == ord(symbol)] = mix(scenery.ground, BLACK, 0.55) if is_hidden else colour
    if palette.blends:
        colours = mixed(colours, BLACK, 0.14 * (np.indices(colours.shape).sum(axis=0) % 2))
    across = max(1, min((plots.width - 1) // level.columns, 2 + plots.scale))
    return colours.repeat(max(1, min(ISLAND_DEPTH * plots.scale // level.rows, across + 1)), axis=0).repeat(
        across, axis=1
    )


def _draw_island(picture: Picture, plots: Plots, place: int, top: Pixels, palette: Palette) -> None:
    (depth, width), middle = top.shape, plots.middle(place)
    picture.paint(middle - width // 2, plots.shore, top)
    rows = (ISLAND_DEPTH + ROOT_DEPTH) * plots.scale - depth
    for row in range(rows):
        span = max(1, width - 2 * round(row * width / (2 * rows + 2)))
        earth = np.full((1, span), mix(palette.rock, BLACK, 0.15 + 0.4 * row / rows), dtype=np.uint32)
        picture.paint(middle - width // 2 + (width - span) // 2, plots.shore + depth + row, earth)


def _write_level(
    picture: Picture, plots: Plots, place: int, loaded: LoadedStage, is_won: bool, palette: Palette
) -> None:
    """For a screen without colour or block characters."""
    for row, symbols in enumerate(loaded.file.level.grid[: (ISLAND_DEPTH + ROOT_DEPTH) * plots.scale // 2]):
        text = "".join(symbol if symbol == "S" or not _is_dark(loaded, is_won) else "?" for symbol in symbols)
        picture.text.write(plots.middle(place) - len(text) // 2, plots.shore // 2 + row, text, palette.text)


def _write_label(
    picture: Picture, plots: Plots, place: int, loaded: LoadedStage, stars: int, is_chosen: bool, palette: Palette
) -> None:
    middle, top = plots.middle(place), picture.text.height - LABEL_ROWS
    marks, paper = f"{loaded.number} {star_marks(stars)}", palette.background
    picture.text.write(middle - len(marks) // 2, top, marks, gold(palette) if stars else palette.muted, paper)
    for row, part in enumerate(textwrap.wrap(loaded.name, max(2, plots.width - 2), max_lines=2, placeholder="…"), 1):
        style = (palette.accent, ink_on(palette.accent), BOLD | REVERSE) if is_chosen else (palette.text, paper, 0)
        picture.text.write(middle - len(part) // 2 - 1, top + row, f" {part} ", *style)


def _draw_figures(
    picture: Picture, plots: Plots, act: Act, earned: Sequence[int], walker: Walker, palette: Palette
) -> None:
    scale, last = plots.scale, len(earned) - 1
    picture.paint(
        plots.middle(last) - 3 * scale, plots.shore - BOSS_DEPTH * scale, boss_sprite(act, scale, earned[last] > 0)
    )
    share = min(1.0, walker.age / HOP_SECONDS)
    place = walker.came_from + (walker.chosen - walker.came_from) * share
    pose = Pose.facing((0, walker.chosen - walker.came_from)) if share < 1 else Pose.FRONT
    sprite = agent_sprite(7 * scale, 7 * scale, palette.agent, pose)
    assert sprite is not None
    aside = round((BOSS_WIDTH // 2 + 2) * scale * max(0.0, place - last + 1))  # so that it faces the boss
    hop = round(3 * scale * math.sin(share * math.pi))
    picture.paint(plots.middle(place) - sprite.shape[1] // 2 - aside, plots.shore - len(sprite) - hop, sprite)
