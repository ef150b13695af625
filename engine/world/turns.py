"""Many turns at once, as each mechanic finds them and leaves them for the next."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.actions import Action
from engine.arrays import Bools, Floats, Ints


class Course(NamedTuple):
    """What an action comes to once chance has had its say. A slip to the left and a move to the left share one."""

    heading: Action
    is_move: bool = True  # and so is pushed by wind, even if it slipped to a standstill
    gust: int = 0
    restart: int = 0  # which start a fall returns to, where the table has to say


@dataclass
class Turns:
    """Each array is by state and course."""

    courses: list[Course]
    origin: Ints  # the cell where the turn began
    layer: Ints
    cell: Ints  # where the agent is by now
    landing: Ints  # where its own move stopped, before a portal or a cliff moved it on
    reward: Floats
    reward_sd: Floats
    events: Ints

    @classmethod
    def of(cls, layers: Ints, cells: Ints, courses: list[Course]) -> "Turns":
        shape = len(cells), len(courses)
        origin, layer = (np.repeat(part.astype(np.int32), len(courses)).reshape(shape) for part in (cells, layers))
        nothing = np.zeros(shape), np.zeros(shape), np.zeros(shape, dtype=np.uint32)
        return cls(courses, origin, layer, origin.copy(), origin.copy(), *nothing)

    def taking(self, action: Action) -> Bools:
        return np.broadcast_to([course.heading is action for course in self.courses], self.origin.shape)

    def have(self, events: int) -> Bools:
        return np.asarray(self.events & events != 0)

    def note(self, where: Bools, events: int) -> None:
        self.events |= where * np.uint32(events)

    def pay(self, where: Bools, reward: Floats | float, spread: Floats | float = 0.0) -> None:
        """In place of whatever those turns would have paid."""
        self.reward[where], self.reward_sd[where] = reward, spread
