"""The player against the learner, on one level under its real dynamics."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine import solver
from engine.analysis.reference import best_policy, best_return
from engine.arrays import Floats
from engine.errors import InputError
from engine.events import ENDED, FELL, TRUNCATED
from engine.level.level import Cell
from engine.run.learner import INTERPRETED_SECONDS, Learner
from engine.run.pacing import Pacer
from engine.run.rule_process import Unanswered
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.runtime.records import Moved
from engine.settings import Settings, fit
from engine.training import SLICE_SECONDS
from engine.wording import plain
from engine.world.world import EXIT, World
from tui.session.background import in_background
from tui.session.effects import Effects

EPISODES = 3


class Standards(NamedTuple):
    """Returns are exact expectations, undiscounted like the player's."""

    trained: float  # of the learner's greedy policy, at the end of its budget
    best: float
    solution: solver.Solution
    path: list[Cell]


class Comparison(NamedTuple):
    rival: str
    basis: str
    yours: float
    theirs: float

    @property
    def margin(self) -> int:
        """1 for a win, 0 for a draw and -1 for a loss. Scores that read the same are level."""
        return 0 if plain(self.yours) == plain(self.theirs) else 1 if self.yours > self.theirs else -1


def rival_settings(world: World, settings: Settings) -> Settings:
    """A planner plays no episodes and a prediction does not try to win them, so Q-learning stands in for those."""
    if settings.plans or settings.predicts:
        return fit(world, {"gamma": settings.gamma, "seed": settings.seed}, use_level=False)
    return settings


class Duel:
    def __init__(
        self, world: World, settings: Settings, student: StudentRule | None, clock: Callable[[], float]
    ) -> None:
        self.world, self.settings, self._student, self._clock = world, rival_settings(world, settings), student, clock
        same_terms = {"seed": self.settings.seed, "max_steps": self.settings.max_steps}
        self.run = Run(world, fit(world, same_terms, use_level=False), waits=False)
        self.rival = Run(world, self.settings, student=student, waits=False)
        self.effects = Effects()
        self.yours: list[float] = []  # returns, by episode
        self.theirs: list[float] = []
        self.paid: dict[Cell, float] = {}  # the latest reward from each cell, the newest last
        self.refusal = ""
        self._is_abandoned = False
        self._training = in_background(self._train)

    def rematch(self) -> "Duel":
        self.abandon()
        return Duel(self.world, replace(self.settings, seed=self.settings.seed + 1), self._student, self._clock)

    def abandon(self) -> None:
        self._is_abandoned = True

    # The player

    @property
    def is_over(self) -> bool:
        return len(self.yours) == EPISODES

    @property
    def is_on_exit(self) -> bool:
        return bool(self.world.is_exit[self.run.state.now.state])

    def move(self, action: int) -> None:
        """On an exit, any move takes it."""
        if self.is_over:
            return
        try:
            self.run.drive(EXIT if self.is_on_exit else action)
        except InputError as error:
            self.refusal = f"{error.message.capitalize()}."
            return
        state, self.refusal = self.run.state, ""
        assert state.moved is not None
        self._note_payment(state.moved)
        self.effects.show(state, self._clock(), 1.0)
        if state.moved.events & (ENDED | TRUNCATED):
            self.yours.append(state.now.last_score)

    def _note_payment(self, moved: Moved) -> None:
        cell = self.world.landing_of(moved.state, moved.action, moved.outcome)
        if self.world.level.pay == "leave" and not moved.events & FELL:
            cell = self.world.cell_of(moved.state)
        self.paid.pop(cell, None)
        self.paid[cell] = moved.reward

    def paid_by_state(self) -> Floats:
        """NaN where the player has not been paid."""
        values = np.full(self.world.states + 1, math.nan)  # the spare one takes the cells that are no state
        for cell, reward in self.paid.items():
            values[self.world.state_at[cell]] = reward
        return values[:-1]

    # The learner

    @property
    def is_training(self) -> bool:
        return not self._training.done()

    @property
    def standards(self) -> Standards | InputError | None:
        return None if self.is_training else self._training.result()

    def comparisons(self, standards: Standards) -> list[Comparison]:
        return [
            Comparison("Beginner", f"total of {EPISODES} episodes", sum(self.yours), sum(self.theirs)),
            Comparison("Trained", "your last episode", self.yours[-1], standards.trained),
            Comparison("Best policy", "your last episode", self.yours[-1], standards.best),
        ]

    def _train(self) -> Standards | InputError | None:
        try:
            for episode in range(1, EPISODES + 1):
                self._train_to(episode)
                self.theirs.append(self.rival.state.now.last_score)
            self._train_to(self.settings.episodes)
        except InputError as error:
            return error
        return None if self._is_abandoned else self._measure()

    def _train_to(self, episode: int) -> None:
        from engine.run.warmup import warm_up

        rival, pacer, began = self.rival, Pacer(SLICE_SECONDS), time.perf_counter()
        while rival.state.now.episode < episode and not self._is_abandoned:
            with suppress(Unanswered):
                pacer.run(lambda moves: rival.advance(moves, episode), lambda: rival.step)
            if time.perf_counter() - began > INTERPRETED_SECONDS and isinstance(rival.learner, Learner):
                warm_up(rival.learner)

    def _measure(self) -> Standards:
        world, best = self.world, best_policy(self.world, self.settings.gamma)
        trained = solver.evaluate(world, solver.chances_of(world, self.rival.state.greedy), 1.0).start_value
        path = list(solver.walk(world, best.policy).cells)
        return Standards(trained, best_return(world, self.settings, best), best, path)
