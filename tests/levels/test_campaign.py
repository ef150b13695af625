"""Every bundled stage is a fair one."""

from dataclasses import replace
from functools import cache
from itertools import groupby, product

import pytest

from engine import levels
from engine.campaign.attempt import Attempt
from engine.campaign.challenges import Build, Diagnose, Teach, Tune
from engine.campaign.stage_table import read_stage
from engine.campaign.words import WORDS, words_in
from engine.level.reading import load_level

STAGES = {path.stem: read_stage(load_level(path)) for path in levels.stages()}
ROUNDS = {f"{name} {one.title}".strip(): one for name, stage in STAGES.items() for one in stage.rounds}
# Plain English before they are introduced, or explained where they stand.
EVERYDAY = {"run", "episode", "return", "agent"}


def each_round(wanted=lambda one: True):
    chosen = {name: one for name, one in ROUNDS.items() if wanted(one)}
    return pytest.mark.parametrize("one", chosen.values(), ids=chosen)


@cache
def reseeded(one):
    return replace(one, level=replace(one.level, learner={**one.level.learner, "seed": 10_000}))


@each_round()
def test_the_start_earns_nothing_and_the_solution_everything(one):
    assert (one.play(Attempt()).stars, one.play(one.solution).stars) == (0, 3)


@each_round(lambda one: one.measure.needs_runs)
def test_that_is_no_luck_of_the_seeds(one):
    assert (reseeded(one).play(Attempt()).stars, reseeded(one).play(one.solution).stars) == (0, 3)


@each_round(lambda one: one.challenge(Tune))
def test_turning_every_knob_to_one_end_earns_nothing_and_no_mix_of_ends_wins(one):
    tune = one.challenge(Tune)
    for ends in product(*((values[0], values[-1]) for values in tune.knobs.values())):
        knobs = dict(zip(tune.knobs, ends, strict=True))
        assert one.play(replace(one.solution, knobs=knobs)).stars <= (0 if knobs in tune.ends() else 2), knobs


@each_round(lambda one: one.challenge(Teach))
def test_holding_one_key_does_not_win(one):
    setup = one.setup(Attempt())
    for action in range(setup.world.action_count):
        run = setup.run()
        while run.state.now.episode < one.challenge(Teach).episodes:
            run.drive(action)
        assert one.play(Attempt(moves=(action,) * run.step)).stars == 0


@each_round(lambda one: one.challenge(Build))
def test_every_piece_is_needed(one):
    for cell in one.solution.pieces:
        fewer = {other: piece for other, piece in one.solution.pieces.items() if other != cell}
        assert one.play(replace(one.solution, pieces=fewer)).stars < 3


def test_each_act_ends_in_a_boss_of_several_rounds_and_kinds():
    acts = [list(stages) for _, stages in groupby(STAGES.values(), lambda stage: stage.act)]
    assert len(acts) == len({stage.act for stage in STAGES.values()}) == 6
    assert all(len(act[-1].rounds) > 1 and len(act[-1].kinds) > 1 for act in acts)
    kinds = {kind for stage in STAGES.values() for kind in stage.kinds}
    assert kinds == {"walk", "teach", "predict", "build", "tune", "diagnose"}


def test_every_word_is_introduced_once_and_not_used_before():
    known = []
    for name, one in ROUNDS.items():
        known += one.words
        suspects = one.challenge(Diagnose).suspects if one.challenge(Diagnose) else ()
        texts = [one.briefing, one.task, one.watch, *one.hints, *(text for pair in suspects for text in pair)]
        texts += [one.measure.label, "Q-learning" * ("settings" in one.show)]  # on the bars above and below the board
        assert {word for word, _, _ in words_in(" ".join(texts))} <= {*known, *EVERYDAY}, name
    assert sorted(known) == sorted(WORDS)


@each_round()
def test_a_round_has_hints_that_fit_in_two_lines(one):
    assert one.hints and all(len(hint) <= 140 for hint in one.hints)


@pytest.mark.parametrize("path", levels.stages(), ids=lambda path: path.stem)
def test_a_stage_file_reads_without_warnings(path):
    assert load_level(path).warnings == ()
