"""What the screen says of a run, and the advice that it offers."""

from pathlib import Path

import pytest

from tests.tui.game import playing

TWO_GOALS = (
    '+++\n[tiles]\ng = { kind = "goal", reward = 1 }\nG = { reward = 50 }\n[learner]\nepisodes = 100\n+++\ngS.....G\n'
)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr("tui.session.analysis.SEARCH_SECONDS", 600)
    monkeypatch.setattr("engine.run.warmup.warm_up", lambda learner: None)


async def finish(game, episodes):
    game.session.finish_episodes(episodes)
    await game.settle()


async def test_one_key_applies_the_advice_and_undo_takes_it_back():
    async with playing(TWO_GOALS) as game:
        await finish(game, 100)
        await game.until(lambda: "Press A to retrain with q0 50" in game.prose)
        assert "Not solved." in game.prose and "nearer goal at 0,0, which pays 1; the one at 0,7 pays 50." in game.prose
        await game.press("A")
        await game.wait(10)
        await game.until(lambda: "★ Solved." in game.text)
        await game.press("U")
        assert game.session.trainer.state.settings.q0 == 0


async def test_advice_comes_half_way_through_a_run_that_will_fail():
    async with playing(TWO_GOALS) as game:
        await finish(game, 49)
        assert game.session.trainer.cause is None
        await finish(game, 1)
        await game.until(lambda: "Press A" in game.prose)


async def test_a_run_that_is_on_course_is_left_in_peace():
    async with playing("cliff", agents=["q-learning:episodes=150:alpha=0.2"]) as game:
        await finish(game, 75)
        await game.until(lambda: game.session.trainer.advice is not None)
        await game.frame()
        assert game.session.trainer.advice.remedy.changes == {} and "Why" not in game.text


async def test_the_safer_route_is_neither_solved_nor_a_failure():
    async with playing("cliff", agents=["sarsa"]) as game:
        await finish(game, 500)
        await game.until(lambda: "safer route while exploring" in game.prose)
        assert "It reaches the goal, worth -17; the best possible is -13." in game.prose and "olved." not in game.text


async def test_a_planner_that_converges_on_ties_is_not_called_solved():
    async with playing("+++\ngamma = 1\nstep = 0\n+++\nS.G\n", agents=["value-iteration"]) as game:
        await finish(game, 10)
        await game.until(lambda: "Not solved. Converged" in game.prose and "every move ties" in game.prose)


async def test_each_of_two_boards_has_its_name_just_above_it():
    async with playing("cliff", size=(100, 28), agents=["q-learning", "sarsa"]) as game:
        for board, name in zip(game.screen.view.boards, ("Q-learning", "SARSA"), strict=True):
            view, top = board.camera.view, board.content_region.y
            assert name in game.lines[top + view.y][: board.size.width]
            await game.pilot.click(board, offset=(view.x, view.y + 1))
            await game.frame()
            assert (
                game.screen.view.pointer.chosen in ((0, 0), None) and game.session.trainer.state.settings.title == name
            )


async def test_the_export_draws_the_curve_on_screen(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    async with playing("cliff") as game:
        await game.press("E", "c", "X")
        await game.until(lambda: "Wrote" in game.text)
    assert "Moves per episode" in Path("cliff-walking-curve.svg").read_text(encoding="utf-8")
