"""Linear features: by hand, against a plain learner, against the table, and against exact fixed points."""

from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.analysis.history import history_of
from engine.analysis.reference import ReferenceValues, TargetPolicy, nearest_fit
from engine.events import FLIPPED
from engine.run.features import basis_of
from engine.run.learner import Breakpoint
from engine.run.saved import load_run, save_run
from engine.runtime.recording import DIRECT, SPREAD
from tests.engine.algorithms.test_against_the_textbook import play
from tests.engine.runs import WORLDS, bits, drive, run_of
from tests.engine.solver.worlds import DOWN, RIGHT, world_of

FIELD = world_of("S.../..../..../...G", gamma=0.5)
FAMILIES = ["blocks:2", "tiles:2", "tiles:4", "rbf:3", "polynomial:2", "fourier:2"]
DIVERGING = {"features": "polynomial:1", "alpha": 1, "epsilon": 1, "episodes": 5000}


def matrix(basis):
    return np.column_stack([basis.of_feature(feature) for feature in range(basis.count)])


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "expected-sarsa", "td", "q-learning:alpha=1/n:bonus=1"])
@pytest.mark.parametrize("world", WORLDS)
def test_blocks_of_one_cell_give_the_tables_run(agent, world):
    table, blocks = (run_of(world, agent, q0=0.3, **more) for more in ({}, {"features": "blocks:1"}))
    for run in (table, blocks):
        run.advance(300)
    assert np.array_equal(table.state.q, blocks.state.q) and bits(table.state)[1:4] == bits(blocks.state)[1:4]


def test_one_update_moves_each_cell_by_the_tiles_that_it_shares():
    run = drive(run_of(FIELD, features="tiles:2", alpha=0.5), RIGHT)
    # The start moves half way to -1. It is alone in its tile of the second tiling, and has three others in the first.
    assert FIELD.to_grid(run.state.q[:, RIGHT])[:2, :3].tolist() == [[-0.5, -0.25, 0], [-0.25, -0.25, 0]]
    assert not run.state.q[:, DOWN].any()


def test_alpha_is_divided_by_the_largest_squared_length():
    world = world_of(".S.../....G", gamma=0.5)
    run = drive(run_of(world, features="polynomial:1", alpha=0.6), RIGHT)
    # The features are 1, x and y: (1, -0.5, -1) at the start, and of squared length 3 in a corner.
    assert run.state.tables["feature_weights"][RIGHT, :3] == pytest.approx([-0.2, 0.1, 0.2])
    [update] = run.state.updates
    assert (update.trace, update.new) == pytest.approx((0.75, -0.45))


@pytest.mark.parametrize(
    ("features", "count"), [("blocks:2", 4), ("tiles:2", 12), ("rbf:3", 9), ("polynomial:3", 10), ("fourier:3", 16)]
)
def test_each_family_has_as_many_features_as_it_should_in_each_layer(features, count):
    assert basis_of(FIELD, features).count == count  # the goal is no state, so one of the 13 tiles is left out
    layered = world_of("S$../..../..../...G")
    shared = matrix(basis_of(layered, features))
    assert not (shared[layered.layer_of == 0] @ shared[layered.layer_of == 1].T).any()


@pytest.mark.parametrize("features", FAMILIES)
@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "td"])
def test_the_weights_are_those_of_a_plain_semi_gradient_learner(agent, features):
    world = WORLDS[4]
    run = run_of(world, agent, features=features, alpha=0.3)
    x = np.vstack([matrix(run.state.basis), np.zeros(run.state.basis.count)])
    w, step = np.zeros((4, x.shape[1])), 0.3 / (x * x).sum(axis=1).max()
    for s, a, r, s2, a2, terminal, _ in play(run, 200)[0]:
        a, a2 = (0, 0) if agent == "td" else (a, a2)
        ahead = 0 if terminal else (w @ x[s2]).max() if agent == "q-learning" else w[a2] @ x[s2]
        w[a] += step * (r + world.gamma * ahead - w[a] @ x[s]) * x[s]
    shown = np.isfinite(run.state.q)
    assert run.state.q[shown] == pytest.approx((x[:-1] @ w.T)[shown], abs=1e-9)


@pytest.mark.parametrize(
    ("features", "weights", "error", "corners"),
    [
        ("polynomial:1", 3, 0.2228, (-3.8456, -3.1944)),
        ("polynomial:2", 6, 0.1935, (-3.9240, -3.2728)),
        ("polynomial:3", 10, 0.1251, (-3.7533, -3.4435)),
    ],
)
def test_td_settles_round_its_fixed_point(features, weights, error, corners):
    world = engine.load("forbidden", starts="anywhere")
    x, chances = matrix(basis_of(world, features)), np.eye(world.states)[world.next_state[:, :, 0]].mean(axis=1)
    fixed = x @ np.linalg.solve(x.T @ (x - 0.9 * chances @ x), x.T @ world.reward[:, :, 0].mean(axis=1))
    exact = engine.solve(world, follow="random").values.ravel()
    assert (np.sqrt(np.mean((fixed - exact) ** 2)), *fixed[[0, -1]]) == pytest.approx((error, *corners), abs=5e-5)
    run = engine.train(world, agent="td", features=features, alpha=0.001, q0=0, steps=4_000_000)
    assert run.weights.shape == (weights,) and run.values.ravel() == pytest.approx(fixed, abs=0.12)


@pytest.mark.parametrize("features", FAMILIES)
def test_the_first_values_are_q0(features):
    assert run_of(FIELD, features=features, q0=7).state.q == pytest.approx(7, rel=0.03 if "rbf" in features else 1e-12)


@pytest.mark.parametrize("features", FAMILIES)
def test_an_error_is_what_is_not_yet_learnt_and_what_cannot_be(features):
    run, exact = run_of(FIELD, features=features), ReferenceValues.of(TargetPolicy(FIELD, 0.5))
    run.advance(100)
    nearest, x = nearest_fit(exact, run.state.basis), matrix(run.state.basis)
    assert nearest == pytest.approx(x @ np.linalg.lstsq(x, exact.q)[0], abs=1e-6)
    parts = exact.rms(run.state.q, nearest), exact.rms(nearest, exact.q)
    assert np.hypot(*parts) == pytest.approx(exact.rms_error(run.state))


def test_a_change_of_features_keeps_what_they_can_hold():
    run = run_of(FIELD, features="blocks:2")
    run.advance(50)
    learnt = run.state.q.copy()
    for features in (None, "tiles:2"):
        run.change(settings=replace(run.state.settings, features=features))
        assert run.state.q == pytest.approx(learnt, abs=1e-6)
    run.advance(20)
    end = bits(run.state)
    run.seek(0)
    run.seek(70)
    assert bits(run.state) == end


def test_a_history_has_the_updates_of_neighbours():
    run = drive(run_of(FIELD, features="tiles:2", alpha=0.5), RIGHT, RIGHT)
    history = history_of(run.fork(), FIELD.state_at[0, 1], RIGHT)
    told = [(update.kind, update.state, update.trace, update.old, update.new) for _, update in history.updates]
    assert told == [(SPREAD, 0, 0.5, 0, -0.25), (DIRECT, 1, 1, -0.25, -0.625)] and history.complete


def test_a_breakpoint_sees_an_arrow_that_a_neighbour_turns():
    run, far = run_of(FIELD, features="polynomial:1"), FIELD.state_at[3, 2]
    watching = Breakpoint(FLIPPED, np.arange(FIELD.states) == far)
    for _ in range(2):
        arrow = run.state.greedy[far]
        assert run.advance(500, stop_at=watching) and run.state.greedy[far] != arrow
    assert run.state.visits[far] == 0


def test_divergence_ends_the_run_and_is_explained(tmp_path):
    done = engine.train("cliff", **DIVERGING)
    run = done.run
    assert done.diverged and run.is_over and done.cause.name == "diverged" and f"move {run.step:,}" in done.cause.text
    assert run.state.updates[0].step == run.step and np.isfinite(run.state.q).all()
    end = bits(run.state)
    save_run(run, tmp_path / "run")
    run = load_run(tmp_path / "run")
    run.seek(run.step - 1)
    assert not run.state.has_diverged
    run.advance(1000)
    assert bits(run.state) == end


def test_an_experiment_counts_the_runs_that_diverge():
    [result] = engine.compare("cliff", "q-learning", runs=4, **DIVERGING)
    assert (result.diverged, result.solved) == (1, 0) and np.isnan(result.total_reward)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": "tile:4"}, "did you mean tiles"),
        ({"features": "tiles"}, "size from 1 to 64"),
        ({"features": "tiles:0"}, "size from 1 to 64"),
        ({"features": "tiles:4", "lambda_": 0.5}, "cannot be combined"),
        ({"features": "tiles:4", "agent": "double-q"}, "would ignore --features"),
    ],
)
def test_bad_features_are_refused(options, message):
    with pytest.raises(engine.InputError, match=message):
        engine.train(FIELD, **options)
