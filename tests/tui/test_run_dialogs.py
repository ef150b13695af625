"""Saving a run from the screen. Leaving `playing` without quitting stands for an ending that cannot ask."""

from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from engine.run.saved import load_run
from tests.tui.game import playing
from tests.tui.keeping import choose, copied_episodes, copies_written, episodes_in, saved
from tests.tui.screens.editor.driving import press
from tui.session.run_file import RunFile

A, A2 = Path("a.gridrun"), Path("a-2.gridrun")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@asynccontextmanager
async def saving_to(path):
    async with playing("cliff", run_file=RunFile(path)) as game:
        await press(game)
        yield game


def resuming(path):
    file = RunFile(path)
    return playing(run=file.read(), run_file=file, paused=True)


def question(game):
    return str(game.screen.query_one(".question").content)


def files():
    return {path: episodes_in(path) for path in Path().glob("*.gridrun")}


@pytest.mark.parametrize(
    ("answer", "kept"), [("enter", {A: 5, A2: 1}), ("2", {A: 6}), ("3", {A: 1})], ids=["both", "continue", "replace"]
)
async def test_save_onto_a_run_asks_at_the_start(answer, kept):
    async with saving_to(saved(A, 5, agent="sarsa")) as game:
        assert "a.gridrun holds SARSA on Cliff walking, 5 episodes" in game.prose
        await press(game, answer, "e", "q")
        assert game.app._exit
    assert files() == kept


@pytest.mark.parametrize("keys", [("q",), ("escape", "q")])
async def test_quitting_at_once_leaves_the_file_alone(keys):
    before = saved(A, 5, seed=1).read_bytes()
    async with saving_to(A) as game:
        await press(game, *keys)
        assert game.app._exit
    assert A.read_bytes() == before and files() == {A: 5}


async def test_a_resumed_run_is_saved_on_quitting_and_needs_no_copy(private_data_folder):
    async with resuming(saved(A, 5)) as game:
        await press(game, "e")
        copies_written(game)
        await press(game, "q")
        assert game.app._exit
    assert files() == {A: 6} and copied_episodes(private_data_folder) == []
    assert game.last_words == ["a.gridrun holds Q-learning on Cliff walking, 6 episodes"]


async def test_only_looking_at_a_resumed_run_writes_nothing(private_data_folder):
    before = saved(A, 5).read_bytes()
    async with resuming(A) as game:
        await press(game, "b", "B", "q")
    assert A.read_bytes() == before and copied_episodes(private_data_folder) == [] and not game.last_words


async def test_a_run_opened_from_the_menu_is_saved_though_another_has_been_opened_since():
    saved(A, 5)
    async with playing() as game:
        await choose(game, "a.gridrun")
        await press(game, "enter", "e", "escape", "f", "q")
    assert files() == {A: 6}


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("enter", {A: 5, A2: 1}), ("2", {A: 1}), ("3", {A: 5})],
    ids=["both", "replace", "give up"],
)
async def test_another_apps_later_save_is_not_replaced_unasked(answer, kept, private_data_folder):
    async with saving_to(A) as game:
        await press(game, "e")
        copies_written(game)
        saved(A, 5, seed=1)
        await press(game, "q")
        assert "In the file: Q-learning on Cliff walking, 5 episodes, seed=1." in question(game)
        assert "This run: Q-learning on Cliff walking, 1 episode, seed=0." in question(game)
        await press(game, "q", "escape")
        assert not game.app._exit
        await press(game, "q", answer)
        assert game.app._exit
    assert files() == kept and copied_episodes(private_data_folder) == []


async def test_an_ending_that_cannot_ask_keeps_both_and_says_where():
    async with saving_to(A) as game:
        await press(game, "e")
        saved(A, 5, seed=1)
    assert files() == {A: 5, A2: 1}
    assert "a.gridrun is left as it is" in game.last_words[0] and "a-2.gridrun holds" in game.last_words[1]


@pytest.mark.parametrize("keys", [("2", "enter", "space"), ("R",), ("R", "e"), ("home", "d", "up")])
async def test_the_trained_run_reaches_the_file_though_a_shorter_one_replaced_it(keys):
    async with saving_to(A) as game:
        await press(game, "e", "e", "e", *keys, "q")
    assert episodes_in(A) == 3


async def test_training_after_a_resume_is_not_lost_to_a_restart():
    async with resuming(saved(A, 2)) as game:
        await press(game, "e", "R", "s", "down", "right", "enter", "E", "q", "enter")
        assert game.app._exit
    assert files() == {A: 3, A2: 10}


async def test_of_the_runs_that_were_replaced_only_the_longest_is_saved():
    another_alpha = "R", "s", "down", "right", "enter"
    async with saving_to(A) as game:
        await press(game, "e", "e", "e", *another_alpha, "e", "e", *another_alpha, "e", "q", "enter")
        assert game.app._exit
    assert files() == {A: 3, A2: 1}


async def test_of_two_learners_the_one_that_continues_the_file_is_saved():
    async with resuming(saved(A, 2)) as game:
        await press(game, "2", "enter", "E", "tab", "q")
        assert game.app._exit
    assert files() == {A: 10} and load_run(A).state.settings.agent == "q-learning"


async def test_the_save_key_is_guarded_too_and_keeping_both_moves_to_the_new_file():
    async with resuming(saved(A, 5)) as game:
        await press(game, "R", "e", "S", "enter")
        assert "a.gridrun holds progress that this run does not have" in question(game)
        await press(game, "enter")
        assert "gridtui resume a-2.gridrun" in game.prose
        await press(game, "e", "q")
        assert game.app._exit
    assert files() == {A: 5, A2: 2}


async def test_a_save_under_another_name_stays_as_it_was_made():
    async with saving_to(A) as game:
        await press(game, "e", "S", *"b.gridrun", "enter", "e", "q")
    assert files() == {A: 2, Path("b.gridrun"): 1}


@pytest.fixture
def folder():
    Path("gone").mkdir()
    return Path("gone")


async def test_a_folder_that_has_gone_asks_for_another_name(folder, private_data_folder):
    async with saving_to(folder / A) as game:
        await press(game, "e")
        folder.rmdir()
        await press(game, "q")
        assert "its folder does not exist" in question(game) and not game.app._exit
        await press(game, "enter", "enter")
        assert game.app._exit
    assert files() == {Path("cliff-walking.gridrun"): 1} and copied_episodes(private_data_folder) == []


@pytest.mark.parametrize("keys", [("q", "2"), ()], ids=["asked", "unasked"])
async def test_or_the_run_is_kept_in_the_data_folder(keys, folder):
    async with resuming(saved(folder / A, 2)) as game:
        (folder / A).unlink()
        folder.rmdir()
        await press(game, *keys)
    assert episodes_in(Path(game.last_words[1].removeprefix("the run is in the menu, and in "))) == 2
