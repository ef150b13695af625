"""The campaign's map: a tile for each stage, along a road."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple, Self

from engine.campaign.progress import MOST_STARS
from tui.panels.stars import gold, star_marks
from tui.render.colour import BLACK, WHITE, mix
from tui.render.lines import BOLD, REVERSE, Line
from tui.render.palette import Palette
from tui.render.surface import Surface
from tui.session.effects import CALM

ACROSS = 5
NAME_ROWS = 2
MARGIN = 2  # for the road's bends


class MapLayout(NamedTuple):
    """Where everything goes. Each stage has a plot of ground, with its tile at the top and its name below."""

    left: int
    top: int
    plot_width: int
    plot_height: int
    tile_width: int
    tile_height: int

    @classmethod
    def fitted(cls, stages: int, width: int, height: int) -> Self:
        rows, plot_width = -(-stages // ACROSS), max(1, min((width - 2 * MARGIN) // ACROSS, 30))
        large = height >= 9 * rows and plot_width >= 20
        tile_width, tile_height = (17, 5) if large else (max(3, min(9, plot_width - 2)), 3)
        plot_height = tile_height + NAME_ROWS + 1 + large
        top = max(0, (height - rows * plot_height + 2 + large) // 2)
        return cls((width - ACROSS * plot_width) // 2, top, plot_width, plot_height, tile_width, tile_height)

    def corner(self, index: int) -> tuple[int, int]:
        return self.left + index % ACROSS * self.plot_width, self.top + index // ACROSS * self.plot_height

    def stage_at(self, x: int, y: int) -> int | None:
        row, column = (y - self.top) // self.plot_height, (x - self.left) // self.plot_width
        return row * ACROSS + column if row >= 0 and 0 <= column < ACROSS else None


def map_lines(
    names: Sequence[str], earned: Sequence[int], chosen: int, palette: Palette, width: int, height: int
) -> list[Line]:
    surface, layout = Surface.blank(width, height), MapLayout.fitted(len(names), width, height)
    for index, stars in enumerate(earned):
        _draw_road(surface, layout, index, index == len(names) - 1, gold(palette) if stars else palette.frame)
    for index, (name, stars) in enumerate(zip(names, earned, strict=True)):
        _draw_tile(surface, layout, index, stars, index == chosen, palette)
        (x, y), ink = layout.corner(index), palette.text if index == chosen else palette.muted
        for row, part in enumerate(_name_rows(name, layout.plot_width)):
            at = x + (layout.plot_width - len(part)) // 2
            surface.write(at, y + layout.tile_height + row, part, ink, flags=BOLD * (index == chosen))
    return surface.lines()


def _name_rows(name: str, room: int) -> list[str]:
    """The second row is seldom full, so it may lean a little into the next plots."""
    first, *rest = textwrap.wrap(name, max(1, room - 1))
    return [first, textwrap.shorten(" ".join(rest), room + 2, placeholder="…")]


def _draw_road(surface: Surface, layout: MapLayout, index: int, is_last: bool, ink: int) -> None:
    """From this stage to the next. At the end of a row it winds back to the left."""
    x, y = layout.corner(index)
    x, y, half = x + layout.plot_width // 2, y + layout.tile_height // 2, layout.plot_width // 2
    if is_last:
        surface.write(x, y, "─" * half + "★", ink)
    elif (index + 1) % ACROSS:
        surface.write(x, y, "─" * layout.plot_width, ink)
    else:
        left, right = layout.left - 1, layout.left + ACROSS * layout.plot_width
        turn, below = y - layout.tile_height // 2 + layout.tile_height + NAME_ROWS, y + layout.plot_height
        for row in range(y + 1, below):
            surface.write(right if row < turn else left, row, "│", ink)
        surface.write(x, y, "─" * (right - x) + "╮", ink)
        surface.write(left, turn, "╭" + "─" * (right - left - 1) + "╯", ink)
        surface.write(left, below, "╰" + "─" * half, ink)


def _draw_tile(surface: Surface, layout: MapLayout, index: int, stars: int, chosen: bool, palette: Palette) -> None:
    """A stage lights up like a cell whose value is being learnt, and the agent stands on the chosen one."""
    (x, y), width, height = layout.corner(index), layout.tile_width, layout.tile_height
    paper = mix(palette.floor, palette.value_shades[-5], stars / MOST_STARS * 0.6)
    paper = palette.goal if stars == MOST_STARS else paper if stars else mix(palette.floor, palette.wall, 0.25)
    ink = BLACK if stars == MOST_STARS else palette.text
    tile, middle = Surface.blank(width, height, ink, paper), width // 2
    tile.write(1, 0, str(index + 1), ink, flags=BOLD)
    marks = " ".join(star_marks(stars))
    tile.write(middle - 2, height - 1, marks, ink if stars == MOST_STARS else gold(palette) if stars else palette.muted)
    if chosen:
        tile.write(middle - 2, height // 2, f" {CALM} ", palette.agent, WHITE, BOLD | REVERSE)
        tile.write(middle - 2, height // 2 - 1, "▄▄▄▄▄" if height > 3 else "", palette.agent)
        tile.write(middle - 2, height // 2 + 1, "▀█▀█▀" if height > 3 else "", palette.agent)
    surface.paste(x + (layout.plot_width - width) // 2, y, tile.cells)
