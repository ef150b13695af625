import pytest

from engine.errors import InputError
from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.level.reading import Overrides, key_error, read_level, with_rule


def level_with(front, grid="S.G", sets=()):
    return read_level(f"+++\n{front}\n+++\n{grid}", Overrides(sets=sets)).level


def test_every_key_reaches_the_level():
    front = r'''
name = "A \u001b[1mname"
about = """Two
  lines."""
format = "native"
gamma = 1
step = -0.5
slip = 0.25
moves = 8
wind = [0, 2, -1, 0]
gusts = true
wall_moves = false
pay = "leave"
[tiles]
"~" = { reward = -5, slip = 0, reward_sd = 2 }
"$" = { kind = "goal" }
[learner]
agent = "sarsa"
max-steps = 50
[stage]
anything = { at = ["all"] }
'''
    assert level_with(front, "S~$G") == Level(
        ("S~$G",),
        {**NATIVE_TILES, "~": Tile(Kind.FLOOR, -5, 0, 2), "$": Tile(Kind.GOAL)},
        *("A [1mname", "Two lines.", "native", 1, -0.5, 0.25, 8, (0, 2, -1, 0), True, False, "leave"),
        learner={"agent": "sarsa", "max_steps": 50},
        stage={"anything": {"at": ["all"]}},
    )


def test_a_capital_covers_its_lower_case_unless_that_is_defined():
    assert level_with("[tiles]\nG = { reward = 1 }\nM = {}", "smg").grid == ("SMG",)
    level = level_with("[tiles]\nG = { reward = 1 }\ng = { slip = 0 }", "SgG")
    assert [level.reward_of(level.tile_at((0, column))) for column in (1, 2)] == [10, 1]


def test_a_reward_on_a_wall_gets_a_warning():
    (warning,) = read_level('+++\n[tiles]\n"#" = { reward = -5 }\n+++\nS#G').warnings
    assert "never paid" in warning


@pytest.mark.parametrize(
    ("front", "line", "column", "message"),
    [
        ("# slips\n  slips = 0.1", 3, 3, "unknown key slips; did you mean slip?"),
        ("gamma = 1.01", 2, 1, "from 0 to 1, not 1.01"),
        ("gamma = true", 2, 1, "not true"),
        ('gamma = "0.9"', 2, 1, 'not "0.9"'),
        ("step = nan", 2, 1, "not nan"),
        ("step = -1e13", 2, 1, "from -1e+12 to 1e+12"),
        ("moves = 6", 2, 1, "4, or 8"),
        ("name = 3", 2, 1, "text in quotes"),
        ("wall_moves = 0", 2, 1, "true or false"),
        ('pay = "leaving"', 2, 1, "did you mean leave?"),
        ("step = 0\nwind = [0, 1]", 3, 1, "2 numbers but the grid has 3 columns"),
        ("wind = [0, 1.5, true]", 2, 1, "whole numbers"),
        ("gusts = true", 2, 1, "gusts need wind"),
        ("noise = 0.2", 2, 1, "slip for moves that go astray, reward_sd"),
        ("[tiles]\nG = { reward = 1, noise = 1 }", 3, 19, "slip for moves that go astray, reward_sd"),
        ("[tiles.G]\nreward_sd = -1", 3, 1, "from 0 to"),
        ('tiles.".".kind = "lava"', 2, 11, "choose from floor, wall"),
        ('[tiles.G]\ncolour = "brwon"', 3, 1, "did you mean brown?"),
        ('[tiles.G]\ncolour = "#12"', 3, 1, "six hexadecimal digits"),
        ('[tiles.G]\ncolor = "red"', 3, 1, "did you mean colour?"),
        ("[tiles]\nG = 5", 3, 1, "a table such as"),
        ("[tiles]\nmud = {}", 3, 1, "one visible character"),
        ('[tiles]\n"🔥" = {}', 3, 1, "single width"),
        ('[tiles]\n"\\u0301" = {}', 3, 1, "one visible character"),
        ('[tiles]\n"\\u001b" = {}', 3, 1, "U+001B"),
        ('[tiles]\n" " = {}', 3, 1, "always floor"),
        ("tiles = 3", 2, 1, "[tiles]"),
        ("alpha = 0.1", 2, 1, "under [learner]"),
        ("[learner]\nslip = 0.1", 3, 1, "move it above"),
        ("[learner]\nalpha = 2", 3, 1, "alpha must be"),
        ('[learner]\nagent = "mine.py"', 3, 1, "unknown agent"),
        ("[learner]\nmax_steps = 5\nmax-steps = 6", 4, 1, "set twice"),
        ("slip = 0\nslip = 1", 3, 1, "set twice"),
        ("slip: 0.1", 2, 5, "write slip = 0.1"),
        ("slip\xa0= 0", 2, 5, "no-break space"),
        ("slip = .1", 2, 8, "write slip = 0.1"),
        ("slip = 0,1", 2, 9, "write slip = 0.1"),
        ("name = Big maze", 2, 8, 'write name = "Big maze"'),
        ("[tiles]\n~ = {}", 3, 1, 'write "~" = {}'),
        ("wind = [0,", 2, 11, "write wind = ["),
    ],
)
def test_a_bad_key_is_refused_with_its_place_and_a_fix(front, line, column, message):
    with pytest.raises(InputError) as caught:
        level_with(front)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert caught.value.text == front.split("\n")[line - 2]
    assert message in caught.value.message


@pytest.mark.parametrize(("text", "message"), [("+++\nslip = 0\nS.G", "never ends"), ("+++\n+++\n\n", "no grid")])
def test_half_a_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_level(text)


@pytest.mark.parametrize(
    ("key", "place"),
    [
        ("stage.stars", (9, 1)),
        ("stage.target.runs", (8, 32)),
        (("stage", "a.b"), (10, 1)),
        ("stage.missing", (6, 2)),
        ("learner.alpha", (1, 1)),
    ],
)
def test_a_key_is_located_past_strings_comments_and_arrays(key, place):
    text = (
        '+++\nabout = """\n[stage]\nstars = 1"""\n# stars = 2\n[stage]\nknobs = [{ stars = "}" }, [1]]\n'
        "target = { at = [1, 2], x = 1, runs = 3 }\nstars = 3\n'a.b' = 4\n+++\nS.G"
    )
    error = key_error(text, key, "wrong")
    assert (error.line, error.column, error.message) == (*place, "wrong")


@pytest.mark.parametrize(
    ("key", "value", "front"),
    [
        ("slip", ".5", "slip = 0.5"),
        ("wall-moves", "False", "wall_moves = false"),
        ("pay", "leave", 'pay = "leave"'),
        ("name", "12", 'name = "12"'),
        ("wind", "0,1, 0", "wind = [0, 1, 0]"),
        ("wind", "[0 1 0]", "wind = [0, 1, 0]"),
        ("wind", "none", ""),
        ("tiles.G.reward", "5", "tiles.G.reward = 5"),
        ("tiles.G", "{ reward = 5 }", "tiles.G.reward = 5"),
        ("tiles...slip", "1", 'tiles.".".slip = 1'),
        ('tiles.".".slip', "1", 'tiles.".".slip = 1'),
        ("tiles.=.kind", "wall", 'tiles."=".kind = "wall"'),
        ("learner.alpha", "1/n", 'learner.alpha = "1/n"'),
    ],
)
def test_a_typed_change_equals_the_same_line_of_front_matter(key, value, front):
    assert level_with("", sets=(f"{key}={value}",)) == with_rule(level_with(""), key, value) == level_with(front)


def test_a_typed_change_beats_the_file_and_keeps_the_rest_of_a_tile():
    level = level_with("slip = 0.2\ntiles.G = { reward = 1, reward_sd = 2 }", sets=("slip=0", "tiles.G.reward=5"))
    assert (level.slip, level.tiles["G"]) == (0, Tile(Kind.GOAL, 5, None, 2))


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("slip", "2", "from 0 to 1"),
        ("slip", "", "from 0 to 1"),
        ("gama", "1", "did you mean gamma"),
        ("wind", "1", "3 columns"),
        ("gusts", "true", "gusts need wind"),
        ("tiles.Z.reward", "1", "no tile Z"),
        ("tiles.S.kind", "floor", "no start"),
        ("stage.stars", "1", "only be changed in its file"),
    ],
)
def test_a_bad_typed_change_is_refused(key, value, message):
    with pytest.raises(InputError, match=message):
        with_rule(level_with(""), key, value)
    with pytest.raises(InputError, match=message):
        level_with("", sets=(f"{key}={value}",))
