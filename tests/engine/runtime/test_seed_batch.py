"""A block of seeds in one call gives the runs that each seed gives alone."""

from contextlib import nullcontext
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.experiment.batch import SeedRunner
from engine.experiment.configurations import configurations_of
from engine.runtime.agent import LENGTH, RETURN
from engine.settings import parse_agent
from engine.training import train
from tests.engine.runs import AGENTS, WORLDS, interpreted


class Slices:
    """Stands in for a pacer, with slices of a fixed size."""

    def __init__(self, moves):
        self.moves, self.made = moves, []

    def run(self, work, made):
        before = made()
        work(self.moves)
        self.made.append(made() - before)


def batch_of(world, spec, episodes):
    (configuration,) = configurations_of(world, {"episodes": episodes, "max_steps": 30}, [parse_agent(spec)])
    batch = SeedRunner(configuration, greedy_trials=True)
    batch.learner.compile()
    return batch


def assert_as_alone(batch, seeds, moves):
    trained = batch.train(seeds, Slices(moves), lambda: False)
    alone = [train(batch.configuration.world, replace(batch.configuration.settings, seed=seed)) for seed in seeds]
    assert trained.episode_logs[:, :, RETURN].tolist() == [one.returns.tolist() for one in alone]
    assert trained.episode_logs[:, :, LENGTH].tolist() == [one.lengths.tolist() for one in alone]
    assert trained.policies.tolist() == [one.run.state.greedy.tolist() for one in alone]
    assert trained.steps == sum(one.steps for one in alone)


@pytest.mark.parametrize("spec", [*AGENTS, "sarsa"])
@pytest.mark.parametrize("world", WORLDS, ids=["slip", "exits", "gusts", "plain", "layers", "timed"])
def test_every_rule_starts_each_run_afresh(spec, world):
    assert_as_alone(batch_of(world, spec, 12), range(3, 8), 10**6)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    spec=st.sampled_from(AGENTS[:4]),
    world=st.sampled_from(WORLDS),
    first=st.integers(0, 10**15),
    runs=st.integers(1, 5),
    moves=st.integers(1, 200),
    speed=st.sampled_from([interpreted, nullcontext]),
)
def test_however_it_is_sliced_at_either_speed(spec, world, first, runs, moves, speed):
    with speed():
        assert_as_alone(batch_of(world, spec, 5), range(first, first + runs), moves)


def test_so_does_a_run_that_outgrows_its_curve():
    assert_as_alone(batch_of(WORLDS[3], "q-learning", 1100), range(3), 10**6)


def test_a_slice_is_kept_to_across_runs():
    slices = Slices(100)
    batch_of(WORLDS[3], "q-learning", 2).train(range(40), slices, lambda: False)
    assert len(slices.made) > 5 and set(slices.made[:-2]) <= {100, 101}
