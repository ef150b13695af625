"""Experiments, and what it costs to be able to rewind."""

import random
import sys

import engine
from benchmarks.common import in_new_process, show, timed
from engine import api
from engine.run.run import Run
from engine.run.starting import start
from engine.settings import settle

LONG_RUN = 100_000_000
SLICE = 100_000  # about what the screen asks for at once in turbo

EXPERIMENT = "import engine; engine.compare('cliff', runs={runs})"
BILLION = """
import engine; from engine.run.run import Run; from engine.settings import settle
world = engine.load('cliff'); Run(world, settle(world)).advance(1_000_000_000)
"""


def experiment():
    def once():
        planned = api.plan(engine.load("cliff"), api.RIVALS, 1000, {}, None, {})
        return timed(planned.run)[0], planned.seconds

    once()
    whole, training = min(once() for _ in range(5))
    figures = {"1,000 seeds × 500 episodes × 2 on cliff, training, s": training, "the same with judging, s": whole}
    for runs in (1000, 30_000):
        figures[f"peak memory with {runs:,} seeds, MB"] = in_new_process(
            sys.executable, "-c", EXPERIMENT.format(runs=runs)
        )[1]
    return figures


def rewinding():
    world = engine.load("cliff")
    settings = settle(world)
    start(world, settings).compile()

    def in_slices(runner):
        for _ in range(LONG_RUN // SLICE):
            runner.advance(SLICE)
        return runner

    pairs = [
        (timed(lambda: in_slices(start(world, settings)))[0], timed(lambda: in_slices(Run(world, settings))))
        for _ in range(5)
    ]
    plain, rewindable, run = min(pair[0] for pair in pairs), min(pair[1][0] for pair in pairs), pairs[0][1][1]
    targets = random.Random(0).sample(range(LONG_RUN), 200)
    return {
        "turbo's loss to being rewindable, %": 100 * max(0, 1 - plain / rewindable),
        "slowest of 200 seeks in 100 million steps, ms": 1000
        * max(timed(lambda: run.seek(step))[0] for step in targets),  # noqa: B023
        "peak memory over a billion steps, MB": in_new_process(sys.executable, "-c", BILLION)[1],
    }


def measure():
    return experiment() | rewinding()


if __name__ == "__main__":
    show(measure())
