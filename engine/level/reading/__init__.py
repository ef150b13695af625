"""From text to a Level: front matter, the forms that people save, and other tools' formats."""

from engine.level.reading.disk import levels_in, load_level
from engine.level.reading.formats import FORMATS
from engine.level.reading.front_matter import key_error
from engine.level.reading.overrides import Overrides, with_rule
from engine.level.reading.reader import LevelFile, read_level

__all__ = ["FORMATS", "LevelFile", "Overrides", "key_error", "levels_in", "load_level", "read_level", "with_rule"]
