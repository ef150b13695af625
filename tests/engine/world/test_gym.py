from collections import Counter

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import engine
from engine import levels

UP, RIGHT, DOWN, LEFT = range(4)


def first_move(env, action):
    env.reset()
    return env.step(action)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", levels.names())
def test_every_bundled_level_passes_gymnasiums_checks(name):
    check_env(engine.make_env(name, render_mode="ansi"))


def test_a_cliff_sends_the_agent_back_and_the_goal_ends_the_episode():
    env = engine.make_env("cliff", render_mode="ansi", max_steps=14)
    start, _ = env.reset(seed=0)
    assert env.step(RIGHT)[:4] == (start, -100, False, False)
    assert [env.step(action)[1:4] for action in [UP, *[RIGHT] * 11, DOWN]][-2:] == [
        (-1, False, False),
        (-1, True, False),
    ]
    assert env.render().endswith("SCCCCCCCCCC@\n")
    with pytest.raises(ResetNeeded):
        env.step(UP)


def test_the_step_limit_truncates_without_terminating():
    assert first_move(engine.make_env("cliff", max_steps=1), UP)[2:4] == (False, True)


def test_a_masked_move_bumps_and_any_action_takes_an_exit():
    env = engine.make_env(engine.parse("SG", wall_moves=False, pay="leave"))
    start, info = env.reset()
    assert info["action_mask"].tolist() == [0, 1, 0, 0]
    assert env.step(LEFT)[:3] == (start, -1, False)
    assert env.step(RIGHT)[1:3] == (-1, False)
    assert env.step(DOWN)[1:3] == (10, True)


def test_slips_and_noisy_rewards_follow_the_level():
    env = engine.make_env(engine.parse("...\n.S.\n..G", slip=0.2, tiles={".": {"reward_sd": 2}}))
    env.reset(seed=0)
    moves = [first_move(env, UP) for _ in range(2000)]
    shares = {cell: count / 2000 for cell, count in Counter(move[4]["cell"] for move in moves).items()}
    assert shares == pytest.approx({(0, 1): 0.8, (1, 0): 0.1, (1, 2): 0.1}, abs=0.03)
    rewards = [move[1] for move in moves]
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((-1, 2), abs=0.15)
