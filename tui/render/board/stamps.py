"""How each kind of tile is drawn into its pixels."""

import numpy as np

from engine.arrays import Floats
from engine.level.level import COLOURS
from tui.render.board.layer import ABOVE, BELOW
from tui.render.board.sprites import CLEAR, COIN, FLAG, KEY, MONSTER, Sprite
from tui.render.colour import BLACK, WHITE, mix, mixed
from tui.render.palette import Palette
from tui.render.surface import Pixels


def put_in_middle(tile: Pixels, sprite: Pixels) -> None:
    y, x = np.subtract(tile.shape, sprite.shape) // 2
    np.copyto(tile[y : y + sprite.shape[0], x : x + sprite.shape[1]], sprite, where=sprite != CLEAR)


def wall(tile: Pixels, colour: int, palette: Palette, joins: int) -> None:
    """Seen from a little to the south: a lit edge at the back, and a face of bricks at the front."""
    depth = len(tile)
    if not joins & ABOVE and depth > 4 and palette.blends:
        tile[0] = mix(colour, WHITE, 0.18)
    if not joins & BELOW:
        face = tile[depth - max(1, depth // 3) :]
        face[:] = mix(colour, BLACK, 0.35)
        y, x = np.indices(face.shape)
        face[(x + 2 * (y // 2)) % 4 == 3] = mix(colour, BLACK, 0.35 if depth < 7 else 0.5)


def cliff(tile: Pixels, colour: int, palette: Palette, joins: int) -> None:
    """A ragged lip of rock, a drop into the dark, and spikes at the bottom."""
    (y, x), depth = np.indices(tile.shape), len(tile)
    darkness = 0.7 if joins & ABOVE else 0.4 + 0.5 * (y // 2 * 2) / depth
    tile[:] = mixed(colour, BLACK, darkness) if palette.blends else palette.abyss
    if not joins & ABOVE:
        tile[y <= (depth > 4) * np.isin(x % 7, (1, 4, 5))] = palette.rock
    if not joins & BELOW:
        cell = tile.shape[1] + tile.shape[1] % 2  # with its gutter
        pitch = next((pitch for pitch in (8, 6, 4, 7, 5) if cell % pitch == 0 and pitch < depth), 2)
        tile[depth - 1 - y < pitch // 2 - np.abs(x % pitch - pitch // 2 + 1)] = colour


def pit(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    (y, x), (depth, width) = np.indices(tile.shape), tile.shape
    across, down = x - (width - 1) / 2, y - (depth - 1) / 2

    def oval(inset: float, lowered: float = 0) -> Pixels:
        return np.asarray(np.hypot(across / (width / 2 - inset), (down - lowered) / (depth / 2 - inset)) <= 1)

    rim = max(1, min(width, depth) // 8)
    tile[:] = palette.abyss
    tile[oval(0)] = colour
    tile[oval(rim)] = palette.abyss
    tile[oval(rim) & oval(rim, depth // 6)] = BLACK


def _sprite(sprite: Sprite, tile: Pixels, colour: int) -> None:
    margin = 2 * (tile.shape[1] > 9)
    if (drawn := sprite.within(tile.shape[1] - margin, len(tile) - margin, colour)) is not None:
        put_in_middle(tile, drawn)


def flag(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    _sprite(FLAG, tile, colour)


def coin(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    _sprite(COIN, tile, colour)


def key(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    _sprite(KEY, tile, colour)


def monster(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    """For a legend. On the board it moves."""
    _sprite(MONSTER, tile, colour)


def door(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    """Planks in a frame, and a keyhole."""
    (y, x), (depth, width) = np.indices(tile.shape), tile.shape
    tile[:] = mix(colour, BLACK, 0.45)
    tile[(x % 3 == 0) & (width > 7)] = mix(colour, BLACK, 0.55)
    tile[(y == 0) | (x == 0) | (x == width - 1)] = colour
    across, down, reach = np.abs(x - width // 2), y - (depth - 1) // 2, width // 7
    tile[(across <= reach) & (down <= 0) & (down >= -reach) | (across == 0) & (down >= 0) & (down <= 1 + reach)] = BLACK


def doorway(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    """The frame of a door that is open, or of a wall that is not there for now."""
    tile[0] = tile[:, 0] = tile[:, -1] = colour


def portal(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    """Rings, darker toward the middle."""
    distance = _from_middle(tile)
    for edge, shade in ((1.05, colour), (0.75, mix(colour, BLACK, 0.6)), (0.5, mix(colour, WHITE, 0.5)), (0.25, BLACK)):
        tile[distance <= edge] = shade


def ring(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    """Round a portal that is a state, and has numbers to show."""
    tile[_from_middle(tile) > 0.9] = colour


def corners(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    """A place to arrive at: a stand, or a portal's far end."""
    (y, x), (depth, width) = np.indices(tile.shape), tile.shape
    down, across = np.minimum(y, depth - 1 - y), np.minimum(x, width - 1 - x)
    tile[(np.minimum(down, across) == 0) & (np.maximum(down, across) < (width + 1) // 3)] = colour


def _from_middle(tile: Pixels) -> Floats:
    """1 at the middle of each side."""
    (y, x), (depth, width) = np.indices(tile.shape), tile.shape
    return np.asarray(np.hypot((2 * x + 1 - width) / width, (2 * y + 1 - depth) / depth))


def speckles(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    y, x = np.indices(tile.shape)
    tile[((2 * y + 3 * x) % 7 == 0) & (len(tile) > 4)] = colour


def ripples(tile: Pixels, colour: int, palette: Palette, _: int) -> None:
    y, x = np.indices(tile.shape)
    tile[(y % 4 == 3) & ((x + y // 2) % 5 < 2) & (len(tile) > 7)] = mix(colour, WHITE, 0.35)


def glint(tile: Pixels) -> None:
    """A short slash of light near the top right corner."""
    tile[np.arange(1, 4), np.arange(-4, -1)] = COLOURS["cyan"]
