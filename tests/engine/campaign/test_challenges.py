"""Each kind of challenge on a level small enough to score by hand, and rounds of them."""

import json
import math
import re
import shutil
from pathlib import Path

import pytest

from engine import levels, solver
from engine.campaign.arenas import arena
from engine.campaign.attempt import Attempt
from engine.campaign.checking import check_stage
from engine.campaign.progress import Progress
from engine.campaign.stage_table import read_stage
from engine.errors import InputError
from engine.level.reading import read_level
from engine.world.building import build_world
from tui.cli import main

UP, RIGHT, DOWN, LEFT = range(4)
HEAD = """+++
gamma = 1
[tiles]
W = { name = "well" }
[learner]
alpha = 1
policy = "greedy"
q0 = 10
episodes = 60
[stage]
briefing = "Go."
lesson = "Gone."
runs = 4
"""
BUILD = 'pieces = { "#" = 1 }\nask = { visit = "W" }\nmeasure = "obeys"\nstars = [0.2, 0.5, 1]\n'
BUILD += 'solution = { pieces = { "#" = [[1, 1]] } }'
ROUTE = 'measure = "route"\nstars = [0.3, 0.6, 1]\nsolution = { route = ">>" }'
WALK = 'drive = 2\nmeasure = "your-return"\nstars = [5, 7, 9]\nsolution = { drive = "right >" }'
RULE = 'knobs = { tiles.W.reward = [-1, 0, 1], step = [-1, -3] }\nmeasure = "late-return"\nstars = [6, 7, 9]\n'
RULE += "solution = { tiles.W.reward = -1, step = -1 }"
SUMS = 'measure = "streak"\nstars = [1, 2, 3]\nsolution = { answers = [9, 10, 8] }'
CAUSE = 'suspects = [{ cause = "A", reply = "No." }, { cause = "B", reply = "Yes." }]\nmeasure = "diagnosis"\n'
CAUSE += "solution = { cause = 2 }"


def text_of(keys, grid=".W.\nS.G"):
    return f"{HEAD}{keys}\n+++\n{grid}\n"


def round_of(keys, **more):
    return read_stage(read_level(text_of(keys, **more))).rounds[0]


def test_a_wall_sends_the_learner_by_the_well_unless_it_shuts_the_goal_off():
    one = round_of(BUILD)
    assert [one.play(Attempt(pieces=pieces)) for pieces in ({}, {(1, 1): "#"})] == [(0, 0), (1, 3)]
    assert round_of(BUILD, grid=".W#\nS.G").play(Attempt(pieces={(1, 1): "#"})) == (0, 0)


@pytest.mark.parametrize(
    ("pieces", "message"),
    [({(1, 0): "#"}, "plain floor"), ({(5, 0): "#"}, "plain floor"), ({(0, 0): "#", (1, 1): "#"}, "only 1 piece")],
)
def test_only_the_pieces_given_go_down_and_only_on_floor(pieces, message):
    with pytest.raises(InputError, match=message):
        round_of(BUILD).setup(Attempt(pieces=pieces))


def test_a_coin_can_be_placed_on_a_level_that_has_none():
    one = round_of(BUILD.replace('"#"', '"$"').replace("[[1, 1]]", "[[0, 0]]"), grid=".W.\nS#G")
    assert solver.solve(one.setup(one.solution).world).start_value == 5 - 1 - 1 + 10


def test_a_route_scores_its_overlap_and_a_wrong_guess_costs_a_star():
    one = round_of(ROUTE)
    assert one.play(Attempt(route=(UP, RIGHT, DOWN, RIGHT))) == (2 / 4, 1)
    assert [one.play(Attempt(route=(RIGHT, RIGHT), misses=misses)).stars for misses in range(4)] == [3, 2, 1, 1]


def test_a_walk_scores_its_best_episode():
    one = round_of(WALK)
    assert one.play(Attempt(moves=(UP, RIGHT, RIGHT, DOWN, LEFT, RIGHT, RIGHT))) == (8, 2)
    assert math.isnan(one.play(Attempt(moves=(RIGHT,))).value)


def test_the_agent_goes_on_from_what_it_was_taught_and_half_an_episode_teaches_nothing():
    keys = 'set.learner = { q0 = -5, episodes = 1 }\ndrive = 2\nmeasure = "length"\nstars = [4, 3, 2]\n'
    one = round_of(keys + 'solution = { drive = ">> >>" }')
    assert one.play(one.solution) == (2, 3)
    assert one.play(Attempt()).value > 2
    assert one.play(Attempt(moves=(RIGHT,))).value == one.play(Attempt()).value


def test_rules_of_the_level_are_knobs():
    one = round_of(RULE)
    assert [one.play(Attempt(knobs)).value for knobs in ({}, {"step": -3})] == [9, 7]
    assert one.setup(Attempt({"tiles.W.reward": 1})).level.tiles["W"].reward == 1


def test_a_streak_is_the_longest_run_of_right_answers():
    one = round_of("set = { wall_moves = false, learner.alpha = 0.5, learner.q0 = 0 }\n" + SUMS, grid="SG")
    assert one.play(Attempt(answers=(5, 7.5, 0, 9.375))) == (2, 2)
    assert one.play(Attempt(answers=(math.nan, 7.5, 8.75, 9.375))) == (3, 3)


def test_a_diagnosis_is_worth_a_star_less_for_each_wrong_one():
    one = round_of(CAUSE)
    attempts = Attempt(), Attempt(cause=0), Attempt(cause=1), Attempt(cause=1, misses=1)
    assert [one.play(attempt).stars for attempt in attempts] == [0, 0, 3, 2]


def test_success_is_the_exact_chance_within_the_step_limit():
    keys = 'set = { slip = 0.5, slip_to = "stay", wall_moves = false, learner.max_steps = 2 }\nknobs.alpha = [0.5, 1]\n'
    one = round_of(keys + 'measure = "success"\nstars = [0.5, 0.6, 0.7]\nsolution.alpha = 1', grid="SG")
    assert one.play(Attempt()).value == pytest.approx(0.75)


def test_a_round_takes_from_its_stage_whatever_it_leaves_out():
    keys = f'{ROUTE}\n[stage.rounds.A]\n[stage.rounds."B b"]\nbriefing = "Again."\nset = {{ step = -2 }}'
    first, second = read_stage(read_level(text_of(keys))).rounds
    assert (first.title, first.briefing, first.level.step) == ("A", "Go.", -1)
    assert (second.title, second.briefing, second.level.step, second.stars) == ("B b", "Again.", -2, first.stars)


@pytest.mark.parametrize(
    ("keys", "line", "message"),
    [
        ('measure = "return"', 10, "no knobs, pieces, drive or suspects"),
        (BUILD.replace('"#" = 1', '"%" = 1'), 14, "unknown tile %"),
        (BUILD.replace('"#" = 1', '"#" = 0'), 14, "write pieces like this"),
        (BUILD.replace("visit", "vist"), 15, "did you mean visit?"),
        (BUILD.replace('ask = { visit = "W" }', ""), 16, "obeys needs a line"),
        (BUILD.replace("[[1, 1]]", "[1, 1]"), 18, "row and column"),
        (BUILD.replace("[[1, 1]]", "[[1, 2]]"), 18, "1,2 is not"),
        (ROUTE.replace(">>", ">"), 16, "where an episode ends"),
        (ROUTE.replace(">>", ">>>"), 16, "where an episode ends"),
        (ROUTE.replace(">>", ">x"), 16, "is not a move"),
        (ROUTE.replace("route =", "rout ="), 16, "did you mean route?"),
        (WALK.replace("right >", ">> >> >>"), 17, "at most 2 episodes"),
        (WALK + '\ncues = { wno = "Hm." }', 18, "unknown cue wno"),
        (WALK + '\nwords = ["rewad"]', 18, "did you mean reward?"),
        (WALK + '\nshow = ["arows"]', 18, "did you mean arrows?"),
        (WALK + "\nhints = [1]", 18, "write hints like this"),
        (WALK + '\nset.learner.agent = "td"', 14, "cannot be taught"),
        (WALK + "\nset.learner.steps = 50", 10, "in place of steps"),
        (RULE.replace("[-1, -3]", "[-2, -3]"), 14, "step starts at -1"),
        (RULE.replace("tiles.W", "tiles.X"), 14, "no tile X"),
        (SUMS.replace("[9, 10, 8]", '["9"]'), 16, "answers in order"),
        (CAUSE.replace("cause = 2", "cause = 3"), 16, "cause = 1 to 2"),
        (CAUSE.replace('reply = "No."', "why = 1"), 14, "write suspects like this"),
        (f"{ROUTE}\n[stage.rounds.A]\nset = {{ slip = 2 }}", 18, "slip must be"),
        (f'{ROUTE}\n[stage.rounds.A]\n[stage.rounds.B]\nact = "I"', 19, "unknown round key act"),
        (f"{ROUTE}\nrounds = {{ A = 1 }}", 17, "write rounds like this"),
    ],
)
def test_a_fault_is_located(keys, line, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        round_of(keys)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("keys", "warned"),
    [(BUILD, []), (BUILD.replace("[[1, 1]]", "[[0, 0]]"), ["cannot be won"]), (RULE, ["is won as it starts"])],
)
def test_check_reports_an_unfair_stage(keys, warned, tmp_path, capsys):
    (path := tmp_path / "stage.txt").write_text(text_of(keys), encoding="utf-8")
    assert main(["check", str(path), "--json"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert [words for words in ("cannot be won", "is won as it starts") if words in str(told["warnings"])] == warned
    [check] = check_stage(read_stage(read_level(text_of(keys))))
    assert told["rounds"][0]["solution"] == {"score": check.solution.value, "stars": check.solution.stars}
    assert main(["check", str(path)]) == 0
    assert "with its solution" in " ".join(capsys.readouterr().out.split())


def test_the_stars_of_the_first_campaign_are_kept(tmp_path):
    shutil.copy(Path(__file__).with_name("fixtures") / "progress-1.json", tmp_path / "progress.json")
    progress = Progress.load(tmp_path)
    earned = {path.stem: stars for path in levels.stages() if (stars := progress.stars(path.stem))}
    assert earned == {"07-one-update": 3, "17-cliff": 1}
    progress.record("17-cliff", 0)
    assert Progress.load(tmp_path).stars("17-cliff") == 1


def test_every_stage_of_the_first_campaign_has_an_heir():
    first = "one-update value-spreads discount explore ice cliff decay n-steps casino planning"
    names = [path.stem.partition("-")[2] for path in levels.stages()]
    assert set(first.split()) <= set(names) and len(set(names)) == len(names)


def test_arenas_differ_and_their_best_flag_is_some_way_off():
    arenas = [arena(seed) for seed in range(20)]
    assert len({level.grid for level in arenas}) == 20 and arena(3) == arenas[3]
    for world in map(build_world, arenas):
        best = solver.walk(world, solver.solve(world).policy)
        assert best.outcome == "goal" and best.moves >= 5 and world.reachable.all()
