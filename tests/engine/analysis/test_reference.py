from dataclasses import replace

import pytest
from pytest import approx

from engine import solver
from engine.algorithms.registry import SARSA, STUDENT
from engine.analysis.reference import ReferenceValues, TargetPolicy, best_return, target_policy_of
from tests.engine.runs import run_of, settings_of
from tests.engine.solver.worlds import CLASSICS, LEFT, world_of

CLIFF = CLASSICS["cliff"]
RANDOM_WALK = world_of("H..S..G", 1, 0, step=0, gamma=1, wall_moves=False)


@pytest.mark.parametrize(
    ("spec", "best_at_start"),
    [
        ("q-learning", -13),
        ("q-learning:policy=softmax", -13),
        ("double-q", -13),
        ("value-iteration", -13),
        ("sarsa:policy=greedy", -13),
        ("sarsa", -17.951),
        ("expected-sarsa", -17.951),
        ("monte-carlo", -17.951),
    ],
)
def test_each_rule_is_measured_against_its_own_limit(spec, best_at_start):
    reference = ReferenceValues.of(target_policy_of(run_of(CLIFF, spec).state))
    assert reference.q[CLIFF.starts[0]].max() == approx(best_at_start, abs=1e-3)


def test_the_aim_follows_a_decaying_epsilon():
    run = run_of(RANDOM_WALK, "sarsa:epsilon=0.5:epsilon-decay=0.5")
    run.advance(10**6, 1)
    assert target_policy_of(run.state).description == "the best policy that explores with ε 0.25"


def test_where_there_is_no_reference_it_says_so():
    assert "softmax has no exact reference" in target_policy_of(run_of(CLIFF, "sarsa:policy=softmax").state)
    state = run_of(CLIFF).state
    own = replace(state, settings=replace(state.settings, agent=STUDENT.agent))
    assert "--against" in target_policy_of(own) and target_policy_of(own, SARSA) == TargetPolicy(CLIFF, 1, 0.1)


def test_a_predictions_error_by_hand():
    state = run_of(RANDOM_WALK, "td:q0=0.5").state
    reference = ReferenceValues.of(target_policy_of(state))
    assert reference.rms_error(state) == approx((10 / 36 / 5) ** 0.5)


def test_errors_leave_out_sealed_cells_and_moves_that_are_not_actions():
    state = run_of(world_of("S.G#..", gamma=0.5, wall_moves=False)).state
    state.q[1, LEFT] = 2
    reference = ReferenceValues.of(target_policy_of(state))
    # Exactly: right from the start 4; from the next cell, right 10 and left 1.
    assert reference.rms_error(state) == approx(((16 + 100 + 1) / 3) ** 0.5)


def test_the_best_return_is_undiscounted():
    world = world_of("S..G", gamma=0.5)
    assert best_return(world, settings_of(world, "sarsa"), solver.solve(world)) == approx(8)
    assert best_return(RANDOM_WALK, settings_of(RANDOM_WALK, "td"), solver.solve(RANDOM_WALK)) == approx(0.5)
