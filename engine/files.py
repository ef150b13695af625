"""Saving a file so that a failure never costs what was there."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from engine.errors import InputError

Name = str | os.PathLike[str]

_NO_FOLDER = "its folder does not exist; create it or choose another"
_NO_SPACE = "the disk is full; free some space or save elsewhere"
_READ_ONLY = "the file or its folder is read-only; change the permissions or save elsewhere"
_REASONS = {
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.ENOSPC: _NO_SPACE,
    errno.EDQUOT: _NO_SPACE,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: _READ_ONLY,
    errno.EBUSY: "another program, such as a spreadsheet, has the file open; close it there or save elsewhere",
    errno.EEXIST: "the file already exists; choose another name",
    errno.EISDIR: "this is a folder; name a file",
    errno.ESPIPE: "this is not a regular file; name a file",
}


class FileKind(NamedTuple):
    name: str
    recognises: Callable[[Path], bool]


def write_atomically(path: Name, data: bytes, *, overwrite: bool = True) -> None:
    with replacing(path, overwrite=overwrite) as file:
        file.write(data)


@contextmanager
def replacing(path: Name, *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Afterwards the file holds all that was written, or is as it was. A symbolic link is followed, not replaced."""
    with _explained(path):
        target = Path(os.path.realpath(path))
        _check_replaceable(target, overwrite)
        temporary = target.with_name(f".gridtui-{os.urandom(6).hex()}.tmp")
        try:
            with temporary.open("xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, temporary)
                yield file
                file.flush()
                os.fsync(file.fileno())
            if not overwrite:
                # Claims the name, in case a file appeared while this one was being written.
                target.touch(exist_ok=False)
            try:
                temporary.replace(target)
            except PermissionError as error:
                # The file was writable a moment ago, and so was its folder.
                raise OSError(errno.EBUSY, "") if sys.platform == "win32" else error from None
        finally:
            with suppress(OSError):
                temporary.unlink()


def check_output(path: Path, kind: FileKind) -> None:
    """Refuse now, before long work, a file that could not be written or that holds something else."""
    with _explained(path):
        target = Path(os.path.realpath(path))
        _check_replaceable(target, overwrite=True)
        if not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            raise OSError(errno.EACCES if target.parent.is_dir() else errno.ENOENT, "")
        if target.exists() and target.stat().st_size and not kind.recognises(target):
            problem = f"this file is not {kind.name}, so it is left as it is; choose another name"
            raise InputError(problem, file=str(path))


@contextmanager
def _explained(path: Name) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = _REASONS.get(error.errno or 0, f"{error.strerror}; save elsewhere")
        raise InputError(f"cannot save: {reason}", file=os.fspath(path)) from None


def _check_replaceable(target: Path, overwrite: bool) -> None:
    """A rename would go ahead in all of these cases, or fail less clearly."""
    if not target.exists():
        return
    if not target.is_file():
        raise OSError(errno.EISDIR if target.is_dir() else errno.ESPIPE, "")
    if not overwrite:
        raise OSError(errno.EEXIST, "")
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "")
