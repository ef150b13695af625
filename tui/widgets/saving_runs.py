"""The questions on the way to a saved run. Each of these runs in a worker, since it waits for answers."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from engine.errors import InputError
from engine.run.run import Run
from tui.session.file_names import stem_of, unused_path, usable_path
from tui.session.opening import Opening
from tui.session.run_file import ProgressAtRiskError, RunFile
from tui.session.session import Session
from tui.session.summary import RunSummary
from tui.widgets.dialogs import Choice, Prompt

KEEP_BOTH, REPLACE, STAY = {"both": "Keep both"}, {"replace": "Replace the run in the file"}, {"stay": "Go back"}


async def start_over_a_run(app: App[Any], opening: Opening, file: RunFile) -> Opening:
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
            app.notify(str(error), severity="error", markup=False)
            return opening
        is_same_level = opening.file and opening.file.level == run.state.world.level
        return replace(opening, run=run, file=opening.file if is_same_level else None, paused=True)
    return opening


async def save_by_name(app: App[Any], session: Session) -> None:
    """The save key."""
    usual = session.files[-1].path if session.files and len(session.trainers) == 1 else None
    if (named := await _name(app, session, usual)) is None:
        return
    run = session.trainer.run.fork()
    if isinstance(file := await _save(app, session, run, named, partial(session.save, run), {}, {}), RunFile):
        if named is session.run_file and file is not named:
            session.run_file, session.saved_in = file, [named, *session.saved_in]
        who = f"{run.state.settings.title} alone, " if len(session.trainers) > 1 else ""
        session.say(f"Saved {who}at step {run.step:,}. Go on later with: gridtui resume {file.path}", "good", 10)


async def save_before_quitting(app: App[Any], session: Session, can_recover: bool) -> bool:
    """False if the user would rather stay."""
    if (file := session.run_file) is None:
        return True
    session.pause()
    on_conflict = {"give up": "Quit without saving this run"}
    on_failure = {"quit": "Quit, and keep it in the menu" if can_recover else "Quit and lose it"}
    for run in session.runs_to_save(file):
        ending = await _save(app, session, run, file, partial(session.save_if_needed, run), on_conflict, on_failure)
        if ending in (None, "stay"):
            return False
        if ending == "give up":
            session.given_up.append(RunSummary.of(run))
    return True


async def _save(
    app: App[Any],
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
            options = {"elsewhere": "Save under another name"} | on_failure | STAY
            question = Choice("Not saved", options, f"{error.headline}.\n\nThis run: {summary}.")
        answer = await app.push_screen_wait(question)
        if answer == "both":
            file = file.beside()
        elif answer == "replace":
            if file.summary:
                session.given_up.append(file.summary)
            file.allow_replacing()
        elif answer == "elsewhere":
            file = await _name(app, session, None) or file
        else:
            return answer


def _conflict(summary: RunSummary, file: RunFile) -> str:
    theirs = file.summary.told_from(summary) if file.summary else file.contents
    return (
        f"{file.path.name} holds progress that this run does not have.\n\n"
        f"In the file: {theirs}.\nThis run: {summary.told_from(file.summary or summary)}.\n\n"
        f"If you keep both, this run is saved as {file.beside().path.name}."
    )


async def _name(app: App[Any], session: Session, usual: Path | None) -> RunFile | None:
    from engine.run.saved import SUFFIX

    usual = usual or unused_path(Path(stem_of(session.world.level.name) + SUFFIX))
    if not (text := await app.push_screen_wait(Prompt("Save this run", "File name:", str(usual), usable_path))):
        return None
    path = usable_path(text)
    return next((file for file in session.files if file.path == path), None) or RunFile(path, session.student)
