import numpy as np
import pytest
from pytest import approx

from engine.level.level import Kind, Tile
from engine.solver import Optimum, Verdict, Walk, chances_of, episodes_of, evaluate, solve, walk
from tests.engine.solver.worlds import CLASSICS, DOWN, LEFT, RIGHT, UP, world_of


@pytest.mark.parametrize(
    ("grid", "actions", "pay", "expected"),
    [
        ("S.G", [RIGHT, RIGHT], "enter", Walk("goal", 2, ((0, 0), (0, 1), (0, 2)), (0, 1))),
        ("S.G", [RIGHT, RIGHT, 0], "leave", Walk("goal", 2, ((0, 0), (0, 1), (0, 2)), (0, 1, 2))),
        ("HSG", [LEFT], "enter", Walk("hole", 1, ((0, 1), (0, 0)), (0,))),
        ("S.G", [RIGHT, LEFT], "enter", Walk("loop", 2, ((0, 0), (0, 1), (0, 0)), (0, 1, 0))),
        ("SCSG", [RIGHT, RIGHT], "enter", Walk("loop", 1, ((0, 0), (0, 1)), (0,))),
    ],
)
def test_walks(grid, actions, pay, expected):
    assert walk(world_of(grid, pay=pay), np.array(actions)) == expected


def optimum(world, max_steps=1000):
    return Optimum.of(world, world.gamma, solve(world), max_steps)


def test_the_best_policy_on_ice_is_solved_whatever_its_walk():
    best = optimum(CLASSICS["frozen-lake"])
    assert walk(best.world, best.solution.policy).outcome == "loop"
    assert best.judge(best.solution.policy) == Verdict(
        approx(14 / 17), True, True, approx(0.542, abs=1e-4), 0, None, None
    )


def test_the_best_policy_is_held_to_the_same_step_limit():
    best = optimum(CLASSICS["frozen-lake"], max_steps=100)
    assert best.success == approx(0.74, abs=0.001) and best.judge(best.solution.policy).solved


def test_verdicts_on_the_cliff():
    best = optimum(world := CLASSICS["cliff"])
    rows, columns = world.cells.T
    along_the_top = np.where(columns == 11, DOWN, np.where(rows == 0, RIGHT, UP))
    assert best.stakes == 13
    assert best.judge(best.solution.policy) == Verdict(1, True, True, -13, 0, "goal", 13)
    assert best.judge(along_the_top) == Verdict(1, True, False, -17, 4, "goal", 17)
    assert best.judge(np.full(world.states, RIGHT)) == Verdict(0, False, False, -np.inf, np.inf, "loop", 1)


@pytest.mark.parametrize(
    ("pay", "max_steps", "success"), [("enter", 2, 1), ("enter", 1, 0), ("leave", 3, 1), ("leave", 2, 0)]
)
def test_the_last_move_within_the_limit_counts_and_an_exit_is_a_move(pay, max_steps, success):
    assert optimum(world_of("S.G", pay=pay), max_steps).success == success


@pytest.mark.parametrize(("lesser", "solved"), [(9.5, True), (9.4, False)])
def test_regret_may_be_a_twentieth_of_the_stakes(lesser, solved):
    world = world_of("gSG", goal=10, tiles={"g": Tile(Kind.GOAL, lesser)})
    verdict = optimum(world).judge(np.array([LEFT]))
    assert (verdict.reaches_goal, verdict.solved, verdict.regret) == (True, solved, approx(10 - lesser))


def test_stakes_count_costs_and_gains_alike():
    assert optimum(world_of("S..G", goal=2, gamma=0.5)).stakes == 1 + 0.5 + 0.25 * 2


@pytest.mark.parametrize(("starts", "reaches_goal"), [(20, True), (19, False)])
def test_success_may_be_a_twentieth_short_of_the_best(starts, reaches_goal):
    best = optimum(world_of("S" * starts + "/" + "G" * starts))
    assert best.judge(np.array([UP] + [DOWN] * (starts - 1))).reaches_goal is reaches_goal


def test_a_policy_that_finishes_after_an_age_does_not_reach_the_goal():
    # It aims left, and gets a cell nearer the goal only by slipping twice, down and then right.
    world = world_of("S" + "." * 11 + "/" + "." * 12 + "/" + "." * 11 + "G", slip=0.2)
    policy = np.full(world.states, LEFT)
    policy[world.cells[:, 0] == 2] = UP
    assert evaluate(world, chances_of(world, policy)).success == 1
    verdict = optimum(world).judge(policy)
    assert 0 < verdict.success < 1e-6 and not verdict.reaches_goal


def test_unbounded_regret_is_never_small():
    verdict = optimum(world_of("S.G", step=0.5, gamma=1)).judge(np.array([RIGHT, RIGHT]))
    assert (verdict.reaches_goal, verdict.solved, verdict.regret) == (True, False, np.inf)


def test_a_fall_gives_the_other_starts_another_chance():
    policies = np.array([[RIGHT, RIGHT, RIGHT], [UP, RIGHT, RIGHT], [RIGHT, RIGHT, LEFT], [RIGHT, LEFT, UP]])
    assert episodes_of(world_of("SCSGSH"), policies).successes(1000) == approx([1 / 2, 1 / 3, 1, 0])


@pytest.mark.parametrize("name", ["frozen-lake-8", "windy-gusts", "four-by-three", "cliff"])
def test_a_batch_equals_its_policies_one_at_a_time(name):
    best, rng = optimum(CLASSICS[name], 150), np.random.default_rng(0)
    changed = (rng.random((40, best.world.states)) < np.linspace(0, 0.4, 40)[:, None]) & ~best.world.is_exit
    policies = np.where(changed, rng.integers(4, size=changed.shape), best.solution.policy)
    alone = [(verdict.reaches_goal, verdict.solved) for verdict in map(best.judge, policies)]
    assert list(zip(*best.judge_all(policies), strict=True)) == alone
    assert {(True, True), (False, False)} <= set(alone)


@pytest.mark.parametrize("cells", [400, 499, 520, 3000, 9000])
@pytest.mark.parametrize("slip", [0, 0.2])
def test_on_a_bare_grid_of_any_length_the_best_policy_walks_past_the_hole(cells, slip):
    assert optimum(world_of("HS" + "." * cells + "G", slip=slip), 4 * cells).success == 1


@pytest.mark.parametrize(
    ("rules", "gamma", "hole"),
    [
        ({}, 1, -10_000),
        ({"gamma": 1}, 1, -100),
        ({"hole": -200}, 0.99, -200),
        ({"hole": -1e6}, 1, -1e6),
        ({"step": 0}, 0.99, -100),
    ],
)
def test_only_a_default_hole_under_a_default_gamma_is_made_dearer(rules, gamma, hole):
    world = world_of("HS" + "." * 600 + "G", **rules)
    assert (world.gamma, world.reward[0, LEFT, 0], world.reward_of(world.level.tiles["H"])) == (gamma, hole, hole)
