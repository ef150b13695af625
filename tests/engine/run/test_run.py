"""Rewinding, steering and changing a run."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from engine.errors import InputError
from engine.events import DRIVEN
from engine.run import checkpoints
from engine.run.assembly import CURVE_POINTS
from engine.run.pacing import Pacer
from engine.training import train
from tests.engine.runs import WORLDS, bits, compiled_run_of, drive, run_of, settings_of
from tests.engine.solver.worlds import CLASSICS, DOWN, LEFT, RIGHT, UP, UP_RIGHT, world_of

CLIFF = CLASSICS["cliff"]


def advanced(run, moves):
    run.advance(moves)
    return run


@pytest.mark.parametrize("spec", ["sarsa", "sarsa:lambda=0.5", "sarsa:n=2"])
@pytest.mark.parametrize("action", [UP, RIGHT, DOWN, LEFT])
def test_when_driven_sarsas_next_action_is_the_users(spec, action):
    run = drive(advanced(run_of(CLIFF, spec), 64), action)
    assert run.state.moved.action == action and run.state.moved.events & DRIVEN
    run.seek(64)
    assert run.state.updates[0].ahead_action == action


@pytest.mark.parametrize("action", [UP, UP_RIGHT, -1])
def test_only_an_action_can_be_driven(action):
    run = run_of(world_of("S.G", wall_moves=False))
    with pytest.raises(InputError, match="is not an action here"):
        run.drive(action)
    assert (run.step, run.steers) == (0, {})


def test_acting_in_the_past_drops_the_future_and_leaves_its_ghost():
    run = advanced(run_of(WORLDS[3]), 300)
    old = run.state.curve
    run.change(settings=replace(run.state.settings, alpha=0.2))
    assert run.ghost is None
    run.seek(200)
    run.seek(100)
    assert (run.ghost, run.furthest, len(run.changes)) == (None, 300, 1)
    run.drive(UP)
    assert (run.furthest, run.changes) == (101, [])
    assert np.array_equal(run.ghost, old) and len(old.returns) > len(run.state.curve.returns)


def test_a_fork_leaves_the_run_alone():
    run = advanced(run_of(WORLDS[0], "sarsa"), 100)
    before, fork = bits(run.state), run.fork()
    fork.seek(40)
    drive(fork, LEFT).change(world=WORLDS[2])
    run.seek(0)
    run.seek(100)
    assert bits(run.state) == before


def test_a_long_run_keeps_a_bounded_curve_with_the_right_means():
    training = train(WORLDS[3], compiled_run_of(WORLDS[3], episodes=5003).state.settings)
    curve = training.run.state.curve
    assert len(curve.episodes) <= CURVE_POINTS and curve.episodes[[0, -2, -1]].tolist() == [8, 5000, 5003]
    for means, each in ((curve.returns, training.returns), (curve.lengths, training.lengths)):
        assert means == pytest.approx([part.mean() for part in np.split(each, curve.episodes[:-1])])


def test_a_long_run_keeps_bounded_checkpoints_spread_evenly():
    run = advanced(compiled_run_of(CLIFF), 3_000_000)
    steps = [point.step for point in run.checkpoints]
    assert len(steps) <= checkpoints.MOST_CHECKPOINTS + 1 and steps[0] == 0
    assert np.diff([*steps, run.step]).max() <= 2 * run.step / checkpoints.MOST_CHECKPOINTS
    run.seek(1_234_567)
    assert bits(run.state) == bits(advanced(run_of(CLIFF), 1_234_567).state)


def test_checkpoints_keep_to_their_memory_budget(monkeypatch):
    run = compiled_run_of(CLIFF)
    monkeypatch.setattr(checkpoints, "MEMORY_BUDGET", 10 * run.state.nbytes)
    assert 5 <= len(list(advanced(run, 100_000).checkpoints)) <= 11


def test_a_replay_does_not_stop_for_checkpoints_that_it_will_not_keep():
    run = advanced(compiled_run_of(CLIFF), 1_000_000)
    run.seek(0)
    assert run.checkpoints.next_due(run.state) > 900_000


def test_a_changed_level_keeps_values_by_cell():
    run = advanced(run_of(world_of("S../..G"), q0=3.0), 200)
    old = run.state.world.to_grid(run.state.q)
    run.change(world=world_of("S#../..G."))
    new = run.state.world.to_grid(run.state.q)
    assert np.array_equal(new[:, [0, 2]], old[:, [0, 2]], equal_nan=True) and (new[:, 3] == 3).all()


def test_an_agent_that_loses_its_cell_goes_to_the_start():
    run = drive(run_of(world_of("S../..G")), RIGHT)
    run.change(world=world_of(".#./S.G"))
    assert run.state.world.cell_of(run.state.now.state) == (1, 0)


def test_an_episode_that_has_not_begun_begins_on_the_new_start():
    run = run_of(world_of("S../..G"))
    run.change(world=world_of(".../S.G"))
    assert run.state.world.cell_of(run.state.now.state) == (1, 0)


def test_dyna_keeps_its_stale_model_on_a_changed_level():
    run = drive(run_of(world_of("S.G/..."), "q-learning:planning=20"), RIGHT, RIGHT)
    run.change(world=world_of("S../..G"))
    assert {update.reward for update in drive(run, DOWN).state.updates} == {-1, 10}


def test_changing_epsilon_restarts_its_decay_and_changing_alpha_does_not():
    run = run_of(WORLDS[3], "sarsa:epsilon=0.8:epsilon-decay=0.5")
    run.advance(10**6, 2)
    run.change(settings=replace(run.state.settings, alpha=0.1))
    assert run.state.now.epsilon == 0.2
    run.change(settings=replace(run.state.settings, epsilon=0.6))
    assert run.state.now.epsilon == 0.6


def test_a_refused_change_drops_nothing():
    run = advanced(run_of(CLIFF), 50)
    run.seek(20)
    with pytest.raises(InputError, match="start a new run"):
        run.change(settings=settings_of(CLIFF, "value-iteration"))
    assert (run.furthest, run.changes) == (50, [])


@pytest.mark.parametrize(("cost", "moves"), [(1e-6, 50_000), (1.0, 1)])
def test_a_pacer_learns_how_many_moves_fit(monkeypatch, cost, moves):
    made, pacer = [], Pacer(0.05)
    monkeypatch.setattr("engine.run.pacing.time", SimpleNamespace(perf_counter=lambda: sum(made) * cost))
    for _ in range(10):
        pacer.run(made.append, lambda: sum(made))
    assert pacer.moves == pytest.approx(moves, rel=0.01)


def test_a_budget_that_was_set_in_a_dropped_future_goes_with_it():
    run = run_of(WORLDS[3], episodes=40)
    run.advance(20)
    run.change(settings=replace(run.state.settings, episodes=900))
    run.seek(10)
    assert run.budget == 900
    run.drive(0)
    assert run.budget == 40
