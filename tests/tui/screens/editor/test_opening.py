from unittest import mock

import numpy as np
import pytest

from engine.level.reading import load_level
from tests.tui.game import playing
from tests.tui.screens.editor.driving import ROOM, editing, grid, press
from tui.screens.menu.screen import MenuScreen
from tui.session import watching

EDIT = "m", "right", "space", "escape"


@pytest.fixture(autouse=True)
def watch_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock.patch("tui.screens.play.screen.watch_level", mock.AsyncMock()) as watch_file:
        yield watch_file


async def test_the_board_retrains_on_unsaved_edits_and_keeps_them():
    async with playing(ROOM) as game:
        await press(game, "e", "e", *EDIT)
        assert game.session.world.level.grid[0] == "S#..." and game.session.trainer.state.now.episode == 2
        await press(game, "q")
        assert "Your edits to test are not saved" in game.prose
        await press(game, "escape", "m")
        assert grid(game)[0] == "S#..."
        await press(game, "u", "escape", "q")
        assert game.session.world.level.grid[0] == "S...." and game.app._exit


async def test_the_q_table_is_kept_if_the_user_chose_so():
    async with playing(ROOM, keep_table=True) as game:
        await press(game, "e", "e")
        before = game.session.world.to_grid(game.session.trainer.state.q)
        await press(game, *EDIT)
        after = game.session.world.to_grid(game.session.trainer.state.q)
        assert before[1:].any() and np.array_equal(after[1:], before[1:], equal_nan=True)
        assert np.isnan(after[0, 1]).all()


async def test_only_looking_or_an_unfinished_level_leaves_the_run_alone(tmp_path):
    (path := tmp_path / "lake.txt").write_text("SFF\nFHG\n")
    async with playing(path) as game:
        await press(game, "n")
        run = game.session.trainer.run
        await press(game, "m", "escape", "m", "x", "escape")
        assert game.session.trainer.run is run and "no start" in game.prose
        await press(game, "m")
        assert grid(game)[0] == "..."


async def test_leaving_the_board_offers_to_save_a_bundled_level_as_a_new_file():
    async with playing("cliff") as game:
        await press(game, *EDIT, "escape", "enter", "enter")
        assert isinstance(game.screen, MenuScreen)
        assert load_level(game.session.file.path).level.grid[0][:3] == ".#."
        assert load_level("cliff").level.grid[0][:3] == "..."


async def test_after_a_save_as_the_board_follows_the_new_file(tmp_path, watch_file):
    async with playing(ROOM) as game:
        await press(game, "n")
        watch_file.reset_mock()
        await press(game, "m", "right", "space", "S", "enter", "escape")
        assert watch_file.call_count == 1 and game.session.world.level.grid[0] == "S#..."
        (tmp_path / "test.txt").write_text("S.G\n")
        await watching.reload(game.session)
        await press(game, "m")
        assert grid(game) == ("S.G",) and not game.screen.document.is_changed


async def test_a_resumed_run_can_be_edited():
    async with playing(ROOM) as game:
        game.session.file = None
        await press(game, *EDIT, "q", "3", "enter")
        assert game.app._exit
    assert load_level("test.txt").level.grid[0] == "S#..."


async def test_playing_from_the_editor_comes_back_to_the_same_editor():
    async with editing() as game:
        editor = game.screen
        await press(game, "right", "space", "p")
        assert game.session.playing and game.session.world.level.grid[0] == "S#..."
        await press(game, "m", "right", "space", "p")
        assert game.session.playing and game.session.world.level.grid[0] == "S##.."
        await press(game, "q")
        assert "not saved" in game.prose
        await press(game, "escape", "escape")
        assert game.screen is editor
