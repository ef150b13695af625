"""Transition tables worked out by hand."""

from collections import Counter

import pytest
from pytest import approx

from engine.errors import InputError
from engine.events import BLOWN, BUMPED, FELL, LOST, NOISY, REWARDED, SLIPPED, WON
from engine.level.level import Tile
from engine.world.world import ANY_START, EXIT
from tests.engine.solver.worlds import DOWN, DOWN_LEFT, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT, world_of

OPEN = "G../.../.../.S./..."


def intended(world, cell, action):
    move = world.state_at[cell], action, 0
    return world.landing_of(*move), world.reward[move], world.events[move]


def landings(world, cell, action):
    state, chances = world.state_at[cell], Counter()
    for outcome, chance in enumerate(world.chance[state]):
        chances[world.landing_of(state, action, outcome)] += chance
    return approx(dict(+chances))


def test_the_order_of_actions():
    world = world_of(OPEN, moves=8)
    cells = [intended(world, (3, 1), action)[0] for action in range(8)]
    assert cells == [(2, 1), (3, 2), (4, 1), (3, 0), (2, 2), (4, 2), (4, 0), (2, 0)]


@pytest.mark.parametrize(
    ("grid", "rules", "cell", "action", "expected"),
    [
        ("S~#G", {}, (0, 0), RIGHT, ((0, 1), -5, 0)),
        ("S~#G", {}, (0, 1), RIGHT, ((0, 1), -5, BUMPED)),
        ("S~#G", {}, (0, 1), UP, ((0, 1), -5, BUMPED)),
        ("HSG", {}, (0, 1), RIGHT, ((0, 2), 10, WON | REWARDED)),
        ("HSG", {}, (0, 1), LEFT, ((0, 0), -100, LOST)),
        ("SCG", {}, (0, 0), RIGHT, ((0, 1), -100, FELL)),
        ("SCG", {"pay": "leave"}, (0, 0), RIGHT, ((0, 1), -100, FELL)),
        ("S~G", {"pay": "leave"}, (0, 1), RIGHT, ((0, 2), -5, 0)),
        ("S~G", {"pay": "leave"}, (0, 2), EXIT, ((0, 2), 10, WON | REWARDED)),
        ("#.G/S#.", {"moves": 8}, (1, 0), UP_RIGHT, ((0, 1), -1, 0)),
        ("G.S", {"moves": 8}, (0, 2), DOWN_LEFT, ((0, 1), -1, BUMPED)),
        (OPEN, {"wind": (0, 2, 0)}, (3, 1), RIGHT, ((1, 2), -1, BLOWN)),
        (OPEN, {"wind": (0, 2, 0)}, (3, 0), RIGHT, ((3, 1), -1, 0)),
        (OPEN, {"wind": (0, 1, 0)}, (3, 1), DOWN, ((3, 1), -1, BLOWN)),
        (OPEN, {"wind": (0, -1, 0)}, (3, 1), LEFT, ((4, 0), -1, BLOWN)),
        (OPEN, {"wind": (0, 10**12, 0)}, (3, 1), UP, ((0, 1), -1, BLOWN)),
        (".#/../S./G.", {"wind": (2, 0)}, (2, 0), RIGHT, ((1, 1), -1, BUMPED | BLOWN)),
        ("./C/H/G/S", {"wind": (3,)}, (4, 0), UP, ((0, 0), -1, BLOWN)),
    ],
)
def test_intended_moves(grid, rules, cell, action, expected):
    assert intended(world_of(grid, tiles={"~": -5}, **rules), cell, action) == expected


def test_where_the_episode_goes_next():
    world = world_of("C../.SG")
    assert world.next_state[world.state_at[1, 1], [UP, RIGHT], 0].tolist() == [0, world.end]
    assert world.next_state[world.state_at[1, 0], UP, 0] == ANY_START


def test_a_slip_turns_a_quarter_to_either_side():
    world = world_of(OPEN, slip=0.2, moves=8)
    assert landings(world, (3, 1), UP) == {(2, 1): 0.8, (3, 0): 0.1, (3, 2): 0.1}
    assert landings(world, (3, 1), UP_LEFT) == {(2, 0): 0.8, (2, 2): 0.1, (4, 0): 0.1}
    assert world.events[world.state_at[3, 1], UP].tolist() == [0, SLIPPED, SLIPPED]


def test_a_tile_slips_the_moves_that_leave_it():
    world = world_of("Si.G", tiles={"i": Tile(slip=0.5)})
    assert landings(world, (0, 0), RIGHT) == {(0, 1): 1}
    assert landings(world, (0, 1), RIGHT) == {(0, 2): 0.5, (0, 1): 0.5}


def test_gusts_blow_only_in_windy_columns():
    world = world_of(OPEN, wind=(0, 1, 0), gusts=True)
    assert landings(world, (3, 1), RIGHT) == {(3, 2): 1 / 3, (2, 2): 1 / 3, (1, 2): 1 / 3}
    assert landings(world, (3, 0), RIGHT) == {(3, 1): 1}


def test_an_exit_is_one_action_that_nothing_disturbs():
    world = world_of("../SG", pay="leave", slip=0.5, wind=(1, 1), gusts=True)
    assert world.allowed[3].tolist() == [True, False, False, False]
    assert landings(world, (1, 1), EXIT) == {(1, 1): 1}
    assert world.next_state[3, EXIT, 0] == world.end


def test_without_wall_moves_a_slip_can_still_bump():
    world = world_of("S.G", wall_moves=False, slip=0.2)
    assert world.allowed.tolist() == [[False, True, False, False], [False, True, False, True]]
    assert landings(world, (0, 0), RIGHT) == {(0, 1): 0.8, (0, 0): 0.2}


def test_a_start_without_an_action_is_an_error():
    with pytest.raises(InputError, match="start at 0,2 has no move"):
        world_of("G#S", wall_moves=False)


def test_noise_belongs_to_the_tile_that_pays():
    world = world_of("SnG", tiles={"n": Tile(reward_sd=2)})
    assert world.reward_sd[0, :, 0].tolist() == [0, 2, 0, 0]
    assert world.events[0, RIGHT, 0] == NOISY


@pytest.mark.parametrize(
    ("grid", "pay", "moves"),
    [("S..G", "enter", 3), ("S..G", "leave", 3), ("S..GS", "enter", 1), ("SHG", "leave", None)],
)
def test_shortest_path(grid, pay, moves):
    assert world_of(grid, pay=pay).shortest_path == moves


def test_a_fall_can_be_the_shortest_way():
    assert world_of("SC...SG").moves_to_goal.tolist() == [2, 2, 3, 2, 1]


@pytest.mark.parametrize(
    ("grid", "gamma"),
    [
        ("S" + "." * 499 + "G", 0.99),
        ("S" + "." * 500 + "G", 1),
        ("HS" + "." * 500 + "G", 1),
        ("SG" + "." * 600, 0.99),
    ],
    ids=["500 moves", "501 moves", "a hole", "far but unreachable"],
)
def test_the_default_discount(grid, gamma):
    assert world_of(grid).gamma == gamma
