"""A quiz on a run: finding a coming update that is worth predicting, skipping to it, and marking the answer."""

import math
from collections.abc import Container, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import STUDENT
from engine.errors import InputError
from engine.run.learner import Breakpoint
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.runtime.recording import DIRECT, FIRST_HALF, SECOND_HALF
from engine.runtime.records import Moved, Update
from engine.wording import plain
from tui.panels.move import action_name
from tui.session.background import in_background
from tui.session.session import Session
from tui.session.trainer import ToStep

SEARCH_SLICE = 64  # moves
LONGEST_SEARCH = 60_000  # moves and updates
SMALLEST_CHANGE = 1e-3  # beside the value itself
GIVEN = ("old", "alpha", "rewards", "discount", "ahead_value")

Sum = tuple[float, ...]


def sum_of(update: Update) -> Sum:
    """The numbers that go into an update. Another with the same ones would be the same question."""
    return tuple(getattr(update, name) for name in GIVEN)


@dataclass(frozen=True, eq=False)
class Question:
    before: LearnerState
    moved: Moved
    update: Update  # the first that the move makes

    @property
    def digits(self) -> int:
        """Significant figures that the numbers are given to: more, when the change is small beside them."""
        update = self.update
        size = max(abs(update.old), abs(update.new))
        return max(4, 2 + math.ceil(round(math.log10(size / abs(update.new - update.old)), 6)))

    @property
    def next_values(self) -> dict[int, float]:
        """By action: the Q-values that the target is drawn from, if the board shows them."""
        state, update = self.before, self.update
        if update.ahead_state == state.world.end or state.settings.predicts or update.kind != DIRECT:
            return {}
        actions = np.flatnonzero(state.world.allowed[update.ahead_state]).tolist()
        return {action: float(state.q[update.ahead_state, action]) for action in actions}

    def is_right(self, answer: float) -> bool:
        return self._matches(answer, self.update.new)

    def slip(self, answer: float) -> str:
        """The usual mistake that would give this answer, if there is one."""
        named = (words for value, words in self._slips() if self._matches(answer, value))
        close = abs(answer - self.update.new) < abs(self.update.new - self.update.old) / 10
        return next(named, f"Close: keep {self.digits - 1} figures." if close else "")

    def _matches(self, answer: float, value: float) -> bool:
        """Allowing for the rounding of the numbers given, and for an answer with one figure fewer."""
        shown = self._with(**{name: float(plain(getattr(self.update, name), self.digits)) for name in GIVEN})
        last_figure = 10.0 ** (math.floor(math.log10(abs(value))) - self.digits + 2) if value else 0.0
        noise = 1e-9 * abs(self.update.new - self.update.old)
        return abs(answer - value) <= abs(shown - self.update.new) + last_figure / 2 + noise

    def _with(self, **changes: Any) -> float:
        """What someone would get who used other numbers."""
        other = self.update._replace(**changes)
        return other.old + other.alpha * (other.rewards + other.discount * other.ahead_value - other.old)

    def _slips(self) -> Iterator[tuple[float, str]]:
        update = self.update
        yield update.old, "That is the old value. It moves a share α of the way to the target."
        yield update.target, "That is the target itself. The value moves only a share α of the way there."
        yield self._with(discount=1.0), "You left out γ, which discounts the value ahead."
        yield from self._other_targets()
        yield update.old + update.alpha * update.target, "You left out − Q: α multiplies the gap to the target."
        yield update.new - update.old, "That is the change. Add it to the old value."
        yield update.error, "That is the TD error. Add α times it to the old value."
        yield self._with(rewards=0.0), "You left out the reward."

    def _other_targets(self) -> Iterator[tuple[float, str]]:
        values, title = self.next_values, self.before.settings.title
        if self.before.settings.rule.is_off_policy:
            for action, value in values.items():
                move = action_name(self.before.world, self.update.ahead_state, action)
                words = f"That is SARSA's target if {move} came next. {title} uses the best next value."
                yield self._with(ahead_value=value), words
        elif values and self.before.settings.rule.is_on_policy:
            own = "the mean under its policy" if self.update.ahead_action == NO_ACTION else "the move really taken next"
            words = f"That is Q-learning's target, from the best next value. {title} uses {own}."
            yield self._with(ahead_value=max(values.values())), words


def next_question(run: Run, asked: Container[Sum] = ()) -> Question:
    """Moves the run on, so give it a fork."""
    scout, work = run.fork(), 0
    while work < LONGEST_SEARCH:
        batches: list[NDArray[Any]] = []
        scout.advance(SEARCH_SLICE, stop_at=Breakpoint(gather=batches.append))
        rows = np.concatenate(batches)
        work += SEARCH_SLICE + len(rows)
        for update in _telling(rows):
            if update.has_working and sum_of(update) not in asked and (question := _question(run, update)):
                return question
    raise InputError(
        f"None of the next {scout.step - run.step:,} moves makes a new kind of change to a value. "
        "Either it has found no reward yet, or it has learnt all it will: play on, or restart."
    )


def _telling(rows: NDArray[Any]) -> Iterator[Update]:
    """Each move's first update, whose numbers are still those on the board, if it changes its value visibly."""
    firsts = rows[np.diff(rows["step"], prepend=-1) != 0]
    size = np.maximum(np.abs(firsts["old"]), np.abs(firsts["new"]))
    changes = np.abs(firsts["new"] - firsts["old"]) > np.maximum(SMALLEST_CHANGE * size, 1e-6)
    return map(Update._make, firsts[changes & np.isin(firsts["kind"], (DIRECT, FIRST_HALF, SECOND_HALF))].tolist())


def _question(run: Run, update: Update) -> Question | None:
    """`None` if a recorded change of level or rule comes right after the move, and wipes its record."""
    run.seek(update.step - 1)
    before = run.state.copy()
    run.advance(1)
    return Question(before, run.state.moved, update) if run.state.moved else None


class Quiz:
    def __init__(self, session: Session) -> None:
        settings = session.trainer.state.settings
        if settings.plans:
            raise InputError(f"{settings.title} makes no moves to learn from, so there is no update to guess.")
        if settings.rule is STUDENT:
            raise InputError("The quiz cannot show the working of a rule of your own. Choose a built-in agent.")
        self.session = session
        self.streak = self.right = self.answered = 0
        self._asked: set[Sum] = set()
        self.ask()

    def ask(self) -> None:
        self.session.pause()
        self.question: Question | None = None
        self.answer: float | None = None  # NaN if the player asked to be shown
        self.problem = ""
        self.skipped = 0
        self._file = self.session.file
        work = partial(next_question, self.session.trainer.run.fork(), frozenset(self._asked))
        self._search: Future[Question] | None = in_background(work)

    @property
    def is_busy(self) -> bool:
        return self._search is not None or self.session.is_busy

    @property
    def is_asking(self) -> bool:
        return self.question is not None and self.answer is None and not self.is_busy

    def tick(self) -> None:
        if self.session.file is not self._file and not self.session.is_busy:  # the level was saved meanwhile
            self.ask()
        if self._search and self._search.done() and self.session.file is self._file:
            search, self._search = self._search, None
            try:
                self._skip_to(search.result())
            except InputError as error:
                self.problem = error.message
        self.session.tick()

    def _skip_to(self, question: Question) -> None:
        self.question, self.skipped = question, question.before.now.step - self.session.trainer.run.step
        run = self.session.trainer.run
        run.budget = max(run.budget, question.update.episode)
        for trainer in self.session.trainers:  # a second learner keeps pace
            trainer.job = None if trainer.run.is_over else ToStep(trainer.run.step + self.skipped)

    def submit(self, typed: str) -> None:
        if not self.is_asking:
            return
        try:
            self._mark(float(typed.replace(",", ".").replace("−", "-")))
        except ValueError:
            self.problem = "Type a number, such as -1.5, or press space to be shown."

    def give_up(self) -> None:
        self._mark(math.nan)

    def _mark(self, answer: float) -> None:
        """Only now does the real run make the move."""
        if not (self.question and self.is_asking and self.session.file is self._file):
            return
        right = self.question.is_right(answer)
        self.answer, self.problem = answer, ""
        self.streak, self.right, self.answered = (self.streak + 1) * right, self.right + right, self.answered + 1
        self._asked.add(sum_of(self.question.update))
        self.session.step()
