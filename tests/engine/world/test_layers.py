"""Layers, the limits on them, and walls that come and go."""

import numpy as np
import pytest

import engine
from engine.errors import InputError
from engine.events import BUMPED, CAUGHT, LOST, MISTAKEN, REWARDED, SERVED, TOOK, WARPED, WON
from engine.level.level import Kind, Tile
from engine.world import limits
from engine.world.world import NO_STATE
from tests.engine.runs import compiled_run_of, drive, run_of
from tests.engine.solver.worlds import LEFT, RIGHT, world_of

PICK_UP, DROP_OFF = 4, 5
STANDS, PORTAL = {"T": Tile(Kind.STAND)}, {"O": Tile(Kind.PORTAL, to="S")}
GATE = {"w": Tile(Kind.WALL, until=3)}


@pytest.mark.parametrize(
    ("grid", "rules", "actions", "expected"),
    [
        ("$S.G", {}, [LEFT, RIGHT, LEFT], [(5, TOOK | REWARDED), (-1, 0), (-1, 0)]),
        ("KSDG", {"bump": -3}, [RIGHT, LEFT, RIGHT, RIGHT], [(-3, BUMPED), (-1, TOOK), (-1, 0), (-1, 0)]),
        ("S$$", {"last_coin": 50}, [RIGHT, RIGHT], [(5, TOOK | REWARDED), (50, TOOK | WON | REWARDED)]),
        ("S.OG", {"tiles": PORTAL}, [RIGHT, RIGHT], [(-1, 0), (-1, WARPED)]),
        ("GS.M", {}, [RIGHT], [(-100, CAUGHT | LOST)]),
    ],
)
def test_what_each_move_pays_and_reports(grid, rules, actions, expected):
    world, run, seen = (world := world_of(grid, **rules)), run_of(world), []
    for action in actions:
        move = drive(run, action).state.moved[:3]
        seen.append((world.reward[move], world.events[move]))
    assert seen == expected


def test_a_passenger_is_fetched_and_delivered():
    world = world_of("TST", tiles=STANDS)
    state, seen = world.starts[0], []
    for action in (PICK_UP, LEFT, PICK_UP, DROP_OFF, PICK_UP, RIGHT, RIGHT, DROP_OFF):
        seen.append((world.reward[state, action, 0], world.events[state, action, 0] & (SERVED | MISTAKEN | WON)))
        state = world.next_state[state, action, 0]
    served = (-1, SERVED)
    assert seen == [(-10, MISTAKEN), (-1, 0), served, served, served, (-1, 0), (-1, 0), (20, SERVED | WON)]


def test_layers_are_numbered_from_the_start_by_how_much_is_taken():
    world = world_of("$SK/..G")
    described = [world.layers.describe(layer) for layer in range(len(world.layers))]
    assert described == ["took nothing", "took coin at 0,0", "took key at 0,2", "took coin at 0,0 and key at 0,2"]
    assert world.symbols_in(1) == [".SK", "..G"]
    assert world.state_grid(0)[0].tolist() == [NO_STATE, 0, NO_STATE]


def test_a_corridor_may_hold_more_coins_than_a_number_has_bits():
    world = world_of("S" + "$" * 100 + "G")
    assert (len(world.layers), world.states) == (101, 101 * 102 // 2)


def test_values_are_kept_by_cell_and_layer_when_the_level_changes():
    run = drive(run_of(world_of("KS.DG"), alpha=1), LEFT, RIGHT, RIGHT)
    run.change(world=(world := world_of("KS.DG/.####")))
    assert run.state.now.state == world.state_of((0, 2), 1)
    assert run.state.q[[world.state_of((0, 1), layer) for layer in (0, 1)], RIGHT].tolist() == [0, -1]


@pytest.mark.parametrize(
    ("limit", "size", "grid", "named"),
    [
        ("MOST_STATES", 50, "S$$$/$$.G", "over 50 states, from 5 coins"),
        ("LARGEST_TABLE", 5000, "S.../.M.G/K...", "table is over .* from 1 key and 1 monster"),
        ("MOST_THINGS", 2, "S$$K/...G", "3 coins and keys"),
    ],
)
def test_a_refusal_names_what_multiplies_the_states(monkeypatch, limit, size, grid, named):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(InputError, match=named):
        world_of(grid)


def test_a_crowd_of_monsters_is_refused_before_any_state_is_sought():
    with pytest.raises(InputError, match="millions of outcomes"):
        world_of("S" + "." * 19 + "/" + "M." * 10 + "/" + ".M" * 10 + "/" + "." * 19 + "G")


@pytest.mark.parametrize("start", [run_of, compiled_run_of])
def test_a_timed_wall_changes_with_the_next_episode(start):
    run = start(world_of("SwG", tiles=GATE), max_steps=4)
    bumps = [bool(drive(run, RIGHT).state.moved.events & BUMPED) for _ in range(6)]
    assert bumps == [True] * 4 + [False] * 2 and run.state.now.episode == 2
    run.seek(3)
    assert run.state.world.walls[0, 1] and run.state.world.shortest_path is None
    run.seek(4)
    assert not run.state.world.walls[0, 1] and run.state.q[0, RIGHT] < 0


def test_an_experiment_meets_the_same_walls_as_a_run():
    world = world_of("S.wG/.#../....", tiles={"w": Tile(Kind.WALL, from_=60)})
    [result] = engine.compare(world, "q-learning", runs=4, episodes=40)
    alone = [engine.train(world, episodes=40, seed=seed).lengths for seed in range(4)]
    assert result.mean_length.tolist() == np.mean(alone, axis=0).tolist()
    assert np.min(alone) == 3 and np.min(alone, axis=0)[-10:].min() == 7


def test_solving_takes_the_walls_at_a_move():
    world = world_of("SwG/...", tiles=GATE, gamma=1)
    assert [engine.solve(world, at=move).start_value for move in (0, 2, 3, None)] == [7, 7, 9, 9]


def test_an_endless_level_is_judged_by_regret_alone():
    done = engine.train("forbidden")
    assert done.greedy.solved and not done.greedy.reaches_goal
    assert set(done.lengths) == {100} and done.run.state.truncated_episodes == 0
    with pytest.raises(InputError, match="gamma below 1"):
        engine.train("forbidden", gamma=1)


def test_monte_carlo_learns_the_values_of_an_endless_level():
    done = engine.train("teleports", agent="monte-carlo", follow="random", alpha=0.001, episodes=4000)
    assert done.values == pytest.approx(engine.solve("teleports", follow="random").values, abs=0.5)
