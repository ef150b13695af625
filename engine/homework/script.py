"""A script that is being watched: its process, and a bounded record of what it has done."""

from bisect import bisect_right
from collections import deque
from pathlib import Path

from engine.errors import InputError
from engine.homework.environments import Environment
from engine.homework.grading import CHILD, crash_of
from engine.homework.journal import Assignment, Bulletin
from engine.homework.mistakes import Mistake
from engine.homework.showing import Stretch
from engine.homework.source import Place
from engine.isolation import Child, Exited

# The script is held up once it is this far ahead of the screen, and the record keeps about so many moves behind.
MOVES_AHEAD, MOVES_KEPT = 60_000, 500_000
PRINTED_LINES, LONGEST_LINE = 1000, 300


class Script:
    def __init__(self, assignment: Assignment) -> None:
        if not Path(assignment.file).is_file():
            raise InputError("no such file; name a Python script", file=assignment.file)
        self.assignment, self.name = assignment, Path(assignment.file).name
        self.text = Path(assignment.file).read_bytes().decode(errors="replace").splitlines()
        self.environment: Environment | None = None
        self.stretches: list[Stretch] = []
        self.steps = 0
        self.printed: deque[tuple[int, str]] = deque(maxlen=PRINTED_LINES)  # with the moves made by then
        self.stuck_at: Place | None = None
        self.mistake: Mistake | None = None  # the first
        self.crash: Mistake | None = None
        self.has_ended = False
        self._child = Child(CHILD)
        self._child.send(assignment._replace(shows=True))

    def stop(self) -> None:
        self._child.stop()

    def is_wanted(self, furthest: int) -> bool:
        """Whether more should be read, for a screen that has got so far."""
        return not self.has_ended and self.steps < furthest + MOVES_AHEAD

    def read(self, furthest: int = 0, seconds: float = 0.0) -> None:
        """Take what the script has sent, waiting so long for each message."""
        while self.is_wanted(furthest) and (message := self._child.receive(seconds)):
            if isinstance(message, Exited):
                self.crash, self.has_ended = Mistake("crash", f"{message.problem.capitalize()}."), True
            else:
                self._take(message)
            if seconds:
                return

    def _take(self, bulletin: Bulletin) -> None:
        self.environment = self.environment or bulletin.environment
        if stretch := bulletin.stretch:
            self.stretches = [*self.stretches, stretch]  # a fork on another thread may be reading the old list
            self.steps = stretch.last
        for step, text in bulletin.printed:
            lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n")[-PRINTED_LINES:])
            self.printed.extend((step, line[:LONGEST_LINE]) for line in lines if line.strip())
        found = (bulletin.mistake, *(inference.mistake for inference in bulletin.inferences))
        self.mistake = self.mistake or next(filter(None, found), None)
        self.stuck_at, self.crash, self.has_ended = bulletin.place, crash_of(bulletin), bulletin.is_last

    def stretch_at(self, step: int) -> Stretch:
        """The one that holds a move; for step 0, the first."""
        return self.stretches[max(0, bisect_right(self.stretches, step, key=lambda stretch: stretch.first) - 1)]

    def forget_before(self, step: int) -> None:
        self.stretches = [stretch for stretch in self.stretches if stretch.last >= step]
