"""Who else is on the board, and what the agent carries: monsters, the passenger, its destination, and keys."""

import numpy as np

from tui.render.board.ground import Ground
from tui.render.board.looks import colour_of
from tui.render.board.picture import Picture
from tui.render.board.sprites import FLAG, KEY, MONSTER, PASSENGER, Sprite
from tui.render.colour import ink_on
from tui.render.lines import BOLD, REVERSE
from tui.render.surface import Pixels

RIDER, WANTED = "☺", "★"
MOST_KEYS_DRAWN = 3


def draw_company(picture: Picture, ground: Ground) -> None:
    scene, level, contents = ground.scene, ground.scene.layer.level, ground.scene.layer.contents
    if contents.destination:
        colour = colour_of(level, level.symbol_at(contents.destination))
        _beside(picture, ground, contents.destination, FLAG, WANTED, colour)
        if contents.passenger:
            _beside(picture, ground, contents.passenger, PASSENGER, RIDER, colour)
        elif scene.agent:
            _beside(picture, ground, scene.agent[:2], PASSENGER, RIDER, colour, is_high=False)
    if (
        scene.agent
        and not scene.shows_q
        and not ground.plain
        and ground.zoom.gutter
        and ground.view.shows(scene.agent.cell)
    ):
        _keys(picture, ground, scene.agent[:2])
    for row, column, symbol, (_, right) in scene.monsters:
        room = np.subtract(ground.zoom.inner, 2 * ground.zoom.is_large).tolist()
        sprite = MONSTER.within(*room, colour_of(level, symbol), pose=int(right == 0)) if _draws(ground) else None
        sprite = sprite[:, ::-1] if sprite is not None and right < 0 else sprite
        _put(picture, ground, (row, column), sprite, symbol, colour_of(level, symbol), (0.5, 0.5))


def _draws(ground: Ground) -> bool:
    return not ground.plain and not ground.is_stack


def _beside(
    picture: Picture,
    ground: Ground,
    at: tuple[float, float],
    art: Sprite,
    glyph: str,
    colour: int,
    is_high: bool = True,
) -> None:
    """At the right of a tile, which leaves its arrow in view."""
    width, depth = ground.zoom.inner
    sprite = art.within(width // 2 + 1, depth // 2 + 1, colour) if _draws(ground) and ground.zoom.is_large else None
    _put(picture, ground, at, sprite, glyph, colour, (1.0, 0.0 if is_high else 1.0))


def _put(
    picture: Picture,
    ground: Ground,
    at: tuple[float, float],
    sprite: Pixels | None,
    glyph: str,
    colour: int,
    place: tuple[float, float],
) -> None:
    """`place` is how far across and down its tile. Without a sprite it is a glyph."""
    cell, seen = (round(at[0]), round(at[1])), ground.scene.seen
    if not ground.view.shows(cell) or (seen is not None and not seen[cell]):
        return
    (x, y), (width, depth) = ground.view.pixel_of(*at), ground.zoom.inner
    if sprite is None:
        x, y = x + int(place[0] * (width - 1)), y + int(place[1] * (depth - 1))
        picture.text.write(x, y // 2, glyph, colour, ink_on(colour), BOLD | REVERSE)
        return
    if place[0] < 1:
        picture.erase(x, y // 2, width, ground.zoom.height)
    x, y = x + int(place[0] * (width - sprite.shape[1])), y + int(place[1] * (depth - len(sprite)) + 0.5)
    picture.erase(x, y // 2, sprite.shape[1], (y + len(sprite) + 1) // 2 - y // 2)
    picture.paint(x, y, sprite)


def _keys(picture: Picture, ground: Ground, at: tuple[float, float]) -> None:
    """Dangling at the agent's side."""
    layer, (x, y), (width, depth) = ground.scene.layer, ground.view.pixel_of(*at), ground.zoom.inner
    for index, symbol in enumerate(layer.keys[:MOST_KEYS_DRAWN]):
        sprite = KEY.within(max(3, width // 2), 3, colour_of(layer.level, symbol))
        assert sprite is not None
        picture.paint(x + width - sprite.shape[1] + 1, y + depth - (index + 1) * (len(sprite) + 1) + 1, sprite)
