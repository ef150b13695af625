"""A draft and the file that it came from: whether it is saved, and what a save would cost."""

import codecs
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import levels
from engine.errors import InputError
from engine.files import write_atomically
from engine.level.editing import Draft, resized
from engine.level.level import Level
from engine.level.reading import LevelFile, Overrides, read_level
from engine.level.reading.formats import NATIVE
from engine.level.reading.front_matter import Key
from engine.level.reading.overrides import settings_from
from engine.world.building import playable_world

SUFFIX = ".txt"


def is_bundled(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(levels.FOLDER.resolve())


def as_native(level: Level) -> Level:
    return replace(level, format=NATIVE.name)


def unfiled(level: Level) -> LevelFile:
    return LevelFile(level, (), "", None, Overrides())


class Document:
    def __init__(self, file: LevelFile) -> None:
        self.file = file  # as last read or written
        self.draft = Draft(as_native(file.level))
        self.is_on_disk = file.path is not None and os.path.lexists(file.path)
        self.keeps_sets_out = False  # once the user has said so

    @property
    def is_changed(self) -> bool:
        return self.draft.level != as_native(self.file.level)

    @property
    def title(self) -> str:
        return self.file.path.name if self.file.path else self.draft.level.name

    @property
    def loss(self) -> str | None:
        return f"Your edits to {self.title} are not saved." if self.is_changed else None

    @property
    def standing_sets(self) -> tuple[str, ...]:
        """The `--set`s whose values no edit has replaced."""
        level, sets = self.draft.level, self.file.overrides.sets
        return tuple(one for one in sets if all(_value(level, key) == value for key, value in _values([one]).items()))

    def danger(self, path: Path) -> str | None:
        """What writing there would destroy, besides the version that was opened."""
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in an unreadable folder)
            return None
        if is_bundled(path):
            return f"{path.name} is one of gridtui's bundled levels."
        if self.file.path is None or os.path.realpath(path) != os.path.realpath(self.file.path):
            return f"{path} exists already."
        if not (self.is_on_disk and _holds(path, self.file.text)):
            return f"{path.name} has been changed outside the editor since it was opened."
        return self._foreignness(path.name)

    def _foreignness(self, name: str) -> str | None:
        level, overrides = self.file.level, self.file.overrides
        if level.format != NATIVE.name:
            return f"{name} is a {level.format} file. Saved in gridtui's format, its own tool could not read it."
        if replace(overrides, sets=()) != Overrides():
            return f"{name} was read with --format, --tile, --start or --goal. Saving writes their effect into it."
        if not set(level.grid) <= {line.strip() for line in self.file.text.removeprefix("\ufeff").splitlines()}:
            return f"{name} has its own separators, spaces or letters. Saving rewrites it with one symbol a cell."
        return None

    def copy_for(self, path: Path, level: Level, kept_out: tuple[str, ...]) -> tuple[LevelFile, str | None]:
        """The file to write, without the `--set`s that are `kept_out`, and what would be wrong with it. It is slow."""
        from engine.level.writing import write_level  # TOML Kit is slow to import

        written = _without(self.file, level, kept_out)
        text = write_level(written, self.file.text, path.stem)
        file = LevelFile(level, (), text, path, Overrides(sets=kept_out))
        try:
            if read_level(text, file.overrides, path.stem, unfinished=True).level != level:
                raise InputError("its text reads as another level; give its own tiles other symbols")
        except InputError as error:
            return file, f"gridtui could not open this file again: {error.message}."
        try:
            playable_world(written)
        except InputError as error:
            return file, f"It can be edited again, but not played: {error.message}."
        return file, None

    def write(self, file: LevelFile, overwrite: bool) -> None:
        assert file.path is not None
        write_atomically(file.path, file.text.encode(), overwrite=overwrite)
        self.file, self.is_on_disk = file, True


def _holds(path: Path, text: str) -> bool:
    expected = text.encode()
    try:
        with path.open("rb") as file:
            return file.read(len(codecs.BOM_UTF8) + len(expected) + 1).removeprefix(codecs.BOM_UTF8) == expected
    except OSError:
        return False


def as_typed(sets: Sequence[str]) -> str:
    return " ".join(f"--set {change}" for change in sets)


def _without(file: LevelFile, level: Level, sets: Sequence[str]) -> Level:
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
