"""Watching a script from inside its process: each move through its environment, and each store through a tracer."""

import dis
import math
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from types import CodeType, FrameType
from typing import Any

from engine.homework.candidates import Candidates
from engine.homework.environments import spaces_of
from engine.homework.evidence import Store, Transition
from engine.homework.journal import Journal
from engine.homework.mistakes import Mistake
from engine.homework.source import Place
from engine.homework.tables import Spaces
from engine.homework.variables import OwnCode, Variables

REWARD = re.compile(r"(?i)r|rew|(?!total|ep|sum|cum|av|mean|best|max)\w*reward")
NO_RESET = "It moves on after the episode has ended. Leave the loop when `terminated` is true, and call reset."
ANY_ACTION = -1  # as a mask


class Observer:
    def __init__(self, script: str, table_name: str | None, journal: Journal) -> None:
        self.code, self._table_name, self._journal = OwnCode(script), table_name, journal
        self._env: Any = None
        self._tables = Candidates(Spaces(0, 0, ()), table_name, journal)
        self._move: Transition | None = None  # until the next begins, stores belong to this one
        self._episode, self._is_new_episode, self._epsilon, self._mask = 0, True, math.nan, ANY_ACTION
        self._store_lines = cache(self._find_store_lines)

    # Moves

    def watch(self, kind: Any) -> None:
        """Every environment of this class, whatever it is wrapped in."""
        step, reset = kind.step, kind.reset

        @wraps(reset)
        def watched_reset(env: Any, **options: Any) -> Any:
            if env.render_mode == "human":  # the board takes the window's place
                env.render_mode = None
            if env._np_random is None and options.get("seed") is None:
                options["seed"] = self._episode
            if env.action_space._np_random is None:
                env.action_space.seed(self._episode + 1)
            outcome = reset(env, **options)
            self._is_new_episode, self._mask = True, _mask_in(outcome[1])
            return outcome

        @wraps(step)
        def watched_step(env: Any, action: Any) -> Any:
            tracer, state = sys.gettrace(), int(env.s)
            sys.settrace(None)  # for speed
            try:
                if self._is_past_the_end(env):
                    return step(env, action)
                outcome = step(env, action)
                with self._journal.lock:
                    self._moved(env, state, int(action), outcome)
                return outcome
            finally:
                sys.settrace(tracer)

        kind.step, kind.reset = watched_step, watched_reset

    def _is_past_the_end(self, env: Any) -> bool:
        """Such moves are left out. They are a mistake only in an episode that is learnt from."""
        if not (self._move and self._move.ended and env is self._env and not self._is_new_episode):
            return False
        if (active := self._tables.active) and active.learnt_in == self._episode:
            caller = next(self.code.frames(sys._getframe()))
            place = Place(caller.f_code.co_filename, caller.f_lineno)
            self._journal.fail(Mistake.at("moves-after-the-end", NO_RESET, place))
        return True

    def _moved(self, env: Any, state: int, action: int, outcome: Any) -> None:
        if (last := self._move) and (self._is_new_episode or not last.stores):
            self._look(None)
        begins = self._is_new_episode or env is not self._env
        if last := self._move:
            last.then, last.next_action = state, last.next_action if begins else action
            self._journal.add(last)
        if begins:
            self._begin_episode(env)
        next_state, reward, ended, _, info = outcome
        mask, self._mask = self._mask, _mask_in(info)
        self._move = Transition(
            self._episode, state, action, float(reward), int(next_state), bool(ended), self._epsilon, mask, self._mask
        )

    def _begin_episode(self, env: Any) -> None:
        if env is not self._env:
            self._journal.enter(env, _step_limit(sys._getframe()))
            if (spaces := spaces_of(env)) != self._tables.spaces:
                self._tables = Candidates(spaces, self._table_name, self._journal)
        self._env, self._is_new_episode, self._episode = env, False, self._episode + 1
        variables = Variables(self.code, sys._getframe())
        self._epsilon = variables.epsilon
        self._tables.begin_episode(self._episode, variables.containers)

    def finish(self) -> None:
        if self._move:
            self._look(None)
        if self._move:
            self._journal.add(self._move)

    # Stores

    def _find_store_lines(self, code: CodeType) -> frozenset[int | None]:
        if not self.code.has_file(code.co_filename):
            return frozenset()
        stores = (one for one in dis.get_instructions(code) if one.opname in ("STORE_SUBSCR", "STORE_SLICE"))
        return frozenset(one.positions.lineno for one in stores if one.positions)

    def trace(self, frame: FrameType, *_: object) -> Callable[..., Any] | None:
        """Looks at the table after each line that stores into something."""
        if not (lines := self._store_lines(frame.f_code)):
            return None
        previous = 0

        def trace_lines(frame: FrameType, *_: object) -> Callable[..., Any]:
            nonlocal previous
            if previous in lines and self._move:
                with self._journal.lock:
                    self._look(frame, previous)
            previous = frame.f_lineno
            return trace_lines

        return trace_lines

    def _look(self, frame: FrameType | None, line: int = 0) -> None:
        move, tables = self._move, self._tables
        assert move is not None
        if not (writes := tables.changes(move.state * tables.spaces.actions + move.action)):
            return
        if tables.active is None or (examiner := tables.active.examiner) is None:  # it was filled afresh
            self._journal.add(move)
            self._move, self._is_new_episode = None, True
            return
        if not examiner.shares and any(write.value for write in writes):
            examiner.shares = Variables(self.code, frame or sys._getframe()).shares
        place = Place(frame.f_code.co_filename, line) if frame else None
        reward = _own_reward(frame, move.reward) if frame else math.nan
        move.stores += [Store(cell, value, place, reward) for cell, value in writes]


def _own_reward(frame: FrameType, paid: float) -> float:
    """What the function that stores takes the reward to be."""
    if names := _reward_names(frame.f_code):
        held = frame.f_locals
        for name in names:
            with suppress(KeyError, TypeError, ValueError):
                if float(held[name]) != paid:
                    return float(held[name])
    return paid


@cache
def _reward_names(code: CodeType) -> list[str]:
    return list(filter(REWARD.fullmatch, (*code.co_varnames, *code.co_names)))


def _step_limit(frame: FrameType | None) -> int | None:
    """Of the nearest wrapper that has one, among those through which a move is being made."""
    while frame and not (limit := getattr(frame.f_locals.get("self"), "_max_episode_steps", None)):
        frame = frame.f_back
    return limit if frame else None


def _mask_in(info: dict[str, Any]) -> int:
    mask = info.get("action_mask")
    return ANY_ACTION if mask is None else _bits(mask.tobytes())


@cache
def _bits(mask: bytes) -> int:
    return sum(allowed << action for action, allowed in enumerate(mask))
