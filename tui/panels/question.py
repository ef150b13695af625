"""The quiz's question, and then its working."""

import math
from dataclasses import replace

import numpy as np

from engine.algorithms.registry import Keeps, Learns
from engine.analysis.questions import Question, SweepQuestion, UpdateQuestion
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import DIRECT
from engine.wording import counted, plain, signed
from tui.panels.move import Term, action_name, entry_name, equation, story, terms_of
from tui.panels.overlays import mark_at
from tui.panels.sweep_question import sweep_parts, with_sweep_marked
from tui.render.board.scene import Scene, Tint
from tui.render.lines import Line, Span, all_wrapped, bold, gap, joined, labelled, muted, paragraph, width_of
from tui.render.palette import Palette
from tui.session.quiz import Quiz


def quiz_lines(quiz: Quiz, palette: Palette, width: int, height: int) -> list[Line]:
    question, is_answered = quiz.question, quiz.answer is not None
    if question is None or quiz.is_busy:
        return paragraph(quiz.problem or "Looking ahead for an update that changes something…", width)
    if isinstance(question, SweepQuestion):
        facts, sums = sweep_parts(question, is_answered, palette, width)
    else:
        assert isinstance(question, UpdateQuestion)
        facts, sums = _update_parts(question, is_answered, palette, width)
    last = [] if quiz.answer is None else [_verdict(question, quiz.answer, palette)]
    groups = [all_wrapped(group, width) for group in (facts, sums, last)]
    spare = height - sum(map(len, groups))
    del groups[0][max(0, len(groups[0]) + spare) :]  # the working repeats the facts, so they give way
    return [*groups[0], *([[]] if spare > 0 else []), *groups[1], *([[]] if spare > 1 else []), *groups[2]]


def _update_parts(
    question: UpdateQuestion, is_answered: bool, palette: Palette, width: int
) -> tuple[list[Line], list[Line]]:
    """The facts, and the rule or its working."""
    terms = terms_of(question.update, question.before, question.before.settings.rule, palette)
    told = story(question.before.world, question.moved, palette, brief=width < 100)
    lead = bold("" if is_answered else "Next move: ", palette.accent)
    facts = [[lead, *told], _givens(question, terms), _source(question, palette)]
    symbols, numbers = equation(terms, question.digits)
    if width_of(symbols) > width:
        symbols, numbers = equation(terms, question.digits, tight=True)
    return facts, _working(question, symbols, numbers, width) if is_answered else [_rule(terms)]


def highlighted(scene: Scene, question: Question, palette: Palette) -> Scene:
    """With the number to be changed marked, and the cell that it learns from lit and legible even if unvisited."""
    if isinstance(question, SweepQuestion):
        return with_sweep_marked(scene, question, palette)
    assert isinstance(question, UpdateQuestion)
    world, update = question.before.world, question.update
    scene = replace(scene, marks=[mark_at(question.before, update.state, update.action, palette.updated)], tints=())
    if update.ahead_state == world.end or scene.numbers is None:
        return scene
    if world.layer_of[update.ahead_state] != world.layer_of[update.state]:
        return scene  # that cell's numbers on the board are not the ones that it learns from
    known = question.before.visits.copy()
    known[[update.state, update.ahead_state]] += 1
    lit = Tint(world.cells[[update.ahead_state]], np.array([0.6]), palette.ahead)
    return replace(scene, numbers=replace(scene.numbers, visits=known), tints=[lit])


def _rule(terms: list[Term | str]) -> Line:
    return [muted(term) if isinstance(term, str) else Span(term.symbol, term.colour) for term in terms]


def _givens(question: UpdateQuestion, terms: list[Term | str]) -> Line:
    """The value ahead is left out where picking it from the next cell's is part of the question."""
    _, *given, _ = [term for term in terms if isinstance(term, Term)]
    picks_one = question.before.settings.rule.learns in (Learns.BEST_POLICY, Learns.OWN_POLICY)
    if picks_one and question.update.ahead_value in question.next_values.values():
        given.pop()
    return joined((labelled(f"{t.symbol} =", plain(t.value, question.digits), t.colour) for t in given), 3)


def _source(question: UpdateQuestion, palette: Palette) -> Line:
    """Where the target's numbers come from."""
    update, world = question.update, question.before.world
    line = [Span(_remark(question))]
    if values := question.next_values:
        names = {action: action_name(world, update.ahead_state, action) for action in values}
        row = (labelled(names[a], plain(q, question.digits), palette.ahead) for a, q in values.items())
        line += [Span(f"Q-values at {world.describe(update.ahead_state)}:  "), *joined(row)]
        if update.ahead_action != NO_ACTION:
            line += [Span("   Its next move is "), bold(names[update.ahead_action])]
    return line


def _remark(question: UpdateQuestion) -> str:
    update, world, settings = question.update, question.before.world, question.before.settings
    entry = entry_name(question.before, update)
    if settings.rule.keeps is Keeps.EPISODE:
        return f"The episode ends. G is the discounted return since its first move, {entry}."
    if settings.features and update.ahead_state != world.end:
        return "With features, α is the share that this cell gets. "
    if update.span > 1:
        return f"It updates {entry}, from the discounted sum of the {counted(update.span, 'reward')} since. "
    if update.ahead_state == world.end and update.kind != DIRECT:
        return "The end of an episode is worth 0. The board shows the mean of Q₁ and Q₂."
    if update.ahead_state == world.end:
        return "The episode ends there, so nothing lies ahead: the end is worth 0."
    if update.kind != DIRECT:
        return "This table picks the next move and the other values it. The board shows their mean."
    return f"s′ is {world.describe(update.ahead_state)}." if settings.predicts else ""


def prompt(quiz: Quiz, palette: Palette) -> tuple[Line, Line]:
    """What stands before the answer, and after it."""
    if (question := quiz.question) is None:
        return [], []
    symbol = "V"
    if isinstance(question, UpdateQuestion):
        entry, *_ = terms_of(question.update, question.before, question.before.settings.rule, palette)
        symbol = entry.symbol if isinstance(entry, Term) else entry
    advice = muted(f"Round to {question.digits - 1} figures if need be.")
    note = Span(quiz.problem, palette.bad) if quiz.problem else advice
    return [bold(f"The new {symbol} is ")], [gap(2), note]


def _working(question: UpdateQuestion, symbols: Line, numbers: Line, width: int) -> list[Line]:
    target = labelled("target", plain(question.update.target, question.digits))
    error = labelled("TD error", signed(question.update.error, question.digits))
    if width_of(symbols) + 3 + max(width_of(target), width_of(error)) <= width:
        return [[*symbols, gap(3), *target], [*numbers, gap(3), *error]]
    return [symbols, numbers, joined([target, error], 3)]


def _verdict(question: Question, answer: float, palette: Palette) -> Line:
    new = plain(question.change[1], question.digits)
    if math.isnan(answer):
        return [bold(f"It is {new}.")]
    if question.is_right(answer):
        return [bold(f"✓ Right: {new}.", palette.good)]
    wrong = bold(f"✗ It is {new}, not {plain(answer, 8)}. ", palette.bad)
    return [wrong, Span(question.slip(answer))]
