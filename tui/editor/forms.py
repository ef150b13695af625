"""The editor's forms. Each makes one change to the draft, which is undone as one."""

import re
from collections.abc import Callable, Sequence

from engine import draft
from engine.draft import AUTOMATIC
from engine.errors import InputError
from engine.level import MAX_SIDE, NATIVE_TILES, Kind, Level, Tile, check_size
from engine.wording import spelt
from tui.editor.easel import Easel
from tui.play.settings_form import PRESETS
from tui.widgets.form import Edits, Field, FormDialog

REWARDS = ("-100", "-50", "-10", "-5", "-2", "-1", "-0.5", "-0.1", "-0.04", "0", "0.5", "1", "5", "10", "20", "100")
SLIPS = ("0", "0.05", "0.1", "0.2", "0.3", "0.5", "0.8", "1")
NOISES = ("0", "0.5", "1", "2", "5", "10")
SWITCH = ("false", "true")
SIDES = tuple(str(side) for side in range(1, MAX_SIDE + 1))
SPARE_SYMBOLS = "~$/*%&=!?@^"


def _text(value: float | None) -> str:
    return AUTOMATIC if value is None else spelt(value)


def rule_fields(level: Level) -> list[Field]:
    gammas = (*PRESETS["gamma"].split(), AUTOMATIC)
    return [
        Field("gamma", _text(level.gamma), gammas, "The discount. The default is 0.99, or 1 on a very long maze."),
        Field("step", _text(level.step), REWARDS, "The reward of a tile that has none of its own."),
        Field("slip", _text(level.slip), SLIPS, "The chance that a move turns 90°, half to each side."),
        Field("moves", str(level.moves), ("4", "8"), "4, or 8 with diagonals.", False),
        Field("gusts", SWITCH[level.gusts], SWITCH, "Whether wind varies by one. w and W set a column's wind.", False),
        Field("wall_moves", SWITCH[level.wall_moves], SWITCH, "Whether a move at a wall is an action.", False),
        Field("pay", level.pay, ("enter", "leave"), "Whether a move pays the tile it enters, or leaves.", False),
    ]


def _tile_fields(tile: Tile, has_kind: bool) -> list[Field]:
    return [
        *[Field("kind", tile.kind.value, [kind.value for kind in Kind], "What entering it does.", False)] * has_kind,
        Field("reward", _text(tile.reward), (*REWARDS, AUTOMATIC), "Paid in place of step. The default is its kind's."),
        Field("slip", _text(tile.slip), (AUTOMATIC, *SLIPS), "For moves that leave it. The default is the level's."),
        Field("reward_sd", _text(tile.reward_sd), NOISES, "Standard deviation of normal noise added to the reward."),
    ]


def size_fields(rows: int, columns: int, note: str) -> list[Field]:
    return [Field(name, str(count), SIDES, note) for name, count in (("rows", rows), ("columns", columns))]


def size_from(edits: Edits, rows: int, columns: int) -> tuple[int, int]:
    texts = {name: edits.get(name, str(count)).strip() for name, count in (("rows", rows), ("columns", columns))}
    for name, text in texts.items():
        if not re.fullmatch("[0-9]{1,9}", text):
            raise InputError(f"{name} must be a whole number from 1 to {MAX_SIDE}")
    size = int(texts["rows"]), int(texts["columns"])
    check_size(*size)
    return size


def _form(easel: Easel, title: str, fields: Sequence[Field], edited: Callable[[Edits], Level]) -> FormDialog:
    return FormDialog(title, lambda _: fields, lambda edits: easel.draft.change(edited(edits)))


def rules(easel: Easel) -> FormDialog:
    return _form(easel, "Rules", rule_fields(easel.level), lambda edits: draft.with_rules(easel.level, edits))


def naming(easel: Easel) -> FormDialog:
    fields = [
        Field("name", easel.level.name, help="Type to replace it, or press backspace to edit it."),
        Field("about", easel.level.about, help="One line, shown when the level opens."),
    ]
    return _form(easel, "Name and about", fields, lambda edits: draft.with_rules(easel.level, edits))


def size(easel: Easel) -> FormDialog:
    level, shape = easel.level, (easel.level.rows, easel.level.columns)
    fields = size_fields(*shape, "The grid grows or is cut at the bottom and the right.")
    return _form(easel, "Resize", fields, lambda edits: draft.resized(level, *size_from(edits, *shape)))


def tile(easel: Easel) -> FormDialog:
    symbol, tile = easel.brush, easel.level.tiles[easel.brush]
    if tile.kind is Kind.WALL and symbol in NATIVE_TILES:
        raise InputError("A wall has no reward or slip. Pick another brush with 1-9, then press t.")
    fields = _tile_fields(tile, has_kind=symbol not in NATIVE_TILES)
    return _form(
        easel, f"Tile {symbol}: {tile.kind}", fields, lambda typed: draft.with_tile(easel.level, symbol, typed)
    )


def new_tile(easel: Easel) -> FormDialog:
    spare = [symbol for symbol in SPARE_SYMBOLS if symbol not in easel.level.tiles] or [""]
    fields = [Field("symbol", spare[0], spare, "One character, which stands for it in the file.")]

    def add(edits: Edits) -> None:
        typed = {"symbol": spare[0], "kind": Kind.FLOOR.value, **edits}
        symbol = typed.pop("symbol").strip()
        if len(symbol) != 1 or symbol in easel.level.tiles:
            raise InputError("the symbol must be one character that no other tile has")
        easel.draft.change(draft.with_tile(easel.level, symbol, typed))
        easel.choose(easel.brushes.index(symbol))

    return FormDialog("New tile", lambda _: [*fields, *_tile_fields(Tile(), has_kind=True)], add, "add")
