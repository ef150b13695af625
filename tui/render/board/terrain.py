"""How each kind of tile looks."""

from engine.level.level import Kind, Tile
from engine.wording import fitted
from tui.render.board.layer import BoardLayer
from tui.render.board.zoom import Detail, Zoom
from tui.render.colour import BLACK, mix
from tui.render.lines import BOLD
from tui.render.palette import DARK, Palette
from tui.render.surface import CHARACTER, Pixels, Surface

EMBLEMS = {Kind.GOAL: "★", Kind.HOLE: "○", Kind.CLIFF: "▒", Kind.WALL: "█"}
ICE, WIND = "≈", "╎"


def colours_of(kind: Kind, palette: Palette) -> tuple[int, int]:
    """Ink and paper."""
    return {
        Kind.WALL: (palette.wall, palette.wall),
        Kind.GOAL: (BLACK, palette.goal),
        Kind.HOLE: (DARK.bad, palette.hole),
        Kind.CLIFF: (mix(palette.cliff, DARK.bad, 0.3), palette.cliff),
    }.get(kind, (palette.muted, palette.floor))


def reward_label(layer: BoardLayer, tile: Tile, width: int) -> str:
    reward = layer.reward_of(tile)
    text = fitted(float(f"{reward:.3g}"), width - (reward > 0))
    text = ("+" if reward > 0 else "") + (text.rstrip("0").rstrip(".") if "." in text and text[-1].isdigit() else text)
    noisy = f"{text}±{tile.reward_sd:g}"
    return noisy if tile.reward_sd and len(noisy) <= width else text


def stamp(layer: BoardLayer, symbol: str, zoom: Zoom, palette: Palette, hides_rewards: bool) -> Pixels:
    """One cell of this symbol, before any values are put on it."""
    tile = layer.level.tiles[symbol]
    ink, paper = colours_of(tile.kind, palette)
    cell, (x, y) = Surface.blank(zoom.width, zoom.height, ink, paper), zoom.centre
    if tile.kind in (Kind.WALL, Kind.CLIFF):
        cell.cells[..., CHARACTER] = ord(EMBLEMS[tile.kind])
    elif tile.kind in EMBLEMS:
        cell.write(x, y, EMBLEMS[tile.kind], ink, flags=BOLD)
    if tile.kind in (Kind.GOAL, Kind.HOLE, Kind.CLIFF) and zoom.detail > Detail.ARROW and not hides_rewards:
        slot = zoom.value_slot()
        label = reward_label(layer, tile, slot.width)
        if zoom.height == 1:
            cell.write(0, 0, f"{EMBLEMS[tile.kind]}{label}".center(zoom.width, cell.lines()[0][0].text[0]), ink)
        else:
            row = y if tile.kind is Kind.CLIFF else slot.y
            cell.write(
                max(0, x - (len(label) - 1) // 2), row, label, DARK.bad if tile.kind is Kind.CLIFF else ink, flags=BOLD
            )
    return cell.cells


def corner_note(layer: BoardLayer, symbol: str, room: int, hides_rewards: bool) -> str:
    """What sets a tile that the agent can stand on apart from plain floor."""
    tile = layer.level.tiles[symbol]
    own = "S" if tile.kind is Kind.START else "" if symbol == "." else EMBLEMS.get(tile.kind, symbol)
    pays = tile.reward is not None or tile.kind in EMBLEMS
    label = reward_label(layer, tile, room - 1) if pays and room > 3 and not hides_rewards else ""
    return own + label
