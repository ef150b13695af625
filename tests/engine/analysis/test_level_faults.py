import pytest

import engine
from engine.analysis.level_faults import level_faults
from tests.engine.solver.worlds import CLASSICS, lake, world_of

HEALTHY = {
    "bare": world_of("S..#..../.#.#.##./.#...H.G"),
    "sealed-off reward": world_of("S.G#+", tiles={"+": 1}, gamma=1),
    "long corridor with a hole": world_of("HS" + "." * 4000 + "G"),
    "long corridor": world_of("S" + "." * 2000 + "G"),
    "reward too small to farm": world_of("S+.G", tiles={"+": 0.05}),
    "reached by slipping alone": world_of("G#/S.", wind=(-1, 0), gusts=True),
}

FAULTY = [
    (world_of("S#G"), "No route leads from a start to a goal: # (wall) blocks the way"),
    (world_of("SH.G/##.."), ": # (wall) or H (hole) blocks the way"),
    (world_of("SH#G"), ": H (hole) shuts the agent in"),
    (engine.parse("2 0 1 3"), ": 1 (wall) blocks the way"),
    (world_of("S.G", step=0, gamma=1), "every move ties"),
    (world_of("S.G/H..", step=0, gamma=1), "moves that lead nowhere tie with the best"),
    (world_of("S.G", step=0.5, gamma=1), "The step reward is positive (0.5), so looping pays best"),
    (world_of("S.G", step=0.5), "The step reward is positive (0.5), so looping pays best"),
    # At gamma 1 the hole's -100 would beat the walk of 2,001 moves.
    (
        world_of("HS" + "." * 2000 + "G", gamma=0.99),
        "shorten the route, since at gamma 0.999",
    ),
    (world_of("G./S.", wind=(-2, -2)), "calm the wind"),
    (world_of("S.H"), "has no goal"),
    (world_of("SG#S"), "the start at 0,3"),
    (world_of("HS....G", hole=-1, goal=1), "A hole pays better"),
    (world_of("S..G", goal=-1, step=0), "Never finishing pays better"),
    (world_of("S~G", tiles={"~": -500}), "Never finishing pays better"),
    (world_of("S+.G", tiles={"+": 1}, gamma=1), "values are infinite"),
    (
        world_of("S+.G", tiles={"+": 1}),
        "A loop over + collects its reward again and again: the best",
    ),
    # Pushing up gives p(i) = (p(i − 1) + p(i + 1)) / 3, so the chances rise as 1, 2, 5, 13, 34, 89, 233.
    (lake("HHHHHHH/SFFFFFG/HHHHHHH"), "almost never reached: the safest policy gets there in 0.43%"),
    (world_of("CCCCCCCCC/S.......G/CCCCCCCCC", slip=0.6, goal=1e9, gamma=1), "almost never reached in time"),
    (world_of("S" + "." * 30 + "G", gamma=0.5), "raise gamma to 0.9."),
    (world_of("S.G", gamma=0), "At gamma 0 a goal 2 moves"),
]


@pytest.mark.parametrize("name", CLASSICS | HEALTHY)
def test_a_sound_level_gives_no_warning(name):
    world = (CLASSICS | HEALTHY)[name]
    assert level_faults(world, world.gamma) == []


@pytest.mark.parametrize(("world", "words"), FAULTY, ids=[words for _, words in FAULTY])
def test_each_fault_gives_one_warning(world, words):
    [warning] = level_faults(world, world.gamma)
    assert words in warning.text
