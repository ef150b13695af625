"""What a run has been through, without its tables: enough to describe it and to compare it with another."""

import weakref
from dataclasses import dataclass
from typing import NamedTuple, Self

from engine.algorithms.registry import STUDENT
from engine.level.level import Level
from engine.run.run import Run
from engine.settings import Settings
from engine.wording import counted, spelt


class Phase(NamedTuple):
    step: int  # from which it holds
    level: Level
    settings: Settings


@dataclass(frozen=True)
class RunSummary:
    """`steps` and `episodes` count to the furthest point, wherever the run has been rewound to."""

    phases: tuple[Phase, ...]
    steers: tuple[tuple[int, int], ...]
    steps: int
    episodes: int
    identity: object

    @classmethod
    def of(cls, run: Run) -> Self:
        first = run.checkpoints.latest_by(0).state
        changes = [Phase(change.step, change.world.level, change.settings) for change in run.changes]
        phases = (Phase(0, first.world.level, first.settings), *changes)
        if first.settings.plans:
            episodes = run.furthest
        elif run.step < run.furthest and run.frontier:
            episodes = int(run.frontier.episodes.max(initial=0))
        else:
            episodes = run.state.now.episode
        # The settings do not say what a student's code does, so such a run is comparable only with its own forks.
        identity = weakref.ref(first) if any(phase.settings.rule is STUDENT for phase in phases) else None
        return cls(phases, tuple(run.steers.items()), run.furthest, episodes, identity)

    def includes(self, other: "RunSummary") -> bool:
        """Whether rewinding this run reaches every step of the other. The same causes always give the same run."""
        return other.steps == 0 or (self.steps >= other.steps and self.causes(other.steps) == other.causes(other.steps))

    def causes(self, steps: int) -> object:
        """Everything that decides the first so many steps."""
        phases = [phase for phase in self.phases if phase.step < steps]
        return self.identity, phases, [(step, action) for step, action in self.steers if step < steps]

    @property
    def level_name(self) -> str:
        return self.phases[-1].level.name or "a level"

    @property
    def length(self) -> str:
        if self.phases[-1].settings.plans:
            return counted(self.steps, "sweep")
        return counted(self.episodes, "episode") if self.episodes else counted(self.steps, "step")

    def told_from(self, other: "RunSummary") -> str:
        """Its description, with the settings that set it apart from another run."""
        own, others = self.phases[-1].settings.in_force(), other.phases[-1].settings.in_force()
        apart = [name for name in own if name not in ("agent", "episodes") and others.get(name, own[name]) != own[name]]
        return ", ".join([str(self), *(f"{name.replace('_', '-')}={spelt(own[name])}" for name in apart)])

    def __str__(self) -> str:
        return f"{self.phases[-1].settings.title} on {self.level_name}, {self.length}"
