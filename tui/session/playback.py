"""Playing, pausing, stepping and seeking, for one learner or two at once."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Literal

from engine.errors import InputError
from engine.level import Cell
from engine.settings import STUDENT
from engine.until import Goal, Until, why_never
from engine.world import World
from tui.session import speed
from tui.session.jobs import Job, ToEpisode, ToGoal, ToStep
from tui.session.lane import FASTEST_ANIMATED, Lane
from tui.session.watchdog import watchdog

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
    def __init__(self, lanes: list[Lane], playing: bool, clock: Callable[[], float]) -> None:
        self.lanes, self.playing, self.clock = lanes, playing, clock
        self.focus = 0
        self.speed: float | None = None  # automatic, until the user picks one
        self.turbo = False
        self.notice: Notice | None = None
        self.now = clock()

    @property
    def lane(self) -> Lane:
        return self.lanes[self.focus]

    @property
    def world(self) -> World:
        return self.lane.state.world

    @property
    def rate(self) -> float | None:
        return speed.TURBO if self.turbo else self.speed

    @property
    def is_over(self) -> bool:
        return all(lane.run.is_over for lane in self.lanes)

    @property
    def is_busy(self) -> bool:
        return self.playing or any(lane.job for lane in self.lanes)

    @property
    def is_blurred(self) -> bool:
        """Whether moves go by too fast to follow."""
        return any(lane.job for lane in self.lanes) or (
            self.playing and (self.rate or speed.automatic(self.lane.state)) > FASTEST_ANIMATED
        )

    @property
    def is_hurried(self) -> bool:
        """Whether there is more to do than a tick a frame may get through."""
        return any(lane.job for lane in self.lanes) or (self.playing and (self.rate or 0) > UNHURRIED_SPEED)

    def say(self, text: str, tone: Literal["plain", "good", "bad"] = "plain", seconds: float = NOTICE_SECONDS) -> None:
        self.notice = Notice(text, tone, self.clock() + seconds)

    # Time

    def tick(self) -> None:
        now = self.clock()
        elapsed, self.now = min(now - self.now, LONGEST_FRAME), now
        if self.notice and now >= self.notice.until:
            self.notice = None
        for lane in self.lanes:
            self._guarded(self._tick_lane, lane, elapsed)
        if self.playing and self.is_over and not any(lane.job for lane in self.lanes):
            self.playing = self.turbo = False
        for lane in self.lanes:
            lane.insights.busy = self.is_busy

    def _tick_lane(self, lane: Lane, elapsed: float) -> None:
        deadline, step = time.perf_counter() + WORK_SECONDS / len(self.lanes), lane.run.step
        if lane.job:
            self._finished(lane, lane.work(deadline))
        elif self.playing and not lane.run.is_over:
            lane.play(self.rate, elapsed, self.now, deadline)
        if lane.has_differed and lane.run.step != step:
            self.pause()

    def _finished(self, lane: Lane, job: Job | None) -> None:
        if isinstance(job, ToGoal):
            who, label = f"{lane.state.settings.title}: " * (len(self.lanes) > 1), job.until.goal.label
            if job.reached:
                self.say(f"{who}Stopped at step {lane.run.step:,}: {label}.", "good")
            else:
                self.say(f"{who}The episode budget ran out first. Ask again to go on until {label}.")
        if job and not self.playing:
            lane.effects.show(lane.state, self.now, 1.0)

    def _guarded(self, act: Callable[..., None], *arguments: object) -> None:
        """A student's mistake or an overflow stops the run and is shown; the app lives."""
        try:
            with watchdog() if any(lane.state.settings.agent == STUDENT for lane in self.lanes) else nullcontext():
                act(*arguments)
        except InputError as error:
            self.pause()
            self.say(error.headline, "bad", float("inf"))

    # Playing

    def pause(self) -> None:
        self.playing = self.turbo = False
        for lane in self.lanes:
            lane.job = None

    def play(self) -> None:
        self._make_ready()
        self.playing, self.now = True, self.clock()

    def _make_ready(self) -> None:
        """Stop whatever is going on, and if the budget is spent grant another."""
        self.pause()
        self.now, self.notice = self.clock(), None
        if self.is_over:
            for lane in self.lanes:
                lane.run.budget = lane.state.now.episode + lane.state.settings.episodes * (not lane.state.has_settled)

    def toggle(self) -> None:
        self.pause() if self.is_busy else self.play()

    def toggle_turbo(self) -> None:
        turbo = not self.turbo
        self.play()
        self.turbo = turbo

    def change_speed(self, direction: int) -> None:
        self.speed, self.turbo = speed.neighbour(self.rate or speed.automatic(self.lane.state), direction), False

    def step(self) -> None:
        self._make_ready()
        for lane in self.lanes:
            if not lane.run.is_over:
                self._guarded(lane.step, self.now)

    def finish_episodes(self, count: int) -> None:
        """Quick presses add up, but a held key cannot pile up more than a few."""
        heading = [lane.job.episode if isinstance(lane.job, ToEpisode) else 0 for lane in self.lanes]
        self._make_ready()
        for lane, pending in zip(self.lanes, heading, strict=True):
            done = lane.state.now.episode
            lane.job = ToEpisode(min(max(done, pending) + count, done + QUEUED_PRESSES * count, lane.run.budget))

    def run_until(self, goal: Goal, cell: Cell | None) -> None:
        self._make_ready()
        for lane in self.lanes:
            until = Until(goal, cell)
            if reason := why_never(goal, lane.state, cell):
                self.say(reason)
            elif goal.holds and (exact := lane.insights.exact(lane.state)) is None:
                self.say("The exact solution is still being worked out. Try again in a moment.")
            elif goal.holds and exact and goal.holds(lane.state, exact.optimum):
                self.say(f"Already true: {goal.label}.")
            else:
                lane.job = ToGoal(until)

    def drive(self, action: int) -> None:
        self._make_ready()
        for lane in self.lanes:
            self._guarded(lane.drive, action, self.now)

    # Going back

    def seek(self, step_of: Callable[[Lane, int], int]) -> None:
        """`step_of` is given each lane and the step that it is on, or on its way to."""
        heading = [lane.job.step if isinstance(lane.job, ToStep) else lane.run.step for lane in self.lanes]
        self.pause()
        self.notice = None
        for lane, step in zip(self.lanes, heading, strict=True):
            lane.seek(min(step_of(lane, step), lane.run.furthest))

    def episode_back(self) -> None:
        self.pause()
        self.notice = None
        for lane in self.lanes:
            now = lane.state.now
            lane.seek_episode(max(0, now.episode - (now.length == 0)))
