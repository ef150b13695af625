"""Diagnose: name the cause of what the learner does. Its settings, and the round's other challenges, wait for that."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges.challenge import Challenge
from engine.campaign.table import StageTable, as_prose
from engine.level.level import Level

MOST_SUSPECTS = 5


class Suspect(NamedTuple):
    cause: str
    reply: str  # the evidence for it or against it, shown once it has been named


@dataclass(frozen=True)
class Diagnose(Challenge):
    KIND, ANSWER = "diagnose", "cause"

    suspects: tuple[Suspect, ...]
    culprit: int

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        if (listed := table.get("suspects", list, None)) is None:
            return None
        suspects = []
        for entry in listed:
            match entry:
                case {"cause": str(cause), "reply": str(reply)} if len(entry) == 2:
                    suspects.append(Suspect(as_prose(cause), as_prose(reply)))
                case _:
                    raise table.misspelt("suspects")
        if not 2 <= len(suspects) <= MOST_SUSPECTS:
            raise table.error(f"list from 2 to {MOST_SUSPECTS} suspects", "suspects")
        number = table.get("solution", dict).get(cls.ANSWER)
        if type(number) is not int or not 1 <= number <= len(suspects):
            message = f"the solution needs the true cause's place in the list, from cause = 1 to {len(suspects)}"
            raise table.error(message, "solution", cls.ANSWER)
        return cls(tuple(suspects), number - 1)

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        return replace(setup.attempt, cause=self.culprit)

    def apply(self, setup: Setup) -> Setup:
        """A cure is watched from its beginning."""
        return replace(setup, is_diagnosed=True, head_start=0) if setup.attempt.cause == self.culprit else setup
