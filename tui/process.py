"""The process: how it begins and how it ends."""

import atexit
import gc
import os
import sys
import threading
from typing import NoReturn

CRASHED, INTERRUPTED = 1, 130
# Most of a command's objects come from imports and stay, so they are seldom worth a collection.
YOUNG_OBJECTS = 50_000


def run() -> NoReturn:
    status = CRASHED
    atexit.register(lambda: _leave_before_teardown(status))  # registered first, so it runs last
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        from tui.cli import main  # here, so that Ctrl+C during the imports is caught too

        status = main()
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # or exiting would spend a fifth of a second collecting Numba's objects
    sys.exit(status)


def _leave_before_teardown(status: int) -> None:
    """Python's teardown frees what a background thread may be using from native code, as LLVM does its callbacks."""
    if any(thread.daemon for thread in threading.enumerate()):
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)
