"""From the text of a level file to a Level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import suggestion
from engine.level.level import NATIVE_TILES, Kind, Level
from engine.level.reading.body import BodyReader
from engine.level.reading.formats import FORMATS, NATIVE
from engine.level.reading.front_matter import key_error, parse_front_matter
from engine.level.reading.legend import Definitions
from engine.level.reading.lines import one_line, split_file
from engine.level.reading.overrides import Overrides, settings_from
from engine.level.reading.rules import Setting, settings_of
from engine.level.reading.unwrapping import unwrap
from engine.level.reading.whole import check_consistent, check_wind, idle_settings

NO_OVERRIDES = Overrides()


@dataclass(frozen=True)
class LevelFile:
    level: Level
    warnings: tuple[str, ...]
    text: str
    path: Path | None  # None for a bundled level, and for text that came from no file
    overrides: Overrides
    legend: Mapping[str, Kind] = field(default_factory=dict)  # the symbols as written; empty for a native grid
    legend_text: str = ""
    is_detected: bool = False  # whether another tool's format was assumed, rather than named

    @property
    def assumption(self) -> str:
        """A sentence on how the file was read, if that was a guess."""
        return f"Read as {self.level.format}: {self.legend_text}." if self.is_detected else ""


def read_level(
    text: str, overrides: Overrides = NO_OVERRIDES, name: str = "", *, unfinished: bool = False
) -> LevelFile:
    """Read a level, or raise an InputError that says where it is wrong. `name` is used if the text gives none.

    With `unfinished`, for the editor, it may lack a start or a goal.
    """
    front, body = split_file(text)
    in_file = settings_of(parse_front_matter(front), partial(key_error, text))
    _refuse_respelt(in_file)
    settings = in_file + settings_from(overrides)
    defined = definitions(settings)
    adjusted = frozenset(symbol for symbol in defined.keys() - definitions(in_file) if "kind" not in defined[symbol])
    forced = next((FORMATS[setting.value] for setting in reversed(settings) if setting.key == ("format",)), None)

    title, lines, thin_walls = unwrap(body, defined, format_is_named=forced is not None)
    level, legend, warnings = BodyReader(forced, defined, adjusted, overrides, settings, unfinished).read(lines)
    check_wind(level, settings)
    _refuse_absent_tiles(level, settings, adjusted)
    level = replace(level, name=level.name or title or one_line(name), thin_walls=thin_walls)
    if not unfinished:
        check_consistent(level, settings)
    file = LevelFile(level, (*warnings, *idle_settings(level)), text, None, overrides)
    if legend.format is NATIVE:
        return file
    return replace(file, legend=legend.kinds(), legend_text=legend.description(), is_detected=forced is None)


def definitions(settings: Sequence[Setting]) -> Definitions:
    defined: dict[str, dict[str, Any]] = {}
    for setting in settings:
        match setting.key:
            case ("tiles", symbol):
                defined.setdefault(symbol, {})
            case ("tiles", symbol, name):
                defined[symbol][name] = setting.value
    # To name a symbol as a portal's end or a door's key is to define it.
    for fields in list(defined.values()):
        for name, implied in (("to", {}), ("key", {"kind": Kind.KEY})):
            if name in fields and fields[name] not in NATIVE.symbols:
                defined.setdefault(fields[name], implied)
    return defined


def _refuse_respelt(settings: Sequence[Setting]) -> None:
    """TOML sees two keys in `max_steps` and `max-steps`."""
    seen = set()
    for setting in settings:
        if setting.key in seen:
            raise setting.error(f"{setting.key[-1]} is set twice; keep one of the two")
        seen.add(setting.key)


def _refuse_absent_tiles(level: Level, settings: Sequence[Setting], adjusted: frozenset[str]) -> None:
    """A change to a mistyped symbol would otherwise do nothing, and say nothing."""
    absent = {symbol for symbol in adjusted - NATIVE_TILES.keys() if not any(symbol in row for row in level.grid)}
    for setting in settings:
        if setting.key[0] == "tiles" and absent.intersection(setting.key[1:2]):
            symbol = setting.key[1]
            known = [other for other in level.tiles if other not in absent]
            raise setting.error(f"this level has no tile {symbol}; {suggestion(symbol, known)}")
