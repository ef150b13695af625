"""What Windows, WSL and macOS do differently, played out here. `.ci/wine` runs real Windows Python."""

import asyncio
import errno
import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from engine.errors import InputError
from engine.files import write_atomically
from engine.wording import as_typed_in_a_shell
from tests.tui.game import PATIENCE, playing
from tests.tui.screens.editor.driving import editing, press
from tui import terminal
from tui.cli import console
from tui.session import watching

CTRL_CLOSE_EVENT = 2
on_windows = mock.patch.object(sys, "platform", "win32")


def test_a_command_is_quoted_as_cmd_exe_reads_it():
    with on_windows:
        typed = as_typed_in_a_shell("gridtui", r"C:\My levels\a.txt", "--tile", "*=wall", "it's")
    assert typed == r"""gridtui "C:\My levels\a.txt" --tile "*=wall" it's"""


def test_a_closed_pipe_is_no_error_on_windows():
    closed = mock.patch.object(console.click, "echo", side_effect=OSError(errno.EINVAL, "Invalid argument"))
    with closed, mock.patch.object(console, "_discard") as discard, on_windows:
        console.say("unread")
    discard.assert_called_once()


def test_a_file_that_a_spreadsheet_holds_open_is_not_called_read_only(tmp_path):
    (path := tmp_path / "q.csv").write_text("old")
    held = mock.patch.object(Path, "replace", side_effect=PermissionError(errno.EACCES, "Access is denied"))
    with held, on_windows, pytest.raises(InputError, match="has the file open"):
        write_atomically(path, b"new")
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]


def test_a_closing_console_waits_for_the_app_to_keep_its_work():
    is_asked, answers = threading.Event(), []
    with terminal.closing_console(is_asked.set) as handle:
        assert not handle(terminal.CTRL_C_EVENT) and not is_asked.is_set()
        windows = threading.Thread(target=lambda: answers.append(handle(CTRL_CLOSE_EVENT)))
        windows.start()
        assert is_asked.wait(PATIENCE) and not answers
    windows.join()
    assert answers == [True]


@pytest.mark.parametrize(("value", "is_plain"), [("", False), ("1", True)])
def test_an_empty_no_color_leaves_the_colours(monkeypatch, value, is_plain):
    monkeypatch.setenv("NO_COLOR", value)
    monkeypatch.setattr(sys, "__stderr__", None)
    monkeypatch.setattr(sys, "setswitchinterval", mock.Mock())
    with mock.patch.object(terminal, "_run_until_told", mock.AsyncMock()) as run:
        terminal.launch(terminal.Opening(), print)
    assert run.call_args.args[0].no_color is is_plain


async def watched(game, monkeypatch, save):
    """With a watcher that reports once, and only what `save` gives it."""

    async def awatch(*folders, watch_filter, **_):
        yield {(0, name) for name in save() if watch_filter(0, name)}

    monkeypatch.setattr(watching, "_import_watchfiles", lambda: SimpleNamespace(awatch=awatch))
    await asyncio.wait_for(watching.watch_level(game.session, lambda: None), PATIENCE)
    return game.session.world.level.grid


async def test_a_save_that_the_watcher_misses_is_seen(tmp_path, monkeypatch):
    (path := tmp_path / "maze.txt").write_text("S..G\n")
    async with playing(path) as game:
        assert await watched(game, monkeypatch, lambda: [path.write_text("S.#.G\n")][:0]) == ("S.#.G",)


async def test_a_save_under_a_name_in_another_case_is_seen(tmp_path, monkeypatch):
    (path := tmp_path / "maze.txt").write_text("S..G\n")

    def save():
        before = path.stat()
        path.write_text("S.HG\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return [str(tmp_path / "Maze.txt")]

    async with playing(path) as game:
        assert await watched(game, monkeypatch, save) == ("S.HG",)


async def test_the_editor_leaps_without_a_modifier():
    async with editing("\n".join(["S" + "." * 14, *["." * 15] * 13, "." * 14 + "G"])) as game:
        await press(game, ">", "}")
        assert game.screen.tools.cursor == (10, 10)
