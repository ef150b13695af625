"""The draft's exact best policy and its design warnings, worked out behind the screen."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import NamedTuple

import numpy as np

from engine import solver
from engine.analysis.finding import Finding
from engine.analysis.level_faults import level_faults
from engine.arrays import Ints
from engine.errors import InputError
from engine.level.level import Level
from engine.level.reading.whole import idle_settings
from engine.world.building import playable_world
from engine.world.world import World
from tui.render.board.route import Leg, legs_of
from tui.session.analysis import QUICK_STATES
from tui.session.background import BackgroundAnswer, in_background

# On a level up to this size a frame waits this long for the policy, so that a stroke and its policy show together.
PATIENCE = 0.035
WAITED_CELLS = 64 * 64
# On a large level, warnings wait until the strokes have stopped for this long.
QUIET_SECONDS = 0.2


class Solved(NamedTuple):
    world: World
    best: solver.Solution
    walk: solver.Walk
    legs: list[Leg]


def solved(level: Level, earlier: Solved | None = None) -> Solved | InputError:
    try:
        world = playable_world(level)
    except InputError as error:
        return error
    best = solver.solve(world, guess=earlier and _policy_carried(earlier, world))
    walk = solver.walk(world, best.policy)
    return Solved(world, best, walk, legs_of(world, walk))


def _policy_carried(earlier: Solved, world: World) -> Ints | None:
    """Cell by cell, since a stroke changes few of the best actions. A new cell's can be any."""
    if (
        earlier.world.walls.shape != world.walls.shape
        or earlier.world.actions != world.actions
        or world.level.has_layers
    ):
        return None
    actions = earlier.best.policy[earlier.world.state_at[tuple(world.cells.T)]]
    is_action = world.allowed[np.arange(world.states), actions]
    return np.asarray(np.where(is_action, actions, world.allowed.argmax(axis=1)))


class PolicyPreview:
    """One level is solved at a time, and strokes made meanwhile are taken together."""

    def __init__(self, on_ready: Callable[[], object]) -> None:
        self.answer: Solved | InputError | None = None  # perhaps for an earlier level
        self.is_current = False
        self.warnings: list[str] = []
        self.warnings_due: float | None = None
        self._on_ready = on_ready  # is called on another thread
        self._level: Level | None = None
        self._working: Future[Solved | InputError] | None = None
        self._is_awaited = False
        self._answered_at = 0.0
        self._advice: BackgroundAnswer[list[Finding]] = BackgroundAnswer()

    @property
    def current(self) -> Solved | None:
        """The solution of the draft as it stands, once there is one."""
        return self.answer if self.is_current and isinstance(self.answer, Solved) else None

    def begin(self, level: Level, now: float) -> None:
        """Called at the stroke, which is up to a frame sooner than `update`."""
        self._collect(now)
        if level is not self._level and not self._working:
            work = partial(solved, level, self.answer if isinstance(self.answer, Solved) else None)
            self._level, self._working, self._is_awaited = level, in_background(work), False

    def update(self, level: Level, now: float) -> bool:
        """True while it should be asked again in the next frame."""
        self.begin(level, now)
        if self._working and not self._is_awaited:
            self._is_awaited = True
            if wait([self._working], PATIENCE * (level.rows * level.columns <= WAITED_CELLS)).not_done:
                self._working.add_done_callback(lambda _: self._on_ready())
            else:
                self.begin(level, now)
        self.is_current = level is self._level and not self._working
        return self._advise(now) or bool(self._working and not self._is_awaited)

    def _collect(self, now: float) -> None:
        if self._working and self._working.done():
            self.answer, self._working, self._answered_at = self._working.result(), None, now

    def _advise(self, now: float) -> bool:
        answer, self.warnings, self.warnings_due = self.current, [], None
        if answer is None:
            return False
        quick = answer.world.states <= QUICK_STATES
        if not quick and now < self._answered_at + QUIET_SECONDS:
            self.warnings_due = self._answered_at + QUIET_SECONDS
            return False
        work = partial(level_faults, answer.world, answer.world.gamma, answer.best)
        found = self._advice.get(answer.best, answer.best, lambda: work, quick=quick)
        self.warnings = [*(fault.text for fault in found or ()), *idle_settings(answer.world.level)]
        return self._advice.is_behind
