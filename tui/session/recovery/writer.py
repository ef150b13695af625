"""A thread that writes copies in order, and says when it has rested enough for the next."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from engine.errors import InputError, printable

Result = TypeVar("Result")

# After a write it rests this many times as long as the write took, so a large level is copied less often.
REST = 9


class Writer:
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
