"""Both kinds of recovery copy, and keeping what is unsaved once the screen has gone and nothing can be asked."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from engine.errors import InputError, printable
from engine.files import write_atomically
from engine.run.run import Run
from tui.session.document import SUFFIX, Document
from tui.session.file_names import stem_of, unused_path
from tui.session.recovery.edits import EditCopies
from tui.session.recovery.runs import RunCopies
from tui.session.run_file import ProgressAtRiskError, RunFile
from tui.session.session import Session


class RecoveryCopies:
    def __init__(self, folder: Path, clock: Callable[[], float]) -> None:
        self.folder = folder
        self.runs, self.edits = RunCopies(folder / "runs", clock), EditCopies(folder / "edits", clock)

    @property
    def problem(self) -> str | None:
        return self.runs.writer.problem or self.edits.writer.problem

    def update(self, session: Session | None, documents: Collection[Document]) -> bool:
        """True while a change is waiting to be copied."""
        return self.runs.update(session) | self.edits.update(documents)

    def close(self, sessions: Collection[Session], documents: Collection[Document]) -> list[str]:
        """Returns what to tell the user."""
        return [*map(printable, _keep_edits(documents, self.edits)), *map(printable, _keep_runs(sessions, self.runs))]


def _keep_edits(documents: Collection[Document], copies: EditCopies) -> Iterator[str]:
    kept = copies.close(documents)
    for document in documents:
        if document in kept:
            yield f"your unsaved edits to {document.title} are in the menu, and in {kept[document]}"
        elif document.is_changed:
            yield f"your unsaved edits to {document.title} {_write_in_current_folder(document)}"


def _write_in_current_folder(document: Document) -> str:
    """For when the data folder cannot be written."""
    from engine.level.writing import write_level

    path = unused_path(Path(f"{stem_of(document.draft.level.name)}-unsaved{SUFFIX}"))
    try:
        write_atomically(path, write_level(document.draft.level, document.file.text).encode(), overwrite=False)
    except InputError as error:
        return f"are lost: {error.headline}"
    return f"are in {path}"


def _keep_runs(sessions: Collection[Session], copies: RunCopies) -> Iterator[str]:
    """Saves each session that has a file, replacing no progress."""
    for session in sessions:
        if file := session.run_file:
            for run in session.runs_to_save(file):
                yield from _keep_run(session, run, file, copies)
            copies.copy(session)
            yield from (f"{one.path} holds {one.contents}" for one in session.saved_in if one.has_progress())
    copies.close()


def _keep_run(session: Session, run: Run, file: RunFile, copies: RunCopies) -> Iterator[str]:
    try:
        try:
            session.save_if_needed(run, file)
        except ProgressAtRiskError:
            yield f"{file.path} is left as it is, since it holds {file.contents}"
            session.save(run, file.beside())
    except InputError as error:
        yield error.headline
        kept = copies.copy_now(run, file.path)
        yield f"the run is in the menu, and in {kept}" if kept else f"the run is lost: {copies.writer.problem}"
