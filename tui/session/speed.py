"""How fast a run is played, in moves a second."""

import math

from engine.events import FELL, LOST, WON
from engine.run.state import LearnerState

TURBO = math.inf
SPEEDS = (1, 2, 4, 8, 16, 30, 60, 250, 1000, 10_000, 100_000, 1_000_000, TURBO)
# The automatic pace lingers on the first of each of these.
MILESTONES = FELL | LOST | WON
LINGER_SECONDS = 1.6
READING_MOVES, READING_SPEED = 5, 1.5
EPISODE_SECONDS = 2.5
EPISODES_TO_DOUBLE = 10


def automatic(state: LearnerState) -> float:
    """Slow enough to read at first, quick through wandering, then about the same time for each episode, shrinking."""
    now = state.now
    if state.settings.plans:
        return 2 + now.step / 5
    if now.step < READING_MOVES:
        return READING_SPEED
    usual = state.curve.lengths[-5:].min() if now.episode else 0
    return float(max(3, now.length / 1.2, usual / EPISODE_SECONDS) * (1 + now.episode / EPISODES_TO_DOUBLE))


def neighbour(speed: float, direction: int) -> float:
    """The next speed up or down."""
    if direction > 0:
        return next((one for one in SPEEDS if one > speed), TURBO)
    return next((one for one in reversed(SPEEDS) if one < speed), SPEEDS[0])
