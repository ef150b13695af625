"""Stages ready to be played, the campaign's or a teacher's own, and a player's attempts at one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import levels
from engine.campaign.measures import MEASURES
from engine.campaign.progress import MOST_STARS, Progress
from engine.campaign.stage import Score, Stage
from engine.campaign.stage_table import read_stage
from engine.errors import InputError
from engine.experiment.batch import Result
from engine.experiment.experiment import Experiment
from engine.level.reading import LevelFile, Overrides, load_level
from engine.options import Value
from engine.wording import spelt
from engine.world.building import build_world
from engine.world.world import World
from tui.session.session import Opening, Session

TRIES_BEFORE_SOLUTION = 2


@dataclass(frozen=True, eq=False)
class LoadedStage:
    file: LevelFile
    world: World
    stage: Stage
    key: str  # under which its stars are kept
    number: int | None = None  # in the campaign, from 1

    @property
    def name(self) -> str:
        return self.world.level.name

    @property
    def title(self) -> str:
        return f"{self.number}. {self.name}" if self.number else self.name

    @property
    def curve(self) -> str:
        """The kind of learning curve that is nearest to what it is scored on."""
        return next((kind for kind in ("length", "error") if self.stage.measure is MEASURES[kind]), "return")

    @property
    def following(self) -> "LoadedStage | None":
        return campaign()[self.number] if self.number and self.number < len(campaign()) else None


@cache
def campaign() -> tuple[LoadedStage, ...]:
    return tuple(_bundled(path, number) for number, path in enumerate(levels.stages(), 1))


def _bundled(path: Path, number: int) -> LoadedStage:
    file = load_level(path)
    stage = read_stage(file)
    assert stage is not None
    # Without its path, the editor cannot save over it.
    return LoadedStage(replace(file, path=None), build_world(file.level), stage, path.stem, number)


def own_stage(file: LevelFile, stage: Stage) -> LoadedStage:
    """Its key is a whole path, which no bundled stage's is. With other rules it is another challenge."""
    key = f"file:{file.path.resolve() if file.path else file.level.name}"
    if file.overrides != Overrides():
        key += f" {_stored_form(file.overrides)}"
    return LoadedStage(file, build_world(file.level), stage, key)


def _stored_form(overrides: Overrides) -> str:
    """Players' stars are kept under this text, so a newer option appears in it only when it is used."""
    names = ["sets", "format", "tiles", "start", "goal"]
    if overrides.hole is not None:
        names.append("hole")
    return f"Overrides({', '.join(f'{name}={getattr(overrides, name)!r}' for name in names)})"


def stars_earned(progress: Progress) -> list[int]:
    return [progress.stars(loaded.key) for loaded in campaign()]


def next_unfinished(earned: list[int]) -> int:
    """The first stage without a star, or failing that the first with one still to win."""
    return next((index for least in (1, MOST_STARS) for index, stars in enumerate(earned) if stars < least), 0)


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
