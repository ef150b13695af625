"""Putting settings into a level, and the checks that need all of it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.level.consistency import contradictions, missing
from engine.level.level import Kind, Level
from engine.level.reading.formats import CS188, REWARDS, Format
from engine.level.reading.rules import Setting


def apply(level: Level, setting: Setting) -> Level:
    """The level with a rule or a learner option set. Tiles and the format are settled along with the grid."""
    match setting.key:
        case ("learner", option):
            return replace(level, learner={**level.learner, option: setting.value})
        case (name,) if name not in ("format", "tiles", "learner"):
            return replace(level, **{name: setting.value})
    return level


def check_wind(level: Level, settings: Sequence[Setting]) -> None:
    if level.wind and len(level.wind) != level.columns:
        message = f"wind has {len(level.wind)} numbers but the grid has {level.columns} columns; give one a column"
        raise _error_at_last(settings, ("wind",), message)
    if level.gusts and not level.wind:
        message = "gusts need wind; give wind one number a column, or set gusts to false"
        raise _error_at_last(settings, ("wind", "gusts"), message)


def _error_at_last(settings: Sequence[Setting], names: Sequence[str], message: str) -> InputError:
    culprits = [setting for setting in settings if setting.key[0] in names]
    return culprits[-1].error(message) if culprits else InputError(message)


def check_consistent(level: Level, settings: Sequence[Setting]) -> None:
    """Points at the last of the settings that take part in a contradiction."""
    for keys, message in contradictions(level):
        culprits = [setting for setting in settings if any(setting.key[: len(key)] == key for key in keys)]
        raise culprits[-1].error(message) if culprits else InputError(message)


def check_playable(level: Level, written_in: Format) -> None:
    lacks = missing(level)
    if lacks and written_in is REWARDS:
        options = " and ".join(f"--{kind} R,C" for kind in lacks)
        raise InputError(f"this matrix of rewards has no {' or '.join(lacks)}; use {options}")
    if Kind.START in lacks:
        if not (symbol := written_in.symbol_of(Kind.START)):
            raise InputError(f"a {written_in.name} map has no start or goal; use --start R,C and --goal R,C")
        raise InputError(f"no start; add {'an' if symbol in 'SAa' else 'a'} {symbol} or use --start R,C")
    if Kind.GOAL in lacks:
        symbol = written_in.symbol_of(Kind.GOAL) or ("number" if written_in is CS188 else None)
        remedies = f"{f'add a {symbol} or ' if symbol else ''}use --goal R,C"
        raise InputError(f"no goal or hole; {remedies}, or set endless = true for a task with no end")


def idle_settings(level: Level) -> list[str]:
    """Warnings about values that can have no effect."""
    warnings = [
        f"the reward of {symbol} is never paid, since a move into a wall pays for the cell that the agent stays in"
        for symbol, tile in level.tiles.items()
        if tile.kind is Kind.WALL and (tile.reward is not None or tile.reward_sd)
    ]
    if level.last_coin is not None and not level.has(Kind.COIN):
        warnings.append("last_coin is never paid, since the level has no coins")
    if not level.has_passenger and level.has(Kind.STAND):
        warnings.append("there is no passenger, since that takes two stands or more")
    return warnings
