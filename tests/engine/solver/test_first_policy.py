"""The first policy is a guess that saves work. It must have no say in the values or the ties."""

from dataclasses import replace
from unittest import mock

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import linalg

from engine.level.editing import boxed, painted
from engine.level.generators import generate
from engine.level.level import Tile
from engine.solver import optimal, solve
from engine.world.building import build_world
from tests.engine.solver.test_against_fractions import worlds

SIDE = 26  # enough states for sparse LU


@st.composite
def painted_levels(draw):
    """With a sealed cell, and strokes that may add cliffs, goals and reward loops."""
    level = generate(draw(st.sampled_from(["lake", "rooms"])), SIDE, SIDE, draw(st.integers(0, 9)))
    rules = {"gamma": [0.9, 0.99, 1], "slip": [0.2, 2 / 3], "step": [0, -1]}
    chosen = {name: draw(st.sampled_from(values)) for name, values in rules.items()}
    level = replace(level, tiles={**level.tiles, "$": Tile(reward=0.5)}, **chosen)
    inner = st.integers(2, SIDE - 3)
    for row, column, symbol in draw(st.lists(st.tuples(inner, inner, st.sampled_from("#HCG$")), max_size=5)):
        level = painted(level, [(row, column)], symbol)
    return build_world(painted(boxed(level, (4, 4), (6, 6), "#"), [(5, 5)], "."))


def assert_same_from_any_start(world, seed):
    arbitrary = (np.random.default_rng(seed).random(world.allowed.shape) + world.allowed).argmax(axis=1)
    with mock.patch.object(optimal, "_first_policy", return_value=arbitrary):
        expected = solve(world)
    found = solve(world)
    assert found.values == approx(expected.values, rel=1e-9, abs=1e-12)
    # Where reward is unbounded, many policies earn the same a move, and which ones are marked does depend on the start.
    bounded = found.values < np.inf
    assert np.array_equal(found.best[bounded], expected.best[bounded]) and found.notes == expected.notes


@settings(derandomize=True, deadline=None, max_examples=150)
@given(worlds([(1, 6), (3, 3), (4, 5)], moves=(4, 8)), st.integers(0, 99))
def test_on_small_worlds(world, seed):
    assert_same_from_any_start(world, seed)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(painted_levels(), st.integers(0, 99))
def test_on_painted_levels(world, seed):
    assert_same_from_any_start(world, seed)


def test_a_slippery_lake_takes_few_factorisations():
    with mock.patch.object(linalg, "splu", wraps=linalg.splu) as factorise:
        solve(build_world(generate("lake", 50, 50, 7)))
    assert 0 < factorise.call_count <= 3
