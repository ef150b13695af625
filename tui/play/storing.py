"""Saving a run and exporting pictures of it, off the screen's thread."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.files import write_atomically
from tui.file_names import stem_of, unused_stem
from tui.play.curves import kind_shown
from tui.run_dialogs import save_by_name

if TYPE_CHECKING:
    from tui.play.screen import PlayScreen


def write_new_files(name: str, files: Mapping[str, bytes]) -> str:
    """Into the current folder, under names that are free. Returns what to tell the user."""
    stem = unused_stem(stem_of(name), list(files))
    for suffix, data in files.items():
        write_atomically(stem + suffix, data, overwrite=False)
    return f"Wrote {', '.join(stem + suffix for suffix in files)}."


def save(screen: "PlayScreen") -> None:
    async def ask_and_save() -> None:
        await save_by_name(screen.app, screen.session)
        screen.wake()

    if screen.is_active:
        screen.app.run_worker(ask_and_save())


def export(screen: "PlayScreen") -> None:
    from tui.export import run_files

    session = screen.session
    runs, curve = [lane.run.fork() for lane in session.lanes], kind_shown(session.lanes, screen.overlays.curve)
    name = session.world.level.name
    _report(screen, lambda: write_new_files(name, run_files(runs, curve)))


def _report(screen: "PlayScreen", work: Callable[[], str]) -> None:
    async def run() -> None:
        try:
            # Not a daemon thread: quitting waits for a file that is being written.
            screen.session.say(await asyncio.to_thread(work), "good", 10)
        except InputError as error:
            screen.session.say(error.headline, "bad", 20)
        screen.wake()

    screen.app.run_worker(run())
