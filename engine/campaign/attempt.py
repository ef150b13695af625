"""What a player has done in a round, and the level and the learner that come of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from engine.level.level import Cell, Level
from engine.run.assembly import FOREVER
from engine.run.run import Run
from engine.settings import Options, Settings, settle
from engine.world.building import build_world
from engine.world.world import World


@dataclass(frozen=True)
class Attempt:
    """Each kind of challenge has its field. With all of them empty, the round is as it starts."""

    knobs: Options = field(default_factory=dict)  # one that is left out stays where it starts
    pieces: Mapping[Cell, str] = field(default_factory=dict)
    moves: tuple[int, ...] = ()  # driven
    route: tuple[int, ...] = ()  # drawn, as actions
    answers: tuple[float, ...] = ()
    cause: int | None = None  # the suspect named
    misses: int = 0  # wrong guesses, each of which gave something away


@dataclass(frozen=True, eq=False)
class Setup:
    level: Level
    attempt: Attempt
    options: Options = field(default_factory=dict)
    head_start: int = 0  # episodes that the learner has had when the player first sees it
    is_diagnosed: bool = False
    earlier: World | None = None  # to save building it again, if its level is this one

    @cached_property
    def world(self) -> World:
        return self.earlier if self.earlier and self.earlier.level == self.level else build_world(self.level)

    @cached_property
    def settings(self) -> Settings:
        return settle(self.world, self.options)

    def run(self, is_ahead: bool = True) -> Run:
        """A new run, as far as the player has taken it. Driven episodes do not come out of its budget."""
        run = Run(self.world, self.settings, waits=False)
        run.advance(FOREVER // 2, self.head_start if is_ahead else 0)
        for action in self.attempt.moves:
            run.drive(action)
        run.budget += run.state.now.episode - self.head_start if self.attempt.moves else 0
        return run

    def taught(self) -> Run:
        """The same without an unfinished episode, which would otherwise count as the agent's own."""
        run = self.run()
        run.seek(run.step - run.state.now.length)
        return run
