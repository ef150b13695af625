"""Reloading a level whenever its file is saved."""

import asyncio
import threading
from collections.abc import Callable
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
    watchfiles = await off_thread(_import_watchfiles)
    # Editors save by renaming, which would end a watch on the file itself.
    files = {path.absolute(), path.resolve()}
    names, folders = {file.name for file in files}, {file.parent for file in files}
    watch = partial(watchfiles.awatch, step=QUIET, debounce=LONGEST, recursive=False, stop_event=stop)
    try:
        async for _ in watch(*folders, watch_filter=lambda _, changed: Path(changed).name in names):
            await reload(session)
            wake()
    except (OSError, RuntimeError) as error:
        session.file_problem = f"The file cannot be watched, so saves will not show: {printable(str(error))}"
        wake()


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
