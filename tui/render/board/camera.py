"""A board's zoom and scrolling, and the picture that they give."""

import numpy as np

from engine.level.level import Cell, Level
from tui.render.board.actors import draw_actors, draw_flat_cursor
from tui.render.board.fog import draw_fog
from tui.render.board.ground import Ground
from tui.render.board.lettering import Lettering
from tui.render.board.picture import Picture
from tui.render.board.scene import Scene
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Zoom, best_fit, smallest_with_q, stepped
from tui.render.colour import ink_on
from tui.render.lines import BOLD
from tui.render.palette import Palette
from tui.render.surface import CHARACTER, INK, PAPER, Surface, codes_of

LANDMARKS = ("S", "★")


def ruler_rows(level: Level) -> int:
    """The wind's strength is written under each column."""
    return int(any(level.wind))


class Camera:
    def __init__(self) -> None:
        self.zoom: Zoom | None = None  # until the user picks one, the largest that fits
        self.view: Viewport | None = None
        self._fit: Zoom | None = None
        self._zoom_for_q: Zoom | None = None  # in force only while Q-values are asked for
        self._corner: Cell = (0, 0)
        self._centre_on: Cell | None = None

    def zoom_by(self, level: Level, steps: int, around: Cell) -> None:
        if self._fit is None or self.view is None:
            return
        zoom, self._centre_on = stepped(level, self._zoom_for_q or self.zoom or self._fit, self._fit, steps), around
        if self._zoom_for_q:
            self._zoom_for_q = zoom
        else:
            self.zoom = None if zoom == self._fit else zoom

    def pan(self, rows: int, columns: int) -> None:
        if self.view:
            self._corner = self.view.top + rows, self.view.left + columns

    def aim(self, scene: Scene, width: int, height: int, follow: Cell | None = None) -> Viewport:
        level, height = scene.layer.level, max(1, height - ruler_rows(scene.layer.level))
        self._fit = best_fit(level, width, height)
        zoom = self.zoom or self._fit
        if not scene.shows_q or zoom.holds_q(level):
            self._zoom_for_q = None
        elif self._zoom_for_q is None:
            self._zoom_for_q = smallest_with_q(level)
            self._centre_on = scene.cursor or (scene.agent.cell if scene.agent else None)
        view = Viewport.of(level, self._zoom_for_q or zoom, width, height, self._corner)
        if self._centre_on is not None:
            corner = self._centre_on[0] - view.rows // 2, self._centre_on[1] - view.columns // 2
            view, self._centre_on = Viewport.of(level, view.zoom, width, height, corner), None
        if follow is not None:
            view = Viewport.of(level, view.zoom, width, height, view.corner_keeping(follow))
        self._corner, self.view = (view.top, view.left), view
        return view


def paint_board(
    scene: Scene, view: Viewport, palette: Palette, width: int, height: int, plain: bool = False
) -> Surface:
    """`plain` is for a screen without colour or without block characters."""
    ground = Ground(scene, view, palette, plain)
    picture = Picture(max(width, view.size[0]), max(height, view.size[1]), palette)
    picture.lay_ground(view.x, 2 * view.y, ground.pixels())
    if view.zoom.is_pixels:
        _write_on_pixels(picture, ground)
    else:
        Lettering(picture, ground).write()
        _write_wind(picture, scene.layer.level, view, palette)
    draw_fog(picture, ground)
    draw_actors(picture, ground)
    surface = picture.surface()
    draw_flat_cursor(surface, ground)
    return Surface(surface.area(0, 0, width, height))


def _write_on_pixels(picture: Picture, ground: Ground) -> None:
    """Starts and goals get a whole character. On a plain screen, so does the shape of the walls and the path."""
    view = ground.view
    if ground.plain:
        shapes = (ground.stretched(mask.reshape(view.shape)) for mask in (~ground.is_floor, ground.on_path))
        solid, path = (np.pad(mask, [(0, len(mask) % 2), (0, 0)]) for mask in shapes)
        glyphs = solid[::2] + 2 * solid[1::2]
        area = picture.text.area(view.x, view.y, solid.shape[1], len(solid) // 2)
        area[..., CHARACTER] = codes_of("·▀▄█o")[np.where(~glyphs.astype(bool) & (path[::2] | path[1::2]), 4, glyphs)]
        area[..., INK], area[..., PAPER] = ground.palette.wall, ground.palette.floor
    for index, look in enumerate(ground.looks):
        if look.glyph in LANDMARKS or look.is_thing:
            paper = ground.palette.good if look.is_floor else look.colour
            across, down = np.multiply(view.zoom.pixels_a_cell, view.zoom.block)
            rows, columns = np.nonzero((ground.symbol_at == index).reshape(view.shape))
            places = view.y + np.rint(rows * down).astype(int) // 2, view.x + np.rint(columns * across).astype(int)
            picture.text.cells[places] = ord(look.glyph), ink_on(paper), paper, BOLD


def _write_wind(picture: Picture, level: Level, view: Viewport, palette: Palette) -> None:
    for column, push in enumerate(level.wind[view.left : view.left + view.columns], view.left):
        if push:
            text = f"{'↑' if push > 0 else '↓'}{abs(push)}{'±1' if level.gusts and view.zoom.width > 4 else ''}"
            text = f"wind {text}" if view.zoom.width >= 10 else text
            x = view.place_of(view.top, column)[0] + max(0, view.zoom.centre[0] - len(text) // 2)
            picture.text.write(x, view.y + view.size[1], text, palette.accent, flags=BOLD)
