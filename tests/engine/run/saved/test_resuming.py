from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.errors import InputError
from engine.level.reading import read_level
from engine.run.saved import is_saved_run, load_run, save_run
from engine.world.building import build_world
from tests.engine.runs import AGENTS, WORLDS, bits, drive, run_of
from tests.engine.solver.worlds import DOWN, LEFT, RIGHT, UP, world_of

VERSION_1 = Path(__file__).with_name("version-1.gridrun")


@pytest.fixture
def resume(tmp_path):
    def save_and_load(run):
        save_run(run, tmp_path / "run.gridrun")
        return load_run(tmp_path / "run.gridrun", waits=False)

    return save_and_load


@pytest.mark.parametrize("spec", [*AGENTS, "value-iteration", "policy-iteration"])
def test_a_run_resumes_to_the_same_bits_and_can_be_rewound(resume, spec):
    run = run_of(WORLDS[0], spec)
    run.advance(75)
    resumed = resume(run)
    for step in (75, 130, 74, 33, 0):
        run.seek(step)
        resumed.seek(step)
        assert bits(resumed.state) == bits(run.state)


def test_a_run_saved_in_the_past_keeps_its_future_and_its_ghosts(resume):
    run = run_of(WORLDS[3])
    run.advance(300)
    run.seek(200)
    drive(run, UP).advance(50)
    future = run.state.copy()
    run.seek(100)
    run.budget = 1234
    resumed = resume(run)
    assert (resumed.step, resumed.furthest, resumed.budget) == (100, 251, 1234)
    assert np.array_equal(resumed.ghost, run.ghost)
    ahead = resumed.fork()
    ahead.seek(251)
    assert bits(ahead.state) == bits(future)
    assert np.array_equal(drive(resumed, UP).ghost, future.curve)


def test_a_run_with_a_trace_on_every_action_resumes(resume):
    run = drive(run_of(world_of("S#G", gamma=1), "sarsa:lambda=1"), UP, RIGHT, DOWN, LEFT)
    run.change(settings=replace(run.state.settings, max_steps=4))
    assert run.state.now.kept == 4 and bits(resume(run).state) == bits(run.state)


def test_another_tools_level_keeps_its_format_and_rules(resume):
    world = build_world(read_level("SFF\nFHG\n").level)
    resumed = resume(run_of(world)).state.world
    assert resumed.level.format == "frozenlake" and np.array_equal(resumed.chance, world.chance)


def test_saving_replaces_a_saved_run_and_nothing_else(tmp_path):
    run, level = run_of(WORLDS[3]), tmp_path / "level.txt"
    level.write_text("S.G")
    with pytest.raises(InputError, match="left as it is"):
        save_run(run, level)
    assert level.read_text() == "S.G" and not is_saved_run(level)
    for _ in range(2):
        save_run(drive(run, UP), tmp_path / "run")
    assert load_run(tmp_path / "run").step == 2


def test_a_missing_file_is_explained(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load_run(tmp_path / "gone.gridrun")


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_of_each_released_version_opens_whole(version):
    """SARSA on `S..G` at gamma 0.5, driven right three times, with alpha changed from 0.5 to 0.25 before the last.

    It then made 37 moves of its own. Never write these files again: they stand for those that people have.
    """
    run = load_run(VERSION_1.with_name(f"version-{version}.gridrun"))
    assert (run.step, run.steers, run.state.world.level.grid) == (40, {0: RIGHT, 1: RIGHT, 2: RIGHT}, ("S..G",))
    assert [(change.step, change.settings.alpha) for change in run.changes] == [(2, 0.25)]
    assert run.state.curve.lengths.tolist() == [3, 27, 9]
    assert run.state.q[:, RIGHT].tolist() == [-0.978271484375, 0.0625, 5.78125]
    stored = bits(run.state)
    run.seek(3)
    assert run.state.q[:, RIGHT].tolist() == [-0.5, -0.5, 2.5]
    run.advance(37)
    assert bits(run.state) == stored


def test_a_version_1_run_on_a_long_level_keeps_its_discount_and_its_holes(resume):
    """Q-learning for 200 moves on a hole, a start, 600 floors and a goal. Never write this file again either."""
    first = load_run(VERSION_1.with_name("version-1-long.gridrun"))
    for run in (first, resume(first)):
        stored = bits(run.state)
        assert (run.state.world.gamma, run.state.settings.gamma, run.state.q[0, LEFT]) == (0.99, 0.99, -50)
        run.seek(0)
        run.advance(200)
        assert bits(run.state) == stored


def test_a_file_of_version_3_opens_whole():
    """Q-learning with blocks:2 on `S..G` at gamma 0.5 and a budget of 100 moves, driven right three times.

    After 64 moves it became prioritized sweeping with a bonus, for 16 more. Never write this file again.
    """
    run = load_run(VERSION_1.with_name("version-3.gridrun"))
    stored = bits(run.state)
    assert run.progress == (80, 100) and run.state.tables["tries"].sum() == 16 and len(run.state.queued()[0])
    run.seek(3)
    assert run.state.q[:, RIGHT].tolist() == [-0.75, -0.75, 5]
    run.advance(77)
    assert bits(run.state) == stored


def test_an_older_file_has_a_budget_in_episodes():
    run = load_run(VERSION_1.with_name("version-2.gridrun"))
    run.advance(10**6, run.budget)
    assert run.progress == (500, 500)
