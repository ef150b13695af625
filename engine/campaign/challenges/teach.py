"""Teach: drive the agent for a few episodes. It learns from those moves as from its own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges.challenge import Challenge, actions_in
from engine.campaign.table import StageTable, as_prose
from engine.errors import InputError
from engine.events import BUMPED, CAUGHT, ENDED, FELL, LOST, SLIPPED, TRUNCATED, WON
from engine.level.level import Level
from engine.run.state import LearnerState
from engine.wording import counted

MOST_EPISODES = 100
EVENTS = {
    "caught": CAUGHT,
    "won": WON,
    "lost": LOST,
    "fell": FELL,
    "cut": TRUNCATED,
    "slipped": SLIPPED,
    "bumped": BUMPED,
}


@dataclass(frozen=True)
class Teach(Challenge):
    KIND, ANSWER = "teach", "drive"

    episodes: int
    cues: Mapping[str, str]  # what to tell the player, the first time that something happens

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        if "drive" not in table.given:
            return None
        episodes, cues = table.count("drive", 1, MOST_EPISODES), table.get("cues", dict, {})
        endings = (f"episode-{number}" for number in range(1, episodes + 1))
        table.refuse_unknown("cue", cues, ["moved", *EVENTS, *endings, *level.tiles], "cues")
        if not all(isinstance(text, str) for text in cues.values()):
            raise table.misspelt("cues")
        return cls(episodes, {name: as_prose(text) for name, text in cues.items()})

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        attempt = replace(setup.attempt, moves=actions_in(answer, setup.world))
        driven, world = replace(setup, attempt=attempt), setup.world
        if not (world.drifts or len(world.starts) > 1):  # then the quickest learner will do
            plain = replace(setup.level, learner={"max_steps": setup.settings.max_steps})
            driven = Setup(plain, attempt)
        now = driven.run().state.now
        if now.length or now.episode - driven.head_start > self.episodes:
            raise InputError(f"the moves must make whole episodes, and at most {counted(self.episodes, 'episode')}")
        return attempt

    def cues_after(self, state: LearnerState) -> Iterator[str]:
        """The names of those that the latest move calls for, the most particular first."""
        if (moved := state.moved) is None:
            return
        row, column = state.world.landing_of(moved.state, moved.action, moved.outcome)
        names = [f"episode-{state.now.episode}"] if moved.events & (ENDED | TRUNCATED) else []
        names += [state.world.level.grid[row][column], *(name for name, bit in EVENTS.items() if moved.events & bit)]
        yield from (name for name in (*names, "moved") if name in self.cues)
