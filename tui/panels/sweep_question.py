"""The quiz's question on a sweep: what each move from one cell may bring, and then the working."""

from dataclasses import replace

import numpy as np

from engine.analysis.questions import SweepQuestion
from engine.analysis.working import SweepTerm
from engine.level.level import place
from engine.wording import plain
from tui.panels.move import action_name, reward_colour
from tui.render.board.scene import Mark, Scene, Tint
from tui.render.lines import Line, Span, bold, flowed, gap, labelled, muted
from tui.render.palette import Palette


def sweep_parts(
    question: SweepQuestion, is_answered: bool, palette: Palette, width: int
) -> tuple[list[Line], list[Line]]:
    """The rule, and what goes into it for each action."""
    world, gamma, shares = question.after.world, question.after.settings.gamma, question.shares
    is_sure = all(len(terms) == 1 for terms in question.terms.values())
    worth = "r + γ × V(s′)" if is_sure else "Σ p × (r + γ × V(s′))"
    rule = f" ← the {'mean' if shares else 'best'} over its moves of {worth}"
    entry = Span(f"V({place(world.cell_of(question.state))})", palette.updated)
    lead = bold(f"Sweep {question.after.now.step:,}: ", palette.accent)
    alike: dict[tuple[SweepTerm, ...], list[int]] = {}
    for action, terms in question.terms.items():
        alike.setdefault(tuple(terms), []).append(action)
    parts: list[Line] = []
    for outcomes, actions in alike.items():
        names = "".join(action_name(world, question.state, action) for action in actions)
        share = f" π {plain(sum(shares[action] for action in actions), question.digits)}" if shares else ""
        told = [span for term in outcomes for span in _term(question, term, is_answered, palette)][1:]
        total = (
            [muted(" = "), bold(plain(question.after.q[question.state, actions[0]], question.digits))]
            if is_answered
            else []
        )
        parts.append([bold(f"{names}{share}: "), *told, *total, gap(1)])
    return [], [[lead, entry, muted(rule), gap(3), *labelled("γ =", plain(gamma))], *flowed(parts, width)]


def _term(question: SweepQuestion, term: SweepTerm, is_answered: bool, palette: Palette) -> Line:
    """It begins with what stands between it and the one before."""
    chance, reward, value = (plain(number, question.digits) for number in term)
    paid, ahead = Span(reward, reward_colour(term.reward, palette)), Span(value, palette.ahead)
    if not is_answered:
        return [muted(";  "), muted("r " if term.chance == 1 else f"p {chance}, r "), paid, muted(", V "), ahead]
    worked = [paid, Span(f" + {plain(question.after.settings.gamma)}×"), ahead]
    return [Span(" + "), *(worked if term.chance == 1 else [Span(f"{chance}×("), *worked, Span(")")])]


def with_sweep_marked(scene: Scene, question: SweepQuestion, palette: Palette) -> Scene:
    world, state = question.before.world, question.state
    ahead = np.unique(world.next_state[state][world.possible[state]])
    ahead = ahead[(ahead >= 0) & (ahead != world.end) & (ahead != state)]
    ahead = ahead[world.layer_of[ahead] == world.layer_of[state]]
    lit = Tint(world.cells[ahead], np.full(len(ahead), 0.35), palette.ahead)
    mark = Mark(world.cell_of(state), None, question.change[0], palette.updated)
    return replace(scene, numbers=scene.numbers and replace(scene.numbers, visits=None), marks=[mark], tints=[lit])
