"""One learner, going forward only. It runs its rule interpreted or compiled, whichever is to hand."""

import time
from collections import defaultdict
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import STUDENT
from engine.arrays import Bools, Floats, Ints
from engine.events import FLIPPED, UPDATED
from engine.run import assembly
from engine.run.assembly import FOREVER, NO_BATCH
from engine.run.state import LearnerState, Overflow
from engine.runtime import compiler
from engine.runtime.agent import Agent, Learn, Memory, Now, Recorder, Values
from engine.runtime.recording import is_at_breakpoint
from engine.runtime.records import MOVE_RECORD, UPDATE_RECORD, Moved, Update
from engine.runtime.seed_batch import SeedBatch
from engine.runtime.training_loop import loop_for

SHOWN_UPDATES = 256
GATHERED_UPDATES = 1 << 15
# Shorter work is not worth loading compiled code for.
INTERPRETED_SECONDS = 0.5
INTERPRETED_SLICE = 64

# Over the whole process, since many short runs are long work too.
_seconds_interpreted: defaultdict[Learn, float] = defaultdict(float)


@dataclass(frozen=True)
class Breakpoint:
    """What to stop on while advancing, and what to record."""

    stop_on: int = 0  # events
    states: Bools | None = None  # FLIPPED and UPDATED concern these, by default all
    gather: Callable[[NDArray[Any]], None] | None = None  # is given every update of those states, in batches
    tally: tuple[Ints, int] | None = None  # counts the actions taken in those states: a `Recorder`'s tally and shift


class Learner:
    def __init__(self, state: LearnerState, *, student: Learn | None = None, waits: bool = True) -> None:
        """With `waits`, long work stops to compile the rule; without, compiled code is used once there is some."""
        self.state, rule = state, state.settings.rule
        self.is_plain_python = rule is STUDENT
        self.learn: Learn = student if student and self.is_plain_python else rule.learn
        self.recorder = assembly.idle_recorder(state.world)
        self._world = assembly.transition_table(state.world)
        self._hyperparameters = assembly.hyperparameters(state.world, state.settings)
        self._features = assembly.features_of(state.world, state.settings)
        self.kernel = compiler.Kernel(self.learn, state.world.action_count, self._features is not None)
        self._is_light, self._waits = rule.is_one_step_control, waits and not self.is_plain_python

    def agent(self, recorder: Recorder | None = None) -> Agent:
        state, tables = self.state, self.state.tables
        features = self._features and self._features._replace(weights=tables["feature_weights"])
        values = Values(tables["q"], tables["updates"], features)
        memory = Memory(*(tables[name] for name in Memory._fields))
        gamma = float(state.settings.gamma)
        return Agent(self._world, gamma, self._hyperparameters, values, memory, recorder or self.recorder, state.now)

    def fork(self) -> Self:
        twin = copy(self)
        twin.state = self.state.copy()
        return twin

    def keep_episode_log(self, episodes: int) -> Floats:
        """An array in which each episode's return and length will be written."""
        self.recorder = self.recorder._replace(episode_log=assembly.blank_episode_log(episodes))
        return np.asarray(self.recorder.episode_log[0])

    def compile(self) -> None:
        if not self.is_plain_python and compiler.is_available():
            compiler.load(self.kernel, self._is_light, self.agent(), NO_BATCH)

    @property
    def is_compiled(self) -> bool:
        return compiler.is_ready(self.kernel)

    def advance(self, moves: int, last_episode: int = FOREVER, stop_at: Breakpoint | None = None) -> bool:
        """Make up to `moves` moves, stopping when `last_episode` ends. True if the breakpoint stopped it."""
        end = self.state.now.step + moves
        if stop_at is None:
            # Only the move that it stops on needs recording, and that is in the last episode or the last move.
            self._run(self.recorder._replace(last_episode=last_episode - 1), end - 1)
        while self.state.now.step < end and self.state.now.episode < last_episode and not self.state.has_diverged:
            if self._advance_recording(end, last_episode, stop_at or Breakpoint()):
                return True
        return False

    def run_batch(self, partner: Self, batch: SeedBatch, moves: int) -> None:
        """With a fork of this learner, make about so many moves of the batch's runs."""
        self.state.now, partner.state.now = self._train([self.agent(), partner.agent()], batch, moves)

    def _train(self, agents: list[Agent], batch: SeedBatch, moves: int) -> list[Now]:
        try:
            if self.is_compiled:
                return compiler.run_compiled(self.kernel, agents, batch, moves)
            viewed = list(map(interpreted, agents))
            train = loop_for(self.learn, self.state.world.action_count, self._is_light)
            train(viewed[0], viewed[-1], interpreted(batch), moves)
        except OverflowError:
            raise Overflow from None
        return [agent.now for agent in agents]

    def _run(self, recorder: Recorder, end: int) -> None:
        """Until step `end`, or until the recorder stops it."""
        state = self.state
        while state.now.step < end and state.now.episode < recorder.last_episode and not state.has_diverged:
            began, is_compiled, agent = time.perf_counter(), self.is_compiled, self.agent(recorder)
            moves = end - state.now.step
            [state.now] = self._train([agent], NO_BATCH, moves if is_compiled else min(moves, INTERPRETED_SLICE))
            if self._waits and not is_compiled:
                _seconds_interpreted[self.learn] += time.perf_counter() - began
                if _seconds_interpreted[self.learn] > INTERPRETED_SECONDS:
                    self.compile()
            if is_at_breakpoint(agent):
                return

    def _advance_recording(self, end: int, last_episode: int, stop_at: Breakpoint) -> bool:
        state, room = self.state, SHOWN_UPDATES
        if stop_at.gather:
            room = GATHERED_UPDATES + assembly.move_slots(state.world, state.settings) + state.settings.planning
        recorder = self.recorder._replace(
            on=True,
            last_episode=last_episode,
            stop_on=stop_at.stop_on,
            states=self.recorder.states if stop_at.states is None else stop_at.states,
            gathers=bool(stop_at.gather),
            latest=np.zeros(1, MOVE_RECORD),
            working=np.zeros(1, UPDATE_RECORD),
            log=np.zeros(room, UPDATE_RECORD),
            log_limit=GATHERED_UPDATES if stop_at.gather else FOREVER,
        )
        if stop_at.tally:
            recorder = recorder._replace(tally=stop_at.tally[0][None], tally_shift=stop_at.tally[1])
        self._run(recorder, end)
        moved = Moved(*recorder.latest[0].item())
        rows = recorder.log[: moved.logged]
        if stop_at.gather:
            stop_at.gather(rows)
            rows = rows[rows["step"] == state.now.step]
            moved = moved._replace(logged=len(rows))
        state.moved = moved._replace(events=moved.events & ~(FLIPPED | UPDATED))
        state.updates = tuple(map(Update._make, rows[:SHOWN_UPDATES].tolist()))
        return bool(moved.events & stop_at.stop_on)


def interpreted(part: Any) -> Any:
    """With a memoryview for each plain array inside, since Python indexes those sooner."""
    if isinstance(part, np.ndarray):
        return part if part.dtype.names else part.data
    return part._make(map(interpreted, part)) if hasattr(part, "_make") else part
