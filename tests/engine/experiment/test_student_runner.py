import runpy

import numpy as np
import pytest

import engine

SARSA = """def update(q, step):
    old = q[step.state, step.action]
    return old + step.alpha * (step.reward + step.gamma * q[step.next_state, step.next_action] - old)
"""


def test_a_students_sarsa_scores_as_the_built_in_one(tmp_path):
    (path := tmp_path / "mine.py").write_text(SARSA)
    agents = ["sarsa", str(path), runpy.run_path(path)["update"], f"{path}:alpha=0.1"]
    ours, file, function, slower = engine.compare("windy", agents, runs=3, episodes=8, max_steps=100, threads=2, q0=-5)
    for theirs in (file, function):
        assert theirs.mean_return.tolist() == ours.mean_return.tolist() and theirs.solved == ours.solved
        np.testing.assert_array_equal(theirs.greedy_return, ours.greedy_return)
    assert [one.label for one in (file, function, slower)] == [str(path), "update", f"{path}:alpha=0.1"]
    assert slower.settings.alpha == 0.1


def test_it_is_the_students_rule_that_is_run(tmp_path):
    (path := tmp_path / "mine.py").write_text("def update(q, step):\n    return 1 if step.action == 0 else -1")
    [stubborn] = engine.compare("first-steps", str(path), runs=2, episodes=20, max_steps=30, threads=1, epsilon=0)
    assert stubborn.mean_length[-1] == 30 and stubborn.reaches_goal == 0


def test_a_budget_in_moves_holds_for_a_students_rule(tmp_path):
    (path := tmp_path / "mine.py").write_text(SARSA)
    ours, theirs = engine.compare("windy", ["sarsa", str(path)], runs=32, steps=60, threads=1, q0=-5)
    assert ours.total_reward == theirs.total_reward == -60


def test_each_seed_has_the_file_afresh_and_a_failure_has_its_line(tmp_path):
    counting = "calls = []\ndef update(q, step):\n    calls.append(1)\n    return 1 / (len(calls) < 4)"
    (path := tmp_path / "mine.py").write_text(counting)
    assert engine.compare("cliff", str(path), runs=4, episodes=1, max_steps=3, threads=1)[0].runs == 4
    with pytest.raises(engine.InputError, match="line 4: ZeroDivisionError"):
        engine.compare("cliff", str(path), runs=4, episodes=1, max_steps=4, threads=1)
