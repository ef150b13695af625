"""Running a student's own update function in place of a built-in rule."""

import inspect
import math
import runpy
import sys
import traceback
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec, PathFinder
from numbers import Real
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from engine.errors import InputError, suggestion
from engine.events import DIFFERED, ENDED
from engine.kernel.episodes import move_on
from engine.kernel.moving import act
from engine.kernel.one_step import expected_sarsa_target, q_learning_target, sarsa_target
from engine.kernel.parts import LARGEST_VALUE, NONE, Agent, Move, Target
from engine.kernel.policies import commit
from engine.kernel.updating import AGAINST, BY_STUDENT, report, step_size, store
from engine.world import Floats

REFERENCES: dict[str, Callable[[Agent, Move, int], Target]] = {
    "q-learning": lambda agent, move, _: q_learning_target(agent, move),
    "sarsa": sarsa_target,
    "expected-sarsa": lambda agent, move, _: expected_sarsa_target(agent, move),
}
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
    against: str | None = None

    def __post_init__(self) -> None:
        if self.against not in (None, *REFERENCES):
            raise InputError(f"cannot check against {self.against}; {suggestion(str(self.against), REFERENCES)}")

    def start(self) -> "StudentLoop":
        return StudentLoop(self.fresh_update(), self.against, array("d"))


@dataclass(eq=False)
class StudentLoop:
    """A loop like the kernel's, for one run. The function may have a state of its own, so it is asked once a move."""

    update: UpdateFunction
    against: str | None
    answers: "array[float]"  # by step, for replaying; NaN where there is none

    def up_to(self, step: int) -> "StudentLoop":
        return replace(self, answers=self.answers[:step])

    def __call__(self, agent: Agent, moves: int) -> None:
        q = np.asarray(agent.memory.q.toreadonly())
        for _ in range(moves):
            move = act(agent)
            self._learn(agent, q, move, self._next_action(agent, move))
            if move_on(agent, move):
                return

    def _next_action(self, agent: Agent, move: Move) -> int:
        dice, next_action = agent.now.dice, commit(agent, move.next_state)
        if self.against not in (None, "sarsa"):
            # That rule chooses after its update, and the run must be the one that it would make.
            agent.now.dice, agent.now.action = dice, NONE
        return next_action

    def _learn(self, agent: Agent, q: Floats, move: Move, next_action: int) -> None:
        state, action, done = move.state, move.action, bool(move.events & ENDED)
        agent.memory.updates[state, action] += 1
        alpha, old = step_size(agent, state, agent.memory.updates[state, action]), agent.memory.q[state, action]
        told = (move.reward, move.next_state, 0 if done else next_action, done, alpha, agent.rules.gamma)
        self.answers.extend([math.nan] * (agent.now.step + 1 - len(self.answers)))
        if math.isnan(new := self.answers[agent.now.step]):
            new = self.answers[agent.now.step] = self._ask(q, Step(state, action, *told, agent.now.epsilon))
        if self.against:
            target = REFERENCES[self.against](agent, move, next_action)
        else:
            target = Target(old + (new - old) / alpha, 0.0, 0.0, move.next_state, next_action, 1)
        error = target.rewards + target.discount * target.value - old
        store(agent, state, action, new)
        report(agent, move, target, AGAINST if self.against else BY_STUDENT, alpha, old, new, error, 1.0)
        size = max(abs(old), abs(target.rewards), abs(target.value))
        if agent.watch.on and not _agrees(new, old + alpha * error, size):
            agent.watch.latest[0]["events"] |= DIFFERED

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
    return StudentRule(lambda: unused.pop() if unused else _update_in(path), against)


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
