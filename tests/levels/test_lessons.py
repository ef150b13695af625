"""What each stage's briefing and lesson say, measured."""

import math
from itertools import pairwise

import numpy as np
import pytest

from engine import levels, solver
from engine.events import BUMPED, WON
from engine.run.learner import Breakpoint
from tests.levels.trials import FOREVER, compare, greedy_walks, runs_of, trained, world_of

UPDATE, SPREAD, DISCOUNT, EXPLORE, ICE, CLIFF, DECAY, N_STEPS, CASINO, PLANNING = map(world_of, levels.stages())
UP, RIGHT, DOWN, LEFT = range(4)


def mean_return(world, **options):
    return compare(world, 200, **options).mean_return.mean()


def test_one_move_shifts_one_number_a_share_of_the_way():
    assert np.nanmax(solver.solve(UPDATE).q) < 10
    for run in runs_of(UPDATE, 10, until=0):
        while not run.is_over:
            expected = run.state.q.copy()
            run.advance(1)
            move = run.state.moved
            target = move.reward + (0 if move.next_state == UPDATE.end else expected[move.next_state].max())
            expected[move.state, move.action] += 0.1 * (target - expected[move.state, move.action])
            np.testing.assert_allclose(run.state.q, expected)


def test_without_chance_bigger_steps_do_better():
    returns = [mean_return(UPDATE, alpha=alpha) for alpha in (0.1, 0.25, 0.5, 1)]
    assert not UPDATE.is_noisy and all(slower + 1 < faster for slower, faster in pairwise(returns))


@pytest.mark.parametrize("alpha", [0.1, 1])
def test_value_spreads_one_cell_in_each_episode_that_meets_it_whatever_alpha_is(alpha):
    assert SPREAD.shortest_path == 6
    for run in runs_of(SPREAD, 50, until=0, alpha=alpha, max_steps=40):
        reach = 0
        while not run.is_over:
            before = run.state.q.copy()
            run.advance(FOREVER, run.state.now.episode + 1)
            learnt = (run.state.q != before).any()
            assert learnt or not run.state.now.last_score or reach == 6
            reach = min(6, reach + learnt)
            np.testing.assert_array_equal(run.state.values > 0, SPREAD.moves_to_goal <= reach)


@pytest.mark.parametrize(("gamma", "way"), [(0.2, LEFT), (0.3, DOWN), (0.63, DOWN), (0.64, RIGHT), (0.9, RIGHT)])
def test_the_discount_picks_the_prize(gamma, way):
    best, start = solver.solve(DISCOUNT, gamma), DISCOUNT.starts[0]
    assert best.values[start] == pytest.approx(max(1, 4 * gamma, 10 * gamma**3))
    assert best.policy[start] == way


def test_without_a_discount_the_agent_dawdles_until_time_runs_out():
    assert solver.solve(DISCOUNT, 1).best[DISCOUNT.starts[0], UP]
    assert np.mean([run.state.curve.truncated[-20:].mean() for run in runs_of(DISCOUNT, 50, gamma=1)]) > 2 / 3


def test_a_greedy_agent_keeps_the_first_prize():
    episode_logs = trained(EXPLORE, 400).episode_logs
    small_first = episode_logs[:, 0, 0] == 1
    assert 0.7 < small_first.mean() < 0.8  # 3/4, by the gambler's ruin
    assert (episode_logs[small_first, 1:, :2] == 1).all()
    assert (episode_logs[:, -1, 0] == 1).mean() > 0.9


def test_a_wholly_random_agent_knows_the_way_and_earns_less():
    assert greedy_walks(EXPLORE, 200, epsilon=1)[3] > 0.99
    assert max(mean_return(EXPLORE, epsilon=1), mean_return(EXPLORE, epsilon=0.01)) + 2 < mean_return(
        EXPLORE, epsilon=0.4
    )


def test_on_ice_a_large_alpha_keeps_flipping_arrows_and_a_small_one_is_still_learning():
    def flips(alpha):
        early, late = (trained(ICE, 200, alpha=alpha, episodes=episodes).policies for episodes in (99, 100))
        return (early != late).mean()

    def gain_from_more_time(alpha):
        return compare(ICE, 200, alpha=alpha, episodes=1000).late.mean - compare(ICE, 200, alpha=alpha).late.mean

    assert ICE.level.slip == 0.3 and flips(1) > 3 * flips(0.1)
    assert gain_from_more_time(0.01) > 10 and abs(gain_from_more_time(1)) < 3


def test_q_learning_walks_the_edge_and_falls_while_sarsa_keeps_away():
    def falls(agent):
        episode_logs = trained(CLIFF, 100, agent=agent, alpha=0.25).episode_logs[:, -60:]
        return (-episode_logs[:, :, 0] - episode_logs[:, :, 1]).mean() / 99

    assert greedy_walks(CLIFF, 200)[CLIFF.shortest_path] == 1
    walks = greedy_walks(CLIFF, 200, agent="sarsa", alpha=0.25)
    assert walks[CLIFF.shortest_path] == 0 and walks[None] < 0.15
    assert falls("q-learning") > 3 * falls("sarsa")
    assert compare(CLIFF, 100, agent="sarsa", alpha=0.9).late.mean < compare(CLIFF, 100).late.mean


def test_no_fixed_epsilon_comes_near_a_decaying_one():
    fixed = max(mean_return(DECAY, epsilon=epsilon) for epsilon in (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1))
    assert mean_return(DECAY, epsilon=1, epsilon_decay=0.985) > fixed + 2
    assert [round(math.log(0.5, decay)) for decay in (0.9, 0.99)] == [7, 69]


def test_fast_decay_settles_for_less_and_slow_decay_keeps_falling():
    assert greedy_walks(DECAY, 200, epsilon=1, epsilon_decay=0.5)[1] > 0.9
    assert (trained(DECAY, 200, epsilon=1, epsilon_decay=0.995).episode_logs[:, -20:, 0] == -5).mean() > 0.05


def test_one_arrival_pays_the_last_n_moves_bumps_included():
    bumps = 0
    for run in runs_of(N_STEPS, 50, until=0, n=10):
        run.advance(FOREVER, stop_at=Breakpoint(WON))
        paid = [update for update in run.state.updates if update.new > 0]
        assert len(paid) == 10
        bumps += any(update.events & BUMPED for update in paid)
    assert bumps > 40


def test_the_best_n_lies_between_one_step_and_the_whole_episode():
    one, some, whole = (compare(N_STEPS, 400, n=n).mean_length.mean() for n in (1, 10, 1000))
    assert some + 15 < min(one, whole)


def test_the_max_of_fair_estimates_is_too_high_and_a_second_table_is_not():
    state, machines = CASINO.state_at[1, 1], [UP, DOWN, LEFT]
    picked, judged = [], []
    for run in runs_of(CASINO, 200, agent="double-q", alpha="1/n", epsilon=1, episodes=400):
        first, second = run.state.tables["halves"].reshape(2, -1, 4)[:, state][:, machines]
        picked.append(first.max())
        judged.append(second[first.argmax()])
    assert "".join(CASINO.level.grid).count("$") == 5
    assert np.mean(picked) > 1 and np.mean(judged) == pytest.approx(-1, abs=0.9)


def test_double_q_goes_home_sooner():
    assert compare(CASINO, 400, agent="double-q").solved > compare(CASINO, 400).solved + 0.15


def test_planning_cannot_help_the_first_trip_and_its_first_replays_buy_the_most():
    none, few, many = (compare(PLANNING, 400, planning=updates).lengths for updates in (0, 3, 50))
    assert abs(none.mean[0] - many.mean[0]) < 1.5 * math.hypot(none.ci95[0], many.ci95[0])
    none, few, many = (lengths.mean[1:].mean() for lengths in (none, few, many))
    assert none - few > 3 * (few - many) > 0


def test_planning_spreads_value_in_the_second_episode():
    def cells(planning):
        return np.mean([(run.state.values > 0).sum() for run in runs_of(PLANNING, 50, until=2, planning=planning)])

    assert cells(0) < 3 and cells(20) > 15
