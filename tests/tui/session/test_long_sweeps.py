"""On a large level a sweep is worked out on a thread, and the run must be the same for it."""

import threading

import pytest

from engine.run import planner
from engine.run.run import Run
from tests.engine.runs import bits
from tests.tui.game import Clock, opening_of
from tui.session.session import Session


@pytest.fixture(autouse=True)
def every_level_is_large(monkeypatch):
    monkeypatch.setattr("tui.session.trainer.QUICK_OUTCOMES", 0)


def session_of(agent):
    return Session(opening_of("frozen-lake", [f"{agent}:episodes=40"]), Clock())


def run_to_rest(session):
    while session.is_busy:
        session.tick()
        if sweeping := session.trainer._sweeping:
            sweeping.result()


def straight(state, sweeps):
    run = Run(state.world, state.settings)
    run.advance(sweeps)
    return bits(run.state)


@pytest.mark.parametrize("agent", ["value-iteration", "policy-iteration"])
def test_turbo_and_seeking_sweep_off_the_screens_thread(agent, monkeypatch):
    session, swept, threads = session_of(agent), planner._swept, set()
    at_end, at_7 = straight(session.trainer.state, 40), straight(session.trainer.state, 7)
    monkeypatch.setattr(planner, "_swept", lambda state: threads.add(threading.current_thread()) or swept(state))
    session.toggle_turbo()
    run_to_rest(session)
    assert bits(session.trainer.state) == at_end
    session.seek(lambda *_: 7)
    run_to_rest(session)
    assert bits(session.trainer.state) == at_7
    assert threads and threading.current_thread() not in threads


def test_a_sweep_prepared_for_another_moment_is_not_used():
    run = session_of("value-iteration").trainer.run
    run.advance(5)
    run.learner.prepare()
    run.seek(2)
    run.advance(1)
    assert bits(run.state) == straight(run.state, 3)
