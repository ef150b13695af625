"""A run: a pure function of level, settings, seed and the user's interventions, and so free to go back in time."""

from bisect import bisect_right
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple, Self

from engine.errors import InputError
from engine.events import DRIVEN
from engine.run import starting
from engine.run.assembly import FOREVER
from engine.run.checkpoints import Checkpoint, Checkpoints
from engine.run.learner import Breakpoint
from engine.run.state import Curve, LearnerState, Overflow
from engine.run.student import StudentRule
from engine.runtime.agent import NO_ACTION
from engine.settings import FEWEST_EPISODES, Settings
from engine.world.world import World


class Change(NamedTuple):
    """From this step on, the run has this level and these settings."""

    step: int
    world: World
    settings: Settings


class Run:
    """Rewinding restores a checkpoint and replays from it. Acting in the past drops the future."""

    def __init__(
        self, world: World, settings: Settings, *, student: StudentRule | None = None, waits: bool = True
    ) -> None:
        self.student, self._waits = student.start(waits) if student else None, waits
        self.learner = starting.start(world, settings, student=self.student, waits=waits)
        self.checkpoints = Checkpoints([Checkpoint(self.state.copy(), 0)])
        self.changes: list[Change] = []
        self.steers: dict[int, int] = {}  # the user's action, by the step before it; in order
        self.furthest = 0
        self.budget = settings.episodes  # the last episode
        self.move_budget = settings.steps or FOREVER
        self.ghost: Curve | None = None  # the learning curve of the future last dropped
        self.frontier: Curve | None = None  # the learning curve at the furthest step, while the run is in the past
        self._applied = 0
        self._recent: Checkpoint | None = None  # where the last seek began to replay, to make stepping back quick

    @property
    def state(self) -> LearnerState:
        return self.learner.state

    @property
    def step(self) -> int:
        return self.state.now.step

    @property
    def here(self) -> Checkpoint:
        return Checkpoint(self.state, self._applied)

    def course(self) -> list[LearnerState]:
        """Some earlier states, spread over the run, and a copy of the present one."""
        return [*(point.state for point in self.checkpoints if point.step < self.step), self.state.copy()]

    @property
    def is_over(self) -> bool:
        return self.state.now.episode >= self.budget or self.step >= self.move_budget or self.state.has_stopped

    @property
    def progress(self) -> tuple[int, int]:
        """How much of the budget is spent, and how large it is, in its own unit."""
        return (self.step, self.move_budget) if self.state.settings.steps else (self.state.now.episode, self.budget)

    def renew_budget(self) -> None:
        """Allow as much again, from here."""
        settings = self.state.settings
        self.budget = self.state.now.episode + (settings.episodes or FEWEST_EPISODES)
        self.move_budget = self.step + settings.steps if settings.steps else FOREVER

    def advance(self, moves: int, last_episode: int = FOREVER, stop_at: Breakpoint | None = None) -> bool:
        """Make up to `moves` moves, stopping when `last_episode` ends. True if the breakpoint stopped it.

        On the way to an episode it keeps within a budget in moves.
        """
        end, stopped = min(self.step + moves, FOREVER if last_episode == FOREVER else self.move_budget), False
        while not stopped and self.step < end and self.state.now.episode < last_episode and not self.state.has_stopped:
            stretch = min(end, self._steer(), self.next_change, self.checkpoints.next_due(self.state)) - self.step
            stopped = self._advance_whole_moves(stretch, last_episode, stop_at)
            self.state.now.steered = NO_ACTION
            self.furthest = max(self.furthest, self.step)
            self._apply_changes()
            self.checkpoints.offer(self.state, self._applied)
        return stopped

    def seek(self, step: int) -> None:
        self.advance(self.approach(step))

    def approach(self, step: int) -> int:
        """Get as near before a step as can be had without replaying. Returns the moves that are left."""
        step = max(0, step)
        nearest = self.checkpoints.latest_by(step)
        if self._recent and nearest.step < self._recent.step <= step:
            nearest = self._recent
        if not nearest.step <= self.step <= step:
            if self.step == self.furthest:
                self.frontier = self.state.curve
            self.restore(nearest)
        return step - self.step

    def mark(self) -> None:
        """Keep the present as one extra checkpoint, so that seeks to just after it are quick."""
        self._recent = Checkpoint(self.state.copy(), self._applied)

    def restore(self, checkpoint: Checkpoint) -> None:
        self._adopt(checkpoint.state.copy())
        self._applied = checkpoint.changes
        self._apply_changes()

    def change(self, *, settings: Settings | None = None, world: World | None = None) -> None:
        """Go on from here with other settings or another level, keeping what has been learnt."""
        change = Change(self.step, (world or self.state.world).layouts[-1], settings or self.state.settings)
        starting.carry_over(self.state.copy(), change.world, change.settings)  # refuse before anything is dropped
        self._branch(None)
        if change.settings.budget != self.state.settings.budget:
            self._take_budget(change.settings)
        self.changes.append(change)
        self._apply_changes()

    def drive(self, action: int) -> None:
        """Make the next move for the agent. It learns from it as from its own."""
        if self.state.settings.plans:
            raise InputError("value and policy iteration have no agent to steer")
        if not self._can_take(action):
            names = dict(enumerate(known.name for known in self.state.world.actions))
            raise InputError(f"{names.get(action, 'that')} is not an action here")
        self._branch(int(action))
        self.advance(1)

    def fork(self) -> Self:
        """A run with the same history that can move without disturbing this one, on another thread if need be."""
        twin = copy(self)
        twin.learner = self.learner.fork()
        twin.checkpoints = Checkpoints(list(self.checkpoints))
        twin.changes, twin.steers = list(self.changes), dict(self.steers)
        return twin

    def _take_budget(self, settings: Settings) -> None:
        self.budget, self.move_budget = settings.episodes, settings.steps or FOREVER

    def _advance_whole_moves(self, moves: int, last_episode: int, stop_at: Breakpoint | None) -> bool:
        """After an error, stand on the last sound step that is known instead of in the middle of a move."""
        began = self.step
        try:
            stopped = self.learner.advance(moves, last_episode, stop_at)
        except InputError as error:
            sound = began if isinstance(error, Overflow) else self.step - 1
            self.restore(self.checkpoints.latest_by(began))
            self.advance(sound - self.step)
            raise
        if self.state.has_diverged and stop_at is None and self.step < began + moves:
            # Only a move that is known to be the last is recorded, so this one is made again.
            last = self.step
            self.restore(self.checkpoints.latest_by(began))
            self.advance(last - self.step)
        return stopped

    def _branch(self, steer: int | None) -> None:
        """Drop the future, and set or clear the user's next action."""
        step, old_steer = self.step, self.steers.get(self.step)
        if step < self.furthest:
            self.ghost = self.frontier
        self.furthest = step
        if any(change.settings.budget != self.state.settings.budget for change in self.changes[self._applied :]):
            self._take_budget(self.state.settings)
        del self.changes[self._applied :]
        self.steers = {at: action for at, action in self.steers.items() if at < step}
        if steer is not None:
            self.steers[step] = steer
        # SARSA's last update used the action that it meant to take next. With another, that update is made again.
        redo = steer != old_steer and step > 0 and self.state.now.length > 0
        self.checkpoints.forget_from(step if redo else step + 1)
        if self.student:
            self.student = self.student.up_to(step - redo)
            self.learner = starting.resume(self.state, student=self.student, waits=self._waits)
        if self._recent and self._recent.step > step - redo:
            self._recent = None
        if redo:
            self.seek(step - 1)
            self.mark()
            self.advance(1)

    def _steer(self) -> int:
        """Hand the rule the user's action for this move and the next. Returns the step to come back by."""
        now, step = self.state.now, self.step
        if self._can_take(self.steers.get(step)):
            now.action, now.reason = self.steers[step], DRIVEN
        if (
            self.steers.get(step + 1, NO_ACTION) < self.state.world.action_count
            and now.length + 1 < self.state.settings.max_steps
            and not self._level_is_changing()
        ):
            now.steered = self.steers[step + 1]
        return max(step + 1, _first_after(list(self.steers), step) - 1)

    def _can_take(self, action: int | None) -> bool:
        world = self.state.world
        return action in range(world.action_count) and bool(world.allowed[self.state.now.state, action])

    def _level_is_changing(self) -> bool:
        """Whether the level changes right after this move."""
        ahead = self.changes[self._applied :]
        return any(change.step == self.step + 1 and change.world is not self.state.last_layout for change in ahead)

    @property
    def next_change(self) -> int:
        return self.changes[self._applied].step if self._applied < len(self.changes) else FOREVER

    def _apply_changes(self) -> None:
        while self.next_change == self.step:
            change = self.changes[self._applied]
            self._adopt(starting.carry_over(self.state, change.world, change.settings))
            self._applied += 1

    def _adopt(self, state: LearnerState) -> None:
        if state.last_layout is self.state.last_layout and state.settings == self.state.settings:
            self.learner.state = state
        else:
            self.learner = starting.resume(state, student=self.student, waits=self._waits)


def _first_after(steps: Sequence[int], step: int) -> int:
    index = bisect_right(steps, step)
    return steps[index] if index < len(steps) else FOREVER
