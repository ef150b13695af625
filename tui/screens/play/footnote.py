"""What is most worth saying now: a notice, the result, a warning, a hint, or what the level is about."""

from collections.abc import Iterator, Sequence

from engine.wording import counted, plain, spelt
from tui.panels.bars import name_of
from tui.panels.features import error_line
from tui.panels.overlays import ERRORS, Overlays
from tui.render.lines import Line, Span, bold, flowed, headed, indented, muted, packed
from tui.render.palette import Palette
from tui.reports.verdicts import NO_REMEDY, headline, is_cautious, worth
from tui.screens.play.arrangement import FULL_TEXT
from tui.session.session import Session
from tui.session.trainer import Trainer

# The blurb gives way to the legend once the run is under way, or is being stepped through.
ABOUT_EPISODES = 3


def shared_out(
    session: Session, said: Sequence[Line], legend: Sequence[Line], update: Sequence[Line], width: int, height: int
) -> list[Line]:
    """Messages, then the legend, over the update. They may take its rows while no one can be reading it."""
    is_brief, state = height < FULL_TEXT, session.trainer.state
    own = 1 if is_brief else 2
    is_unread = session.is_blurred or state.now.step == 0 or (session.is_over and not session.is_busy)
    lines = packed(said, width, height if is_unread else own + 1)
    spare = (max(own, min(len(lines) + 1, height)) if is_unread else own) - len(lines)
    lines += indented(flowed(legend, width - 2)[: max(spare, 0)])
    lines += [[]] * (own - len(lines))
    # The update gives up its first lines, and keeps its equation or nothing.
    shortfall = max(0, len(lines) + len(update) - height)
    return [*lines, *update[shortfall:]] if shortfall <= own else lines


def urgent(session: Session, palette: Palette) -> Iterator[Line]:
    trainer, tones = session.trainer, {"plain": palette.text, "good": palette.good, "bad": palette.bad}
    if session.notice:
        yield [Span(session.notice.text, tones[session.notice.tone])]
    if session.file_problem:
        yield [Span(session.file_problem, palette.bad)]
    if trainer.has_differed and trainer.against:
        yours = plain(trainer.state.updates[0].new, 8)
        yield [Span(f"Your rule gave {yours} as the new value; {trainer.against.title} differs:", palette.bad)]


def remarks(session: Session, overlays: Overlays, palette: Palette) -> list[Line]:
    trainer, exact = session.trainer, session.trainer.analysis.exact(session.trainer.state)
    said: list[Line] = [[muted(_reference(trainer))]] if overlays.needs_reference else []
    if overlays.values in ERRORS and trainer.state.basis:
        reference, nearest = trainer.analysis.reference(trainer.state), trainer.analysis.nearest(trainer.state)
        said[:0] = [error_line(trainer.state, reference, nearest, palette)] if reference and nearest is not None else []
    explained = _explanation(trainer, palette)
    if session.is_over and not session.is_busy:
        said += _results(session, palette) + explained
    elif _is_explaining(session):
        said += explained
    faults = [fault.text for fault in exact.faults if not explained or fault != trainer.cause] if exact else []
    doubts = session.file.warnings if session.file else ()
    said += [headed("Warning", text, palette) for text in (*doubts, *faults)]
    is_new = session.now < session.about.until and trainer.state.now.episode < ABOUT_EPISODES
    is_stepping = trainer.state.now.step > 0 and not session.playing
    if not said and is_new and not is_stepping and session.about.text:
        return [[Span(session.about.text)]]
    return said


def _is_explaining(session: Session) -> bool:
    return session.trainer.cause is not None and (session.is_over or not _is_on_course(session.trainer))


def _is_on_course(trainer: Trainer) -> bool:
    """Whether the run needs no change to solve the level within its budget, or may yet turn out to need none."""
    advice = trainer.advice
    return trainer.seeks_advice and (advice is None or (advice.remedy is not None and not advice.remedy.changes))


def _explanation(trainer: Trainer, palette: Palette) -> list[Line]:
    if not (cause := trainer.cause):
        return []
    why, advice = headed("Why", cause.text, palette), trainer.advice
    if not trainer.seeks_advice:
        return [why]
    if advice is None or advice.remedy is None:
        return [why, [muted(NO_REMEDY if advice else "Trying other settings…")]]
    changes = ", ".join(f"{name.replace('_', '-')} {spelt(value)}" for name, value in advice.remedy.changes.items())
    offer = [
        bold("Press A", palette.accent),
        Span(f" to retrain with {changes or 'these settings'}, which solved it in a trial."),
    ]
    # In mid-run there may be room for only one of them.
    return [why, offer, [muted(advice.remedy.reason)]] if trainer.run.is_over else [offer, why]


def _results(session: Session, palette: Palette) -> list[Line]:
    if len(session.trainers) == 1:
        go_on = "Space goes on." if session.trainer.can_go_on else ""
        return [[*_result(session.trainer, palette), muted(go_on)]]
    named = zip(session.trainers, palette.series, strict=False)
    return [
        [Span(f"{name_of(trainer, session.trainers)}: ", ink), *_result(trainer, palette)] for trainer, ink in named
    ]


def _reference(trainer: Trainer) -> str:
    if isinstance(target_policy := trainer.analysis.target_policy(trainer.state), str):
        return target_policy
    waiting = "" if trainer.analysis.reference(trainer.state) else " Working them out…"
    return f"Exact values are those of {target_policy.description}.{waiting}"


def _result(trainer: Trainer, palette: Palette) -> Line:
    state, exact, report = trainer.state, trainer.analysis.exact(trainer.state), trainer.analysis.report(trainer.state)
    if state.has_diverged:
        return [bold("Diverged. ", palette.bad)]
    if state.settings.predicts or exact is None or report is None:
        return [bold("Done. ")]
    verdict, cause = report
    star = "★ " if verdict.solved and not verdict.regret else ""
    ink = palette.good if verdict.solved else palette.accent if is_cautious(cause) else palette.bad
    lead = "It reaches the goal, worth" if is_cautious(cause) else "Worth"
    converged = f"Converged after {counted(state.now.step, 'sweep')}. " if state.has_settled else ""
    return [
        bold(f"{star}{headline(verdict, cause)}. ", ink),
        Span(f"{converged}{lead} {worth(exact.optimum, verdict)}. "),
    ]
