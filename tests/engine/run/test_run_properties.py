"""Any mix of steps, turbo, changes, driving, seeks and saving equals the straight run of what survives."""

from contextlib import nullcontext
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.events import DRIVEN
from engine.run import starting
from engine.run.run import Run
from engine.run.saved import load_run, save_run
from engine.runtime.agent import NO_ACTION
from engine.world.building import build_world
from tests.engine.runs import AGENTS, WORLDS, bits, compiled_run_of, interpreted, settings_of

LEVELS = st.sampled_from(range(len(WORLDS)))
LIMITS = st.sampled_from([{}, {"max_steps": 2}, {"max_steps": 9}, {"seed": 5}, {"gamma": 0.5}])
SETTINGS = st.tuples(st.sampled_from(AGENTS), LIMITS)
DEEDS = st.one_of(
    st.tuples(st.just("advance"), st.sampled_from([1, 1, 2, 5, 31, 32, 90])),
    st.tuples(st.just("back"), st.sampled_from([1, 1, 2, 7, 40])),
    st.tuples(st.just("seek"), st.sampled_from([0, 1, 31, 32, 33, 64])),
    st.tuples(st.just("drive"), st.lists(st.integers(0, 3), min_size=1, max_size=3)),
    st.tuples(st.just("settings"), SETTINGS),
    st.tuples(st.just("tweak"), LIMITS),
    st.tuples(st.just("level"), LEVELS),
    st.tuples(st.sampled_from(["save", "mark"]), st.none()),
)


class Script:
    """The interventions that survive, kept apart from the run's own books."""

    def __init__(self, world, chosen):
        self.first, self.changes, self.steers = (world, chosen), [], {}

    def drop_future(self, step):
        self.changes = [change for change in self.changes if change[0] <= step]
        self.steers = {at: action for at, action in self.steers.items() if at < step}

    def straight(self, end):
        """One move at a time from the start, with no Run, checkpoint or replay."""
        learner = starting.start(*self.first, waits=False)
        for step in range(end + 1):
            for at, world, chosen in self.changes:
                if at == step:
                    world = world or learner.state.world
                    learner = starting.resume(starting.carry_over(learner.state, world, chosen), waits=False)
            if step < end:
                self.steer(learner.state, step)
                learner.advance(1)
                learner.state.now.steered = NO_ACTION
        return learner.state

    def steer(self, state, step):
        if step in self.steers:
            state.now.action, state.now.reason = self.steers[step], DRIVEN
        new_level = any(at == step + 1 and world for at, world, _ in self.changes)
        if state.now.length + 1 < state.settings.max_steps and not new_level:
            state.now.steered = self.steers.get(step + 1, NO_ACTION)


def change(run, script, world, chosen):
    run.change(settings=chosen, world=world)
    script.drop_future(run.step)
    script.changes.append((run.step, world, chosen))


def do(run, script, deed, value, path):
    state = run.state
    match deed:
        case "advance":
            run.advance(value)
        case "back" | "seek":
            run.seek(run.step - value if deed == "back" else value)
        case "drive":
            for action in value:
                if run.state.world.allowed[run.state.now.state, action]:
                    script.drop_future(run.step)
                    script.steers[run.step] = action
                    run.drive(action)
        case "settings":
            change(run, script, None, settings_of(state.world, value[0], **value[1]))
        case "tweak":
            change(run, script, None, replace(state.settings, **value))
        case "level":
            change(run, script, build_world(WORLDS[value].level), state.settings)
        case "mark":
            run.mark()
        case "save":
            save_run(run, path)
            return load_run(path, waits=False)
    return run


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    for spec in AGENTS:
        compiled_run_of(WORLDS[0], spec)
    return tmp_path_factory.mktemp("runs") / "any.gridrun"


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(level=LEVELS, first=SETTINGS, deeds=st.lists(DEEDS, min_size=6, max_size=20))
def test_any_mix_equals_the_straight_run(path, level, first, deeds):
    script = Script(WORLDS[level], settings_of(WORLDS[level], first[0], **first[1]))
    run = Run(*script.first, waits=False)
    for deed, value in deeds:
        run = do(run, script, deed, value, path)
    for step in (run.step, run.furthest, run.furthest // 2):
        run.seek(step)
        with interpreted() if step == run.furthest else nullcontext():
            assert bits(run.state) == bits(script.straight(step))
