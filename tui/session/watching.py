"""Reloading a level whenever its file is saved."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType

from engine.errors import InputError, printable
from engine.level.reading import LevelFile, load_level
from engine.world.building import build_world
from engine.world.world import World
from tui.session.background import off_thread
from tui.session.session import Session

# A save is taken as finished after this many quiet milliseconds, or this many in all.
QUIET, LONGEST = 25, 400
# Under WSL the watcher misses a second save in the same second, so the file itself is looked at this often.
RECHECK = 1000


async def watch_level(session: Session, wake: Callable[[], None]) -> None:
    if session.file is None or (path := session.file.path) is None:
        return
    stop = threading.Event()
    try:
        # A cancellation does not reach the watcher's thread, and quitting would wait for it. The event does.
        await asyncio.shield(_watch(path, session, wake, stop))
    finally:
        stop.set()


async def _watch(path: Path, session: Session, wake: Callable[[], None], stop: threading.Event) -> None:
    # Editors save by renaming, which would end a watch on the file itself. macOS and Windows ignore case in names.
    files = {path.absolute(), path.resolve()}
    names, folders, stamp = {file.name.casefold() for file in files}, {file.parent for file in files}, _stamp(path)
    timing = {"step": QUIET, "debounce": LONGEST, "rust_timeout": RECHECK, "yield_on_timeout": True}
    try:
        watch = partial((await off_thread(_import_watchfiles)).awatch, recursive=False, stop_event=stop, **timing)
        async for changes in watch(*folders, watch_filter=lambda _, changed: Path(changed).name.casefold() in names):
            before, stamp = stamp, _stamp(path)
            if changes or stamp != before:
                await reload(session)
                wake()
    except (ImportError, OSError, RuntimeError) as error:
        session.file_problem = f"The file cannot be watched, so saves will not show: {printable(str(error))}"
        wake()


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return (status := path.stat()).st_mtime_ns, status.st_size
    return None


def _import_watchfiles() -> ModuleType:
    import watchfiles

    return watchfiles


async def reload(session: Session) -> None:
    """A broken save leaves the run as it is, under the error."""
    if (old := session.file) is None or (path := old.path) is None:
        return
    try:
        file, world = await off_thread(lambda: _load(path, old))
        session.file_problem = None
        if session.file and file.level == session.file.level:
            session.file = file
        else:
            session.reload(file, world)
    except InputError as error:
        error.file = path.name
        session.notice, session.file_problem = None, f"{error.headline}. The last good level is still shown."


def _load(path: Path, old: LevelFile) -> tuple[LevelFile, World]:
    file = load_level(path, old.overrides)
    return file, build_world(file.level)
