import numpy as np

from engine.training import train
from tests.tui.game import playing
from tui.session.watching import reload

OPEN, WALLED = "S..\n...\n..G\n", "S#.\n...\n..G\n"


async def saved(game, path, text):
    path.write_text(text)
    await reload(game.session)
    await game.settle()


async def test_a_save_retrains_to_the_same_episode(tmp_path):
    (path := tmp_path / "mine.txt").write_text(OPEN)
    async with playing(path, agents=["sarsa:episodes=10"]) as game:
        await game.press("E")
        await saved(game, path, WALLED)
        state = game.session.trainer.state
        assert state.world.level.grid[0] == "S#."
        assert np.array_equal(state.q, train(state.world, state.settings).run.state.q)
        await game.press("U")
        assert game.session.world.level.grid[0] == "S.."


async def test_a_save_can_keep_the_table(tmp_path):
    (path := tmp_path / "mine.txt").write_text(OPEN)
    async with playing(path) as game:
        await game.press("E", "k")
        before = game.session.trainer.state.copy()
        await saved(game, path, WALLED)
        after = game.session.trainer.state
        assert after.now.step == before.now.step
        assert np.array_equal(after.q, np.delete(before.q, 1, axis=0))
        await game.press("n", "b", "b")
        assert game.session.world.level.grid[0] == "S.."


async def test_a_broken_save_shows_its_error_over_the_last_good_level(tmp_path):
    (path := tmp_path / "mine.txt").write_text(OPEN)
    async with playing(path) as game:
        await game.press("e")
        run = game.session.trainer.run
        await saved(game, path, "S..\n.Z.\n..G\n")
        await game.press("n")
        await game.wait(60)
        assert "mine.txt: line 2, column 2" in game.prose
        await saved(game, path, OPEN)
        assert "line 2" not in game.text and game.session.trainer.run is run


async def test_a_design_mistake_is_shown_as_the_level_opens():
    async with playing("S#G\n") as game:
        assert "Warning: " in game.text and "route" in game.prose
