"""Answers that may be slow, worked out without holding up a frame."""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

Answer = TypeVar("Answer")

# After taking some time, work rests this many times as long before it is done again.
REST = 9


def in_background(work: Callable[[], Answer]) -> Future[Answer]:
    """On a daemon thread, so that quitting never waits for it."""
    future: Future[Answer] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


async def off_thread(work: Callable[[], Answer]) -> Answer:
    return await asyncio.wrap_future(in_background(work))


class BackgroundAnswer(Generic[Answer]):
    """Keeps the latest answer to a question that changes, and is never more than one calculation behind."""

    def __init__(self, least_rest: float = 0.0) -> None:
        self.is_behind = False
        self._least_rest = least_rest
        self._subject: Hashable = None
        self._key: Hashable = None
        self._answer: Answer | None = None
        self._working: Future[Answer] | None = None
        self._began = self._rested = 0.0

    def get(
        self,
        subject: Hashable,
        key: Hashable,
        prepare: Callable[[], Callable[[], Answer]],
        *,
        quick: bool,
        busy: bool = False,
    ) -> Answer | None:
        """An answer about this subject, perhaps for an earlier key.

        `prepare` takes a snapshot and returns the work, which is done at once if `quick`. While `busy`, it rests.
        """
        if subject != self._subject:
            self._subject, self._key, self._answer, self._rested = subject, None, None, 0.0
        if self._working and self._working.done():
            answer, self._working = self._working.result(), None
            if self._key is not None:
                self._keep(answer)
        if key != self._key and not self._working and not (busy and time.monotonic() < self._rested):
            self._key, self._began = key, time.monotonic()
            if quick:
                self._keep(prepare()())
            else:
                self._working = in_background(prepare())
        self.is_behind = key != self._key or self._working is not None
        return self._answer

    def _keep(self, answer: Answer) -> None:
        self._answer, now = answer, time.monotonic()
        self._rested = now + max(self._least_rest, REST * (now - self._began))
