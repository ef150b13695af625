"""What a rule's moves and updates are recorded as, so that nothing downstream works a target out again."""

from typing import NamedTuple

import numpy as np

from engine.events import ENDED
from engine.runtime.agent import Move


class Update(NamedTuple):
    """One value's change: new = old + alpha × error × trace."""

    step: int  # the move during which it was made, from 1
    episode: int  # from 1
    kind: int  # how it came about: see `engine.runtime.recording`
    # The move that it learns from, which for some rules is an earlier one.
    state: int
    action: int
    outcome: int
    reward: float
    next_state: int
    events: int
    # The terms of the target, rewards + discount × ahead_value; the latest move's if this update is traced.
    rewards: float
    discount: float
    ahead_value: float
    ahead_state: int
    ahead_action: int
    span: int  # how many rewards
    alpha: float
    old: float
    target: float  # what the value moved a share alpha of the way toward
    error: float
    new: float
    trace: float

    @property
    def has_working(self) -> bool:
        """Whether those terms give the error. They do not for a rule that builds its target in another way."""
        return self.rewards + self.discount * self.ahead_value - self.old == self.error

    @property
    def by_the_rule(self) -> float:
        """What the built-in rule makes of the move, where `new` is a student's answer."""
        return self.old + self.alpha * self.error

    @property
    def move(self) -> Move:
        return Move(self.state, self.action, self.reward, self.next_state, self.ended, self.outcome, self.events)

    @property
    def ended(self) -> bool:
        return bool(self.events & ENDED)


class Moved(NamedTuple):
    """The latest move."""

    state: int
    action: int
    outcome: int
    reward: float
    next_state: int
    events: int
    time: int  # moves before it in its episode
    logged: int  # how many updates it made


UPDATE_RECORD = np.dtype(list(Update.__annotations__.items()))
MOVE_RECORD = np.dtype(list(Moved.__annotations__.items()))
