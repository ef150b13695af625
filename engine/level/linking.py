"""Joining a portal to its far end, or a door to its key, in a level under edit."""

from dataclasses import replace
from string import ascii_letters

from engine.errors import InputError
from engine.level.editing import painted
from engine.level.level import Cell, Kind, Level, Tile
from engine.level.reading.formats import NATIVE

LINKED_TO = {Kind.PORTAL: (Kind.FLOOR, Kind.START), Kind.DOOR: (Kind.KEY,)}


def linked(level: Level, source: Cell, target: Cell) -> Level:
    """Only these two cells change. One that shares its symbol with others is given a symbol of its own."""
    tile = level.tile_at(source)
    if level.tile_at(target).kind not in LINKED_TO[tile.kind]:
        wanted = "a floor cell or a start" if tile.kind is Kind.PORTAL else "a key"
        raise InputError(f"Choose {wanted} for the {tile.kind}, or press Esc.")
    level, end = _with_own_tile(level, target, level.tile_at(target))
    level, _ = _with_own_tile(
        level, source, replace(tile, to=end) if tile.kind is Kind.PORTAL else replace(tile, key=end)
    )
    return level


def _with_own_tile(level: Level, cell: Cell, tile: Tile) -> tuple[Level, str]:
    symbol = level.symbol_at(cell)
    if symbol == level.symbol_of(Kind.FLOOR) or len(level.cells_of(symbol)) > 1:
        # A lower-case letter for the place that is arrived at, and a capital for a door or a portal.
        letters = sorted(ascii_letters, key=lambda letter: letter.isupper() != (tile.kind in LINKED_TO))
        symbol = spare_symbol(level, "".join(letter for letter in letters if letter.upper() not in NATIVE.symbols))
    return painted(replace(level, tiles={**level.tiles, symbol: tile}), [cell], symbol), symbol


def spare_symbol(level: Level, choices: str) -> str:
    """The first that the level has not defined."""
    for symbol in choices:
        if symbol not in level.tiles:
            return symbol
    raise InputError("This level has no letter to spare. Remove a tile from its file.")
