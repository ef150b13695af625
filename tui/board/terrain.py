"""How each kind of tile looks."""

from functools import lru_cache

import numpy as np

from engine.level import Kind, Tile
from engine.wording import fitted
from engine.world import Ints, World
from tui.board.zoom import Detail, Zoom
from tui.colour import BLACK, mix
from tui.draw.lines import BOLD
from tui.draw.surface import CHARACTER, Pixels, Surface, codes_of
from tui.palette import DARK, Palette

EMBLEMS = {Kind.GOAL: "★", Kind.HOLE: "○", Kind.CLIFF: "▒", Kind.WALL: "█"}
ICE, WIND = "≈", "╎"


@lru_cache(maxsize=4)
def symbol_grid(world: World) -> tuple[list[str], Ints]:
    """The level's symbols, and each cell's place among them."""
    level, symbols = world.level, sorted(world.level.tiles)
    index = np.searchsorted(codes_of("".join(symbols)), codes_of("".join(level.grid)))
    return symbols, index.astype(np.int32).reshape(level.rows, level.columns)


def colours_of(kind: Kind, palette: Palette) -> tuple[int, int]:
    """Ink and paper."""
    return {
        Kind.WALL: (palette.wall, palette.wall),
        Kind.GOAL: (BLACK, palette.goal),
        Kind.HOLE: (DARK.bad, palette.hole),
        Kind.CLIFF: (mix(palette.cliff, DARK.bad, 0.3), palette.cliff),
    }.get(kind, (palette.muted, palette.floor))


def reward_label(world: World, tile: Tile, width: int) -> str:
    reward = world.reward_of(tile)
    text = fitted(float(f"{reward:.3g}"), width - (reward > 0))
    text = "+" * (reward > 0) + (text.rstrip("0").rstrip(".") if "." in text and text[-1].isdigit() else text)
    noisy = f"{text}±{tile.reward_sd:g}"
    return noisy if tile.reward_sd and len(noisy) <= width else text


def stamp(world: World, symbol: str, zoom: Zoom, palette: Palette, hides_rewards: bool) -> Pixels:
    """One cell of this symbol, before any values are put on it."""
    tile = world.level.tiles[symbol]
    ink, paper = colours_of(tile.kind, palette)
    cell, (x, y) = Surface.blank(zoom.width, zoom.height, ink, paper), zoom.centre
    if tile.kind in (Kind.WALL, Kind.CLIFF):
        cell.cells[..., CHARACTER] = ord(EMBLEMS[tile.kind])
    elif tile.kind in EMBLEMS:
        cell.write(x, y, EMBLEMS[tile.kind], ink, flags=BOLD)
    if tile.kind in (Kind.GOAL, Kind.HOLE, Kind.CLIFF) and zoom.detail > Detail.ARROW and not hides_rewards:
        slot = zoom.value_slot()
        label = reward_label(world, tile, slot.width)
        if zoom.height == 1:
            cell.write(0, 0, f"{EMBLEMS[tile.kind]}{label}".center(zoom.width, cell.lines()[0][0].text[0]), ink)
        else:
            row = y if tile.kind is Kind.CLIFF else slot.y
            cell.write(
                max(0, x - (len(label) - 1) // 2), row, label, DARK.bad if tile.kind is Kind.CLIFF else ink, flags=BOLD
            )
    return cell.cells


def corner_note(world: World, symbol: str, room: int, hides_rewards: bool) -> str:
    """What sets a tile that the agent can stand on apart from plain floor."""
    tile = world.level.tiles[symbol]
    own = "S" if tile.kind is Kind.START else "" if symbol == "." else EMBLEMS.get(tile.kind, symbol)
    pays = tile.reward is not None or tile.kind in EMBLEMS
    label = reward_label(world, tile, room - 1) if pays and room > 3 and not hides_rewards else ""
    return own + label
