"""An unsolved run names its cause, and the advice solves the level when it is followed."""

import pytest

import engine
from benchmarks.advice import ordinary_worlds
from engine import training
from engine.analysis.remedies import find_remedy
from engine.solver.judging import walk
from tests.engine.solver.worlds import Kind, Tile, world_of

TWO_GOALS = world_of("S.1..../" + "......./" * 4 + "......G", goal=100)
SPARSE = world_of("S......./..H...../######.#/......../.#######/.......G", goal=1, hole=-1, step=0)
GAMBLE = world_of("gS...G", goal=1, step=0, gamma=0.9, tiles={"g": Tile(Kind.GOAL, 0.2, reward_sd=20)})


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """The search ends by its own count of moves, however slow the machine is."""
    monkeypatch.setattr(training, "SEARCH_SECONDS", 600)
    engine.compare("first-steps", runs=1)  # has the kernel compiled


CASES = [
    (TWO_GOALS, {}, "lesser-goal", "the nearer goal at 0,2, which pays 1; the one at 5,6 pays 100"),
    (SPARSE, {"agent": "expected-sarsa", "max_steps": 40}, "no-goal-seen", "were cut at the step limit"),
    ("four-by-three", {"episodes": 1, "seed": 5}, "no-goal-seen", "100% ended in a hole"),
    ("cliff", {"agent": "sarsa"}, "safer-route", "safer route while exploring"),
    ("cliff", {"agent": "sarsa:alpha=0.3", "max_steps": 12}, "step-limit", "limit of 12 moves is too short"),
    ("cliff", {"episodes": 5}, "untried-route", "which goes right at 2,"),
    ("cliff", {"agent": "value-iteration", "episodes": 3}, "unsettled", "After 3 sweeps"),
    (GAMBLE, {"alpha": 1, "epsilon": 1, "seed": 1}, "lesser-goal", "which pays 0.2"),
    ("four-by-three", {"alpha": 0.9, "seed": 2}, "noise", "swing with the level's luck"),
    (world_of("S.G", step=0, gamma=1), {"agent": "value-iteration"}, "ties", "every move ties"),
    (world_of("S.G", step=0.5, gamma=1), {}, "paying-loop", "step reward is positive"),
    (world_of("S" + "." * 60 + "G"), {"gamma": 0.5}, "faint-goal", "raise gamma to 0.99"),
]


@pytest.mark.parametrize(("level", "options", "cause", "words"), CASES, ids=[case[2] for case in CASES])
def test_the_cause_is_named_and_the_advice_works(level, options, cause, words):
    run = engine.train(level, **options)
    assert not run.greedy.solved and run.cause.name == cause and words in run.cause.text
    assert engine.train(level, **options | run.advice).greedy.solved
    assert "seed" not in run.advice and ("gamma" in run.advice) == (cause in ("ties", "paying-loop", "faint-goal"))


def test_a_loop_is_blamed_on_a_move_in_the_loop():
    runs = [engine.train("cliff", agent="sarsa", alpha=0.5, seed=seed) for seed in range(40)]
    looping = [run for run in runs if run.greedy.outcome == "loop" and "it takes" in run.cause.text]
    assert looping
    for run in looping:
        cells = walk(run.run.state.world, run.run.state.greedy).cells
        assert any(f" at {row},{column}," in run.cause.text for row, column in cells[-3:])


def test_the_plainest_remedy_is_the_one_offered():
    assert engine.train(TWO_GOALS).advice == {"q0": 100}
    assert engine.train("four-by-three", episodes=1, seed=5).advice.keys() == {"episodes"}


@pytest.mark.parametrize(
    ("grid", "rules", "cause"), [("S.#G", {}, "no-route"), ("HS....G", {"hole": 0, "goal": 1}, "hole-pays")]
)
def test_there_is_no_advice_where_no_setting_can_help(grid, rules, cause):
    run = engine.train(world_of(grid, **rules), episodes=5)
    assert (run.cause.name, run.advice, run.seeks_remedy) == (cause, None, False)


def test_a_solved_run_and_a_prediction_need_no_explaining():
    for run in (engine.train("cliff"), engine.train("random-walk")):
        assert (run.cause, run.advice) == (None, None)


def test_a_search_that_runs_out_of_time_offers_nothing():
    run = engine.train(TWO_GOALS)
    settle = lambda changes: run.request.settings(TWO_GOALS, changes)  # noqa: E731
    assert find_remedy(run.run, run.cause.name, settle, lambda: True) is None


def test_advice_never_clashes_with_an_option_that_was_typed():
    options = {"agent": "sarsa", "n": 1, "policy": "softmax", "temperature": 0.01}
    run = engine.train(TWO_GOALS, **options)
    assert engine.train(TWO_GOALS, **options | run.advice).greedy.solved


def test_on_ordinary_levels_the_advice_solves_what_the_defaults_did_not():
    worlds = [world for _, world in ordinary_worlds(27, seed=2) if world.states < 130]
    runs = [(world, agent, engine.train(world, agent=agent)) for world in worlds for agent in ("q-learning", "sarsa")]
    unsolved = [(world, agent, run) for world, agent, run in runs if not run.greedy.solved]
    assert len(unsolved) >= 8
    for world, agent, run in unsolved:
        assert run.cause.text and engine.train(world, **{"agent": agent} | run.advice).greedy.solved
