"""An experiment as the screen holds it: its plan, its progress, and what the user has chosen to look at."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.errors import InputError
from engine.experiment.batch import Result
from engine.experiment.configurations import Configuration
from engine.experiment.experiment import Experiment
from engine.options import parse_option
from engine.run.run import Run
from tui.reports.charts import ChartPage, views_of
from tui.reports.results import table_row
from tui.reports.verdicts import conclusion
from tui.screens.experiment.plan import Plan
from tui.session.background import BackgroundAnswer
from tui.session.background_experiment import BackgroundExperiment

# With more of either, the curves are worked on off the screen's thread.
QUICK_POINTS, QUICK_AGENTS = 20_000, 3


class Findings(NamedTuple):
    results: Sequence[Result] = ()
    rows: Sequence[Mapping[str, str]] = ()
    verdict: str = ""


class ExperimentState:
    def __init__(self, plan: Plan, experiment: Experiment) -> None:
        self.plan, self.experiment, self.configurations = plan, experiment, experiment.configurations
        self.views = views_of(self.configurations)
        self.row = self.page = 0
        points = sum(configuration.settings.episodes for configuration in self.configurations)
        self.is_quick = points <= QUICK_POINTS and len(plan.agents) <= QUICK_AGENTS
        self.is_running, self.is_stopping = True, False
        self.findings = Findings()
        self._later: BackgroundAnswer[Findings] = BackgroundAnswer()
        self.trial = BackgroundExperiment(experiment)

    @property
    def chosen(self) -> Configuration:
        return self.configurations[self.row]

    @property
    def view(self) -> ChartPage:
        return self.views[self.page]

    @property
    def done(self) -> int:
        return sum(result.runs for result in self.findings.results)

    def look(self) -> None:
        """Take one snapshot for a whole frame. It counts as running until the last results have been read."""
        running = self.trial.is_running
        results = tuple(self.experiment.results)
        found = self._later.get(None, results, lambda: lambda: self._read(results), quick=self.is_quick)
        self.findings = found or self.findings
        self.is_running = running or self._later.is_behind

    def _read(self, results: Sequence[Result]) -> Findings:
        said = conclusion(results) if len(results) == len(self.configurations) else ""
        return Findings(results, [table_row(result) for result in results], said)

    def cancel(self) -> None:
        self.is_stopping = True
        self.experiment.cancel()

    def turn(self, pages: int) -> None:
        self.page = (self.page + pages) % len(self.views)

    # One seed

    @property
    def seeds(self) -> range:
        first = self.chosen.settings.seed
        return range(first, first + self.plan.runs)

    @property
    def unsolved_seeds(self) -> tuple[int, ...]:
        results = self.findings.results
        return results[self.row].unsolved_seeds if self.row < len(results) and not self.chosen.settings.predicts else ()

    def seed_from(self, text: str) -> int:
        if (seed := int(parse_option("seed", text))) not in self.seeds:
            raise InputError(f"this experiment has seeds {self.seeds[0]} to {self.seeds[-1]}; type one of those")
        return seed

    def run_of(self, seed: int) -> Run:
        return Run(self.chosen.world, replace(self.chosen.settings, seed=seed), waits=False)
