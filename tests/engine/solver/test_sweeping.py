"""Compiled sweeps, which large worlds use, against policy iteration on worlds that are small enough for both."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.level.generators import generate
from engine.runtime import compiler
from engine.solver import Optimum, chances_of, evaluate, solve, sweeping
from engine.solver.judging import expected_moves
from engine.world import graph
from engine.world.building import build_world
from tests.engine.solver.test_first_policy import painted_levels
from tests.engine.solver.worlds import CLASSICS, world_of

pytestmark = pytest.mark.skipif(not compiler.is_available(), reason="sweeps are compiled")
swept = mock.patch.object(sweeping, "FEWEST_STATES", 0)
ROOMS = replace(generate("rooms", 12, 12, 1), slip=0.2)


def assert_as_by_elimination(world, epsilon=0.0):
    expected = solve(world, epsilon=epsilon)
    with swept:
        found = solve(world, epsilon=epsilon)
    assert found.values == approx(expected.values, rel=1e-9, abs=1e-11)
    assert found.q == approx(expected.q, rel=1e-9, abs=1e-11, nan_ok=True)
    assert found.success == approx(expected.success, abs=1e-9) and found.notes == expected.notes
    followed = evaluate(world, chances_of(world, found.policy, epsilon))
    assert (followed.start_value, followed.success) == approx((found.start_value, found.success), rel=1e-9, abs=1e-9)
    return found, expected


@settings(derandomize=True, deadline=None, max_examples=25)
@given(painted_levels(), st.sampled_from([0.0, 0.0, 0.1]))
def test_on_painted_levels(world, epsilon):
    assert_as_by_elimination(world, epsilon)


@pytest.mark.parametrize(
    "world",
    [
        CLASSICS["frozen-lake-8"],
        CLASSICS["four-by-three"],
        build_world(ROOMS),
        world_of("S...#./.C..##/S...../...H.G", slip=0.2, gamma=1),
        world_of("S.../..../...G", slip=0.2, gamma=1, wall_moves=False),
        world_of("KS.D./.$.#G", slip=0.2),
    ],
)
def test_sweeps_settle_these_with_the_same_ties(world):
    with swept:
        assert sweeping.solve_by_sweeps(world, world.gamma, 0.0) is not None
    found, expected = assert_as_by_elimination(world)
    assert np.array_equal(found.best, expected.best)


@pytest.mark.parametrize("rules", [{"gamma": 1, "step": 0}, {"gamma": 1 - 1e-7}])
def test_a_horizon_without_a_bound_is_left_to_elimination(rules):
    world = world_of("S../..G", slip=0.2, **rules)
    with swept:
        assert sweeping.solve_by_sweeps(world, world.gamma, 0.0) is None


@pytest.mark.parametrize("max_steps", [30, 10**6])
def test_the_best_policys_episodes_come_to_the_same(max_steps):
    world = build_world(ROOMS)
    best = solve(world)

    def figures():
        optimum = Optimum.of(world, world.gamma, best, max_steps)
        return optimum.success, optimum.stakes, expected_moves(world, best.policy)

    expected = figures()
    with swept:
        assert sweeping.sweep_episodes(world, best.policy, [], 1.0) is not None
        assert figures() == approx(expected, rel=1e-10)


def test_a_compiled_search_finds_the_same_distances():
    tails, heads = np.random.default_rng(0).integers(200, size=(2, 300))
    expected = graph.distances(200, tails, heads, [0, 7, 7])
    with mock.patch.object(graph, "EDGES_TO_LOAD", 0):
        assert graph.distances(200, tails, heads, [0, 7, 7]).tolist() == expected.tolist()
    assert expected.max() > 3 and (expected == graph.UNREACHED).any()
