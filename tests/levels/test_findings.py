"""The results in docs/findings.md. Reference figures come from separate implementations and from the literature."""

import math
from itertools import product

import numpy as np
import pytest

import engine
from benchmarks import sweeping
from engine.analysis.reference import optimum_of
from engine.settings import settle
from tests.levels.trials import compare, greedy_walks, runs_of, trained, world_of

CLIFF = world_of("cliff")


def same_share(share, runs, reference, reference_runs):
    """Within three standard errors of the difference."""
    return abs(share - reference) <= 3 * math.sqrt(reference * (1 - reference) * (1 / runs + 1 / reference_runs))


@pytest.mark.parametrize(
    ("agent", "reference", "ci95"), [("q-learning", -50.7, 0.7), ("sarsa", -27.2, 0.6), ("expected-sarsa", -20.9, 0.2)]
)
def test_late_returns_on_the_cliff(agent, reference, ci95):
    late = compare(CLIFF, 500, agent=agent, alpha=0.5).late
    assert late.mean == pytest.approx(reference, abs=1.5 * math.hypot(ci95, late.ci95))


def test_greedy_walks_on_the_cliff():
    assert greedy_walks(CLIFF, 300, alpha=0.5) == {13: 1}
    assert greedy_walks(CLIFF, 300, agent="expected-sarsa", alpha=0.5) == {15: 1}
    sarsa = greedy_walks(CLIFF, 500, agent="sarsa", alpha=0.5)
    assert same_share(sarsa[17], 500, 0.78, 500) and same_share(sarsa[None], 500, 0.14, 500) and not sarsa[13]


def test_the_bundled_step_size_removes_most_of_sarsas_loops():
    assert greedy_walks(CLIFF, 200) == {13: 1}
    assert same_share(compare(CLIFF, 500, agent="sarsa").reaches_goal, 500, 0.95, 200)


@pytest.mark.parametrize(("epsilon", "decay", "episodes"), [(0.1, 0.99, 1000), (1, 0.99, 1000), (0.1, 0.999, 10_000)])
def test_slow_decay_leaves_sarsa_on_the_long_way(epsilon, decay, episodes):
    walks = greedy_walks(CLIFF, 30, agent="sarsa", alpha=0.5, epsilon=epsilon, epsilon_decay=decay, episodes=episodes)
    assert walks[13] <= 0.08 and walks[17] >= 0.75


def test_sarsa_finds_the_edge_if_it_stops_exploring_before_it_has_learnt_to_fear_it():
    assert greedy_walks(CLIFF, 100, agent="sarsa", alpha=0.1, epsilon_decay=0.9, episodes=2000)[13] >= 0.95


def test_q_learning_has_the_noisier_returns_but_the_steadier_values():
    agents = ("q-learning", "sarsa")
    q_return, sarsa_return = (trained(CLIFF, 100, agent=a, alpha=0.5).episode_logs[:, 400:, 0].std() for a in agents)
    assert q_return > 1.5 * sarsa_return
    q_value, sarsa_value = (
        np.std([run.state.values[CLIFF.starts[0]] for run in runs_of(CLIFF, 50, agent=a, alpha=0.5)]) for a in agents
    )
    assert q_value < 0.01 and sarsa_value > 1


def test_q_learning_solves_the_cliff_sooner():
    assert compare(CLIFF, 300, alpha=0.5, episodes=100).solved >= 0.99
    assert compare(CLIFF, 300, agent="sarsa", alpha=0.5, episodes=100).reaches_goal <= 0.75


def test_planning_shortens_the_dyna_maze():
    none, some, much = (compare(world_of("dyna-maze"), 100, planning=updates).mean_length for updates in (0, 5, 50))
    assert none[19] > 30 and none[29:].mean() == pytest.approx(18, abs=1)
    assert some[4] == pytest.approx(25, abs=5) and some[9] == pytest.approx(18, abs=1.5)
    assert much[1] > 25 and much[2] == pytest.approx(18, abs=1.5)


@pytest.mark.parametrize(("agent", "reference"), [("q-learning", 0.54), ("sarsa", 0.29)])
def test_600_episodes_solve_the_open_field_only_some_of_the_time(agent, reference):
    world = world_of("open-20")
    assert same_share(compare(world, 100, agent=agent).solved, 100, reference, 100)
    assert compare(world, 40, agent=agent, episodes=3000).solved == 1


def test_td_beats_monte_carlo_on_the_random_walk():
    def error(agent, alpha):
        return compare(world_of("random-walk"), 200, agent=agent, follow="random", alpha=alpha).rms_error[-1]

    assert max(error("td", alpha) for alpha in (0.05, 0.1)) < min(error("monte-carlo", a) for a in (0.01, 0.02, 0.05))


def test_the_best_n_falls_as_alpha_rises():
    def best_n(alpha):
        world = world_of("random-walk")
        return min((1, 2, 4, 8, 32), key=lambda n: compare(world, 200, alpha=alpha, n=n, episodes=10).rms_error[-1])

    assert [best_n(alpha) for alpha in (0.05, 0.1, 0.2)] == [4, 2, 1]


def test_double_q_leaves_the_casino_sooner():
    single, double = (compare(world_of("casino"), 500, agent=a, episodes=25) for a in ("q-learning", "double-q"))
    assert single.solved < 0.83 and double.solved > 0.93


def test_tiles_cross_the_prairie_many_times_sooner_than_the_table():
    world = world_of("prairie")
    assert (
        compare(world, 100, steps=6000).solved > 0.9 > 0.5 > compare(world, 100, steps=48_000, features="none").solved
    )


def test_no_weights_of_its_blocks_solve_the_hairpin():
    world = world_of("hairpin")
    policies = np.array(list(product(range(4), repeat=3)))[:, world.cells[:, 1] // 3]
    assert not optimum_of(world, settle(world)).judge_all(policies)[0].any()
    assert engine.train(world).cause.name == "coarse-features" and compare(world, 50, features="none").solved == 1


def test_sweeping_needs_fewer_updates_than_dyna_q():
    found = sweeping.efforts(sweeping.maze(1, 2), seeds=20)
    assert 2 * found["prioritized-sweeping"].mean[0] < found["dyna-q"].mean[0]
