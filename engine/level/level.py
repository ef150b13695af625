"""A level: the grid and its rules, as a frozen value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

import numpy as np

from engine.actions import DROP_OFF, KING_MOVES, PICK_UP, STAY, Action
from engine.arrays import Ints
from engine.errors import InputError

Cell = tuple[int, int]

MAX_SIDE = 1024


def place(cell: Cell) -> str:
    """As users type and read it."""
    return f"{cell[0]},{cell[1]}"


class Kind(StrEnum):
    FLOOR = "floor"
    WALL = "wall"
    START = "start"
    GOAL = "goal"
    HOLE = "hole"
    CLIFF = "cliff"
    COIN = "coin"
    KEY = "key"
    DOOR = "door"
    MONSTER = "monster"
    PORTAL = "portal"
    STAND = "stand"


DEFAULT_REWARDS = {Kind.GOAL: 10.0, Kind.HOLE: -100.0, Kind.CLIFF: -100.0, Kind.COIN: 5.0, Kind.MONSTER: -100.0}
AT_RANDOM = "random"  # a monster's walk
# In `Level.thin_walls`, the sides of a cell that have one.
RIGHT_SIDE, LOWER_SIDE = 1, 2
COLOURS = {
    "red": 0xD7413A,
    "orange": 0xF08A24,
    "yellow": 0xF2D43F,
    "lime": 0xA5D63C,
    "green": 0x2F9E44,
    "cyan": 0x7FDBF0,
    "blue": 0x3B7DE8,
    "purple": 0x9B5DE5,
    "pink": 0xF78FC2,
    "brown": 0x9A6232,
    "grey": 0x8A8F9C,
    "white": 0xF4F4F4,
    "black": 0x16181F,
}


@dataclass(frozen=True)
class Tile:
    """What a symbol means. `None` leaves the value to the kind or the level."""

    kind: Kind = Kind.FLOOR
    reward: float | None = None
    slip: float | None = None
    reward_sd: float = 0.0
    name: str = ""
    colour: str = ""  # one of COLOURS, or as in "#8a5a2b"
    key: str = "K"  # the symbol that opens a door
    to: str = ""  # the symbol that a portal leads to
    walk: str = AT_RANDOM  # or the direction in which a monster's patrol sets off
    push: str = ""  # the direction of a current
    until: int | None = None  # with `from_`, the moves of a run between which a wall stands
    from_: int | None = None

    @property
    def habits(self) -> list[str]:
        """In words, what it does besides paying and slipping."""
        doings = {
            f"opened by {self.key}": self.kind is Kind.DOOR,
            f"to {self.to}": self.to,
            "walks at random" if self.walk == AT_RANDOM else f"patrols {self.walk}": self.kind is Kind.MONSTER,
            f"pushes {self.push}": self.push,
            f"from move {self.from_ or 0:,}": self.from_,
            f"until move {self.until or 0:,}": self.until,
        }
        return [words for words, applies in doings.items() if applies]

    def stands_at(self, move: int) -> bool:
        """Whether this is a wall in an episode that begins after so many moves."""
        return self.kind is Kind.WALL and (self.from_ or 0) <= move and (self.until is None or move < self.until)

    def is_lifted_at(self, move: int) -> bool:
        return self.kind is Kind.WALL and not self.stands_at(move)


NATIVE_TILES: Mapping[str, Tile] = {
    ".": Tile(Kind.FLOOR),
    "#": Tile(Kind.WALL),
    "S": Tile(Kind.START),
    "G": Tile(Kind.GOAL),
    "H": Tile(Kind.HOLE),
    "C": Tile(Kind.CLIFF),
}
BUILT_IN = {tile.kind: symbol for symbol, tile in NATIVE_TILES.items()}
# A level has these only where its grid uses them and its [tiles] does not mention them.
THINGS: Mapping[str, Tile] = {"$": Tile(Kind.COIN), "K": Tile(Kind.KEY), "D": Tile(Kind.DOOR), "M": Tile(Kind.MONSTER)}


@dataclass(frozen=True)
class Level:
    """Rows of equal length with one symbol a cell; `tiles` defines every symbol in them."""

    grid: tuple[str, ...]
    tiles: Mapping[str, Tile] = field(default_factory=lambda: NATIVE_TILES)
    name: str = ""
    about: str = ""
    format: str = "native"
    gamma: float | None = None  # `World.gamma` settles the default, which depends on distances
    step: float = -1.0
    slip: float = 0.0
    moves: int = 4
    wind: tuple[int, ...] = ()
    gusts: bool = False
    wall_moves: bool = True
    pay: Literal["enter", "leave"] = "enter"
    bump: float | None = None
    stay: bool = False
    slip_to: Literal["sides", "others", "any", "stay"] = "sides"
    starts: Literal["marked", "anywhere"] = "marked"
    endless: bool = False
    last_coin: float | None = None
    delivery: float = 20.0
    mistake: float = -10.0
    thin_walls: tuple[str, ...] = ()  # rows with a digit for each cell, the sum of its walled sides; or none at all
    learner: Mapping[str, float | int | str] = field(default_factory=dict)
    stage: Mapping[str, Any] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def columns(self) -> int:
        return len(self.grid[0])

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        staying, serving = [STAY] if self.stay else [], [PICK_UP, DROP_OFF] if self.has_passenger else []
        return (*KING_MOVES[: self.moves], *staying, *serving)

    @cached_property
    def has_passenger(self) -> bool:
        return self.count(Kind.STAND) > 1

    @property
    def has_layers(self) -> bool:
        """Whether a state is more than the agent's cell."""
        return self.has_passenger or self.has(Kind.COIN, Kind.KEY, Kind.MONSTER)

    @property
    def can_be_won(self) -> bool:
        return self.has(Kind.GOAL) or self.has_passenger or (self.last_coin is not None and self.has(Kind.COIN))

    @cached_property
    def wall_changes(self) -> tuple[int, ...]:
        """The moves of a run after which a wall comes or goes, in order."""
        return tuple(sorted({move for tile in self.tiles_used for move in (tile.until, tile.from_) if move}))

    def has(self, *kinds: Kind) -> bool:
        return any(tile.kind in kinds for tile in self.tiles_used)

    def count(self, kind: Kind) -> int:
        """Of cells. Floor is not counted, since a matrix of rewards has a thousand sorts."""
        return sum(count for symbol, count in self._counts.items() if self.tiles[symbol].kind is kind)

    @cached_property
    def _counts(self) -> dict[str, int]:
        text = "".join(self.grid)
        return {symbol: text.count(symbol) for symbol in self.symbols_used if self.tiles[symbol].kind is not Kind.FLOOR}

    @property
    def has_diagonals(self) -> bool:
        return any(action.is_diagonal for action in self.actions)

    @cached_property
    def symbols_used(self) -> list[str]:
        text = "".join(self.grid)
        return [symbol for symbol in self.tiles if symbol in text]

    @property
    def tiles_used(self) -> list[Tile]:
        return [self.tiles[symbol] for symbol in self.symbols_used]

    @cached_property
    def wall_share(self) -> float:
        return self.count(Kind.WALL) / (self.rows * self.columns)

    @property
    def codes(self) -> Ints:
        """Each cell's symbol as a number, by row and column."""
        return np.frombuffer("".join(self.grid).encode("utf-32-le"), dtype="<u4").reshape(self.rows, self.columns)

    @property
    def walled_sides(self) -> Ints:
        """`thin_walls` as numbers, by row and column."""
        digits = "".join(self.thin_walls) or "0" * self.rows * self.columns
        return np.frombuffer(digits.encode(), dtype=np.uint8).reshape(self.rows, self.columns) - ord("0")

    def cells_of(self, *symbols: str) -> list[Cell]:
        """In reading order."""
        return [(row, column) for row, column in np.argwhere(np.isin(self.codes, list(map(ord, symbols)))).tolist()]

    def symbol_of(self, kind: Kind) -> str:
        """The built-in symbol of a kind, unless the level has given that another kind and has one of its own."""
        built_in = BUILT_IN[kind]
        return next((symbol for symbol in (built_in, *self.tiles) if self.tiles[symbol].kind is kind), built_in)

    def symbol_at(self, cell: Cell) -> str:
        return self.grid[cell[0]][cell[1]]

    def tile_at(self, cell: Cell) -> Tile:
        return self.tiles[self.symbol_at(cell)]

    def reward_of(self, tile: Tile, hole_reward: float | None = None) -> float:
        """`hole_reward` takes the place of a hole's default."""
        if tile.reward is not None:
            return tile.reward
        return hole_reward if hole_reward and tile.kind is Kind.HOLE else DEFAULT_REWARDS.get(tile.kind, self.step)

    def slip_of(self, tile: Tile) -> float:
        return self.slip if tile.slip is None else tile.slip


def thin_walls_of(sides: Ints) -> tuple[str, ...]:
    """The reverse of `Level.walled_sides`. The edge of the grid needs none."""
    inner = sides.astype(np.uint8)
    inner[:, -1] &= LOWER_SIDE
    inner[-1] &= RIGHT_SIDE
    return tuple(row.tobytes().decode() for row in inner + ord("0")) if inner.any() else ()


def check_size(rows: int, columns: int) -> None:
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE and rows * columns > 1):
        raise InputError(f"a level cannot be {rows} × {columns}; choose from 1 × 2 to {MAX_SIDE} × {MAX_SIDE}")
