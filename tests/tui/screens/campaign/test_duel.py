import asyncio

import pytest

from engine.actions import STRAIGHT_MOVES
from engine.level.reading import load_level, read_level
from engine.run.student import load_rule
from engine.settings import settle
from engine.training import train
from engine.world.building import build_world
from tests.tui.game import Clock, playing
from tui.screens.duel.duel import Duel, rival_settings
from tui.screens.play.screen import PlayScreen

UP, RIGHT, DOWN, LEFT = STRAIGHT_MOVES
LEVEL = "+++\n[tiles]\nG = { reward = 17 }\nH = { reward = -23 }\n[learner]\nepisodes = 60\n+++\nHS.G\n"


def contest_on(text, **options):
    world = build_world(read_level(text).level)
    return Duel(world, settle(world, options), None, Clock())


async def test_a_generated_level_lies_under_fog_and_never_comes_twice():
    async with playing(LEVEL) as game:
        await game.press("h")
        first, scene = game.screen.duel, game.screen._board.scene
        assert "Cave 1" in game.text and scene.seen.sum() == 1 and "+" not in game.text
        await game.press("r")
        assert game.screen.duel.world.level.grid != first.world.level.grid
    async with playing(LEVEL, agents=["sarsa:alpha=0.3"]) as game:
        await game.press("h")
        assert "Cave 3" in game.text and (game.screen.duel.settings.agent, game.screen.duel.settings.alpha) == (
            "sarsa",
            0.3,
        )


async def test_your_own_level_is_hidden_until_walked_and_then_revealed():
    async with playing(LEVEL) as game:
        await game.press("n", "h", "l")
        assert "17" not in game.text
        await game.press("right", "right")
        await game.wait(1)
        assert "+17" in game.text and "-23" not in "".join(game.lines[:-7])
        await game.press("up", *["right"] * 6)
        await asyncio.wrap_future(game.screen.duel._training)
        await game.wait(1)
        assert "held your own" in game.text
        assert "-23" in "".join(game.lines[:-7])
        assert "total of 4 episodes 63" in game.prose  # 16 + 15 + 16 + 16
        assert "Best policy your last episode 16 16 ✓ level" in game.prose
        duel = game.screen.duel
        first = train(duel.world, duel.settings).returns.tolist().index(16) + 1
        assert f"matched your best in episode {first}." in game.prose
        for size in ((1, 1), (14, 7), (160, 45)):
            await game.resize(*size)
        await game.press("r")
        assert "Episode 1 of 4" in game.text
        await game.press("escape")
        assert isinstance(game.screen, PlayScreen)
        assert (game.session.trainer.run.step, game.session.trainer.run.steers) == (1, {})


async def test_diagonals_and_exits():
    async with playing('+++\nmoves = 8\npay = "leave"\n+++\n.G\nS.\n') as game:
        await game.press("h", "l", "pageup")
        assert "on an exit" in game.text
        await game.press("left")
        assert game.screen.duel.yours == [9]
        assert game.screen.duel.footprints.paid == {(1, 0): -1, (0, 1): 10}


def test_a_wall_shows_once_it_is_bumped():
    duel = contest_on("S#G\n...\n")
    for move in (UP, RIGHT):
        duel.move(move)
    assert duel.footprints.seen.tolist() == [[True, True, False], [False] * 3]


def test_the_beginner_is_the_learners_own_run():
    duel = contest_on(LEVEL, agent="sarsa", seed=4)
    standards = duel._training.result()
    assert duel.theirs == train(duel.world, duel.settings).returns[:4].tolist()
    assert (standards.trained, standards.best) == (16, 16)


def test_the_player_slips_as_the_agent_does():
    duel = contest_on("+++\nslip = 0.5\n+++\n" + "S" + "." * 300 + "G\n", episodes=1, max_steps=400)
    for _ in range(200):
        duel.move(RIGHT)
    assert duel.world.cell_of(duel.run.state.now.state)[1] == pytest.approx(100, abs=25)


def test_a_move_that_is_no_action_is_refused_and_the_step_limit_holds():
    duel = contest_on("+++\nwall_moves = false\n+++\nS..G\n", max_steps=2)
    duel.move(UP)
    assert (duel.refusal, duel.run.step) == ("There is no way up from here.", 0)
    duel.move(RIGHT)
    duel.move(LEFT)
    assert duel.yours == [-2]


@pytest.mark.parametrize("agent", ["value-iteration", "td"])
def test_q_learning_stands_in_for_an_agent_that_does_not_compete(agent):
    world = build_world(read_level(LEVEL).level)
    assert rival_settings(world, settle(world, {"agent": agent})).title == "Q-learning"


async def test_keys_doors_and_waiting():
    async with playing("+++\nstay = true\n+++\nKSDG\n") as game:
        await game.press("h", "l", "right")
        assert "found the door locked" in game.prose and game.screen.duel.footprints.seen[0, 2]
        await game.press(".", "left")
        assert "you chose ← and took the key" in game.prose and "holds" in game.lines[0]
        await game.press("right", "right", "right")
        assert game.screen.duel.yours == [5]


def test_a_taxis_mistake_is_paid_for():
    duel = contest_on(load_level("taxi").text, episodes=1)
    duel.move("]")
    assert duel.run.state.now.score == -10


def test_a_budget_in_moves_and_a_divergence_both_end_the_training():
    duel = contest_on(LEVEL, steps=100)
    assert duel._training.result().best == 16 and duel.rival.step == 100 and len(duel.theirs) == 4
    diverged = contest_on(load_level("cliff").text, features="polynomial:2")._training.result()
    assert "without bound" in diverged.message


async def test_a_rule_of_your_own_duels_in_a_cave(tmp_path):
    (path := tmp_path / "mine.py").write_text("def update(q, step):\n    return step.reward\n")
    async with playing(LEVEL, student=load_rule(path), options={"agent": "student"}, agents=[""]) as game:
        await game.press("h")
        assert (await asyncio.wrap_future(game.screen.duel._training)).best > 0
        assert "Your rule" in game.text and "Cave 1" in game.text
