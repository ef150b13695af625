"""Running the app in a terminal, which may be closed or may send signals."""

import asyncio
import io
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from tui.app import GridApp
from tui.session.session import Opening

# A thread that is busy in Python must hand the screen the interpreter quickly, many times in each frame.
SWITCH_SECONDS = 0.0002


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
    app = GridApp(opening)
    asyncio.run(_run_until_told(app, tell))
    return app.return_code or 0


async def _run_until_told(app: GridApp, tell: Callable[[str], None]) -> None:
    """A signal ends the app in the ordinary way, which gives the terminal back."""
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if number := getattr(signal, name, None):
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(
                    number, partial(app.call_later, app.exit, return_code=128 + number)
                )
    try:
        await app.run_async()
    finally:
        # Here, where the handlers still stand: a closing terminal may send its signal twice.
        for message in app.copies.close(app.sessions_to_save, app.documents):
            tell(message)
