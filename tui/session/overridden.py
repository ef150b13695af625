"""Telling what `--set` changed from what the user edited, so that a save can leave the first out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.errors import InputError
from engine.level.editing import resized
from engine.level.level import Level
from engine.level.reading import LevelFile, Overrides, read_level
from engine.level.reading.front_matter import Key
from engine.level.reading.overrides import settings_from


def as_typed(sets: Sequence[str]) -> str:
    return " ".join(f"--set {change}" for change in sets)


def standing(file: LevelFile, level: Level) -> tuple[str, ...]:
    """The `--set`s whose values no edit has replaced."""
    return tuple(
        change
        for change in file.overrides.sets
        if all(_value(level, key) == value for key, value in _values([change]).items())
    )


def without(file: LevelFile, level: Level, sets: Sequence[str]) -> Level:
    """The level with the file's own values in place of these `--set`s."""
    if not sets:
        return level
    name = file.path.stem if file.path else level.name
    try:
        own = read_level(file.text, replace(file.overrides, sets=()), name, unfinished=True).level
    except InputError:
        raise InputError(f"Not saved: the file needs {as_typed(sets)}. Save again and write that into it.") from None
    own = resized(own, level.rows, level.columns)
    for key in _values(sets):
        match key:
            case ("learner", option):
                learner = {**level.learner, option: _value(own, key)}
                level = replace(level, learner={name: value for name, value in learner.items() if value is not None})
            case ("tiles", symbol, name) if symbol in own.tiles:
                tile = replace(level.tiles[symbol], **{name: _value(own, key)})
                level = replace(level, tiles={**level.tiles, symbol: tile})
            case (name,) if name != "format":
                level = replace(level, **{name: _value(own, key)})
    return level


def _values(sets: Sequence[str]) -> dict[Key, Any]:
    settings = settings_from(Overrides(sets=tuple(sets)))
    return {setting.key: setting.value for setting in settings if not isinstance(setting.value, dict)}


def _value(level: Level, key: Key) -> Any:
    match key:
        case ("learner", option):
            return level.learner.get(option)
        case ("tiles", symbol, name):
            return getattr(level.tiles.get(symbol), name, None)
    return getattr(level, key[0])
