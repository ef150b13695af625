from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from engine.errors import InputError
from engine.experiment.configurations import configurations_of, parse_sweep
from engine.experiment.experiment import Experiment
from engine.experiment.statistics import RunStatistics
from engine.settings import parse_agent
from engine.training import train
from tests.engine.runs import AGENTS, WORLDS
from tests.engine.solver.worlds import CLASSICS, world_of


def entrants_of(world, *specs, sweeps=None, **shared):
    return configurations_of(world, shared, [parse_agent(spec) for spec in specs], sweeps)


def results_of(configurations, runs, threads=None):
    experiment = Experiment(configurations, runs, threads)
    experiment.run()
    assert experiment.done == experiment.total
    return experiment.results


@pytest.mark.parametrize("spec", AGENTS)
def test_run_i_is_train_with_seed_plus_i(spec, monkeypatch):
    monkeypatch.setattr("engine.experiment.experiment.LARGEST_BLOCK", 2)
    monkeypatch.setattr("engine.experiment.experiment.FEWEST_BLOCKS", 1)
    (configuration,) = entrants_of(WORLDS[0], spec, episodes=20, seed=11)
    (result,) = results_of([configuration], 3)
    trainings = {seed: train(WORLDS[0], replace(configuration.settings, seed=seed)) for seed in (11, 12, 13)}
    returns = np.array([training.returns for training in trainings.values()])
    assert result.mean_return == approx(returns.mean(axis=0))
    assert result.ci95 == approx(stats.t.ppf(0.975, 2) * stats.sem(returns))
    assert result.mean_length == approx(np.mean([training.lengths for training in trainings.values()], axis=0))
    assert result.late.mean == approx(returns[:, -4:].mean())
    unsolved = tuple(seed for seed, training in trainings.items() if not training.greedy.solved)
    assert (result.unsolved_seeds, result.solved_runs) == (unsolved, 3 - len(unsolved))


def test_results_do_not_depend_on_threads_or_timing(monkeypatch):
    def figures(threads):
        results = results_of(entrants_of(WORLDS[0], "sarsa", "q-learning", episodes=30), 170, threads)
        return [
            (r.mean_return.tobytes(), r.ci95.tobytes(), r.greedy_return.tobytes(), r.unsolved_seeds) for r in results
        ]

    alone = figures(1)
    monkeypatch.setattr("engine.experiment.experiment.WAVE_SECONDS", 0)
    assert figures(2) == figures(5) == alone


def test_cancelling_keeps_whole_blocks(monkeypatch):
    monkeypatch.setattr("engine.experiment.experiment.WAVE_SECONDS", 0)
    configurations = entrants_of(WORLDS[0], "sarsa", episodes=10)
    experiment = Experiment(configurations, 1_000_000, threads=2)
    experiment.run(lambda done: experiment.cancel())
    assert experiment.done == 100
    assert experiment.results[0].mean_return == approx(results_of(configurations, 100)[0].mean_return, rel=1e-12)


def test_the_cliff_figures():
    configurations = entrants_of(CLASSICS["cliff"], "q-learning", "sarsa", "expected-sarsa")
    q_learning, sarsa, expected = results = results_of(configurations, 300)
    assert [result.late.mean for result in results] == approx([-50.7, -27.2, -20.9], abs=1.5)
    assert (q_learning.greedy_return[-1], expected.greedy_return[-1], sarsa.best_return) == approx((-13, -15, -13))
    assert (q_learning.reaches_goal, sarsa.reaches_goal) == approx((1, 0.86), abs=0.06)
    assert (q_learning.solved, sarsa.solved) == (1, 0)
    assert sarsa.greedy_finished[-1] == sarsa.reaches_goal and sarsa.evaluated_at[-1] == 500


def test_a_predictions_error_is_measured_after_each_episode():
    world = world_of("H..S..G", 1, 0, step=0, gamma=1, wall_moves=False)
    (configuration,) = entrants_of(world, "td:alpha=0.1:q0=0.5", episodes=4)
    values = [train(world, replace(configuration.settings, episodes=count)).run.state.values for count in range(1, 5)]
    errors = np.sqrt(np.mean((np.array(values) - np.arange(1, 6) / 6) ** 2, axis=1))
    assert results_of([configuration], 1)[0].rms_error == approx(errors)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 7, 12, 500])
def test_intervals_agree_with_scipy_even_beside_a_large_mean(count):
    samples = 1e9 + np.random.default_rng(count).normal(size=(count, 3))
    statistics = reduce(add, map(RunStatistics.of, np.array_split(samples, 3)))
    assert statistics.ci95 == approx(stats.t.ppf(0.975, count - 1) * stats.sem(samples), rel=2e-4)


def test_a_tally_skips_missing_values():
    statistics = RunStatistics.of(np.array([[1, np.nan, np.nan]])) + RunStatistics.of(np.array([[3, 5, np.nan]]))
    assert statistics.mean == approx([2, 5, np.nan], nan_ok=True)
    assert statistics.ci95 == approx([12.7062, np.nan, np.nan], rel=1e-5, nan_ok=True)


def test_a_sweep_multiplies_only_the_agents_that_it_concerns():
    sweeps = dict(map(parse_sweep, ["n=1, 4", "slip=0,0.5"]))
    configurations = entrants_of(WORLDS[3], "sarsa", "sarsa:n=2", "double-q", sweeps=sweeps)
    assert [configuration.label for configuration in configurations] == [
        *(f"sarsa n={n} slip={slip}" for n in (1, 4) for slip in (0, 0.5)),
        *(f"{name} slip={slip}" for name in ("sarsa:n=2", "double-q") for slip in (0, 0.5)),
    ]
    assert (configurations[3].settings.n, configurations[3].world.level.slip) == (4, 0.5)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: parse_sweep("alpha"), "name=value,value"),
        (lambda: entrants_of(WORLDS[3], "value-iteration"), "use train or solve"),
        (lambda: entrants_of(WORLDS[3], "sarsa", sweeps={"planning": [1, 2]}), "would ignore --planning"),
        (lambda: entrants_of(WORLDS[3], "sarsa", sweeps={"slip": [2]}), "slip"),
        (lambda: entrants_of(WORLDS[3], "sarsa", sweeps={"seed": range(201)}), "ask for fewer"),
        (lambda: Experiment([], 0), "runs must be"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
