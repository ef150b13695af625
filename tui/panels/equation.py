"""An update as two aligned lines: the rule in symbols, and under it the real numbers."""

from functools import partial
from typing import NamedTuple

from engine.algorithms.registry import Keeps, Rule
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import AGAINST, BY_STUDENT, FIRST_HALF, SECOND_HALF
from engine.runtime.records import Update
from engine.wording import plain
from tui.panels.story import action_name, reward_colour
from tui.render.lines import BOLD, Line, Span
from tui.render.palette import Palette

SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Term(NamedTuple):
    symbol: str
    value: float
    colour: int
    flags: int = 0


def terms_of(update: Update, state: LearnerState, rule: Rule, palette: Palette) -> list[Term | str]:
    """Terms and the operators between them."""
    settings, name = state.settings, partial(action_name, state.world)
    table = "V" if settings.predicts else {FIRST_HALF: "Q₁", SECOND_HALF: "Q₂"}.get(update.kind, "Q")
    entry = f"{table}(s)" if settings.predicts else f"{table}(s,{name(update.state, update.action)})"
    new = update.by_the_rule if update.kind == AGAINST else update.new
    old = Term(table, update.old, palette.updated)
    start: list[Term | str] = [Term(entry, new, palette.updated, BOLD), " ← ", old, " + "]
    return [
        *start,
        Term("α", update.alpha, palette.text),
        " × (",
        *_target(update, state, rule, palette),
        " − ",
        old,
        ")",
    ]


def _target(update: Update, state: LearnerState, rule: Rule, palette: Palette) -> list[Term | str]:
    paid = reward_colour(update.rewards, palette)
    if update.kind == BY_STUDENT or not update.has_working:
        return [Term("implied target" if update.kind == BY_STUDENT else "target", update.target, palette.ahead)]
    if rule.keeps is Keeps.EPISODE:
        return [Term("G", update.rewards, paid)]
    several = update.span > 1
    rewards = Term(f"r₁…r{str(update.span).translate(SUBSCRIPT)}" if several else "r", update.rewards, paid)
    discount = Term("γ" + str(update.span).translate(SUPERSCRIPT) * several, update.discount, palette.text)
    return [rewards, " + ", discount, " × ", Term(_ahead(update, state, rule), update.ahead_value, palette.ahead)]


def _ahead(update: Update, state: LearnerState, rule: Rule) -> str:
    there = f"s{str(update.span).translate(SUBSCRIPT)}" if update.span > 1 else "s′"
    if update.ended or (update.span > 1 and update.ahead_action == NO_ACTION):
        return "V(end)"
    action = (
        "" if update.ahead_action == NO_ACTION else action_name(state.world, update.ahead_state, update.ahead_action)
    )
    other_table = {FIRST_HALF: "Q₂", SECOND_HALF: "Q₁"}.get(update.kind, "Q")
    return rule.ahead.format(state=there, action=action).replace("Q", other_table)


def equation(terms: list[Term | str], palette: Palette, digits: int = 4, tight: bool = False) -> tuple[Line, Line]:
    symbols, numbers = [], []
    for term in terms:
        if isinstance(term, str):
            operator = Span(term.replace(" × ", "×") if tight else term, palette.muted)
            symbols.append(operator)
            numbers.append(operator)
        else:
            number = plain(term.value, digits)
            width = max(len(term.symbol), len(number))
            symbols.append(Span(term.symbol.ljust(width), term.colour))
            numbers.append(Span(number.ljust(width), term.colour, flags=term.flags))
    return symbols, numbers
