"""From a Level to the text of a native level file."""

import json
import re
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import fields
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from engine.errors import InputError
from engine.level.level import LOWER_SIDE, NATIVE_TILES, RIGHT_SIDE, THINGS, Kind, Level, Tile
from engine.level.reading.formats import NATIVE
from engine.level.reading.front_matter import parse_front_matter
from engine.level.reading.heading import split_title
from engine.level.reading.legend import usual_kind
from engine.level.reading.lines import FENCE, Excerpt, one_line, split_file
from engine.level.reading.rules import RULES, settings_of
from engine.options import option_name

Table = MutableMapping[str, Any]

_DEFAULT_RULES = {field.name: field.default for field in fields(Level) if field.name in RULES}
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
# A line with triple quotes may be the end of a string.
_COMMENT_OR_BLANK = re.compile(r"""\s*(#(?!.*('{3}|"{3})).*)?""")


def write_level(level: Level, like: str = "", name: str = "") -> str:
    """Native text that reads back as this level, apart from its `format`.

    `like` is the file as it was: its comments, order, layout and title line are kept, and only what differs changes.
    `name` is the fallback name that the text will be read with, which need not be written.
    """
    toml, had_title = _earlier(like, level)
    document = tomlkit.parse(toml)
    body = "\n".join(_drawing(level) if level.thin_walls else level.grid) + "\n"
    if had_title and "name" not in document and _reads_as_title(level.name, level):
        body, name = f"{level.name}\n\n{body}", level.name
    _update_document(document, level, one_line(name))
    front = _above_comments(toml, tomlkit.dumps(document)) if toml else tomlkit.dumps(document).strip("\n")
    text = f"{FENCE}\n{front}\n{FENCE}\n{body}" if front.strip() else body
    return text.replace("\n", "\r\n") if "\r\n" in like else text


def _drawing(level: Level) -> Iterator[str]:
    """With posts, and the thin walls between them."""
    edge = "+" + "---+" * level.columns
    yield edge
    for row, (symbols, sides) in enumerate(zip(level.grid, level.walled_sides.tolist(), strict=True), 1):
        cells = (f" {symbol} {'|' if side & RIGHT_SIDE else ' '}" for symbol, side in zip(symbols, sides, strict=True))
        yield f"|{''.join(cells)[:-1]}|".replace(".", " " if level.tiles["."].kind is Kind.FLOOR else ".")
        yield edge if row == level.rows else "+" + "".join("---+" if side & LOWER_SIDE else "   +" for side in sides)


def _earlier(like: str, level: Level) -> tuple[str, bool]:
    """The earlier front matter and whether a title followed. Text that is broken has no layout to keep."""
    try:
        front, body = split_file(like)
        settings_of(parse_front_matter(front), lambda _, message: InputError(message))
    except InputError:
        return "", False
    return "".join(f"{line.text}\n" for line in front), bool(split_title(body, _definitions(level))[0])


def _above_comments(before: str, after: str) -> str:
    """Lift added lines over the comments that end their table. Those belong to what follows, as tomlkit cannot know."""
    old, new = before.removesuffix("\n").split("\n"), after.removesuffix("\n").split("\n")
    lines: list[str] = []
    for change, _, _, first, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        comments = list(takewhile(_COMMENT_OR_BLANK.fullmatch, reversed(lines))) if change == "insert" else []
        if any(comments) and len(comments) < len(lines):
            lines[-len(comments) : -len(comments)] = "\n".join(new[first:end]).rstrip("\n").splitlines()
        else:
            lines += new[first:end]
    return "\n".join(lines)


def _definitions(level: Level) -> dict[str, dict[str, Any]]:
    return {symbol: {} for symbol in level.tiles}


def _reads_as_title(title: str, level: Level) -> bool:
    text = f"{title}\n\n{level.grid[0]}"
    return bool(title) and split_title(Excerpt(text, text), _definitions(level))[0] == title


def _update_document(document: Table, level: Level, fallback_name: str) -> None:
    rules = {key: getattr(level, key) for key in RULES} | {"format": NATIVE.name}
    defaults = _DEFAULT_RULES | ({"name": fallback_name} if level.name else {})
    if document.get("format", NATIVE.name) != NATIVE.name:
        del document["format"]
    _update(document, rules, defaults)
    _update_tiles(document, level)
    for key, values in (("learner", _as_spelt(level.learner, document.get("learner", {}))), ("stage", level.stage)):
        if values or key in document:
            _update(_table(document, key), values, {})


def _update_tiles(document: Table, level: Level) -> None:
    written = document.get("tiles", {})
    implied = {**NATIVE_TILES, **{symbol: THINGS[symbol] for symbol in THINGS if symbol in level.symbols_used}}
    ends = {tile.to for tile in level.tiles.values()} - {tile.key for tile in level.tiles.values()}
    implied |= {end: Tile(usual_kind(end)) for end in ends - NATIVE.symbols.keys()}
    needed = {symbol: tile for symbol, tile in level.tiles.items() if symbol in written or tile != implied.get(symbol)}
    for symbol in set(written) - set(needed):
        del written[symbol]
    for symbol, tile in needed.items():
        values, usual = _keys_of(tile), _keys_of(Tile(usual_kind(symbol)))
        given = {key: value for key, value in values.items() if value != usual[key]}
        table = _table(document, "tiles")
        if symbol not in table or (isinstance(table[symbol], InlineTable) and not given.keys() <= table[symbol].keys()):
            table[symbol] = _item(given)
        else:
            _update(table[symbol], values, usual)


def _keys_of(tile: Tile) -> dict[str, Any]:
    """`None` leaves a key out, where an empty text would be refused."""
    keys = {name.removesuffix("_"): value for name, value in vars(tile).items()}
    return keys | {name: keys[name] or None for name in ("to", "push")}


def _as_spelt(learner: Mapping[str, Any], written: Table) -> dict[str, Any]:
    spelling = {option_name(key): key for key in written}
    return {spelling.get(option, option): value for option, value in learner.items()}


def _table(document: Table, key: str) -> Table:
    if key not in document:
        document[key] = tomlkit.table(is_super_table=False)
    table: Table = document[key]
    return table


def _update(table: Table, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    """Change only what differs. A default is written only over another value, which keeps that line's comment."""
    if not defaults:
        values = dict.fromkeys(table) | dict(values)
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif not (_is_same(table[key], value) if key in table else key in defaults and value == defaults[key]):
            table[key] = _item(value)


def _is_same(written: Any, value: Any) -> bool:
    if isinstance(written, str) and isinstance(value, str) and one_line(written) == value:
        return True
    return bool(written == (list(value) if isinstance(value, tuple) else value))


def _item(value: Any) -> Any:
    return tomlkit.value(_toml(value))


def _toml(value: Any) -> str:
    """A value on one line, spaced as people write it. tomlkit's own form is not always TOML that tomllib reads."""
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case float() if value.is_integer() and abs(value) < 2**53:
            return str(int(value))
        case list() | tuple():
            return f"[{', '.join(map(_toml, value))}]"
        case Mapping() if value:
            pairs = (f"{key if _BARE_KEY.fullmatch(key) else _toml(key)} = {_toml(value[key])}" for key in value)
            return f"{{ {', '.join(pairs)} }}"
        case Mapping():
            return "{}"
    return str(tomlkit.item(value).as_string())
