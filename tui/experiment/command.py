"""The `gridtui compare` command that repeats an experiment."""

import shlex
from contextlib import suppress

import levels
from engine.errors import InputError
from engine.level import Level
from engine.reading import LevelFile, Overrides, load_level
from engine.reading.overrides import each_cell
from engine.settings import as_words
from tui.experiment.plan import Plan


def level_words(file: LevelFile | None, level: Level) -> list[str] | None:
    """What to type for this level. None if no file holds it as it is being played."""
    overrides = file.overrides if file else Overrides()
    for source in [_as_typed(str(file.path))] if file and file.path else levels.names():
        with suppress(InputError):
            if load_level(source, overrides).level == level:
                return [source, *_override_words(overrides)]
    return None


def command_for(plan: Plan, level: list[str]) -> str:
    specs, shared = plan.terms()
    options = {"agents": ",".join(specs), "runs": plan.runs, **shared} | ({"sweep": plan.sweep} if plan.sweep else {})
    words = ["gridtui", "compare", *level, *as_words(options)]
    return shlex.join(words)


def _as_typed(path: str) -> str:
    return f"./{path}" if levels.path_of(path) or path.startswith("-") else path


def _override_words(overrides: Overrides) -> list[str]:
    given = [
        ("--format", overrides.format),
        *(("--tile", tile) for tile in overrides.tiles),
        ("--start", overrides.start),
        *(("--goal", cell) for cell in each_cell(overrides.goal)),
        *(("--hole", cell) for cell in each_cell(overrides.hole)),
        *(("--set", change) for change in overrides.sets),
    ]
    return [word for flag, value in given if value is not None for word in (flag, value)]
