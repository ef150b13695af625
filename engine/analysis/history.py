"""Why this number: one value's course through a run, and the updates that made it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import Keeps
from engine.arrays import Floats
from engine.run.checkpoints import Checkpoint
from engine.run.learner import Breakpoint
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.runtime.recording import SPREAD
from engine.runtime.records import Update
from engine.world.world import NO_STATE, World

MOST_UPDATES = 300
REPLAY_SLICE = 1 << 16


@dataclass(frozen=True)
class History:
    course: list[tuple[int, float]]  # step and value
    updates: list[tuple[World, Update]]  # the latest, oldest first, each with the level as it was then
    complete: bool  # whether those are all that there were


Finder = Callable[[World], int]  # the state in question, as a world of the run numbers it


def history_of(run: Run, state: int, action: int, cancelled: Callable[[], bool] = lambda: False) -> History:
    """Replays the run, which should be a fork, a stretch at a time from the present back, until it has enough."""
    present = Checkpoint(run.state.copy(), 0)
    find = cache(lambda world: int(world.counterparts(present.state.world)[state]))
    points = [*(point for point in run.checkpoints if point.step < present.step), present]
    updates: list[tuple[World, Update]] = []
    stretches = [(begin, end) for begin, end in pairwise(points) if _may_differ(begin.state, end.state, find, action)]
    while stretches and len(updates) <= MOST_UPDATES and not cancelled() and not present.state.settings.plans:
        begin, end = stretches.pop()
        updates[:0] = _replay(run, begin, end.step, find, action, cancelled)
    complete, updates = not stretches and len(updates) <= MOST_UPDATES, updates[-MOST_UPDATES:]
    course = {point.step: entry[0] for point in points if (entry := _entry(point.state, find, action))}
    if present.state.settings.rule.keeps is not Keeps.TWO_TABLES:  # where an update is not of the value shown
        course |= {update.step - 1: update.old for _, update in reversed(updates)}  # it holds still between updates
        course |= {update.step: update.new for _, update in updates}
    return History(sorted(course.items()), updates, complete)


def _entry(state: LearnerState, find: Finder, action: int) -> tuple[float, int] | None:
    """The value and how often it has been updated."""
    at, column = find(state.world), 0 if state.settings.predicts else action
    if at == NO_STATE or column >= state.world.action_count or state.q[at, column] == -np.inf:
        return None
    return float(state.q[at, column]), 0 if state.settings.plans else int(state.update_counts[at, column])


def _may_differ(begin: LearnerState, end: LearnerState, find: Finder, action: int) -> bool:
    return _entry(begin, find, action) != _entry(end, find, action) or begin.last_layout is not end.last_layout


def _replay(
    run: Run, begin: Checkpoint, end: int, find: Finder, action: int, cancelled: Callable[[], bool]
) -> list[tuple[World, Update]]:
    found: list[tuple[World, Update]] = []
    spread: Floats | None = None
    value = 0.0

    def gather(rows: NDArray[Any]) -> None:
        nonlocal value
        chosen = rows if run.state.settings.predicts else rows[rows["action"] == action]
        if spread is not None and len(chosen):
            chosen = _as_felt(chosen, find(run.state.world), spread, value)
            value = float(chosen["new"][-1])
        found.extend((run.state.world, Update(*row)) for row in chosen[-MOST_UPDATES - 1 :].tolist())
        del found[: -MOST_UPDATES - 1]

    run.restore(begin)
    while run.step < end and not cancelled():
        at, basis, entry = find(run.state.world), run.state.basis, _entry(run.state, find, action)
        spread, value = (basis.spread(at), entry[0]) if basis and entry else (None, 0.0)
        watched = np.arange(run.state.world.states) == at if spread is None else spread != 0
        moves = min(end, run.next_change, run.step + REPLAY_SLICE) - run.step
        run.advance(moves, stop_at=Breakpoint(0, watched, gather))
    return found


def _as_felt(rows: NDArray[Any], state: int, spread: Floats, value: float) -> NDArray[Any]:
    """Updates of the states that share features with this one, as what they did to its value."""
    rows = rows.copy()
    rows["trace"], rows["kind"] = spread[rows["state"]], np.where(rows["state"] == state, rows["kind"], SPREAD)
    values = np.cumsum(np.append(value, rows["alpha"] * rows["error"] * rows["trace"]))
    is_spread = rows["kind"] == SPREAD
    rows["old"], rows["new"] = (
        np.where(is_spread, values[:-1], rows["old"]),
        np.where(is_spread, values[1:], rows["new"]),
    )
    rows["target"] = np.where(is_spread, rows["old"] + rows["error"] * rows["trace"], rows["target"])  # as for a trace
    return rows
