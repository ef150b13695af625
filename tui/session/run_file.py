"""A file that a run is saved in, guarded by a summary of what it holds so that a save never costs progress."""

import stat
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from engine.algorithms.registry import STUDENT
from engine.errors import InputError
from engine.level.level import Level
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.settings import Settings
from engine.wording import counted, spelt
from tui.session.file_names import unused_path


class Phase(NamedTuple):
    step: int  # from which it holds
    level: Level
    settings: Settings


@dataclass(frozen=True)
class RunSummary:
    """`steps` and `episodes` count to the furthest point, wherever the run has been rewound to."""

    phases: tuple[Phase, ...]
    steers: tuple[tuple[int, int], ...]
    steps: int
    episodes: int
    identity: object

    @classmethod
    def of(cls, run: Run) -> Self:
        first = run.checkpoints.latest_by(0).state
        changes = [Phase(change.step, change.world.level, change.settings) for change in run.changes]
        phases = (Phase(0, first.world.level, first.settings), *changes)
        if first.settings.plans:
            episodes = run.furthest
        elif run.step < run.furthest and run.frontier:
            episodes = int(run.frontier.episodes.max(initial=0))
        else:
            episodes = run.state.now.episode
        # The settings do not say what a student's code does, so such a run is comparable only with its own forks.
        identity = weakref.ref(first) if any(phase.settings.rule is STUDENT for phase in phases) else None
        return cls(phases, tuple(run.steers.items()), run.furthest, episodes, identity)

    def includes(self, other: "RunSummary") -> bool:
        """Whether rewinding this run reaches every step of the other. The same causes always give the same run."""
        return other.steps == 0 or (self.steps >= other.steps and self.causes(other.steps) == other.causes(other.steps))

    def causes(self, steps: int) -> object:
        """Everything that decides the first so many steps."""
        phases = [phase for phase in self.phases if phase.step < steps]
        return self.identity, phases, [(step, action) for step, action in self.steers if step < steps]

    @property
    def level_name(self) -> str:
        return self.phases[-1].level.name or "a level"

    @property
    def length(self) -> str:
        if self.phases[-1].settings.plans:
            return counted(self.steps, "sweep")
        return counted(self.episodes, "episode") if self.episodes else counted(self.steps, "step")

    def told_from(self, other: "RunSummary") -> str:
        """Its description, with the settings that set it apart from another run."""
        own, others = self.phases[-1].settings.in_force(), other.phases[-1].settings.in_force()
        apart = [name for name in own if name not in ("agent", "episodes") and others.get(name, own[name]) != own[name]]
        return ", ".join([str(self), *(f"{name.replace('_', '-')}={spelt(own[name])}" for name in apart)])

    def __str__(self) -> str:
        return f"{self.phases[-1].settings.title} on {self.level_name}, {self.length}"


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
