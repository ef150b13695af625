"""The forms that results are printed in: sentences, tables, boards and JSON."""

import json
import shutil
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats
from engine.errors import printable
from engine.level.level import LOWER_SIDE, RIGHT_SIDE, Kind, Level, Tile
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
OWN_LETTERS = " GHCS"  # which no other tile may pass for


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


def board_lines(world: World, layer: int, values: Floats, known: Bools, best: Bools | None) -> list[str]:
    """The arrows, unless `best` is `None`, and the values, each if it fits the page."""
    states = world.states_in(layer)
    arrows = [] if best is None else _arrow_lines(world, layer, known[states], best[states])
    numbers = _value_lines(world, layer, values[states], known[states])
    if not arrows and not numbers:
        size = f"{world.level.rows} × {world.level.columns}"
        return [wrapped(f"The board, {size}, is too large to print; --svg draws it and --csv lists it."), ""]
    which = f"Layer {layer} of 0 to {len(world.layers) - 1:,}: {world.layers.describe(layer)}. --layer N shows another."
    caption = [wrapped(which)] if len(world.layers) > 1 else []
    return [line for block in (caption, arrows, numbers) if block for line in (*block, "")]


def tile_lines(world: World) -> list[str]:
    """The level as it was understood: by kind, and with its own symbol for a floor that is not plain."""
    level = world.level
    if not (width := _cell_width(level, (2, 1))):
        return []
    shown = {symbol: _letter(symbol, tile).rjust(width) for symbol, tile in level.tiles.items()}
    shown |= {symbol: WALL * width for symbol, tile in level.tiles.items() if tile.kind is Kind.WALL}
    return [*_with_thin_walls(level, [[shown[symbol] for symbol in row] for row in world.symbols_in(0)]), ""]


def _letter(symbol: str, tile: Tile) -> str:
    if tile.kind in LETTERS and (tile.kind is not Kind.FLOOR or (tile == Tile() and not symbol.isalpha())):
        return LETTERS[tile.kind]
    return symbol if symbol.isascii() and symbol not in OWN_LETTERS else "~"


def _with_thin_walls(level: Level, cells: Sequence[Sequence[str]]) -> list[str]:
    if not level.thin_walls:
        return ["  " + "".join(row).rstrip() for row in cells]
    lines = []
    for row, sides in zip(cells, level.walled_sides.tolist(), strict=True):
        pairs = list(zip(row, sides, strict=True))
        lines.append("".join(text + ("│" if side & RIGHT_SIDE else " ") for text, side in pairs))
        if (level.walled_sides & LOWER_SIDE).any():
            lines.append("".join(("─" if side & LOWER_SIDE else " ") * len(text) + " " for text, side in pairs))
    return ["  " + line.rstrip() for line in (lines if lines[-1].strip() else lines[:-1])]


def _cell_width(level: Level, choices: Sequence[int]) -> int:
    fitting = (width for width in choices if 2 + level.columns * (width + bool(level.thin_walls)) <= page_width())
    return next(fitting, 0) if level.rows <= TALLEST else 0


def _arrow_lines(world: World, layer: int, known: Bools, best: Bools) -> list[str]:
    if not (width := _cell_width(world.level, (3, 2, 1) if world.level.rows <= TALLEST_WITH_VALUES else (2, 1))):
        return []
    states = np.arange(world.states)[world.states_in(layer)]
    sets = sets_of(best, world.actions, known).tolist()
    is_start = np.isin(states, world.starts) & (world.level.starts == "marked")
    rooms = np.where(is_start | (width < 3), 1, 2).tolist()
    arrows = [EXIT if ends else arrows_of(*tie) for *tie, ends in zip(sets, rooms, world.is_exit[states], strict=True)]
    cells = [
        f"{'S' if starts else ' '}{arrow}"[-min(width, 2) :] for arrow, starts in zip(arrows, is_start, strict=True)
    ]
    drawn = set(arrows) - {EXIT}
    ties = " ".join(sorted(drawn - {*(action.glyph for action in world.actions), UNVISITED}))
    key = [f"{action.glyph}  {action.name}" for action in world.actions if not action.is_move and action.glyph in drawn]
    key += [f"{ties}  best moves that tie"] if ties else []
    key += [f"{UNVISITED}  not visited"] if UNVISITED in drawn else []
    return _laid_out(world, layer, cells, width, min(2, width)) + ([f"  ({'; '.join(key)})"] if key else [])


def _value_lines(world: World, layer: int, values: Floats, known: Bools) -> list[str]:
    width = _cell_width(world.level, (NUMBER_WIDTH + 2, NUMBER_WIDTH + 1))
    if not width or world.level.rows > TALLEST_WITH_VALUES:
        return []
    cells = [
        fitted(value, NUMBER_WIDTH) if seen else UNVISITED for value, seen in zip(values.tolist(), known, strict=True)
    ]
    return _laid_out(world, layer, cells, width, NUMBER_WIDTH + 1)


def _laid_out(world: World, layer: int, texts: Sequence[str], width: int, right: int) -> list[str]:
    """With a text for each state of the layer, which ends `right` characters into its cell's `width`."""
    state_at, first = world.state_grid(layer), world.states_in(layer).start

    def cell(symbol: str, state: int) -> str:
        tile = world.level.tiles[symbol]
        if tile.kind is Kind.WALL:
            return WALL * width
        text = _letter(symbol, tile) if state == NO_STATE or world.is_exit[state] else texts[state - first]
        return text.rjust(right).ljust(width)

    rows = zip(world.symbols_in(layer), state_at.tolist(), strict=True)
    return _with_thin_walls(world.level, [list(map(cell, symbols, states)) for symbols, states in rows])


def say_json(document: Mapping[str, Any]) -> None:
    say(json.dumps(document, allow_nan=False, separators=(",", ":")))


def numbers(values: Floats | float | None) -> Any:
    """A number or nested lists of them, for strict JSON: an unbounded one is "inf" or "-inf", a missing one null."""
    floats = np.asarray(values, dtype=float)
    strict = floats.astype(object)
    strict[np.isnan(floats)], strict[floats == np.inf], strict[floats == -np.inf] = None, "inf", "-inf"
    return strict.tolist()


def grid(world: World, layer: int, by_state: NDArray[Any], entries: Callable[[Any], list[Any]] = numbers) -> Any:
    """`entries` turns some rows of `by_state` into JSON."""
    states = world.states_in(layer)
    own = entries(by_state[states])
    rows = world.state_grid(layer).tolist()
    return [[None if state == NO_STATE else own[state - states.start] for state in row] for row in rows]


def q_grid(world: World, layer: int, q: Floats) -> Any:
    return grid(world, layer, np.where(world.allowed, q, np.nan))


def layer_keys(world: World, layer: int) -> dict[str, Any]:
    """Which layer a document's grids are of."""
    return {"layer": layer, "layers": len(world.layers), "layer_description": world.layers.describe(layer)}
