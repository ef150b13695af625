import asyncio

import pytest

from engine.level.reading import read_level
from engine.settings import settle
from engine.training import train
from engine.world.building import build_world
from tests.tui.game import Clock, playing
from tui.screens.duel.duel import Duel
from tui.screens.play.screen import PlayScreen

UP, RIGHT, DOWN, LEFT = range(4)
LEVEL = "+++\n[tiles]\nG = { reward = 17 }\nH = { reward = -23 }\n[learner]\nepisodes = 60\n+++\nHS.G\n"


def contest_on(text, **options):
    world = build_world(read_level(text).level)
    return Duel(world, settle(world, options), None, Clock())


async def test_rewards_are_hidden_until_paid_and_then_revealed():
    async with playing(LEVEL) as game:
        await game.press("n", "h")
        assert "17" not in game.text
        await game.press("right", "right")
        assert "goal at 0,3 +17" in game.text
        assert "-23" not in "".join(game.lines[:-7])
        await game.press("up", "right", "right", "right", "right")
        await asyncio.wrap_future(game.screen.duel._training)
        await game.wait(1)
        assert "held your own" in game.text
        assert "-23" in "".join(game.lines[:-7])
        assert "total of 3 episodes 47" in game.prose  # 16 + 15 + 16
        assert "Best policy your last episode 16 16 ✓ level" in game.prose
        for size in ((1, 1), (14, 7), (160, 45)):
            await game.resize(*size)
        await game.press("r")
        assert "Episode 1 of 3" in game.text
        await game.press("escape")
        assert isinstance(game.screen, PlayScreen)
        assert (game.session.trainer.run.step, game.session.trainer.run.steers) == (1, {})


async def test_diagonals_and_exits():
    async with playing('+++\nmoves = 8\npay = "leave"\n+++\n.G\nS.\n') as game:
        await game.press("h", "pageup")
        assert "on an exit" in game.text
        await game.press("left")
        assert game.screen.duel.yours == [9]
        assert game.screen.duel.paid == {(1, 0): -1, (0, 1): 10}


def test_the_beginner_is_the_learners_own_run():
    duel = contest_on(LEVEL, agent="sarsa", seed=4)
    standards = duel._training.result()
    assert duel.theirs == train(duel.world, duel.settings).returns[:3].tolist()
    assert (standards.trained, standards.best) == (16, 16)


def test_the_player_slips_as_the_agent_does():
    duel = contest_on("+++\nslip = 0.5\n+++\n" + "S" + "." * 300 + "G\n", episodes=1, max_steps=400)
    for _ in range(200):
        duel.move(RIGHT)
    assert duel.world.cell_of(duel.run.state.now.state)[1] == pytest.approx(100, abs=25)


def test_a_move_that_is_no_action_is_refused_and_the_step_limit_holds():
    duel = contest_on("+++\nwall_moves = false\n+++\nS..G\n", max_steps=2)
    duel.move(UP)
    assert (duel.refusal, duel.run.step) == ("Up is not an action here.", 0)
    duel.move(RIGHT)
    duel.move(LEFT)
    assert duel.yours == [-2]


@pytest.mark.parametrize("agent", ["value-iteration", "td"])
def test_q_learning_stands_in_for_an_agent_that_does_not_compete(agent):
    assert contest_on(LEVEL, agent=agent).settings.title == "Q-learning"
