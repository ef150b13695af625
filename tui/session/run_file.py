"""A file that a run is saved in, guarded so that a save never costs progress."""

import stat
import threading
from pathlib import Path

from engine.errors import InputError
from engine.run.run import Run
from engine.run.student import StudentRule
from tui.session.file_names import unused_path
from tui.session.summary import RunSummary


class ProgressAtRiskError(Exception):
    """The file holds progress that the run to be written does not have."""


class RunFile:
    """Remembers what the file holds, and reads it again only if something else has written it.

    `engine.run.saved` is imported on use, so that the first frame does not wait for it.
    """

    def __init__(self, path: Path, student: StudentRule | None = None) -> None:
        self.path, self._student = path, student
        self.summary: RunSummary | None = None
        self._is_unreadable = False  # it is a saved run, but not one that opens here
        self._stamp: object = None
        self._writing = threading.Lock()

    @property
    def contents(self) -> str | None:
        """The progress in it, in words, when it was last looked at."""
        if self._is_unreadable:
            return "a run that cannot be opened here"
        return str(self.summary) if self.summary and self.summary.steps else None

    def beside(self) -> "RunFile":
        """A new file with a name like this one's."""
        return RunFile(unused_path(self.path), self._student)

    def read(self) -> Run:
        from engine.run.saved import load_run

        stamp = _stamp_of(self.path)
        run = load_run(self.path, student=self._student, waits=False)
        self._stamp, self.summary, self._is_unreadable = stamp, RunSummary.of(run), False
        return run

    def _look(self) -> None:
        from engine.run.saved import is_saved_run

        if (stamp := _stamp_of(self.path)) == self._stamp:
            return
        self._stamp, self.summary, self._is_unreadable = stamp, None, False
        if stamp and is_saved_run(self.path):  # `save_run` refuses to replace any other kind of file
            try:
                self.read()
            except InputError:
                self._is_unreadable = True

    def has_progress(self) -> bool:
        self._look()
        return self.contents is not None

    def has(self, summary: RunSummary) -> bool:
        self._look()
        return self.summary is not None and self.summary.includes(summary)

    def allow_replacing(self) -> None:
        """The user has given up what was last seen in it. Anything written since is still guarded."""
        self.summary, self._is_unreadable = None, False

    def write(self, run: Run) -> None:
        from engine.run.saved import save_run

        summary = RunSummary.of(run)
        with self._writing:
            self._look()
            if self._is_unreadable or (self.summary and not summary.includes(self.summary)):
                raise ProgressAtRiskError
            save_run(run, self.path)
            self._stamp, self.summary = _stamp_of(self.path), summary


def _stamp_of(path: Path) -> object:
    """Changes whenever the file is written. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_ino, status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None
