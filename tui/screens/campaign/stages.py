"""Stages ready to be played, the campaign's or a teacher's own."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from engine import levels
from engine.arrays import Bools
from engine.campaign.attempt import Attempt
from engine.campaign.progress import MOST_STARS, Progress
from engine.campaign.stage import Stage
from engine.campaign.stage_table import read_stage
from engine.level.reading import LevelFile, Overrides, load_level
from engine.world.building import build_world
from engine.world.world import World
from tui.session.footprints import Footprints

NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")


@dataclass(frozen=True, eq=False)
class LoadedStage:
    file: LevelFile
    key: str  # under which its stars are kept
    number: int | None = None  # in the campaign, from 1
    checked: Stage | None = None  # if its table has been read already

    @cached_property
    def stage(self) -> Stage:
        """Reading builds its worlds, which the map could not wait for if it were done for every stage."""
        stage = self.checked or read_stage(self.file)
        assert stage is not None
        return stage

    @property
    def begins_in_the_dark(self) -> bool:
        table = self.file.level.stage
        first = [*table.get("rounds", {}).values(), table][0]
        return bool(first.get("fog", table.get("fog")))

    @property
    def name(self) -> str:
        return self.file.level.name

    @property
    def title(self) -> str:
        return f"{self.number}. {self.name}" if self.number else self.name

    @property
    def following(self) -> "LoadedStage | None":
        return campaign()[self.number] if self.number and self.number < len(campaign()) else None

    @property
    def act(self) -> "Act | None":
        return next(act for act in acts() if self in act.stages) if self.number else None

    @property
    def is_boss(self) -> bool:
        return self.act is not None and self is self.act.stages[-1]


class Act(NamedTuple):
    place: int  # among the acts, from 0
    name: str
    stages: tuple[LoadedStage, ...]

    @property
    def numeral(self) -> str:
        return NUMERALS[self.place]


@cache
def acts() -> tuple[Act, ...]:
    grouped = groupby(campaign(), lambda loaded: loaded.file.level.stage["act"])
    return tuple(Act(place, name, tuple(stages)) for place, (name, stages) in enumerate(grouped))


@cache
def campaign() -> tuple[LoadedStage, ...]:
    return tuple(_bundled(path, number) for number, path in enumerate(levels.stages(), 1))


def _bundled(path: Path, number: int) -> LoadedStage:
    """Without its path, the editor cannot save over it."""
    return LoadedStage(replace(load_level(path), path=None), path.stem, number)


def own_stage(file: LevelFile, stage: Stage) -> LoadedStage:
    """Its key is a whole path, which no bundled stage's is. With other rules it is another challenge."""
    key = f"file:{file.path.resolve() if file.path else file.level.name}"
    if file.overrides != Overrides():
        key += f" {_stored_form(file.overrides)}"
    return LoadedStage(file, key, checked=stage)


def _stored_form(overrides: Overrides) -> str:
    """Players' stars are kept under this text, so a newer option appears in it only when it is used."""
    names = ["sets", "format", "tiles", "start", "goal"]
    if overrides.hole is not None:
        names.append("hole")
    return f"Overrides({', '.join(f'{name}={getattr(overrides, name)!r}' for name in names)})"


@cache
def opening_view(loaded: LoadedStage) -> tuple[World, Bools | None]:
    """Its first round's world and, if that is under fog, the cells that show."""
    first = loaded.stage.rounds[0]
    state = first.setup(Attempt()).run(is_ahead=False).state if first.fog else None
    return (state.world, Footprints(state).seen) if state else (build_world(first.level), None)


def stars_earned(progress: Progress) -> list[int]:
    return [progress.stars(loaded.key) for loaded in campaign()]


def next_unfinished(earned: list[int]) -> int:
    """The first stage without a star, or failing that the first with one still to win."""
    return next((index for least in (1, MOST_STARS) for index, stars in enumerate(earned) if stars < least), 0)
