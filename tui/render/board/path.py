"""The greedy path, as a line from the middle of one tile to the next."""

import numpy as np

from tui.render.board.ground import Ground
from tui.render.board.picture import GROUND, Picture
from tui.render.board.route import is_joined
from tui.render.board.viewport import OUTSIDE
from tui.render.lines import BOLD

ACROSS, DOWN, OBLIQUE, STOP = "━", "┃", "•", "●"
MOST_POINTS = 200  # of one move, which a gale can make far longer than the screen


def draw_path(picture: Picture, ground: Ground) -> None:
    view, zoom, path = ground.view, ground.zoom, ground.scene.path
    is_shown = view.indices_of(path) != OUTSIDE
    moves = np.flatnonzero((is_shown[:-1] | is_shown[1:]) & is_joined(path))
    if not len(moves):
        return
    in_pixels = ground.arrow_depth is not None
    size = np.array([zoom.depth if in_pixels else zoom.height, zoom.width])
    middle = ground.arrow_depth or zoom.centre[1], zoom.centre[0]
    starts, ends = ((path[at] - (view.top, view.left)) * size + middle for at in (moves, moves + 1))
    spans = ends - starts
    # Characters on a slant look best as a row of dots, with one to a row.
    counts = np.where(spans.all(axis=1) & (not in_pixels), np.abs(spans).min(axis=1), np.abs(spans).max(axis=1))
    counts = np.clip(counts, 1, MOST_POINTS)[:, None]
    shares = np.minimum(np.arange(counts.max() + 1), counts) / counts
    points = np.rint(starts[:, None] + shares[..., None] * spans[:, None]).astype(int)
    # It stops at the edge of a goal or a hole, which keeps its picture.
    under = view.indices_of((points // size + (view.top, view.left)).reshape(-1, 2)).reshape(shares.shape)
    is_drawn = (under != OUTSIDE) & ground.is_floor[under]
    y, x = points[is_drawn].T
    if in_pixels:
        picture.pixels[y + 2 * view.y, x + view.x] = ground.palette.path
        return
    glyphs = np.where(spans.all(axis=1), ord(OBLIQUE), np.where(spans[:, 0], ord(DOWN), ord(ACROSS)))
    glyphs = np.where((shares == 0) | (shares == 1), ord(STOP), glyphs[:, None])[is_drawn]
    picture.text.cells[y + view.y, x + view.x] = np.stack(
        np.broadcast_arrays(glyphs, ground.palette.path, GROUND, BOLD), 1
    )
