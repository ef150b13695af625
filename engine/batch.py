"""Training one entrant on many seeds, and adding up how they did."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from engine import solver, starting
from engine.assembly import blank_ledger, blank_relay
from engine.entrants import Entrant
from engine.kernel.parts import LENGTH, PROBE, RETURN
from engine.kernel.relay import NO_RUN
from engine.learner import Learner
from engine.pacing import Pacer
from engine.state import greedy_on
from engine.tally import Tally
from engine.truth import Aim, Truth, best_return, optimum_of
from engine.world import Floats, Ints

PROBES = 25
LATE_SHARE = 5  # the late score is the mean of the last fifth of the episodes
NAMED_SEEDS = 8


class Trained(NamedTuple):
    """A block of runs, by seed."""

    seeds: range
    ledgers: Floats
    policies: Ints
    steps: int


@dataclass(frozen=True, eq=False)
class Result:
    """How an entrant did over the runs so far. Arrays are by episode unless said otherwise."""

    entrant: Entrant
    best_return: float  # of the best policy, or of the one followed
    runs: int
    reaching_runs: int
    solved_runs: int
    returns: Tally
    lengths: Tally
    probed: Ints  # the episodes, from 1, after which `probes` were taken
    probes: Tally  # the return of a greedy trial that finished or, for a prediction, the RMS error
    late: Tally  # each run's mean return over its last episodes
    unsolved_seeds: tuple[int, ...]  # the first few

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
        return self.probes.mean if self.entrant.settings.predicts else None

    @property
    def greedy_return(self) -> Floats | None:
        """At each of `probed`, over the runs whose greedy trial finished."""
        return None if self.entrant.settings.predicts else self.probes.mean

    @property
    def greedy_finished(self) -> Floats | None:
        return None if self.entrant.settings.predicts else self.probes.count / self.runs

    def __add__(self, other: Self) -> Self:
        summed = ("runs", "reaching_runs", "solved_runs", "returns", "lengths", "probes", "late")
        sums = {name: getattr(self, name) + getattr(other, name) for name in summed}
        return replace(self, **sums, unsolved_seeds=(self.unsolved_seeds + other.unsolved_seeds)[:NAMED_SEEDS])


def late_episodes(episodes: int) -> int:
    return max(1, episodes // LATE_SHARE)


class Batch:
    def __init__(self, entrant: Entrant, greedy_trials: bool) -> None:
        self.entrant = entrant
        world, settings = entrant.world, entrant.settings
        self.learner = Learner(starting.blank_state(world, settings), waits=False)
        every = 1 if settings.predicts else max(1, settings.episodes // PROBES) * greedy_trials
        self.probed = np.arange(settings.episodes, 0, -every)[::-1] if every else np.zeros(0, dtype=int)
        self._watch = self.learner.unwatched._replace(last_episode=settings.episodes, probe_every=every)
        if settings.predicts:
            truth = Truth.of(Aim(world, settings.gamma, follow=settings.follow))
            self._watch = self._watch._replace(truth=np.where(truth.measured[:, 0], truth.q[:, 0], np.nan))

    @cached_property
    def optimum(self) -> solver.Optimum:
        return optimum_of(self.entrant.world, self.entrant.settings)

    @cached_property
    def best_return(self) -> float:
        return best_return(self.entrant.world, self.entrant.settings, self.optimum.solution)

    def train(self, seeds: range, pacer: Pacer, cancelled: Callable[[], bool]) -> Trained:
        """Each run is the one that `train` makes with that seed. Safe to call from several threads."""
        world, settings = self.entrant.world, self.entrant.settings
        relay = blank_relay(seeds, self.learner.state.tables["q"], settings.predicts)
        ledgers = blank_ledger(settings.episodes, len(seeds))
        first, second = self._runner(ledgers), self._runner(ledgers)

        def steps() -> int:
            return int(relay.steps.sum()) + first.state.now.step + second.state.now.step

        while not relay.steps.all() and not cancelled():
            pacer.run(partial(first.run_relay, second, relay), steps)
        policies = relay.policies.astype(int)
        if settings.predicts:
            policies = np.array([greedy_on(world, values, settings.gamma) for values in relay.values])
        return Trained(seeds, ledgers, policies, steps())

    def _runner(self, ledgers: Floats) -> Learner:
        learner = self.learner.fork()
        learner.unwatched = self._watch._replace(ledger=ledgers, run=np.array([NO_RUN], dtype=np.int64))
        return learner

    def judge(self, trained: Trained) -> Result:
        ledgers, (reaches_goal, solved) = trained.ledgers, self.optimum.judge_all(trained.policies)
        late = ledgers[:, -late_episodes(ledgers.shape[1]) :, RETURN].mean(axis=1)
        return Result(
            entrant=self.entrant,
            best_return=self.best_return,
            runs=len(solved),
            reaching_runs=int(reaches_goal.sum()),
            solved_runs=int(solved.sum()),
            returns=Tally.of(ledgers[:, :, RETURN]),
            lengths=Tally.of(ledgers[:, :, LENGTH]),
            probed=self.probed,
            probes=Tally.of(ledgers[:, self.probed - 1, PROBE]),
            late=Tally.of(late),
            unsolved_seeds=tuple(seed for seed, ok in zip(trained.seeds, solved, strict=True) if not ok)[:NAMED_SEEDS],
        )
