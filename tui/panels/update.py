"""The panel that explains the latest update: words, symbols, numbers, and a line for what else happened."""

from typing import NamedTuple

import numpy as np

from engine.algorithms.registry import Keeps, Rule
from engine.analysis.working import contrasts, sweep_terms
from engine.events import DRIVEN, TRUNCATED
from engine.level.level import Cell, place
from engine.run.learner import Learner
from engine.run.state import LearnerState
from engine.runtime.recording import AGAINST, BY_STUDENT, PLANNED
from engine.runtime.records import Update
from engine.wording import counted, plain, signed
from engine.world.world import NO_STATE
from tui.panels.features import spread_words, weight_terms
from tui.panels.move import Term, action_name, entry_name, equation, story, terms_of
from tui.render.lines import Line, Span, bold, gap, joined, labelled, muted, width_of
from tui.render.palette import Palette
from tui.session.trainer import Trainer

ROUNDING = 1e-13  # an error this small beside its value is the floats' own
PLANNED_SHOWN = 6


def update_lines(
    trainer: Trainer,
    cursor: Cell | None,
    palette: Palette,
    width: int,
    height: int,
    contrasts_rules: bool = True,
    layer: int = 0,
) -> list[Line]:
    """`layer` is the one that the cursor is in."""
    state = trainer.state
    if state.settings.plans:
        return _sweep_lines(state, NO_STATE if cursor is None else state.world.state_of(cursor, layer), palette)
    if state.moved is None:
        waiting = "No move yet." if state.now.step == 0 else "No move since the change."
        return [[muted(f"{waiting} Press n for one step, or space to play.")]]
    words = story(state.world, state.moved, palette)
    if width_of(words) > width:
        words = story(state.world, state.moved, palette, brief=True)
    if not state.updates:
        return [words, [muted(_why_no_update(state))]]
    brief, full = _aside(trainer, palette, width, contrasts_rules)
    symbols, numbers = _equation_lines(trainer, state.updates[0], palette, width)
    if height > 3:
        return [words, symbols, numbers, full]
    # With no line of its own, the aside goes beside the target, or failing that wherever there is room.
    lines = [words, symbols, numbers]
    for row in (1, 2, 0):
        if width_of(longer := joined([lines[row], brief])) <= width:
            lines[row] = longer
            return lines
    return [joined([story(state.world, state.moved, palette, brief=True), brief]), symbols, numbers]


def rule_shown(trainer: Trainer) -> Rule:
    is_checked = trainer.state.updates[0].kind == AGAINST
    return trainer.against if is_checked and trainer.against else trainer.state.settings.rule


def shown_terms(trainer: Trainer, palette: Palette) -> list[Term | str]:
    """Of the latest update. With features it is a weight that changes."""
    state = trainer.state
    return (weight_terms if state.basis else terms_of)(state.updates[0], state, rule_shown(trainer), palette)


def _equation_lines(trainer: Trainer, update: Update, palette: Palette, width: int) -> tuple[Line, Line]:
    """The most exact form that leaves room for the target and the TD error."""
    terms = shown_terms(trainer, palette)
    is_rounding = 0 < abs(update.error) < ROUNDING * abs(update.old)
    # Enough digits to see the value change, where a few more will do it.
    new, old, *_ = (term.value for term in terms if isinstance(term, Term))
    telling = next((digits for digits in range(4, 8) if plain(old, digits) != plain(new, digits)), 4)
    for digits, tight in ((telling, False), (4, False), (4, True), (3, True)):
        symbols, numbers = equation(terms, digits, tight)
        error = labelled("TD error", "≈ 0" if is_rounding else signed(update.error, min(digits, 4)))
        target = labelled("target", plain(update.old + update.error))
        if (spare := width - width_of(symbols) - 2 - max(width_of(target), width_of(error))) >= 0:
            break
    lead = gap(2 + 4 * (spare > 30))
    return [*symbols, lead, *target], [*numbers, lead, *error]


def _why_no_update(state: LearnerState) -> str:
    if state.settings.rule.keeps is Keeps.WINDOW:
        return f"No update yet: the target needs {state.settings.n} rewards, and has {state.now.kept}."
    if state.settings.rule.keeps is Keeps.QUEUED_MODEL:
        return f"No update: its TD error is within θ = {plain(state.settings.theta)}, and the queue is empty."
    if state.moved and state.moved.events & TRUNCATED:
        return "No update: a cut episode has no return, so Monte Carlo drops it."
    return f"No update until the episode ends. {counted(state.now.kept, 'move')} waiting for the return."


def _sweep_lines(state: LearnerState, chosen: int, palette: Palette) -> list[Line]:
    if state.now.step == 0:
        return [[muted("No sweep yet. Press n for one, or space to play.")]]
    world, sweep, gamma = state.world, state.sweep, plain(state.settings.gamma)
    change = np.abs(sweep.values - sweep.before)
    at = int(change.argmax()) if chosen == NO_STATE else chosen
    improved, value = int(sweep.improved), bold(plain(sweep.values[at]), palette.updated)
    changed = f"{counted(int((change > 0).sum()), 'value')}, by at most {plain(change.max(), 3)}"
    words = f"Sweep {state.now.step:,} changed {changed if change.any() else 'nothing'}."
    if improved >= 0:
        words += f" Then {counted(improved, 'cell')} took a better action." if improved else " No action is better."
    elif state.settings.rule.keeps is Keeps.POLICY:
        words += " It evaluates the arrows shown."
    if world.layers.describe(world.layer_of[at]):
        words += f" Shown: {world.describe(at)}."
    entry = Span(f"V({place(world.cell_of(at))})", palette.updated)
    if state.settings.rule.keeps is not Keeps.POLICY:
        action = int(state.q[at].argmax())
        rule = f" ← max over a of Σ p × (r + γ × V(s′)), which here is {world.actions[action].glyph}"
        parts = [f"{plain(p, 3)}×({plain(r)} + {gamma}×{plain(v)})" for p, r, v in sweep_terms(state, at, action)]
    else:
        rule = " ← Σ π(a) × Q(s,a), where Q(s,a) = Σ p × (r + γ × V(s′))"
        followed = sweep.followed[at]
        parts = [f"{plain(followed[a], 3)}×{plain(state.q[at, a])}" for a in np.flatnonzero(followed)]
    numbers = [value, gap(len(entry.text) - len(value.text)), Span(" ← " + " + ".join(parts))]
    return [[Span(words)], [entry, muted(rule)], numbers]


class Aside(NamedTuple):
    brief: Line  # a few characters, beside the equation
    full: Line  # a line of its own


def _aside(trainer: Trainer, palette: Palette, width: int, contrasts_rules: bool) -> Aside:
    update = trainer.state.updates[0]
    if update.kind in (AGAINST, BY_STUDENT):
        return _student(trainer, update, palette)
    if (told := _other_updates(trainer.state, update, width)) is None:
        return _other_rules(trainer, palette) if contrasts_rules else Aside([], [])
    return Aside([Span(told[0], palette.updated)] if told[0] else [], [muted(told[1])])


def _other_updates(state: LearnerState, update: Update, width: int) -> tuple[str, str] | None:
    settings, keeps, entry = state.settings, state.settings.rule.keeps, entry_name(state, update)
    others = state.moved.logged - 1 if state.moved else 0
    if state.basis:
        return spread_words(state, update)
    if keeps is Keeps.QUEUED_MODEL:
        return _sweeping(state, entry, others, width)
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
    if settings.rule.has_model:
        largest = sorted((one for one in state.updates if one.kind == PLANNED), key=lambda one: -abs(one.error))
        told = [
            f"{entry_name(state, one)} {plain(one.old, 3)} to {plain(one.new, 3)}" for one in largest[:PLANNED_SHOWN]
        ]
        lead = f"Then {counted(others, 'update')} from memory (lit)"
        if keeps is Keeps.TIMED_MODEL and largest:
            lead += f", with bonuses κ√τ up to {plain(max(one.rewards - one.reward for one in largest), 2)}"
        forms = (f"{lead}: {';  '.join(told[:count])}" for count in range(len(told), 0, -1))
        return f"+{others:,} planned", next((form for form in forms if len(form) <= width), f"{lead}.")
    if keeps is Keeps.TWO_TABLES:
        return "", "One table picks the next action and the other values it. The board shows their mean."
    return None


def _sweeping(state: LearnerState, entry: str, others: int, width: int) -> tuple[str, str]:
    world, (states, actions, priorities) = state.world, state.queued()
    waiting = [
        f"{place(world.cell_of(at))} {action_name(world, at, action)} {plain(priority, 2)}"
        for at, action, priority in zip(states[:PLANNED_SHOWN], actions, priorities, strict=False)
    ]
    lead = f"From the queue: {entry}" + (f", then {others:,} more (lit)." if others else ".")
    rest = f"{lead} {len(states):,} still queued" if waiting else f"{lead} It is now empty"
    forms = (f"{rest}: {';  '.join(waiting[:count])}" for count in range(len(waiting), 0, -1))
    return f"for {entry}, {len(states):,} queued", next((form for form in forms if len(form) <= width), f"{rest}.")


def _other_rules(trainer: Trainer, palette: Palette) -> Aside:
    learner, state = trainer.run.learner, trainer.state
    others = contrasts(learner) if isinstance(learner, Learner) else {}
    others.pop(state.settings.rule, None)
    brief: Line = []
    fulls = []
    for rule, other in others.items():
        brief = labelled(f"{rule.title} target", plain(other.target), palette.accent)
        which = "next action that it would choose" if state.updates[0].events & DRIVEN else "next action really taken"
        which = "best next action" if rule.is_off_policy else which
        action = action_name(state.world, state.updates[0].next_state, other.action)
        label = f"{rule.title} would use {f'the {which}, {action}' if len(others) == 1 else action}: target"
        fulls.append(labelled(label, plain(other.target), palette.accent))
    return Aside(brief, joined(fulls, 3))


def _student(trainer: Trainer, update: Update, palette: Palette) -> Aside:
    colour = palette.text if trainer.against is None else palette.bad if trainer.has_differed else palette.good
    returned = labelled("Your update function returned", plain(update.new, 10), colour)
    if trainer.against is None:
        return Aside([], returned)
    name, theirs = trainer.against.title, plain(update.by_the_rule, 10)
    verdict = f". {name} gives {theirs}, as above." if trainer.has_differed else f", as {name} does."
    return Aside(labelled("your new Q", plain(update.new), colour), [*returned, muted(verdict)])
