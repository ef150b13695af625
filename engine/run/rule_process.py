"""Asking a student's update function for values, in the process where its file runs."""

import sys
import time
from pathlib import Path

from engine.arrays import Floats
from engine.errors import InputError
from engine.isolation import Child, Exited, StudentError
from engine.run import update_function
from engine.run.update_function import Step

# A screen waits this long for an answer before it goes on drawing, and gives the function up after the next.
GLANCE_SECONDS, PATIENCE_SECONDS = 0.02, 3.0
LOADING_SECONDS = 30.0


class Unanswered(InputError):
    """The function is still at work. The same question can be put again, and is not asked twice."""


class RuleProcess:
    """One run's function. If its process is lost, the next question starts another."""

    def __init__(self, file: Path) -> None:
        self.file = str(file)
        self.waits = True  # for as long as it takes, passing on what it prints; a screen can do neither
        self._child: Child | None = None
        self._awaited: Step | str | None = None  # a step, or the file
        self._due, self._printed = 0.0, ""

    def load(self) -> None:
        if self._child is None:
            self._child = Child(update_function.__name__)
            self._send(self.file, self.file, LOADING_SECONDS)
        if self._awaited == self.file:
            self._answer()

    @property
    def is_at_work(self) -> bool:
        """Whether asking now would only be met with `Unanswered`."""
        child = self._child
        return bool(child and self._awaited and not child.has_mail and time.monotonic() < self._due)

    def __call__(self, table: Floats, step: Step, follows: bool) -> float:
        """`follows` says that the table is as the last answer left it, so it need not be sent."""
        follows = follows and self._child is not None and self._awaited is None
        self.load()
        if self._awaited not in (None, step):
            self._answer()
        if self._awaited is None:
            self._send((None if follows else table, tuple(step)), step, PATIENCE_SECONDS)
        return self._answer()

    def _send(self, question: object, awaited: Step | str, seconds: float) -> None:
        assert self._child is not None
        self._child.send(question)
        self._awaited, self._due = awaited, time.monotonic() + seconds

    def _answer(self) -> float:
        assert self._child is not None
        is_loading = self._awaited == self.file
        seconds = (LOADING_SECONDS if is_loading else None) if self.waits else GLANCE_SECONDS
        message = self._child.receive(seconds)
        if message is None and not self.waits and time.monotonic() < self._due:
            raise Unanswered("your rule is still at work")
        self._awaited = None
        if message is None or isinstance(message, Exited):
            self._stop()
            waited = LOADING_SECONDS if is_loading else PATIENCE_SECONDS
            endless = f"no answer after {waited:g} seconds; look for a loop that never ends"
            raise StudentError(message.problem if message else endless, file=self.file)
        answer, printed = message
        # What is printed on loading is kept for the first move, by when it is known whether there is a screen.
        printed, self._printed = ("", printed) if is_loading else (self._printed + printed, "")
        if printed and self.waits:
            sys.stderr.write(printed)
        if isinstance(answer, StudentError):
            if is_loading:
                self._stop()
            raise answer
        return answer  # type: ignore[no-any-return]

    def _stop(self) -> None:
        assert self._child is not None
        self._child.stop()
        self._child = None
