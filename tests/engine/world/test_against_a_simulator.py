"""The transition table equals a slow, plain simulator, on random mixes of every rule."""

from collections import Counter
from random import Random
from unittest import mock

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from engine import events
from engine.errors import InputError
from engine.level.level import NATIVE_TILES, THINGS, Kind, Level, Tile, thin_walls_of
from engine.world import states
from engine.world.building import build_world
from engine.world.world import ANY_START
from tests.engine.world.simulator import LOST, WON, Simulator, State

TILES = {
    **NATIVE_TILES,
    **THINGS,
    "k": Tile(Kind.KEY, 2),
    "d": Tile(Kind.DOOR, -3, key="k"),
    "p": Tile(Kind.MONSTER, -50, walk="right"),
    "O": Tile(Kind.PORTAL, 4, to="o"),
    "o": Tile(reward=-2),
    "T": Tile(Kind.STAND, -4),
    ">": Tile(push="right"),
    "v": Tile(push="down", slip=0.5),
    "u": Tile(Kind.WALL, until=5),
    "f": Tile(Kind.WALL, from_=9),
}
FEATURES = ["#", "G", "H", "C", "CS", "$", "$$", "KD", "kd", "D", "M", "p", "Oo", "TT", ">", "v", "u", "f"]
MOST_OUTCOMES = 12_000


def mixed_level(random):
    rows, columns = random.choice([(1, 7), (2, 4), (3, 3), (3, 4)])
    symbols = ("S" + "".join(random.sample(FEATURES, random.randint(1, 4)))).ljust(rows * columns, ".")
    cells = "".join(random.sample(symbols[: rows * columns], rows * columns))
    sides = np.reshape(random.choices(range(4), [8, 1, 1, 1], k=len(cells)), (rows, columns))
    rarely = {
        "slip": random.choice([0.2, 1.0]),
        "slip_to": random.choice(["others", "any", "stay"]),
        "moves": 8,
        "wind": tuple(random.choices(range(-1, 3), k=columns)),
        "gusts": True,
        "wall_moves": False,
        "pay": "leave",
        "bump": -7.0,
        "stay": True,
        "starts": "anywhere",
        "last_coin": 40.0,
        "thin_walls": thin_walls_of(sides),
    }
    rules = {name: value for name, value in rarely.items() if random.random() < 0.3}
    return Level(tuple(cells[at : at + columns] for at in range(0, len(cells), columns)), TILES, gamma=0.9, **rules)


def described(world, state):
    layer = world.layers[world.layer_of[state]]
    monsters = tuple((one.cell, one.heading and one.heading.direction) for one in layer.monsters)
    return State(world.cell_of(state), layer.taken, monsters, layer.passenger, layer.destination)


def tabled(world, named, state, action):
    chances = Counter()
    for outcome, chance in enumerate(world.chance[state]):
        move = state, action, outcome
        if world.next_state[move] == world.end:
            following = [WON if world.events[move] & events.WON else LOST]
        else:
            numbers = world.starts if world.next_state[move] == ANY_START else [world.next_state[move]]
            following = [named[number] for number in numbers]
        for after in following:
            chances[world.reward[move], after] += chance / len(following)
    return dict(+chances)


@settings(derandomize=True, deadline=None, max_examples=250, database=None)
@given(seed=st.integers(0, 2**32), by_regions=st.booleans())
def test_the_table_is_what_the_simulator_does(seed, by_regions):
    level = mixed_level(Random(seed))
    try:
        with mock.patch.object(states, "FEWEST_CELLS_FOR_REGIONS", 0 if by_regions else 1000):
            last = build_world(level)
    except InputError:
        assume(False)
    assume(last.events.size < MOST_OUTCOMES)
    named, reachable = [described(last, state) for state in range(last.states)], set()
    number = {state: at for at, state in enumerate(named)}
    for world in last.layouts:
        simulator = Simulator(level, world.since)
        assert [named[start] for start in world.starts] == simulator.starts()
        assert [action.name for action in world.actions] == simulator.names()
        for state in simulator.reachable():
            reachable.add(state)
            actions = np.flatnonzero(world.allowed[number[state]])
            assert [world.actions[action].name for action in actions] == simulator.actions(state)
            for action in actions:
                expected = simulator.outcomes(state, world.actions[action].name)
                assert tabled(world, named, number[state], action) == approx(expected)
    assert len(number) == last.states and (reachable == set(named) or not level.has_layers)
