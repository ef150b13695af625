"""Each rule on a driven trajectory, against arithmetic done by hand. States are numbered from the left."""

from math import exp

import pytest
from pytest import approx

from engine.events import TRUNCATED
from engine.runtime.recording import DIRECT, FIRST_HALF, PLANNED, SECOND_HALF, TRACED
from tests.engine.runs import drive, run_of
from tests.engine.solver.worlds import DOWN, LEFT, RIGHT, UP, world_of

# A move pays -1 and the goal 10.
CORRIDOR = world_of("S..G", gamma=0.5)


def primed(spec, **options):
    """The second cell's values are 1, 2, 4 and 8, and the first's are 0."""
    run = run_of(CORRIDOR, spec, **options)
    run.state.q[1] = 1, 2, 4, 8
    return run


def test_q_learning_looks_at_the_best_next_action():
    run = drive(primed("q-learning"), RIGHT)
    (update,) = run.state.updates
    assert (update.old, update.target, update.error, update.new) == (0, -1 + 0.5 * 8, 3, 1.5)
    assert run.state.q[0].tolist() == [0, 1.5, 0, 0]


def test_sarsa_looks_at_the_next_move_that_the_user_makes():
    run = drive(run_of(CORRIDOR, "sarsa"), RIGHT, UP, LEFT, RIGHT)
    # Up and left in the second cell each gave -0.5; the first cell's right gave -0.5 before left looked at it.
    assert run.state.q[1].tolist() == [-0.5, 0, 0, 0.5 * (-1 + 0.5 * -0.5)]
    drive(run, UP)
    assert run.state.q[0, RIGHT] == -0.5 + 0.5 * (-1 + 0.5 * -0.5 + 0.5)


def test_expected_sarsa_averages_over_exploration():
    run = drive(primed("expected-sarsa", epsilon=0.2), RIGHT)
    assert run.state.q[0, RIGHT] == approx(0.5 * (-1 + 0.5 * (0.85 * 8 + 0.05 * (1 + 2 + 4))))


def test_expected_sarsa_averages_over_softmax():
    run = drive(primed("expected-sarsa:policy=softmax:temperature=2"), RIGHT)
    mean = (exp(0.5) + 2 * exp(1) + 4 * exp(2) + 8 * exp(4)) / (exp(0.5) + exp(1) + exp(2) + exp(4))
    assert run.state.q[0, RIGHT] == approx(0.5 * (-1 + 0.5 * mean))


def test_expected_sarsa_leaves_out_moves_that_are_not_actions():
    run = run_of(world_of("S..G", gamma=0.5, wall_moves=False), "expected-sarsa", epsilon=0.2)
    run.state.q[1, [RIGHT, LEFT]] = 2, 8
    assert drive(run, RIGHT).state.updates[0].ahead_value == approx(0.9 * 8 + 0.1 * 2)


def test_double_q_picks_with_one_table_and_values_with_the_other():
    seen = set()
    for seed in range(8):
        run = run_of(CORRIDOR, "double-q", seed=seed)
        first, second = run.state.tables["halves"].reshape(2, -1, 4)
        first[1], second[1] = (9, 0, 0, 6), (4, 0, 0, 7)
        kind = drive(run, RIGHT).state.updates[0].kind
        seen.add((kind, first[0, RIGHT], second[0, RIGHT], run.state.q[0, RIGHT]))
    assert seen == {(FIRST_HALF, 0.5 * (-1 + 0.5 * 4), 0, 0.25), (SECOND_HALF, 0, 0.5 * (-1 + 0.5 * 6), 0.5)}


def test_two_step_sarsa_waits_a_move_and_empties_its_window_at_the_end():
    run = drive(run_of(CORRIDOR, "sarsa:n=2:q0=4"), RIGHT)
    assert run.state.updates == ()
    drive(run, RIGHT)
    assert run.state.q[0, RIGHT] == 4 + 0.5 * (-1 - 0.5 + 0.25 * 4 - 4)
    assert run.state.spanned_states().tolist() == [0, 1]
    drive(run, RIGHT)
    assert [(update.state, update.span, update.target) for update in run.state.updates] == [(1, 2, 4), (2, 1, 10)]
    assert run.state.q[:, RIGHT].tolist() == [1.75, 4, 7]


def test_n_step_targets_bootstrap_when_the_episode_is_cut():
    run = drive(run_of(CORRIDOR, "td:n=3:q0=8:max-steps=2"), RIGHT, RIGHT)
    assert [update.target for update in run.state.updates] == [-1 - 0.5 + 0.25 * 8, -1 + 0.5 * 8]


def test_td_learns_one_value_a_state():
    run = drive(run_of(CORRIDOR, "td"), RIGHT, LEFT, RIGHT, RIGHT, RIGHT)
    # V₀ = -0.5, V₁ = -0.625, V₀ = -0.90625, V₁ = -0.8125, V₂ = 5
    assert run.state.values.tolist() == [-0.90625, -0.8125, 5]


def test_three_step_td_goes_round_its_window():
    run = drive(run_of(CORRIDOR, "td:n=3:alpha=1"), UP, UP, UP, RIGHT, RIGHT)
    # V₀ becomes -1.75, then -1.75 + V₁ / 8, then -1.75 + V₂ / 8.
    assert run.state.values.tolist() == [-1.75, 0, 0]
    drive(run, RIGHT)
    assert run.state.values.tolist() == [-1 - 0.5 + 2.5, -1 + 5, 10]


def test_monte_carlo_control_waits_for_the_return():
    run = drive(run_of(CORRIDOR, "monte-carlo"), UP, RIGHT, RIGHT)
    assert not run.state.q.any()
    drive(run, RIGHT)
    assert [update.target for update in run.state.updates] == [-0.5, 1, 4, 10]
    assert run.state.q.tolist() == [[-0.25, 0.5, 0, 0], [0, 2, 0, 0], [0, 5, 0, 0]]
    assert run.state.spanned_states().tolist() == [0, 0, 1, 2]


def test_monte_carlo_prediction_averages_every_visit():
    run = drive(run_of(CORRIDOR, "monte-carlo:follow=random:alpha=1/n"), UP, RIGHT, RIGHT, RIGHT)
    assert run.state.values.tolist() == [(-0.5 + 1) / 2, 4, 10]


def test_monte_carlo_drops_a_cut_episode():
    run = drive(run_of(CORRIDOR, "monte-carlo:max-steps=3"), UP, DOWN, LEFT)
    assert run.state.moved.events & TRUNCATED and run.state.curve.truncated.tolist() == [1]
    drive(run, RIGHT, RIGHT, RIGHT)
    assert run.state.q[0].tolist() == [0, 0.5, 0, 0]


@pytest.mark.parametrize("agent", ["sarsa", "q-learning", "td"])
def test_traces_pass_each_error_back(agent):
    run = drive(run_of(CORRIDOR, f"{agent}:lambda=0.5"), RIGHT, RIGHT)
    assert [column.tolist() for column in run.state.live_traces()] == [[0, 1], [0.25, 1]]
    drive(run, RIGHT)
    # The errors are -1, -1 and 10, and a trace fades by γλ = 1/4.
    expected = [0.5 * (-1 - 1 / 4 + 10 / 16), 0.5 * (-1 + 10 / 4), 0.5 * 10]
    assert run.state.q[:, 0 if agent == "td" else RIGHT].tolist() == expected
    assert [update.kind for update in run.state.updates] == [DIRECT, TRACED, TRACED]
    assert len(run.state.live_traces()[0]) == 0


def test_a_second_visit_replaces_the_trace():
    run = drive(run_of(CORRIDOR, "td:lambda=1"), UP, UP, RIGHT, RIGHT)
    assert [column.tolist() for column in run.state.live_traces()] == [[0, 1], [0.5, 1]]


@pytest.mark.parametrize(("agent", "traced"), [("sarsa", [0, 0, 1]), ("q-learning", [0, 1])])
def test_only_watkins_cuts_traces_at_a_move_that_is_not_greedy(agent, traced):
    # Up is still tied for best the first time, and has lost value by the second.
    run = drive(run_of(CORRIDOR, f"{agent}:lambda=1"), UP, DOWN, UP, RIGHT, RIGHT)
    assert run.state.live_traces()[0].tolist() == [0, *traced]


def test_faint_traces_are_dropped():
    run = drive(run_of(world_of("S" + "." * 20 + "G", gamma=1), "sarsa:lambda=0.5"), *[RIGHT] * 20)
    assert run.state.live_traces()[1].tolist() == [0.5**age for age in range(13, -1, -1)]


def test_dyna_replays_its_one_remembered_move():
    run = drive(run_of(CORRIDOR, "q-learning:planning=2"), RIGHT)
    made = [(update.kind, update.new) for update in run.state.updates]
    assert made == [(DIRECT, -0.5), (PLANNED, -0.75), (PLANNED, -0.875)]


def test_dyna_plans_its_way_back_from_the_goal():
    run = drive(run_of(CORRIDOR, "q-learning:planning=100:alpha=1"), RIGHT, RIGHT, RIGHT)
    assert run.state.q.tolist() == [[0, 1, 0, 0], [0, 4, 0, 0], [0, 10, 0, 0]]


def test_dyna_remembers_the_last_outcome():
    run = run_of(world_of("HSG", slip=0.6), "q-learning:planning=5:epsilon=1")
    last = {}
    for _ in range(100):
        run.advance(1)
        real, *planned = run.state.updates
        last[real.action] = real.reward
        assert all(update.reward == last[update.action] for update in planned)


@pytest.mark.parametrize(
    ("alpha", "sizes"), [(0.3, [0.3] * 4), ("1/n", [1, 1 / 2, 1, 1 / 3]), ("visits", [60 / n for n in range(61, 65)])]
)
def test_step_sizes(alpha, sizes):
    run = run_of(CORRIDOR, alpha=alpha)
    assert [drive(run, action).state.updates[0].alpha for action in (UP, UP, LEFT, UP)] == sizes


def test_an_exit_is_an_ordinary_update():
    run = drive(run_of(world_of("SG", pay="leave"), alpha=1.0), RIGHT, UP)
    assert run.state.values.tolist() == [0, 10]
    assert (run.state.curve.returns.tolist(), run.state.curve.lengths.tolist()) == ([9], [2])
