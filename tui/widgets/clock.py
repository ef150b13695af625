"""When a screen draws: sixty times a second while it moves, at once after a key, and never at rest."""

import asyncio
import time
from collections.abc import Callable

FRAME_SECONDS = 1 / 60
# While there is training to hurry, fewer frames leave it more of the processor.
HURRIED_FRAME_SECONDS = 1 / 40
SOONEST_FRAME_SECONDS = 1 / 120
# Left free after a frame, and after a slice of work, for keys and for Textual's own painting.
AFTER_FRAME_SECONDS, AFTER_WORK_SECONDS = 0.003, 0.0003


class FrameClock:
    def __init__(
        self,
        draw: Callable[[], bool],
        work: Callable[[], object],
        is_hurried: Callable[[], bool],
        post: Callable[[Callable[[], None]], object],
    ) -> None:
        """`draw` says whether more frames are needed. `post` queues a call behind the screen's other messages."""
        self._draw, self._work, self._is_hurried, self._post = draw, work, is_hurried, post
        self._drawn = self._due = 0.0
        self._next: asyncio.TimerHandle | None = None
        self._is_posted = False

    def wake(self) -> None:
        self._due = min(self._due, self._drawn + SOONEST_FRAME_SECONDS)
        self._tick_in(self._due - time.monotonic())

    def _tick_in(self, seconds: float) -> None:
        if self._next:
            self._next.cancel()
        self._next = asyncio.get_running_loop().call_later(max(seconds, 0), self._ring)

    def _ring(self) -> None:
        if not self._is_posted:
            self._is_posted = True
            self._post(self._tick)

    def _tick(self) -> None:
        self._is_posted, now = False, time.monotonic()
        if now < self._due:
            if hurried := self._is_hurried():
                self._work()
            self._tick_in(AFTER_WORK_SECONDS if hurried else self._due - now)
            return
        self._drawn, moving, hurried = now, self._draw(), self._is_hurried()
        period = HURRIED_FRAME_SECONDS if hurried else FRAME_SECONDS
        # From when this frame was due, so that the timer's lateness does not add up.
        self._due = max(self._due + period, now + period / 2)
        if moving:
            self._tick_in(max(AFTER_FRAME_SECONDS, 0 if hurried else self._due - time.monotonic()))
