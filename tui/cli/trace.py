"""A CSV row for every update."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.events import ENDED
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import TRACED
from engine.settings import Settings
from engine.world.world import World
from tui.cli.files import streamed

HEADER = "step,episode,row,column,action,reward,next_row,next_column,next_action,ended,alpha,old,target,new\n"

Records = NDArray[Any]


@contextmanager
def tracing(path: Path | None, world: World, settings: Settings) -> Iterator[Callable[[Records], None] | None]:
    """Gives the function that takes each batch of updates."""
    if path is None:
        yield None
        return
    with streamed(path) as file:
        file.write(HEADER)
        yield lambda records: file.writelines(_lines(world, settings, records))


def _lines(world: World, settings: Settings, records: Records) -> Iterator[str]:
    state, action, ended = records["state"], records["action"], records["events"] & ENDED != 0
    landing = np.divmod(world.landing[state, action, records["outcome"]], world.level.columns)
    following = np.where(ended, landing, world.cells[np.where(ended, state, records["next_state"])].T)
    move = records["step"], records["episode"], *world.cells[state].T, action, records["reward"], *following
    update = ended.astype(int), records["alpha"], records["old"], records["target"], records["new"]
    columns = [*map(_texts, move), _next_actions(settings, records, ended), *map(_texts, update)]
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
