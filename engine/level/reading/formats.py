"""The native format and other tools' formats, as rows of one table."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.level.level import NATIVE_TILES, THINGS, Kind, Tile
from engine.options import MAX_MAGNITUDE

FLOOR, WALL, START, GOAL, HOLE = Kind.FLOOR, Kind.WALL, Kind.START, Kind.GOAL, Kind.HOLE
NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")


@dataclass(frozen=True)
class Format:
    name: str
    symbols: Mapping[str, Kind]
    rules: Mapping[str, Any] = field(default_factory=dict)
    rewards: Mapping[Kind, float] = field(default_factory=dict)
    number_tile: Callable[[float], Tile] | None = None  # for a format in which any number is a cell
    single: str | None = None  # a symbol that may appear only once
    is_detected: bool = True  # by its alphabet alone
    allows_gaps: bool = False  # whether a space between cells that touch is floor, though not one of `symbols`
    note: str = ""  # what the legend adds to the list of symbols

    @property
    def has_numbers(self) -> bool:
        return self.number_tile is not None

    def plain(self, kind: Kind) -> Tile:
        return Tile(kind, self.rewards.get(kind))

    def tile_for(self, symbol: str) -> Tile | None:
        if symbol in self.symbols:
            return self.plain(self.symbols[symbol])
        if self.number_tile and len(symbol) <= 32 and NUMBER.fullmatch(symbol) and abs(float(symbol)) <= MAX_MAGNITUDE:
            return self.number_tile(float(symbol))
        return None

    def symbol_of(self, kind: Kind) -> str | None:
        return next((symbol for symbol, its_kind in self.symbols.items() if its_kind is kind), None)


NATIVE = Format(
    "native", {symbol: tile.kind for symbol, tile in {**NATIVE_TILES, **THINGS}.items()} | {" ": FLOOR, "X": WALL}
)
MOVINGAI = Format(
    "movingai", dict.fromkeys(".GS", FLOOR) | dict.fromkeys("@OTW", WALL), {"gamma": 1.0}, is_detected=False
)
FROZENLAKE = Format(
    "frozenlake",
    {"S": START, "F": FLOOR, "H": HOLE, "G": GOAL},
    {"slip": 2 / 3, "step": 0.0, "gamma": 0.99},
    {GOAL: 1.0, HOLE: 0.0},
)
DIGITS = Format(
    "digits",
    {"0": FLOOR, "1": WALL, "2": START, "3": GOAL, "4": HOLE},
    note="to swap 0 and 1, use --tile 0=wall --tile 1=floor",
)
CS188 = Format(
    "cs188",
    {"_": FLOOR, "#": WALL, "S": START},
    {"slip": 0.2, "step": 0.0, "gamma": 0.9, "pay": "leave"},
    number_tile=lambda reward: Tile(HOLE if reward < 0 else GOAL, reward),
    note="a number is an exit that pays that much",
)
REWARDS = Format(
    "rewards",
    # JSON writes None as null, and NumPy as nan.
    dict.fromkeys(("#", "X", "None", "null", "nan", "NaN"), WALL) | {"S": START, "G": GOAL, "H": HOLE},
    number_tile=lambda reward: Tile(FLOOR, reward),
    is_detected=False,
    note="a number is the reward for entering its cell",
)
FORMATS: Mapping[str, Format] = {
    row.name: row
    for row in (
        NATIVE,
        FROZENLAKE,
        Format("cs50", {"#": WALL, " ": FLOOR, "A": START, "B": GOAL}),
        Format("pacman", {"%": WALL, " ": FLOOR, "P": START, ".": GOAL}, single="."),
        Format("simple-rl", {"w": WALL, "-": FLOOR, "a": START, "g": GOAL}, allows_gaps=True),
        DIGITS,
        CS188,
        REWARDS,
        MOVINGAI,
    )
}
