"""Gathering a script's moves into blocks, having them examined, and telling the parent process."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from engine.algorithms.registry import Learns
from engine.homework.environments import Environment, environment_of, level_of
from engine.homework.evidence import Transition
from engine.homework.examiner import LAST_MOVE_SKIPPED, WHOLE_NUMBERS, Examiner, Inference
from engine.homework.mistakes import Mistake
from engine.homework.showing import Stretch, stretch_of
from engine.homework.source import Place, find
from engine.homework.tables import Spaces
from engine.isolation import StudentError

BLOCK_MOVES, MOST_BLOCK_MOVES = 3000, 30_000
# The first block waits for this many stores, so that its rule is told from more than a few.
TELLING_STORES = 200
SLOW_SECONDS = 2.0


class Assignment(NamedTuple):
    """What a child is asked to do."""

    file: str
    arguments: Sequence[str] = ()
    table: str | None = None
    wanted: Learns | None = None
    shows: bool = False  # whether the moves are wanted, or only the verdict


@dataclass
class Bulletin:
    """A message from a script's process."""

    environment: Environment | None = None  # once, before the first moves
    stretch: Stretch | None = None
    printed: list[tuple[int, str]] = field(default_factory=list)  # with the moves made by then
    place: Place | None = None  # where it is, if it has made no move for a while
    inferences: Sequence[Inference] = ()  # of the tables that have changed
    mistake: Mistake | None = None  # one that concerns no single table
    error: StudentError | None = None
    is_last: bool = False


class Journal:
    def __init__(self, assignment: Assignment, send: Callable[[Bulletin], None], printed: Callable[[], str]) -> None:
        self.script, self._assignment, self._send, self._take_printed = assignment.file, assignment, send, printed
        self.lock = threading.RLock()  # against the thread that reports on a script which is stuck
        self.examiners: list[Examiner] = []
        self.mistake: Mistake | None = None
        self.steps = 0
        self._environment: Environment | None = None
        self._spaces: Spaces | None = None
        self._flushed_at = 0.0
        self._is_shown, self._shown_steps = False, 0
        self._examiner: Examiner | None = None
        self._is_new = False
        self._moves: list[Transition] = []
        self._stores = 0
        self._printed: list[tuple[int, str]] = []

    def enter(self, env: Any, max_steps: int | None) -> None:
        """A screen has one board, so it is shown only the moves that are made in the first level."""
        if not self._assignment.shows:
            return
        if self._environment is None:
            self._environment, self._flushed_at = environment_of(env, max_steps), time.monotonic()
            self._send(Bulletin(self._environment))
        if self._is_shown != (level_of(env) == self._environment.world.level):
            self.flush()
            self._is_shown = self._is_new = not self._is_shown

    def fail(self, mistake: Mistake) -> None:
        self.mistake = self.mistake or mistake

    def examiner_for(self, name: str, values: Sequence[float], spaces: Spaces) -> Examiner:
        self.examiners.append(Examiner(name, values, spaces, self._assignment.wanted))
        return self.examiners[-1]

    def follow(self, examiner: Examiner | None, spaces: Spaces) -> None:
        """The coming moves belong to this table. Without one, they belong to a table with no name and no entries."""
        if examiner is None:
            if self._examiner and not self._examiner.inference.table and self._spaces == spaces:
                return
            examiner = self.examiner_for("", [math.nan] * (spaces.states * spaces.actions), spaces)
        if examiner is not self._examiner:
            self.flush()
            self._examiner, self._spaces, self._is_new = examiner, spaces, True

    def add(self, move: Transition) -> None:
        self._moves.append(move)
        self.steps += 1
        self._stores += bool(move.stores)
        if self._is_shown and (printed := self._take_printed()):
            self._printed.append((self._shown_steps + len(self._moves), printed))
        if len(self._moves) > (BLOCK_MOVES if self._stores >= TELLING_STORES else MOST_BLOCK_MOVES):
            self.flush(holds_back=True)

    def flush(self, holds_back: bool = False) -> None:
        """The latest move may be held back, since a script may learn from the one before only now."""
        count, examiner = len(self._moves) - holds_back, self._examiner
        if count <= 0 or examiner is None:
            return
        moves, self._moves = self._moves[:count], self._moves[count:]
        table, self._is_new = list(examiner.log.values) if self._is_new else None, False
        first = (self._shown_steps if self._is_shown else self.steps - len(self._moves) - count) + 1
        block, working = examiner.examine(moves, first, self._moves[0] if holds_back else None)
        bulletin = self.bulletin()
        if self._is_shown and self._environment:
            bulletin.stretch = stretch_of(self.script, self._environment, block, working, table, examiner.inference)
            self._shown_steps += count
        self._send(bulletin)
        self._flushed_at = time.monotonic()

    def report(self, stuck_at: Place | None) -> None:
        """Between blocks. A screen is given the moves of a script that is slow or stuck."""
        if self._is_shown and (stuck_at or time.monotonic() > self._flushed_at + SLOW_SECONDS):
            self.flush(holds_back=not stuck_at)
        self._send(replace(self.bulletin(), place=stuck_at))

    def bulletin(self) -> Bulletin:
        if self._assignment.shows and (printed := self._take_printed()):
            self._printed.append((self._shown_steps + len(self._moves), printed))
        prints, self._printed = self._printed[-200:], []
        inferences = [one.inference for one in self.examiners if one.inference.updates or one.inference.mistake]
        return Bulletin(printed=prints, inferences=inferences, mistake=self.mistake)

    def close(self, error: StudentError | None) -> None:
        self.flush()
        for examiner in self.examiners:
            examiner.finish(self.script)
        bulletin = self.bulletin()
        if not error and not bulletin.mistake and not bulletin.inferences:
            bulletin.mistake = self._why_nothing_was_learnt()
        bulletin.error, bulletin.is_last = error, True
        self._send(bulletin)

    def _why_nothing_was_learnt(self) -> Mistake:
        if not self.steps:
            text = "It makes no move in Gymnasium's FrozenLake, CliffWalking or Taxi, or in a gridtui level"
            return Mistake("no-moves", f"{text}, and it has no function update(q, step).")
        tables = [one for one in self.examiners if one.inference.table]
        if not tables:
            named = (
                f"called {self._assignment.table}"
                if self._assignment.table
                else "with a value for each state and action"
            )
            return Mistake("no-table", f"No table {named} was found. It may be an array, a list of lists or a dict.")
        table = tables[0]
        place = find(self.script, r"^[\w.]+\[.*\] [-+]?= .*\[")
        if not any(one.was_rewarded for one in tables):
            text = f"It was never rewarded in {self.steps:,} moves, so its table never changed and no rule shows."
            return Mistake("never-rewarded", f"{text} Explore more, break ties at random, or train for longer.")
        if table.is_whole:
            return Mistake.at(*WHOLE_NUMBERS, place)
        text = f"{table.inference.table} never changes, although the agent is rewarded."
        if not table.was_rewarded_on_the_way:
            return Mistake.at(LAST_MOVE_SKIPPED[0], f"{text} {LAST_MOVE_SKIPPED[1]}", place)
        return Mistake.at("never-updates", f"{text} Is the new value stored in it?", place)
