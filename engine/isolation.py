"""Running a student's code in a process of its own, with nothing but pipes, so that it works on every platform.

This keeps prints, crashes and endless loops away from gridtui. It is no sandbox: the code has the user's permissions.
"""

import builtins
import io
import os
import pickle
import subprocess
import sys
import threading
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import IO, Any, NamedTuple

from engine.errors import InputError

# A child that has sent this many unread messages waits, which bounds what a paused screen has to hold.
UNREAD_MESSAGES = 2
KEPT_CHARACTERS = 20_000


class StudentError(InputError):
    """The student's code failed."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message,), self.__dict__


class Exited(NamedTuple):
    """The last message from any child."""

    status: int

    @property
    def problem(self) -> str:
        return f"its process ended without warning, with status {self.status}"


class Child:
    """`python -m module`, which makes a `Parent`. It ends when it is stopped or forgotten, or when we do."""

    def __init__(self, module: str, folder: Path | None = None) -> None:
        # One thread each for NumPy, since many children run at once. Plots are drawn to no window.
        quiet = {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],  # -P keeps the user's own modules from hiding ours
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=os.environ | quiet,
            start_new_session=True,  # away from the terminal, where the platform has sessions
        )
        self._inbox: Queue[Any] = Queue(UNREAD_MESSAGES)
        threading.Thread(target=_read_child, args=(self._process, self._inbox), daemon=True).start()
        self.stop = weakref.finalize(self, _stop, self._process, self._inbox)

    def send(self, message: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # it has ended, as the next message will say
            _write(self._process.stdin, message)

    def receive(self, seconds: float | None) -> Any:
        """The next message, or `None` if none comes in time."""
        with suppress(Empty):
            return self._inbox.get(timeout=seconds)
        return None

    @property
    def has_mail(self) -> bool:
        return not self._inbox.empty()


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _read(pipe: IO[bytes], deliver: Callable[[Any], None]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            deliver(pickle.load(pipe))


def _read_child(process: "subprocess.Popen[bytes]", inbox: "Queue[Any]") -> None:
    assert process.stdout is not None
    _read(process.stdout, lambda message: None if process.returncode is not None else inbox.put(message))
    inbox.put(Exited(process.wait()))


def _stop(process: "subprocess.Popen[bytes]", inbox: "Queue[Any]") -> None:
    assert process.stdin is not None
    process.kill()
    process.wait()
    with suppress(OSError):
        process.stdin.close()
    with suppress(Empty):  # so that the reader can finish
        while True:
            inbox.get_nowait()


class _Printed(io.BufferedIOBase):
    """The end of what has been printed."""

    def __init__(self) -> None:
        self.tail = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.tail += data
        del self.tail[:-KEPT_CHARACTERS]
        return len(data)

    def fileno(self) -> int:
        return 1


class Parent:
    """The child's end. It takes the pipes for itself, and gives the student's code streams that lead nowhere else."""

    def __init__(self) -> None:
        source, self._sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for stream in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        self._printed = _Printed()
        sys.stdout = sys.stderr = io.TextIOWrapper(self._printed, "utf-8", "replace", write_through=True)
        builtins.input = lambda prompt="": ""  # as if Enter were pressed
        sys.dont_write_bytecode = True
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, args=(source,), daemon=True).start()

    def _listen(self, source: IO[bytes]) -> None:
        _read(source, self._inbox.put)
        os._exit(0)  # the parent has gone

    def receive(self) -> Any:
        return self._inbox.get()

    def send(self, message: object) -> None:
        _write(self._sink, message)

    def take_printed(self) -> str:
        if not self._printed.tail:
            return ""
        printed, self._printed.tail = self._printed.tail, bytearray()
        return printed.decode("utf-8", "replace")


def located(error: BaseException, file: str | None) -> StudentError:
    """An exception, at the last line of this file that it passed through."""
    if isinstance(error, SyntaxError):
        text = (error.text or "").rstrip()
        where = error.filename or file
        return StudentError(f"SyntaxError: {error.msg}", file=where, line=error.lineno, column=error.offset, text=text)
    message = f"{type(error).__name__}: {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if not frames:
        return StudentError(message, file=file)
    return StudentError(f"{message}, in: {frames[-1].line}", file=file, line=frames[-1].lineno)
