import json
import shlex
from dataclasses import replace

import pytest

from engine.errors import InputError
from engine.level.reading import Overrides, load_level
from engine.run.student import StudentRule
from tests.tui.game import opening_of
from tui.cli.commands import compare
from tui.reports.results import full_name
from tui.screens.experiment.plan import command_for, level_words, plan_for
from tui.screens.experiment.setup import PlanFields
from tui.session.session import Opening, Session


def planned(level="cliff", *agents):
    return plan_for(Session(opening_of(level, agents or [""])))


def names(plan):
    return [full_name(configuration) for configuration in plan.experiment().configurations]


@pytest.mark.parametrize(
    ("level", "agents", "expected"),
    [
        ("cliff", ["q-learning"], ["Q-learning", "SARSA"]),
        ("cliff", ["sarsa:n=4"], ["4-step SARSA", "Q-learning"]),
        ("cliff", ["sarsa", "sarsa:alpha=0.1"], ["SARSA", "SARSA α 0.1"]),
        ("cliff", ["sarsa", "sarsa"], ["SARSA", "Q-learning"]),
        ("cliff", ["policy-iteration", "double-q"], ["Double Q-learning", "Q-learning"]),
        ("random-walk", [""], ["TD prediction", "Monte Carlo prediction"]),
        ("random-walk", ["monte-carlo:follow=random"], ["Monte Carlo prediction", "TD prediction"]),
    ],
)
def test_who_takes_part(level, agents, expected):
    assert names(planned(level, *agents)[0]) == expected


def test_the_rival_has_the_settings_that_are_in_force_now():
    session = Session(opening_of("cliff", ["q-learning:seed=7:episodes=40"]))
    session.step()
    session.retune({**session.trainer.typed, "epsilon": 0.3})
    ours, rival = plan_for(session)[0].experiment().configurations
    assert ours.settings == session.trainer.state.settings
    assert rival.settings == replace(ours.settings, agent="sarsa")


def test_a_planner_and_a_rule_of_your_own_give_way_to_the_pair():
    plan, note = planned("cliff", "value-iteration")
    assert (names(plan), plan.episodes) == (["Q-learning", "SARSA"], 500)
    assert "Value iteration cannot take part" in note
    student = StudentRule(lambda: lambda *_: 0.0, None)
    plan, note = plan_for(Session(Opening(load_level("cliff"), options={"agent": "student"}, student=student)))
    assert names(plan) == ["Q-learning", "SARSA"]
    assert "Your own rule cannot take part" in note


def test_larger_work_gets_fewer_seeds_and_a_huge_budget_is_cut_openly():
    assert planned()[0].runs == 1000
    assert planned("open-20")[0].runs == 100
    plan, note = planned("cliff", "sarsa:episodes=1000000000")
    assert (plan.runs, plan.episodes) == (10, 1_000_000)
    assert "1,000,000 episodes" in note


def test_a_sweep_changes_nothing_but_what_is_swept():
    plan, _ = planned("S..\n..G\n")
    assert {one.settings.alpha for one in replace(plan, sweep="slip=0,0.2").experiment().configurations} == {0.5}
    plan, _ = planned("+++\n[learner]\nplanning = 5\n+++\nS.G\n")
    assert names(replace(plan, sweep="n=1,4")) == ["Dyna-Q planning 5", "SARSA n 1", "SARSA n 4"]


@pytest.mark.parametrize(
    ("agents", "sweep"),
    [
        (["sarsa:alpha=0.1234567890123456:seed=3", "q-learning:epsilon-decay=0.9"], ""),
        (["q-learning:alpha=0.1:q0=-5"], "alpha=0.2,1/n"),
        (["td"], "slip=0,0.1"),
    ],
)
def test_the_command_gives_the_same_numbers(agents, sweep, tmp_path, capsys):
    (path := tmp_path / "it's mine.txt").write_text("S.*\n..G\n")
    file = load_level(path, Overrides(sets=("step=-2",), tiles=("*=hole",)))
    plan, _ = plan_for(Session(replace(opening_of("cliff", agents), file=file)))
    plan = replace(plan, runs=3, episodes=8, sweep=sweep)
    (experiment := plan.experiment()).run()
    program, name, *words = shlex.split(command_for(plan, level_words(file, file.level)))
    assert (program, name) == ("gridtui", "compare")
    compare.main([*words, "--json"], standalone_mode=False)
    printed = json.loads(capsys.readouterr().out)["results"]
    assert [one["mean_return"] for one in printed] == [one.mean_return.tolist() for one in experiment.results]


def test_only_a_level_that_a_file_holds_has_a_command():
    file = load_level("windy")
    assert level_words(file, file.level) == level_words(None, file.level) == ["windy"]
    assert level_words(file, replace(file.level, slip=0.1)) is None


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"runs": "0"}, "runs must be a whole number"),
        ({"episodes": "2000000"}, "up to 1,000,000 episodes"),
        ({"agent 1": "none", "agent 2": "none"}, "at least one"),
        ({"agent 3": "sarsa"}, "two agents are the same"),
        ({"agent 3": "sarsa:alpha=0.1", "sweep": "alpha=0.5,1"}, "the same but for what is swept"),
        ({"sweep": "alpha"}, "name=value,value"),
        ({"sweep": "slop=1"}, "slip"),
    ],
)
def test_a_form_that_cannot_run_says_why(edits, complaint):
    with pytest.raises(InputError, match=complaint):
        PlanFields(planned()[0]).plan(edits).experiment()


@pytest.mark.parametrize("level", ["cliff", "random-walk", "frozen-lake"])
def test_every_preset_sweep_that_is_offered_can_run(level):
    draft = PlanFields(planned(level)[0])
    none, *presets = draft.fields({})[-1].choices
    assert len(draft.plan({"sweep": none}).experiment().configurations) == 2
    assert all(len(draft.plan({"sweep": sweep}).experiment().configurations) >= 6 for sweep in presets)
    assert ("epsilon" in " ".join(presets)) == (level != "random-walk")
