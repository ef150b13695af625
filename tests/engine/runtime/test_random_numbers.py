"""The generator, and the frequencies of everything that is drawn from it."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from engine.algorithms.exploration import draw_from_policy
from engine.events import EXPLORED, TIED
from engine.runtime.agent import Now
from engine.runtime.environment import draw_move, draw_start
from engine.runtime.random_numbers import STRIDE, WORD, draw_for_choice, scramble, uniform
from tests.engine.runs import run_of
from tests.engine.solver.worlds import RIGHT, UP, Tile, world_of

DRAWS = 6000
# The reference implementation's outputs for these seeds.
SPLITMIX64 = {
    0: [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F],
    1234567: [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431],
}


@pytest.mark.parametrize(("seed", "outputs"), SPLITMIX64.items())
def test_splitmix64(seed, outputs):
    assert [scramble((seed + STRIDE * (1 + index)) & WORD) for index in range(len(outputs))] == outputs
    now = Now(random=seed)
    assert [uniform(now) for _ in outputs] == [(output >> 11) / 2**53 for output in outputs]


def shares(draw):
    return {key: count / DRAWS for key, count in Counter(draw() for _ in range(DRAWS)).items()}


def choices(spec, values, **rules):
    agent = run_of(world_of(".S.G", **rules), spec).learner.agent()
    row = agent.values.q[1]
    row[np.isfinite(row)] = values
    return shares(lambda: (draw_from_policy(agent, 1), agent.now.reason))


def test_ties_are_broken_evenly():
    assert choices("q-learning:policy=greedy", 0) == approx({(action, TIED): 0.25 for action in range(4)}, abs=0.02)
    assert choices("sarsa:epsilon=0", (0, 1, 0, 1)) == approx({(1, TIED): 0.5, (3, TIED): 0.5}, abs=0.02)


@pytest.mark.parametrize(("moves", "tied"), [(4, 3), (8, 3), (8, 5), (8, 7)])
def test_so_are_ties_of_an_odd_number(moves, tied):
    drawn = choices("sarsa:epsilon=0", np.arange(moves) < tied, moves=moves)
    assert drawn == approx({(action, TIED): 1 / tied for action in range(tied)}, abs=0.02)


def test_one_roll_gives_two_draws_from_its_two_halves():
    now = Now(random=0)
    agent = SimpleNamespace(now=now, world=SimpleNamespace(members=range(12)))
    assert draw_for_choice(agent) == (0x7B1DCDAF / 2**32, 0xE220A839 * 12 // 2**32)
    assert now.random == STRIDE


def test_exploring_draws_from_all_actions_the_best_included():
    expected = {(action, EXPLORED): 0.1 for action in range(4)} | {(2, 0): 0.6}
    assert choices("q-learning:epsilon=0.4", (0, 0, 1, 0)) == approx(expected, abs=0.02)


@pytest.mark.parametrize("spec", ["q-learning:epsilon=1", "q-learning:policy=softmax", "td"])
def test_a_move_that_is_not_an_action_is_never_chosen(spec):
    drawn = choices(spec, 0, wall_moves=False)
    assert {action: share for (action, _), share in drawn.items()} == approx({1: 0.5, 3: 0.5}, abs=0.02)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_softmax_chooses_in_proportion_to_the_exponential(offset):
    drawn = choices("sarsa:policy=softmax:temperature=2", offset + 2 * np.log([2, 4, 1, 3]))
    assert drawn == approx({(0, EXPLORED): 0.2, (1, 0): 0.4, (2, EXPLORED): 0.1, (3, EXPLORED): 0.3}, abs=0.02)


def test_slips_go_half_to_each_side():
    agent = run_of(world_of("...G/.S..", slip=0.3)).learner.agent()
    assert shares(lambda: draw_move(agent, 4, UP, 0).next_state) == approx({1: 0.7, 3: 0.15, 5: 0.15}, abs=0.02)


def test_episodes_and_falls_draw_starts_evenly():
    agent = run_of(world_of("SCSGS")).learner.agent()
    thirds = approx(dict.fromkeys(range(3), 1 / 3), abs=0.02)
    assert shares(lambda: draw_start(agent)) == thirds
    assert shares(lambda: draw_move(agent, 0, RIGHT, 0).next_state) == thirds


def test_a_noisy_reward_is_normal():
    agent = run_of(world_of("S~G", tiles={"~": Tile(reward=3, reward_sd=2)})).learner.agent()
    rewards = np.array([draw_move(agent, 0, RIGHT, 0).reward for _ in range(DRAWS)])
    assert (rewards.mean(), rewards.std()) == approx((3, 2), abs=0.08)
    assert [np.mean(abs(rewards - 3) < width) for width in (2, 4)] == approx([0.683, 0.954], abs=0.02)
    assert draw_move(agent, 0, UP, 0).reward == -1
