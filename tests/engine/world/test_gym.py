from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import engine
from engine import levels
from engine.homework.environments import environment_of
from engine.world.world import ANY_START, NO_STATE

UP, RIGHT, DOWN, LEFT = range(4)
ID = "gridtui:gridtui/Level-v0"
TAXI = max(name for name in gymnasium.registry if name.startswith("Taxi-"))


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


def merged(outcomes):
    chances = Counter()
    for chance, *what in outcomes:
        chances[tuple(what)] += chance
    return pytest.approx(dict(chances))


@pytest.mark.parametrize(
    ("level", "theirs", "actions"),
    [
        ("frozen-lake", "FrozenLake-v1", (LEFT, DOWN, RIGHT, UP)),
        ("frozen-lake-8", "FrozenLake8x8-v1", (LEFT, DOWN, RIGHT, UP)),
        ("cliff", "CliffWalking-v1", (UP, RIGHT, DOWN, LEFT)),
    ],
)
def test_states_are_numbered_and_p_is_laid_out_as_in_gymnasium(level, theirs, actions):
    ours, theirs = gymnasium.make(ID, level=level), gymnasium.make(theirs)
    assert ours.observation_space == theirs.observation_space and ours.reset()[0] == theirs.reset()[0]
    assert ours.unwrapped.initial_state_distrib.tolist() == theirs.unwrapped.initial_state_distrib.tolist()
    for state in range(37 if level == "cliff" else ours.observation_space.n):  # no agent ever stands on the cliff
        for number, action in enumerate(actions):
            assert merged(ours.unwrapped.P[state][action]).expected == merged(theirs.unwrapped.P[state][number])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {"desc": ["SFH", "FSF", "HFG"], "is_slippery": False}),
        ("FrozenLake8x8-v1", {}),
        ("CliffWalking-v1", {"is_slippery": True}),
        (TAXI, {}),
    ],
)
def test_gymnasiums_environments_become_worlds_with_the_same_moves(name, options):
    env = gymnasium.make(name, **options).unwrapped
    ours = environment_of(env, None)
    world, states = ours.world, ours.states
    assert sorted(states[np.flatnonzero(env.initial_state_distrib)]) == sorted(world.starts)
    assert (states != NO_STATE).sum() == world.states
    for observation in np.flatnonzero(states != NO_STATE):
        for theirs, action in enumerate(ours.actions):
            state = states[observation]
            after = np.where(
                world.next_state[state, action] == ANY_START, world.starts[0], world.next_state[state, action]
            )
            moves = [(p, world.end if ends else states[to], paid) for p, to, paid, ends in env.P[observation][theirs]]
            assert merged(moves).expected == merged(
                zip(world.chance[state], after, world.reward[state, action], strict=True)
            )


def test_the_end_is_seen_as_its_cell_or_with_layers_as_one_state_more():
    assert first_move(engine.make_env(engine.parse("#G\n#S")), UP)[:3] == (1, 10, True)
    coins = engine.make_env(engine.parse("GS$"))
    assert first_move(coins, LEFT)[0] == coins.observation_space.n - 1 == coins.world.states


@pytest.mark.parametrize("make", [engine.make_env, lambda level, **more: gymnasium.make(ID, level=level, **more)])
def test_the_spec_tells_the_limit_and_makes_the_same_environment_again(make):
    spec = make("frozen-lake", slip=0, max_steps=3).spec
    again = gymnasium.make(type(spec).from_json(spec.to_json()))
    assert (spec.id, spec.max_episode_steps) == ("gridtui/Level-v0", 3)
    again.reset()
    assert [again.step(RIGHT)[::3] for _ in range(3)] == [(1, False), (2, False), (3, True)]


@pytest.mark.parametrize("level", ["windy", "taxi"])
def test_a_picture_keeps_its_size_and_follows_the_agent(level):
    env = gymnasium.make(ID, level=level, render_mode="rgb_array")
    env.reset(seed=0)
    pictures = [env.render(), *((env.step(action), env.render())[1] for action in (UP, DOWN, DOWN))]
    assert {(picture.shape, picture.dtype) for picture in pictures} == {(pictures[0].shape, np.dtype(np.uint8))}
    assert pictures[0].shape[2] == 3 and len({picture.tobytes() for picture in pictures}) > 1
