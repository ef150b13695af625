"""What moves over the board: the agent, highlights, popups and the cursor."""

import numpy as np

from tui.render.board.scene import Mark, Popup, Scene
from tui.render.board.tiles import shows_q, shows_value
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Detail
from tui.render.colour import WHITE, ink_on
from tui.render.lines import BOLD, REVERSE, UNDERLINE
from tui.render.palette import Palette
from tui.render.surface import CHARACTER, FLAGS, INK, PAPER, Surface, codes_of

AGENT = "@"


def draw_sprites(surface: Surface, scene: Scene, view: Viewport, palette: Palette) -> None:
    if scene.cursor is not None and view.shows(scene.cursor):
        _draw_cursor(surface, view, *view.place_of(*scene.cursor), palette.accent)
    if scene.agent is not None and view.shows((round(scene.agent[0]), round(scene.agent[1]))):
        _draw_agent(surface, scene, view, *view.place_of(*scene.agent), palette)
    for mark in scene.marks:
        if view.shows(mark.cell):
            _draw_mark(surface, scene, view, mark)
    for popup in scene.popups:
        if view.shows(popup.cell):
            _draw_popup(surface, view, popup)


def _draw_agent(surface: Surface, scene: Scene, view: Viewport, x: int, y: int, palette: Palette) -> None:
    zoom, colour = view.zoom, palette.agent
    across, down = zoom.centre
    if zoom.height - zoom.gutter >= 5 and zoom.width >= 16:
        _draw_token(surface, scene.face, x + across, y + down, colour, beside_value=shows_value(scene, zoom))
        return
    body = surface.area(x, y + zoom.gutter, zoom.width - zoom.gutter, zoom.height - zoom.gutter)
    if zoom.gutter:
        surface.write(x, y, "▄" * (zoom.width - 1), colour)
    body[..., CHARACTER] = np.where(np.isin(body[..., CHARACTER], codes_of("█▄▒")), ord(" "), body[..., CHARACTER])
    arrows = np.isin(body[..., CHARACTER], codes_of("".join(action.glyph for action in scene.layer.level.actions))) & (
        body[..., FLAGS] & BOLD != 0
    )
    arrows &= zoom.detail is Detail.STACK and shows_q(scene, zoom)
    # Reversed, so that the agent stands out without colour too.
    body[..., INK], body[..., PAPER], body[..., FLAGS] = colour, WHITE, body[..., FLAGS] & BOLD | REVERSE
    body[arrows, FLAGS] = BOLD
    # The mark goes where it hides nothing, if there is such a place.
    if zoom.detail is Detail.STACK and shows_q(scene, zoom):
        places = [(zoom.width - 1, row) for row in range(zoom.height)]
    else:
        places = [(across, down), (max(across - 1, 0), down), (zoom.width - 1 - zoom.gutter, down)]
    free = [(a, d) for a, d in places if (surface.area(x + a, y + d, 1)[..., CHARACTER] == ord(" ")).all()]
    for a, d in (free or places * (zoom.detail <= Detail.ARROW))[:1]:
        surface.write(x + a, y + d, AGENT, colour, WHITE, BOLD | REVERSE)
    if zoom.detail is Detail.PIXELS:
        surface.write(x - 1, y, "▐", colour)
        surface.write(x + 1, y, "▌", colour)


def _draw_token(surface: Surface, face: str, x: int, y: int, colour: int, beside_value: bool) -> None:
    surface.write(x - 2, y - 1, "▄▄▄▄▄", colour)
    surface.write(x - 2, y, f" {face} ", colour, WHITE, BOLD | REVERSE)
    if not beside_value:
        surface.write(x - 2, y + 1, "▀█▀█▀", colour)


def _draw_mark(surface: Surface, scene: Scene, view: Viewport, mark: Mark) -> None:
    zoom = view.zoom
    if shows_q(scene, zoom) and not scene.layer.is_exit[scene.layer.state_at[mark.cell]]:
        slot = zoom.q_slot(mark.action or 0, scene.layer.level)
    elif shows_value(scene, zoom) and mark.action is None:
        slot = zoom.value_slot()
    else:
        return
    x, y = view.place_of(*mark.cell)
    area = surface.area(x + slot.x, y + slot.y, slot.width)
    written = np.flatnonzero((area[..., CHARACTER] != ord(" ")).any(axis=0))
    if len(written):
        area[:, max(written[0] - 1, 0) : written[-1] + 2, INK:] = mark.colour, ink_on(mark.colour), BOLD | REVERSE


def _draw_popup(surface: Surface, view: Viewport, popup: Popup) -> None:
    (x, y), (across, down), text = view.place_of(*popup.cell), view.zoom.centre, f" {popup.text} "
    rise = min(down + 1, 2) + round(popup.rise * max(1, view.zoom.height // 3))
    x = min(max(x + across - len(text) // 2, 0), surface.width - len(text))
    surface.write(x, max(y + down - rise, 0), text, popup.colour, ink_on(popup.colour), BOLD | REVERSE)


def _draw_cursor(surface: Surface, view: Viewport, x: int, y: int, colour: int) -> None:
    zoom = view.zoom
    if zoom.detail is Detail.COMPASS and zoom.gutter:
        width = zoom.width + 1
        surface.write(x - 1, y, f"▗{'▄' * (width - 2)}▖", colour)
        for side, glyph in ((x - 1, "▐"), (x + zoom.width - 1, "▌")):
            surface.area(side, y + 1, 1, zoom.height - 1)[..., :PAPER] = ord(glyph), colour
        below = surface.area(x, y + zoom.height, zoom.width - 1)
        below[..., PAPER] = np.where(below[..., CHARACTER] == ord("▄"), below[..., INK], below[..., PAPER])
        surface.write(x - 1, y + zoom.height, f"▝{'▀' * (width - 2)}▘", colour)
        return
    area = surface.area(x, y, zoom.width, zoom.height)
    area[..., INK], area[..., PAPER] = ink_on(colour), colour
    area[..., CHARACTER] = np.where(area[..., CHARACTER] == ord("█"), ord("#"), area[..., CHARACTER])
    area[..., FLAGS] = area[..., FLAGS] & ~np.uint32(REVERSE) | BOLD
    area[-1:, :, FLAGS] |= UNDERLINE
