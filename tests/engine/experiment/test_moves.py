"""Budgets in moves, totals, and the curves against moves or of one action."""

import numpy as np
import pytest

import engine
from engine import api
from engine.analysis.curves import curve_of
from engine.run.saved import load_run, save_run
from engine.settings import settle
from tests.engine.runs import WORLDS, drive, run_of
from tests.engine.solver.worlds import LEFT, RIGHT, world_of

CORRIDOR = world_of("S.G", learner={"episodes": 7})


def test_a_budget_in_moves_can_end_inside_an_episode(tmp_path):
    done = engine.train("cliff", steps=777)
    assert done.steps == 777 > done.lengths.sum() and "episodes" not in done.settings.in_force()
    assert done.total_reward == done.returns.sum() + done.run.state.now.score
    done.run.renew_budget()
    save_run(done.run, tmp_path / "run")
    assert load_run(tmp_path / "run").progress == (777, 1554)


def test_a_typed_budget_replaces_the_levels_of_either_kind():
    assert settle(CORRIDOR, {"steps": 9}).budget == (9, "move")
    assert settle(engine.load("blocking-maze"), {"episodes": 9}).budget == (9, "episode")
    with pytest.raises(engine.InputError, match="keep one of the two"):
        engine.train(CORRIDOR, steps=9, episodes=9)
    with pytest.raises(engine.InputError, match="cannot be compared"):
        engine.compare(CORRIDOR, "sarsa:steps=9,q-learning")


def test_a_runs_curves_by_hand():

    run = drive(run_of(CORRIDOR), RIGHT, RIGHT, LEFT, LEFT, LEFT, RIGHT, RIGHT, RIGHT)
    curves = {
        "cumulative-reward": ([0, 2, 7, 8], [0, 9, 15, 14]),
        "episodes": ([0, 2, 7, 8], [0, 1, 2, 2]),
        "action:0,0,left": ([1, 2], [0, 0.75]),
    }
    assert {name: tuple(part.tolist() for part in curve_of(run, name)[:2]) for name in curves} == curves


@pytest.mark.parametrize("agent", ["q-learning", "td", "dyna-q+:bonus=1", "sarsa:features=tiles:2"])
@pytest.mark.parametrize("world", [WORLDS[0], WORLDS[5]])
def test_an_experiment_in_moves_is_the_mean_of_its_runs(agent, world):
    [result] = engine.compare(world, agent, runs=35, steps=450)
    alone = [engine.train(world, agent=agent, steps=450, seed=seed) for seed in range(35)]
    assert result.total_reward == pytest.approx(np.mean([one.total_reward for one in alone]))
    assert result.overall.mean == pytest.approx(np.mean([one.returns.mean() for one in alone]))
    fewest = min(len(one.returns) for one in alone)
    assert result.mean_return == pytest.approx(np.mean([one.returns[:fewest] for one in alone], axis=0))
    moves, rewards, _ = result.curve("cumulative-reward")
    for one in alone:
        one.run.seek(moves[77])
    assert moves[-1] == 450 and rewards[77] == pytest.approx(np.mean([one.total_reward for one in alone]))
    assert result.curve("episodes").y[77] == pytest.approx(np.mean([one.run.state.now.episode for one in alone]))


def test_an_experiment_in_episodes_has_totals_and_counts_an_action():
    name = "action:1,3,left"
    [result] = engine.compare("casino", "q-learning", runs=6, episodes=20, curve=name)
    alone = [engine.train("casino", episodes=20, seed=seed) for seed in range(6)]
    assert result.total_reward == pytest.approx(np.mean([one.returns.sum() for one in alone]))
    assert result.overall.mean == pytest.approx(result.total_reward / 20)
    assert result.curve(name).y == pytest.approx(np.mean([one.curve(name).y for one in alone], axis=0))
    with pytest.raises(engine.InputError, match="not counted"):
        result.curve("action:1,3,right")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("retrun", "did you mean return"),
        ("action:1", "R,C,NAME"),
        ("action:9,9,up", "never"),
        ("action:0,0,x", "no action"),
    ],
)
def test_a_bad_curve_is_refused(name, message):
    with pytest.raises(engine.InputError, match=message):
        engine.compare(CORRIDOR, curve=name)


@pytest.mark.parametrize("agent", ["q-learning", "td"])
@pytest.mark.parametrize("episodes", [1, 23])
def test_an_experiment_in_brief_has_the_same_scores(agent, episodes):
    whole, brief = (api.plan(WORLDS[0], agent, 40, {}, None, {"episodes": episodes}) for _ in range(2))
    brief.in_brief = True
    scores = []
    for experiment in (whole, brief):
        experiment.run()
        [one] = experiment.results
        spreads = one.late.mean, one.late.ci95, one.overall.mean, one.evaluations.mean[-1], one.evaluations.count[-1]
        scores.append(np.array([*spreads, one.total_reward, one.mean_length.mean(), one.solved]))
    assert scores[1] == pytest.approx(scores[0], nan_ok=True) and len(one.mean_return) == 1


def test_curves_that_would_not_fit_in_memory_are_refused_at_once():
    with pytest.raises(engine.InputError, match="all the learners together"):
        engine.compare(CORRIDOR, episodes=6_000_000)
