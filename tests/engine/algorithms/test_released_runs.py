"""A seed gives the same run in every release. These are the steps and start values that 0.1.0 gave."""

import pytest

import engine

RELEASED = {
    "q-learning": (680, -0.1896118717176374),
    "sarsa:epsilon-decay=0.9": (543, 0.7144958213330228),
    "expected-sarsa": (601, 0.0036019927700108485),
    "double-q": (628, 0.1789928727619214),
    "sarsa:n=3": (666, -0.4904153990849331),
    "td": (690, -1.512263238324013),
    "td:n=5": (690, -2.2451817213112983),
    "td:lambda=0.5": (690, -1.8235802539689772),
    "monte-carlo:epsilon=0.4": (691, 0.6343305162407084),
    "sarsa:lambda=0.8": (661, 0.20145976343025682),
    "q-learning:lambda=0.9": (661, 0.29553341891960716),
    "q-learning:planning=3": (666, 0.5592888458105189),
}


@pytest.mark.parametrize("agent", RELEASED)
def test_a_seeded_run_has_not_changed(agent):
    run = engine.train("four-by-three", agent=agent, episodes=60, max_steps=12, seed=7)
    assert (run.steps, run.values[2, 0]) == RELEASED[agent]
