"""The files that a command names. Outputs are checked before the work, and never replace a file of another kind."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, printable
from engine.events import ENDED
from engine.files import FileKind, check_output, replacing, write_atomically
from engine.level.reading import LevelFile, Overrides, load_level
from engine.level.reading.overrides import joined_cells
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import TRACED
from engine.settings import Settings
from engine.world.building import build_world
from engine.world.world import World
from tui.cli.console import complain
from tui.cli.flags import Typed

TRACE_HEADER = "step,episode,row,column,action,reward,next_row,next_column,next_action,ended,alpha,old,target,new"

Records = NDArray[Any]


def overrides_of(typed: Typed) -> Overrides:
    goals, holes = joined_cells(typed["goal"]), joined_cells(typed["hole"])
    return Overrides(typed["set"], typed["format"], typed["tile"], typed["start"], goals, holes)


def named_level(typed: Typed) -> tuple[LevelFile, World]:
    file = load_level(typed["level"], overrides_of(typed))
    return file, build_world(file.level)


def named_world(typed: Typed) -> World:
    """What was assumed in reading the file, and any doubt about it, goes to standard error."""
    file, world = named_level(typed)
    if file.assumption:
        complain(f"note: {file.assumption}")
    for warning in file.warnings:
        complain(f"warning: {warning}")
    return world


def starting_with(start: str) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(start)) == start.encode()

    return recognises


def _is_saved_run(path: Path) -> bool:
    from engine.run.saved import is_saved_run

    return is_saved_run(path)


SAVED_RUN = FileKind("a saved run", _is_saved_run)
PICTURE = FileKind("a picture that gridtui drew", starting_with('<svg class="gridtui"'))
TABLE = FileKind("a Q-table", starting_with("row,column,value"))
TRACE = FileKind("a trace", starting_with("step,episode,row,"))
RESULTS = FileKind("the results of a comparison", starting_with("agent,"))
SUFFIXES = {SAVED_RUN: ".gridrun", PICTURE: ".svg", TABLE: ".csv", TRACE: ".csv", RESULTS: ".csv"}
# A file with one of these endings would be opened as that format.
OTHER_FORMATS = {
    *SUFFIXES.values(),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".pdf", ".eps", ".ps"),
    *(".xlsx", ".xls", ".ods", ".json", ".npy", ".npz", ".pkl", ".parquet", ".py"),
}


def check_outputs(typed: Typed, kinds: Mapping[str, FileKind]) -> None:
    taken: dict[Path, str] = {}
    for name, kind in kinds.items():
        if (path := typed[name]) is None:
            continue
        target, flag = Path(os.path.realpath(path)), f"--{name.replace('_', '-')}"
        if taken.setdefault(target, flag) != flag:
            raise InputError(f"{taken[target]} and {flag} both name this file; give each its own", file=str(path))
        if path.suffix.lower() in OTHER_FORMATS - {SUFFIXES[kind]}:
            problem = f"{flag} writes {SUFFIXES[kind]} files, not {path.suffix}; name it {path.stem}{SUFFIXES[kind]}"
            raise InputError(problem, file=str(path))
        check_output(path, kind)


def choice_for(typed: Typed, option: str, picture: str) -> str | None:
    """An option that only says what a picture shows is of no use without the picture."""
    if typed[option] and not typed[picture]:
        raise InputError(f"--{option} chooses what --{picture.replace('_', '-')} draws; name a file for that too")
    return str(typed[option]) if typed[option] else None


def write(path: Path | None, text: Callable[[], str]) -> None:
    if path is not None:
        write_atomically(path, text().encode())


def written(typed: Typed, kinds: Mapping[str, FileKind]) -> list[str]:
    paths = [printable(str(typed[name])) for name in kinds if typed[name]]
    return [f"Wrote {', '.join(paths)}."] if paths else []


@contextmanager
def _streamed(path: Path) -> Iterator[TextIO]:
    """For a file too large to hold in memory. It takes its name only once it is whole."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        yield text
        text.detach()


@contextmanager
def tracing(path: Path | None, world: World, settings: Settings) -> Iterator[Callable[[Records], None] | None]:
    """Gives the function that writes a CSV row for each of a batch of updates."""
    if path is None:
        yield None
        return
    with _streamed(path) as file:
        file.write(TRACE_HEADER + (",layer,next_layer\n" if world.level.has_layers else "\n"))
        yield lambda records: file.writelines(_trace_rows(world, settings, records))


def _trace_rows(world: World, settings: Settings, records: Records) -> Iterator[str]:
    state, action, ended = records["state"], records["action"], records["events"] & ENDED != 0
    landing = np.divmod(world.landing[state, action, records["outcome"]], world.level.columns)
    following = np.where(ended, landing, world.cells[np.where(ended, state, records["next_state"])].T)
    move = records["step"], records["episode"], *world.cells[state].T, action, records["reward"], *following
    update = ended.astype(int), records["alpha"], records["old"], records["target"], records["new"]
    columns = [*map(_texts, move), _next_actions(settings, records, ended), *map(_texts, update)]
    if world.level.has_layers:
        after = world.layer_of[np.where(ended, state, records["next_state"])]
        columns += [_texts(world.layer_of[state]), np.where(ended, "", after.astype(str)).tolist()]
    return (",".join(fields) + "\n" for fields in zip(*columns, strict=True))


def _texts(column: NDArray[Any]) -> list[str]:
    """Most numbers repeat, and spelling them is the slow part."""
    distinct, which = np.unique(column, return_inverse=True)
    texts: list[str] = np.array(list(map(repr, distinct.tolist())), dtype=object)[which].tolist()
    return texts


def _next_actions(settings: Settings, records: Records, ended: NDArray[np.bool_]) -> list[str]:
    """Only where the target holds Q(s′, a′) for this row's own s′, which a longer target or a trace does not."""
    used = (records["ahead_action"] != NO_ACTION) & (records["span"] == 1) & (records["kind"] != TRACED) & ~ended
    used &= not (settings.rule.is_off_policy or settings.predicts)
    texts: list[str] = np.where(used, records["ahead_action"].astype(str), "").tolist()
    return texts
