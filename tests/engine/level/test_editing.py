from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.errors import InputError
from engine.level import editing
from engine.level.editing import Draft
from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.level.writing import write_level
from engine.world.building import playable_world

LEVEL = Level(("S.#.", "..#.", ".#.G"), name="small")
CELLS = st.tuples(st.integers(0, 30), st.integers(0, 30))


@settings(derandomize=True)
@given(CELLS, CELLS)
def test_a_line_joins_its_ends_side_by_side_and_stays_near_the_straight_one(start, end):
    cells = editing.line(start, end)
    assert (cells[0], cells[-1]) == (start, end)
    assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in pairwise(cells))
    down, across = end[0] - start[0], end[1] - start[1]
    for row, column in cells:
        assert abs((row - start[0]) * across - (column - start[1]) * down) <= (abs(down) + abs(across)) / 2


def test_cells_rectangles_and_fills():
    assert editing.painted(LEVEL, [(0, 1), (2, 0)], "é").grid == ("Sé#.", "..#.", "é#.G")
    assert editing.boxed(LEVEL, (2, 2), (1, 1), "H").grid == ("S.#.", ".HH.", ".HHG")
    assert editing.flooded(LEVEL, (1, 0), "C").grid == ("SC#.", "CC#.", "C#.G")


def test_a_stroke_is_one_undo_and_a_new_change_ends_redo():
    edits, stroke = Draft(LEVEL), object()
    for column in (1, 3):
        edits.change(editing.painted(edits.level, [(0, column)], "H"), stroke)
    edits.change(replace(edits.level))
    assert edits.undo() and edits.level == LEVEL and not edits.undo()
    assert edits.redo() and edits.level.grid[0] == "SH#H"
    edits.undo()
    edits.change(replace(LEVEL, slip=0.5), stroke)
    assert not edits.redo()
    assert edits.undo() and edits.level == LEVEL


def test_resizing_keeps_the_top_left_and_one_wind_a_column():
    windy = editing.blown(LEVEL, 1, -2)
    assert windy.wind == (0, -2, 0, 0)
    wide = editing.resized(windy, 2, 5)
    assert (wide.grid, wide.wind) == (("S.#..", "..#.."), (0, -2, 0, 0, 0))
    assert editing.resized(windy, 4, 1).grid == ("S", ".", ".", ".")
    assert editing.blown(windy, 1, 2) == LEVEL
    assert editing.blown(replace(windy, gusts=True), 1, 2).wind == (0, 0, 0, 0)


@pytest.mark.parametrize("size", [(0, 3), (1, 1), (2, 1025)])
def test_sizes_beyond_the_limits_are_refused(size):
    with pytest.raises(InputError, match="cannot be"):
        editing.resized(LEVEL, *size)


def test_a_tile_s_name_and_colour_are_kept_in_its_file_and_can_be_given_up():
    named = editing.with_tile(LEVEL, ".", {"name": 'deep "mud"', "colour": "#8A5A2B"})
    assert named.tiles["."] == Tile(name='deep "mud"', colour="#8a5a2b")
    assert engine.parse(write_level(named)).level.tiles == named.tiles
    assert editing.with_tile(named, ".", {"name": "", "colour": ""}).tiles["."] == Tile()


def test_rules_and_tiles_are_checked_and_can_be_given_up():
    level = editing.with_rules(LEVEL, {"gamma": ".5", "moves": "8"})
    assert (level.gamma, level.moves) == (0.5, 8)
    assert editing.with_rules(level, {"gamma": "default"}).gamma is None
    muddy = editing.with_tile(replace(LEVEL, grid=("..",)), "~", {"kind": "hole", "reward": "-3", "reward_sd": "2"})
    assert muddy.tiles["~"] == Tile(Kind.HOLE, -3, None, 2)
    assert editing.with_tile(muddy, "~", {"reward": ""}).tiles["~"] == Tile(Kind.HOLE, None, None, 2)
    assert editing.with_tile(LEVEL, ".", {"slip": "1"}).tiles["."] == Tile(slip=1)
    for typed, said in (({"slip": "2"}, "from 0 to 1"), ({"gusts": "true"}, "need wind"), ({"name": " "}, "a name")):
        with pytest.raises(InputError, match=said):
            editing.with_rules(LEVEL, typed)


@pytest.mark.parametrize(
    ("level", "lack"),
    [
        (Level(("..G",)), "no start; paint S"),
        (Level(("S..",)), "no goal; paint G"),
        (Level(("##",)), "no start and no goal"),
        (Level(("S#G",), wall_moves=False), "0,0 has no move"),
    ],
)
def test_an_unplayable_level_says_what_it_lacks(level, lack):
    with pytest.raises(InputError, match=lack):
        playable_world(level)


def test_completing_adds_only_what_is_missing_and_only_on_floor():
    assert editing.completed(Level(("#..", "..#"))).grid == ("#S.", ".G#")
    assert editing.completed(Level(("..H",))).grid == ("S.H",)
    assert editing.completed(Level(("##",))).grid == ("##",)


def test_the_eraser_finds_floor_when_the_dot_means_something_else():
    level = Level(("S.G",), {**NATIVE_TILES, ".": Tile(Kind.WALL), "_": Tile()})
    assert editing.resized(level, 1, 4).grid == ("S.G_",)
