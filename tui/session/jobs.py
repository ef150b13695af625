"""Places to get to at full speed, a slice of time at once."""

from dataclasses import dataclass
from typing import Protocol

from engine.analysis.breakpoints import Until
from engine.run.learner import Breakpoint
from engine.run.run import Run

# A seek leaves a checkpoint this far before its target, so that stepping back from there is quick.
RUN_UP = 2048


class Job(Protocol):
    @property
    def label(self) -> str: ...

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        """True when it is done."""


@dataclass
class ToEpisode:
    episode: int
    label: str = "running"

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        stopped = run.advance(moves, self.episode, stop_at)
        return stopped or run.state.now.episode >= self.episode or run.state.has_settled


@dataclass
class ToStep:
    step: int
    label: str = "seeking"

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        left = self.step - run.step
        run.advance(min(moves, left - RUN_UP if left > RUN_UP else left))
        if left > RUN_UP == self.step - run.step:
            run.mark()
        return run.step >= self.step or run.state.has_settled


@dataclass
class ToCondition:
    until: Until
    reached: bool = False

    @property
    def label(self) -> str:
        return f"until {self.until.condition.label}"

    def advance(self, run: Run, moves: int, stop_at: Breakpoint | None) -> bool:
        self.reached = self.until.advance(run, moves, run.budget)
        return self.reached or run.is_over
