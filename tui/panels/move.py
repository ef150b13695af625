"""The latest move in words, and its update as two aligned lines: the rule in symbols over the real numbers."""

from functools import partial
from typing import NamedTuple

from engine.actions import PICK_UP, Action
from engine.algorithms.registry import Keeps, Rule
from engine.events import (
    BLOWN,
    BUMPED,
    CAUGHT,
    DRIVEN,
    EXPLORED,
    FELL,
    FOLLOWED,
    LOST,
    MISTAKEN,
    SERVED,
    SLIPPED,
    TIED,
    TOOK,
    TRUNCATED,
    WARPED,
    WON,
)
from engine.level.consistency import STARTING_GROUND
from engine.level.level import Cell, Kind, place
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import AGAINST, BY_STUDENT, FIRST_HALF, SECOND_HALF
from engine.runtime.records import Moved, Update
from engine.wording import plain
from engine.world.layers import name_at
from engine.world.world import World
from tui.render.board.layer import BoardLayer
from tui.render.lines import BOLD, Line, Span, bold, muted
from tui.render.palette import Palette

CHOICES = ((DRIVEN, "was steered"), (EXPLORED, "explored"), (TIED, "broke a tie with"), (FOLLOWED, "drew"))
SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def action_name(world: World, state: int, action: int) -> str:
    return "exit" if world.is_exit[state] else world.actions[action].glyph


def entry_name(state: LearnerState, update: Update) -> str:
    cell = place(state.world.cell_of(update.state))
    return cell if state.settings.predicts else f"{cell} {action_name(state.world, update.state, update.action)}"


def story(world: World, moved: Moved, palette: Palette, brief: bool = False) -> Line:
    events = moved.events
    opening = Span(f"At {place(world.cell_of(moved.state))} {'it' if brief else 'the agent'} ")
    if world.is_exit[moved.state]:
        told = [opening, bold("took the exit"), Span(".")]
    else:
        how = next((words for event, words in CHOICES if events & event), "chose")
        ink = palette.agent if events & EXPLORED else palette.text
        action = world.actions[moved.action]
        choice = bold(f"{how} {action.glyph if action.is_move else action.name}", ink)
        *middle, last = _happenings(world, moved, palette)
        told = [opening, choice, *(span for part in middle for span in (Span(", "), part))]
        told += [Span(" and "), last, Span(".")]
    told += [Span(" Reward "), bold(plain(moved.reward), reward_colour(moved.reward, palette))]
    cut = " Step limit." if brief else " Cut at the step limit."
    return [*told, Span("." + cut * bool(events & TRUNCATED))]


def reward_colour(reward: float, palette: Palette) -> int:
    return palette.good if reward > 0 else palette.bad if reward < 0 else palette.text


def _happenings(world: World, moved: Moved, palette: Palette) -> list[Span]:
    events, cell = moved.events, world.landing_of(moved.state, moved.action, moved.outcome)
    landing, name = place(cell), world.level.tile_at(cell).name
    heading, left = world.headings[moved.action][moved.outcome], world.level.tile_at(world.cell_of(moved.state))
    slipped = f"slipped {heading.glyph}" if heading.is_move else "slipped on the spot"
    drifts = (SLIPPED, slipped), (BLOWN, f"was carried by the {left.name or 'current'}" if left.push else "was blown")
    parts = [bold(words, palette.accent) for event, words in drifts if events & event]
    if events & CAUGHT:
        return [
            *parts,
            bold(f"was caught at {landing}" if not events & (FELL | WARPED) else "was caught on arrival", palette.bad),
        ]
    if events & FELL:
        fell = f"fell in the {name}" if name else "fell"
        return [*parts, bold(f"{fell}, back to {place(world.cell_of(moved.next_state))}", palette.bad)]
    if events & LOST:
        return [*parts, bold(f"fell in the {name or 'hole'} at {landing}", palette.bad)]
    if events & (TOOK | SERVED | MISTAKEN):
        return [*parts, _deed(world, moved, cell, palette)]
    if events & WON:
        return [*parts, bold(f"reached the {name or 'goal'}", palette.good)]
    if events & WARPED:
        return [
            *parts,
            bold(f"jumped through the {name or 'portal'} to {place(world.cell_of(moved.next_state))}", palette.accent),
        ]
    if events & BUMPED:
        parts.append(bold("found the door locked" if _is_locked_ahead(world, moved, cell, heading) else "bumped"))
    if cell == world.cell_of(moved.state):
        return [*parts, Span(f"stayed at {landing}")]
    kind = world.level.tile_at(cell).kind
    if kind is Kind.DOOR:
        return [*parts, Span(f"went through the {name or kind} at {landing}")]
    return [
        *parts,
        Span(f"reached the {name} at {landing}" if name and kind in STARTING_GROUND else f"reached {landing}"),
    ]


def _deed(world: World, moved: Moved, cell: Cell, palette: Palette) -> Span:
    has_won, is_pick_up = moved.events & WON, world.actions[moved.action] is PICK_UP
    if moved.events & TOOK:
        return bold(f"took the {'last ' if has_won else ''}{name_at(world.level, cell)} at {place(cell)}", palette.good)
    if moved.events & MISTAKEN:
        has_rider = world.layers[world.layer_of[moved.state]].has_rider
        return bold(
            "found nobody there" if is_pick_up else "found no stand there" if has_rider else "had nobody aboard",
            palette.bad,
        )
    return bold(f"{'took' if is_pick_up else 'delivered' if has_won else 'left'} the passenger", palette.good)


def _is_locked_ahead(world: World, moved: Moved, cell: Cell, heading: Action) -> bool:
    level, (row, column) = world.level, (cell[0] + heading.direction[0], cell[1] + heading.direction[1])
    if (
        not (0 <= row < level.rows and 0 <= column < level.columns)
        or level.tile_at((row, column)).kind is not Kind.DOOR
    ):
        return False
    return level.tile_at((row, column)).key not in BoardLayer.of(world, int(world.layer_of[moved.state])).keys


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
    result = Term(entry, new, palette.updated, BOLD)
    alpha = Term("α" if update.trace == 1 else "α × share", update.alpha * update.trace, palette.text)
    return [result, " ← ", old, " + ", alpha, " × (", *target_terms(update, state, rule, palette), " − ", old, ")"]


def target_terms(update: Update, state: LearnerState, rule: Rule, palette: Palette) -> list[Term | str]:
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


def equation(terms: list[Term | str], digits: int = 4, tight: bool = False) -> tuple[Line, Line]:
    symbols, numbers = [], []
    for term in terms:
        if isinstance(term, str):
            operator = muted(term.replace(" × ", "×") if tight else term)
            symbols.append(operator)
            numbers.append(operator)
        else:
            number = plain(term.value, digits)
            width = max(len(term.symbol), len(number))
            symbols.append(Span(term.symbol.ljust(width), term.colour))
            numbers.append(Span(number.ljust(width), term.colour, flags=term.flags))
    return symbols, numbers
