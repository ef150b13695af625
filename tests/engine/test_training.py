import numpy as np
import pytest

from engine.errors import InputError
from engine.training import train
from tests.engine.runs import WORLDS, bits, compiled_run_of, run_of, settings_of
from tests.engine.solver.worlds import world_of


@pytest.mark.parametrize("spec", ["sarsa", "monte-carlo", "td:lambda=0.5", "q-learning:planning=3"])
def test_every_update_is_handed_over_once_and_changes_nothing(spec, monkeypatch):
    monkeypatch.setattr("engine.run.learner.GATHERED_UPDATES", 7)
    stepped, shown, handed = run_of(WORLDS[0], spec, episodes=15, max_steps=60), [], []
    while not stepped.is_over:
        stepped.advance(1)
        shown += stepped.state.updates
    training = train(WORLDS[0], stepped.state.settings, on_updates=lambda rows: handed.extend(rows.tolist()))
    assert handed == shown and bits(training.run.state) == bits(stepped.state)


def test_returns_and_lengths_are_undiscounted_and_by_episode():
    world = world_of("S..G", gamma=0.5)
    training = train(world, settings_of(world, "sarsa:episodes=30"))
    assert len(training.lengths) == 30 and training.lengths.sum() == training.steps
    assert training.returns.tolist() == (11 - training.lengths).tolist()


def test_grids_have_nan_for_what_is_not_a_state_or_an_action():
    world = world_of("S.G/#..", wall_moves=False, gamma=0.5)
    training = train(world, compiled_run_of(world, epsilon=1.0).state.settings)
    assert training.values == pytest.approx(np.array([[4, 10, np.nan], [np.nan, 4, 10]]), nan_ok=True)
    assert training.q[0, 0] == pytest.approx([np.nan, 4, np.nan, np.nan], nan_ok=True)
    assert train(world, settings_of(world, "td:episodes=1")).q is None


def test_a_ledger_too_long_to_keep_is_refused():
    with pytest.raises(InputError, match="ask for fewer"):
        train(WORLDS[0], settings_of(WORLDS[0], "sarsa:episodes=1e9"))
