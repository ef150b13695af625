import pytest

from engine.events import WON
from tests.tui.game import Clock, opening_of
from tui.session.session import Session

FRAME = 1 / 60


def watched(level, seed, until):
    """Seconds of watching at the automatic pace."""
    clock = Clock()
    session = Session(opening_of(level, [f"q-learning:seed={seed}"], paused=False), clock)
    while not until(session.trainer.state):
        clock.now += FRAME
        session.tick()
    return clock.now, session


@pytest.mark.parametrize("seed", range(3))
def test_value_spreads_back_to_the_start_within_a_minute(seed):
    seconds, _ = watched("first-steps", seed, lambda state: state.values[state.world.starts[0]] > 0)
    assert 10 < seconds < 60


def test_the_wandering_is_hurried_and_the_first_goal_is_lingered_on():
    seconds, session = watched("cliff", 0, lambda state: state.now.episode > 0)
    assert seconds < 20 and session.trainer.run.step > 300
    session.clock.now += 0.2
    session.tick()
    assert session.trainer.state.moved.events & WON
