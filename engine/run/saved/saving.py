"""Writing a run to a file."""

import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.files import FileKind, check_output, write_atomically
from engine.level.writing import write_level
from engine.run.assembly import FOREVER
from engine.run.checkpoints import Checkpoint
from engine.run.run import Run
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
from engine.run.state import Curve
from engine.settings import Settings
from engine.world.given_table import GivenTable
from engine.world.world import World


def is_saved_run(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return INDEX in archive.namelist()
    except DAMAGE:
        return False


SAVED_RUN = FileKind("a saved run", is_saved_run)


def save_run(run: Run, path: Path) -> None:
    """Replaces an earlier saved run, and no other kind of file."""
    check_output(path, SAVED_RUN)
    points = [*run.checkpoints, run.here]
    worlds = list(dict.fromkeys([*(point.state.last_layout for point in points), *(one.world for one in run.changes)]))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        given: dict[tuple[GivenTable, World], int] = {}
        archive.writestr(INDEX, json.dumps(_index(run, points, worlds, given), allow_nan=False))
        for (numbers, world), number in given.items():
            archive.writestr(given_entry(number), numbers.values_on(world).astype("<f8").tobytes())
        if run.student:
            archive.writestr(ANSWERS, np.array(run.student.answers[: run.furthest], "<f8").tobytes())
        for number, world in enumerate(worlds):
            archive.writestr(level_entry(number), write_level(world.level))
        for number, point in enumerate(points):
            for name, table in point.state.tables.items():
                if table.size:
                    archive.writestr(table_entry(number, name), table.astype(table.dtype.newbyteorder("<")).tobytes())
    write_atomically(path, packed.getvalue())


def _columns(curve: Curve | None) -> list[list[float]] | None:
    return None if curve is None else [column.tolist() for column in curve]


def _index(
    run: Run, points: list[Checkpoint], worlds: list[World], given: dict[tuple[GivenTable, World], int]
) -> dict[str, Any]:
    """Each given table that it names is numbered in `given`."""

    def setup(world: World, settings: Settings) -> dict[str, Any]:
        tables = {name: one for name, one in settings.in_force().items() if isinstance(one, GivenTable)}
        numbers = {name: given.setdefault((table, world), len(given)) for name, table in tables.items()}
        return {"level": worlds.index(world), "settings": settings.in_force()} | ({"given": numbers} if numbers else {})

    return {
        "kind": KIND,
        "version": VERSION,
        "generator": GENERATOR,
        "formats": [world.level.format for world in worlds],
        "budget": run.budget,
        "move_budget": None if run.move_budget == FOREVER else run.move_budget,
        "furthest": run.furthest,
        "steers": list(run.steers.items()),
        "changes": [{"step": change.step, **setup(change.world, change.settings)} for change in run.changes],
        "ghost": _columns(run.ghost),
        "frontier": _columns(run.frontier if run.step < run.furthest else None),
        "states": [
            {
                **setup(state.last_layout, state.settings),
                "changes": changes,
                "now": asdict(state.now),
                "moved": state.moved and state.moved._asdict(),
                "updates": [update._asdict() for update in state.updates],
            }
            for state, changes in points
        ],
    }
