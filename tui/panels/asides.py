"""What there is to say about a move besides its equation, for each kind of rule."""

from typing import NamedTuple

from engine.algorithms.registry import Keeps
from engine.analysis.working import contrasts
from engine.events import DRIVEN
from engine.level.level import place
from engine.run.learner import Learner
from engine.run.state import LearnerState
from engine.runtime.recording import AGAINST, BY_STUDENT, PLANNED
from engine.runtime.records import Update
from engine.wording import counted, plain
from tui.panels.story import action_name
from tui.render.lines import BOLD, Line, Span, joined
from tui.render.palette import Palette
from tui.session.trainer import Trainer

PLANNED_SHOWN = 6


class Aside(NamedTuple):
    brief: Line  # a few characters, beside the equation
    full: Line  # a line of its own


def labelled(label: str, value: str, palette: Palette, colour: int | None = None) -> Line:
    return [Span(f"{label} ", palette.muted), Span(value, colour or palette.text, flags=BOLD)]


def aside_of(trainer: Trainer, palette: Palette) -> Aside:
    update = trainer.state.updates[0]
    if update.kind in (AGAINST, BY_STUDENT):
        return _student(trainer, update, palette)
    if (told := _other_updates(trainer.state, update)) is None:
        return _other_rules(trainer, palette)
    return Aside([Span(told[0], palette.updated)] if told[0] else [], [Span(told[1], palette.muted)])


def _entry(state: LearnerState, update: Update) -> str:
    cell = place(state.world.cell_of(update.state))
    return cell if state.settings.predicts else f"{cell} {action_name(state.world, update.state, update.action)}"


def _other_updates(state: LearnerState, update: Update) -> tuple[str, str] | None:
    settings, keeps, entry = state.settings, state.settings.rule.keeps, _entry(state, update)
    others = state.moved.logged - 1 if state.moved else 0
    if keeps is Keeps.EPISODE:
        return (
            f"for {entry}, and {others:,} more",
            f"Every move learns from the return G that followed it. Shown: the first, {entry}.",
        )
    if keeps is Keeps.WINDOW:
        flushed = f" The last {counted(others, 'move')} got shorter targets." if others > 0 else ""
        return f"for {entry}", f"This updates {entry} from the {counted(update.span, 'reward')} since (lit).{flushed}"
    if keeps is Keeps.TRACES:
        shared = f"{counted(others, 'earlier move')} (glowing) got α × TD error × trace"
        return f"+{others:,} traced", f"{shared}. Traces fade by γλ = {plain(settings.gamma * settings.lambda_)}."
    if keeps is Keeps.MODEL:
        largest = sorted((one for one in state.updates if one.kind == PLANNED), key=lambda one: -abs(one.error))
        told = (f"{_entry(state, one)} {plain(one.old, 3)} to {plain(one.new, 3)}" for one in largest[:PLANNED_SHOWN])
        return f"+{others:,} planned", f"Then {counted(others, 'update')} from memory (lit): {';  '.join(told)}"
    if keeps is Keeps.TWO_TABLES:
        return "", "One table picks the next action and the other values it. The board shows their mean."
    return None


def _other_rules(trainer: Trainer, palette: Palette) -> Aside:
    learner, state = trainer.run.learner, trainer.state
    others = contrasts(learner) if isinstance(learner, Learner) else {}
    others.pop(state.settings.rule, None)
    brief: Line = []
    fulls = []
    for rule, other in others.items():
        brief = labelled(f"{rule.title} target", plain(other.target), palette, palette.accent)
        which = "next action that it would choose" if state.updates[0].events & DRIVEN else "next action really taken"
        which = "best next action" if rule.is_off_policy else which
        action = action_name(state.world, state.updates[0].next_state, other.action)
        label = f"{rule.title} would use {f'the {which}, {action}' if len(others) == 1 else action}: target"
        fulls.append(labelled(label, plain(other.target), palette, palette.accent))
    return Aside(brief, joined(fulls, 3))


def _student(trainer: Trainer, update: Update, palette: Palette) -> Aside:
    colour = None if trainer.against is None else palette.bad if trainer.has_differed else palette.good
    returned = labelled("Your update function returned", plain(update.new, 10), palette, colour)
    if trainer.against is None:
        return Aside([], returned)
    name, theirs = trainer.against.title, plain(update.by_the_rule, 10)
    verdict = f". {name} gives {theirs}, as above." if trainer.has_differed else f", as {name} does."
    return Aside(labelled("your new Q", plain(update.new), palette, colour), [*returned, Span(verdict, palette.muted)])
