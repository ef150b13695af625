import errno
import os
import sys

import pytest

from engine.errors import InputError
from engine.files import write_atomically
from tests.platforms import posix_only


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "level.txt"
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix_only
def test_a_link_is_followed_and_permissions_are_kept(old, tmp_path):
    old.chmod(0o640)
    link = tmp_path / "link"
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert contents(tmp_path) == {"level.txt": b"new", "link": b"new"}
    assert link.is_symlink()
    assert old.stat().st_mode & 0o777 == 0o640


def test_without_overwrite_only_a_new_file_is_written(old, tmp_path):
    write_atomically(tmp_path / "other", b"new", overwrite=False)
    with pytest.raises(InputError, match="already exists"):
        write_atomically(old, b"new", overwrite=False)
    assert contents(tmp_path) == {"level.txt": b"old", "other": b"new"}
    assert (tmp_path / "other").stat().st_mode == old.stat().st_mode


def test_a_file_that_appears_during_the_write_is_not_overwritten(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "late").write_bytes(b"theirs"))
    with pytest.raises(InputError, match="already exists"):
        write_atomically(tmp_path / "late", b"ours", overwrite=False)
    assert contents(tmp_path) == {"late": b"theirs"}


@pytest.mark.parametrize(
    ("code", "message"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"), (errno.EIO, "output error")]
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(old, tmp_path, monkeypatch, code, message):
    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=message):
        write_atomically(old, b"new")
    assert contents(tmp_path) == {"level.txt": b"old"}


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() == 0, reason="only POSIX modes, which root ignores")
def test_read_only_files_and_folders_are_refused(old, tmp_path):
    old.chmod(0o444)
    (tmp_path / "locked").mkdir(0o555)
    for path in (old, tmp_path / "locked" / "new"):
        with pytest.raises(InputError, match="read-only"):
            write_atomically(path, b"new")
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("name", "message"), [("missing/new", "folder does not exist"), (".", "is a folder"), ("pipe", "not a regular")]
)
@posix_only
def test_a_path_that_cannot_be_a_file_is_refused(tmp_path, name, message):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match=message):
        write_atomically(tmp_path / name, b"new")
