"""Running a student's own update function in place of a built-in rule."""

import math
from array import array
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.algorithms.exploration import choose_action, choose_next_action
from engine.algorithms.registry import AGENTS, STUDENT, Rule
from engine.algorithms.update import step_size
from engine.arrays import Floats
from engine.errors import InputError, suggestion
from engine.events import DIFFERED
from engine.run.rule_process import RuleProcess
from engine.run.update_function import Caller, Step, UpdateFunction
from engine.runtime.agent import NO_ACTION, Agent, Move
from engine.runtime.environment import episode_is_over, step
from engine.runtime.recording import AGAINST, BY_STUDENT, note_ahead, note_rewards, record_move, record_update
from engine.runtime.records import MOVE_RECORD, UPDATE_RECORD, Update
from engine.runtime.values import count_update, set_value, value

# Of the largest term of an update. It leaves room for arithmetic in 32-bit floats.
TOLERANCE = 1e-6
TINY = float(np.finfo(np.float32).tiny)
ROUNDED_PLACES = range(6, 13)

# Is given the table, the move, and whether the table is as the last answer left it.
Ask = Callable[[Floats, Step, bool], float]


@dataclass(frozen=True)
class StudentRule:
    """`update(q, step)` gives the new value of q[step.state, step.action]."""

    fresh_ask: Callable[[], Ask]
    against: Rule | None = None
    name: str = STUDENT.agent
    file: str | None = None

    @classmethod
    def of(cls, update: UpdateFunction, against: Rule | None = None) -> "StudentRule":
        """A function that was handed over in Python, and so is called in this process."""

        def fresh_ask() -> Ask:
            call = Caller(update)
            return lambda table, step, follows: call(None if follows else table, step)

        return cls(fresh_ask, against, getattr(update, "__name__", STUDENT.agent))

    def start(self, waits: bool = True) -> "StudentLoop":
        """Without `waits`, a move whose answer is slow to come raises `Unanswered`, and can be tried again."""
        ask = self.fresh_ask()
        if isinstance(ask, RuleProcess):
            ask.waits = waits
        return StudentLoop(ask, self.against, array("d"), [None])


def reference_rule(agent: str | None) -> Rule | None:
    """The rule that --against names."""
    comparable = {name: rule for name, rule in AGENTS.items() if rule.is_one_step_control}
    if agent is not None and agent not in comparable:
        raise InputError(f"cannot check against {agent}; {suggestion(agent, comparable)}")
    return comparable[agent] if agent else None


@dataclass(eq=False)
class StudentLoop:
    """The student's rule, for one run. Their function may have a state of its own, so it is asked once a move."""

    ask: Ask
    against: Rule | None
    answers: "array[float]"  # by step, for replaying; NaN where there is none
    answered: list[Any]  # one item, shared with its copies: the table and the step of the latest answer

    @property
    def is_at_work(self) -> bool:
        return isinstance(self.ask, RuleProcess) and self.ask.is_at_work

    def up_to(self, steps: int) -> "StudentLoop":
        return replace(self, answers=self.answers[:steps])

    def __call__(self, agent: Agent, state: int) -> None:
        if self.against:
            self._check(agent, state, self.against)
            return
        move = step(agent, state, choose_action(agent, state))
        next_action = choose_next_action(agent, move)
        count_update(agent, state, move.action)
        alpha, old = step_size(agent, move), value(agent, state, move.action)
        new = self._answer(agent, move, alpha)
        set_value(agent, state, move.action, new)
        target = old + (new - old) / alpha
        note_rewards(agent, target, 0.0, 1)
        note_ahead(agent, 0.0, move.next_state, NO_ACTION if move.done else next_action)
        record_update(agent, move, BY_STUDENT, alpha, old, target, target - old, new, 1.0)

    def _check(self, agent: Agent, state: int, rule: Rule) -> None:
        """The built-in rule makes the move. Its update is then taken back, and the student's is made in its place."""
        built_in = self._built_in_update(agent, state, rule)
        move, alpha, old = built_in.move, built_in.alpha, built_in.old
        record_move(agent, move, episode_is_over(agent))
        new = self._answer(agent, move, alpha)
        set_value(agent, state, move.action, new)
        target = old + (new - old) / alpha
        note_ahead(agent, built_in.ahead_value, built_in.ahead_state, built_in.ahead_action)
        record_update(agent, move, AGAINST, alpha, old, target, built_in.error, new, 1.0)
        size, gap = max(abs(old), abs(move.reward), abs(built_in.ahead_value)), abs(new - built_in.new)
        if gap > TOLERANCE * size and gap > leeway(new, size):
            agent.recorder.latest[0]["events"] |= DIFFERED if agent.recorder.on else 0

    def _built_in_update(self, agent: Agent, state: int, rule: Rule) -> Update:
        rows, latest = np.zeros(2, UPDATE_RECORD), np.zeros(1, MOVE_RECORD)
        recorder = agent.recorder._replace(on=True, gathers=False, latest=latest, working=rows[1:], log=rows[:1])
        aside = agent._replace(recorder=recorder)
        rule.learn(aside, state)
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
            table, (latest, self.answered[0]) = agent.values.q.obj, (self.answered[0], None)
            follows = latest is not None and latest[0] is table and latest[1] == now.step - 1
            self.answers[now.step - 1] = self.ask(table, told, follows)
            self.answered[0] = table, now.step
        return self.answers[now.step - 1]


def leeway(answer: Any, size: Any) -> Any:
    """How far from the exact value a right answer may be, through 32-bit floats or rounding. Also for arrays."""
    rounding: Any = 0.0
    for places in reversed(ROUNDED_PLACES):
        is_round = np.rint(answer * 10.0**places) / 10.0**places == answer
        if not is_round.any():
            break
        rounding = np.where(is_round, 0.5 / 10**places, rounding)
    return TOLERANCE * size + TINY + rounding


def load_rule(path: Path, against: str | None = None) -> StudentRule:
    """The file that the user named. It is run now, so that its errors show at once, and again for each later run."""
    if not path.is_file():
        raise InputError("no such file; --agent takes a rule's name or a Python file", file=str(path))
    reference, unused = reference_rule(against), [RuleProcess(path)]
    unused[0].load()
    return StudentRule(lambda: unused.pop() if unused else RuleProcess(path), reference, str(path), str(path))
