"""The mistakes that can be named, and the wrong formulas that give some of them away."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.homework import source
from engine.homework.evidence import Evidence, at_actions
from engine.homework.fitting import Formula, Terms, textbook
from engine.homework.source import Place

# These may be sound rules, of a kind that is not checked.
MANY_VALUES, SEVERAL_TABLES = "many-values", "several-tables"


@dataclass(frozen=True)
class Mistake:
    name: str
    text: str
    place: Place | None = None
    step: int | None = None  # the first move that shows it
    example: str = ""  # that move's numbers

    @classmethod
    def at(cls, name: str, text: str, place: Place | None, clue: str = "") -> "Mistake":
        """The `clue` is a pattern for the statement at fault, which may come a little before the update."""
        if place is None:
            return cls(name, text)
        line = source.first_line_of(place)
        if clue and (earlier := source.find(place.file, clue, before=line)) and earlier.line != line:
            text += f" See also line {earlier.line}."
        return cls(name, text, Place(place.file, line))


class Slip(NamedTuple):
    name: str
    text: str
    formula: Formula
    clue: str = ""


def _instead(seen: Evidence, ahead: Floats) -> Terms:
    return textbook(seen, np.where(seen["ended"], 0.0, ahead))


def _left(seen: Evidence, ahead: Floats, change: Floats) -> Terms:
    return textbook(seen, ahead)._replace(change=change)


# In each, `e` is the evidence and `v` the value that the right rule looks ahead to.
SLIPS = (
    Slip(
        "argmax-for-max",
        "The target uses argmax, the number of the best next action, where it needs max, that action's value.",
        lambda e, v: _instead(e, e["next_row"].argmax(axis=1)),
        "argmax",
    ),
    Slip(
        "old-value-not-subtracted",
        "The old value is not subtracted from the target, so values pile up: it adds α × target, not α × (target − Q).",
        lambda e, v: Terms(e["new"] - e["old"], e["reward"], v),
    ),
    Slip(
        "old-value-dropped",
        "The old value is overwritten with α × (target − Q), where that should be added to it.",
        lambda e, v: _left(e, v, e["new"]),
    ),
    Slip(
        "old-value-dropped",
        "The new value is α × target alone. Check the brackets: it should be Q + α × (target − Q).",
        lambda e, v: Terms(e["new"], e["reward"], v),
    ),
    Slip(
        "old-value-added-twice",
        "The whole new value is added to the old one. With Q + … or (1 − α) × Q + … on the right, use = and not +=.",
        lambda e, v: _left(e, v, e["new"] - 2 * e["old"]),
    ),
    Slip(
        "wrong-sign",
        "The value moves away from its target. The TD error is target − Q, and α times it is added.",
        lambda e, v: _left(e, v, e["old"] - e["new"]),
    ),
    Slip(
        "wrong-sign",
        "The next value is subtracted from the reward, where it should be added.",
        lambda e, v: textbook(e, -v),
    ),
    Slip(
        "wrong-sign",
        "The old value is added to the target, where it should be subtracted.",
        lambda e, v: Terms(e["new"] - e["old"], e["reward"] + e["old"], v),
    ),
    Slip(
        "no-look-ahead",
        "The target is the reward alone, so value never spreads. Add γ × the next value, unless the episode ended.",
        lambda e, v: textbook(e, 0 * v),
    ),
    Slip(
        "misplaced-bracket",
        "γ multiplies the old value too. The TD error is r + γ × next − Q, with Q outside the bracket.",
        lambda e, v: Terms(e["new"] - e["old"], e["reward"], v - e["old"]),
    ),
    Slip(
        "misplaced-bracket",
        "γ multiplies the reward too. Only the next value is discounted: r + γ × next.",
        lambda e, v: Terms(e["new"] - e["old"], -e["old"], e["reward"] + v),
    ),
    Slip(
        "clipped-at-zero",
        "The next value is never taken to be below 0, as with max(0, …) or a search for the best that starts from 0.",
        lambda e, v: textbook(e, np.maximum(v, 0)),
        r"max\(0|, 0(\.0)?\)|= 0(\.0)?$",
    ),
    Slip(
        "looks-at-current-state",
        "The target looks at the values of the state that was left, where it needs those of the next state.",
        lambda e, v: _instead(e, e["row"].max(axis=1)),
        r"max\(",
    ),
    Slip(
        "looks-at-current-state",
        "The target looks up the next action in the state that was left, where it needs the next state.",
        lambda e, v: _instead(e, at_actions(e["row"], e["next_action"])),
    ),
    Slip(
        "same-action-ahead",
        "The target uses the next state's value for the action just taken, not for the next or the best action.",
        lambda e, v: _instead(e, at_actions(e["next_row"], e["action"])),
    ),
    Slip(
        "min-for-max",
        "The target uses the lowest value of the next state, where it needs the highest.",
        lambda e, v: _instead(e, e["next_row"].min(axis=1)),
        r"min\(",
    ),
    Slip(
        "plain-mean",
        "The target uses the plain mean of the next values, as if the policy chose at random.",
        lambda e, v: _instead(e, e["next_row"].mean(axis=1)),
        r"mean\(",
    ),
    Slip(
        "sum-ahead",
        "The target adds up all the next values, with no weights.",
        lambda e, v: _instead(e, e["next_row"].sum(axis=1)),
        r"sum\(",
    ),
    Slip(
        "return-for-reward",
        "The target uses the episode's total reward so far, where it needs this move's reward.",
        lambda e, v: Terms(e["new"] - e["old"], e["score"] - e["old"], v),
    ),
    Slip(
        "no-reward-in-target",
        "The reward is left out of the target.",
        lambda e, v: Terms(e["new"] - e["old"], -e["old"], v),
    ),
)
