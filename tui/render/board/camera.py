"""A board's zoom and scrolling, and the picture that they give."""

from engine.level.level import Cell, Level
from tui.render.board.pixels import paint_pixels
from tui.render.board.scene import Scene
from tui.render.board.sprites import draw_sprites
from tui.render.board.tiles import paint_tiles
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Detail, Zoom, best_fit, stepped
from tui.render.lines import BOLD, Line
from tui.render.palette import Palette
from tui.render.surface import Surface


def ruler_rows(level: Level) -> int:
    """The wind's strength is written under each column."""
    return int(any(level.wind))


class Camera:
    def __init__(self) -> None:
        self.zoom: Zoom | None = None  # until the user picks one, the largest that fits
        self.view: Viewport | None = None
        self._fit: Zoom | None = None
        self._corner: Cell = (0, 0)
        self._centre_on: Cell | None = None

    def zoom_by(self, level: Level, steps: int, around: Cell) -> None:
        if self._fit is not None:
            zoom = stepped(level, self.zoom or self._fit, self._fit, steps)
            self.zoom, self._centre_on = None if zoom == self._fit else zoom, around

    def pan(self, rows: int, columns: int) -> None:
        if self.view:
            self._corner = self.view.top + rows, self.view.left + columns

    def picture(
        self, scene: Scene, palette: Palette, width: int, height: int, follow: Cell | None = None, plain: bool = False
    ) -> list[Line]:
        level, surface = scene.layer.level, Surface.blank(width, height)
        view = self.view = self._aim(level, width, max(1, height - ruler_rows(level)), follow)
        if view.zoom.detail is Detail.PIXELS:
            surface.paste(view.x, view.y, paint_pixels(scene, view, palette, plain))
        else:
            surface.paste(view.x, view.y, paint_tiles(scene, view, palette, plain))
            _draw_wind(surface, level, view, palette)
        draw_sprites(surface, scene, view, palette)
        return surface.lines()

    def _aim(self, level: Level, width: int, height: int, follow: Cell | None) -> Viewport:
        self._fit = best_fit(level, width, height)
        if self.zoom and level.has_diagonals and self.zoom.detail >= Detail.STACK and self.zoom.width < 15:
            self.zoom = None  # the level has gained moves that this zoom has no room for
        view = Viewport.of(level, self.zoom or self._fit, width, height, self._corner)
        if self._centre_on is not None:
            corner = self._centre_on[0] - view.rows // 2, self._centre_on[1] - view.columns // 2
            view, self._centre_on = Viewport.of(level, view.zoom, width, height, corner), None
        if follow is not None:
            view = Viewport.of(level, view.zoom, width, height, view.corner_keeping(follow))
        self._corner = view.top, view.left
        return view


def _draw_wind(surface: Surface, level: Level, view: Viewport, palette: Palette) -> None:
    for column, push in enumerate(level.wind[view.left : view.left + view.columns], view.left):
        if push:
            text = f"{'↑' if push > 0 else '↓'}{abs(push)}{'±1' if level.gusts and view.zoom.width > 4 else ''}"
            x, _ = view.place_of(view.top, column)
            x += max(0, view.zoom.centre[0] - len(text) // 2)
            surface.write(x, view.y + view.size[1], text, palette.accent, flags=BOLD)
