from dataclasses import replace

import numpy as np
import pytest

from engine import levels, solver
from engine.world.building import build_world
from tests.levels.trials import FOREVER, compare, runs_of, world_of

# The first is for prediction, and the second has a budget that is too short on purpose.
LEARNT = [name for name in levels.names() if name not in ("random-walk", "open-20")]
# Their budgets find a way to a goal, but seldom the best one.
ROUGHLY_LEARNT = ("windy-gusts", "discount", "dyna-maze")


@pytest.mark.parametrize("agent", ["q-learning", "sarsa"])
@pytest.mark.parametrize("name", LEARNT)
def test_a_levels_own_settings_reach_its_goal(name, agent):
    runs = 20 if name == "frozen-lake-8" else 100
    result = compare(world_of(name), runs, agent=agent)
    assert result.reaches_goal >= (0.95 if agent == "q-learning" else 0.9) or world_of(name).level.endless
    assert result.solved >= 0.8 or agent == "sarsa" or name in ROUGHLY_LEARNT


@pytest.mark.parametrize("name", levels.names())
def test_a_level_has_a_budget_and_a_description_that_fits(name):
    level = world_of(name).level
    assert "episodes" in level.learner and len(level.about) <= 150


def test_on_the_first_level_value_spreads_back_within_the_budget():
    world = world_of("first-steps")
    assert all((run.state.values > 0).sum() == 1 for run in runs_of(world, 50, until=1))
    assert all(run.state.values[world.starts[0]] > 0.2 for run in runs_of(world, 50))


def walks_after_swapping(name, wall):
    world = world_of(name)
    changed = build_world(replace(world.level, grid=(*world.level.grid[:3], wall, *world.level.grid[4:])))
    for run in runs_of(world, 50, until=30):
        run.change(world=changed)
        run.advance(FOREVER, run.budget)
        yield solver.walk(changed, run.state.greedy)


def test_dyna_q_finds_the_other_gap_when_its_way_is_blocked():
    assert np.mean([walk.outcome == "goal" for walk in walks_after_swapping("blocking-maze", ".########")]) >= 0.9


def test_dyna_q_seldom_notices_the_shortcut():
    walks = list(walks_after_swapping("shortcut-maze", ".#######."))
    assert all(walk.outcome == "goal" for walk in walks)
    assert np.mean([(3, 8) in walk.cells for walk in walks]) <= 0.1
