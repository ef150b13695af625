"""Training one configuration on many seeds, and adding up how they did."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from engine import solver
from engine.analysis.curves import BY_EPISODE, ActionAt, Points, checked_curve, choice_in
from engine.analysis.reference import ReferenceValues, TargetPolicy, best_return, optimum_of
from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.experiment.configurations import Configuration
from engine.experiment.statistics import RunStatistics
from engine.run import starting
from engine.run.assembly import NO_MARKS, blank_batch, blank_episode_log, check_logged, idle_recorder, logged_episodes
from engine.run.learner import Learner
from engine.run.pacing import Pacer
from engine.run.state import greedy_on
from engine.runtime.agent import EVALUATION, LENGTH, RETURN
from engine.runtime.seed_batch import EPISODES, NO_RUN, SCORE, SeedBatch
from engine.settings import Settings
from engine.wording import counted, percent, plain

EVALUATIONS = 25
MARKS = 200  # the points of a curve against moves
LATE_SHARE = 5  # the late score is the mean of the last fifth of the episodes
NAMED_SEEDS = 8


class Trained(NamedTuple):
    """A block of runs, by seed."""

    seeds: range
    episode_logs: Floats
    policies: Ints
    steps: int
    batch: SeedBatch
    tally: Ints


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
    evaluated_at: Ints  # the episodes, from 1, after which `evaluations` were taken; with a budget in moves, the moves
    evaluations: RunStatistics  # the return of a greedy trial that finished or, for a prediction, the RMS error
    late: RunStatistics  # each run's mean return over its last episodes
    unsolved_seeds: tuple[int, ...]  # the first few
    diverged_runs: int
    overall: RunStatistics  # each run's mean return over all its episodes
    overall_evaluation: RunStatistics  # each run's mean of its evaluations
    total: RunStatistics  # all the reward that each run collected
    marks: Ints  # with a budget in moves, those after which the next two were counted
    rewards_so_far: RunStatistics
    episodes_so_far: RunStatistics
    choice: ActionAt | None
    choices: RunStatistics  # the share of the visits to that cell on which that action was taken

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
    def diverged(self) -> float:
        return self.diverged_runs / self.runs

    @property
    def total_reward(self) -> float:
        return float(self.total.mean)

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

    def curve(self, name: str) -> Points:
        """One of those that `--curve` names."""
        curve, episodes = checked_curve(name, self.configuration.world), np.arange(1, len(self.mean_return) + 1)
        if curve == "error":
            if not self.settings.predicts:
                raise InputError("an experiment measures the error of predictions only; choose another curve")
            return Points(self.evaluated_at, self.evaluations.mean, self.evaluations.ci95)
        if curve in BY_EPISODE or choice_in(curve):
            if choice_in(curve) not in (None, self.choice):
                raise InputError(f'that was not counted as the runs went; give compare curve="{curve}"')
            measured = {"return": self.returns, "length": self.lengths}.get(curve, self.choices)
            return Points(episodes, measured.mean, measured.ci95)
        if self.settings.steps:
            so_far = self.episodes_so_far if curve == "episodes" else self.rewards_so_far
            return Points(np.append(0, self.marks), np.append(0, so_far.mean), np.append(0, so_far.ci95))
        # The runs differ in length, so each point is the mean place of the end of one episode.
        gained = episodes if curve == "episodes" else np.cumsum(self.mean_return)
        return Points(np.append(0, np.cumsum(self.mean_length)), np.append(0.0, gained))

    def __repr__(self) -> str:
        figures = f"late return {plain(float(self.late.mean))}, solved {percent(self.solved)}"
        return f"<{self.label}, {counted(self.runs, 'run')}: {figures}>"

    def __add__(self, other: Self) -> Self:
        summed = (
            *("runs", "reaching_runs", "solved_runs", "diverged_runs", "evaluations", "late", "overall"),
            *("overall_evaluation", "total", "rewards_so_far", "episodes_so_far"),
        )
        sums = {name: getattr(self, name) + getattr(other, name) for name in summed}
        sizes = [len(one.mean_return) for one in (self, other) if one.diverged_runs < one.runs]
        shared = min(sizes, default=max(len(self.mean_return), len(other.mean_return)))
        for name in ("returns", "lengths", "choices"):
            sums[name] = getattr(self, name).first(shared) + getattr(other, name).first(shared)
        return replace(self, **sums, unsolved_seeds=(self.unsolved_seeds + other.unsolved_seeds)[:NAMED_SEEDS])


def late_episodes(episodes: int) -> int:
    return max(1, episodes // LATE_SHARE)


def _means(values: Floats, counted: Bools) -> Floats:
    """By run, of the values that count. NaN if none does."""
    counts = counted.sum(axis=1)
    return np.asarray(np.where(counted, values, 0).sum(axis=1) / np.where(counts, counts, np.nan))


class SeedRunner:
    def __init__(
        self, configuration: Configuration, greedy_trials: bool, choice: ActionAt | None = None, in_brief: bool = False
    ) -> None:
        """`in_brief` keeps the scores alone. Each curve is then one point, the mean of all episodes."""
        self.configuration, self._choice = configuration, choice
        self._in_brief = in_brief and not configuration.settings.steps
        world, settings = configuration.world, configuration.settings
        self.learner = Learner(starting.blank_state(world, settings), waits=False)
        self._marks = np.unique(-(-np.arange(1, MARKS + 1) * settings.steps // MARKS)) if settings.steps else NO_MARKS
        points = len(self._marks) or settings.episodes
        self._every = 1 if settings.predicts else max(1, points // EVALUATIONS) if greedy_trials else 0
        self._every = points if self._in_brief else self._every
        self._evaluated = np.arange(points - 1, -1, -self._every)[::-1] if self._every else np.zeros(0, dtype=int)
        self.evaluated_at = self._marks[self._evaluated] if settings.steps else self._evaluated + 1
        every = 0 if settings.steps else self._every
        self._recorder = self.learner.recorder._replace(last_episode=settings.episodes, evaluate_every=every)
        if self._in_brief:
            self._recorder = self._recorder._replace(early_episodes=points - late_episodes(points))
            self._evaluated = np.zeros(1, dtype=int)
        if choice:
            self._recorder = self._recorder._replace(on=True, states=choice.states(world))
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
        batch = blank_batch(seeds, self.learner.state.tables["q"], settings.predicts, self._marks, self._every)
        episode_logs = blank_episode_log(2 if self._in_brief else logged_episodes(settings), len(seeds))
        tally = np.zeros((len(seeds), episode_logs.shape[1] if self._choice else 0, world.action_count), dtype=np.int64)
        first, second = self._runner(episode_logs, tally), self._runner(episode_logs, tally)

        def steps() -> int:
            return int(batch.steps.sum()) + first.state.now.step + second.state.now.step

        while not batch.steps.all() and not cancelled():
            pacer.run(partial(first.run_batch, second, batch), steps)
        policies = batch.policies.astype(int)
        if settings.predicts:
            policies = np.array([greedy_on(world, values, settings.gamma) for values in batch.values])
        check_logged(int(batch.episodes.max()) if settings.steps else 0)
        played = slice(max(1, batch.episodes.max()) if settings.steps else None)
        return Trained(seeds, episode_logs[:, played], policies, steps(), batch, tally[:, played])

    def _runner(self, episode_logs: Floats, tally: Ints) -> Learner:
        learner, own = self.learner.fork(), idle_recorder(self.configuration.world)
        learner.recorder = self._recorder._replace(
            episode_log=episode_logs,
            tally=tally,
            run=np.array([NO_RUN], dtype=np.int64),
            latest=own.latest,
            working=own.working,
            log=own.log,
        )
        return learner

    def judge(self, trained: Trained) -> Result:
        """A run that diverged counts in a curve as far as it got, and in no score."""
        if not self._in_brief:
            return self._judge_by_episode(trained)
        episodes = self.configuration.settings.episodes
        sums = np.where(trained.batch.diverged[:, None, None], np.nan, trained.episode_logs)
        means = sums.sum(axis=1, keepdims=True) / episodes
        means[:, 0, EVALUATION] = sums[:, 1, EVALUATION]
        late, total = sums[:, 1, RETURN] / late_episodes(episodes), sums[:, :, RETURN].sum(axis=1)
        result = self._judge_by_episode(trained._replace(episode_logs=means))
        return replace(result, late=RunStatistics.of(late), total=RunStatistics.of(total))

    def _judge_by_episode(self, trained: Trained) -> Result:
        batch, sound, steps = trained.batch, ~trained.batch.diverged, self.configuration.settings.steps
        reaches_goal, solved = (sound & passed for passed in self.optimum.judge_all(trained.policies))
        logs, ends, episodes = trained.episode_logs, batch.episodes[:, None], np.arange(trained.episode_logs.shape[1])
        played = episodes < ends
        logs = logs if played.all() else np.where(played[:, :, None], logs, np.nan)
        returns, scored = logs[:, :, RETURN], played & sound[:, None]
        evaluations = (batch.mark_log if steps else logs)[:, self._evaluated, EVALUATION]
        so_far = self._rewards_so_far(trained)
        # Beyond the episodes that all have played, a mean would be of the quicker runs only.
        shared = slice(max(1, batch.episodes[sound].min()) if sound.any() else None)
        shares = self._choice.share_of(trained.tally, self.configuration.world) if self._choice else returns[:, :0]
        return Result(
            configuration=self.configuration,
            best_return=self.best_return,
            runs=len(solved),
            reaching_runs=int(reaches_goal.sum()),
            solved_runs=int(solved.sum()),
            returns=RunStatistics.of(returns[:, shared]),
            lengths=RunStatistics.of(logs[:, shared, LENGTH]),
            evaluated_at=self.evaluated_at,
            evaluations=RunStatistics.of(evaluations),
            late=RunStatistics.of(_means(returns, scored & (episodes >= ends - np.maximum(1, ends // LATE_SHARE)))),
            unsolved_seeds=tuple(seed for seed, ok in zip(trained.seeds, solved, strict=True) if not ok)[:NAMED_SEEDS],
            diverged_runs=int(batch.diverged.sum()),
            overall=RunStatistics.of(_means(returns, scored)),
            overall_evaluation=RunStatistics.of(_means(evaluations, ~np.isnan(evaluations) & sound[:, None])),
            total=RunStatistics.of(np.where(sound, so_far[:, -1] if steps else returns.sum(axis=1), np.nan)),
            marks=self._marks,
            rewards_so_far=RunStatistics.of(so_far),
            episodes_so_far=RunStatistics.of(batch.mark_log[:, :, EPISODES]),
            choice=self._choice,
            choices=RunStatistics.of(shares[:, shared]),
        )

    def _rewards_so_far(self, trained: Trained) -> Floats:
        """By run and mark: those of the finished episodes and of the one under way."""
        log: Floats = trained.batch.mark_log
        if not log.size:
            return log[:, :, SCORE]
        sums = np.pad(np.cumsum(trained.episode_logs[:, :, RETURN], axis=1), ((0, 0), (1, 0)))
        return np.take_along_axis(sums, np.nan_to_num(log[:, :, EPISODES]).astype(int), axis=1) + log[:, :, SCORE]
