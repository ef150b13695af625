import errno
import os
from pathlib import Path
from unittest import mock

import pytest

from engine.campaign.progress import Progress
from engine.level.reading import read_level
from engine.world.building import build_world
from tests.tui.game import Clock, playing
from tests.tui.keeping import choose, copied_episodes, copies_written, episodes_in, trained
from tests.tui.screens.editor.driving import press
from tests.tui.waiting import lasting_notifications  # noqa: F401
from tui.session.recovery import runs
from tui.session.recovery.runs import MOST_COPIES, RunCopies
from tui.session.run_file import RunFile
from tui.session.session import Opening, Session


@pytest.fixture
def copied(private_data_folder):
    return lambda: copied_episodes(private_data_folder)


@pytest.fixture
def folder():
    return Progress.load().path.with_name("recovery") / "runs"


def open_app(folder, episodes, **options):
    """The copies of an app that has a run of this length on its screen."""
    copies = RunCopies(folder, Clock())
    copies.update(session := Session(Opening(run=trained(episodes, **options))))
    copies.copy(session)
    copies.writer.wait()
    return copies


async def test_a_run_is_copied_as_it_goes_but_only_after_a_rest_and_a_change(copied, folder):
    async with playing("cliff") as game:
        await press(game, "e")
        copies_written(game)
        assert copied() == [[1]]
        names = list(folder.iterdir())
        await press(game, "b", "n", "v")
        copies_written(game)
        assert list(folder.iterdir()) == names and not game.app.copies.runs.update(game.session)
        await press(game, "e", "e")
        game.app.copies.runs.writer.wait()
        assert copied() < [[3]] and game.app.copies.runs.update(game.session)
        copies_written(game)
        assert copied() == [[3]]


async def test_the_menus_preview_and_a_run_that_never_moved_leave_nothing(private_data_folder):
    async with playing() as game:
        await game.wait(30, frames=5)
        copies_written(game)
    async with playing("cliff") as game:
        copies_written(game)
    assert not private_data_folder.exists()


async def test_the_menu_describes_both_learners_and_brings_them_back(copied):
    async with playing("cliff", agents=["q-learning", "sarsa"]) as game:
        await press(game, "e", "e")
        tables = [trainer.state.q.tolist() for trainer in game.session.trainers]
    async with playing() as game:
        await choose(game, "Cliff walking, 2 episodes")
        assert "against SARSA" in game.prose
        await press(game, "enter")
        await game.until(lambda: game.session)
        assert [trainer.state.q.tolist() for trainer in game.session.trainers] == tables
        await press(game, "e")
    assert copied() == [[3, 3]]


async def test_a_recovered_run_still_belongs_to_its_file(copied):
    Path("gone").mkdir()
    async with playing("cliff", run_file=RunFile(Path("gone/a"))) as game:
        await press(game, "e")
        Path("gone").rmdir()
    Path("gone").mkdir()
    async with playing() as game:
        await choose(game, "1 episode")
        await press(game, "enter")
        await game.until(lambda: game.session)
        await press(game, "q")
    assert episodes_in(Path("gone/a")) == 1 and copied() == []


@pytest.mark.parametrize(
    "keys",
    [("R",), ("2", "enter"), ("home", "d", "up"), ("escape", "f"), ("m", "right", "space", "escape")],
    ids=["restart", "rival", "branch", "another level", "edit"],
)
async def test_a_run_is_copied_before_it_is_replaced(keys, copied):
    async with playing("cliff") as game:
        await press(game, "e", "e", "e")
        steps = game.session.trainer.run.step
        await press(game, *keys, "n")
    steps_copied = [
        copy.about.steps.values() for copy in RunCopies(game.app.copies.runs.folder, Clock()).on_offer().result()
    ]
    assert any(steps in one for one in steps_copied)


def test_undo_does_not_lose_the_run_that_it_replaces(folder, copied):
    copies, session = RunCopies(folder, Clock()), Session(Opening(run=trained(1)))
    copies.update(session)
    file = read_level("S.G\n")
    session.reload(file, build_world(file.level))
    session.trainer.run.advance(10**6, 7)
    session.undo()
    copies.close()
    assert copied() == [[1], [7]]


async def test_the_menu_offers_the_replaced_run_but_not_the_one_to_continue():
    async with playing("cliff") as game:
        await press(game, "e", "e", "R", "s", "down", "right", "enter", "e")
        copies_written(game)
        await press(game, "escape")
        await choose(game, "2 episodes")
        assert "1 episode" not in game.text


async def test_saving_or_discarding_removes_the_copy(copied):
    async with playing("cliff") as game:
        await press(game, "e")
        copies_written(game)
        await press(game, "S", "enter")
        copies_written(game)
        assert copied() == []
        await press(game, "e")
    async with playing() as game:
        await choose(game, "2 episodes")
        await press(game, "d", "enter")
        assert copied() == [[2]]
        await press(game, "d", "2")
        await game.until(lambda: "Unsaved work" not in game.text)
    assert copied() == []


def test_short_runs_push_out_neither_a_long_one_nor_an_open_apps(folder, copied):
    open_app(folder, 20).close()
    other = open_app(folder, 2, agent="sarsa")
    for seed in range(1, 10):
        open_app(folder, 3, seed=seed).close()
    assert len(copied()) == MOST_COPIES + 1 and [20] in copied() and [2] in copied()
    assert len(RunCopies(folder, Clock()).on_offer().result()) == MOST_COPIES
    other.close()


def test_old_long_runs_do_not_push_out_a_new_one(folder, copied):
    for seed in range(MOST_COPIES):
        open_app(folder, 20, seed=seed).close()
    for episodes in (1, 2):
        open_app(folder, episodes, seed=100 + episodes).close()
    assert copied()[:2] == [[1], [2]]


def test_the_copies_are_bounded_in_size(folder, copied, monkeypatch):
    monkeypatch.setattr(runs, "MOST_BYTES", 1)
    for seed in range(3):
        open_app(folder, 1 + seed, seed=seed).close()
    assert copied() == [[3]]


def test_the_same_run_on_another_day_takes_the_place_of_its_copy(folder, copied):
    for episodes in (2, 2, 3):
        open_app(folder, episodes).close()
    assert copied() == [[3]]


def test_a_half_written_or_damaged_copy_is_not_offered(folder):
    for name in ("half", "damaged"):
        (folder / name).mkdir(parents=True)
    (folder / "damaged" / "about.json").write_text('{"label": 1, "description": 2, "file": 3}')
    os.utime(folder / "half", (0, 0))
    open_app(folder, 1).close()
    assert len(RunCopies(folder, Clock()).on_offer().result()) == 1 and not (folder / "half").exists()


async def test_a_failure_is_said_once_and_leaves_the_earlier_copy(copied, folder):
    async with playing("cliff") as game:
        await press(game, "e")
        copies_written(game)
        with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "")):
            for _ in range(2):
                await press(game, "e")
                copies_written(game)
        (warning,) = game.app._notifications
        assert "the disk is full" in warning.message
        assert copied() == [[1]] and len(list(folder.iterdir())) == 1
    assert copied() == [[3]]
