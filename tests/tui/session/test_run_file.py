from dataclasses import replace

import pytest

from engine.algorithms.registry import STUDENT
from engine.level.reading import load_level
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.settings import fit
from engine.world.building import build_world
from tests.tui.keeping import episodes_in, saved, trained
from tui.session.run_file import ProgressAtRiskError, RunFile, RunSummary


def faster(run):
    run.change(settings=replace(run.state.settings, alpha=0.9))


def in_the_past(act):
    def change(run):
        run.seek(run.step - 5)
        act(run)

    return change


@pytest.mark.parametrize("act", [faster, lambda run: run.drive(0), lambda run: run.seek(3)])
def test_going_on_or_rewinding_loses_nothing(act, tmp_path):
    file = RunFile(saved(tmp_path / "a", 3))
    act(run := file.read())
    run.advance(10)
    file.write(run)
    assert RunFile(file.path).read().step == run.step


@pytest.mark.parametrize("act", [in_the_past(faster), in_the_past(lambda run: run.drive(0))])
def test_a_branch_in_the_past_loses_the_future_however_far_it_goes(act, tmp_path):
    file = RunFile(saved(tmp_path / "a", 3))
    act(run := file.read())
    run.advance(1000)
    with pytest.raises(ProgressAtRiskError):
        file.write(run)
    assert episodes_in(file.path) == 3


@pytest.mark.parametrize(
    ("episodes", "options"), [(2, {}), (9, {"seed": 1}), (9, {"agent": "sarsa"}), (9, {"level": "windy"})]
)
def test_a_shorter_or_another_run_does_not_replace_it(episodes, options, tmp_path):
    file = RunFile(saved(tmp_path / "a", 3))
    with pytest.raises(ProgressAtRiskError):
        file.write(trained(episodes, **options))
    assert file.contents == "Q-learning on Cliff walking, 3 episodes"


def test_the_same_run_taken_further_does_and_so_does_any_run_over_an_empty_one(tmp_path):
    for file in RunFile(saved(tmp_path / "a", 3)), RunFile(saved(tmp_path / "b", 0, seed=1)):
        file.write(trained(4))
        assert episodes_in(file.path) == 4


def test_leave_to_replace_does_not_cover_a_later_save(tmp_path):
    file = RunFile(saved(tmp_path / "a", 3, seed=1))
    assert file.has_progress()
    file.allow_replacing()
    saved(file.path, 5, seed=2)
    with pytest.raises(ProgressAtRiskError):
        file.write(trained(9))


def test_a_students_run_includes_only_its_own_past(tmp_path):
    world, rule = build_world(load_level("cliff").level), StudentRule(lambda: lambda *_: 0.0)
    first, second = (Run(world, fit(world, {"agent": STUDENT.agent}), student=rule) for _ in range(2))
    file = RunFile(tmp_path / "a", rule)
    for _ in range(2):
        first.advance(5)
        file.write(first.fork())
    second.advance(20)
    with pytest.raises(ProgressAtRiskError):
        file.write(second)
    without_the_rule = RunFile(file.path)
    with pytest.raises(ProgressAtRiskError):
        without_the_rule.write(trained(1))
    assert "cannot be opened here" in without_the_rule.contents


def test_a_rewound_run_is_described_by_its_furthest_point():
    run = trained(3)
    run.seek(1)
    assert RunSummary.of(run).length == "3 episodes"
    assert RunSummary.of(trained(3, agent="value-iteration")).length == "3 sweeps"
