"""How each of a level's tiles looks: its name, its colour, the glyph that stands for it, and how it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from engine.level.level import COLOURS, Kind, Level, Tile
from tui.render.board import stamps
from tui.render.board.layer import BELOW, CORNER, RIGHT, BoardLayer
from tui.render.board.sprites import CLEAR
from tui.render.board.zoom import Zoom
from tui.render.palette import DARK, Palette
from tui.render.surface import Pixels

ICE, WIND = "≈", "⇡"
CURRENTS = {"up": WIND, "right": "⇢", "down": "⇣", "left": "⇠"}
# For keys, portals and stands without a colour of their own, by their order among the level's tiles.
SERIES = {
    Kind.KEY: ("yellow", "cyan", "orange", "lime", "pink"),
    Kind.PORTAL: ("purple", "orange", "cyan", "lime", "pink"),
    Kind.STAND: ("yellow", "cyan", "orange", "lime", "pink"),
    Kind.MONSTER: ("red", "orange", "purple"),
}
THING_STAMPS = {
    Kind.COIN: stamps.coin,
    Kind.KEY: stamps.key,
    Kind.DOOR: stamps.door,
    Kind.PORTAL: stamps.portal,
    Kind.MONSTER: stamps.monster,
}
# How much of its own colour a designer's floor keeps once it has a value.
WASH = 0.55
# With more kinds of tile, as in a matrix of rewards, marks on the floors would only hide their values.
MOST_TOLD_APART = 18


@dataclass(frozen=True)
class Look:
    name: str
    glyph: str  # where there is no room or no colour to draw it with
    colour: int
    draw: Callable[[Pixels, int, Palette, int], None] | None = None
    is_floor: bool = False  # its value shows through
    is_icy: bool = False
    wash: float = 0.0
    is_region: bool = False  # it joins its neighbours, and its glyph fills it
    trim: int = 0  # the colour of what is drawn on a floor, if not its own
    is_thing: bool = False  # it stands on bare floor

    @property
    def is_goal(self) -> bool:
        return self.draw is stamps.flag

    @property
    def is_wall(self) -> bool:
        return self.draw is stamps.wall


@lru_cache(maxsize=4)
def looks_of(layer: BoardLayer, palette: Palette, hides_rewards: bool) -> list[Look]:
    """For each of the layer's symbols. A matrix of rewards may have hundreds."""
    places = enumerate(layer.symbols)
    return [look_of(layer.level, symbol, palette, hides_rewards, layer.is_spent(at)) for at, symbol in places]


def look_of(level: Level, symbol: str, palette: Palette, hides_rewards: bool = False, is_spent: bool = False) -> Look:
    """A tile `is_spent` once it is taken, opened or lifted, or its monster has set off."""
    tile = level.tiles[symbol]
    name, colour = tile.name or str(tile.kind), colour_of(level, symbol)
    if is_spent:
        bare = _floor(level, ".", tile, palette, hides_rewards)
        frame = colour if tile.kind is Kind.DOOR else palette.wall if tile.kind is Kind.WALL else None
        return replace(bare, draw=stamps.doorway, trim=frame) if frame else bare
    match tile.kind:
        case Kind.WALL:
            return Look(name, "█", colour or palette.wall, stamps.wall, is_region=True)
        case Kind.CLIFF:
            return Look(name, "▒", colour or palette.cliff, stamps.cliff, is_region=True)
        case Kind.HOLE:
            return Look(name, "○", colour or palette.hole, stamps.pit)
        case Kind.GOAL:
            return Look(name, "★", colour or palette.goal, stamps.flag)
        case Kind.PORTAL if level.pay == "leave":
            return Look(name, symbol, palette.floor, stamps.ring, is_floor=True, trim=colour)
        case Kind.STAND:
            return Look(name, symbol, palette.floor, stamps.corners, is_floor=True, trim=colour)
        case Kind.FLOOR | Kind.START:
            look = _floor(level, symbol, tile, palette, hides_rewards)
            return replace(
                look, name=tile.name or look.name, colour=colour or look.colour, wash=WASH if colour else look.wash
            )
    return Look(name, symbol, colour, THING_STAMPS.get(tile.kind), is_thing=True)


def colour_of(level: Level, symbol: str) -> int:
    """Its own, or one that pairs a door with its key. 0 leaves it to the palette."""
    tile = level.tiles[symbol]
    if tile.colour:
        return COLOURS.get(tile.colour) or int(tile.colour[1:], 16) or 1
    if tile.kind is Kind.DOOR and tile.key in level.tiles and level.tiles[tile.key].kind is Kind.KEY:
        return colour_of(level, tile.key)
    if tile.kind in SERIES:
        alike = sorted(other for other, its in level.tiles.items() if its.kind is tile.kind and not its.colour)
        return COLOURS[SERIES[tile.kind][alike.index(symbol) % len(SERIES[tile.kind])]]
    return COLOURS["yellow"] if tile.kind in (Kind.COIN, Kind.DOOR) else 0


def _floor(level: Level, symbol: str, tile: Tile, palette: Palette, hides_rewards: bool) -> Look:
    is_icy, is_start = level.slip_of(tile) > 0, tile.kind is Kind.START
    name, colour = ("ice", palette.ice) if is_icy else ("floor", palette.floor)
    look = Look("start" if is_start else name, "S" if is_start else "", colour, is_floor=True, is_icy=is_icy)
    if portal := next((other for other, its in level.tiles.items() if its.to == symbol), None):
        name = "start" if is_start else f"end of {portal}"
        return replace(look, name=name, glyph=look.glyph or symbol, draw=stamps.corners, trim=colour_of(level, portal))
    if tile.push:
        return replace(
            look, name="current", glyph=CURRENTS[tile.push], colour=COLOURS["blue"], draw=stamps.ripples, wash=WASH
        )
    if is_start or symbol == "." or (len(level.tiles) > MOST_TOLD_APART and not tile.name):
        return look
    gain = 0 if hides_rewards else level.reward_of(tile) - level.step
    if is_icy and not gain:
        return replace(look, glyph=symbol, colour=COLOURS["cyan"], wash=WASH)
    colour = COLOURS["brown" if gain < 0 else "purple" if gain > 0 else "grey"]
    name = "worse floor" if gain < 0 else "better floor" if gain > 0 else "floor"
    return replace(look, name=name, glyph=symbol, colour=colour, draw=stamps.speckles, wash=WASH)


def paper_of(look: Look, palette: Palette) -> int:
    """What a goal or a thing stands on is dark in any theme, since they are bright."""
    return palette.lawn if look.is_goal else DARK.floor if look.is_thing else look.colour


@lru_cache(maxsize=1024)
def stamp_of(look: Look, zoom: Zoom, palette: Palette, joins: int, is_flat: bool) -> Pixels:
    """One cell's pixels. They are CLEAR wherever the colour of its value shows."""
    paper = CLEAR if look.is_floor else paper_of(look, palette)
    stamp = np.full((zoom.depth, zoom.width), paper, dtype=np.uint32)
    if is_flat or zoom.height < 2:
        return stamp
    width, depth = zoom.inner
    if look.is_region:
        width, depth = zoom.width if joins & RIGHT else width, zoom.depth if joins & BELOW else depth
    if look.draw:
        look.draw(stamp[:depth, :width], look.trim or look.colour, palette, joins)
    if look.is_icy and zoom.is_airy:
        stamps.glint(stamp[:depth, :width])
    stamp[depth:] = stamp[:, width:] = palette.background
    if zoom.gutter and not joins & CORNER:
        stamp[-1, -1] = palette.background
    return stamp
