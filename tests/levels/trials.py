"""Short ways to train on many seeds."""

from collections import Counter
from functools import cache

from engine import solver
from engine.experiment.batch import SeedRunner
from engine.experiment.configurations import configurations_of
from engine.experiment.experiment import Experiment
from engine.level.reading import load_level, read_level
from engine.run.pacing import Pacer
from engine.run.run import Run
from engine.settings import parse_options, settle
from engine.world.building import build_world

FOREVER = 10**12


@cache
def world_of(level):
    """From a bundled name, a path or a level's text."""
    return build_world((read_level(level) if "\n" in str(level) else load_level(level)).level)


def compare(world, runs, **options):
    experiment = Experiment(configurations_of(world, parse_options(options), [{}]), runs)
    experiment.run()
    return experiment.results[0]


def trained(world, runs, **options):
    batch = SeedRunner(configurations_of(world, parse_options(options), [{}])[0], greedy_trials=False)
    batch.learner.compile()
    return batch.train(range(runs), Pacer(1), lambda: False)


def greedy_walks(world, runs, **options):
    """The share of runs by the length of their greedy walk to the goal, with `None` for those that fail."""
    walks = [solver.walk(world, policy) for policy in trained(world, runs, **options).policies]
    counts = Counter(walk.moves if walk.outcome == "goal" else None for walk in walks)
    return Counter({moves: count / runs for moves, count in counts.items()})


def runs_of(world, seeds, until=None, **options):
    """A run for each seed, after `until` episodes or its whole budget."""
    for seed in range(seeds):
        run = Run(world, settle(world, parse_options({**options, "seed": seed})))
        run.learner.compile()
        run.advance(FOREVER, run.budget if until is None else until)
        yield run
