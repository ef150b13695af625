import sys

import numpy as np
import pytest

import engine


def test_a_level_is_a_name_a_path_or_a_loaded_one(tmp_path):
    (path := tmp_path / "a.txt").write_text("S.G")
    assert [engine.solve(level, gamma=1).start_value for level in (path, str(path), engine.load(path))] == [9] * 3
    assert engine.solve("cliff").start_value == -13


@pytest.mark.parametrize("source", ["cliff", engine.load("cliff")])
def test_keywords_override_rules(source):
    level = engine.load(source, wall_moves=False, wind=[0] * 11 + [1], tiles={".": {"reward": -2}}).level
    assert (level.wall_moves, level.wind[-1], level.tiles["."].reward) == (False, 1, -2)


def test_start_and_goal_can_be_placed():
    assert engine.parse("S....G", start=(0, 1), goal=(0, 3)).shortest_path == 2


def test_results_are_grids():
    exact = engine.solve(engine.parse("S.\n#G", gamma=1, wall_moves=False))
    np.testing.assert_array_equal(exact.values, [[9, 10], [np.nan, np.nan]])
    np.testing.assert_array_equal(exact.q[0, 1], [np.nan, np.nan, 10, 8])
    assert np.argwhere(exact.policy).tolist() == [[0, 0, 1], [0, 1, 2]]


def test_an_agent_may_be_a_function():
    assert engine.train(engine.parse("SG"), agent=lambda q, step: step.reward, episodes=1).q[0, 0, 1] == 10


def test_options_are_spelt_as_python_allows():
    settings = engine.train("cliff", lambda_=0.5, max_steps=3, episodes=1).settings
    assert (settings.lambda_, settings.max_steps) == (0.5, 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda: engine.load("cliff", slipp=1),
        lambda: engine.train("cliff", alpah=1),
        lambda: engine.train("cliff", temperature=1),
        lambda: engine.solve("cliff", sweeps=1.5),
        lambda: engine.compare("cliff", sweep={"alpha": 0.1}),
        lambda: engine.compare("cliff", agent="sarsa"),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(engine.InputError):
        call()


def test_a_missing_gymnasium_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "engine.world.gym", raising=False)
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(ImportError, match="needs Gymnasium"):
        engine.make_env("cliff")
