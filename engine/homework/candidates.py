"""Which of a script's variables is its table. Names suggest, and what is stored in them decides."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.homework.examiner import Examiner
from engine.homework.journal import Journal
from engine.homework.mistakes import SEVERAL_TABLES, Mistake
from engine.homework.source import find
from engine.homework.tables import Spaces, Table, Write
from engine.homework.variables import is_named_like_a_table

RESTARTS_IN_A_ROW = 10
MOST_REFUSED = 1000
NEVER = 0  # episodes count from 1
TABLE_RESET = "The table is made anew for each episode, so nothing learnt is kept. Make it once, before the loop."


class Candidate:
    def __init__(self, name: str, table: Table) -> None:
        self.name, self.table, self.first = name, table, table.values.copy()
        self.examiner: Examiner | None = None
        self.learnt_in = NEVER  # the latest episode


class Candidates:
    """For one kind of environment. The `active` one is that which the moves are put down to."""

    def __init__(self, spaces: Spaces, wanted: str | None, journal: Journal) -> None:
        self.spaces, self._wanted, self._journal = spaces, wanted, journal
        self.active: Candidate | None = None
        self._all: list[Candidate] = []
        self._refused: dict[int, object] = {}  # kept, or an id could be used again
        self._episode = self._restarts = self._restarted_in = 0

    def begin_episode(self, episode: int, containers: Sequence[tuple[str, Any]]) -> None:
        self._episode = episode
        if self._wanted:
            containers = [pair for pair in containers if self._wanted in (pair[0], pair[0].rpartition(".")[2])]
        likely = self._among([pair for pair in containers if is_named_like_a_table(pair[0])])
        if not any(len(one.table.held) for one in likely):
            others = self._among([pair for pair in containers if not is_named_like_a_table(pair[0])])
            likely += [one for one in others if all(one.table.held is not other.table.held for other in likely)]
        self._all = likely or self._all
        if self.active not in self._all and self._all:
            self._activate(self._all[0], self._all[0].table.values)
        self._journal.follow(self.active.examiner if self.active else None, self.spaces)

    def _among(self, containers: Sequence[tuple[str, Any]]) -> list[Candidate]:
        known, found = {id(one.table.held): one for one in self._all}, {}
        if len(self._refused) > MOST_REFUSED:
            self._refused.clear()
        for name, held in containers:
            if id(held) not in found and id(held) not in self._refused:
                try:
                    found[id(held)] = known.get(id(held)) or Candidate(name, Table(held, self.spaces))
                except ValueError:
                    self._refused[id(held)] = held
        return sorted(found.values(), key=lambda one: not len(one.table.held))

    def changes(self, likely: int) -> Sequence[Write]:
        """What has been stored in the table since the last look. `active` is `None` if that was to start afresh."""
        active = self.active
        writes = self._read(active, likely) if active and active.learnt_in else ()
        for candidate in self._all:
            if candidate is not active or not candidate.learnt_in:
                before = candidate.table.values.copy()
                if (own := self._read(candidate, likely)) and self._takes_over(candidate, before, own):
                    self._activate(candidate, before)
                    candidate.learnt_in = self._episode
                    return own
        if active and writes:
            values, active.learnt_in = active.table.values, self._episode
            if len(writes) > 1 and (len(writes) == len(values) or np.array_equal(values, active.first, equal_nan=True)):
                self.active, active.examiner, active.learnt_in = None, None, NEVER
        return writes

    def _read(self, candidate: Candidate, likely: int) -> Sequence[Write]:
        with suppress(ValueError):
            return candidate.table.changes(likely)
        self._all = [other for other in self._all if other is not candidate]
        return ()

    def _takes_over(self, candidate: Candidate, before: Floats, writes: Sequence[Write]) -> bool:
        """Whether these are changes to values, and not to counts, chances or a copy."""
        active, values = self.active, candidate.table.values
        is_in_doubt = len(self._all) > 1 and not candidate.learnt_in and not is_named_like_a_table(candidate.name)
        if is_in_doubt and any(_tallies(before, values, writes, self.spaces.actions)):
            return False
        if active is None or active is candidate or not active.learnt_in:
            return True
        if len(writes) > self.spaces.actions or np.array_equal(values, active.table.values, equal_nan=True):
            return False
        if active.learnt_in == self._episode:
            text = f"Both {active.name} and {candidate.name} change, as in Double Q-learning."
            self._journal.fail(Mistake(SEVERAL_TABLES, f"{text} Only one table is checked; choose it with --table."))
        return active.learnt_in != self._episode

    def _activate(self, candidate: Candidate, values: Floats) -> None:
        """A copy of the table in use carries on from it."""
        before, self.active = self.active, candidate
        if candidate.examiner is None:
            if before and before.learnt_in and np.array_equal(before.table.values, values, equal_nan=True):
                candidate.examiner = before.examiner
            else:
                candidate.examiner = self._journal.examiner_for(candidate.name, values.tolist(), self.spaces)
                candidate.examiner.is_whole = candidate.table.is_whole
                self._note_restart(candidate)
        self._journal.follow(candidate.examiner, self.spaces)

    def _note_restart(self, candidate: Candidate) -> None:
        self._restarts = self._restarts + 1 if self._episode - self._restarted_in <= 1 else 0
        self._restarted_in = self._episode
        if self._restarts > RESTARTS_IN_A_ROW:
            name = re.escape(candidate.name.rpartition(".")[2])
            place = find(self._journal.script, rf"^[\w.]*\b{name}(\[:\])? =|\b{name}\.(fill|clear)\(")
            self._journal.fail(Mistake.at("table-reset", TABLE_RESET, place))


def _tallies(before: Floats, after: Floats, writes: Sequence[Write], actions: int) -> Iterator[bool]:
    """The signs of a table of counts, or of a policy's chances."""
    cells = np.array([write.cell for write in writes])
    yield bool(np.isin(after[cells] - np.nan_to_num(before[cells]), (0, 1)).all())
    for values in (before, after):
        yield bool(np.isclose(values.reshape(-1, actions)[cells // actions].sum(axis=1), 1).all())
