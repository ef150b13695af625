"""Stages ready to be played: the campaign's, or a teacher's own."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import levels
from engine.campaign.measures import MEASURES
from engine.campaign.progress import MOST_STARS, Progress
from engine.campaign.stage import Stage
from engine.campaign.stage_table import read_stage
from engine.level.reading import LevelFile, Overrides, load_level
from engine.world.dynamics import build_world
from engine.world.world import World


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
