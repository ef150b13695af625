"""A watched script as a run: its recorded moves are played through the same checkpoints as a learner's own."""

import math
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from engine.algorithms.registry import STUDENT
from engine.errors import printable
from engine.events import REWARDED
from engine.homework.fitting import USUAL
from engine.homework.script import MOVES_KEPT, Script
from engine.homework.showing import Shown, Stretch
from engine.options import Value
from engine.run.assembly import FOREVER
from engine.run.checkpoints import Checkpoint, Checkpoints
from engine.run.learner import Breakpoint, Learner, interpreted
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.runtime.agent import Agent, Now
from engine.runtime.episodes import end_episode, has_finished
from engine.runtime.recording import (
    AGAINST,
    BY_STUDENT,
    DIRECT,
    is_at_breakpoint,
    note_ahead,
    note_rewards,
    record_move,
    record_update,
)
from engine.runtime.seed_batch import SeedBatch
from engine.runtime.values import count_update, set_value
from engine.settings import Settings

UNPACKED_AT_ONCE = 64
LONGEST_NAME = 24  # which leaves a narrow frame room for α and γ


@dataclass(frozen=True)
class ScriptSettings(Settings):
    """As far as they have been worked out. `agent` is the rule that the script is held to."""

    name: str = ""
    known: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.name

    def in_force(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in ("agent", *self.known)}


def settings_of(script: Script, stretch: Stretch) -> ScriptSettings:
    assert script.environment is not None
    world, inference = script.environment.world, stretch.inference
    rule = USUAL[inference.compared].rule if inference.compared else STUDENT
    alpha = inference.alpha or inference.schedule
    has_epsilon = not math.isnan(stretch.moves["epsilon"][0])
    known = {"alpha": bool(alpha), "gamma": inference.gamma is not None, "epsilon": has_epsilon}
    is_sound = inference.compared in inference.rules
    name = printable(script.name if len(script.name) <= LONGEST_NAME else f"{script.name[: LONGEST_NAME - 1]}…")
    return ScriptSettings(
        gamma=inference.gamma or world.gamma,
        episodes=FOREVER // 2,
        max_steps=script.environment.max_steps or world.default_max_steps,
        agent=rule.agent,
        alpha=alpha or Settings.alpha,
        name=f"{name}: {rule.title}" if is_sound else name,
        known=tuple(name for name, is_known in known.items() if is_known),
    )


class Replayer(Learner):
    """Makes the script's moves and updates in place of a rule's."""

    def __init__(self, state: LearnerState, script: Script) -> None:
        super().__init__(state, waits=False)
        self.script, self.is_plain_python = script, True

    @property
    def is_compiled(self) -> bool:
        return False

    def load(self, stretch: Stretch) -> None:
        state = self.state
        state.settings = settings_of(self.script, stretch)
        if stretch.table is not None:
            state.q[:], state.update_counts[:] = np.where(state.world.allowed, stretch.table, -np.inf), 0

    def _train(self, agents: list[Agent], batch: SeedBatch, moves: int) -> list[Now]:
        agent: Agent = interpreted(agents[0])
        for shown, others, gamma in self._coming(min(moves, UNPACKED_AT_ONCE)):
            _make(agent, shown, gamma)
            for _, state, action, value in others:
                set_value(agent, state, action, value)
            if shown.is_last:
                end_episode(agent)
            agent.now.state, agent.now.epsilon = shown.then, 0.0 if math.isnan(shown.epsilon) else shown.epsilon
            if has_finished(agent) or is_at_breakpoint(agent):
                break
        return [agent.now]

    def _coming(self, moves: int) -> Iterator[tuple[Shown, list[Any], float]]:
        step = self.state.now.step + 1
        stretch = self.script.stretch_at(step)
        if step == stretch.first:
            self.load(stretch)
        rows = stretch.moves[step - stretch.first :][:moves].tolist()
        bounds = stretch.others["step"].searchsorted(np.arange(step, step + len(rows) + 1)).tolist()
        for row, begin, end in zip(rows, bounds, bounds[1:], strict=False):
            yield Shown(*row), stretch.others[begin:end].tolist() if end > begin else [], self.state.settings.gamma


def _make(agent: Agent, shown: Shown, gamma: float) -> None:
    now, move = agent.now, shown.move
    move = move._replace(events=move.events | REWARDED) if move.reward > 0 else move
    agent.memory.visits[move.state] += 1
    now.state, now.step, now.length = move.next_state, now.step + 1, now.length + 1
    now.score, now.met = now.score + move.reward, now.met | move.events
    record_move(agent, move, shown.is_last)
    is_worked_out = not math.isnan(shown.alpha)
    if (shown.new == shown.old and not is_worked_out) or agent.values.q[move.state, move.action] == -math.inf:
        return
    count_update(agent, move.state, move.action)
    set_value(agent, move.state, move.action, shown.new)
    if agent.recorder.on:
        note_rewards(agent, shown.learnt_reward, gamma, 1)
        note_ahead(agent, shown.ahead, move.next_state if is_worked_out else agent.world.end, shown.ahead_action)
        target = shown.learnt_reward + gamma * shown.ahead if is_worked_out else math.nan
        kind = BY_STUDENT if not is_worked_out else AGAINST if shown.differs else DIRECT
        record_update(agent, move, kind, shown.alpha, shown.old, target, target - shown.old, shown.new, 1.0)


class ScriptRun(Run):
    """It goes no further than the script has, and no further back than the record reaches."""

    def __init__(self, script: Script) -> None:
        assert script.environment is not None
        self.script, first = script, script.stretch_at(0)
        super().__init__(script.environment.world, settings_of(script, first), waits=False)
        self.learner = replayer = Replayer(self.state, script)
        replayer.load(first)
        shown = Shown(*first.moves[0].item())
        self.state.now.state, self.state.now.epsilon = shown.state, float(np.nan_to_num(shown.epsilon))
        self.earliest = Checkpoint(self.state.copy(), 0)
        self.checkpoints = Checkpoints([self.earliest])

    @property
    def is_over(self) -> bool:
        return self.script.has_ended and self.step == self.script.steps

    @property
    def shown(self) -> Shown | None:
        """The latest move."""
        stretch = self.script.stretch_at(self.step)
        return Shown(*stretch.moves[self.step - stretch.first].item()) if self.step >= stretch.first else None

    def read(self) -> None:
        """Take the script's news, and let go of the oldest moves."""
        self.script.read(self.furthest)
        oldest = self.checkpoints.latest_by(max(0, min(self.step, self.furthest - MOVES_KEPT)))
        if oldest.step > self.earliest.step:
            self.earliest = oldest
            self.script.forget_before(oldest.step)

    def advance(self, moves: int, last_episode: int = FOREVER, stop_at: Breakpoint | None = None) -> bool:
        return super().advance(min(moves, self.script.steps - self.step), last_episode, stop_at)

    def approach(self, step: int) -> int:
        step = min(max(step, self.earliest.step), self.script.steps)
        if self.checkpoints.latest_by(step).step < self.earliest.step and not (
            self._recent and self.earliest.step <= self._recent.step <= step
        ):
            self._recent = self.earliest  # which the checkpoints may have thinned out
        return super().approach(step)

    def fork(self) -> Self:
        """With a record of its own, which holds still."""
        twin = super().fork()
        twin.script = copy(self.script)
        twin.learner = Replayer(twin.state, twin.script)
        twin.checkpoints = Checkpoints(
            [self.earliest, *(one for one in self.checkpoints if one.step > self.earliest.step)]
        )
        return twin

    def _adopt(self, state: LearnerState) -> None:
        self.learner.state = state
