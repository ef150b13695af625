"""What quitting writes to a session's file: the one named by --save, or the one that it was resumed from."""

from engine.errors import InputError
from engine.run.run import Run
from tui.session.run_file import ProgressAtRiskError, RunFile
from tui.session.session import Session
from tui.session.summary import RunSummary


def runs_to_save(session: Session, file: RunFile) -> list[Run]:
    """The run on screen. Before it comes one that it replaced, if that was longer or took the file's run further."""

    def rank(run: Run) -> tuple[bool, int]:
        return continues_file(run), RunSummary.of(run).episodes

    def continues_file(run: Run) -> bool:
        return bool(file.summary and file.summary.steps and RunSummary.of(run).includes(file.summary))

    shown = next((trainer.run for trainer in session.trainers if continues_file(trainer.run)), session.trainer.run)
    best = max([shown, *reversed(session.earlier_runs)], key=rank)
    if any(other.includes(RunSummary.of(best)) for other in (RunSummary.of(shown), *session.saved_or_given_up)):
        return [shown.fork()]
    return [best.fork(), shown.fork()]


def save_if_needed(session: Session, run: Run, file: RunFile) -> None:
    """As `Session.save`, but it is no failure if the run is empty, is in another file, or was given up."""
    summary = RunSummary.of(run)
    if file.has(summary):
        return
    try:
        session.save(run, file)
    except (ProgressAtRiskError, InputError):
        is_given_up = any(other.includes(summary) for other in session.given_up)
        if summary.steps and not is_given_up and not any(other.has(summary) for other in session.saved_in):
            raise
