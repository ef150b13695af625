"""The questions on the way to a saved level or run. Each runs in a worker, since it waits for answers."""

import asyncio
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.level.consistency import missing
from engine.level.editing import completed
from engine.level.reading import LevelFile
from engine.run.run import Run
from tui.navigation import Navigator
from tui.session.document import SUFFIX, Document, as_typed
from tui.session.file_names import stem_of, unused_path, usable_path
from tui.session.run_file import ProgressAtRiskError, RunFile, RunSummary
from tui.session.session import Opening, Session
from tui.widgets.dialogs import Choice
from tui.widgets.form import Field, prompt

ELSEWHERE = {"elsewhere": "Save under another name"}
KEEP_BOTH, REPLACE, STAY = {"both": "Keep both"}, {"replace": "Replace the run in the file"}, {"stay": "Go back"}


async def start_over_a_run(app: Navigator, opening: Opening, file: RunFile) -> Opening:
    """What to open when --save names a file that holds progress already."""
    options = KEEP_BOTH | ({"continue": "Continue the run in the file"} if file.summary else {}) | REPLACE
    name, other_name = file.path.name, file.beside().path.name
    question = f"{name} holds {file.contents}.\n\nIf you keep both, the new run is saved as {other_name}."
    answer = await app.push_screen_wait(Choice("There is a run in that file", options, question))
    if answer == "both":
        return replace(opening, run_file=file.beside())
    if answer == "replace":
        file.allow_replacing()
    if answer == "continue":
        try:
            run = file.read()
        except InputError as error:
            app.complain(error)
            return opening
        is_same_level = opening.file and opening.file.level == run.state.world.level
        return replace(opening, run=run, file=opening.file if is_same_level else None, paused=True)
    return opening


async def save_by_name(app: Navigator, session: Session) -> None:
    """The save key."""
    usual = session.files[-1].path if session.files and len(session.trainers) == 1 else None
    if (named := await _name_for_run(app, session, usual)) is None:
        return
    run = session.trainer.run.fork()
    if isinstance(file := await _save_run(app, session, run, named, partial(session.save, run), {}, {}), RunFile):
        if named is session.run_file and file is not named:
            session.run_file, session.saved_in = file, [named, *session.saved_in]
        who = f"{run.state.settings.title} alone, " if len(session.trainers) > 1 else ""
        session.say(f"Saved {who}at step {run.step:,}. Go on later with: gridtui resume {file.path}", "good", 10)


async def save_before_quitting(app: Navigator, session: Session) -> bool:
    """False if the user would rather stay."""
    if (file := session.run_file) is None:
        return True
    session.pause()
    can_recover = app.copies.runs.writer.problem is None
    on_conflict = {"give up": "Quit without saving this run"}
    on_failure = {"quit": "Quit, and keep it in the menu" if can_recover else "Quit and lose it"}
    for run in session.runs_to_save(file):
        ending = await _save_run(app, session, run, file, partial(session.save_if_needed, run), on_conflict, on_failure)
        if ending in (None, "stay"):
            return False
        if ending == "give up":
            session.given_up.append(RunSummary.of(run))
    return True


async def _save_run(
    app: Navigator,
    session: Session,
    run: Run,
    file: RunFile,
    write: Callable[[RunFile], None],
    on_conflict: dict[str, str],
    on_failure: dict[str, str],
) -> RunFile | str | None:
    """The file that took the run, or else the answer with which the user ended it."""
    summary = RunSummary.of(run)
    while True:
        try:
            # Not a daemon thread: quitting waits for a file that is being written.
            await asyncio.to_thread(write, file)
            return file
        except ProgressAtRiskError:
            question = Choice("Keep both runs?", KEEP_BOTH | REPLACE | on_conflict | STAY, _conflict(summary, file))
        except InputError as error:
            options = ELSEWHERE | on_failure | STAY
            question = Choice("Not saved", options, f"{error.headline}.\n\nThis run: {summary}.")
        answer = await app.push_screen_wait(question)
        if answer == "both":
            file = file.beside()
        elif answer == "replace":
            if file.summary:
                session.given_up.append(file.summary)
            file.allow_replacing()
        elif answer == "elsewhere":
            file = await _name_for_run(app, session, None) or file
        else:
            return answer


class CancelledSaveError(Exception):
    pass


async def save_level(app: Navigator, document: Document, ask_name: bool = False) -> bool:
    """Whether it was saved. Nothing is written until every question has its answer."""
    try:
        kept_out = await _sets_to_keep_out(app, document)
        path = None if ask_name else document.file.path
        while not await _save_to(app, document, path or await _name_for_level(app, document), kept_out):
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
            await save_level(app, document)
        if answer != "leave" and document.is_changed:
            return False
    app.documents.discard(document)
    return True


async def _save_to(app: Navigator, document: Document, path: Path, kept_out: tuple[str, ...]) -> bool:
    """False if the user would rather save elsewhere."""
    file = await _readable_copy(app, document, path, kept_out)
    exists = os.path.lexists(path)
    if danger := document.danger(path):
        options = {**ELSEWHERE, "overwrite": "Overwrite it", **STAY}
        if await _ask(app, "Overwrite it?", options, danger) == "elsewhere":
            return False
    try:
        # Not a daemon thread: quitting waits for a file that is being written.
        await asyncio.to_thread(document.write, file, exists)
    except InputError as error:
        await _ask(app, "Not saved", ELSEWHERE | STAY, f"{error.headline}. Your edits are still here.")
        return False
    return True


async def _readable_copy(app: Navigator, document: Document, path: Path, kept_out: tuple[str, ...]) -> LevelFile:
    level = document.draft.level
    file, problem = await asyncio.to_thread(document.copy_for, path, level, kept_out)
    if problem is None:
        return file
    whole, lacks = completed(level), " and a ".join(missing(level))
    options = STAY | ({"complete": f"Add a {lacks} for now, and save"} if whole != level else {})
    options["save"] = "Save it as it is"
    if await _ask(app, "Not finished", options, problem) == "save":
        return file
    document.draft.change(whole)
    return await _readable_copy(app, document, path, kept_out)


async def _sets_to_keep_out(app: Navigator, document: Document) -> tuple[str, ...]:
    sets = document.standing_sets
    if sets and not document.keeps_sets_out:
        options = {"out": "Keep the file's own values", "in": "Write these into the file", **STAY}
        question = f"The level was opened with {as_typed(sets)}."
        document.keeps_sets_out = await _ask(app, "Save the overrides too?", options, question) == "out"
    return sets if document.keeps_sets_out else ()


async def _name_for_level(app: Navigator, document: Document) -> Path:
    usual = unused_path(Path(stem_of(document.draft.level.name) + SUFFIX))
    if path := await _ask_path(app, "Save the level", usual):
        return path
    raise CancelledSaveError


async def _ask_path(app: Navigator, title: str, usual: Path) -> Path | None:
    field = Field("file", str(usual), help="A name, or a path.")
    return await app.push_screen_wait(prompt(title, field, usable_path, "save"))


async def _ask(app: Navigator, title: str, options: Mapping[str, str], question: str) -> str:
    answer = await app.push_screen_wait(Choice(title, options, question))
    if answer in (None, "stay"):
        raise CancelledSaveError
    return answer


def _conflict(summary: RunSummary, file: RunFile) -> str:
    theirs = file.summary.told_from(summary) if file.summary else file.contents
    return (
        f"{file.path.name} holds progress that this run does not have.\n\n"
        f"In the file: {theirs}.\nThis run: {summary.told_from(file.summary or summary)}.\n\n"
        f"If you keep both, this run is saved as {file.beside().path.name}."
    )


async def _name_for_run(app: Navigator, session: Session, usual: Path | None) -> RunFile | None:
    from engine.run import saved

    usual = usual or unused_path(Path(stem_of(session.world.level.name) + saved.SUFFIX))
    if not (path := await _ask_path(app, "Save this run", usual)):
        return None
    return next((file for file in session.files if file.path == path), None) or RunFile(path, session.student)
