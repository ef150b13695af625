"""The editor's forms. Each makes one change to the draft, which is undone as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from engine.actions import DIRECTIONS
from engine.errors import InputError
from engine.level import editing
from engine.level.editing import AUTOMATIC
from engine.level.level import AT_RANDOM, COLOURS, NATIVE_TILES, Kind, Level, Tile
from engine.wording import spelt
from tui.screens.editor.stock import THIN_WALLS, with_brush
from tui.screens.editor.tools import DrawingTools
from tui.widgets.form import Edits, Field, FormDialog
from tui.widgets.settings_form import PRESETS, size_fields, size_from

REWARDS = ("-100", "-50", "-10", "-5", "-2", "-1", "-0.5", "-0.1", "-0.04", "0", "0.5", "1", "5", "10", "20", "100")
SLIPS = ("0", "0.05", "0.1", "0.2", "0.3", "0.5", "0.8", "1")
NOISES = ("0", "0.5", "1", "2", "5", "10")
SWITCH = ("false", "true")
SPARE_SYMBOLS = "~/*&=!?@^"
MOVES = (AUTOMATIC, "100", "500", "1000", "3000", "10000")
FARES = {
    "delivery": "Paid for delivering the passenger.",
    "mistake": "Paid for a pick-up or drop-off that does nothing.",
}


def _text(value: float | None) -> str:
    return AUTOMATIC if value is None else spelt(value)


def rule_fields(level: Level) -> list[Field]:
    gammas = (*PRESETS["gamma"].split(), AUTOMATIC)
    return [
        Field("gamma", _text(level.gamma), gammas, "The discount. The default is 0.99, or 1 on a very long maze."),
        Field("step", _text(level.step), REWARDS, "The reward of a tile that has none of its own."),
        Field("slip", _text(level.slip), SLIPS, "The chance that a move goes astray."),
        Field("slip_to", level.slip_to, ("sides", "others", "any", "stay"), "Where a slip goes.", False),
        Field("moves", str(level.moves), ("4", "8"), "4, or 8 with diagonals.", False),
        Field("gusts", SWITCH[level.gusts], SWITCH, "Whether wind varies by one. w and W set a column's wind.", False),
        Field("wall_moves", SWITCH[level.wall_moves], SWITCH, "Whether a move at a wall is an action.", False),
        Field("pay", level.pay, ("enter", "leave"), "Whether a move pays the tile it enters, or leaves.", False),
        Field("bump", _text(level.bump), (AUTOMATIC, *REWARDS), "Paid for a move into a wall, in place of the cell's."),
        Field("stay", SWITCH[level.stay], SWITCH, "Whether staying put is an action.", False),
        Field("starts", level.starts, ("marked", "anywhere"), "Where episodes begin.", False),
        Field("endless", SWITCH[level.endless], SWITCH, "Whether it needs no goal, and goes on for ever.", False),
        *(
            [
                Field(
                    "last_coin",
                    _text(level.last_coin),
                    (AUTOMATIC, *REWARDS),
                    "If set, the last coin pays this and ends the episode.",
                )
            ]
            if level.has(Kind.COIN)
            else []
        ),
        *(
            Field(name, _text(getattr(level, name)), REWARDS, told)
            for name, told in FARES.items()
            if level.has_passenger
        ),
    ]


def _own_fields(tile: Tile) -> list[Field]:
    """Those that only some kinds have."""
    push = Field("push", tile.push or AUTOMATIC, (AUTOMATIC, *DIRECTIONS), "Pushes every move from it one cell.", False)
    return {
        Kind.FLOOR: [push],
        Kind.MONSTER: [
            Field("walk", tile.walk, (AT_RANDOM, *DIRECTIONS), "At random, or a patrol's first way.", False)
        ],
        Kind.DOOR: [Field("key", tile.key, help="The symbol that opens it. c connects one door to one key.")],
        Kind.PORTAL: [Field("to", tile.to, help="The symbol of its far end. c connects one portal to one cell.")],
        Kind.WALL: [
            Field("from", _text(tile.from_), MOVES, "The move of a run from which it stands."),
            Field("until", _text(tile.until), MOVES, "The move of a run until which it stands."),
        ],
    }.get(tile.kind, [])


def _tile_fields(tile: Tile) -> list[Field]:
    return [
        Field("reward", _text(tile.reward), (*REWARDS, AUTOMATIC), "Paid in place of step. The default is its kind's."),
        Field("slip", _text(tile.slip), (AUTOMATIC, *SLIPS), "For moves that leave it. The default is the level's."),
        Field("reward_sd", _text(tile.reward_sd), NOISES, "Standard deviation of normal noise added to the reward."),
        *_own_fields(tile),
        Field("name", tile.name, help="Shown in the legend and in the story of a move."),
        Field(
            "colour",
            tile.colour,
            ("", *COLOURS),
            "A name, or digits such as #8a5a2b. Left empty, it is chosen for you.",
        ),
    ]


def _form(
    tools: DrawingTools, title: str, fields: Sequence[Field], edited: Callable[[Edits], Level]
) -> FormDialog[None]:
    return FormDialog(title, lambda _: fields, lambda edits: tools.draft.change(edited(edits)))


def rules(tools: DrawingTools) -> FormDialog[None]:
    return _form(tools, "Rules", rule_fields(tools.level), partial(editing.with_rules, tools.level))


def naming(tools: DrawingTools) -> FormDialog[None]:
    fields = [
        Field("name", tools.level.name, help="Type to replace it, or press ← or → to edit it."),
        Field("about", tools.level.about, help="One line, shown when the level opens."),
    ]
    return _form(tools, "Name and about", fields, partial(editing.with_rules, tools.level))


def size(tools: DrawingTools) -> FormDialog[None]:
    level, shape = tools.level, (tools.level.rows, tools.level.columns)
    fields = size_fields(*shape, "The grid grows or is cut at the bottom and the right.")
    return _form(tools, "Resize", fields, lambda edits: editing.resized(level, *size_from(edits, *shape)))


def tile(tools: DrawingTools) -> FormDialog[None]:
    symbol = tools.brush
    if symbol in THIN_WALLS or (symbol in NATIVE_TILES and tools.level.tiles[symbol].kind is Kind.WALL):
        raise InputError("A wall has no reward or slip. Pick another brush with 1-9, then press t.")
    level = with_brush(tools.level, symbol)
    fields = partial(_fields_for, level.tiles[symbol], symbol not in NATIVE_TILES)
    title = f"Tile {symbol}: {level.tiles[symbol].kind}"
    return FormDialog(title, fields, lambda edits: tools.draft.change(editing.with_tile(level, symbol, edits)))


def _fields_for(tile: Tile, has_kind: bool, edits: Edits) -> list[Field]:
    """They follow the kind as it is being chosen."""
    kind = Field("kind", tile.kind.value, [kind.value for kind in Kind], "What entering it does.", False)
    return [*([kind] if has_kind else []), *_tile_fields(replace(tile, kind=Kind(edits.get("kind", tile.kind))))]


def new_tile(tools: DrawingTools) -> FormDialog[None]:
    spare = [symbol for symbol in SPARE_SYMBOLS if symbol not in tools.level.tiles] or [""]
    fields = [Field("symbol", spare[0], spare, "One character, which stands for it in the file.")]

    def add(edits: Edits) -> None:
        typed = {"symbol": spare[0], "kind": Kind.FLOOR.value, **edits}
        symbol = typed.pop("symbol").strip()
        if len(symbol) != 1 or symbol in tools.level.tiles:
            raise InputError("the symbol must be one character that no other tile has")
        tools.draft.change(editing.with_tile(tools.level, symbol, typed))
        tools.choose(tools.brushes.index(symbol))

    return FormDialog("New tile", lambda edits: [*fields, *_fields_for(Tile(), True, edits)], add, "add")
