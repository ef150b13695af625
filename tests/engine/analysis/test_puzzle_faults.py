import pytest

from engine.analysis.level_faults import level_faults
from engine.level.level import Kind, Tile
from tests.engine.solver.worlds import world_of


@pytest.mark.parametrize(
    ("grid", "rules", "expected"),
    [
        ("KS.DG", {}, {}),
        ("S.DKG", {}, {"no-route": "D (door) blocks the way", "locked-door": "its key at 0,3 cannot be reached"}),
        ("D.S.G", {}, {"locked-door": "the level has no K"}),
        ("KS.G/D###", {"tiles": {"K": Tile()}}, {"locked-door": "K is a floor, not a key"}),
        ("$S.G#G", {}, {"shut-goal": "The goal at 0,5 cannot be won"}),
        ("S$#$", {"last_coin": 9}, {"no-route": "the coin at 0,3 can never be taken"}),
        ("S...M...G", {"tiles": {"M": Tile(Kind.MONSTER, walk="left")}}, {"no-route": "a monster cannot be avoided"}),
        ("SMG", {"moves": 4}, {"no-route": "a monster cannot be avoided"}),
        ("S..../..M.G", {"goal": 500, "slip": 0.5}, {"sure-catch": "the safest policy wins"}),
        ("S>>G/####", {"tiles": {">": Tile(push="left")}}, {"no-route": "the current of >"}),
        ("S.G", {"thin_walls": ("010",)}, {"no-route": "thin walls shut the agent in"}),
        ("S..", {"endless": True}, {}),
    ],
)
def test_a_puzzles_faults_are_named(grid, rules, expected):
    world = world_of(grid, **rules)
    faults = dict(level_faults(world, world.gamma))
    assert faults.keys() == expected.keys()
    assert all(words in faults[name] for name, words in expected.items())
