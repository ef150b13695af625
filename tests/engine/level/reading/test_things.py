"""Reading coins, keys, portals and the rest, and drawings with thin walls."""

import pytest

from engine.errors import InputError
from engine.level.level import Kind
from engine.level.reading import Overrides, read_level

DRAWN = """\
+---+---+---+
| S |     G |
+   +---+   +
|           |
+---+---+---+
"""


def level_of(front, grid, *sets):
    return read_level(f"+++\n{front}\n+++\n{grid}", Overrides(sets)).level


@pytest.mark.parametrize(("symbol", "kind"), [("$", "coin"), ("K", "key"), ("D", "door"), ("M", "monster")])
def test_a_thing_is_floor_where_tiles_mentions_it_without_a_kind(symbol, kind):
    grid = f"S{symbol}G"
    assert level_of("", grid).tiles[symbol].kind == kind
    assert level_of(f'tiles."{symbol}".reward = 3', grid).tiles[symbol].kind is Kind.FLOOR
    assert level_of("", grid, f"tiles.{symbol}.reward=3").tiles[symbol].kind == kind
    assert symbol not in level_of("", "S.G").tiles


def test_naming_a_key_or_a_portals_end_defines_it():
    level = level_of('tiles.d = { kind = "door", key = "k" }\ntiles.A = { kind = "portal", to = "a" }', "SkdAaG")
    assert [level.tiles[symbol].kind for symbol in "ka"] == [Kind.KEY, Kind.FLOOR]


def test_a_title_may_spell_things():
    assert read_level("SMS\n\nS..G").level.name == "SMS"


@pytest.mark.parametrize(
    ("front", "grid", "line", "cause"),
    [
        ('pay = "leave"', "S$G", 2, 'a coin needs pay = "enter"'),
        ('tiles.M.walk = "up"', "SMG", 2, 'walk is for a monster, but M is a floor; give it kind = "monster"'),
        ('tiles.A.kind = "portal"', "SAG", 2, "leads nowhere"),
        ('tiles.A = { kind = "portal", to = "a" }', "SAaaG", 2, "which is on 2 cells"),
        ('tiles.A = { kind = "portal", to = "G" }', "SAG", 2, "must be floor or a start"),
        ("endless = true\ngamma = 1", "S.", 3, "gamma below 1"),
        ('tiles.G.push = "up"', "S.G", 2, "never walks off a goal"),
        ('tiles.w = { kind = "wall", from = 9, until = 5 }', "SwG", 2, "would never stand"),
        ('wall_moves = false\ntiles.w = { kind = "wall", until = 5 }', "S.wG", 2, "would change the actions"),
        ('tiles.w = { kind = "wall", until = 0.5 }', "SwG", 2, "a whole number of moves"),
        ("step = 0", "S..", 4, "endless = true"),
    ],
)
def test_a_senseless_combination_is_refused_by_name(front, grid, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        level_of(front, grid)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    [
        DRAWN,
        DRAWN.replace("+", "o"),
        DRAWN.replace("\n", "  \r\n"),
        "".join(f"    {line}\n" for line in DRAWN.splitlines()),
        f"```\n{DRAWN}```",
        "+-+-+-+\n|S|  G|\n+ +-+ +\n|. : .|\n+-+-+-+".replace(": ", ".:"),
        "+  +--+--+\n|S |   G |\n+  +--+\n|\n+--+--+  +",
    ],
)
def test_every_style_of_drawing_is_the_same_level(text):
    level = read_level(text).level
    assert (level.grid, level.thin_walls) == (("S.G", "..."), ("120", "000"))


@pytest.mark.parametrize(
    ("old", "new", "line", "column", "cause"),
    [
        ("| S |", "|SS |", 2, 2, "SS is not one cell"),
        ("| S |  ", "|   S  ", 2, 5, "symbols go between posts"),
        ("+   +---+", "+   +- -+", 3, 6, "between two posts"),
        ("G |", "G  |", 2, 14, "sticks out"),
        ("|\n+---+---+---+\n", "|\n", 4, 1, "no bottom edge"),
        (" G ", " ? ", 2, 11, "unknown symbol"),
    ],
)
def test_a_faulty_drawing_is_refused_at_its_place(old, new, line, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_level(DRAWN.replace(old, new))
    assert (caught.value.line, caught.value.column) == (line, column)
