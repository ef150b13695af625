"""What each stage's briefing and lesson say, measured."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from engine import levels, solver
from engine.analysis.questions import questions_of
from engine.campaign.attempt import Attempt
from engine.campaign.challenges.challenge import actions_in
from engine.campaign.stage_table import read_stage
from engine.campaign.trial import StageTrial
from engine.events import BUMPED, EXPLORED, WON
from engine.level.reading import load_level
from engine.run.learner import Breakpoint
from tests.levels.trials import FOREVER, compare, greedy_walks, runs_of, trained

STAGES = {path.stem[3:]: read_stage(load_level(path)) for path in levels.stages()}
DISCOUNT, EXPLORE, ICE, DECAY, N_STEPS, CASINO = (
    STAGES[name].rounds[0].setup(Attempt()).world
    for name in ("discount", "explore", "ice", "decay", "n-steps", "casino")
)
UP, RIGHT, DOWN, LEFT = range(4)


def mean_return(world, **options):
    return compare(world, 200, **options).mean_return.mean()


def after_driving(one, moves):
    return one.setup(Attempt(moves=actions_in(moves, one.setup(Attempt()).world))).run().state


def tried(name, index=0, **changes):
    """The finished trial of a round's solution, with some of it changed."""
    one = STAGES[name].rounds[index]
    trial = StageTrial(one.setup(replace(one.solution, **changes)), one.runs)
    trial.run()
    return trial


def patient(name, index):
    """A sick learner, as the player first sees it."""
    return STAGES[name].rounds[index].setup(Attempt()).run()


def test_the_first_stages_best_return_is_its_three_stars():
    for one in (STAGES["lights-out"].rounds[0], STAGES["bat"].rounds[0], STAGES["dragon"].rounds[0]):
        assert solver.solve(one.setup(Attempt()).world, 1).start_value == one.stars[-1]


@pytest.mark.parametrize("trips", [1, 2, 3, 4])
def test_footprints_read_as_the_cues_say(trips):
    state = after_driving(STAGES["value-spreads"].rounds[0], ">v>> " * trips)
    assert state.values.tolist() == [0] * (4 - trips) + [7, 8, 9, 10][4 - trips :]


def test_two_plain_trips_do_not_beat_the_bat_and_going_back_and_forth_does():
    one = STAGES["bat"].rounds[1]
    start = after_driving(one, ">>v>>").world.starts[0]
    assert after_driving(one, ">>v>> >>v>>").values[start] == 0
    assert one.setup(one.solution).run().state.values[start] == 11


@pytest.mark.parametrize(("index", "moves", "earned"), [(0, "<<", 3), (0, ">>>", 0), (0, "vv>>>^^", 4), (1, ">>>", 6)])
def test_the_returns_of_the_routes_to_bet_on(index, moves, earned):
    assert after_driving(STAGES["best-route"].rounds[index], moves).now.last_score == earned


def test_the_yetis_patient_has_values_that_halve_with_each_cell():
    state = patient("yeti", 1).state
    grid = state.world.to_grid(state.values)
    assert [grid[1, 5], *grid[0, :0:-1]] == [20, 10, 5, 2.5, 1.25, 0.625]


def test_the_wanderer_dreams_and_runs_out_of_time_without_exploring():
    run = patient("dreamer", 0)
    assert run.state.values.min() > 100 and not run.state.now.met & EXPLORED
    run.advance(FOREVER, run.budget)
    assert run.state.curve.truncated.mean() > 0.5


def test_the_gambler_knows_home_and_trusts_one_machine_to_the_end():
    run = patient("casino", 0)
    at = run.state.world.state_at
    assert run.state.q[at[1, 4], RIGHT] > 0
    while not run.is_over:
        assert run.state.greedy[at[1, 3]] == LEFT and run.state.q[at[1, 2], [UP, DOWN]].max() > 3
        run.advance(FOREVER, run.state.now.episode + 1)


def test_the_trolls_sarsa_has_walked_the_edge_and_keeps_away():
    state = patient("cliff", 2).state
    walk = solver.walk(state.world, state.greedy)
    assert walk.outcome == "goal" and walk.moves > state.world.shortest_path
    assert state.world.to_grid(state.visits)[1, 1:5].min() > 10


def test_the_cursed_apprentice_farms_the_gold():
    state = patient("dragon", 1).state
    assert state.curve.returns[-20:].mean() > 150 and solver.walk(state.world, state.greedy).cells[-1] == (3, 0)


def test_q_learning_falls_hundreds_of_times_and_sarsa_far_less():
    results = [tried("two-walkers", index).result for index in (0, 1)]
    q_learning, sarsa = ((-one.mean_return - one.mean_length + 1).sum() / 99 for one in results)
    assert q_learning > 200 and q_learning > 3 * sarsa


def test_sarsas_questions_are_not_all_q_learnings():
    questions = islice(questions_of(STAGES["next-move"].rounds[1].setup(Attempt()).run()), 3)
    assert [one.update.ahead_value < max(one.next_values.values()) for one in questions] == [True, False, True]


@pytest.mark.parametrize(("reward", "fate"), [(0.5, "goal"), (4, "loop"), (8, "loop")])
def test_a_small_bribe_is_ignored_and_a_large_one_is_farmed(reward, fate):
    walks = tried("sweet", knobs={"tiles.+.reward": reward}).walks
    assert {(walk.outcome, (0, 2) in walk.cells) for walk in walks} == {(fate, fate == "loop")}


def test_a_free_monster_is_a_way_out_and_a_dear_one_is_hidden_from():
    free, dear = (tried("monster", knobs={"tiles.M.reward": reward}).result for reward in (0, -1000))
    assert free.mean_length[-100:].mean() < 10 and dear.mean_length[-100:].mean() > 30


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
    assert np.mean(picked) > 10 and np.mean(judged) == pytest.approx(-10, abs=9)


def test_one_move_with_features_changes_its_whole_patch():
    changed = {}
    for features in ("tiles:1", "tiles:4"):
        one = STAGES["features"].rounds[0]
        run = one.setup(Attempt({"features": features})).run()
        run.advance(1)
        changed[features] = int((run.state.q != 0).any(axis=1).sum())
    assert changed == {"tiles:1": 1, "tiles:4": 16}  # the start is in a corner
