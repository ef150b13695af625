"""Running a student's own update function in place of a built-in rule."""

import inspect
import math
import runpy
import sys
import traceback
from array import array
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec, PathFinder
from numbers import Real
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from engine.algorithms.exploration import choose_next_action
from engine.algorithms.registry import AGENTS, STUDENT, Rule
from engine.arrays import Floats
from engine.errors import InputError, suggestion
from engine.events import DIFFERED
from engine.runtime.agent import LARGEST_VALUE, NO_ACTION, Agent, Move
from engine.runtime.environment import episode_is_over
from engine.runtime.recording import AGAINST, BY_STUDENT, note_ahead, note_rewards, record_move, record_update
from engine.runtime.records import MOVE_RECORD, UPDATE_RECORD, Update
from engine.runtime.values import set_value

# Of the largest term of an update. It leaves room for arithmetic in 32-bit floats.
TOLERANCE = 1e-6
ROUNDED_PLACES = range(6, 13)


class Step(NamedTuple):
    """What an update function is told about a move."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int  # 0 when done
    done: bool
    alpha: float
    gamma: float
    epsilon: float


UpdateFunction = Callable[[Floats, Step], float]


class RuleError(InputError):
    """The student's code failed."""


@dataclass(frozen=True)
class StudentRule:
    """`update(q, step)` returns the new value of q[step.state, step.action]."""

    fresh_update: Callable[[], UpdateFunction]
    against: Rule | None = None

    def start(self) -> "StudentLoop":
        return StudentLoop(self.fresh_update(), self.against, array("d"))


def reference_rule(agent: str | None) -> Rule | None:
    """The rule that --against names."""
    comparable = {name: rule for name, rule in AGENTS.items() if rule.is_one_step_control}
    if agent is not None and agent not in comparable:
        raise InputError(f"cannot check against {agent}; {suggestion(agent, comparable)}")
    return comparable[agent] if agent else None


@dataclass(eq=False)
class StudentLoop:
    """The student's rule, for one run. Their function may have a state of its own, so it is asked once a move."""

    update: UpdateFunction
    against: Rule | None
    answers: "array[float]"  # by step, for replaying; NaN where there is none

    def up_to(self, step: int) -> "StudentLoop":
        return replace(self, answers=self.answers[:step])

    def __call__(self, agent: Agent, state: int) -> None:
        """A built-in rule makes the move. Its update is then taken back, and the student's is made in its place."""
        built_in = self._built_in_update(agent, state)
        move, alpha, old = built_in.move, built_in.alpha, built_in.old
        record_move(agent, move, episode_is_over(agent))
        new = self._answer(agent, move, alpha)
        set_value(agent, state, move.action, new)

        target = old + (new - old) / alpha
        if self.against is None:
            note_rewards(agent, target, 0.0, 1)
            note_ahead(agent, 0.0, move.next_state, built_in.ahead_action)
            record_update(agent, move, BY_STUDENT, alpha, old, target, target - old, new, 1.0)
            return
        note_ahead(agent, built_in.ahead_value, built_in.ahead_state, built_in.ahead_action)
        record_update(agent, move, AGAINST, alpha, old, target, built_in.error, new, 1.0)
        if not _agrees(new, built_in.new, max(abs(old), abs(move.reward), abs(built_in.ahead_value))):
            agent.recorder.latest[0]["events"] |= DIFFERED if agent.recorder.on else 0

    def _built_in_update(self, agent: Agent, state: int) -> Update:
        rows, latest = np.zeros(2, UPDATE_RECORD), np.zeros(1, MOVE_RECORD)
        recorder = agent.recorder._replace(on=True, gathers=False, latest=latest, working=rows[1:], log=rows[:1])
        aside = agent._replace(recorder=recorder)
        (self.against or STUDENT).learn(aside, state)
        update = Update._make(rows[0].item())
        set_value(aside, state, update.action, update.old)
        return update

    def _answer(self, agent: Agent, move: Move, alpha: float) -> float:
        now = agent.now
        self.answers.extend([math.nan] * (now.step - len(self.answers)))
        if math.isnan(self.answers[now.step - 1]):
            next_action = 0 if move.done else now.action
            if next_action == NO_ACTION:  # the built-in rule chooses later, and this must not disturb that
                next_action = choose_next_action(agent._replace(now=copy(now)), move)
            told = Step(*move[:4], next_action, move.done, alpha, agent.gamma, now.epsilon)
            self.answers[now.step - 1] = self._ask(np.asarray(agent.values.q.toreadonly()), told)
        return self.answers[now.step - 1]

    def _ask(self, q: Floats, step: Step) -> float:
        code = getattr(self.update, "__code__", None)
        file = code.co_filename if code else None
        try:
            new = self.update(q, step)
        except (Exception, SystemExit) as error:
            raise _located(error, file) from error
        new = new.item() if isinstance(new, np.generic | np.ndarray) and new.ndim == 0 else new
        if not isinstance(new, Real) or not -LARGEST_VALUE <= cast(float, new) <= LARGEST_VALUE:
            shown = f"{new}" if isinstance(new, Real) else repr(new)
            problem = f"update returned {shown:.60}; it must return the new value, one number within ±{LARGEST_VALUE}"
            raise RuleError(problem, file=file, line=code.co_firstlineno if code else None)
        return float(new)


def _agrees(answer: float, expected: float, size: float) -> bool:
    gap = abs(answer - expected) - TOLERANCE * size - float(np.finfo(np.float32).tiny)
    return gap <= 0 or any(answer == round(answer, places) and gap <= 0.5 / 10**places for places in ROUNDED_PLACES)


def load_rule(path: Path, against: str | None = None) -> StudentRule:
    """The file that the user named. It is run now, so that its errors show at once, and again for each later run."""
    if not path.is_file():
        raise InputError("no such file; --agent takes a rule's name or a Python file", file=str(path))
    unused = [_update_in(path)]
    return StudentRule(lambda: unused.pop() if unused else _update_in(path), reference_rule(against))


def _update_in(path: Path) -> UpdateFunction:
    _look_beside(path)
    try:
        update: UpdateFunction = runpy.run_path(str(path)).get("update")  # type: ignore[assignment]
    except (Exception, SystemExit) as error:
        raise _located(error, str(path)) from error
    try:
        inspect.signature(update).bind("q", "step")
    except (TypeError, ValueError):
        problem = "it needs a function `def update(q, step):` that returns the new value"
        raise InputError(problem, file=str(path)) from None
    return update


class _Neighbours:
    """Finds the modules beside a rule. It is asked last, so they cannot hide a library that gridtui needs."""

    folder = ""
    found: list[str] = []

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = None if path else PathFinder.find_spec(name, [cls.folder])
        if spec:
            cls.found.append(name)
        return spec


def _look_beside(path: Path) -> None:
    """Another rule may have neighbours of the same names, so those imported so far are forgotten."""
    for name in [name for name in sys.modules if name.partition(".")[0] in _Neighbours.found]:
        del sys.modules[name]
    _Neighbours.folder, _Neighbours.found = str(path.resolve().parent), []
    if _Neighbours not in sys.meta_path:
        sys.meta_path.append(_Neighbours)


def _located(error: BaseException, file: str | None) -> RuleError:
    if isinstance(error, SyntaxError):
        text = (error.text or "").rstrip()
        return RuleError(f"SyntaxError: {error.msg}", file=file, line=error.lineno, column=error.offset, text=text)
    message = f"{type(error).__name__}: {error}"
    if "read-only" in message:
        message += "; return the new value instead of writing to q"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if not frames:
        return RuleError(message, file=file)
    return RuleError(f"{message}, in: {frames[-1].line}", file=file, line=frames[-1].lineno)
