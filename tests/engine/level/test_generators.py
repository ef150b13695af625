from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine.errors import InputError
from engine.events import LOST, WON
from engine.level.generators import STARTER_LEVEL, generate
from engine.level.level import Kind, Tile
from engine.level.reading import read_level
from engine.level.writing import write_level
from engine.world.building import build_world

KINDS = ("maze", "rooms", "lake")
SIZES = [*(size for size in product(range(1, 7), repeat=2) if size != (1, 1)), (20, 31), (33, 12)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_size_has_a_route_and_survives_saving(kind):
    for seed, size in enumerate(SIZES):
        level = generate(kind, *size, seed)
        assert (level.rows, level.columns) == size
        assert build_world(level).shortest_path >= sum(size) - 2
        assert read_level(write_level(level)).level == level


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_level(kind):
    assert generate(kind, 15, 15, 1) == generate(kind, 15, 15, 1) != generate(kind, 15, 15, 2)


def test_a_maze_is_a_bare_tree():
    for seed, size in enumerate(SIZES):
        level = generate("maze", *size, seed)
        is_open = np.array([[symbol != "#" for symbol in row] for row in level.grid])
        passages = (is_open[1:] & is_open[:-1]).sum() + (is_open[:, 1:] & is_open[:, :-1]).sum()
        assert passages == is_open.sum() - 1
        assert build_world(level).reachable.all()
        assert write_level(level).split() == list(level.grid)


def test_a_lake_is_ice_that_can_be_crossed_without_risk():
    for seed, size in enumerate(SIZES):
        world = build_world(generate("lake", *size, seed))
        safe = ~(world.events & LOST != 0).any(axis=2, keepdims=True) & world.possible
        assert (world.moves_until(WON, safe)[world.reached_by(safe)] > 0).all()
    assert "H" in world.level.symbols_used
    assert (world.level.slip, world.level.step, world.reward.min(), world.reward.max()) == (2 / 3, 0, 0, 1)


def test_a_large_maze_needs_no_recursion():
    assert build_world(read_level(write_level(generate("maze", 512, 512, 0))).level).shortest_path > 1022


@pytest.mark.parametrize("arguments", [("maze", 1, 1), ("maze", 0, 5), ("lake", 2, 1025), ("cave", 5, 5)])
def test_an_impossible_request_is_refused(arguments):
    with pytest.raises(InputError, match="choose from"):
        generate(*arguments, 0)


def test_the_starter_is_a_level_without_warnings():
    loaded = read_level(STARTER_LEVEL)
    assert (build_world(loaded.level).shortest_path, loaded.warnings) == (6, ())


def test_a_large_lakes_budget_is_one_that_json_and_compare_accept():
    assert generate("lake", 230, 230, 0).learner["episodes"] == 10_000_000


@pytest.mark.parametrize(("rows", "columns"), [(3, 3), (4, 9), (7, 13), (10, 10), (11, 21), (40, 40)])
def test_a_dungeon_can_be_won_but_only_with_a_key(rows, columns):
    for seed in range(8):
        level = generate("dungeon", rows, columns, seed)
        keyless = {symbol: Tile() if tile.kind is Kind.KEY else tile for symbol, tile in level.tiles.items()}
        assert build_world(level).shortest_path is not None
        assert build_world(replace(level, tiles=keyless)).shortest_path is None
