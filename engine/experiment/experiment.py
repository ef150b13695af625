"""Many seeds of many learners, on all cores."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

from engine.analysis.curves import ActionAt
from engine.errors import InputError
from engine.experiment.batch import Result, SeedRunner, Trained
from engine.experiment.configurations import Configuration
from engine.experiment.student_runner import StudentRunner
from engine.options import MOST_LOGGED_EPISODES
from engine.run.pacing import Pacer

MOST_RUNS = 10_000_000
LARGEST_BLOCK = 50
FEWEST_BLOCKS = 16  # so that a few runs are still shared among the cores
BLOCK_WORK = 1_000_000  # episodes × states × runs, a rough measure of a block's time
WAVE_SECONDS = 0.1
SLICE_SECONDS = 0.05

Job = tuple[int, int, range]  # its place in the order, the configuration, the seeds


class Experiment:
    """Seeds are cut into blocks and added up in one fixed order, so the number of threads changes nothing.

    `results` and `done` may be read from another thread while `run` works.
    """

    def __init__(
        self,
        configurations: Sequence[Configuration],
        runs: int,
        threads: int | None = None,
        *,
        greedy_trials: bool = True,
        choice: ActionAt | None = None,
    ) -> None:
        """`greedy_trials` measure the greedy policy now and then as each run goes, which takes moves of its own.

        `choice` is an action at a cell, to be counted.
        """
        if not 1 <= runs <= MOST_RUNS:
            raise InputError(f"runs must be a whole number from 1 to {MOST_RUNS:,}, not {runs}")
        self.configurations, self.runs, self.threads = configurations, runs, threads or os.cpu_count() or 1
        self.results: list[Result] = []  # by configuration, once each has a run
        self.seconds = 0.0  # of training alone
        self.steps = 0
        self.in_brief = False  # keeps the scores and no curves, and so takes little memory
        self._greedy_trials, self._choice = greedy_trials, choice
        self._cancelled = threading.Event()

    @property
    def total(self) -> int:
        return self.runs * len(self.configurations)

    @property
    def done(self) -> int:
        return sum(result.runs for result in self.results)

    def cancel(self) -> None:
        """Stop soon, keeping the results of whole blocks."""
        self._cancelled.set()

    def runner_for(self, configuration: Configuration) -> SeedRunner:
        if configuration.student:
            return StudentRunner(configuration, self._greedy_trials, self._choice)
        runner = SeedRunner(configuration, self._greedy_trials, self._choice, self.in_brief)
        runner.learner.compile()
        return runner

    def run(self, on_progress: Callable[[int], None] = lambda done: None) -> None:
        points = sum(one.settings.episodes for one in self.configurations if not one.settings.steps)
        if points > MOST_LOGGED_EPISODES and not self.in_brief:
            raise InputError(
                f"curves are kept for at most {MOST_LOGGED_EPISODES:,} episodes of all the learners together; "
                "ask for fewer, or for the printed table alone"
            )
        runners = list(map(self.runner_for, self.configurations))
        jobs, lock = self._jobs(), threading.Lock()
        pacers = [[Pacer(SLICE_SECONDS) for _ in runners] for _ in range(self.threads)]

        def work(own_pacers: list[Pacer], deadline: float) -> list[tuple[Job, Trained]]:
            finished: list[tuple[Job, Trained]] = []
            while not finished or time.perf_counter() < deadline:
                with lock:
                    job = next(jobs, None)
                if job is None or self._cancelled.is_set():
                    break
                finished.append((job, runners[job[1]].train(job[2], own_pacers[job[1]], self._cancelled.is_set)))
            return finished

        with ThreadPoolExecutor(self.threads) as pool:
            try:
                while self.done < self.total and not self._cancelled.is_set():
                    began = time.perf_counter()
                    waves = list(pool.map(work, pacers, [began + WAVE_SECONDS] * self.threads))
                    self.seconds += time.perf_counter() - began
                    if not self._cancelled.is_set():
                        self._add(runners, [block for wave in waves for block in wave])
                        on_progress(self.done)
            except BaseException:
                self.cancel()  # or leaving the pool would wait for whole runs
                raise

    def _jobs(self) -> Iterator[Job]:
        """The configurations take turns, so that their curves fill in together."""
        turns = zip_longest(*map(self._blocks, self.configurations))
        blocks = ((index, seeds) for turn in turns for index, seeds in enumerate(turn) if seeds)
        return ((place, index, seeds) for place, (index, seeds) in enumerate(blocks))

    def _blocks(self, configuration: Configuration) -> Iterator[range]:
        settings = configuration.settings
        # The training loop makes two runs at once.
        pairs = max(1, BLOCK_WORK // (2 * (settings.steps or settings.episodes * configuration.world.states)))
        size = max(1, min(LARGEST_BLOCK, 2 * pairs, self.runs // FEWEST_BLOCKS))
        seeds = range(settings.seed, settings.seed + self.runs)
        return (seeds[first : first + size] for first in range(0, self.runs, size))

    def _add(self, runners: list[SeedRunner], blocks: list[tuple[Job, Trained]]) -> None:
        results = list(self.results)
        for (_, index, _), trained in sorted(blocks, key=lambda block: block[0][0]):
            result = runners[index].judge(trained)
            results[index : index + 1] = [results[index] + result if index < len(results) else result]
            self.steps += trained.steps
        self.results = results
