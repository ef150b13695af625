"""Stopping a student's function that never returns, which would otherwise take the keyboard with it."""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from engine.run import student

PATIENCE_SECONDS = 3.0


def _interrupt(_: int, frame: FrameType | None) -> None:
    if any(caller.f_code.co_filename == student.__file__ for caller, _ in traceback.walk_stack(frame)):
        raise TimeoutError(f"no answer after {PATIENCE_SECONDS:g} seconds; look for a loop that never ends")


@contextmanager
def watchdog() -> Iterator[None]:
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return
    usual = signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
