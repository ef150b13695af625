import pytest

import engine
from engine.experiment.configurations import configurations_of
from engine.level.reading import load_level
from engine.world.building import build_world
from tui.render.lines import text_of
from tui.render.palette import DARK
from tui.reports.charts import EXPLORING, views_of
from tui.screens.experiment.charts import chart_lines


def test_curves_that_lie_on_one_another_each_keep_their_badge():
    level = engine.parse("SG", step=0)  # every episode returns 10
    results = engine.compare(level, "q-learning,sarsa,expected-sarsa", runs=2, episodes=5)
    configurations = [result.configuration for result in results]
    lines = [
        text_of(line) for line in chart_lines(EXPLORING, configurations, results, configurations[1], DARK, (40, 9))
    ]
    (curve,) = (line for line in lines if "best" in line)
    assert len(curve) == 40
    assert curve[-5::2] == "132"  # the chosen one last


@pytest.mark.parametrize(("level", "first"), [("dyna-maze", "length"), ("cliff", "return"), ("frozen-lake", "return")])
def test_moves_come_first_where_every_episode_returns_the_same(level, first):
    configurations = configurations_of(build_world(load_level(level).level), {}, [{"agent": "sarsa"}])
    assert views_of(configurations)[0].name == first
