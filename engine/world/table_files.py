"""Reading a table or a policy: a NumPy file or array, the CSV that `--csv` writes, or a grid of arrows."""

import csv
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import InputError, printable
from engine.level.level import place
from engine.options import MAX_MAGNITUDE, Given, parse_option
from engine.world.given_table import GivenTable
from engine.world.numbering import LAKE_ACTIONS, TAXI_ACTIONS, action_numbers, observed_states, taxi_states
from engine.world.world import NO_STATE, World

TAKE_TABLES = ("q0", "follow")
ARROWS = dict(zip("^>v<", "↑→↓←", strict=True))
NUMPY_START, CSV_START = b"\x93NUMPY", "row,column,"
GYMNASIUM_TAXI_STATES = 500


def with_tables(world: World, options: Mapping[str, object]) -> dict[str, object]:
    """The options with each file or array read, and without `actions`, which only says how to read them."""
    read = {name: value for name, value in options.items() if name != "actions"}
    order = options.get("actions")
    names = order.split(",") if isinstance(order, str) else order
    wanted = [name for name in TAKE_TABLES if _is_a_table(name, read.get(name))]
    if names is not None and not wanted:
        raise InputError("--actions gives the order of a loaded table's columns; name the table with --q0 or --follow")
    return read | {name: _read(world, name, read[name], names) for name in wanted}  # type: ignore[arg-type]


def _is_a_table(option: str, given: object) -> bool:
    if isinstance(given, np.ndarray | list | os.PathLike):
        return not isinstance(given, np.ndarray) or given.ndim > 0
    if not isinstance(given, str) or isinstance(given, Given):
        return False
    try:
        parse_option(option, given)
    except InputError:
        return os.path.lexists(given) or Path(given).suffix[1:].isalpha()
    return False


def _read(world: World, option: str, given: Any, actions: Sequence[str] | None) -> GivenTable:
    is_file = isinstance(given, str | os.PathLike)
    name = os.fspath(given) if is_file else "given"
    try:
        content = _content(Path(name)) if is_file else _as_numbers(given)
        if isinstance(content, str) and actions is not None:
            raise InputError("this file names its actions itself; leave out --actions")
        if isinstance(content, str) and not content.startswith(CSV_START):
            numbers, is_policy = _from_arrows(world, content), True
        elif isinstance(content, str):
            numbers, is_policy = _from_csv(world, content), False
        else:
            numbers, is_policy = _from_array(world, content, actions)
        if is_policy and option == "q0":
            raise InputError("this is a policy, with no values to start from; evaluate it with --follow")
        if not is_policy:
            numbers = _checked(world, numbers)
        if not is_policy and option == "follow":
            numbers = np.eye(world.action_count)[np.where(world.allowed, numbers, -np.inf).argmax(axis=1)]
    except InputError as error:
        raise InputError(error.message, file=name if is_file else None, line=error.line) from None
    return GivenTable(printable(name), world, numbers)


def _content(path: Path) -> str | NDArray[Any]:
    if not path.is_file():
        raise InputError("no such file; name an .npy file, a CSV from --csv, or for --follow a grid of arrows")
    with path.open("rb") as file:
        is_numpy = file.read(len(NUMPY_START)) == NUMPY_START
    try:
        return _as_numbers(np.load(path, allow_pickle=False)) if is_numpy else path.read_text(encoding="utf-8-sig")
    except (ValueError, EOFError):
        raise InputError(
            "this is neither an array of numbers from np.save nor text; a dict or a pickle is not read"
        ) from None


def _as_numbers(given: object) -> NDArray[Any]:
    try:
        if (array := np.asarray(given)).dtype.kind in "fiu":
            return array
    except ValueError:
        pass
    raise InputError("a table must be a rectangular array of numbers")


def _checked(world: World, values: Floats) -> Floats:
    """What is not an action may hold anything."""
    values = np.where(world.allowed, values, 0.0)
    for state in np.flatnonzero(~(np.abs(values) <= MAX_MAGNITUDE).all(axis=1))[:1]:
        raise InputError(f"a value at {world.describe(state)} is missing, or is not a number within ±{MAX_MAGNITUDE:g}")
    return values


def _from_array(world: World, array: NDArray[Any], names: Sequence[str] | None) -> tuple[Floats, bool]:
    """And whether it is a policy: one whole number for each state."""
    level, width, states = world.level, world.action_count, observed_states(world)
    if array.shape[:2] == (level.rows, level.columns) and array.shape != (len(states), width) and not level.has_layers:
        array = array.reshape(len(states), *array.shape[2:])
    is_taxi = level.has_passenger and len(array) == GYMNASIUM_TAXI_STATES == len(taxi_states(world))
    if is_taxi:
        states = taxi_states(world)
    elif len(array) != len(states) and len(array) in (world.states, world.states + 1):  # as a rule's own q is
        states = np.append(np.arange(world.states), NO_STATE)[: len(array)]
    is_policy = array.ndim == 1 and bool(np.isin(array, range(width)).all())
    if array.shape != ((len(states),) if is_policy else (len(states), width)):
        shape = " × ".join(map(str, array.shape))
        raise InputError(f"its shape is {shape}; this level needs {len(states)} × {width}, by observation and action")
    if names is None and (is_taxi or level.format == "frozenlake"):
        theirs = ",".join(TAXI_ACTIONS if is_taxi else LAKE_ACTIONS).replace(" ", "-")
        ours = ",".join(action.name for action in world.actions).replace(" ", "-")
        raise InputError(f"say which order its actions are in: --actions {theirs} is Gymnasium's, and {ours} is ours")
    columns = np.arange(width) if names is None else action_numbers(world, [name.strip() for name in names])
    numbers, known = np.zeros(world.allowed.shape), states != NO_STATE
    numbers[np.ix_(states[known], columns)] = (np.eye(width)[array.astype(int)] if is_policy else array)[known]
    return numbers, is_policy


def _from_csv(world: World, text: str) -> Floats:
    rows, names = csv.DictReader(text.splitlines()), [action.name for action in world.actions]
    if missing := [name for name in names if name not in (rows.fieldnames or ())]:
        raise InputError(f"it has no column called {missing[0]}; it needs one for each action, as --csv writes them")
    places = np.column_stack([world.layer_of, world.cells]).tolist()
    state_of = {tuple(where): state for state, where in enumerate(places)}
    values = np.full(world.allowed.shape, np.nan)
    for row in rows:
        try:
            where = int(row.get("layer") or 0), int(row["row"]), int(row["column"])
            numbers = [float(row[name] or "nan") for name in names]
        except (TypeError, ValueError):
            raise InputError("this row holds something other than numbers", line=rows.line_num) from None
        if where not in state_of:
            raise InputError(f"{place(where[1:])} is not a state here; is this another level's?", line=rows.line_num)
        values[state_of[where]] = numbers
    return values


def _from_arrows(world: World, text: str) -> Floats:
    """A cell may be one character, or a word between spaces or commas. Several arrows in one are taken evenly."""
    level, lines = world.level, [line for line in text.splitlines() if line.strip()]
    if len(lines) != level.rows:
        raise InputError(f"as a grid of arrows it has {len(lines)} rows, and the level has {level.rows}")
    glyphs, chances = [action.glyph if action.is_move else "" for action in world.actions], []
    for number, line in enumerate(lines, 1):
        readings = line.replace(",", " ").split(), line.split(","), line.strip(), line
        cells = next((cells for cells in readings if len(cells) == level.columns), None)
        if cells is None:
            raise InputError(f"this row does not have the level's {level.columns} cells", line=number)
        arrows = [{ARROWS.get(character, character) for character in cell} for cell in cells]
        chances.append([[glyph in drawn for glyph in glyphs] for drawn in arrows])
    if not np.any(chances):
        raise InputError("it has no arrows; draw a policy with ^ > v < or ↑ → ↓ ←")
    return np.asarray(np.array(chances, dtype=float)[tuple(world.cells.T)])
