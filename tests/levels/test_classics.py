"""Levels with layers and other rules, against the literature and figures from an independent implementation."""

import gymnasium
import numpy as np
import pytest
from pytest import approx

import engine
from engine.events import WON

PORTAL, PATROL = {"O": {"kind": "portal", "to": "o"}}, {"M": {"walk": "down"}}
SHORT = {"gamma": 0.9, "step": 0, "tiles": {"G": {"reward": 1}}}


@pytest.mark.parametrize(
    ("grid", "rules", "states", "value"),
    [
        ("K...#../...SD.G/....#..", {}, 29, -0.517972),
        ("S..$/.##./$..G", {}, 26, 13.090797),
        ("S..../.#.#./..M.G", {}, 238, 3.915),
        ("S.M../....G/.....", {"tiles": PATROL}, 49, 5.665561),
        ("S.O#o.G", {"tiles": PORTAL}, 4, 6.73289),
        ("S.G", {**SHORT, "slip": 0.3, "slip_to": "others"}, 2, 0.813803),
        ("S.G", {**SHORT, "slip": 0.2, "bump": -1}, 2, 0.398572),
    ],
)
def test_small_worlds(grid, rules, states, value):
    world = engine.parse(grid.replace("/", "\n"), **rules)
    assert (world.states, engine.solve(world).start_value) == (states, approx(value, abs=1e-6))


def test_teleports_are_sutton_and_bartos_figures_3_2_and_3_5():
    best, random = engine.solve("teleports"), engine.solve("teleports", follow="random")
    assert (best.values[0, 1], random.values[0, 1], best.start_value) == approx((24.4194, 8.7893, 16.9294), abs=1e-4)
    assert random.values[0].round(1).tolist() == [3.3, 8.8, 4.4, 5.3, 1.5]
    assert best.values[4].round(1).tolist() == [14.4, 16.0, 14.4, 13.0, 11.7]


def test_four_by_four_is_their_figure_4_1():
    assert engine.solve("four-by-four", follow="random").values[0, 1:] == approx([-14, -20, -22])


def test_forbidden_is_zhaos_figure_3_4():
    dearer = engine.load("forbidden", tiles={"F": {"reward": -10}})
    values = engine.solve("forbidden"), engine.solve("forbidden", follow="random"), engine.solve(dearer)
    assert [one.start_value for one in values] == approx([5.832, -3.8463, 3.4868], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "states", "gamma", "value"),
    [("taxi", 400, 1, 7.93), ("taxi", 400, 0.99, 6.327464), ("ghost", 1504, 1, 504), ("ghost", 1504, 0.8, 18.669859)],
)
def test_worlds_with_layers(name, states, gamma, value):
    world = engine.load(name)
    assert (world.states, engine.solve(world, gamma=gamma).start_value) == (states, approx(value, abs=1e-6))


def test_taxi_is_gymnasiums_move_for_move():
    world, theirs = engine.load("taxi"), gymnasium.make("Taxi-v4").unwrapped

    def encoded(state):
        layer = world.layers[world.layer_of[state]]
        passenger = 4 if layer.has_rider else theirs.locs.index(layer.passenger)
        return theirs.encode(*world.cell_of(state), passenger, theirs.locs.index(layer.destination))

    assert sorted(map(encoded, world.starts)) == np.flatnonzero(theirs.initial_state_distrib).tolist()
    order = ["down", "up", "right", "left", "pick up", "drop off"]
    for state in range(world.states):
        for action, own in enumerate(world.actions):
            [(_, after, reward, done)] = theirs.P[encoded(state)][order.index(own.name)]
            move = state, action, 0
            assert (world.reward[move], bool(world.events[move] & WON)) == (reward, done)
            assert done or encoded(world.next_state[move]) == after


def test_with_no_options_q_learning_solves_a_bare_key_and_door():
    [result] = engine.compare(engine.parse("K...#..\n...SD.G\n....#.."), "q-learning", runs=50)
    assert result.solved == 1
