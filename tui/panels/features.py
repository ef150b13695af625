"""What the screen says of features: the weights' update, how far it spread, one feature, and the two kinds of error."""

from functools import lru_cache

import numpy as np

from engine.algorithms.registry import Rule
from engine.analysis.reference import ReferenceValues
from engine.arrays import Floats
from engine.run.features import Basis
from engine.run.state import LearnerState
from engine.runtime.records import Update
from engine.wording import counted, fitted, plain
from tui.panels.move import SUBSCRIPT, Term, action_name, target_terms
from tui.render.board.scene import Numbers, Tint
from tui.render.lines import BOLD, Line, Span, bold, muted
from tui.render.palette import Palette

spread_of, amounts_of = lru_cache(maxsize=4)(Basis.spread), lru_cache(maxsize=2)(Basis.of_feature)


def features_at(basis: Basis, at: int) -> list[int]:
    """Those of a state's tiles, or all of its layer's."""
    return [int(one) for one in basis.active[at, : basis.slots]]


def weight_terms(update: Update, state: LearnerState, rule: Rule, palette: Palette) -> list[Term | str]:
    """The update of one weight: that of the first feature which is strongest there."""
    basis, predicts = state.basis, state.settings.predicts
    assert basis is not None
    slot = int(np.abs(basis.amounts[update.state]).argmax())
    feature, amount = int(basis.active[update.state, slot]), float(basis.amounts[update.state, slot])
    new, step = (
        float(state.tables["feature_weights"][0 if predicts else update.action, feature]),
        update.alpha / basis.largest,
    )
    change = step * update.error * amount
    old = 0.0 if np.isclose(new, change, rtol=1e-12, atol=0) else new - change
    number, action = str(feature + 1).translate(SUBSCRIPT), action_name(state.world, update.state, update.action)
    return [
        Term(f"w{number}" if predicts else f"w{number}({action})", new, palette.updated, BOLD),
        *(" ← ", Term(f"w{number}", old, palette.updated)),
        *(" + ", Term("α" if basis.largest == 1 else f"α/{plain(basis.largest, 3)}", step, palette.text), " × ("),
        *target_terms(update, state, rule, palette),
        *(" − ", Term("V" if predicts else "Q", update.old, palette.updated), ")"),
        *(" × ", Term(f"x{number}", amount, palette.text)),
    ]


def spread_words(state: LearnerState, update: Update) -> tuple[str, str]:
    """In brief and in full."""
    assert state.basis is not None
    spread, weights = spread_of(state.basis, update.state), int(np.count_nonzero(state.basis.amounts[update.state]))
    others, against = int(np.count_nonzero(spread)) - 1, int((spread < 0).sum())
    if update.error == 0:
        return "", "The TD error is 0, so no weight moves."
    value = f"{'V' if state.settings.predicts else 'Q'} from {plain(update.old, 3)} to {plain(update.new, 3)}"
    who = f"{counted(weights, 'weight')} like this move" if weights > 1 else "This weight moves"
    along = f", and {counted(others, 'other cell')} (lit)" if others else ", and no other cell"
    return f"+{counted(others, 'cell')}", f"{who} {value}{along}{f', {against:,} the other way' if against else ''}."


def spread_tints(state: LearnerState, layer: int, palette: Palette) -> list[Tint]:
    """Each cell is as bright as its share of the latest update. Those that moved the other way have another colour."""
    if state.basis is None or not state.updates or state.updates[0].error == 0:
        return []
    world, at = state.world, state.updates[0].state
    progress = world.layers.progress_numbers
    if progress[world.layer_of[at]] != progress[layer]:
        return []
    spread = spread_of(state.basis, at)
    shares = ((spread / np.abs(spread).max(), palette.glow), (-spread / np.abs(spread).max(), palette.accent))
    return [
        Tint(world.cells[share > 0], 0.8 * share[share > 0] ** 0.7, ink) for share, ink in shares if share.max() > 0
    ]


def feature_numbers(basis: Basis, feature: int) -> Numbers:
    return Numbers(values=amounts_of(basis, feature))


def feature_line(state: LearnerState, feature: int, palette: Palette) -> Line:
    assert state.basis is not None
    weights = state.tables["feature_weights"][:, feature].tolist()
    names = [""] if state.settings.predicts else [action.glyph for action in state.world.actions]
    told = " ".join(f"{name}{fitted(weight, 5)}" for name, weight in zip(names, weights, strict=False))
    name = bold(f"x{str(feature + 1).translate(SUBSCRIPT)}", palette.accent)
    return [name, Span(f" is {state.basis.name(feature)}. "), muted("w "), Span(told), muted("  F next")]


def error_line(state: LearnerState, reference: ReferenceValues, nearest: Floats, palette: Palette) -> Line:
    unlearnt, beyond = reference.rms(state.q, nearest), reference.rms(nearest, reference.q)
    beyond = 0.0 if beyond < 1e-6 * np.abs(reference.q[reference.measured]).max(initial=0) else beyond
    return [
        *(muted("RMS error "), bold(plain(reference.rms_error(state), 3)), muted(": ")),
        *(bold(plain(unlearnt, 3), palette.updated), muted(" not yet learnt, ")),
        *(bold(plain(beyond, 3), palette.accent), muted(f" beyond {state.settings.features} (squares add).")),
    ]
