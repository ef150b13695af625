from pathlib import Path

import pytest

from engine.campaign.progress import Progress
from engine.level.editing import painted
from engine.level.reading import Overrides, load_level, read_level
from tests.tui.game import Clock, playing
from tests.tui.keeping import choose, copies_written
from tests.tui.screens.editor.driving import editing, grid, press
from tui.session.document import Document, unfiled
from tui.session.recovery.edits import MOST_COPIES, EditCopies

TEXT = "+++\n# mine\n+++\nS..\n..G\n"
PAINT = "right", "space"


@pytest.fixture
def path():
    (path := Path("[a].txt")).write_text(TEXT)
    return path


@pytest.fixture
def copied(private_data_folder):
    return lambda: [load_level(one).level.grid for one in private_data_folder.glob("**/edited.txt")]


def edited(file, cells=((0, 1),), symbol="H"):
    document = Document(file)
    document.draft.change(painted(document.draft.level, cells, symbol))
    return document


async def test_edits_come_back_from_another_folder_and_save_to_their_own_file(path, copied, monkeypatch):
    async with editing(path) as game:
        await press(game, *PAINT)
        copies_written(game)
        assert copied() == [("S#.", "..G")]
        await press(game, *PAINT)
    assert "your unsaved edits to [a].txt are in the menu" in game.last_words[0]
    path = path.absolute()
    monkeypatch.chdir(path.parent.parent)
    async with editing(path) as game:
        assert "Earlier edits to this file were never saved" in game.prose
        await press(game, "escape")
        await choose(game, "Edits to [a].txt")
        await press(game, "enter")
        assert grid(game) == ("S##", "..G") and "unsaved" in game.text and len(copied()) == 1
        await press(game, "S")
        copies_written(game)
        assert path.read_text() == TEXT.replace("S..", "S##") and copied() == []


async def test_a_file_that_changed_meanwhile_is_not_overwritten_unasked(path):
    async with editing(path) as game:
        await press(game, *PAINT)
    path.write_text("SG\n")
    async with playing() as game:
        await choose(game, "Edits to")
        await press(game, "enter", "S")
        assert "changed outside" in game.prose


@pytest.mark.parametrize("keys", [("u",), ("escape", "3"), ("q", "2")], ids=["undone", "left", "quit"])
async def test_edits_that_were_given_up_are_not_kept(path, keys, copied):
    async with editing(path) as game:
        await press(game, *PAINT)
        copies_written(game)
        await press(game, *keys)
    assert copied() == [] and not game.last_words


async def test_edits_that_a_board_holds_are_copied(copied):
    async with playing(TEXT) as game:
        await press(game, "m", *PAINT, "escape")
        copies_written(game)
        assert copied() == [("S#.", "..G")]


@pytest.mark.parametrize(
    "file",
    [
        read_level("S,.,G\n", name="a"),
        read_level("SFF\nFHG\n", name="lake"),
        read_level("S.*\n..G\n", Overrides(sets=("slip=0.5",), tiles=("*=wall",)), "b"),
        unfiled(load_level("windy").level),
    ],
)
@pytest.mark.parametrize(("cells", "symbol"), [([(0, 1)], "H"), ([(0, 0), (0, 2)], "#")], ids=["whole", "unfinished"])
def test_a_document_comes_back_as_it_was(file, cells, symbol, tmp_path):
    document, copies = edited(file, cells, symbol), EditCopies(tmp_path, Clock())
    copies.close([document])
    again = EditCopies(tmp_path, Clock())
    back = again.recover(*again.on_offer())
    assert back.draft.level == document.draft.level
    assert (back.file.level, back.file.text, back.file.overrides) == (file.level, file.text, file.overrides)
    assert copies.on_offer() == []
    again.close([])


def test_only_the_newest_are_kept(tmp_path):
    for number in range(MOST_COPIES + 1):
        EditCopies(tmp_path, Clock()).close([edited(read_level(TEXT, name=f"n{number}"))])
    labels = {copy.about.label for copy in EditCopies(tmp_path, Clock()).on_offer()}
    assert len(labels) == MOST_COPIES and "Edits to n0" not in labels


async def test_without_a_data_folder_edits_go_to_the_current_one(path, private_data_folder):
    private_data_folder.write_text("")
    async with editing(path) as game:
        await press(game, *PAINT)
    assert game.last_words == ["your unsaved edits to [a].txt are in a-unsaved.txt"]
    assert load_level("a-unsaved.txt").level.grid == ("S#.", "..G")


async def test_edits_that_the_first_release_left_are_still_offered():
    (folder := Progress.load().path.with_name("unsaved")).mkdir(parents=True)
    (folder / "old-unsaved.txt").write_text(TEXT)
    async with playing() as game:
        await choose(game, "old-unsaved.txt")
        assert "Unsaved work" in game.text
