import numpy as np
import pytest

from engine import levels
from tests.levels.trials import compare, runs_of, world_of

# These are for prediction or for other agents, or have too short a budget or too coarse features on purpose.
OTHERS = ("random-walk", "long-walk", "blocking-maze", "shortcut-maze", "open-20", "hairpin", "max-bias")
LEARNT = [name for name in levels.names() if name not in OTHERS]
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
    assert level.learner.keys() & {"episodes", "steps"} and len(level.about) <= 150


def test_on_the_first_level_value_spreads_back_within_the_budget():
    world = world_of("first-steps")
    assert all((run.state.values > 0).sum() == 1 for run in runs_of(world, 50, until=1))
    assert all(run.state.values[world.starts[0]] > 0.2 for run in runs_of(world, 50))


@pytest.mark.parametrize(
    ("name", "totals"),
    [("blocking-maze", [(73.5, 4.9), (135.7, 1.6)]), ("shortcut-maze", [(287.9, 5.8), (364.5, 1.5)])],
)
def test_a_changing_maze_gives_an_independent_implementations_totals(name, totals):
    for agent, (mean, ci95) in zip(("dyna-q", "dyna-q+"), totals, strict=True):
        result = compare(world_of(name), 100, agent=agent)
        assert abs(result.total_reward - mean) < 1.5 * np.hypot(ci95, result.total.ci95)
