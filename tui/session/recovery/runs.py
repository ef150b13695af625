"""Recovery copies of runs. A copy gives way only to a run that includes it, or to the limits below."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from engine.run.run import Run
from tui.session.recovery.store import About, RecoveryCopy, Writer, full_path, newest_first, trim, unused_copies
from tui.session.run_file import RunFile, RunSummary
from tui.session.session import Opening, Session

MOST_COPIES, MOST_BYTES = 6, 500_000_000
LEAST_REST_SECONDS = 2.0
NAMES = ("1.gridrun", "2.gridrun")  # one for each learner


class RunCopies:
    def __init__(self, folder: Path, clock: Callable[[], float]) -> None:
        self.folder, self.writer = folder, Writer(clock, LEAST_REST_SECONDS)
        self._session: Session | None = None
        self._copied: object = None  # how that session stood when it was last handed to the writer
        self._own: dict[RecoveryCopy, list[RunSummary]] = {}  # the writer's, unless it is idle

    def update(self, session: Session | None) -> bool:
        """Copy the session if that is due. True while there is more to do."""
        if session and session is not self._session:
            if self._session:
                self.copy(self._session)
            self._session, self._copied = session, ([], [])
            session.before_replacing = partial(self.copy, session)
        is_behind = session is not None and _standing(session) != self._copied
        if session and is_behind and self.writer.is_rested:
            self.copy(session)
        return is_behind or self.writer.is_writing

    def copy(self, session: Session) -> None:
        if session is self._session:
            self._copied = _standing(session)
        runs, file = [trainer.run.fork() for trainer in session.trainers], session.run_file
        self.writer.write(partial(self._write, runs, session.saved_or_given_up, file.path if file else None))

    def copy_now(self, run: Run, file: Path) -> Path | None:
        """For a run that could not be saved in its file. Returns where it is instead."""
        self.writer.write(partial(self._write, [run], [], file))
        self.writer.wait()
        for copy, held in self._own.items():
            for name, summary in zip(NAMES, held, strict=False):
                if summary.includes(RunSummary.of(run)):
                    return copy.folder / name
        return None

    def on_offer(self) -> Future[list[RecoveryCopy]]:
        """All but those of other open apps, and of the session that can simply be continued."""
        shown = _summaries(self._session) if self._session else []

        def look() -> list[RecoveryCopy]:
            self._forget_removed()
            return [copy for copy, held in self._own.items() if not _covers(shown, held)] + unused_copies(self.folder)

        return self.writer.after_writes(look)

    def recover(self, copy: RecoveryCopy) -> Future[Opening]:
        def load() -> Opening:
            from engine.run.saved import load_run

            first, second = (copy.folder / name for name in NAMES)
            runs = [load_run(path, waits=False) for path in ([first, second] if second.exists() else [first])]
            copy.claim()
            self._own[copy] = [RunSummary.of(run) for run in runs]
            file = RunFile(Path(copy.about.file)) if copy.about.file else None
            return Opening(run=runs[0], rival=runs[1] if runs[1:] else None, run_file=file, paused=True)

        return self.writer.after_writes(load)

    def close(self) -> None:
        """Bring the copies up to date, and leave them to whichever app comes next."""
        if self._session:
            self.copy(self._session)
        self.writer.wait()
        for copy in self._own:
            copy.unlock()

    def _write(self, runs: list[Run], needless: list[RunSummary], file: Path | None) -> None:
        summaries = [RunSummary.of(run) for run in runs]
        self._forget_removed()
        self._remove_those_within(needless)
        if _covers([*needless, *(one for held in self._own.values() for one in held)], summaries):
            return
        new = RecoveryCopy.create(self.folder, _about(summaries, file), partial(_save, runs))
        self._remove_those_within([*needless, *summaries])
        self._own[new] = summaries
        others = []
        for copy in unused_copies(self.folder):
            if _is_repeated(copy.about, new.about) and copy.lock():
                copy.remove()
            else:
                others.append(copy)
        trim(self.folder, _best_first([*self._own, *others]), MOST_COPIES, MOST_BYTES)

    def _forget_removed(self) -> None:
        self._own = {copy: held for copy, held in self._own.items() if copy.folder.exists()}

    def _remove_those_within(self, summaries: list[RunSummary]) -> None:
        for copy, held in list(self._own.items()):
            if _covers(summaries, held):
                copy.remove()
                del self._own[copy]


def _summaries(session: Session) -> list[RunSummary]:
    return [RunSummary.of(trainer.run) for trainer in session.trainers]


def _standing(session: Session) -> object:
    return [summary for summary in _summaries(session) if summary.steps], session.saved_or_given_up


def _covers(these: Sequence[RunSummary], those: Sequence[RunSummary]) -> bool:
    return all(other.steps == 0 or any(one.includes(other) for one in these) for other in those)


def _save(runs: list[Run], folder: Path) -> None:
    from engine.run.saved import save_run

    for run, name in zip(runs, NAMES, strict=False):
        save_run(run, folder / name)


def _about(summaries: list[RunSummary], file: Path | None) -> About:
    label = f"{summaries[0].level_name}, {summaries[0].length}"
    steps = {hashlib.sha256(repr(one.causes(one.steps)).encode()).hexdigest(): one.steps for one in summaries}
    return About(label, ", against ".join(map(str, summaries)), full_path(file), steps)


def _is_repeated(old: About, new: About) -> bool:
    """The same command typed again gives the same run, and one copy of that is enough."""
    return old.file in (None, new.file) and all(new.steps.get(key, 0) >= steps for key, steps in old.steps.items())


def _best_first(copies: list[RecoveryCopy]) -> list[RecoveryCopy]:
    """The newest and the longest by turns, so that neither kind pushes the other out."""
    newest = newest_first(copies)
    longest = sorted(newest, key=lambda copy: -max(copy.about.steps.values(), default=0))
    return list(dict.fromkeys(copy for pair in zip(newest, longest, strict=True) for copy in pair))
