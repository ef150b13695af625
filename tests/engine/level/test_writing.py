from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.level.level import NATIVE_TILES, THINGS, Kind, Level, Tile, thin_walls_of
from engine.level.reading import read_level, with_rule
from engine.level.reading.lines import one_line
from engine.level.writing import write_level

COMMENTED = """\
+++
# My notes
slip = 0.10  # icy
name = 'Mud'

# The tiles
[tiles]
"~" = {reward=-5.0}  # mud

[learner]
max-steps = 1_000

# The grid
+++
S~G
"""
LAYOUTS = [
    "",
    COMMENTED,
    COMMENTED.replace("\n", "\r\n"),
    "A title\n\nS.G",
    '+++\nformat = "frozenlake"\n+++\nSFG',
    '+++\ntiles.G.reward = 1\nlearner.alpha = 0.5\ntiles."~".slip = 0\nstage.a = 1\n+++\nS.G',
    '+++\ntiles = { G = { reward = 1 }, "~" = {} }\nlearner = { alpha = 0.5 }\n+++\nS.G',
    '+++\nabout = """\n# one\n# two"""\n[tiles.G]\nreward = 1\n[learner]\n[tiles."~"]\n# end\n+++\nS.G',
    "+++\nbroken",
]

shares, rewards = st.floats(0, 1), st.floats(-1e12, 1e12)
directions, moves = st.sampled_from(["up", "left"]), st.none() | st.integers(0, 10**6)
tiles = st.builds(
    Tile,
    st.sampled_from(Kind),
    st.none() | rewards,
    st.none() | shares,
    st.floats(0, 9),
    key=st.sampled_from("KG"),
    to=st.sampled_from(["", "S", "g"]),
    walk=st.just("random") | directions,
    push=st.just("") | directions,
    until=moves,
    from_=moves,
)
stage_values = st.recursive(
    st.integers(-9, 9) | st.text(max_size=4) | st.booleans() | st.just("\x1b\n+++\n"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner, max_size=2),
    max_leaves=4,
)


@st.composite
def levels(draw):
    defined = {**NATIVE_TILES, **draw(st.dictionaries(st.sampled_from(".#HgX~,;\"'\\+1Fé$M"), tiles, max_size=4))}
    defined |= {tile.to: defined.get(tile.to, Tile()) for tile in defined.values() if tile.to}
    defined |= {symbol: THINGS[symbol] for symbol in draw(st.sets(st.sampled_from("KD$")))}
    defined["G"] = replace(draw(tiles), kind=Kind.GOAL, to="")
    width = draw(st.integers(2, 4))
    rows = draw(st.lists(st.text(sorted(defined), min_size=width, max_size=width), max_size=2))
    wind = draw(st.just(()) | st.tuples(*[st.integers(-2, 2)] * width))
    learner = {"alpha": st.sampled_from([0.1, 1.0, "1/n"]), "max_steps": st.integers(1, 10**9), "q0": rewards}
    sides = np.reshape(draw(st.just([0] * 12) | st.lists(st.integers(0, 3), min_size=12, max_size=12)), (3, 4))
    return Level(
        (*rows, "S".ljust(width, "G")),
        defined,
        name=one_line(draw(st.text(max_size=6))),
        about=one_line(draw(st.text(max_size=6))),
        gamma=draw(st.none() | shares),
        step=draw(st.just(-1.0) | rewards),
        slip=draw(shares),
        moves=draw(st.sampled_from([4, 8])),
        wind=wind,
        gusts=bool(wind) and draw(st.booleans()),
        wall_moves=draw(st.booleans()),
        pay=draw(st.sampled_from(["enter", "leave"])),
        bump=draw(st.none() | rewards),
        stay=draw(st.booleans()),
        slip_to=draw(st.sampled_from(["sides", "any"])),
        last_coin=draw(st.none() | rewards),
        thin_walls=thin_walls_of(sides[: len(rows) + 1, :width]),
        learner=draw(st.fixed_dictionaries({}, optional=learner)),
        stage=draw(st.dictionaries(st.sampled_from("ab"), stage_values, max_size=2)),
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(levels(), st.sampled_from(LAYOUTS))
def test_a_written_level_reads_back_unchanged(level, like):
    assert read_level(write_level(level, like), unfinished=True).level == level


@pytest.mark.parametrize("text", ["SFH\nFFG", "S _ 5\n-1 1 -2", '+++\nformat = "cs50"\n+++\nA  B'])
def test_another_tools_level_is_written_as_native_with_its_rules(text):
    level = read_level(text).level
    assert read_level(write_level(level, text)).level == replace(level, format="native")


@pytest.mark.parametrize("text", ["S.G\n", "A title\n\nS.G\n", COMMENTED, COMMENTED.replace("\n", "\r\n")])
def test_an_unchanged_level_is_written_as_it_was(text):
    assert write_level(read_level(text, name="file").level, text, "file") == text


def test_only_what_differs_changes():
    level = read_level(COMMENTED).level
    for key, value in [("slip", "0"), ("moves", "8"), ("tiles.~.reward", "-2"), ("learner.alpha", "0.3")]:
        level = with_rule(level, key, value)
    expected = COMMENTED
    for old, new in [("0.10", "0"), ("'Mud'", "'Mud'\nmoves = 8"), ("-5.0", "-2"), ("1_000", "1_000\nalpha = 0.3")]:
        expected = expected.replace(old, new)
    assert write_level(level, COMMENTED) == expected


def test_a_table_that_replaces_a_dotted_key_does_not_capture_later_rules():
    level = Level(("SG",), wall_moves=False, stage={"a": {"text": "\x1b\x7f"}})
    assert read_level(write_level(level, "+++\nstage.a = 1\n+++\nSG")).level == level


def test_a_title_stays_below_new_front_matter():
    text = "A title\n\nS.G\n"
    assert write_level(with_rule(read_level(text).level, "slip", "0.5"), text) == f"+++\nslip = 0.5\n+++\n{text}"
