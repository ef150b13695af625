"""What every kind of challenge has."""

from typing import Any, ClassVar, Self

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.table import StageTable
from engine.errors import InputError
from engine.level.level import Level
from engine.world.world import World

ARROWS = {"^": "↑", ">": "→", "v": "↓", "<": "←"}


class Challenge:
    KIND: ClassVar[str]
    ANSWER: ClassVar[str] = ""  # its key in `solution`

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        """`None` if the table does not set this challenge."""
        raise NotImplementedError

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        """The attempt with this challenge's part of the solution added."""
        raise NotImplementedError

    def apply(self, setup: Setup) -> Setup:
        """With what the attempt changes in the level or the learner."""
        return setup


def actions_in(text: Any, world: World) -> tuple[int, ...]:
    """From runs of arrows and the names of actions, with spaces between, as in `>>v pick-up <<`."""
    if not isinstance(text, str):
        raise InputError('write moves as text, such as ">>v"')
    names = {action.name.replace(" ", "-"): index for index, action in enumerate(world.actions)}
    glyphs = {action.glyph: index for index, action in enumerate(world.actions)}
    actions = []
    for word in text.split():
        spelt = [names[word]] if word in names else [glyphs.get(ARROWS.get(glyph, glyph), -1) for glyph in word]
        if -1 in spelt:
            raise InputError(f"{word} is not a move; use ^ > v < or one of {', '.join(names)}")
        actions += spelt
    return tuple(actions)
