"""The terms of one state's latest sweep, for showing its working."""

from typing import NamedTuple

from engine.run.state import LearnerState
from engine.world.world import ANY_START


class SweepTerm(NamedTuple):
    """chance × (reward + γ × value)"""

    chance: float
    reward: float
    value: float


def sweep_terms(planned: LearnerState, state: int, action: int) -> list[SweepTerm]:
    """They add up to Q(state, action). Outcomes that come to the same are merged."""
    world, before = planned.world, planned.sweep.before
    chances: dict[tuple[float, float], float] = {}
    for outcome, chance in enumerate(world.chance[state].tolist()):
        after = world.next_state[state, action, outcome]
        value = 0.0 if after == world.end else before[world.starts].mean() if after == ANY_START else before[after]
        key = float(world.reward[state, action, outcome]), float(value)
        chances[key] = chances.get(key, 0.0) + chance
    return [SweepTerm(chance, *key) for key, chance in chances.items() if chance]
