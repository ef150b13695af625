from dataclasses import replace

import pytest
from pytest import approx

from engine import solver
from engine.algorithms.policy_iteration import EVALUATION_SWEEPS
from engine.errors import InputError
from engine.training import train
from tests.engine.runs import bits, run_of, settings_of
from tests.engine.solver.worlds import CLASSICS, RIGHT, world_of

CORRIDOR = world_of("S..G", gamma=0.5)


def sweeps(run, count):
    values = []
    for _ in range(count):
        run.advance(1)
        values.append(run.state.values.tolist())
    return values


def test_value_iteration_by_hand():
    run = run_of(CORRIDOR, "value-iteration")
    assert sweeps(run, 3) == [[-1, -1, 10], [-1.5, 4, 10], [1, 4, 10]]
    run.advance(100)
    assert run.is_over and run.step == 4


def test_policy_iteration_begins_by_evaluating_the_random_policy():
    first, second = sweeps(run_of(CORRIDOR, "policy-iteration"), 2)
    assert first == [-1, -1, (10 - 3) / 4]
    assert second == [-1.5, -1 + 0.5 * (1.75 - 3) / 4, (10 - 3 + 0.5 * (2 * 1.75 - 1)) / 4]


def test_an_evaluation_that_cannot_settle_is_cut_short():
    run = run_of(CLASSICS["cliff"], "policy-iteration")
    run.advance(EVALUATION_SWEEPS - 1)
    assert (run.state.tables["chances"] == 0.25).all()
    run.advance(1)
    assert run.state.tables["improved"] == 37 and set(run.state.tables["chances"].ravel()) == {0, 1}


@pytest.mark.parametrize("agent", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("name", CLASSICS)
def test_planners_settle_on_the_exact_values(agent, name):
    world = CLASSICS[name]
    state = train(world, settings_of(world, agent)).run.state
    assert state.has_settled and state.values == approx(solver.solve(world).values, abs=1e-8)


@pytest.mark.parametrize("agent", ["value-iteration", "policy-iteration"])
def test_values_that_never_settle_stop_at_the_budget(agent):
    world = world_of("SG#.", gamma=1)
    run = train(world, settings_of(world, agent, episodes=70)).run
    assert not run.state.has_settled and run.state.values.tolist() == approx([10, -70])


def test_a_settled_planner_goes_on_after_a_change_and_can_be_rewound():
    run = run_of(CORRIDOR, "value-iteration")
    run.advance(100)
    run.change(settings=replace(run.state.settings, gamma=1.0))
    run.advance(100)
    end, settled = run.step, bits(run.state)
    assert run.state.values.tolist() == [8, 9, 10]
    run.seek(2)
    assert run.state.values.tolist() == [-1.5, 4, 10]
    run.seek(end)
    assert bits(run.state) == settled


def test_a_planner_cannot_be_driven():
    with pytest.raises(InputError, match="no agent to steer"):
        run_of(CORRIDOR, "value-iteration").drive(RIGHT)
