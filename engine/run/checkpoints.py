"""A bounded set of a run's past states, spread evenly over its steps."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from engine.run.state import LearnerState

MOST_CHECKPOINTS, FEWEST_CHECKPOINTS = 64, 4
MEMORY_BUDGET = 128 << 20
# Copying this many bytes costs a small share of one move.
BYTES_PER_MOVE = 16
CLOSEST = 32


class Checkpoint(NamedTuple):
    state: LearnerState
    changes: int  # how many of the run's changes it has been through

    @property
    def step(self) -> int:
        return self.state.now.step


class Checkpoints:
    def __init__(self, kept: list[Checkpoint]) -> None:
        self._kept = kept

    def __iter__(self) -> Iterator[Checkpoint]:
        return iter(self._kept)

    def latest_by(self, step: int) -> Checkpoint:
        return self._kept[bisect_right(self._kept, step, key=lambda checkpoint: checkpoint.step) - 1]

    def next_due(self, state: LearnerState) -> int:
        if state.now.step < self._kept[-1].step:
            return self._kept[-1].step  # a replay adds none, so it need not stop for them
        interval = _interval(state)
        return (state.now.step // interval + 1) * interval

    def offer(self, state: LearnerState, changes: int) -> None:
        """Keep a copy if one is due here, and let go of those that the longer run no longer needs."""
        interval = _interval(state)
        if state.now.step % interval == 0 and state.now.step > self._kept[-1].step:
            self._kept = [checkpoint for checkpoint in self._kept if checkpoint.state.now.step % interval == 0]
            self._kept.append(Checkpoint(state.copy(), changes))

    def forget_from(self, step: int) -> None:
        """Drop those at or after a step, except the first of all."""
        self._kept = [checkpoint for checkpoint in self._kept if checkpoint.step < step] or self._kept[:1]


def _interval(state: LearnerState) -> int:
    """A power of two, so that every other checkpoint stays useful when it doubles."""
    size = state.nbytes
    count = min(MOST_CHECKPOINTS, max(FEWEST_CHECKPOINTS, MEMORY_BUDGET // size))
    closest = 1 if state.settings.plans else max(CLOSEST, (size - state.tables["curve"].nbytes) // BYTES_PER_MOVE)
    return 1 << (max(closest, state.now.step // count + 1) - 1).bit_length()
