"""What a run has been through, without its tables: enough to describe it and to compare it with another."""

import weakref
from dataclasses import dataclass
from typing import NamedTuple, Self

from engine.level import Level
from engine.run import Run
from engine.settings import STUDENT, Settings
from engine.wording import counted, spelt


class Setup(NamedTuple):
    step: int  # from which it holds
    level: Level
    settings: Settings


@dataclass(frozen=True)
class RunSummary:
    """`steps` and `episodes` count to the furthest point, wherever the run has been rewound to."""

    setups: tuple[Setup, ...]
    steers: tuple[tuple[int, int], ...]
    steps: int
    episodes: int
    identity: object

    @classmethod
    def of(cls, run: Run) -> Self:
        first = run.checkpoints.latest_by(0).state
        changes = [Setup(change.step, change.world.level, change.settings) for change in run.changes]
        setups = (Setup(0, first.world.level, first.settings), *changes)
        if first.settings.plans:
            episodes = run.furthest
        elif run.step < run.furthest and run.frontier:
            episodes = int(run.frontier.episodes.max(initial=0))
        else:
            episodes = run.state.now.episode
        # The settings do not say what a student's code does, so such a run is comparable only with its own forks.
        identity = weakref.ref(first) if any(setup.settings.agent == STUDENT for setup in setups) else None
        return cls(setups, tuple(run.steers.items()), run.furthest, episodes, identity)

    def includes(self, other: "RunSummary") -> bool:
        """Whether rewinding this run reaches every step of the other. The same causes always give the same run."""
        return other.steps == 0 or (self.steps >= other.steps and self.causes(other.steps) == other.causes(other.steps))

    def causes(self, steps: int) -> object:
        """Everything that decides the first so many steps."""
        setups = [setup for setup in self.setups if setup.step < steps]
        return self.identity, setups, [(step, action) for step, action in self.steers if step < steps]

    @property
    def level_name(self) -> str:
        return self.setups[-1].level.name or "a level"

    @property
    def length(self) -> str:
        if self.setups[-1].settings.plans:
            return counted(self.steps, "sweep")
        return counted(self.episodes, "episode") if self.episodes else counted(self.steps, "step")

    def told_from(self, other: "RunSummary") -> str:
        """Its description, with the settings that set it apart from another run."""
        own, others = self.setups[-1].settings.in_force(), other.setups[-1].settings.in_force()
        apart = [name for name in own if name not in ("agent", "episodes") and others.get(name, own[name]) != own[name]]
        return ", ".join([str(self), *(f"{name.replace('_', '-')}={spelt(own[name])}" for name in apart)])

    def __str__(self) -> str:
        return f"{self.setups[-1].settings.title} on {self.level_name}, {self.length}"
