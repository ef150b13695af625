"""Each goal stops on the move that stepping, and looking for oneself, would stop on."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from engine import solver
from engine.analysis.breakpoints import CONDITIONS, Until, why_never
from engine.analysis.reference import optimum_of
from engine.events import EXPLORED
from tests.engine.runs import bits, compiled_run_of, interpreted, run_of
from tests.engine.solver.worlds import Kind, Tile, world_of

DRY = world_of("S.../.C.H/...G", gamma=0.9)
ICE = world_of("S../H.G", slip=0.1, gamma=0.9)
PUZZLES = {
    "take": world_of("S$K", endless=True),
    "warp": world_of("SO./..G", tiles={"O": Tile(Kind.PORTAL, to="S")}),
    "catch": world_of("S../.MG"),
    "serve": world_of("TST", tiles={"T": Tile(Kind.STAND)}),
}
USUAL = [name for name in CONDITIONS if name not in PUZZLES]
CELL = (0, 2)
best_of = cache(solver.solve)


def verdict(state):
    return optimum_of(state.world, state.settings).judge(state.greedy)


def came_about(name, before, state):
    arrows_changed = (before.greedy != state.greedy).any()
    match name:
        case "reward":
            return state.moved.reward > 0
        case "fall":
            return state.moved.reward == -100
        case "take" | "serve":
            return (
                state.world.layer_of[state.moved.state] != np.append(state.world.layer_of, -1)[state.moved.next_state]
            )
        case "warp":
            return state.world.landing_of(*state.moved[:3]) == (0, 1)
        case "catch":
            return state.moved.reward == -100
        case "explore":
            return state.moved.events & EXPLORED
        case "flip":
            return arrows_changed
        case "cell":
            return any(state.world.cell_of(update.state) == CELL for update in state.updates)
        case "solved":
            return arrows_changed and verdict(state).solved
    return arrows_changed and verdict(state).value == pytest.approx(best_of(state.world, 0.9).start_value)


def step_until(run, name):
    for _ in range(3000):
        before = run.state.copy()
        run.advance(1)
        if came_about(name, before, run.state):
            return
    pytest.fail(f"{name} never came about")


def search(run, name):
    until = Until(CONDITIONS[name], CELL)
    assert any(until.advance(run, 500) for _ in range(1000))


@pytest.mark.parametrize("speed", [interpreted, nullcontext])
@pytest.mark.parametrize(
    ("world", "spec", "name"),
    [
        *(
            (*run, name)
            for run in [(DRY, "q-learning"), (ICE, "q-learning"), (DRY, "sarsa:lambda=0.3")]
            for name in USUAL
        ),
        *((world, "q-learning", name) for name, world in PUZZLES.items()),
    ],
)
def test_it_stops_on_the_very_move(world, spec, name, speed):
    with speed():
        searched, stepped = (compiled_run_of(world, spec, epsilon=0.2) for _ in range(2))
        for _ in range(1 if CONDITIONS[name].holds else 4):
            search(searched, name)
            step_until(stepped, name)
            assert bits(searched.state) == bits(stepped.state)


def test_an_arrow_that_flips_back_within_the_move_has_not_flipped():
    searched, stepped = (run_of(ICE, "q-learning:planning=10") for _ in range(2))
    for _ in range(20):
        search(searched, "flip")
        step_until(stepped, "flip")
        assert searched.step == stepped.step


@pytest.mark.parametrize("name", ["flip", "solved", "optimal"])
def test_it_stops_on_the_very_sweep(name):
    searched, stepped = (run_of(DRY, "value-iteration") for _ in range(2))
    search(searched, name)
    step_until(stepped, name)
    assert searched.step == stepped.step


def test_it_finds_the_cell_again_on_a_level_that_changes_on_the_way():
    run = run_of(DRY)
    run.advance(1)
    run.change(world=world_of("S#.../....G", gamma=0.9))
    run.seek(0)
    search(run, "cell")
    assert run.step > 1 and run.state.world.cell_of(run.state.updates[0].state) == CELL


def test_a_best_action_that_loops_for_free_is_not_optimal():
    state = run_of(world_of("S.G", step=0, gamma=1)).state
    until = Until(CONDITIONS["optimal"])
    assert not until.is_met(state)
    assert until.is_met(replace(state, tables={"q": state.tables["q"] + (0, 1, 0, 0)}))


@pytest.mark.parametrize(
    ("name", "spec", "cell", "reason"),
    [
        ("cell", "sarsa", None, "Choose a cell"),
        ("cell", "sarsa", (0, 2), "Choose a cell"),
        ("cell", "sarsa", (5, 5), "Choose a cell"),
        ("solved", "td", None, "fixed policy"),
        ("reward", "value-iteration", None, "makes no moves"),
        ("explore", "sarsa:policy=greedy", None, "never explores"),
        ("fall", "sarsa", None, "no such thing as a fall"),
    ],
)
def test_a_goal_that_cannot_come_about_says_why(name, spec, cell, reason):
    assert reason in why_never(CONDITIONS[name], run_of(world_of("S.G"), spec).state, cell)


def test_a_goal_that_can_come_about_is_not_refused():
    for name, condition in CONDITIONS.items():
        assert why_never(condition, run_of(PUZZLES.get(name, DRY)).state, CELL) is None
        assert condition.is_about(DRY.level) == (name in USUAL)
