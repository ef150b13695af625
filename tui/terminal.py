"""Running the app in a terminal, which may be closed or may send signals."""

import asyncio
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from tui.app import GridApp
from tui.session.session import Opening

# A thread that is busy in Python must hand the screen the interpreter quickly, many times in each frame.
SWITCH_SECONDS = 0.0002
CTRL_C_EVENT, CLOSING_SECONDS = 0, 4.5  # Windows waits for five

_console_handlers: list[object] = []  # Windows may call one until the process ends


class _Outliving(io.FileIO):
    """Output to a terminal that may vanish. After a failed write, Textual would wait for ever on its writing thread."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def launch(opening: Opening, tell: Callable[[str], None]) -> int:
    """Run the app until it is quit. Returns the exit status. `tell` is for what must be said afterwards."""
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform != "win32" and (drawn_on := sys.__stderr__):
        output = io.BufferedWriter(_Outliving(drawn_on.fileno(), "w", closefd=False))
        sys.__stderr__ = io.TextIOWrapper(output, drawn_on.encoding, drawn_on.errors)  # type: ignore[misc]
    if os.environ.get("NO_COLOR") == "":  # which by convention means nothing, though Textual would heed it
        del os.environ["NO_COLOR"]
    app = GridApp(opening)
    asyncio.run(_run_until_told(app, tell))
    return app.return_code or 0


async def _run_until_told(app: GridApp, tell: Callable[[str], None]) -> None:
    """A signal ends the app in the ordinary way, which gives the terminal back."""
    with _ending_on_signals(partial(_end, app)):
        try:
            await app.run_async()
        finally:
            # Here, where the handlers still stand: a closing terminal may send its signal twice.
            for message in app.copies.close(app.sessions_to_save, app.documents):
                tell(message)


def _end(app: GridApp, number: int) -> None:
    app.call_later(app.exit, return_code=128 + number)


@contextmanager
def _ending_on_signals(end: Callable[[int], None]) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        with closing_console(lambda: loop.call_soon_threadsafe(end, signal.SIGTERM)):
            yield
    else:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            loop.add_signal_handler(number, end, number)
        yield


@contextmanager
def closing_console(end: Callable[[], object]) -> Iterator[Callable[[int], bool]]:
    """Windows tells of a closing window on another thread, and ends the process as soon as that is answered."""
    import ctypes

    has_ended = threading.Event()

    def handle(event: int) -> bool:
        if event == CTRL_C_EVENT:
            return False
        end()
        return has_ended.wait(CLOSING_SECONDS)

    if sys.platform == "win32":
        _console_handlers.append(ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(_console_handlers[-1], True)
    try:
        yield handle
    finally:
        has_ended.set()
