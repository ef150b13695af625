"""Playing, pausing, stepping and seeking, for one learner or two at once."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from engine.analysis.breakpoints import Condition, Until, why_never
from engine.errors import InputError
from engine.level.level import Cell
from engine.run.rule_process import Unanswered
from engine.world.world import World
from tui.session.trainer import (
    FASTEST_ANIMATED,
    TURBO,
    Job,
    ToCondition,
    ToEpisode,
    ToStep,
    Trainer,
    automatic_speed,
    next_speed,
)

WORK_SECONDS = 0.003  # of each tick
UNHURRIED_SPEED = 1000
LONGEST_FRAME = 0.25
NOTICE_SECONDS = 6.0
QUEUED_PRESSES = 4


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Literal["plain", "good", "bad"] = "plain"
    until: float = float("inf")


class Playback:
    def __init__(self, trainers: list[Trainer], playing: bool, clock: Callable[[], float]) -> None:
        self.trainers, self.playing, self.clock = trainers, playing, clock
        self.focus = 0
        self.speed: float | None = None  # automatic, until the user picks one
        self.turbo = self.is_driven = False
        self.notice: Notice | None = None
        self.now = clock()

    @property
    def trainer(self) -> Trainer:
        return self.trainers[self.focus]

    @property
    def world(self) -> World:
        return self.trainer.state.world

    @property
    def rate(self) -> float | None:
        return TURBO if self.turbo else self.speed

    @property
    def is_over(self) -> bool:
        return all(trainer.run.is_over for trainer in self.trainers)

    @property
    def has_jobs(self) -> bool:
        return any(trainer.job for trainer in self.trainers)

    @property
    def is_busy(self) -> bool:
        return self.playing or self.has_jobs

    @property
    def is_moving(self) -> bool:
        """Whether the next frame will differ from this one."""
        return self.is_busy or any(trainer.effects.is_active(self.now) for trainer in self.trainers)

    @property
    def is_blurred(self) -> bool:
        """Whether moves go by too fast to follow."""
        return self.has_jobs or (self.playing and (self.rate or automatic_speed(self.trainer.state)) > FASTEST_ANIMATED)

    @property
    def is_hurried(self) -> bool:
        """Whether there is more to do than a tick a frame may get through."""
        return self.has_jobs or (self.playing and (self.rate or 0) > UNHURRIED_SPEED)

    def focus_next(self) -> None:
        self.focus = (self.focus + 1) % len(self.trainers)

    def say(self, text: str, tone: Literal["plain", "good", "bad"] = "plain", seconds: float = NOTICE_SECONDS) -> None:
        self.notice = Notice(text, tone, self.clock() + seconds)

    # Time

    def tick(self) -> None:
        now = self.clock()
        elapsed, self.now = min(now - self.now, LONGEST_FRAME), now
        if self.notice and now >= self.notice.until:
            self.notice = None
        for trainer in self.trainers:
            self._guarded(trainer, self._tick_trainer, trainer, elapsed)
        if self.playing and self.is_over and not self.has_jobs:
            self.playing = self.turbo = False
        self.is_driven &= not self.playing and not self.trainer.state.settings.plans
        for trainer in self.trainers:
            trainer.analysis.busy = self.is_busy

    def _tick_trainer(self, trainer: Trainer, elapsed: float) -> None:
        deadline, step = time.perf_counter() + WORK_SECONDS / len(self.trainers), trainer.run.step
        if trainer.job:
            self._finished(trainer, trainer.work(deadline))
        elif self.playing and not trainer.run.is_over:
            trainer.play(self.rate, elapsed, self.now, deadline)
        if trainer.has_differed and trainer.run.step != step:
            self.pause()

    def _finished(self, trainer: Trainer, job: Job | None) -> None:
        if isinstance(job, ToCondition):
            who = f"{trainer.state.settings.title}: " if len(self.trainers) > 1 else ""
            label = job.until.condition.label
            if job.reached:
                self.say(f"{who}Stopped at step {trainer.run.step:,}: {label}.", "good")
            elif not trainer.state.has_diverged:
                self.say(f"{who}The budget ran out first. Ask again to go on until {label}.")
        if job and not self.playing:
            trainer.effects.show(trainer.state, self.now, 1.0)

    def _guarded(self, trainer: Trainer, act: Callable[..., None], *arguments: object) -> None:
        """A student's mistake or an overflow stops the run and is shown; the app lives."""
        try:
            act(*arguments)
        except Unanswered:
            trainer.job = trainer.job or ToStep(trainer.run.step + 1, "waiting for your rule")
        except InputError as error:
            self.pause()
            self.say(error.headline, "bad", float("inf"))

    # Playing

    def pause(self) -> None:
        self.playing = self.turbo = False
        for trainer in self.trainers:
            trainer.job = None

    def play(self) -> None:
        self._make_ready()
        self.playing, self.now = True, self.clock()

    def _make_ready(self) -> None:
        """Stop whatever is going on, and if the budget is spent grant another."""
        self.pause()
        self.now, self.notice = self.clock(), None
        if self.is_over:
            for trainer in self.trainers:
                if not trainer.state.has_stopped:
                    trainer.run.renew_budget()

    def toggle(self) -> None:
        self.pause() if self.is_busy else self.play()

    def toggle_turbo(self) -> None:
        turbo = not self.turbo
        self.play()
        self.turbo = turbo

    def change_speed(self, direction: int) -> None:
        self.speed, self.turbo = next_speed(self.rate or automatic_speed(self.trainer.state), direction), False

    def step(self) -> None:
        self._make_ready()
        for trainer in self.trainers:
            if not trainer.run.is_over:
                self._guarded(trainer, trainer.step, self.now)

    def finish_episodes(self, count: int) -> None:
        """Quick presses add up, but a held key cannot pile up more than a few."""
        heading = [trainer.job.episode if isinstance(trainer.job, ToEpisode) else 0 for trainer in self.trainers]
        self._make_ready()
        for trainer, pending in zip(self.trainers, heading, strict=True):
            done = trainer.state.now.episode
            trainer.job = ToEpisode(min(max(done, pending) + count, done + QUEUED_PRESSES * count, trainer.run.budget))

    def run_until(self, condition: Condition, cell: Cell | None) -> None:
        self._make_ready()
        for trainer in self.trainers:
            until = Until(condition, cell)
            if reason := why_never(condition, trainer.state, cell):
                self.say(reason)
            elif condition.holds and (exact := trainer.analysis.exact(trainer.state)) is None:
                self.say("The exact solution is still being worked out. Try again in a moment.")
            elif condition.holds and exact and condition.holds(trainer.state, exact.optimum):
                self.say(f"Already true: {condition.label}.")
            else:
                trainer.job = ToCondition(until)

    def toggle_driving(self) -> None:
        if self.trainer.state.settings.plans:
            self.say("Value and policy iteration have no agent to steer.")
            return
        self.pause()
        self.is_driven, self.notice = not self.is_driven, None
        if self.is_driven:
            diagonals = " Home, PgUp, End and PgDn go diagonally." if self.world.level.has_diagonals else ""
            self.say(f"You steer with the arrow keys, and the learner updates from your moves.{diagonals}")
            for trainer in self.trainers:
                # Steering replays the last move, so get a checkpoint near it without holding up a key.
                step = trainer.run.step
                trainer.seek(step - 1)
                trainer.job = ToStep(step)

    def drive(self, action: int) -> None:
        self._make_ready()
        for trainer in self.trainers:
            self._guarded(trainer, trainer.drive, action, self.now)

    # Going back

    def seek(self, step_of: Callable[[Trainer, int], int]) -> None:
        """`step_of` is given each trainer and the step that it is on, or on its way to."""
        heading = [
            trainer.job.step if isinstance(trainer.job, ToStep) else trainer.run.step for trainer in self.trainers
        ]
        self.pause()
        self.notice = None
        for trainer, step in zip(self.trainers, heading, strict=True):
            trainer.seek(min(step_of(trainer, step), trainer.run.furthest))

    def episode_back(self) -> None:
        self.pause()
        self.notice = None
        for trainer in self.trainers:
            now = trainer.state.now
            trainer.seek_episode(max(0, now.episode - (now.length == 0)))
