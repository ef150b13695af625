import pytest

from engine import levels
from engine.algorithms.registry import AGENTS
from engine.level.reading import load_level, read_level
from engine.run.saved import load_run, save_run
from engine.settings import fit
from engine.world.building import build_world
from tests.tui.game import opening_of
from tui.session.session import Opening, Session, chosen_options

BEFORE = "+++\ngamma = 0.9\n[learner]\nepsilon = 0.2\n+++\nS.G\n"
# Slip changes the default alpha, and the size changes the default step limit.
AFTER = "+++\ngamma = 0.5\nslip = 0.1\n[learner]\nepsilon = 0.3\n+++\nS" + "." * 300 + "G\n"


def edit(session):
    file = read_level(AFTER)
    session.reload(file, build_world(file.level))
    return session.trainer.state.settings


@pytest.mark.parametrize("keep_table", [False, True])
@pytest.mark.parametrize("agent", ["", "sarsa:alpha=0.1:seed=3", "q-learning:gamma=0.7", "value-iteration"])
def test_a_resumed_run_follows_its_level_as_one_that_was_never_saved(agent, keep_table, tmp_path):
    unsaved = Session(opening_of(BEFORE, [agent], keep_table=keep_table))
    unsaved.step()
    save_run(unsaved.trainer.run, tmp_path / "run")
    resumed = Session(Opening(run=load_run(tmp_path / "run"), keep_table=keep_table))
    assert edit(resumed) == edit(unsaved)
    assert resumed.trainer.state.settings.gamma == (0.7 if "gamma" in agent else 0.5)


def test_an_edit_that_the_users_own_choice_overrules_says_so():
    session = Session(opening_of(BEFORE, ["q-learning:gamma=0.7:alpha=0.1"]))
    edit(session)
    assert "keeps its own gamma." in session.notice.text


@pytest.mark.parametrize("name", levels.names())
def test_the_chosen_options_give_the_same_settings(name):
    world = build_world(load_level(name).level)
    assert chosen_options(world, fit(world, {})) == {}
    for typed in [*({"agent": agent} for agent in AGENTS), {"agent": "sarsa", "n": 3}, {"policy": "softmax"}]:
        settings = fit(world, typed)
        assert fit(world, chosen_options(world, settings)) == settings
