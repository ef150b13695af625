"""The panel that explains the latest update: words, symbols, numbers, and a line for what else happened."""

import numpy as np

from engine.algorithms.registry import Keeps
from engine.analysis.working import sweep_terms
from engine.events import TRUNCATED
from engine.level.level import Cell, place
from engine.run.state import LearnerState
from engine.runtime.recording import AGAINST
from engine.runtime.records import Update
from engine.wording import counted, plain, signed
from engine.world.world import NO_STATE
from tui.panels.asides import aside_of, labelled
from tui.panels.equation import equation, terms_of
from tui.panels.story import story
from tui.render.lines import BOLD, Line, Span, gap, joined, width_of
from tui.render.palette import Palette
from tui.session.trainer import Trainer

ROUNDING = 1e-13  # an error this small beside its value is the floats' own


def update_lines(trainer: Trainer, cursor: Cell | None, palette: Palette, width: int, height: int) -> list[Line]:
    state = trainer.state
    if state.settings.plans:
        return _sweep_lines(state, cursor, palette)
    if state.moved is None:
        waiting = "No move yet." if state.now.step == 0 else "No move since the change."
        return [[Span(f"{waiting} Press n for one step, or space to play.", palette.muted)]]
    words = story(state.world, state.moved, palette)
    if width_of(words) > width:
        words = story(state.world, state.moved, palette, brief=True)
    if not state.updates:
        return [words, [Span(_why_no_update(state), palette.muted)]]
    brief, full = aside_of(trainer, palette)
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


def _equation_lines(trainer: Trainer, update: Update, palette: Palette, width: int) -> tuple[Line, Line]:
    """The most exact form that leaves room for the target and the TD error."""
    rule = trainer.against if update.kind == AGAINST and trainer.against else trainer.state.settings.rule
    terms = terms_of(update, trainer.state, rule, palette)
    is_rounding = 0 < abs(update.error) < ROUNDING * abs(update.old)
    # Enough digits to see the value change, where a few more will do it.
    telling = next((digits for digits in range(4, 8) if plain(update.old, digits) != plain(update.new, digits)), 4)
    for digits, tight in ((telling, False), (4, False), (4, True), (3, True)):
        symbols, numbers = equation(terms, palette, digits, tight)
        error = labelled("TD error", "≈ 0" if is_rounding else signed(update.error, min(digits, 4)), palette)
        target = labelled("target", plain(update.old + update.error), palette)
        if (spare := width - width_of(symbols) - 2 - max(width_of(target), width_of(error))) >= 0:
            break
    lead = gap(2 + 4 * (spare > 30))
    return [*symbols, lead, *target], [*numbers, lead, *error]


def _why_no_update(state: LearnerState) -> str:
    if state.settings.rule.keeps is Keeps.WINDOW:
        return f"No update yet: the target needs {state.settings.n} rewards, and has {state.now.kept}."
    if state.moved and state.moved.events & TRUNCATED:
        return "No update: a cut episode has no return, so Monte Carlo drops it."
    return f"No update until the episode ends. {counted(state.now.kept, 'move')} waiting for the return."


def _sweep_lines(state: LearnerState, cursor: Cell | None, palette: Palette) -> list[Line]:
    if state.now.step == 0:
        return [[Span("No sweep yet. Press n for one, or space to play.", palette.muted)]]
    world, sweep, gamma = state.world, state.sweep, plain(state.settings.gamma)
    change = np.abs(sweep.values - sweep.before)
    at = int(change.argmax()) if cursor is None or world.state_at[cursor] == NO_STATE else int(world.state_at[cursor])
    improved, value = int(sweep.improved), Span(plain(sweep.values[at]), palette.updated, flags=BOLD)
    changed = f"{counted(int((change > 0).sum()), 'value')}, by at most {plain(change.max(), 3)}"
    words = f"Sweep {state.now.step:,} changed {changed if change.any() else 'nothing'}."
    if improved >= 0:
        words += f" Then {counted(improved, 'cell')} took a better action." if improved else " No action is better."
    elif state.settings.rule.keeps is Keeps.POLICY:
        words += " It evaluates the arrows shown."
    entry = Span(f"V({place(world.cell_of(at))})", palette.updated)
    if state.settings.rule.keeps is not Keeps.POLICY:
        action = int(state.q[at].argmax())
        rule = f" ← max over a of Σ p × (r + γ × V(s′)), which here is {world.actions[action].glyph}"
        parts = [f"{plain(p, 3)}×({plain(r)} + {gamma}×{plain(v)})" for p, r, v in sweep_terms(state, at, action)]
    else:
        rule = " ← Σ π(a) × Q(s,a), where Q(s,a) = Σ p × (r + γ × V(s′))"
        followed = sweep.followed[at]
        parts = [f"{plain(followed[a], 3)}×{plain(state.q[at, a])}" for a in np.flatnonzero(followed)]
    numbers = [value, gap(len(entry.text) - len(value.text)), Span(" ← " + " + ".join(parts), palette.text)]
    return [[Span(words, palette.text)], [entry, Span(rule, palette.muted)], numbers]
