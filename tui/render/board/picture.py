"""Square pixels, two to a character, with text over them."""

import numpy as np

from tui.render.board.sprites import CLEAR
from tui.render.colour import inks_on, mixed
from tui.render.palette import Palette
from tui.render.surface import CHARACTER, FLAGS, INK, PAPER, Pixels, Surface

# As inks: black or white to suit the paper, at three strengths. As paper: the ground's own colour.
STRONG, SOFT, FAINT, GROUND = (code << 24 for code in range(4, 8))


def in_half_blocks(pixels: Pixels) -> Pixels:
    """As the cells of a surface. A last row that has no partner is left out."""
    top, bottom = pixels[: len(pixels) - 1 : 2], pixels[1::2]
    cells = np.zeros((*top.shape, 4), dtype=np.uint32)
    cells[..., CHARACTER], cells[..., INK], cells[..., PAPER] = np.where(top == bottom, ord(" "), ord("▀")), top, bottom
    return cells


def on_paper(sprite: Pixels | None, paper: int) -> Pixels:
    """For a sprite that stands somewhere other than on a board."""
    assert sprite is not None
    return in_half_blocks(np.where(sprite == CLEAR, np.uint32(paper), sprite))


class Picture:
    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self._palette = palette
        self.pixels = np.full((2 * height, width), palette.background, dtype=np.uint32)
        self.text = Surface(np.full((height, width, 4), (0, STRONG, GROUND, 0), dtype=np.uint32))
        self._ground = self.pixels

    def lay_ground(self, x: int, y: int, pixels: Pixels) -> None:
        """Text keeps these colours behind it, whatever is painted later, so a line never runs through a digit."""
        self.pixels[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
        self._ground = self.pixels.copy()

    def paint(self, x: int, y: int, sprite: Pixels) -> None:
        area = self.pixels[max(y, 0) : max(y + sprite.shape[0], 0), max(x, 0) : max(x + sprite.shape[1], 0)]
        part = sprite[max(-y, 0) :, max(-x, 0) :][: area.shape[0], : area.shape[1]]
        np.copyto(area, part, where=part != CLEAR)

    def restore(self, x: int, y: int, side: int) -> None:
        """A square of the ground, as it was laid."""
        square = np.s_[max(y, 0) : y + side, max(x, 0) : x + side]
        self.pixels[square] = self._ground[square]

    def erase(self, x: int, y: int, width: int, height: int) -> None:
        self.text.area(x, y, width, height)[:] = 0, STRONG, GROUND, 0

    def surface(self) -> Surface:
        cells = in_half_blocks(self.pixels)
        is_text = self.text.cells[..., CHARACTER] != 0
        text = self.text.cells[is_text]
        papers = text[:, PAPER] = np.where(text[:, PAPER] == GROUND, self._ground[1::2][is_text], text[:, PAPER])
        suited = (text[:, INK] >= STRONG) & (text[:, INK] < GROUND)
        strengths = np.array(self._palette.ink_strengths)[(text[suited, INK] - STRONG) >> 24]
        text[suited, INK] = mixed(papers[suited], inks_on(papers[suited]), strengths)
        cells[is_text] = text[:, : FLAGS + 1]
        return Surface(cells)
