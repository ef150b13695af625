"""Random numbers: SplitMix64 (Steele, Lea and Flood, 2014).

Its whole state is one integer, so a checkpoint holds it, a thousand seeds cost nothing to set up, and a seed means
the same run under every NumPy release.
"""

import math

from engine.runtime.agent import ActionSet, Agent, Array, Now

WORD, HALF = 0xFFFFFFFFFFFFFFFF, 0xFFFFFFFF
STRIDE = 0x9E3779B97F4A7C15
UNIT = 1 / (1 << 53)


def scramble(bits: int) -> int:
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & WORD
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & WORD
    return bits ^ (bits >> 31)


def random_bits(now: Now) -> int:
    """64 random bits."""
    now.random = (now.random + STRIDE) & WORD
    return scramble(now.random)


def uniform(now: Now) -> float:
    """At least 0 and below 1."""
    return (random_bits(now) >> 11) * UNIT


def below(now: Now, count: int) -> int:
    return (random_bits(now) >> 32 & HALF) * int(count) >> 32


def draw_for_choice(agent: Agent) -> tuple[float, int]:
    """A number from 0 to 1, and a pick for `one_of`. They are independent, each from half the bits of one draw."""
    bits = random_bits(agent.now)
    return (bits & HALF) / (HALF + 1), (bits >> 32 & HALF) * len(agent.world.members) >> 32


def normal(now: Now) -> float:
    """Box and Muller's transform."""
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(now)))
    return radius * math.cos(2.0 * math.pi * uniform(now))


def weighted(now: Now, thresholds: Array, state: int) -> int:
    """One of a state's options: as many as a draw passes of their running totals. One option needs no draw."""
    drawn = 0
    if len(thresholds):
        luck = uniform(now)
        for option in range(len(thresholds)):
            drawn += luck >= thresholds[option, state]
    return drawn


def one_of(agent: Agent, actions: ActionSet, pick: int) -> int:
    """A random `pick` gives each of the actions equally often. It is looked up, which is quicker than counting."""
    action: int = agent.world.members[pick, actions]
    return action


def has_several(actions: ActionSet) -> bool:
    return actions & (actions - 1) != 0
