"""Cutting long work into calls of a chosen duration, so that keys and Ctrl+C are heard between them."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

FIRST_SLICE = 16
MOST_GROWTH = 4


class Pacer:
    """Learns how many moves fit in a time. A move can cost ten nanoseconds or ten milliseconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.moves = FIRST_SLICE

    def run(self, work: Callable[[int], Result], made: Callable[[], int]) -> Result:
        """Call `work` with a number of moves; `made` counts the moves so far."""
        began, before = time.perf_counter(), made()
        result = work(self.moves)
        took, done = time.perf_counter() - began, made() - before
        if done >= self.moves or took > self.seconds:
            self.moves = max(1, min(MOST_GROWTH * self.moves, int(done * self.seconds / max(took, 1e-9))))
        return result
