"""The questions on the way to a saved file. Each of these runs in a worker, since it waits for answers."""

import asyncio
import os
from collections.abc import Mapping
from pathlib import Path

from engine.errors import InputError
from engine.level.editing import completed
from engine.level.reading import LevelFile
from engine.level.reading.whole import missing
from tui.navigation import Navigator
from tui.session.document import SUFFIX, Document, as_typed
from tui.session.file_names import stem_of, unused_stem, usable_path
from tui.widgets.dialogs import Choice, Prompt

ELSEWHERE = {"elsewhere": "Save under another name"}


class CancelledSaveError(Exception):
    pass


async def save(app: Navigator, document: Document, ask_name: bool = False) -> bool:
    """Whether it was saved. Nothing is written until every question has its answer."""
    try:
        kept_out = await _sets_to_keep_out(app, document)
        path = None if ask_name else document.file.path
        while not await _save_to(app, document, path or await _name(app, document), kept_out):
            path = None
    except CancelledSaveError:
        return False
    except InputError as error:
        document.keeps_sets_out = False  # or a file that needs them could never be saved
        app.complain(error)
        return False
    return True


async def may_leave(app: Navigator, document: Document) -> bool:
    """True once nothing unsaved is left, or the user has given it up."""
    if loss := document.loss:
        options = {"save": "Save and leave", "stay": "Go back", "leave": "Leave and lose them"}
        answer = await app.push_screen_wait(Choice("Save first?", options, loss))
        if answer == "save":
            await save(app, document)
        if answer != "leave" and document.is_changed:
            return False
    app.documents.discard(document)
    return True


async def _save_to(app: Navigator, document: Document, path: Path, kept_out: tuple[str, ...]) -> bool:
    """False if the user would rather save elsewhere."""
    file = await _readable_copy(app, document, path, kept_out)
    exists = os.path.lexists(path)
    if danger := document.danger(path):
        options = {**ELSEWHERE, "overwrite": "Overwrite it", "stay": "Go back"}
        if await _ask(app, "Overwrite it?", options, danger) == "elsewhere":
            return False
    try:
        # Not a daemon thread: quitting waits for a file that is being written.
        await asyncio.to_thread(document.write, file, exists)
    except InputError as error:
        await _ask(app, "Not saved", {**ELSEWHERE, "stay": "Go back"}, f"{error.headline}. Your edits are still here.")
        return False
    return True


async def _readable_copy(app: Navigator, document: Document, path: Path, kept_out: tuple[str, ...]) -> LevelFile:
    level = document.draft.level
    file, problem = await asyncio.to_thread(document.copy_for, path, level, kept_out)
    if problem is None:
        return file
    whole, lacks = completed(level), " and a ".join(missing(level))
    options = {"stay": "Go back"} | ({"complete": f"Add a {lacks} for now, and save"} if whole != level else {})
    options["save"] = "Save it as it is"
    if await _ask(app, "Not finished", options, problem) == "save":
        return file
    document.draft.change(whole)
    return await _readable_copy(app, document, path, kept_out)


async def _sets_to_keep_out(app: Navigator, document: Document) -> tuple[str, ...]:
    sets = document.standing_sets
    if sets and not document.keeps_sets_out:
        options = {"out": "Keep the file's own values", "in": "Write these into the file", "stay": "Go back"}
        question = f"The level was opened with {as_typed(sets)}."
        document.keeps_sets_out = await _ask(app, "Save the overrides too?", options, question) == "out"
    return sets if document.keeps_sets_out else ()


async def _name(app: Navigator, document: Document) -> Path:
    usual = unused_stem(stem_of(document.draft.level.name), [SUFFIX]) + SUFFIX
    if not (text := await app.push_screen_wait(Prompt("Save the level", "File name:", usual, usable_path))):
        raise CancelledSaveError
    return usable_path(text)


async def _ask(app: Navigator, title: str, options: Mapping[str, str], question: str) -> str:
    answer = await app.push_screen_wait(Choice(title, options, question))
    if answer in (None, "stay"):
        raise CancelledSaveError
    return answer
