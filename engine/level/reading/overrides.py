"""Changes to a level that come from outside its file: the command line, a sweep, the editor."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import InputError, suggestion
from engine.level.level import Cell, Kind, Level, Tile
from engine.level.reading.formats import NATIVE
from engine.level.reading.front_matter import Key
from engine.level.reading.lines import shown
from engine.level.reading.rules import Setting, settings_of
from engine.level.reading.tile_set import TileSet
from engine.level.reading.whole import apply, check_playable, check_wind

_TILE_KEY = re.compile(r"""tiles\.(?:"(.+)"|'(.+)'|(.[^.]*))(?:\.([^.]*))?""")


@dataclass(frozen=True)
class Overrides:
    """The raw text of `--set KEY=VALUE`, `--format`, `--tile SYMBOL=KIND`, `--start`, `--goal` and `--hole`.

    Each of the last three is a cell, `R,C`, or several with semicolons between them.
    """

    sets: tuple[str, ...] = ()
    format: str | None = None
    tiles: tuple[str, ...] = ()
    start: str | None = None
    goal: str | None = None
    hole: str | None = None


def joined_cells(cells: Sequence[str]) -> str | None:
    return ";".join(cells) if cells else None


def each_cell(cells: str | None) -> list[str]:
    return [] if cells is None else cells.split(";")


def settings_from(overrides: Overrides) -> list[Setting]:
    settings = [] if overrides.format is None else _settings(("format",), overrides.format, "--format: ")
    for tile in overrides.tiles:
        symbol, _, kind = tile.rpartition("=")
        if not symbol:
            raise InputError(f"--tile {shown(tile)}: write SYMBOL=KIND, as in --tile x=wall")
        settings += _settings(("tiles", symbol.strip() or symbol, "kind"), kind.strip(), f"--tile {shown(tile)}: ")
    for change in overrides.sets:
        if not (match := re.fullmatch(r"""(tiles\.["']?=[^=]*|[^=]+)=(.*)""", change, re.DOTALL)):
            raise InputError(f"--set {shown(change)}: write KEY=VALUE, as in --set slip=0.1")
        settings += _typed(match[1], match[2], f"--set {shown(change)}: ")
    return settings


def with_rule(level: Level, key: str, value_text: str) -> Level:
    """The level with one checked change, such as `slip`, `tiles.G.reward` or `learner.alpha`.

    Setting the `kind` of a new symbol defines it.
    """
    settings = _typed(key, value_text, "")
    for setting in settings:
        match setting.key:
            case ("format",):
                raise InputError("the format is settled when a level is read; use --format")
            case ("tiles", symbol) if symbol not in level.tiles and "kind" not in setting.value:
                raise InputError(f"this level has no tile {symbol}; {suggestion(symbol, level.tiles)}")
            case ("tiles", symbol, name):
                tile = replace(level.tiles.get(symbol, Tile(Kind.FLOOR)), **{name: setting.value})
                level = replace(level, tiles={**level.tiles, symbol: tile})
            case _:
                level = apply(level, setting)
    check_wind(level, settings)
    if any(setting.key[-1] == "kind" for setting in settings):
        check_playable(level, NATIVE)
    return level


def _typed(key_text: str, value_text: str, origin: str) -> list[Setting]:
    key = _key(key_text.strip())
    if key[0] == "stage":
        raise InputError(f"{origin}a stage can only be changed in its file")
    return _settings(key, _value(key, value_text.strip()), origin)


def _settings(key: Key, value: Any, origin: str) -> list[Setting]:
    for name in reversed(key):
        value = {name: value}
    return settings_of(value, lambda _, message: InputError(origin + message))


def _key(text: str) -> Key:
    if match := _TILE_KEY.fullmatch(text):
        return ("tiles", *(part for part in match.groups() if part is not None))
    text = text.replace("-", "_")
    return tuple(text.split(".", 1)) if text.startswith(("learner.", "stage.")) else (text,)


def _value(key: Key, text: str) -> Any:
    """A value as TOML reads it, but as lenient as a command line needs: bare words, `.5`, `0,1,0` for the wind."""
    if key in (("name",), ("about",)):
        return text
    if key == ("wind",):
        text = "[]" if text.lower() == "none" else f"[{', '.join(re.findall(r'[^][,; ]+', text))}]"
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for read in (lambda: tomllib.loads(f"value = {text}")["value"], lambda: float(text)):
        try:
            return read()
        except (ValueError, RecursionError):
            continue
    return text


def place(grid: Sequence[str], tile_set: TileSet, overrides: Overrides) -> tuple[str, ...]:
    """`--start` and `--goal` move the starts and the goals, and `--hole` adds holes."""
    given = {Kind.START: overrides.start, Kind.GOAL: overrides.goal, Kind.HOLE: overrides.hole}
    wanted = {kind: text for kind, text in given.items() if text is not None}
    if not wanted:
        return tuple(grid)
    floor, moved = tile_set.symbol_of(Kind.FLOOR), wanted.keys() - {Kind.HOLE}
    cleared = {ord(symbol): floor for symbol, tile in tile_set.tiles.items() if tile.kind in moved}
    rows = [row.translate(cleared) for row in grid]
    for kind, texts in wanted.items():
        cells = [_cell(f"--{kind}", text, len(rows), len(rows[0])) for text in each_cell(texts)]
        symbols = tile_set.symbols_as(kind, {grid[row][column] for row, column in cells})
        for row, column in cells:
            if (taken := tile_set.tiles[rows[row][column]].kind) not in (Kind.FLOOR, kind):
                raise InputError(f"--{kind} {row},{column} is on a {taken}; choose a floor cell, as row,column from 0")
            rows[row] = rows[row][:column] + symbols[grid[row][column]] + rows[row][column + 1 :]
    return tuple(rows)


def _cell(option: str, text: str, rows: int, columns: int) -> Cell:
    match = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*", text)
    if not match:
        raise InputError(f"{option} {shown(text)}: write row,column, counted from 0, as in {option} 0,3")
    row, column = int(match[1]), int(match[2])
    if not (0 <= row < rows and 0 <= column < columns):
        raise InputError(f"{option} {row},{column} is outside the grid; choose from 0,0 to {rows - 1},{columns - 1}")
    return row, column
