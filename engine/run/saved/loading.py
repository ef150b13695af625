"""Reading a saved run. Nothing in the file is run, and nothing in it is trusted."""

import json
import zipfile
from array import array
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from engine.algorithms.registry import STUDENT
from engine.errors import InputError, printable
from engine.level.level import Kind
from engine.level.reading import FORMATS, read_level
from engine.options import MAX_MAGNITUDE
from engine.run import starting
from engine.run.assembly import FOREVER
from engine.run.checkpoints import Checkpoint, Checkpoints
from engine.run.run import Change, Run
from engine.run.saved.layout import (
    ANSWERS,
    DAMAGE,
    GENERATOR,
    INDEX,
    KIND,
    VERSION,
    given_entry,
    level_entry,
    table_entry,
)
from engine.run.saved.soundness import LARGEST_COUNT, LARGEST_FIGURE, check_state, require
from engine.run.state import Curve, LearnerState
from engine.run.student import StudentRule
from engine.runtime.agent import LARGEST_VALUE, Now
from engine.runtime.recording import AGAINST, TRACED
from engine.runtime.records import Moved, Update
from engine.settings import Settings, fit, parse_options
from engine.world.building import build_world
from engine.world.given_table import GivenTable
from engine.world.table_files import TAKE_TABLES
from engine.world.world import DEFAULT_GAMMA, World

Record = TypeVar("Record")

LARGEST_TEXT = 64 << 20


class Refusal(InputError):
    """A sound file that cannot be opened here."""


def load_run(path: Path, *, student: StudentRule | None = None, waits: bool = True) -> Run:
    if not path.is_file():
        raise InputError("no such file; give a run saved with --save or from the app", file=str(path))
    try:
        with zipfile.ZipFile(path) as archive:
            return _read_run(archive, student, waits)
    except Refusal as refusal:
        raise InputError(refusal.message, file=str(path)) from None
    except PermissionError as error:
        raise InputError(f"cannot read it: {error.strerror}", file=str(path)) from None
    except DAMAGE as error:
        raise InputError("this is not a saved run, or it is damaged; use another copy", file=str(path)) from error


def _read_run(archive: zipfile.ZipFile, student: StudentRule | None, waits: bool) -> Run:
    require(all(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in archive.infolist()))
    index = json.loads(_text(archive, INDEX))
    require(index["kind"] == KIND)
    if _count(index["version"]) > VERSION:
        versions = f"format {index['version']}; this reads up to {VERSION}"
        raise Refusal(f"saved by a newer gridtui ({versions}); upgrade to open it")
    if index["version"] == 1:
        _migrate_version_1(index)
    if index["version"] < 3:
        index["move_budget"] = None  # every budget was in episodes
    require(index["version"] > 0 and index["generator"] == GENERATOR)
    worlds = [_world(archive, number, name, index["version"]) for number, name in enumerate(index["formats"])]
    changes = [Change(_count(entry["step"]), *_setup(archive, entry, worlds)) for entry in index["changes"]]
    *past, here = [_checkpoint(archive, number, entry, worlds) for number, entry in enumerate(index["states"])]
    _check_order(past, here, changes)
    agents = [point.state.settings.agent for point in (*past, here)] + [change.settings.agent for change in changes]
    if student is None and STUDENT.agent in agents:
        raise Refusal("this run used your own rule; name that file again with --agent FILE.py")

    run = Run(here.state.world, here.state.settings, student=student, waits=waits)
    run.checkpoints, run.changes = Checkpoints(past), changes
    run.steers = {_count(step): _count(action) for step, action in sorted(index["steers"])}
    run.budget, run.furthest = _count(index["budget"]), max(_count(index["furthest"]), here.step, past[-1].step)
    run.move_budget = FOREVER if index["move_budget"] is None else _count(index["move_budget"])
    run.ghost, run.frontier = _curve(index["ghost"]), _curve(index["frontier"])
    if run.student and ANSWERS in archive.namelist():
        run.student.answers = _answers(archive, run.furthest)
    run.restore(here)
    run.mark()
    return run


def _migrate_version_1(index: dict[str, Any]) -> None:
    """It had another name for the random generator, and worked each update's target out when asked."""
    index["generator"] = index.pop("dice")
    for state in index["states"]:
        state["now"]["random"] = state["now"].pop("dice")
        for update in state["updates"]:
            if update["kind"] == TRACED:
                update["target"] = update["old"] + update["error"] * update["trace"]
            elif update["kind"] == AGAINST:
                update["target"] = update["old"] + (update["new"] - update["old"]) / update["alpha"]
            else:
                update["target"] = update["rewards"] + update["discount"] * update["ahead_value"]


def _text(archive: zipfile.ZipFile, name: str) -> str:
    require(archive.getinfo(name).file_size <= LARGEST_TEXT)
    return archive.read(name).decode("utf-8")


def _answers(archive: zipfile.ZipFile, furthest: int) -> "array[float]":
    require(archive.getinfo(ANSWERS).file_size <= 8 * furthest)
    answers = np.frombuffer(archive.read(ANSWERS), "<f8")
    require(not (np.abs(answers) > LARGEST_VALUE).any())
    return array("d", answers.tolist())


def _count(number: Any) -> int:
    require(type(number) is int and 0 <= number < LARGEST_COUNT)
    return int(number)


def _world(archive: zipfile.ZipFile, number: int, format_name: str, version: int) -> World:
    require(format_name == "native" or format_name in FORMATS)
    world = build_world(replace(read_level(_text(archive, level_entry(number))).level, format=format_name))
    if version == 1 and world.level.gamma is None and world.level.has(Kind.HOLE) and world.gamma != DEFAULT_GAMMA:
        # In version 1 a level with holes had the usual discount, and so the usual holes, however long its routes.
        return build_world(replace(world.level, gamma=DEFAULT_GAMMA))
    return world


def _setup(archive: zipfile.ZipFile, entry: dict[str, Any], worlds: list[World]) -> tuple[World, Settings]:
    world, options = worlds[_count(entry["level"])], dict(entry["settings"])
    for name, number in entry.get("given", {}).items():
        require(name in TAKE_TABLES and archive.getinfo(given_entry(number)).file_size == 8 * world.allowed.size)
        numbers = np.frombuffer(archive.read(given_entry(number)), "<f8").reshape(world.allowed.shape)
        require(bool((np.abs(numbers) <= MAX_MAGNITUDE).all() and (name == "q0" or numbers.min() >= 0)))
        options[name] = GivenTable(printable(options[name]), world, numbers)
    own_rule = {"agent": options.pop("agent")} if options["agent"] == STUDENT.agent else {}
    return world, fit(world, parse_options(options) | own_rule, use_level=False)


def _record(kind: type[Record], fields: dict[str, Any]) -> Record:
    types = get_type_hints(kind)
    require(fields.keys() == types.keys())
    for name, value in fields.items():
        if types[name] is float:
            require(type(value) is float and abs(value) <= LARGEST_FIGURE)
        else:
            require(type(value) is int and 0 <= value < (1 << 64 if name == "random" else LARGEST_COUNT))
    return kind(**fields)


def _checkpoint(archive: zipfile.ZipFile, number: int, entry: dict[str, Any], worlds: list[World]) -> Checkpoint:
    blank = starting.blank_state(*_setup(archive, entry, worlds))
    for name, table in blank.tables.items():
        if table.size:
            require(archive.getinfo(table_entry(number, name)).file_size == table.nbytes)
            stored = np.frombuffer(archive.read(table_entry(number, name)), table.dtype.newbyteorder("<"))
            table[...] = stored.reshape(table.shape)
    moved = None if entry["moved"] is None else _record(Moved, entry["moved"])
    updates = tuple(_record(Update, update) for update in entry["updates"])
    state = LearnerState(blank.world, blank.settings, blank.tables, _record(Now, entry["now"]), moved, updates)
    check_state(state)
    return Checkpoint(state, _count(entry["changes"]))


def _check_order(past: list[Checkpoint], here: Checkpoint, changes: list[Change]) -> None:
    require(past[0].step == 0 and all(one.step < other.step for one, other in pairwise(past)))
    require(all(one.step <= other.step for one, other in pairwise(changes)))
    require(all(change.settings.plans == here.state.settings.plans for change in changes))
    for point in (*past, here):
        require(point.changes <= len(changes) and point.state.settings.plans == here.state.settings.plans)
        require(point.changes == len(changes) or changes[point.changes].step >= point.step)


def _curve(columns: list[list[float]] | None) -> Curve | None:
    if columns is None:
        return None
    episodes, *means = table = np.array(columns, dtype=float)
    require(table.ndim == 2)
    require((np.abs(table) <= LARGEST_FIGURE).all() and (np.abs(episodes) < LARGEST_COUNT).all())
    return Curve(episodes.astype(np.int64), *means)
