from dataclasses import replace

import numpy as np
import pytest

from engine.errors import InputError
from engine.level.level import Kind, Level, Tile
from engine.level.reading import Overrides, read_level
from engine.world.building import build_world

MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@S\nOTW.\n"


@pytest.mark.parametrize(
    ("name", "text", "grid"),
    [
        ("cs50", "#B##\n#  #\nA  #", ("#G##", "#..#", "S..#")),
        ("cs50", "A # B", ("S.#.G",)),
        ("pacman", "%%%%%\n%P .%\n%%%%%", ("#####", "#S.G#", "#####")),
        ("simple-rl", "a-w\n--g", ("S.#", "..G")),
        ("digits", "201\n043", ("S.#", ".HG")),
        ("digits", "2 0 1  \r\n0 4 3 ", ("S.#", ".HG")),
        ("digits", "2,3\n2,0,1\n0,4,3", ("S.#", ".HG")),
        ("digits", "2,2\n0,0\n0,3", ("SS", "..", ".G")),
    ],
)
def test_a_format_with_default_rules_gives_the_native_level(name, text, grid):
    assert read_level(text).level == Level(grid, format=name)


def test_frozenlake_brings_its_rules_and_front_matter_overrides_them():
    level = read_level("+++\nslip = 0.5\n[tiles]\nH = { slip = 0 }\n+++\nSFH\nffG").level
    assert (level.format, level.grid) == ("frozenlake", ("S.H", "..G"))
    assert (level.slip, level.step, level.gamma) == (0.5, 0, 0.99)
    assert [level.reward_of(level.tiles[symbol]) for symbol in ".GH"] == [0, 1, 0]


@pytest.mark.parametrize("seed", range(5))
def test_a_random_lake_has_gymnasiums_transitions(seed):
    lakes = pytest.importorskip("gymnasium.envs.toy_text.frozen_lake")
    rows = lakes.generate_random_map(6, seed=seed)
    peer, world = lakes.FrozenLakeEnv(desc=rows).P, build_world(read_level("\n".join(rows)).level)
    for state, (row, column) in enumerate(world.cells):
        for action, peer_action in enumerate((lakes.UP, lakes.RIGHT, lakes.DOWN, lakes.LEFT)):
            chances, cells, rewards, ends = zip(*peer[row * 6 + column][peer_action], strict=True)
            ended = world.next_state[state, action] == world.end
            ours = zip(world.landing[state, action], world.reward[state, action], ended, strict=True)
            assert sorted(ours) == sorted(zip(cells, rewards, ends, strict=True))
            assert np.allclose(world.chance[state], chances)


def test_cs188_numbers_are_exits_that_pay_that_much():
    level = read_level("_  # +2.5  10\nS  0   -1 -50\n1 10    _   _").level
    assert (level.format, level.slip, level.step, level.gamma, level.pay) == ("cs188", 0.2, 0, 0.9, "leave")
    assert level.grid == (".#AG", "S0BH", "1G..")
    assert {symbol: level.tiles[symbol] for symbol in "AG01BH"} == {
        "A": Tile(Kind.GOAL, 2.5),
        "G": Tile(Kind.GOAL, 10),
        "0": Tile(Kind.GOAL, 0),
        "1": Tile(Kind.GOAL, 1),
        "B": Tile(Kind.HOLE, -1),
        "H": Tile(Kind.HOLE, -50),
    }
    assert read_level("S,_,1\n_,,-1").level == read_level("S _ 1\n_ _ -1").level


def test_movingai_letters_are_terrain_and_the_ends_are_placed():
    level = read_level(MAP, Overrides(start="0,0", goal="1,3")).level
    assert level == Level(("S.#.", "###G"), format="movingai", gamma=1)


def test_a_symbol_that_loses_its_usual_kind_leaves_that_kind_a_spare_one():
    level = read_level('+++\n[tiles]\n"." = { reward = 3 }\n+++\n%P  .%').level
    assert [level.tile_at((0, column)) for column in (2, 4)] == [Tile(Kind.FLOOR), Tile(Kind.GOAL, 3)]


def test_options_force_a_format_define_symbols_and_move_the_ends():
    assert read_level("SHG", Overrides(format="frozenlake")).level.slip == 2 / 3
    assert read_level("S*G", Overrides(tiles=("*=hole",))).level.tile_at((0, 1)) == Tile(Kind.HOLE)
    assert read_level("S=G", Overrides(tiles=("==wall",))).level.tile_at((0, 1)) == Tile(Kind.WALL)
    assert read_level("S.G", Overrides(start="0,2", goal="0, 0")).level.grid == ("G.S",)
    assert read_level("010\n000", Overrides(start="0,0", goal="0,2")).level.grid == ("S#G", "...")
    assert read_level("%P..%", Overrides(tiles=(".=floor",), goal="0,3")).level.grid == ("#S.G#",)


def test_adjusting_a_tile_does_not_change_the_format():
    lake = read_level("SFG").level
    adjusted = read_level("SFG", Overrides(sets=("tiles.F.slip=0",))).level
    assert adjusted == replace(lake, grid=("SFG",), tiles={**lake.tiles, "F": Tile(slip=0)})


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("S*G", {}, "*=wall"),
        ("S.F.G", {}, "unknown symbol F"),
        ("SFFZ\nFFFG", {}, "line 1, column 4: unknown symbol Z in a frozenlake grid"),
        ("S _ _\n_ 1x _", {}, "line 2, column 3: unknown symbol 1x in a cs188 grid"),
        ("S _ 1e99", {}, "unknown symbol 1e99"),
        ("2.0 0.0\n7.0 3.0", {}, "unknown symbol 7.0 in a digits grid"),
        ("010\n003", {}, "no start; add a 2"),
        ("%P. .%", {}, "line 1, column 5: a pacman grid needs exactly one ."),
        ("3,2\n2,0\n0,0\n0,3", {}, "could be the size or the first row"),
        ("S.G", {"format": "digits"}, "unknown symbols S, . and G in a digits grid"),
        ("S.G", {"format": "packman"}, "did you mean pacman?"),
        (MAP, {}, "use --start R,C and --goal R,C"),
        (MAP, {"start": "0,0"}, "use --goal"),
        (MAP.replace("height 2", "height 3"), {}, "3 rows and 4 columns"),
        (MAP.replace("map\n", ""), {}, "needs the lines type, height, width and map"),
        (MAP, {"start": "0,2"}, "--start 0,2 is on a wall"),
        (MAP, {"start": "0,0", "goal": "0,0"}, "--goal 0,0 is on a start"),
        (MAP, {"start": "2,0"}, "choose from 0,0 to 1,3"),
        (MAP, {"start": "top"}, "write row,column"),
        ("S*G", {"tiles": ("*",)}, "write SYMBOL=KIND"),
        ("S*G", {"tiles": ("*=whole",)}, "did you mean hole?"),
    ],
)
def test_nothing_is_guessed(text, options, message):
    with pytest.raises(InputError) as caught:
        read_level(text, Overrides(**options))
    assert message in str(caught.value)


@pytest.mark.parametrize("text", ["0,1,2,3\n2,0,0,0\n0,1,0,3", ",0,1,2\n0,2,0,0\n1,0,1,3", "0;1;2\nS;_;1"])
def test_a_data_frames_header_is_not_taken_for_a_row(text):
    with pytest.raises(InputError, match=r"line 1.*column numbers"):
        read_level(text)


def test_a_row_that_counts_is_read_when_the_format_is_named():
    assert read_level("0,1,2\n3,0,0", Overrides(format="digits")).level.grid == (".#S", "G..")
