"""A quiz on a run: finding a question in the background, skipping to it, and marking the answer."""

import math
from collections.abc import Hashable
from concurrent.futures import Future
from functools import partial

from engine.algorithms.registry import STUDENT
from engine.analysis.questions import Question, SweepQuestion, next_question
from engine.errors import InputError
from tui.session.background import in_background
from tui.session.session import Session
from tui.session.trainer import ToStep

NUMERALS = "0123456789e.,+-−"


class Quiz:
    def __init__(self, session: Session) -> None:
        if session.trainer.state.settings.rule is STUDENT:
            raise InputError("The quiz cannot show the working of a rule of your own. Choose a built-in agent.")
        self.session = session
        self.streak = self.right = self.answered = 0
        self._asked: set[Hashable] = set()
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

    @property
    def state(self) -> int:
        """The one to keep in view."""
        question = self.question
        return question.state if isinstance(question, SweepQuestion) else self.session.trainer.state.now.state

    @property
    def layer(self) -> int:
        return int(self.session.world.layer_of[self.state])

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
        run.budget = max(run.budget, question.before.now.episode + 1)
        run.move_budget = max(run.move_budget, question.before.now.step + 1)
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
        self._asked.add(self.question.key)
        self.session.step()
