import errno
from unittest import mock

import pytest

from engine.level.reading import Overrides, load_level
from tests.tui.screens.editor.driving import editing, grid, press
from tui.screens.editor.screen import EditorScreen
from tui.screens.menu.screen import MenuScreen
from tui.session.document import Document

TEXT = "+++\n# mine\nslip   = 0.1  # icy\n+++\nS..\n..G\n"
EDITED = TEXT.replace("S..", "S#.")
PAINT = "right", "space"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "mine.txt").write_text(TEXT)
    return path


async def test_a_save_changes_only_what_was_edited(path):
    async with editing(path) as game:
        await press(game, *PAINT, "s", "down", "down", "right", "enter", "ctrl+s")
        assert path.read_text() == EDITED.replace("0.1", "0.2") and "unsaved" not in game.text
        await press(game, "escape")
        assert isinstance(game.screen, MenuScreen)


async def test_an_outside_change_survives_the_default_answers(path):
    async with editing(path) as game:
        path.write_text("SG\n")
        await press(game, *PAINT, "S")
        assert "changed outside" in game.prose
        await press(game, "enter", "enter")
        assert path.read_text() == "SG\n"
        assert load_level("mine-2.txt").level.grid == ("S#.", "..G")
        await press(game, "A", *"mine.txt", "enter")
        assert "exists already" in game.prose
        await press(game, "2")
        assert load_level(path).level.grid == ("S#.", "..G")


async def test_a_failed_save_says_why_and_does_not_quit(path):
    async with editing(path) as game:
        with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "")):
            await press(game, *PAINT, "q", "3")
        assert "the disk is full" in game.prose
        await press(game, "escape")
        assert path.read_text() == TEXT and grid(game)[0] == "S#." and not game.app._exit
        await press(game, "q", "3")
        assert game.app._exit
    assert path.read_text() == EDITED


@pytest.mark.parametrize(
    ("answer", "text", "screen"), [("1", EDITED, MenuScreen), ("2", TEXT, EditorScreen), ("3", TEXT, MenuScreen)]
)
async def test_leaving_asks(path, answer, text, screen):
    async with editing(path) as game:
        await press(game, *PAINT, "escape", answer)
        assert path.read_text() == text and isinstance(game.screen, screen)


async def test_an_unfinished_level_is_not_written_unasked(path):
    async with editing(path) as game:
        await press(game, "space", "S")
        assert "not played: it has no start" in game.prose
        await press(game, "enter")
        assert path.read_text() == TEXT
        await press(game, "S", "3")
        assert path.read_text() == TEXT.replace("S..", "#..")
        await press(game, "S", "2")
        assert load_level(path).level.grid == grid(game) == ("#S.", "..G")


@pytest.mark.parametrize(("answer", "slip"), [("1", 0.1), ("2", 0.5)])
async def test_a_set_is_written_only_if_the_user_says_so(path, answer, slip):
    async with editing() as game:
        await game.app.edit(Document(load_level(path, Overrides(sets=("slip=0.5",)))))
        await press(game, *PAINT, "S")
        assert "--set slip=0.5" in game.prose
        await press(game, answer, "S")
        assert isinstance(game.screen, EditorScreen) and load_level(path).level.slip == slip


async def test_a_file_that_needs_its_set_can_still_be_saved(path):
    path.write_text("S.*\n..G\n")
    async with editing() as game:
        await game.app.edit(Document(load_level(path, Overrides(sets=("tiles.*.kind=wall",)))))
        await press(game, *PAINT, "S", "1")
        assert "the file needs --set" in game.prose
        await press(game, "S", "2")
        assert load_level(path).level.grid == ("S#*", "..G")
