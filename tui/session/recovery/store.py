"""Recovery copies on disk, and the thread that writes them. Each is a folder, locked by the app that is using it."""

import glob
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal, Self, TypeVar

from engine.errors import InputError, printable
from engine.files import write_atomically
from tui.session.background import REST

ABOUT, LOCK = "about.json", "lock"
# A folder that has gone this long without its description was left by an app that was killed while writing it.
ABANDONED_SECONDS = 600
Result = TypeVar("Result")


@dataclass(frozen=True)
class About:
    label: str  # for the menu's list
    description: str
    file: str | None  # where the work was to be saved
    steps: dict[str, int] = field(default_factory=dict)  # of each run, by a hash of what caused them
    time: float = field(default_factory=time.time)


@dataclass(unsafe_hash=True)
class RecoveryCopy:
    folder: Path
    about: About = field(compare=False)
    _lock: BinaryIO | None = field(default=None, compare=False)

    @classmethod
    def create(cls, parent: Path, about: About, write_files: Callable[[Path], None]) -> Self:
        """The description is written last, so a copy is whole or is not listed. It is returned locked."""
        copy = cls(parent / os.urandom(6).hex(), about)
        copy.folder.mkdir(parents=True)
        try:
            copy._lock = try_lock(copy.folder / LOCK)
            write_files(copy.folder)
            write_atomically(copy.folder / ABOUT, json.dumps(asdict(about)).encode())
        except Exception:
            copy.remove()
            raise
        return copy

    @property
    def kind(self) -> Literal["runs", "edits"]:
        return "runs" if self.about.steps else "edits"

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())

    def lock(self) -> bool:
        """False if it has gone, or another app is using it."""
        with suppress(OSError):
            self._lock = self._lock or try_lock(self.folder / LOCK)
        return self._lock is not None

    def claim(self) -> None:
        if not self.lock():
            raise InputError("Another gridtui has opened or removed this copy.")

    def unlock(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    def remove(self) -> None:
        with suppress(OSError):
            (self.folder / ABOUT).unlink()
        self.unlock()  # Windows cannot remove an open file
        shutil.rmtree(self.folder, ignore_errors=True)


def unused_copies(parent: Path) -> list[RecoveryCopy]:
    """Those that no open app is using."""
    found = []
    for name in glob.glob(f"*/{ABOUT}", root_dir=parent):  # noqa: PTH207 (Path.glob raises in an unreadable folder)
        path = parent / name
        if (about := _read_about(path)) and (copy := RecoveryCopy(path.parent, about)).lock():
            copy.unlock()
            found.append(copy)
    return found


def newest_first(copies: Sequence[RecoveryCopy]) -> list[RecoveryCopy]:
    return sorted(copies, key=lambda copy: -copy.about.time)


def trim(parent: Path, best_first: Sequence[RecoveryCopy], most: int, most_bytes: int) -> None:
    """Remove the copies that do not fit the limits, though never the first, and any that were left half written."""
    kept = size = 0
    for copy in best_first:
        with suppress(FileNotFoundError):  # another app has just removed it
            if kept == 0 or (kept < most and size + copy.size <= most_bytes):
                kept, size = kept + 1, size + copy.size
            elif copy.lock():
                copy.remove()
    for folder in parent.iterdir():
        with suppress(FileNotFoundError):
            if not (folder / ABOUT).exists() and time.time() > folder.stat().st_mtime + ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def full_path(path: Path | None) -> str | None:
    """A copy may be opened from another folder. None if the current one has been removed."""
    try:
        return str(path.absolute()) if path else None
    except OSError:
        return None


def _read_about(path: Path) -> About | None:
    with suppress(OSError, ValueError, TypeError):
        match about := About(**json.loads(path.read_bytes())):
            case About(str(), str(), str() | None, dict(), float()):
                return about
    return None


def try_lock(path: Path) -> BinaryIO | None:
    """The open file, which holds the lock until it is closed. None if something else holds it."""
    file = path.open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        return None
    return file


class Writer:
    """Writes in order, and then rests, so that a large level is copied less often."""

    def __init__(self, clock: Callable[[], float], least_rest: float) -> None:
        self.problem: str | None = None  # why the latest write failed
        self._clock, self._least_rest = clock, least_rest
        self._rested = clock() + least_rest
        self._thread = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None

    @property
    def is_writing(self) -> bool:
        return self._latest is not None and not self._latest.done()

    @property
    def is_rested(self) -> bool:
        return not self.is_writing and self._clock() >= self._rested

    def write(self, work: Callable[[], None]) -> None:
        self._latest = self._thread.submit(self._write, work)

    def after_writes(self, work: Callable[[], Result]) -> Future[Result]:
        return self._thread.submit(work)

    def wait(self) -> None:
        self.after_writes(lambda: None).result()

    def _write(self, work: Callable[[], None]) -> None:
        began = self._clock()
        try:
            work()
            self.problem = None
        except InputError as error:
            self.problem = error.message.removeprefix("cannot save: ").partition(";")[0]
        except Exception as error:  # no failure of a spare copy may stop the work itself
            self.problem = printable(getattr(error, "strerror", None) or repr(error))
        now = self._clock()
        self._rested = now + max(self._least_rest, REST * (now - began))
