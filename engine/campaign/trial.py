"""Trying an attempt on many seeds, and keeping the route that each run ends up with."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine import solver
from engine.arrays import Ints
from engine.campaign.attempt import Setup
from engine.experiment.batch import Result, SeedRunner, Trained
from engine.experiment.configurations import Configuration
from engine.experiment.experiment import Experiment
from engine.run import starting
from engine.run.assembly import FOREVER, blank_batch
from engine.run.learner import Learner
from engine.run.pacing import Pacer
from engine.run.run import Run
from engine.run.state import LearnerState


class Learnt(NamedTuple):
    """What the runs end up with, in the order of their seeds."""

    policies: list[Ints]  # in blocks
    walks: list[solver.Walk]


class RouteRunner(SeedRunner):
    """With `taught`, every seed goes on from that state, and only the episodes after it are counted."""

    def __init__(self, configuration: Configuration, taught: LearnerState | None, learnt: Learnt) -> None:
        super().__init__(configuration, greedy_trials=False)
        self._taught, self._learnt = taught, learnt

    def train(self, seeds: range, pacer: Pacer, cancelled: Callable[[], bool]) -> Trained:
        if (taught := self._taught) is None:
            return super().train(seeds, pacer, cancelled)
        first, last = taught.now.episode, taught.now.episode + taught.settings.episodes
        batch, logs = blank_batch(seeds, taught.tables["q"], predicts=False), []
        for index, seed in enumerate(seeds):
            state = starting.carry_over(taught.copy(), taught.last_layout, replace(taught.settings, seed=seed))
            learner = Learner(state, waits=False)
            logs.append(learner.keep_episode_log(last)[first:])
            learner.advance(0 if cancelled() else FOREVER // 2, last)
            state = learner.state
            batch.policies[index], batch.diverged[index] = state.greedy, state.has_diverged
            batch.episodes[index], batch.steps[index] = state.now.episode - first, state.now.step - taught.now.step
        no_tally = np.zeros((len(seeds), 0, taught.world.action_count), dtype=np.int64)
        return Trained(seeds, np.array(logs), batch.policies.astype(int), int(batch.steps.sum()), batch, no_tally)

    def judge(self, trained: Trained) -> Result:
        world = self.configuration.world.layouts[-1]
        self._learnt.policies.append(trained.policies.astype(np.int8))
        self._learnt.walks.extend(solver.walk(world, policy) for policy in trained.policies)
        return super().judge(trained)


class StageTrial(Experiment):
    def __init__(self, setup: Setup, runs: int, waits: bool = True) -> None:
        """Without `waits` it begins interpreted, on one thread, and takes up compiled code once there is some."""
        settings, self._waits = setup.settings, waits
        super().__init__([Configuration(settings.agent, setup.world, settings, {})], runs, None if waits else 1)
        self.setup = setup
        self._learnt = Learnt([], [])

    @cached_property
    def _taught(self) -> Run | None:
        return self.setup.taught() if self.setup.attempt.moves else None

    def runner_for(self, configuration: Configuration) -> SeedRunner:
        runner = RouteRunner(configuration, self._taught.state if self._taught else None, self._learnt)
        if self._waits:
            runner.learner.compile()
        return runner

    @property
    def result(self) -> Result:
        return self.results[0]

    @property
    def walks(self) -> list[solver.Walk]:
        """By seed: the route of its greedy policy."""
        return self._learnt.walks

    def success(self) -> float:
        """The mean exact chance that a run's greedy policy ends on a goal within the step limit."""
        world, limit = self.setup.world.layouts[-1], self.setup.settings.max_steps
        chances = [solver.episodes_of(world, block).successes(limit) for block in self._learnt.policies]
        return float(np.concatenate(chances).mean())

    def typical_run(self) -> Run:
        """Not yet trained: the first seed with the commonest route among those with the commonest ending."""
        endings = Counter(map(ending_of, self.walks))
        routes = Counter(self.walks)
        typical = max(routes, key=lambda walk: (endings[ending_of(walk)], routes[walk]))
        settings = replace(self.setup.settings, seed=self.setup.settings.seed + self.walks.index(typical))
        if self._taught is None:
            return Run(self.setup.world, settings, waits=False)
        run = self._taught.fork()
        run.change(settings=settings)
        return run


def ending_of(walk: solver.Walk) -> tuple[int, int] | None:
    """The goal or hole that it ends in, if any."""
    return None if walk.outcome == "loop" else walk.cells[-1]
