import errno
import os
import shutil
import threading
from pathlib import Path

import pytest

from engine.campaign.progress import Progress
from engine.errors import InputError
from engine.files import write_atomically

VERSION_1 = Path(__file__).parent / "fixtures" / "progress-1.json"


def test_a_new_player_has_nothing_and_nothing_is_written(tmp_path):
    progress = Progress.load(tmp_path / "new")
    assert (progress.stars("a"), progress.preference("theme", "dark"), progress.notice) == (0, "dark", None)
    assert not list(tmp_path.iterdir())


def test_the_best_stars_and_the_latest_preference_are_kept(tmp_path):
    progress = Progress.load(tmp_path / "new" / "folder")
    for stars, theme in [(1, "a"), (3, "b"), (2, "c")]:
        progress.record("stage", stars)
        progress.prefer("theme", theme)
    again = Progress.load(tmp_path / "new" / "folder")
    assert (again.stars("stage"), again.preference("theme", "")) == (3, "c")


def test_version_1_is_read(tmp_path):
    shutil.copy(VERSION_1, tmp_path / "progress.json")
    progress = Progress.load(tmp_path)
    assert [progress.stars(key) for key in ("01-one-update", "06-cliff", "other")] == [3, 1, 0]
    assert progress.preference("reduced_motion", False) and progress.preference("theme", "dark") == "light"
    assert progress.preference("theme", False) is False  # the wrong type for this default
    assert progress.notice is None


def test_two_open_apps_lose_nothing(tmp_path):
    first = Progress.load(tmp_path)
    first.prefer("theme", "dark")
    second = Progress.load(tmp_path)
    first.record("a", 3)
    second.record("a", 1)
    second.record("b", 2)
    second.prefer("theme", "light")
    first.prefer("reduced_motion", True)
    both = Progress.load(tmp_path)
    assert (both.stars("a"), both.stars("b")) == (3, 2)
    assert (both.preference("theme", ""), both.preference("reduced_motion", False)) == ("light", True)


def test_two_apps_that_save_at_the_same_moment_lose_nothing(tmp_path, monkeypatch):
    """The second saves after the first has read the file and before it writes, and gets as far as it can."""
    fcntl = pytest.importorskip("fcntl")
    first, second = Progress.load(tmp_path), Progress.load(tmp_path)
    is_held_up_or_done, flock = threading.Event(), fcntl.flock

    def save_second():
        try:
            second.record("b", 2)
            second.prefer("theme", "light")
        finally:
            is_held_up_or_done.set()

    def noting_a_wait(folder, how):
        try:
            flock(folder, how | fcntl.LOCK_NB)
        except BlockingIOError:
            is_held_up_or_done.set()
            flock(folder, how)

    def write_late(path, data):
        if threading.current_thread() is not other:
            other.start()
            is_held_up_or_done.wait()
        write_atomically(path, data)

    other = threading.Thread(target=save_second)
    monkeypatch.setattr(fcntl, "flock", noting_a_wait)
    monkeypatch.setattr("engine.campaign.progress.write_atomically", write_late)
    first.record("a", 3)
    other.join()
    both = Progress.load(tmp_path)
    assert (both.stars("a"), both.stars("b"), both.preference("theme", "")) == (3, 2, "light")


def test_a_disk_without_locks_still_saves(tmp_path, monkeypatch):
    def refuse(folder, how):
        raise OSError(errno.ENOLCK, "")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    Progress.load(tmp_path).record("a", 2)
    assert Progress.load(tmp_path).stars("a") == 2


@pytest.mark.parametrize(
    "damage",
    [b"", b"\xff\x00\xfe", b'{"version": 1, "sta', b"[]", b'{"version": 1, "stars": {"a": 9}, "preferences": {}}'],
)
def test_each_damaged_file_is_set_aside(tmp_path, damage):
    for number in (1, 2):
        (tmp_path / "progress.json").write_bytes(damage + b" " * number)
        progress = Progress.load(tmp_path)
        assert f"progress-damaged-{number}.json" in progress.notice
        progress.record("b", 1)
    assert [(tmp_path / f"progress-damaged-{n}.json").read_bytes() for n in (1, 2)] == [damage + b" ", damage + b"  "]
    assert Progress.load(tmp_path).stars("b") == 1


def test_damage_while_the_app_is_open_costs_no_stars(tmp_path):
    progress = Progress.load(tmp_path)
    progress.record("a", 2)
    progress.path.write_text("oops")
    progress.record("b", 1)
    assert Progress.load(tmp_path).stars("a") == 2
    assert (tmp_path / "progress-damaged-1.json").read_text() == "oops"


def test_a_newer_file_is_left_alone(tmp_path):
    (tmp_path / "progress.json").write_text('{"version": 2}')
    progress = Progress.load(tmp_path)
    assert "newer gridtui" in progress.notice
    with pytest.raises(InputError, match="newer gridtui"):
        progress.record("a", 3)
    assert progress.stars("a") == 3
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"version": 2}']


@pytest.mark.parametrize(("code", "message"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_a_failed_save_is_reported_and_made_up_later(tmp_path, monkeypatch, code, message):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    progress = Progress.load(tmp_path)
    progress.record("a", 1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(InputError, match=message):
            progress.record("a", 3)
        with pytest.raises(InputError, match=message):
            progress.prefer("theme", "light")
    assert (progress.stars("a"), progress.preference("theme", ""), Progress.load(tmp_path).stars("a")) == (
        3,
        "light",
        1,
    )
    progress.record("b", 1)
    saved = Progress.load(tmp_path)
    assert (saved.stars("a"), saved.preference("theme", "")) == (3, "light")


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot make its folder"):
        Progress.load(tmp_path / "file" / "folder").record("a", 1)
