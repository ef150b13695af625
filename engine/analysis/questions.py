"""Questions on a run: a coming update, or one value of a coming sweep, that is worth working out by hand."""

import math
from collections.abc import Container, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import Keeps
from engine.analysis.working import SweepTerm, sweep_terms
from engine.arrays import Bools, Floats
from engine.errors import InputError
from engine.run.learner import Breakpoint
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import DIRECT, FIRST_HALF, SECOND_HALF
from engine.runtime.records import Moved, Update
from engine.wording import plain

SEARCH_SLICE = 64  # moves
LONGEST_SEARCH = 60_000  # moves and updates
MOST_SWEEPS, CELLS_A_SWEEP = 200, 50  # that are searched
FEW_TERMS = 12
SMALLEST_CHANGE = 1e-3  # beside the value itself
GIVEN = ("old", "alpha", "rewards", "discount", "ahead_value")

Slips = Iterator[tuple[float, str]]


class Question:
    """What the two kinds share: marking an answer."""

    before: LearnerState

    @property
    def change(self) -> tuple[float, float]:
        """The old value, and the new one that is asked for."""
        raise NotImplementedError

    @property
    def key(self) -> Hashable:
        """The numbers that go into it. Another with the same ones would be the same question."""
        raise NotImplementedError

    def _as_shown(self) -> float:
        """The answer that the rounded numbers give."""
        raise NotImplementedError

    def _slips(self) -> Slips:
        raise NotImplementedError

    @property
    def digits(self) -> int:
        """Significant figures that the numbers are given to: more, when the change is small beside them."""
        old, new = self.change
        return max(4, 2 + math.ceil(round(math.log10(max(abs(old), abs(new)) / abs(new - old)), 6)))

    def is_right(self, answer: float) -> bool:
        return self._matches(answer, self.change[1])

    def slip(self, answer: float) -> str:
        """The usual mistake that would give this answer, if there is one."""
        (old, new), named = self.change, (words for value, words in self._slips() if self._matches(answer, value))
        return next(named, f"Close: keep {self.digits - 1} figures." if abs(answer - new) < abs(new - old) / 10 else "")

    def _rounded(self, value: float) -> float:
        return float(plain(value, self.digits))

    def _matches(self, answer: float, value: float) -> bool:
        """Allowing for the rounding of the numbers given, and for an answer with one figure fewer."""
        old, new = self.change
        last_figure = 10.0 ** (math.floor(math.log10(abs(value))) - self.digits + 2) if value else 0.0
        return abs(answer - value) <= abs(self._as_shown() - new) + last_figure / 2 + 1e-9 * abs(new - old)


@dataclass(frozen=True, eq=False)
class UpdateQuestion(Question):
    before: LearnerState
    moved: Moved
    update: Update  # the first that the move makes

    @property
    def change(self) -> tuple[float, float]:
        return self.update.old, self.update.new

    @property
    def key(self) -> Hashable:
        return _key_of(self.update)

    @property
    def next_values(self) -> dict[int, float]:
        """By action: the Q-values that the target is drawn from, if the board shows them."""
        state, update = self.before, self.update
        if update.ahead_state == state.world.end or state.settings.predicts or update.kind != DIRECT:
            return {}
        actions = np.flatnonzero(state.world.allowed[update.ahead_state]).tolist()
        return {action: float(state.q[update.ahead_state, action]) for action in actions}

    def _as_shown(self) -> float:
        return self._with(**{name: self._rounded(getattr(self.update, name)) for name in GIVEN})

    def _with(self, **changes: Any) -> float:
        """What someone would get who used other numbers."""
        other = self.update._replace(**changes)
        return other.old + other.alpha * (other.rewards + other.discount * other.ahead_value - other.old)

    def _slips(self) -> Slips:
        update = self.update
        yield update.old, "That is the old value. It moves a share α of the way to the target."
        yield update.target, "That is the target itself. The value moves only a share α of the way there."
        yield self._with(discount=1.0), "You left out γ, which discounts the value ahead."
        yield from self._other_targets()
        yield update.old + update.alpha * update.target, "You left out − Q: α multiplies the gap to the target."
        yield update.new - update.old, "That is the change. Add it to the old value."
        yield update.error, "That is the TD error. Add α times it to the old value."
        yield self._with(rewards=0.0), "You left out the reward."

    def _other_targets(self) -> Slips:
        values, settings = self.next_values, self.before.settings
        if settings.rule.is_off_policy:
            for action, value in values.items():
                move = self.before.world.actions[action].glyph
                words = f"That is SARSA's target if {move} came next. {settings.title} uses the best next value."
                yield self._with(ahead_value=value), words
        elif values and settings.rule.is_on_policy:
            own = "the mean under its policy" if self.update.ahead_action == NO_ACTION else "the move really taken next"
            words = f"That is Q-learning's target, from the best next value. {settings.title} uses {own}."
            yield self._with(ahead_value=max(values.values())), words


@dataclass(frozen=True, eq=False)
class SweepQuestion(Question):
    before: LearnerState
    after: LearnerState
    state: int

    @property
    def change(self) -> tuple[float, float]:
        return float(self.before.values[self.state]), float(self.after.values[self.state])

    @property
    def key(self) -> Hashable:
        return frozenset(map(tuple, self.terms.values())), tuple((self.shares or {}).values())

    @property
    def shares(self) -> dict[int, float] | None:
        """By action: its chance under the policy that the sweep evaluates. `None` if it takes the best."""
        if self.after.settings.rule.keeps is not Keeps.POLICY:
            return None
        return {action: share for action, share in enumerate(self.after.sweep.followed[self.state].tolist()) if share}

    @property
    def terms(self) -> dict[int, list[SweepTerm]]:
        """By action: what may come of it."""
        actions = self.shares or np.flatnonzero(self.after.world.allowed[self.state]).tolist()
        return {action: sweep_terms(self.after, self.state, action) for action in actions}

    @property
    def size(self) -> int:
        return sum(map(len, set(map(tuple, self.terms.values()))))

    def _worths(self, gamma: float, paid: float = 1.0) -> dict[int, float]:
        """By action, from the numbers as they are shown."""
        shown = {action: [map(self._rounded, term) for term in terms] for action, terms in self.terms.items()}
        return {action: sum(p * (paid * r + gamma * v) for p, r, v in terms) for action, terms in shown.items()}

    def _value(self, gamma: float, paid: float = 1.0) -> float:
        worths, shares = self._worths(gamma, paid), self.shares
        return sum(self._rounded(shares[a]) * worths[a] for a in shares) if shares else max(worths.values())

    def _as_shown(self) -> float:
        return self._value(self._rounded(self.after.settings.gamma))

    def _slips(self) -> Slips:
        gamma = self.after.settings.gamma
        yield self._value(1.0), "You left out γ, which discounts the value ahead."
        yield self._value(gamma, paid=0.0), "You left out the reward."
        wanted = "the mean under its policy" if self.shares else "the best of them"
        for action, worth in self._worths(gamma).items():
            yield worth, f"That is the worth of {self.after.world.actions[action].glyph}. The sweep takes {wanted}."
        yield self.change[0], "That is the old value. A sweep replaces it."


def next_question(run: Run, asked: Container[Hashable] = ()) -> Question:
    """Moves the run on, so give it a fork."""
    return (_next_sweep if run.state.settings.plans else _next_update)(run, asked)


def questions_of(run: Run) -> Iterator[Question]:
    """In the order in which a quiz asks them, for as long as there are any."""
    asked: set[Hashable] = set()
    with suppress(InputError):
        while True:
            yield (question := next_question(run, asked))
            asked.add(question.key)


def _next_sweep(run: Run, asked: Container[Hashable]) -> Question:
    """On the value that changes most, among those with a sum short enough to show."""
    for _ in range(MOST_SWEEPS):
        before = run.state.copy()
        run.advance(1)
        after = run.state.copy()
        changed = np.flatnonzero(_is_visible(before.values, after.values))
        largest = changed[np.argsort(-np.abs(after.values - before.values)[changed], kind="stable")[:CELLS_A_SWEEP]]
        questions = (SweepQuestion(before, after, state) for state in largest.tolist())
        for question in sorted(questions, key=lambda one: max(one.size, FEW_TERMS)):
            if question.key not in asked:
                return question
        if run.state.has_settled:
            break
    raise InputError("The sweeps that are left change no value enough to ask about. Restart to go through them again.")


def _next_update(run: Run, asked: Container[Hashable]) -> Question:
    scout, work = run.fork(), 0
    while work < LONGEST_SEARCH and not scout.state.has_stopped:
        batches: list[NDArray[Any]] = []
        scout.advance(SEARCH_SLICE, stop_at=Breakpoint(gather=batches.append))
        rows = np.concatenate(batches)
        work += SEARCH_SLICE + len(rows)
        for made in _telling(rows):
            update = made._replace(alpha=made.alpha * made.trace, trace=1.0)  # features give a cell its share
            if update.has_working and _key_of(update) not in asked and (question := _question(run, update)):
                return question
    if scout.state.has_diverged:
        raise InputError("The values grow without bound from here, so there is nothing left to ask. Restart the run.")
    raise InputError(
        f"None of the next {scout.step - run.step:,} moves makes a new kind of change to a value. "
        "Either it has found no reward yet, or it has learnt all it will: play on, or restart."
    )


def _key_of(update: Update) -> Hashable:
    return tuple(getattr(update, name) for name in GIVEN)


def _is_visible(old: Floats, new: Floats) -> Bools:
    return np.asarray(np.abs(new - old) > np.maximum(SMALLEST_CHANGE * np.maximum(np.abs(old), np.abs(new)), 1e-6))


def _telling(rows: NDArray[Any]) -> Iterator[Update]:
    """Each move's first update, whose numbers are still those on the board, if it changes its value visibly."""
    firsts = rows[np.diff(rows["step"], prepend=-1) != 0]
    is_own = np.isin(firsts["kind"], (DIRECT, FIRST_HALF, SECOND_HALF))
    return map(Update._make, firsts[_is_visible(firsts["old"], firsts["new"]) & is_own].tolist())


def _question(run: Run, update: Update) -> Question | None:
    """`None` if a recorded change of level or rule comes right after the move, and wipes its record."""
    run.seek(update.step - 1)
    before = run.state.copy()
    run.advance(1)
    return UpdateQuestion(before, run.state.moved, update) if run.state.moved else None
