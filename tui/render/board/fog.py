"""Fog over the cells that a player has not been to."""

import numpy as np

from tui.render.board.ground import Ground
from tui.render.board.picture import GROUND, STRONG, Picture
from tui.render.colour import mix

HAZE = "░"
THICKNESS = 0.15  # of the way from the background to the colour of a frame


def draw_fog(picture: Picture, ground: Ground) -> None:
    """Whatever was drawn or written on those cells is gone. Their gutters stay, so that moves can be counted."""
    seen, view, zoom, palette = ground.scene.seen, ground.view, ground.zoom, ground.palette
    if seen is None:
        return
    shown = seen[view.top : view.top + view.rows : zoom.block, view.left : view.left + view.columns : zoom.block]
    hidden = ground.stretched(~shown.repeat(zoom.depth, axis=0).repeat(zoom.width, axis=1))
    y, x = np.nonzero(hidden)
    is_gutter = (x % zoom.width >= zoom.inner[0]) | (y % zoom.depth >= zoom.inner[1])
    haze = mix(palette.background, palette.frame, THICKNESS) if palette.blends else palette.background
    picture.pixels[2 * view.y + y, view.x + x] = np.where(is_gutter, palette.background, haze)
    has_glyphs = ground.plain or not palette.blends
    blank = (ord(HAZE), palette.frame, palette.background, 0) if has_glyphs else (0, STRONG, GROUND, 0)
    picture.text.cells[view.y + y // 2, view.x + x] = blank
