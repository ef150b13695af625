"""Rules that must reduce to one another, and values that they must reach."""

import numpy as np
import pytest
from pytest import approx

from engine import solver
from engine.algorithms.dyna_q import dyna_q
from engine.algorithms.n_step_sarsa import n_step_sarsa
from engine.algorithms.q_lambda import q_lambda
from engine.algorithms.sarsa_lambda import sarsa_lambda
from engine.run import starting
from tests.engine.runs import WORLDS, compiled_run_of, interpreted, run_of, settings_of
from tests.engine.solver.worlds import world_of

ICE = world_of("S../.H./..G", 1, -1, step=-0.1, slip=0.2, gamma=0.8)
DRY = world_of("S../.H./..G", 1, -1, step=-0.1, gamma=0.8)
RANDOM_WALK = world_of("H..S..G", 1, 0, step=0, gamma=1, wall_moves=False)


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize(
    ("loop", "agent", "extension"),
    [
        (n_step_sarsa, "sarsa", "n=2"),
        (n_step_sarsa, "td", "n=2"),
        (sarsa_lambda, "sarsa", "lambda=0.5"),
        (q_lambda, "q-learning", "lambda=0.5"),
        (sarsa_lambda, "td", "lambda=0.5"),
        (dyna_q, "q-learning", "planning=1"),
    ],
)
def test_each_loop_reduces_to_the_one_step_rule(world, loop, agent, extension):
    plain = starting.start(world, settings_of(world, agent, max_steps=15))
    # The extension gives it the loop and its memory; the plain rules then set n to 1, and λ and planning to 0.
    reduced = starting.start(world, settings_of(world, f"{agent}:{extension}", max_steps=15))
    reduced._hyperparameters = plain._hyperparameters
    assert reduced.learn is loop and plain.learn is not loop
    with interpreted():
        plain.advance(400)
        reduced.advance(400)
    assert reduced.state.q.tobytes() == plain.state.q.tobytes()
    assert reduced.state.now.random == plain.state.now.random


@pytest.mark.parametrize("world", WORLDS)
def test_expected_sarsa_without_exploration_is_q_learning(world):
    expected, plain = run_of(world, "expected-sarsa:epsilon=0"), run_of(world, "q-learning:epsilon=0")
    expected.advance(500)
    plain.advance(500)
    assert expected.state.q.tobytes() == plain.state.q.tobytes()


def test_a_window_longer_than_any_episode_is_monte_carlo():
    long, whole = run_of(RANDOM_WALK, "td:n=1000"), run_of(RANDOM_WALK, "monte-carlo:follow=random")
    long.advance(300)
    whole.advance(300)
    assert long.state.now.episode > 10
    assert long.state.values.tolist() == whole.state.values.tolist()


def learnt(world, spec, moves):
    run = compiled_run_of(world, spec)
    run.advance(moves)
    return run.state


@pytest.mark.parametrize("spec", ["q-learning", "double-q", "q-learning:lambda=0.7", "q-learning:planning=4"])
def test_off_policy_rules_reach_the_best_values_exactly_without_slip(spec):
    assert learnt(DRY, f"{spec}:epsilon=1", 100_000).q == approx(solver.solve(DRY).q, abs=1e-9)


@pytest.mark.parametrize("spec", ["q-learning", "double-q", "q-learning:lambda=0.5"])
def test_off_policy_rules_reach_the_best_values_on_ice(spec):
    assert learnt(ICE, f"{spec}:epsilon=1:alpha=visits", 3_000_000).q == approx(solver.solve(ICE).q, abs=0.06)


@pytest.mark.parametrize("spec", ["sarsa", "expected-sarsa", "sarsa:n=3", "sarsa:lambda=0.6", "monte-carlo"])
def test_on_policy_rules_reach_the_values_of_the_best_policy_that_explores(spec):
    exact = solver.solve(ICE, epsilon=0.6).q
    assert np.abs(exact - solver.solve(ICE).q).max() > 0.3
    assert learnt(ICE, f"{spec}:epsilon=0.6:alpha=1/n", 3_000_000).q == approx(exact, abs=0.03)


@pytest.mark.parametrize("spec", ["td", "td:n=4", "td:lambda=0.7", "monte-carlo:follow=random"])
def test_predictions_reach_the_random_walks_sixths(spec):
    values = learnt(RANDOM_WALK, f"{spec}:alpha=visits", 3_000_000).values
    assert values == approx(np.arange(1, 6) / 6, abs=0.02)


def test_following_the_optimal_policy_learns_its_values():
    assert learnt(ICE, "td:follow=optimal:alpha=1/n", 1_000_000).values == approx(solver.solve(ICE).values, abs=0.02)
