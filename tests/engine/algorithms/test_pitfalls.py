"""Faults that other gridworld software has shipped."""

from itertools import pairwise

import numpy as np
import pytest

from engine import levels
from engine.actions import KING_MOVES
from engine.events import SLIPPED, TRUNCATED
from engine.experiment.configurations import configurations_of
from engine.experiment.experiment import Experiment
from engine.level.generators import generate
from engine.level.reading import load_level
from engine.settings import settle
from engine.training import train
from engine.world.building import build_world
from tests.engine.runs import WORLDS, bits, compiled_run_of, drive, run_of, settings_of
from tests.engine.solver.worlds import CLASSICS, RIGHT, UP, world_of

BOOTSTRAPPING = ["q-learning", "sarsa", "expected-sarsa", "double-q", "td", "sarsa:n=3", "sarsa:lambda=0.9"]


def trained(world, spec="q-learning", **options):
    compiled_run_of(world, spec)
    return train(world, settings_of(world, spec, **options))


@pytest.mark.parametrize("spec", ["q-learning", "sarsa"])
def test_one_seed_is_one_run_stepped_in_turbo_and_headless(spec):
    stepped, turbo = (run_of(WORLDS[0], spec, episodes=30, seed=7) for _ in range(2))
    while not stepped.is_over:
        stepped.advance(1)
    turbo.advance(10**9, turbo.budget)
    assert bits(stepped.state) == bits(turbo.state) == bits(trained(WORLDS[0], spec, episodes=30, seed=7).run.state)


@pytest.mark.parametrize("spec", [*BOOTSTRAPPING, "monte-carlo", "q-learning:planning=2"])
def test_a_terminal_update_equals_its_reward(spec):
    run = run_of(world_of("SG"), spec, alpha=1.0, q0=77.0)
    for _ in range(3):
        assert {update.new for update in drive(run, RIGHT).state.updates} == {10}


@pytest.mark.parametrize("spec", BOOTSTRAPPING)
def test_a_step_limit_is_not_an_ending(spec):
    run = drive(run_of(world_of("S.G", gamma=0.5), spec, q0=8.0, max_steps=1), RIGHT)
    assert run.state.updates[0].target == -1 + 0.5 * 8
    assert run.state.moved.events & TRUNCATED and (run.state.now.episode, run.state.now.state) == (1, 0)


def test_equal_values_do_not_favour_the_first_action():
    run = run_of(world_of("S#G", step=0), "q-learning:policy=greedy")
    run.advance(4000)
    assert run.state.tables["updates"][0].tolist() == pytest.approx([1000] * 4, abs=100)


@pytest.mark.parametrize("spec", ["sarsa", "sarsa:lambda=0.5"])
def test_sarsa_takes_the_action_that_it_updated_with(spec):
    run, updates = run_of(WORLDS[0], spec, epsilon=0.5), []
    for _ in range(300):
        run.advance(1)
        updates.append(run.state.updates[0])
    pairs = [(one, other) for one, other in pairwise(updates) if not one.ended]
    assert len(pairs) > 200
    assert all((one.ahead_state, one.ahead_action) == (other.state, other.action) for one, other in pairs)


@pytest.mark.parametrize("grid", ["SG", "S......G"])
def test_epsilon_decays_once_an_episode_down_to_its_floor(grid):
    run = run_of(world_of(grid), "sarsa:epsilon=0.8:epsilon-decay=0.5:epsilon-min=0.15")
    epsilons = []
    for episode in range(1, 5):
        run.advance(10**6, episode)
        epsilons.append(run.state.now.epsilon)
    assert epsilons == [0.4, 0.2, 0.15, 0.15]


# Three keep settings that are meant to fall short, and a prediction has no policy to judge.
UNJUDGED = ("open-20", "blocking-maze", "hairpin", "random-walk", "long-walk")


@pytest.mark.parametrize("name", [name for name in levels.names() if name not in UNJUDGED])
def test_a_bundled_levels_own_settings_reach_its_goal(name):
    world = build_world(load_level(name).level)
    experiment = Experiment(configurations_of(world, {}, [{}]), 40)
    experiment.run()
    assert experiment.results[0].reaches_goal >= 0.9 or world.level.endless


def test_a_slip_reports_the_intended_move_and_the_real_one():
    world = world_of("...G/.S..", slip=1)
    moved = drive(run_of(world), UP).state.moved
    assert moved.action == UP and moved.events & SLIPPED
    assert world.cell_of(moved.next_state) == (1, 1 + world.headings[UP][moved.outcome].direction[1]) != (1, 1)


def test_a_policy_on_ice_is_judged_by_its_success():
    lake = CLASSICS["frozen-lake"]
    verdict = train(lake, settings_of(lake, "value-iteration")).greedy
    assert verdict.solved and verdict.success == pytest.approx(0.8235, abs=1e-4) and verdict.outcome is None


def test_following_the_arrows_of_a_lopsided_map_reaches_the_goal():
    q, cell = trained(world_of("G#...../.#.###./...#S..")).q, (2, 4)
    for _ in range(14):
        cell = tuple(np.add(cell, KING_MOVES[np.argmax(q[cell])].direction))
    assert cell == (0, 0)


def serpentine(side):
    bends = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    text = "/".join(bends[row // 2 % 2] if row % 2 else "." * side for row in range(side - 1 + side % 2))
    last_row_runs_left = (side - 1) // 2 % 2
    goal = len(text) - side if last_row_runs_left else len(text) - 1
    return world_of(f"S{text[1:goal]}G{text[goal + 1 :]}")


@pytest.mark.parametrize("side", [5, 12, 30, 100])
@pytest.mark.parametrize("build", [serpentine, lambda side: build_world(generate("maze", side, side, 1))])
def test_default_q_learning_solves_bare_mazes(build, side):
    world = world_of("/".join(build(side).level.grid))
    compiled_run_of(world)
    verdict = train(world, settle(world)).greedy
    assert (verdict.outcome, verdict.moves) == ("goal", world.shortest_path)
