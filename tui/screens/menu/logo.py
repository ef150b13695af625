"""The title, drawn as a little level: value spreading back through the letters from a goal."""

import numpy as np

from tui.render.board.picture import on_paper
from tui.render.board.sprites import AGENT, FLAG
from tui.render.colour import mix
from tui.render.lines import Line, bold, centred, muted
from tui.render.palette import Palette
from tui.render.surface import CHARACTER, INK, Surface, half_blocks

LETTERS = """\
.###.###..###.###..###.#..#.###
#....#..#..#..#..#..#..#..#..#.
#.##.###...#..#..#..#..#..#..#.
#..#.#..#..#..#..#..#..#..#..#.
.###.#..#.###.###...#...##..###
...............................""".splitlines()
TAGLINE = "watch reinforcement learning happen, one update at a time"


def logo(is_plain: bool, palette: Palette, width: int, height: int) -> list[Line]:
    tagline = [muted(TAGLINE)]
    if height < 4 or width < len(TAGLINE):
        return [[bold(" gridtui  ", palette.agent), *tagline]]
    scale = 2 if height >= 7 and width >= 2 * len(LETTERS[0]) + 16 else 1
    shapes = half_blocks(LETTERS, scale)[:5]
    left = (width - shapes.shape[1]) // 2
    surface = Surface.blank(width, len(shapes))
    letters = surface.area(left, 0, shapes.shape[1], len(shapes))
    letters[..., CHARACTER] = shapes
    letters[..., INK] = [
        mix(palette.accent, palette.good, share) for share in np.linspace(0, 1, shapes.shape[1]).tolist()
    ]
    if not is_plain:
        for x, sprite, colour in ((left - 8, AGENT, palette.agent), (left + shapes.shape[1] + 3, FLAG, palette.goal)):
            surface.paste(x, (len(shapes) - 3) // 2, on_paper(sprite.within(5, 6, colour), palette.background))
    return [*[[]] * (height - len(shapes) - 1), *surface.lines(), centred(tagline, width)]
