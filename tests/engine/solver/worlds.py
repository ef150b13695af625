"""Small worlds for tests, built without the level reader."""

from engine.level.level import NATIVE_TILES, THINGS, Kind, Level, Tile
from engine.world.building import build_world

UP, RIGHT, DOWN, LEFT, UP_RIGHT, DOWN_RIGHT, DOWN_LEFT, UP_LEFT = range(8)


def world_of(grid, goal=None, hole=None, tiles=None, **rules):
    """Rows are separated by `/`. A number in `tiles` is a floor with that reward."""
    tiles = {symbol: tile if isinstance(tile, Tile) else Tile(reward=tile) for symbol, tile in (tiles or {}).items()}
    endings = {"G": Tile(Kind.GOAL, goal), "H": Tile(Kind.HOLE, hole), "1": Tile(Kind.GOAL, 1), "F": Tile()}
    return build_world(Level(tuple(grid.split("/")), {**NATIVE_TILES, **THINGS, **endings, **tiles}, **rules))


def lake(grid, **rules):
    return world_of(grid, **{"goal": 1, "hole": 0, "step": 0, "slip": 2 / 3, "gamma": 0.99} | rules)


WINDY = "........../" * 3 + "S......G.." + "/.........." * 3
WIND = {"gamma": 1, "goal": -1, "wind": (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)}
BERKELEY = {"gamma": 0.9, "step": 0, "slip": 0.2, "pay": "leave"}
OPEN_20 = "/".join(["." * 19 + "G", "." * 19 + "H", *["." * 20] * 16, ".#" + "." * 18, "S" + "." * 19])

CLASSICS = {
    "cliff": world_of("............/" * 3 + "SCCCCCCCCCCG", goal=-1, gamma=1),
    "windy": world_of(WINDY, **WIND),
    "windy-king": world_of(WINDY, **WIND, moves=8),
    "windy-gusts": world_of(WINDY, **WIND, moves=8, gusts=True),
    "dyna-maze": world_of(".......#G/..#....#./S.#....#./..#....../.....#.../.........", 1, gamma=0.95, step=0),
    "four-by-three": world_of("...G/.#.H/S...", 1, -1, gamma=1, step=-0.04, slip=0.2, pay="leave"),
    "discount": world_of("...../.#.../.#1#G/S..../HHHHH", 10, -10, **BERKELEY),
    "bridge": world_of("#HHHHH#/1S....G/#HHHHH#", 10, -100, **BERKELEY),
    "frozen-lake": lake("SFFF/FHFH/FFFH/HFFG"),
    "frozen-lake-8": lake("SFFFFFFF/FFFFFFFF/FFFHFFFF/FFFFFHFF/FFFHFFFF/FHHFFFHF/FHFFHFHF/FFFHFFFG"),
    "open-20": world_of(OPEN_20, 1, -1, gamma=0.9, step=-0.05, pay="leave", wall_moves=False),
}
