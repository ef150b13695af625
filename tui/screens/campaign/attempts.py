"""A player's sitting at one stage: the knobs, the run to watch, and the tries so far."""

from collections.abc import Callable
from typing import NamedTuple

from engine.campaign.stage import Score
from engine.errors import InputError
from engine.experiment.batch import Result
from engine.experiment.experiment import Experiment
from engine.options import Value
from engine.wording import spelt
from tui.screens.campaign.stages import LoadedStage
from tui.session.opening import Opening
from tui.session.session import Session

TRIES_BEFORE_SOLUTION = 2


class Try(NamedTuple):
    knobs: dict[str, Value]
    score: Score
    result: Result


class Attempts:
    def __init__(self, loaded: LoadedStage, clock: Callable[[], float]) -> None:
        self.loaded, self.stage, self._clock = loaded, loaded.stage, clock
        self.start = self.stage.starting_knobs(loaded.world)
        self.turned: dict[str, str] = {}  # the knobs that have been moved, as a form writes them
        self.tries: list[Try] = []  # one for each setting, the latest last
        self._scorings = 0
        self._watched = self.knobs
        self.session = self._session(self.stage.settings(loaded.world, {}).seed)

    @property
    def knobs(self) -> dict[str, Value]:
        return {
            name: next((value for value in values if spelt(value) == self.turned.get(name)), self.start[name])
            for name, values in self.stage.knobs.items()
        }

    def _session(self, seed: int) -> Session:
        opening = Opening(self.loaded.file, self.loaded.world, {**self.knobs, "seed": seed}, paused=True)
        return Session(opening, self._clock)

    def follow_knobs(self) -> None:
        """The watched run starts again whenever a knob has moved."""
        if self.knobs != self._watched:
            self.watch_again()

    def watch_again(self, seeds_on: int = 0) -> None:
        before, self._watched = self.session, self.knobs
        self.session = self._session(before.trainer.state.settings.seed + seeds_on)
        self.session.speed = before.speed
        self.session.play()

    def control(self, command: Callable[[Session], None]) -> None:
        """The budget is part of the challenge, so a run that has spent it gives way to the next seed's."""
        if self.session.is_over:
            self.watch_again(seeds_on=1)
            self.session.pause()
        command(self.session)

    def keep_to_budget(self) -> None:
        """A quiz goes past the budget if it must, to find a question."""
        if self.session.trainer.run.budget > self.stage.episodes:
            self.watch_again(seeds_on=1)

    def experiment(self) -> Experiment:
        return self.stage.experiment(self.loaded.world, self.knobs)

    def score(self, experiment: Experiment) -> Try:
        latest = Try(self.knobs, self.stage.score(experiment), experiment.results[0])
        self.tries = [*(one for one in self.tries if one.knobs != latest.knobs), latest]
        self._scorings += 1
        return latest

    @property
    def offers_solution(self) -> bool:
        return self._scorings >= TRIES_BEFORE_SOLUTION

    def reveal_solution(self) -> None:
        if not self.offers_solution:
            raise InputError(f"Try it yourself first: the solution is offered after {TRIES_BEFORE_SOLUTION} scores.")
        self.turned.update({name: spelt(value) for name, value in self.stage.solution.items()})

    @property
    def shows_solution(self) -> bool:
        return self.offers_solution and self.knobs == self.stage.solution
