"""What a level lacks, and which of its rules make no sense together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.errors import InputError
from engine.level.level import Kind, Level, Tile

STARTING_GROUND = (Kind.FLOOR, Kind.START, Kind.STAND)  # where `starts = "anywhere"` may begin
LAYERED = (Kind.COIN, Kind.KEY, Kind.MONSTER, Kind.STAND)
KEYS_OF_ONE_KIND = {"key": Kind.DOOR, "to": Kind.PORTAL, "walk": Kind.MONSTER, "until": Kind.WALL, "from_": Kind.WALL}
NEVER_LEFT = (Kind.WALL, Kind.GOAL, Kind.HOLE, Kind.CLIFF, Kind.PORTAL)  # by a move, which a current could push
ENDLESS_GAMMA = "an endless level needs a gamma below 1, or its values have no bound; try 0.9"


class Contradiction(NamedTuple):
    keys: list[tuple[str, ...]]  # those of the front matter that take part
    message: str


def missing(level: Level) -> list[Kind]:
    """Which of a start and a goal the level needs. Any other ending will do for a goal."""
    has_start = level.has(*STARTING_GROUND) if level.starts == "anywhere" else level.has(Kind.START)
    has_ending = level.endless or level.can_be_won or level.has(Kind.HOLE)
    return [kind for kind, has in ((Kind.START, has_start), (Kind.GOAL, has_ending)) if not has]


def check_discount(level: Level, gamma: float) -> None:
    if level.endless and gamma == 1:
        raise InputError(ENDLESS_GAMMA)


def contradictions(level: Level) -> Iterator[Contradiction]:
    for symbol, tile in level.tiles.items():
        for message in _tile_faults(level, symbol, tile):
            yield Contradiction([("tiles", symbol)], message)
    if level.endless and 1 in (level.gamma, level.learner.get("gamma")):
        yield Contradiction([("endless",), ("gamma",), ("learner", "gamma")], ENDLESS_GAMMA)
    for kind in filter(level.has, LAYERED if level.pay == "leave" else ()):
        yield Contradiction([("pay",)], f'a {kind} needs pay = "enter"; set that, or remove the {kind}s')
    if level.wall_changes and not level.wall_moves:
        message = "with wall_moves = false, a wall with until or from would change the actions; set wall_moves = true"
        yield Contradiction([("wall_moves",)], message)
    for mark in filter(level.tiles.__contains__, "-|" if level.thin_walls else ""):
        yield Contradiction([("tiles", mark)], f"thin walls are drawn with {mark}, so give that tile another symbol")


def without_foreign_keys(tile: Tile) -> Tile:
    """Without those that only another kind has."""
    foreign = {name: getattr(Tile, name) for name, kind in KEYS_OF_ONE_KIND.items() if kind is not tile.kind}
    return replace(tile, push="" if tile.kind in NEVER_LEFT else tile.push, **foreign)


def _tile_faults(level: Level, symbol: str, tile: Tile) -> Iterator[str]:
    for name, kind in KEYS_OF_ONE_KIND.items():
        if tile.kind is not kind and getattr(tile, name) != getattr(Tile, name):
            yield f'{name.removesuffix("_")} is for a {kind}, but {symbol} is a {tile.kind}; give it kind = "{kind}"'
    if tile.push and tile.kind in NEVER_LEFT:
        yield f"push moves the agent as it walks off a tile, and it never walks off a {tile.kind}; remove it"
    if tile.until is not None and tile.until <= (tile.from_ or 0):
        yield f"the wall {symbol} would never stand; make until later than {tile.from_ or 0}"
    if tile.kind is Kind.PORTAL and symbol in level.symbols_used:
        yield from _portal_faults(level, symbol, tile.to)


def _portal_faults(level: Level, portal: str, end: str) -> Iterator[str]:
    if not end:
        yield f'the portal {portal} leads nowhere; give it the symbol of its other end, as in to = "a"'
    elif (count := sum(row.count(end) for row in level.grid)) != 1:
        yield f"the portal {portal} leads to {end}, which is on {count or 'no'} cells; put {end} on exactly one"
    elif level.tiles[end].kind not in (Kind.FLOOR, Kind.START):
        yield f"the portal {portal} leads to {end}, which is a {level.tiles[end].kind}; it must be floor or a start"
