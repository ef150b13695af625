from dataclasses import replace

import pytest

from engine.analysis.history import MOST_UPDATES, history_of
from tests.engine.runs import WORLDS, compiled_run_of, run_of
from tests.engine.solver.worlds import DOWN, RIGHT, world_of

CELL = (0, 1)


def step_and_note(run, moves):
    noted = []
    for _ in range(moves):
        world, predicts = run.state.world, run.state.settings.predicts
        run.advance(1)
        here = [update for update in run.state.updates if world.cell_of(update.state) == CELL]
        noted += [(world, update) for update in here if predicts or update.action == RIGHT]
    return noted


@pytest.mark.parametrize(
    "spec", ["sarsa", "double-q", "td:n=3", "monte-carlo:max-steps=50", "sarsa:lambda=0.5", "q-learning:planning=2"]
)
def test_a_history_has_the_updates_that_stepping_shows(spec):
    run = run_of(WORLDS[3], spec)
    noted = step_and_note(run, 250)
    history = history_of(run.fork(), run.state.world.state_of(CELL), RIGHT)
    assert history.updates == noted != [] and history.complete
    assert history.course[0] == (0, 0) and history.course[-1] == (250, run.state.q[1, 0 if "td" in spec else RIGHT])


def test_a_history_follows_the_cell_through_changes_and_driving():
    run = run_of(WORLDS[3])
    noted = step_and_note(run, 70)
    run.change(settings=replace(run.state.settings, alpha=0.9))
    noted += step_and_note(run, 20)
    run.change(world=world_of("#../SCG"))
    run.drive(DOWN)
    noted += [(run.state.world, update) for update in run.state.updates if (update.state, update.action) == (0, RIGHT)]
    noted += step_and_note(run, 50)
    assert history_of(run.fork(), run.state.world.state_of(CELL), RIGHT).updates == noted


def test_a_long_history_keeps_the_latest_updates_in_an_unbroken_chain():
    run = compiled_run_of(WORLDS[3], "sarsa")
    run.advance(500_000)
    history = history_of(run.fork(), run.state.world.state_of(CELL), RIGHT)
    updates = [update for _, update in history.updates]
    assert len(updates) == MOST_UPDATES and not history.complete
    assert [update.new for update in updates] == [*(update.old for update in updates[1:]), run.state.q[1, RIGHT]]


def test_a_history_ends_at_the_present_and_can_be_cancelled():
    run = run_of(WORLDS[3])
    noted = step_and_note(run, 100)
    run.advance(200)
    run.seek(100)
    assert history_of(run.fork(), run.state.world.state_of(CELL), RIGHT).updates == noted
    cancelled = history_of(run.fork(), run.state.world.state_of(CELL), RIGHT, lambda: True)
    assert (cancelled.updates, cancelled.complete) == ([], False)


def test_a_planners_history_is_its_course():
    run = run_of(world_of("S..G", gamma=0.5), "value-iteration")
    run.advance(3)
    assert history_of(run.fork(), run.state.world.state_of(CELL), RIGHT).course == [(0, 0), (1, -1), (2, 4), (3, 4)]
