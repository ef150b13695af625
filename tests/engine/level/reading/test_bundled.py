import re
from pathlib import Path

import pytest

from engine import levels
from engine.analysis.level_faults import level_faults
from engine.level.reading import load_level, read_level
from engine.world.building import build_world

DOCS = Path(__file__).parents[4] / "docs"


def test_the_first_level_comes_first_and_only_names_are_found():
    assert levels.names()[0] == "first-steps"
    assert [levels.path_of(name) for name in ("cliff.txt", "../levels/cliff", "")] == [None] * 3


@pytest.mark.parametrize("name", levels.names())
def test_a_bundled_level_is_described_and_can_be_won(name):
    loaded = load_level(name)
    assert loaded.level.about and loaded.level.name != name
    assert loaded.warnings == ()
    assert build_world(loaded.level).shortest_path is not None or loaded.level.endless


@pytest.mark.parametrize(
    ("name", "moves"), [("cliff", 13), ("windy", 15), ("windy-king", 7), ("dyna-maze", 14), ("open-20", 38)]
)
def test_the_classics_have_their_known_shortest_paths(name, moves):
    assert build_world(load_level(name).level).shortest_path == moves


@pytest.mark.parametrize("guide", ["levels.md", "worlds.md"])
def test_every_example_in_a_guide_loads_without_a_fault(guide):
    examples = re.findall(r"```level\n(.*?)```", (DOCS / guide).read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) >= 5
    for example in examples:
        loaded = read_level(example)
        world = build_world(loaded.level)
        assert loaded.warnings == () and level_faults(world, world.gamma) == [], example
