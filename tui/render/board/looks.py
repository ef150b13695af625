"""How each of a level's tiles looks: its name, its colour, the glyph that stands for it, and how it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from engine.level.level import COLOURS, Kind, Level, Tile
from tui.render.board.layer import ABOVE, BELOW, CORNER, RIGHT, BoardLayer
from tui.render.board.sprites import CLEAR, FLAG
from tui.render.board.zoom import Zoom
from tui.render.colour import BLACK, WHITE, mix, mixed
from tui.render.palette import Palette
from tui.render.surface import Pixels

ICE, WIND = "≈", "⇡"
# How much of its own colour a designer's floor keeps once it has a value.
WASH = 0.55
# With more kinds of tile, as in a matrix of rewards, marks on the floors would only hide their values.
MOST_TOLD_APART = 18


@dataclass(frozen=True)
class Look:
    name: str
    glyph: str  # where there is no room or no colour to draw it with
    colour: int
    draw: "Callable[[Pixels, Look, Palette, int], None] | None" = None
    is_floor: bool = False  # its value shows through
    is_icy: bool = False
    wash: float = 0.0
    is_region: bool = False  # it joins its neighbours, and its glyph fills it

    @property
    def is_goal(self) -> bool:
        return self.draw is _flag

    @property
    def is_wall(self) -> bool:
        return self.draw is _wall


@lru_cache(maxsize=4)
def looks_of(layer: BoardLayer, palette: Palette, hides_rewards: bool) -> list[Look]:
    """For each of the layer's symbols. A matrix of rewards may have hundreds."""
    return [look_of(layer.level, symbol, palette, hides_rewards) for symbol in layer.symbols]


def look_of(level: Level, symbol: str, palette: Palette, hides_rewards: bool = False) -> Look:
    tile = level.tiles[symbol]
    look = {
        Kind.WALL: Look("wall", "█", palette.wall, _wall, is_region=True),
        Kind.CLIFF: Look("cliff", "▒", palette.cliff, _cliff, is_region=True),
        Kind.HOLE: Look("hole", "○", palette.hole, _pit),
        Kind.GOAL: Look("goal", "★", palette.goal, _flag),
    }.get(tile.kind) or _floor(level, symbol, tile, palette, hides_rewards)
    if tile.colour:
        look = replace(look, colour=COLOURS.get(tile.colour) or int(tile.colour[1:], 16), wash=WASH * look.is_floor)
    return replace(look, name=tile.name or look.name)


def _floor(level: Level, symbol: str, tile: Tile, palette: Palette, hides_rewards: bool) -> Look:
    is_icy, is_start = level.slip_of(tile) > 0, tile.kind is Kind.START
    name, colour = ("ice", palette.ice) if is_icy else ("floor", palette.floor)
    look = Look("start" if is_start else name, "S" if is_start else "", colour, is_floor=True, is_icy=is_icy)
    if is_start or symbol == "." or (len(level.tiles) > MOST_TOLD_APART and not tile.name):
        return look
    gain = 0 if hides_rewards else level.reward_of(tile) - level.step
    if is_icy and not gain:
        return replace(look, glyph=symbol, colour=COLOURS["cyan"], wash=WASH)
    colour = COLOURS["brown" if gain < 0 else "purple" if gain > 0 else "grey"]
    name = "worse floor" if gain < 0 else "better floor" if gain > 0 else "floor"
    return replace(look, name=name, glyph=symbol, colour=colour, draw=_speckles, wash=WASH)


@lru_cache(maxsize=1024)
def stamp_of(look: Look, zoom: Zoom, palette: Palette, joins: int, is_flat: bool) -> Pixels:
    """One cell's pixels. They are CLEAR wherever the colour of its value shows."""
    paper = CLEAR if look.is_floor else palette.lawn if look.is_goal else look.colour
    stamp = np.full((zoom.depth, zoom.width), paper, dtype=np.uint32)
    if is_flat or zoom.height < 2:
        return stamp
    width, depth = zoom.inner
    if look.is_region:
        width, depth = zoom.width if joins & RIGHT else width, zoom.depth if joins & BELOW else depth
    if look.draw:
        look.draw(stamp[:depth, :width], look, palette, joins)
    if look.is_icy and zoom.is_airy:
        _glint(stamp[:depth, :width])
    stamp[depth:] = stamp[:, width:] = palette.background
    if zoom.gutter and not joins & CORNER:
        stamp[-1, -1] = palette.background
    return stamp


def put_in_middle(tile: Pixels, sprite: Pixels) -> None:
    y, x = np.subtract(tile.shape, sprite.shape) // 2
    np.copyto(tile[y : y + sprite.shape[0], x : x + sprite.shape[1]], sprite, where=sprite != CLEAR)


def _wall(tile: Pixels, look: Look, palette: Palette, joins: int) -> None:
    """Seen from a little to the south: a lit edge at the back, and a face of bricks at the front."""
    depth = len(tile)
    if not joins & ABOVE and depth > 4 and palette.blends:
        tile[0] = mix(look.colour, WHITE, 0.18)
    if not joins & BELOW:
        face = tile[depth - max(1, depth // 3) :]
        face[:] = mix(look.colour, BLACK, 0.35)
        y, x = np.indices(face.shape)
        face[(x + 2 * (y // 2)) % 4 == 3] = mix(look.colour, BLACK, 0.35 if depth < 7 else 0.5)


def _cliff(tile: Pixels, look: Look, palette: Palette, joins: int) -> None:
    """A ragged lip of rock, a drop into the dark, and spikes at the bottom."""
    (y, x), depth = np.indices(tile.shape), len(tile)
    darkness = 0.7 if joins & ABOVE else 0.4 + 0.5 * (y // 2 * 2) / depth
    tile[:] = mixed(look.colour, BLACK, darkness) if palette.blends else palette.abyss
    if not joins & ABOVE:
        tile[y <= (depth > 4) * np.isin(x % 7, (1, 4, 5))] = palette.rock
    if not joins & BELOW:
        cell = tile.shape[1] + tile.shape[1] % 2  # with its gutter
        pitch = next((pitch for pitch in (8, 6, 4, 7, 5) if cell % pitch == 0 and pitch < depth), 2)
        tile[depth - 1 - y < pitch // 2 - np.abs(x % pitch - pitch // 2 + 1)] = look.colour


def _pit(tile: Pixels, look: Look, palette: Palette, _: int) -> None:
    (y, x), (depth, width) = np.indices(tile.shape), tile.shape
    across, down = x - (width - 1) / 2, y - (depth - 1) / 2

    def oval(inset: float, lowered: float = 0) -> Pixels:
        return np.asarray(np.hypot(across / (width / 2 - inset), (down - lowered) / (depth / 2 - inset)) <= 1)

    rim = max(1, min(width, depth) // 8)
    tile[:] = palette.abyss
    tile[oval(0)] = look.colour
    tile[oval(rim)] = palette.abyss
    tile[oval(rim) & oval(rim, depth // 6)] = BLACK


def _flag(tile: Pixels, look: Look, palette: Palette, _: int) -> None:
    margin = 2 * (tile.shape[1] > 9)
    if (flag := FLAG.within(tile.shape[1] - margin, len(tile) - margin, look.colour)) is not None:
        put_in_middle(tile, flag)


def _speckles(tile: Pixels, look: Look, palette: Palette, _: int) -> None:
    y, x = np.indices(tile.shape)
    tile[((2 * y + 3 * x) % 7 == 0) & (len(tile) > 4)] = look.colour


def _glint(tile: Pixels) -> None:
    """A short slash of light near the top right corner."""
    tile[np.arange(1, 4), np.arange(-4, -1)] = COLOURS["cyan"]
