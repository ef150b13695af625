"""Training one configuration on many seeds, and adding up how they did."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from engine import solver
from engine.analysis.reference import ReferenceValues, TargetPolicy, best_return, optimum_of
from engine.arrays import Floats, Ints
from engine.experiment.configurations import Configuration
from engine.experiment.statistics import RunStatistics
from engine.run import starting
from engine.run.assembly import blank_batch, blank_episode_log
from engine.run.learner import Learner
from engine.run.pacing import Pacer
from engine.run.state import greedy_on
from engine.runtime.agent import EVALUATION, LENGTH, RETURN
from engine.runtime.seed_batch import NO_RUN
from engine.settings import Settings

EVALUATIONS = 25
LATE_SHARE = 5  # the late score is the mean of the last fifth of the episodes
NAMED_SEEDS = 8


class Trained(NamedTuple):
    """A block of runs, by seed."""

    seeds: range
    episode_logs: Floats
    policies: Ints
    steps: int


@dataclass(frozen=True, eq=False)
class Result:
    """How a configuration did over the runs so far. Arrays are by episode unless said otherwise."""

    configuration: Configuration
    best_return: float  # of the best policy, or of the one followed
    runs: int
    reaching_runs: int
    solved_runs: int
    returns: RunStatistics
    lengths: RunStatistics
    evaluated_at: Ints  # the episodes, from 1, after which `evaluations` were taken
    evaluations: RunStatistics  # the return of a greedy trial that finished or, for a prediction, the RMS error
    late: RunStatistics  # each run's mean return over its last episodes
    unsolved_seeds: tuple[int, ...]  # the first few

    @property
    def label(self) -> str:
        return self.configuration.label

    @property
    def settings(self) -> Settings:
        return self.configuration.settings

    @property
    def entrant(self) -> Configuration:
        """Another name, which the Python API also offers."""
        return self.configuration

    @property
    def probed(self) -> Ints:
        """Likewise."""
        return self.evaluated_at

    @property
    def mean_return(self) -> Floats:
        return self.returns.mean

    @property
    def ci95(self) -> Floats:
        return self.returns.ci95

    @property
    def mean_length(self) -> Floats:
        return self.lengths.mean

    @property
    def reaches_goal(self) -> float:
        return self.reaching_runs / self.runs

    @property
    def solved(self) -> float:
        return self.solved_runs / self.runs

    @property
    def rms_error(self) -> Floats | None:
        return self.evaluations.mean if self.settings.predicts else None

    @property
    def greedy_return(self) -> Floats | None:
        """At each of `evaluated_at`, over the runs whose greedy trial finished."""
        return None if self.settings.predicts else self.evaluations.mean

    @property
    def greedy_finished(self) -> Floats | None:
        return None if self.settings.predicts else self.evaluations.count / self.runs

    def __add__(self, other: Self) -> Self:
        summed = ("runs", "reaching_runs", "solved_runs", "returns", "lengths", "evaluations", "late")
        sums = {name: getattr(self, name) + getattr(other, name) for name in summed}
        return replace(self, **sums, unsolved_seeds=(self.unsolved_seeds + other.unsolved_seeds)[:NAMED_SEEDS])


def late_episodes(episodes: int) -> int:
    return max(1, episodes // LATE_SHARE)


class SeedRunner:
    def __init__(self, configuration: Configuration, greedy_trials: bool) -> None:
        self.configuration = configuration
        world, settings = configuration.world, configuration.settings
        self.learner = Learner(starting.blank_state(world, settings), waits=False)
        every = 1 if settings.predicts else max(1, settings.episodes // EVALUATIONS) if greedy_trials else 0
        self.evaluated_at = np.arange(settings.episodes, 0, -every)[::-1] if every else np.zeros(0, dtype=int)
        self._recorder = self.learner.recorder._replace(last_episode=settings.episodes, evaluate_every=every)
        if settings.predicts:
            reference = ReferenceValues.of(TargetPolicy(world, settings.gamma, follow=settings.follow))
            values = np.where(reference.measured[:, 0], reference.q[:, 0], np.nan)
            self._recorder = self._recorder._replace(reference=values)

    @cached_property
    def optimum(self) -> solver.Optimum:
        return optimum_of(self.configuration.world, self.configuration.settings)

    @cached_property
    def best_return(self) -> float:
        return best_return(self.configuration.world, self.configuration.settings, self.optimum.solution)

    def train(self, seeds: range, pacer: Pacer, cancelled: Callable[[], bool]) -> Trained:
        """Each run is the one that `train` makes with that seed. Safe to call from several threads."""
        world, settings = self.configuration.world, self.configuration.settings
        batch = blank_batch(seeds, self.learner.state.tables["q"], settings.predicts)
        episode_logs = blank_episode_log(settings.episodes, len(seeds))
        first, second = self._runner(episode_logs), self._runner(episode_logs)

        def steps() -> int:
            return int(batch.steps.sum()) + first.state.now.step + second.state.now.step

        while not batch.steps.all() and not cancelled():
            pacer.run(partial(first.run_batch, second, batch), steps)
        policies = batch.policies.astype(int)
        if settings.predicts:
            policies = np.array([greedy_on(world, values, settings.gamma) for values in batch.values])
        return Trained(seeds, episode_logs, policies, steps())

    def _runner(self, episode_logs: Floats) -> Learner:
        learner = self.learner.fork()
        learner.recorder = self._recorder._replace(episode_log=episode_logs, run=np.array([NO_RUN], dtype=np.int64))
        return learner

    def judge(self, trained: Trained) -> Result:
        episode_logs, (reaches_goal, solved) = trained.episode_logs, self.optimum.judge_all(trained.policies)
        late = episode_logs[:, -late_episodes(episode_logs.shape[1]) :, RETURN].mean(axis=1)
        return Result(
            configuration=self.configuration,
            best_return=self.best_return,
            runs=len(solved),
            reaching_runs=int(reaches_goal.sum()),
            solved_runs=int(solved.sum()),
            returns=RunStatistics.of(episode_logs[:, :, RETURN]),
            lengths=RunStatistics.of(episode_logs[:, :, LENGTH]),
            evaluated_at=self.evaluated_at,
            evaluations=RunStatistics.of(episode_logs[:, self.evaluated_at - 1, EVALUATION]),
            late=RunStatistics.of(late),
            unsolved_seeds=tuple(seed for seed, ok in zip(trained.seeds, solved, strict=True) if not ok)[:NAMED_SEEDS],
        )
