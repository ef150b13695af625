import numpy as np
import pytest

from engine.analysis.history import history_of
from engine.events import DIFFERED, FELL, SLIPPED
from engine.homework.journal import Assignment
from engine.homework.replay import ScriptRun
from engine.homework.script import Script
from engine.run.learner import Breakpoint
from tests.engine.homework.submissions import RIGHT, WRONG
from tests.engine.runs import bits

PATIENCE = 60


def script_of(text, folder, *arguments):
    (folder / "homework.py").write_text(text, encoding="utf-8")
    return Script(Assignment(str(folder / "homework.py"), arguments))


def finished(text, folder, *arguments):
    script = script_of(text, folder, *arguments)
    while not script.has_ended:
        script.read(script.steps, PATIENCE)
    return ScriptRun(script)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("array in a global", "Q"),
        ("dict of arrays in an attribute", "[agent.q_values[s] for s in range(500)]"),
        ("dict of pairs", "[[Q.get((s, a), 0) for a in range(4)] for s in range(9)]"),
        ("updates a move late", "values"),
    ],
)
def test_the_board_ends_on_the_scripts_own_table_and_every_equation_holds(name, table, tmp_path):
    saving = f"\nimport numpy, sys\nnumpy.save(sys.argv[1], {table})"
    run = finished(RIGHT[name].text + saving, tmp_path, str(tmp_path / "q.npy"))
    gathered = []
    run.advance(10**6, stop_at=Breakpoint(gather=gathered.append))
    assert run.is_over
    np.testing.assert_array_equal(run.state.q, run.script.environment.table_from(np.load(tmp_path / "q.npy")))
    updates = np.concatenate(gathered)
    worked = updates[np.isfinite(updates["alpha"])]
    target = worked["rewards"] + worked["discount"] * worked["ahead_value"]
    assert worked["new"] == pytest.approx(worked["old"] + worked["alpha"] * (target - worked["old"]))
    assert len(worked) > 0.95 * run.step


def test_moves_are_told_in_our_directions(tmp_path):
    run = finished(RIGHT["array in a global"].text, tmp_path)
    world, straight = run.state.world, 0
    for _ in range(300):
        run.advance(1)
        moved = run.state.moved
        if not moved.events & SLIPPED and moved.next_state not in (moved.state, world.end):
            assert (
                tuple(world.cells[moved.next_state] - world.cells[moved.state]) == world.actions[moved.action].direction
            )
            straight += 1
    assert straight > 30 and run.state.settings.max_steps == 100


def test_it_stops_on_the_first_wrong_update_and_goes_back_exactly(tmp_path):
    run = finished(WRONG["drawn twice"].text, tmp_path)
    assert run.advance(10**6, stop_at=Breakpoint(DIFFERED)) and run.step == run.script.mistake.step
    (wrong,), there = run.state.updates, bits(run.state)
    assert wrong.new != wrong.by_the_rule
    run.advance(1)
    assert run.state.moved.action == wrong.ahead_action
    run.advance(10**6)
    assert run.state.now.episode == 25 and run.state.now.met & FELL
    run.seek(wrong.step)
    assert bits(run.state) == there
    assert history_of(run.fork(), wrong.state, wrong.action).updates[-1][1].new == wrong.new


def test_the_record_of_an_endless_script_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.homework.script.MOVES_AHEAD", 100)
    monkeypatch.setattr("engine.homework.replay.MOVES_KEPT", 2000)
    script = script_of(RIGHT["array in a local"].text.replace("episodes=25", "episodes=10**9"), tmp_path)
    while not script.stretches:
        script.read(0, PATIENCE)
    run = ScriptRun(script)
    while run.step < 20_000:
        script.read(run.furthest, PATIENCE)
        run.read()
        run.advance(3000)
    assert sum(len(stretch.moves) for stretch in script.stretches) < 13_000
    latest, end = run.step, bits(run.state)
    run.seek(0)
    assert 10_000 < run.step <= latest - 2000
    run.seek(latest)
    assert bits(run.state) == end and history_of(run.fork(), 36, 0).updates
    script.stop()
