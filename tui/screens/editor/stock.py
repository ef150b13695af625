"""The brushes that every level is offered besides its own tiles. A tile joins the level when it is first painted."""

from dataclasses import replace

from engine.level.level import LOWER_SIDE, NATIVE_TILES, RIGHT_SIDE, THINGS, Kind, Level, Tile

STOCK = {
    **THINGS,
    "W": Tile(Kind.MONSTER, name="patrol", walk="right"),
    "O": Tile(Kind.PORTAL),
    "T": Tile(Kind.STAND),
    ">": Tile(name="current", push="right"),
    "%": Tile(Kind.WALL, name="timed wall", until=1000),
}
# These are no tiles, and no tile can have a symbol of two characters.
THIN_WALLS = {" ┃": RIGHT_SIDE, "▁▁": LOWER_SIDE}
THIN_WALL_NAMES = {RIGHT_SIDE: "wall to the right", LOWER_SIDE: "wall below"}


def brushes_of(level: Level) -> dict[str, Tile]:
    """The built-in tiles, the level's own, and the stock. Painting with one never moves it in the list."""
    own = {
        symbol: tile for symbol, tile in level.tiles.items() if symbol not in STOCK or tile.kind != STOCK[symbol].kind
    }
    stock = {symbol: level.tiles.get(symbol, tile) for symbol, tile in STOCK.items() if symbol not in own}
    return {**NATIVE_TILES, **own, **stock}


def with_brush(level: Level, symbol: str) -> Level:
    return level if symbol in level.tiles else replace(level, tiles={**level.tiles, symbol: STOCK[symbol]})
