from dataclasses import replace
from itertools import product

import pytest

from engine import levels
from engine.campaign.stage_table import read_stage
from engine.level.reading import load_level
from engine.world.building import build_world

each_stage = pytest.mark.parametrize("path", levels.stages(), ids=lambda path: path.stem)


def stars(path, knobs, seed=0):
    file = load_level(path)
    stage, world = read_stage(file), build_world(replace(file.level, learner={**file.level.learner, "seed": seed}))
    experiment = stage.experiment(world, knobs)
    experiment.run()
    return stage.score(experiment).stars


def test_there_are_ten_stages_and_the_first_has_the_quiz():
    assert [path.name[:2] for path in levels.stages()] == [f"{number:02}" for number in range(1, 11)]
    assert [read_stage(load_level(path)).predict for path in levels.stages()] == [True] + [False] * 9


@each_stage
def test_a_stage_fits_a_small_screen(path):
    file = load_level(path)
    stage, rows, columns = read_stage(file), file.level.rows, file.level.columns
    assert (rows <= 5 and columns <= 6) or (rows <= 4 and columns <= 12)
    assert len(stage.briefing) <= 400 and len(stage.watch) <= 76 and len(stage.lesson) <= 200
    assert file.warnings == ()


@each_stage
@pytest.mark.parametrize("seed", [0, 10_000])
def test_the_start_earns_nothing_and_the_solution_everything_on_any_seeds(path, seed):
    assert stars(path, {}, seed) == 0
    assert stars(path, read_stage(load_level(path)).solution, seed) == 3


@pytest.mark.parametrize("number", [3, 4, 5, 7, 8])
def test_a_trade_off_is_not_won_at_the_ends_of_its_knobs(number):
    path = levels.stages()[number - 1]
    knobs = read_stage(load_level(path)).knobs
    for ends in product(*((values[0], values[-1]) for values in knobs.values())):
        assert stars(path, dict(zip(knobs, ends, strict=True))) < 3


@pytest.mark.parametrize("number", [6, 9])
def test_q_learning_cannot_win_a_stage_about_another_rule(number):
    path = levels.stages()[number - 1]
    for alpha in read_stage(load_level(path)).knobs["alpha"]:
        assert stars(path, {"agent": "q-learning", "alpha": alpha}) < 3
