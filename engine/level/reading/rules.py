"""Every key of the front matter, and the values that it may take."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.actions import DIRECTIONS
from engine.errors import InputError, suggestion
from engine.level.level import AT_RANDOM, COLOURS, MAX_SIDE, Kind
from engine.level.reading.formats import FORMATS
from engine.level.reading.front_matter import Key
from engine.level.reading.lines import one_line, shown
from engine.options import MAX_MAGNITUDE, OPTIONS, option_name, parse_option

Check = Callable[[str, Any], Any]


@dataclass(frozen=True)
class Setting:
    """One checked value, and how to report a problem at the place where it was given."""

    key: Key
    value: Any
    error: Callable[[str], InputError]


def _refusal(name: str, expected: str, value: object) -> InputError:
    written = f'"{value}"' if isinstance(value, str) else str(value).lower()
    return InputError(f"{name} must be {expected}, not {shown(written)}")


def _number(low: float, high: float, name: str, value: Any) -> float:
    if type(value) not in (int, float) or not low <= value <= high:
        raise _refusal(name, f"a number from {low:g} to {high:g}", value)
    return float(value)


def _word(words: Iterable[str], name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _refusal(name, f"one of {', '.join(words)}", value)
    if value.lower() not in words:
        raise InputError(f"unknown {name} {shown(value)}; {suggestion(value, words)}")
    return value.lower()


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _refusal(name, "text in quotes", value)
    return one_line(value)


def _colour(name: str, value: Any) -> str:
    text = _text(name, value).lower().replace("gray", "grey")
    if text.startswith("#") and not re.fullmatch("#[0-9a-f]{6}", text):
        raise _refusal(name, 'a name such as "brown", or six hexadecimal digits such as "#8a5a2b"', value)
    return text if text[:1] in "#" else _word(COLOURS, name, text)


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise _refusal(name, "true or false", value)
    return value


def _moves(name: str, value: Any) -> int:
    if value not in (4, 8):
        raise _refusal(name, "4, or 8 for king's moves", value)
    return int(value)


def _move_count(name: str, value: Any) -> int:
    if type(value) not in (int, float) or not 0 <= value <= MAX_MAGNITUDE or value % 1:
        raise _refusal(name, "a whole number of moves, such as 1000", value)
    return int(value)


def _symbol(name: str, value: Any) -> str:
    if type(value) not in (str, int) or not is_drawable(str(value)):
        raise _refusal(name, 'one symbol in quotes, such as "a"', value)
    return str(value)


def _wind(name: str, value: Any) -> tuple[int, ...]:
    if not isinstance(value, list) or any(type(push) is not int or abs(push) > MAX_SIDE for push in value):
        raise _refusal(name, f"a list of whole numbers from -{MAX_SIDE} to {MAX_SIDE}, such as [0, 1, 0]", value)
    return tuple(value)


def _table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _refusal(name, f"a table that starts with the line [{name}]", value)
    return value


_share = partial(_number, 0, 1)
_reward = partial(_number, -MAX_MAGNITUDE, MAX_MAGNITUDE)

RULES: Mapping[str, Check] = {
    "name": _text,
    "about": _text,
    "format": partial(_word, FORMATS),
    "gamma": _share,
    "step": _reward,
    "slip": _share,
    "moves": _moves,
    "wind": _wind,
    "gusts": _switch,
    "wall_moves": _switch,
    "pay": partial(_word, ("enter", "leave")),
    "bump": _reward,
    "stay": _switch,
    "slip_to": partial(_word, ("sides", "others", "any", "stay")),
    "starts": partial(_word, ("marked", "anywhere")),
    "endless": _switch,
    "last_coin": _reward,
    "delivery": _reward,
    "mistake": _reward,
}
TABLES: Mapping[str, Check] = dict.fromkeys(("tiles", "learner", "stage"), _table)
TILE_RULES: Mapping[str, Check] = {
    "kind": lambda name, value: Kind(_word(tuple(map(str, Kind)), name, value)),
    "reward": _reward,
    "slip": _share,
    "reward_sd": partial(_number, 0, MAX_MAGNITUDE),
    "name": _text,
    "colour": _colour,
    "key": _symbol,
    "to": _symbol,
    "walk": partial(_word, (AT_RANDOM, *DIRECTIONS)),
    "push": partial(_word, DIRECTIONS),
    "until": _move_count,
    "from": _move_count,
}


def settings_of(table: Mapping[str, Any], error: Callable[[Key, str], InputError], within: Key = ()) -> list[Setting]:
    """Check a table, in its own order. A table of tiles or learner options gives one setting for each value."""
    return [setting for name, value in table.items() for setting in _settings((*within, name), value, error)]


def _settings(key: Key, value: Any, error: Callable[[Key, str], InputError]) -> Iterator[Setting]:
    try:
        setting = Setting(*_checked(key, value), partial(error, key))
    except ValueError as problem:
        raise error(key, str(problem)) from None
    yield setting
    if isinstance(value, dict) and key != ("stage",):
        yield from settings_of(value, error, key)


def _checked(key: Key, value: Any) -> tuple[Key, Any]:
    match key:
        case ("tiles", symbol):
            _check_tile(symbol, value)
            return key, value
        case ("tiles", symbol, name):
            return ("tiles", symbol, "from_" if name == "from" else name), _check_of(name, TILE_RULES)(name, value)
        case ("learner", name):
            _refuse_stray_rule(name, OPTIONS)
            return ("learner", option_name(name)), parse_option(option_name(name), value)
    return key, _check_of(key[0], {**RULES, **TABLES})(key[0], value)


def _check_of(name: str, checks: Mapping[str, Check]) -> Check:
    if name in checks:
        return checks[name]
    if name == "noise":
        raise InputError("noise can mean two things; use slip for moves that go astray, reward_sd for a tile's reward")
    if name in OPTIONS and checks is not TILE_RULES:
        raise InputError(f"{name} is a learner option; put it under [learner], or call it learner.{name}")
    raise InputError(f"unknown key {shown(name)}; {suggestion(name, checks)}")


def _refuse_stray_rule(name: str, allowed: Iterable[str] = ()) -> None:
    if name in RULES and name not in allowed:
        raise InputError(f"{name} is a rule of the whole level; move it above the first [table] line")


def _check_tile(symbol: str, value: Any) -> None:
    _refuse_stray_rule(symbol)
    if symbol == " ":
        raise InputError('a space is always floor; define "." instead')
    if not is_drawable(symbol):
        raise InputError(f"{shown(symbol)} cannot be a symbol; use one visible character of single width, such as ~")
    if not isinstance(value, dict):
        raise _refusal(f"tile {symbol}", 'a table such as { kind = "floor", reward = -5 }', value)


def is_drawable(symbol: str) -> bool:
    """Whether this takes exactly one column of a terminal, and leaves its neighbours where they are."""
    return (
        len(symbol) == 1
        and unicodedata.category(symbol)[0] in "LNPS"
        and unicodedata.east_asian_width(symbol) not in "WF"
        and unicodedata.bidirectional(symbol) not in ("R", "AL", "AN")
        and not unicodedata.name(symbol, "").startswith(("HANGUL", "REGIONAL INDICATOR"))
    )
