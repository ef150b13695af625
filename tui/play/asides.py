"""What there is to say about a move besides its equation, for each kind of rule."""

from typing import NamedTuple

from engine.contrast import contrasts
from engine.events import DRIVEN
from engine.kernel.updating import AGAINST, BY_STUDENT, PLANNED
from engine.learner import Learner
from engine.level import place
from engine.options import AGENTS
from engine.records import Update
from engine.state import State
from engine.wording import counted, plain
from tui.draw.lines import BOLD, Line, Span, joined
from tui.palette import Palette
from tui.play.story import action_name
from tui.session.lane import Lane

PLANNED_SHOWN = 6
CONTRASTS = {
    "sarsa": ("SARSA target", "next action really taken"),
    "q-learning": ("Q-learning target", "best next action"),
}


class Aside(NamedTuple):
    brief: Line  # a few characters, beside the equation
    full: Line  # a line of its own


def labelled(label: str, value: str, palette: Palette, colour: int | None = None) -> Line:
    return [Span(f"{label} ", palette.muted), Span(value, colour or palette.text, flags=BOLD)]


def aside_of(lane: Lane, palette: Palette) -> Aside:
    update = lane.state.updates[0]
    if update.kind in (AGAINST, BY_STUDENT):
        return _student(lane, update, palette)
    if (told := _other_updates(lane.state, update)) is None:
        return _other_rules(lane, palette)
    return Aside([Span(told[0], palette.updated)] * bool(told[0]), [Span(told[1], palette.muted)])


def _entry(state: State, update: Update) -> str:
    cell = place(state.world.cell_of(update.state))
    return cell if state.settings.predicts else f"{cell} {action_name(state.world, update.state, update.action)}"


def _other_updates(state: State, update: Update) -> tuple[str, str] | None:
    settings, entry = state.settings, _entry(state, update)
    others = state.moved.logged - 1 if state.moved else 0
    if settings.agent == "monte-carlo":
        return (
            f"for {entry}, and {others:,} more",
            f"Every move learns from the return G that followed it. Shown: the first, {entry}.",
        )
    if settings.n > 1:
        flushed = f" The last {counted(others, 'move')} got shorter targets." * (others > 0)
        return f"for {entry}", f"This updates {entry} from the {counted(update.span, 'reward')} since (lit).{flushed}"
    if settings.lambda_:
        shared = f"{counted(others, 'earlier move')} (glowing) got α × TD error × trace"
        return f"+{others:,} traced", f"{shared}. Traces fade by γλ = {plain(settings.gamma * settings.lambda_)}."
    if settings.planning:
        largest = sorted((one for one in state.updates if one.kind == PLANNED), key=lambda one: -abs(one.error))
        told = (f"{_entry(state, one)} {plain(one.old, 3)} to {plain(one.new, 3)}" for one in largest[:PLANNED_SHOWN])
        return f"+{others:,} planned", f"Then {counted(others, 'update')} from memory (lit): {';  '.join(told)}"
    if settings.agent == "double-q":
        return "", "One table picks the next action and the other values it. The board shows their mean."
    return None


def _other_rules(lane: Lane, palette: Palette) -> Aside:
    learner = lane.run.learner
    targets = contrasts(learner) if isinstance(learner, Learner) else {}
    briefs, fulls = [], []
    for name, other in targets.items():
        if name != lane.state.settings.agent:
            (short, which), action = (
                CONTRASTS[name],
                action_name(lane.state.world, lane.state.updates[0].next_state, other.action),
            )
            briefs.append(labelled(short, plain(other.target), palette, palette.accent))
            if name == "sarsa" and lane.state.updates[0].events & DRIVEN:
                which = "next action that it would choose"
            label = f"{other.rule} would use the {which}, {action}: target"
            fulls.append(labelled(label, plain(other.target), palette, palette.accent))
    return Aside(joined(briefs[-1:]), joined(fulls, 3))


def _student(lane: Lane, update: Update, palette: Palette) -> Aside:
    colour = None if lane.against is None else palette.bad if lane.has_differed else palette.good
    returned = labelled("Your update function returned", plain(update.new, 10), palette, colour)
    if lane.against is None:
        return Aside([], returned)
    name, theirs = AGENTS[lane.against], plain(update.by_the_rule, 10)
    verdict = f". {name} gives {theirs}, as above." if lane.has_differed else f", as {name} does."
    return Aside(labelled("your new Q", plain(update.new), palette, colour), [*returned, Span(verdict, palette.muted)])
