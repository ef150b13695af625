"""The player against the learner, on one level under fog. Both find out only what they walk into."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from engine import solver
from engine.actions import Action
from engine.analysis.reference import best_policy, best_return
from engine.arrays import Ints
from engine.campaign.arenas import arena
from engine.errors import InputError
from engine.events import ENDED, TRUNCATED
from engine.run.assembly import FOREVER
from engine.run.learner import INTERPRETED_SECONDS, Learner
from engine.run.pacing import Pacer
from engine.run.rule_process import Unanswered
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.runtime.agent import RETURN
from engine.settings import Settings, fit
from engine.training import SLICE_SECONDS
from engine.wording import plain
from engine.world.building import build_world
from engine.world.world import World
from tui.panels.steering import action_for
from tui.render.board.route import legs_of, path_in
from tui.session.background import in_background
from tui.session.effects import Effects
from tui.session.footprints import Footprints

EPISODES = 4
MOST_LOGGED, ROUNDING = 100_000, 1e-9
# These suit one level, so on another the learner takes that level's own.
OF_THE_LEVEL = ("gamma", "q0", "episodes", "steps", "max_steps")


class Standards(NamedTuple):
    """Returns are exact expectations, undiscounted like the player's."""

    trained: float  # of the learner's greedy policy, at the end of its budget
    best: float
    solution: solver.Solution
    path: Ints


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


def in_an_arena(settings: Settings, seed: int) -> tuple[World, Settings]:
    """A generated level, and the same learner as it would be there."""
    world = build_world(arena(seed))
    own = {name: value for name, value in settings.in_force().items() if name not in OF_THE_LEVEL}
    return world, fit(world, own)


class Duel:
    def __init__(
        self, world: World, settings: Settings, student: StudentRule | None, clock: Callable[[], float]
    ) -> None:
        self.world, self.settings, self._student, self._clock = world, settings, student, clock
        same_terms = {"seed": self.settings.seed, "max_steps": self.settings.max_steps}
        self.run = Run(world, fit(world, same_terms, use_level=False), waits=False)
        self.rival = Run(world, self.settings, student=student, waits=False)
        self.effects = Effects()
        self.yours: list[float] = []  # returns, by episode
        self.theirs: list[float] = []
        self.footprints = Footprints(self.run.state)
        self.refusal = ""
        self._is_abandoned = False
        assert isinstance(self.rival.learner, Learner)
        self._returns = self.rival.learner.keep_episode_log(min(self.settings.episodes, MOST_LOGGED))[:, RETURN]
        self._training = in_background(self._train)

    def abandon(self) -> None:
        self._is_abandoned = True

    # The player

    @property
    def is_over(self) -> bool:
        return len(self.yours) == EPISODES

    @property
    def is_on_exit(self) -> bool:
        return bool(self.world.is_exit[self.run.state.now.state])

    def move(self, key: Action | str) -> None:
        try:
            if self.is_over or (action := action_for(self.run.state, key)) is None:
                return
        except InputError as error:
            self.refusal = error.message
            return
        self.run.drive(action)
        state, self.refusal = self.run.state, ""
        self.footprints.note(state)
        self.effects.show(state, self._clock(), 1.0)
        if state.moved and state.moved.events & (ENDED | TRUNCATED):
            self.yours.append(state.now.last_score)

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

    def episodes_to_match(self) -> int | None:
        """How many the learner took to earn as much in one as the player did in their best, if it ever did."""
        enough = np.flatnonzero(self._returns >= max(self.yours) - ROUNDING)
        return int(enough[0]) + 1 if len(enough) else None

    def _train(self) -> Standards | InputError | None:
        rival, budget = self.rival, self.rival.move_budget
        try:
            rival.move_budget = FOREVER  # it plays as many episodes as the player, whatever they take
            for episode in range(1, EPISODES + 1):
                self._train_to(episode)
                self.theirs.append(self.rival.state.now.last_score)
            rival.move_budget = budget
            self._train_to(self.settings.episodes)
        except InputError as error:
            return error
        return None if self._is_abandoned else self._measure()

    def _train_to(self, episode: int) -> None:
        from engine.run.warmup import warm_up

        rival, pacer, began = self.rival, Pacer(SLICE_SECONDS), time.perf_counter()
        while rival.state.now.episode < episode and rival.step < rival.move_budget and not self._is_abandoned:
            if rival.state.has_diverged:
                raise InputError("its values grew without bound")
            with suppress(Unanswered):
                pacer.run(lambda moves: rival.advance(moves, episode), lambda: rival.step)
            if time.perf_counter() - began > INTERPRETED_SECONDS and isinstance(rival.learner, Learner):
                warm_up(rival.learner)

    def _measure(self) -> Standards:
        world = self.rival.state.world
        best = best_policy(world, self.settings.gamma)
        chances = solver.chances_of(world, self.rival.state.greedy)
        if world.level.endless:
            trained = solver.sweeps(world, self.settings.max_steps, 1.0, chances=chances).start_value
        else:
            trained = solver.evaluate(world, chances, 1.0).start_value
        path = path_in(legs_of(world, solver.walk(world, best.policy)))
        return Standards(trained, best_return(world, self.settings, best), best, path)
