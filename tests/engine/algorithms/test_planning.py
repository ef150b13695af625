"""Dyna-Q+, prioritized sweeping and the count bonus."""

from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

import engine
from engine.events import EXPLORED
from engine.run.saved.soundness import check_state
from tests.engine.algorithms.test_against_the_textbook import play
from tests.engine.runs import WORLDS, bits, drive, run_of
from tests.engine.solver.worlds import LEFT, RIGHT, UP, world_of

CORRIDOR = world_of("S...G", goal=1, gamma=0.5, step=0)


def test_dyna_q_is_q_learning_with_ten_planning_updates():
    named, varied = (run_of(WORLDS[0], spec) for spec in ("dyna-q", "q-learning:planning=10"))
    for run in (named, varied):
        run.advance(100)
    assert bits(named.state)[:4] == bits(varied.state)[:4]


@pytest.mark.parametrize("world", [WORLDS[0], WORLDS[5]])
def test_dyna_q_plus_plans_with_a_bonus_for_what_is_long_untried(world):
    run = run_of(world, "dyna-q+:planning=4:kappa=0.1:alpha=0.5")
    q, model, last_tried = np.zeros((world.states + 1, 4)), {}, {}
    for step, (move, updates) in enumerate(zip(*play(run, 150), strict=True), 1):
        for action in range(4):
            model.setdefault((move.s, action), (0, move.s))
        model[move.s, move.a], last_tried[move.s, move.a] = (move.r, move.s2), step
        assert len(updates) == 5 and (updates[0].state, updates[0].action) == (move.s, move.a)
        for update in updates:
            pair = update.state, update.action
            reward, after = model[pair]
            q[pair] += 0.5 * (
                reward + 0.1 * sqrt(step - last_tried.get(pair, 0)) + world.gamma * q[after].max() - q[pair]
            )
    assert run.state.q == pytest.approx(q[:-1])


def test_sweeping_works_backward_from_the_goal():
    run = drive(run_of(CORRIDOR, "prioritized-sweeping:planning=3:alpha=1"), RIGHT, RIGHT, RIGHT)
    assert not run.state.update_counts.any()
    drive(run, RIGHT)
    assert [(update.state, update.new) for update in run.state.updates] == [(3, 1), (2, 0.5), (1, 0.25)]
    assert [part.tolist() for part in run.state.queued()] == [[0], [RIGHT], [0.125]]


def test_an_error_within_theta_is_not_queued():
    run = drive(run_of(CORRIDOR, "prioritized-sweeping:alpha=1:theta=0.25"), RIGHT, RIGHT, RIGHT, RIGHT)
    assert run.state.q[:, RIGHT].tolist() == [0, 0, 0.5, 1]


@pytest.mark.parametrize("world", [WORLDS[0], *WORLDS[2:]])
def test_sweeping_makes_the_updates_of_the_textbooks_box(world):
    run = run_of(world, "prioritized-sweeping:planning=2:alpha=0.5:theta=0.01")
    q, model, queue = np.zeros((world.states + 1, 4)), {}, {}

    def error(pair):
        reward, after = model[pair]
        return reward + world.gamma * q[after].max() - q[pair]

    def consider(pair):
        if abs(error(pair)) > 0.01:
            queue[pair] = max(queue.get(pair, 0), abs(error(pair)))

    for move, updates in zip(*play(run, 300), strict=True):
        model[move.s, move.a] = move.r, move.s2
        consider((move.s, move.a))
        for update in updates:
            pair = update.state, update.action
            assert max(queue.values()) == queue.pop(pair)
            q[pair] += 0.5 * error(pair)
            for earlier in [earlier for earlier, (_, after) in model.items() if after == update.state]:
                consider(earlier)
        assert len(updates) == 2 or not queue
    assert np.array_equal(run.state.q, q[:-1])
    check_state(run.state)


def test_sweeping_takes_over_dyna_qs_model():
    run = drive(run_of(CORRIDOR, "dyna-q:alpha=1"), RIGHT, RIGHT, RIGHT)
    run.change(settings=replace(run.state.settings, agent="prioritized-sweeping"))
    assert drive(run, RIGHT).state.q[:, RIGHT].tolist() == [0.125, 0.25, 0.5, 1]


def test_sweeping_needs_planning():
    with pytest.raises(engine.InputError, match="at least 1"):
        run_of(CORRIDOR, "prioritized-sweeping:planning=0")


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "expected-sarsa", "dyna-q"])
def test_a_bonus_takes_every_action_in_turn_and_leaves_the_targets_alone(agent):
    run = run_of(world_of("S#G", step=0, gamma=0.5), agent, bonus=1, policy="greedy")
    actions = [move.a for move in play(run, 12)[0]]
    assert not run.state.q.any() and not run.state.now.met & EXPLORED
    assert all(sorted(actions[first : first + 4]) == [0, 1, 2, 3] for first in (0, 4, 8))


@pytest.mark.parametrize(("bonus", "chosen"), [(1.9, RIGHT), (2.1, UP)])
def test_a_bonus_is_k_over_one_more_than_the_tries(bonus, chosen):
    run = run_of(world_of("SG", goal=1, step=0, gamma=0), alpha=1, bonus=bonus, policy="greedy")
    drive(run, RIGHT, LEFT, 2).advance(1)  # right is worth 1 + K / 2, and up, which is untried, K
    assert run.state.moved.action == chosen
