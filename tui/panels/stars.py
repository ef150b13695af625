"""Stars, small and large."""

import numpy as np

from engine.campaign.progress import MOST_STARS
from tui.render.colour import WHITE, mix
from tui.render.lines import Span, bold, muted
from tui.render.palette import Palette
from tui.render.surface import CHARACTER, INK, Surface, half_blocks

SHAPE = """\
.....#.....
....###....
....###....
###########
.#########.
..#######..
...#####...
..#######..
..###.###..
.##.....##.""".splitlines()
SECONDS_APART = 0.35
SHINE_SECONDS = 0.5
EFFECT_SECONDS = MOST_STARS * SECONDS_APART + SHINE_SECONDS
SPARKS = ((0, 0), (1, 0), (0, 0.7), (1, 0.7))  # across and down, as shares of a star


def gold(palette: Palette) -> int:
    """The goal's yellow cannot be read on a light background."""
    return palette.goal if palette.dark else palette.updated


def star_marks(stars: int) -> str:
    return "★" * stars + "☆" * (MOST_STARS - stars)


def star_line(stars: int, palette: Palette) -> list[Span]:
    marks = star_marks(stars)
    return [bold(marks[:stars], gold(palette)), muted(marks[stars:])]


def total_line(earned: list[int], palette: Palette) -> list[Span]:
    total = bold(f"★ {sum(earned)}", gold(palette))
    return [total, muted(f" of {MOST_STARS * len(earned)}")]


def star_surface(stars: int, age: float, palette: Palette, width: int, height: int) -> Surface:
    """The earned ones light up in turn over the first `EFFECT_SECONDS`."""
    scale = 2 if height >= len(SHAPE) and width >= 2 * MOST_STARS * (len(SHAPE[0]) + 1) else 1
    shape, surface = half_blocks(SHAPE, scale), Surface.blank(width, height)
    (rows, columns), stride = shape.shape, shape.shape[1] + scale
    for index in range(MOST_STARS):
        star, since = Surface.blank(columns, rows, palette.muted), age - (index + 1) * SECONDS_APART
        if index < stars and since >= 0:
            star.cells[..., CHARACTER] = shape
            star.cells[..., INK] = mix(WHITE, palette.goal, min(1.0, since / SHINE_SECONDS))
            for across, down in SPARKS if since < SHINE_SECONDS else ():
                star.write(round(across * (columns - 1)), round(down * (rows - 1)), "✦", gold(palette))
        else:
            star.cells[..., CHARACTER] = np.where(shape == ord(" "), shape, ord("░"))
        surface.paste((width - MOST_STARS * stride + scale) // 2 + index * stride, (height - rows) // 2, star.cells)
    return surface
