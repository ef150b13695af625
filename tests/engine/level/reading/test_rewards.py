from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.errors import InputError
from engine.level.level import Kind
from engine.level.reading import Overrides, read_level
from engine.level.reading.tile_set import MAX_TILES
from engine.level.writing import write_level

FLOOR, WALL, START, GOAL, HOLE = Kind.FLOOR, Kind.WALL, Kind.START, Kind.GOAL, Kind.HOLE


def matrix(text, **options):
    return read_level(text, Overrides(format="rewards", **options)).level


def cells(level):
    tiles = [[level.tiles[symbol] for symbol in row] for row in level.grid]
    return [[WALL if tile.kind is WALL else (tile.kind, level.reward_of(tile)) for tile in row] for row in tiles]


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        read_level(text, Overrides(**options))
    return str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "-0.5 -0.5 8 2\n-0.5 # -3 -20\nS X -0.5 0",
        "[[-.5, -.5, +8, 2.], [-.5, None, -3, -2e1], ['S', None, -.5, 0]]",
        '[[-0.5, -0.5, 8, 2], [-0.5, null, -3, -20], ["S", null, -0.5, -0.0]]',
        "-0,5;-0,5;8;2\n-0,5;x;-3;-20\ns;x;-0,5;0",
        "−0.5\t−0.5\t8\t2\n\n−0.5\tnan\t−3\t−20\n\nS\tnan\t−0.5\t0",
    ],
)
def test_numbers_are_rewards_and_endings_keep_theirs(text):
    level = matrix(text, goal="0,3;0,2", hole="1,2;1,3")
    assert cells(level) == [
        [(FLOOR, -0.5), (FLOOR, -0.5), (GOAL, 8), (GOAL, 2)],
        [(FLOOR, -0.5), WALL, (HOLE, -3), (HOLE, -20)],
        [(START, -0.5), WALL, (FLOOR, -0.5), (FLOOR, 0)],
    ]
    assert (level.tile_at((0, 2)), level.tile_at((1, 3))) == (level.tiles["G"], level.tiles["H"])
    assert (level.name, level.step, level.slip, level.pay) == ("", -0.5, 0, "enter")


def test_a_start_and_an_ending_keep_even_the_commonest_reward():
    assert cells(matrix("-4 0 0", start="0,0", goal="0,2")) == [[(START, -4), (FLOOR, 0), (GOAL, 0)]]
    assert cells(matrix("S 0 0", goal="0,2", sets=("tiles.G.reward=5",)))[0][2] == (GOAL, 5)


def test_the_best_route_goes_round_the_costly_cell():
    world = engine.parse("-1 -1 -1\n-1 -9 10", format="rewards", start=(1, 0), goal=(1, 2), gamma=1)
    assert engine.solve(world).start_value == 7


def test_a_file_can_name_the_format_and_its_own_endings():
    text = '+++\nformat = "rewards"\n[tiles]\n5 = { kind = "goal" }\nH = { reward = -7 }\n+++\nS -2 -2 5 H G'
    assert cells(read_level(text).level) == [[(START, -2), (FLOOR, -2), (FLOOR, -2), (GOAL, 5), (HOLE, -7), (GOAL, 10)]]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("0 0 1\n0 0 -1\nS 0 0", "0 fills most of this grid, and may be floor or an exit"),
        ("[[0.0, 0, 9], ['S', 0., 0]]", "0 fills most"),
        ("S,-0.04,-0.04\n-0.04,-0.04,1", "-0.04 fills most of this grid, and may be a step's reward or an exit"),
        ("# # # # # #\n# S 0 0 0 #\n# 0 0 0 9 #\n# # # # # #", "0 fills most"),
    ],
)
def test_a_number_that_fills_the_grid_is_not_taken_for_exits(text, meaning):
    message = refusal(text)
    assert meaning in message and "--format rewards" in message and "--format cs188" in message
    assert read_level(text, Overrides(format="cs188")).level.pay == "leave"


def test_exits_are_still_detected_where_they_are_plainly_meant():
    for text in ("S _ 1\n1 1 1", "-1 S 10", "# 1 #\n1 S 1\n# -1 #", "S,,\n,,1"):
        assert read_level(text).level.format == "cs188"
    assert "no floor" in read_level("S 0 1\n1 0 5").warnings[0]
    assert read_level("S 0 0\n0 0 5", Overrides(tiles=("0=floor",))).level.grid == ("S00", "00G")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("-1 -1\n-1 10", {}, "use --format rewards, --start R,C and --goal R,C"),
        ("0 0 0\n0 0 5", {}, "use --format rewards, --start R,C and --goal R,C"),
        ("[['S', None], [-1, 10]]", {}, "use --format rewards and --goal R,C"),
        ("S -1\n-1 G", {}, "use --format rewards\n"),
        ("-1 10", {"format": "rewards"}, "no start or goal; use --start R,C and --goal R,C"),
        ("S,-1,-1\n-1,,5", {"format": "rewards"}, "line 2, column 4: this cell is empty"),
        ("0,1,2\n-1,-1,5", {"format": "rewards"}, "column numbers"),
        ("S inf", {"format": "rewards"}, "unknown symbol inf in a rewards grid; replace it"),
        ("S # 5", {"format": "rewards", "hole": "0,1"}, "--hole 0,1 is on a wall"),
        ("S 0 5", {"format": "rewards", "goal": "0,2", "hole": "0,2"}, "--hole 0,2 is on a goal"),
    ],
)
def test_a_matrix_is_refused_with_the_options_that_it_needs(text, options, message):
    assert message in refusal(text, **options)


def test_goals_replace_the_files_own_and_holes_are_added():
    assert read_level("S.HG\n....", Overrides(goal="1,0;1,1;1,1", hole="0,2;1,3")).level.grid == ("S.H.", "GG.H")


def test_python_takes_one_cell_or_a_list_of_them():
    assert engine.parse("....", start=(0, 0), goal=[(0, 2), [0, 3]], hole="0,1").level.grid == ("SHGG",)
    assert engine.parse("...G", start=[(0, 0), (0, 1)], goal=None, hole=[]).level.grid == ("SS.G",)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.integers(-2, 9) | st.floats(-1e12, 1e12), min_size=2, max_size=2), min_size=2, max_size=5))
def test_a_matrix_pays_its_numbers_and_reads_back_from_native_text(rows):
    level = matrix(repr(rows), start="0,0", goal="1,1", hole="1,0")
    assert [[reward for _, reward in row] for row in cells(level)] == rows
    assert read_level(write_level(level, repr(rows))).level == replace(level, format="native")


def test_as_many_numbers_as_the_limit_allows_can_be_written_out():
    numbers = [-1.2345678901234567e-100 * (1 + index / 7) for index in range(MAX_TILES + 10)]
    level = matrix(" ".join(map(str, ["S", *numbers[:MAX_TILES]])), goal="0,5")
    assert read_level(write_level(level)).level == replace(level, format="native")
    assert "over 1000 different numbers" in refusal(" ".join(map(str, numbers)), format="rewards")


def test_the_legend_gives_the_symbols_as_they_were_written():
    detected = read_level("2.0 0.0\n1.0 3.0")
    assert detected.legend == {"0": FLOOR, "1": WALL, "2": START, "3": GOAL}
    assert detected.assumption == (
        "Read as digits: 0 floor, 1 wall, 2 start, 3 goal; to swap 0 and 1, use --tile 0=wall --tile 1=floor."
    )
    assert (
        read_level("2 0\n1 3", Overrides(tiles=("0=wall", "1=floor"))).legend_text == "0 wall, 1 floor, 2 start, 3 goal"
    )
    assert read_level("S _ -1").legend_text == "S start, _ floor; a number is an exit that pays that much"
    assert read_level("SFG", Overrides(format="frozenlake")).assumption == read_level("S.G").assumption == ""
