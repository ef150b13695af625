import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from pytest import approx

from engine.solver import chances_of, evaluate, safest_policy, solve, walk
from tests.engine.solver.worlds import CLASSICS, DOWN, LEFT, RIGHT, UP, lake, world_of

START_VALUES = {
    "cliff": "-13.000",
    "windy": "-15.000",
    "windy-king": "-7.000",
    "windy-gusts": "-10.965",
    "dyna-maze": "0.5133",
    "four-by-three": "0.705",
    "discount": "2.9289",
    "bridge": "-17.28",
    "frozen-lake": "0.5420",
    "frozen-lake-8": "0.4146",
    "open-20": "-0.4726",
}


def best_at(solution, state):
    return np.flatnonzero(solution.best[state]).tolist()


def snake(side):
    """One corridor that winds through a square."""
    bends = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    grid = "/".join(bends[row // 2 % 2] if row % 2 else "." * side for row in range(side))
    return "S" + grid[1:-1] + "G"


@pytest.mark.parametrize(("name", "value"), START_VALUES.items())
def test_classic_start_values(name, value):
    assert f"{solve(CLASSICS[name]).start_value:.{len(value.split('.')[1])}f}" == value


def test_russell_and_norvig_utilities():
    expected = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
    assert solve(CLASSICS["four-by-three"]).values == approx(expected, abs=5e-4)


def test_exploring_moves_the_best_route_away_from_the_cliff():
    best = solve(CLASSICS["cliff"], epsilon=0.1)
    assert best.start_value == approx(-20.708, abs=5e-4)
    assert best.q[36].max() == approx(-17.951, abs=5e-4)
    assert walk(CLASSICS["cliff"], best.policy).moves == 15


def test_frozen_lake_success():
    assert solve(CLASSICS["frozen-lake"]).success == approx(14 / 17)
    assert safest_policy(CLASSICS["frozen-lake"])[1] == approx(14 / 17)


@pytest.mark.parametrize(("size", "seed"), [(4, 0), (5, 1), (8, 2), (8, 3), (12, 4), (26, 5)])
def test_random_lakes_match_value_iteration_on_gymnasiums_table(size, seed):
    rows = generate_random_map(size, p=0.85, seed=seed)
    table = gymnasium.make("FrozenLake-v1", desc=rows).unwrapped.P
    outcomes = [(4 * s + a, *outcome) for s in table for a in table[s] for outcome in table[s][a]]
    move, chance, after, reward, ended = map(np.array, zip(*outcomes, strict=True))
    values = np.zeros(size * size)
    for _ in range(3000):
        q = np.bincount(move, chance * (reward + 0.99 * values[after] * ~ended)).reshape(-1, 4)
        values = q.max(axis=1)
    world = lake("/".join(rows))
    # Gymnasium numbers its actions left, down, right, up.
    assert solve(world).q == approx(q[world.cells @ (size, 1), ::-1], rel=1e-8, abs=1e-30)


@pytest.mark.parametrize("slip", [0, 0.2])
def test_tiny_values_beside_a_deep_hole_still_point_at_the_goal(slip):
    world = world_of("HS" + "." * 500 + "G", goal=1, step=0, gamma=0.9, slip=slip)
    best = solve(world)
    onward = (1 - slip) / (1 - 0.9 * slip)
    assert best.start_value == approx(onward * (0.9 * onward) ** 500, rel=1e-11, abs=0)
    assert (best.best == (np.arange(4) == RIGHT)).all()


def test_one_step_still_counts_beside_a_huge_goal():
    assert best_at(solve(world_of("S..G", goal=1e12, gamma=1)), 0) == [RIGHT]


def test_equal_routes_tie_despite_rounding():
    world = world_of("Sab/b#c/caG", tiles={"a": -0.1, "b": -0.2, "c": -0.3}, goal=0.6, gamma=1)
    assert best_at(solve(world), 0) == [RIGHT, DOWN]


def test_symmetry_ties_on_a_level_large_enough_for_sparse_lu():
    world = world_of("S" + "/".join(["." * 25] * 25)[1:-1] + "G", slip=0.2, gamma=1)
    best = solve(world)
    assert all(best_at(best, world.state_at[i, i]) == [RIGHT, DOWN] for i in range(24))


@pytest.mark.parametrize("goal", [1, 0])
@pytest.mark.parametrize("slip", [0, 0.2, 1])
def test_among_ties_the_policy_finishes_at_the_goal(goal, slip):
    best = solve(world_of("H..../..S../...../....G", goal=goal, hole=0, step=0, gamma=1, slip=slip))
    assert (best.start_value, best.success) == approx((goal, 1))


def test_a_free_bump_is_among_the_best_but_is_not_the_policy():
    best = solve(world_of("S.G", step=0, gamma=1))
    assert best_at(best, 0) == [UP, RIGHT, DOWN, LEFT]
    assert best.policy.tolist() == [RIGHT, RIGHT]


@pytest.mark.parametrize(("step", "sealed", "notes"), [(-1, -np.inf, 1), (0, 0, 0), (1, np.inf, 1)])
def test_sealed_off_cells(step, sealed, notes):
    best = solve(world_of("SG#..", step=step, gamma=1))
    assert best.values[1:].tolist() == [sealed, sealed]
    assert len(best.notes) == notes


def test_notes_say_what_is_unbounded_and_where():
    best = solve(world_of("S+G#.", tiles={"+": 0.001}, gamma=1))
    assert best.values.tolist() == [np.inf, np.inf, -np.inf]
    assert best.notes[0].startswith("Cell 0,4 is worth -inf: sealed off")
    assert best.notes[1].startswith("2 cells, the first at 0,0, are worth +inf")
    assert best_at(best, 0) == [RIGHT]


@pytest.mark.parametrize("wall_moves", [True, False])
def test_a_free_loop_beats_a_costly_exit(wall_moves):
    best = solve(world_of("ooS.G", tiles={"o": 0}, goal=-5, gamma=1, wall_moves=wall_moves))
    assert best.values.tolist() == [0, 0, 0, -1]
    assert best.success == 0


@pytest.mark.parametrize(("prize", "value"), [(2, np.inf), (0.5, 9.5), (1, 10)])
def test_a_loop_of_mixed_signs_counts_by_its_sum(prize, value):
    assert solve(world_of("S+.G", tiles={"+": prize}, gamma=1, wall_moves=False)).start_value == value


def test_a_loop_that_sums_to_zero_is_worth_the_mean_of_its_running_total():
    assert solve(world_of("S+#G", tiles={"+": 1}, gamma=1, wall_moves=False)).values.tolist() == [0.5, -0.5]


@pytest.mark.parametrize("grid", ["S.G.../+..+../..#..#/.+....", "SG+...../...#..+./##..++#."])
def test_an_endless_loop_is_found_behind_a_richer_one_that_ends_after_an_age(grid):
    # Beside the goal, pushing away from it is safe, so the agent can stay for ever; slips then bring it to a +.
    best = solve(world_of(grid, tiles={"+": 1}, step=0, slip=0.01, gamma=1))
    assert (best.start_value, best.success) == (np.inf, 0)


def test_values_too_large_to_rank_are_noted():
    best = solve(world_of("S" + "." * 12 + "G", step=1, gamma=1), epsilon=0.1)
    assert "too long for floats" in best.notes[0]


def test_a_fall_is_a_way_to_a_better_start():
    # V = -100 + (V + 10) / 2
    assert solve(world_of("SC#SG", gamma=1)).values == approx([-190, 10])


def test_gamma_zero_sees_one_move():
    assert solve(world_of("S.G"), gamma=0).values.tolist() == [-1, 10]


def test_moves_that_are_not_actions_have_no_value():
    best = solve(world_of("SG", wall_moves=False, pay="leave", gamma=1), epsilon=0.5)
    assert np.array_equal(best.q, [[np.nan, 9, np.nan, np.nan], [10, np.nan, np.nan, np.nan]], equal_nan=True)


def test_a_long_corridor_is_split_between_its_goal_and_its_hole():
    world = world_of("HS" + snake(101)[2:], gamma=1)
    to_goal = world.moves_to_goal
    to_hole = world.shortest_path + 1 - to_goal
    assert solve(world).values.tolist() == np.maximum(11 - to_goal, -99 - to_hole).tolist()


def test_a_large_slippery_level_satisfies_bellmans_equation():
    cells = np.random.default_rng(0).choice(list("." * 16 + "##~HC"), (40, 40))
    cells[0, 0], cells[20, 20], cells[-1, -1] = "SSG"
    world = world_of("/".join(map("".join, cells)), tiles={"~": -5}, slip=0.2)
    best = solve(world)
    assert best.values == approx(best.q.max(axis=1), rel=1e-12)
    assert best.values == approx(evaluate(world, chances_of(world, best.policy)).values, rel=1e-12)


def test_small_levels_do_not_import_scipy():
    script = (
        "import sys; from engine.analysis.level_faults import level_faults; from engine.solver import solve\n"
        "from tests.engine.solver.worlds import CLASSICS\n"
        "for world in CLASSICS.values(): level_faults(world, world.gamma); solve(world, epsilon=0.1)\n"
        "sys.exit('scipy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=__file__.rpartition("tests")[0])
