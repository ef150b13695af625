"""The forms that results are printed in: sentences, tables, boards and JSON."""

import json
import shutil
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import click
import numpy as np

from engine.arrays import Bools, Floats
from engine.errors import printable
from engine.level.level import Kind, Level, Tile
from engine.options import Value
from engine.wording import fitted, spelt
from engine.world.world import NO_STATE, World
from tui.cli.console import say
from tui.render.arrows import EXIT, UNVISITED, arrows_of, sets_of

WIDEST_TEXT = 100
TALLEST, TALLEST_WITH_VALUES = 60, 20
NUMBER_WIDTH = 5
WALL = "█"
LETTERS = {Kind.GOAL: "G", Kind.HOLE: "H", Kind.CLIFF: "C", Kind.START: "S", Kind.FLOOR: "."}


def page_width() -> int:
    return shutil.get_terminal_size((WIDEST_TEXT, 0)).columns


def heading(level: Level, what: str) -> str:
    read_as = f" ({level.format} format)" if level.format != "native" else ""
    return click.style(f"{printable(level.name) or 'Level'}{read_as}: {what}", bold=True)


def wrapped(sentence: str, label: str = "") -> str:
    width = max(40, min(WIDEST_TEXT, page_width()))
    indent = " " * len(label)
    return textwrap.fill(
        printable(sentence), width, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )


def settings_line(settings: Mapping[str, Value]) -> str:
    return wrapped(pairs({name.replace("_", "-"): value for name, value in settings.items() if name != "agent"}))


def pairs(values: Mapping[str, object]) -> str:
    return "  ".join(f"{name}={spelt(value)}" for name, value in values.items())


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first row is the header. The first column holds names, and the rest numbers, aligned on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]) for name, *numbers in rows]
    return [click.style(lines[0], bold=True), *lines[1:]]


def board_lines(world: World, values: Floats, known: Bools, best: Bools | None) -> list[str]:
    """The arrows, unless `best` is `None`, and the values, each if it fits the page."""
    arrows = [] if best is None else _arrow_lines(world, known, best)
    numbers = _value_lines(world, values, known)
    if not arrows and not numbers:
        size = f"{world.level.rows} × {world.level.columns}"
        return [wrapped(f"The board, {size}, is too large to print; --svg draws it and --csv lists it."), ""]
    return [line for block in (arrows, numbers) if block for line in (*block, "")]


def tile_lines(level: Level) -> list[str]:
    """The level as it was understood: by kind, and with its own symbol for a floor that is not plain."""
    if not (width := _cell_width(level, (2, 1))):
        return []
    kinds = {
        symbol: WALL * width if tile.kind is Kind.WALL else LETTERS[tile.kind] for symbol, tile in level.tiles.items()
    }
    special = {symbol for symbol, tile in level.tiles.items() if kinds[symbol] == "." and tile != Tile()}
    shown = kinds | {symbol: symbol if symbol.isascii() and symbol not in " GHCS" else "~" for symbol in special}
    return ["  " + "".join(shown[symbol].rjust(width) for symbol in row).rstrip() for row in level.grid] + [""]


def _cell_width(level: Level, choices: Sequence[int]) -> int:
    fitting = (width for width in choices if 2 + level.columns * width <= page_width())
    return next(fitting, 0) if level.rows <= TALLEST else 0


def _arrow_lines(world: World, known: Bools, best: Bools) -> list[str]:
    if not (width := _cell_width(world.level, (3, 2, 1) if world.level.rows <= TALLEST_WITH_VALUES else (2, 1))):
        return []
    sets, is_start = sets_of(best, known).tolist(), np.isin(np.arange(world.states), world.starts)
    rooms = np.where(is_start | (width < 3), 1, 2).tolist()
    arrows = [EXIT if ends else arrows_of(*tie) for *tie, ends in zip(sets, rooms, world.is_exit, strict=True)]
    cells = [
        f"{'S' if starts else ' '}{arrow}"[-min(width, 2) :] for arrow, starts in zip(arrows, is_start, strict=True)
    ]
    drawn = set(arrows) - {EXIT}
    ties = " ".join(sorted(drawn - {*(action.glyph for action in world.actions), UNVISITED}))
    key = [f"{ties}  best moves that tie"] if ties else []
    key += [f"{UNVISITED}  not visited"] if UNVISITED in drawn else []
    return _laid_out(world, cells, width, min(2, width)) + ([f"  ({'; '.join(key)})"] if key else [])


def _value_lines(world: World, values: Floats, known: Bools) -> list[str]:
    width = _cell_width(world.level, (NUMBER_WIDTH + 2, NUMBER_WIDTH + 1))
    if not width or world.level.rows > TALLEST_WITH_VALUES:
        return []
    cells = [
        fitted(value, NUMBER_WIDTH) if seen else UNVISITED for value, seen in zip(values.tolist(), known, strict=True)
    ]
    return _laid_out(world, cells, width, NUMBER_WIDTH + 1)


def _laid_out(world: World, by_state: Sequence[str], width: int, right: int) -> list[str]:
    """Each cell's text ends `right` characters into its `width`."""

    def cell(row: int, column: int) -> str:
        state, kind = world.state_at[row, column], world.level.tile_at((row, column)).kind
        if kind is Kind.WALL:
            return WALL * width
        text = LETTERS[kind] if state == NO_STATE or world.is_exit[state] else by_state[state]
        return text.rjust(right).ljust(width)

    columns = range(world.level.columns)
    return ["  " + "".join(cell(row, column) for column in columns).rstrip() for row in range(world.level.rows)]


def say_json(document: Mapping[str, Any]) -> None:
    say(json.dumps(document, allow_nan=False, separators=(",", ":")))


def numbers(values: Floats | float | None) -> Any:
    """A number or nested lists of them, for strict JSON: an unbounded one is "inf" or "-inf", a missing one null."""
    floats = np.asarray(values, dtype=float)
    strict = floats.astype(object)
    strict[np.isnan(floats)], strict[floats == np.inf], strict[floats == -np.inf] = None, "inf", "-inf"
    return strict.tolist()


def grid(world: World, by_state: Sequence[Any]) -> list[list[Any]]:
    padded = [*by_state, None]  # which is where NO_STATE points
    return [[padded[state] for state in row] for row in world.state_at.tolist()]


def q_grid(world: World, q: Floats) -> list[list[Any]]:
    return grid(world, numbers(np.where(world.allowed, q, np.nan)))
