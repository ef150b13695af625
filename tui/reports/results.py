"""The names and the figures that sum up a result, for tables, plots and verdicts alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine.algorithms.registry import VARIANTS
from engine.errors import printable
from engine.experiment.batch import Result, late_episodes
from engine.experiment.configurations import Configuration
from engine.experiment.statistics import RunStatistics
from engine.options import Value
from engine.settings import EXTENSIONS, parse_agent
from engine.wording import counted, percent, plain, spelt

SYMBOLS = {
    "alpha": "α",
    "gamma": "γ",
    "epsilon": "ε",
    "epsilon_decay": "decay",
    "epsilon_min": "min",
    "temperature": "τ",
    "lambda": "λ",
    "kappa": "κ",
    "theta": "θ",
}
IN_THE_TITLE = ("agent", "n", "follow")
ROUNDING = 1e-9
MISSING = "-"


def key_name(key: str) -> str:
    return printable(SYMBOLS.get(key, key.replace("_", "-")))


def agent_name(configuration: Configuration) -> str:
    """The same at every value of a sweep."""
    if configuration.student:
        return printable(configuration.name)
    idle: dict[str, Any] = {
        key.replace("lambda", "lambda_"): VARIANTS[key] for key in configuration.swept if key in EXTENSIONS
    }
    own = {key: value for key, value in parse_agent(configuration.name).items() if key not in IN_THE_TITLE}
    if configuration.settings.follow == "optimal":
        own["follow"] = "optimal"
    return " ".join([replace(configuration.settings, **idle).title, *pairs(own)])


def full_name(configuration: Configuration) -> str:
    return " ".join([agent_name(configuration), *pairs(configuration.swept)])


def swept_value(configuration: Configuration) -> str | None:
    return next((printable(spelt(value)) for value in configuration.swept.values()), None)


def by_agent(results: Iterable[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.configuration.name, []).append(result)
    return groups


def pairs(values: Mapping[str, Value]) -> list[str]:
    return [f"{key_name(key)} {printable(spelt(value))}" for key, value in values.items()]


class Estimate(NamedTuple):
    mean: float
    ci95: float

    @classmethod
    def last_of(cls, statistics: RunStatistics) -> "Estimate":
        return cls(float(np.ravel(statistics.mean)[-1]), float(np.ravel(statistics.ci95)[-1]))

    def is_above(self, other: "Estimate") -> bool:
        """Whether the 95% intervals are apart."""
        return self.mean - other.mean > self.ci95 + other.ci95 + ROUNDING * abs(self.mean)


def late(result: Result) -> Estimate:
    return Estimate.last_of(result.late)


def final(result: Result) -> Estimate:
    """The greedy return or the RMS error, after the last episode."""
    return Estimate.last_of(result.evaluations)


def overall(result: Result) -> Estimate:
    return Estimate.last_of(result.overall)


def overall_error(result: Result) -> Estimate:
    return Estimate.last_of(result.overall_evaluation)


def total(result: Result) -> Estimate:
    return Estimate.last_of(result.total)


def finished(result: Result) -> float:
    """The share of runs whose last greedy trial came to an end."""
    return float(result.evaluations.count[-1] / result.runs)


def shared_best(results: Iterable[Result]) -> float | None:
    """The exact best return, unless it differs among them."""
    bests = {result.best_return for result in results}
    return bests.pop() if len(bests) == 1 else None


def table_row(result: Result, averages_all: bool = False) -> dict[str, str]:
    predicts, last, level = result.settings.predicts, final(result), result.configuration.world.level
    has_goal = level.can_be_won or not level.endless
    greedy = _with_interval(last) if last.ci95 > ROUNDING * abs(last.mean) else _number(last.mean)
    greedy += f" ({percent(finished(result))} finish)" if finished(result) < 1 else ""
    return {
        "agent": printable(result.label),
        "total reward": _with_interval(total(result)) if result.settings.steps else MISSING,
        "late return": MISSING if averages_all else _with_interval(late(result)),
        "mean return": _with_interval(overall(result)) if averages_all else MISSING,
        "mean RMS error": _with_interval(overall_error(result)) if predicts and averages_all else MISSING,
        "RMS error": _with_interval(last) if predicts else MISSING,
        "greedy return": MISSING if predicts else greedy,
        "reaches goal": MISSING if predicts or not has_goal else percent(result.reaches_goal),
        "solved": MISSING if predicts else percent(result.solved),
        "diverged": percent(result.diverged) if result.settings.features and result.diverged else MISSING,
        "exact best": MISSING if predicts else _number(result.best_return),
    }


def _number(value: float) -> str:
    return MISSING if np.isnan(value) else plain(value)


def _with_interval(estimate: Estimate) -> str:
    mean, ci95 = estimate
    return _number(mean) + ("" if np.isnan(ci95) else f" ± {plain(ci95, 2)}")


def late_span(configurations: Sequence[Configuration]) -> str:
    spans = {late_episodes(configuration.settings.episodes) for configuration in configurations}
    is_same = len(spans) == 1 and not configurations[0].settings.steps
    return counted(spans.pop(), "episode") if is_same else "fifth of the episodes"


def table_key(configurations: Sequence[Configuration], averages_all: bool = False) -> Iterator[str]:
    if configurations[0].settings.steps:
        yield "Total reward: all that a run collected within its budget of moves."
    name, span = ("Mean", "all the episodes") if averages_all else ("Late", f"the last {late_span(configurations)}")
    yield f"{name} return: the mean over {span}, exploring included, ± its 95% interval."
    if any(configuration.settings.predicts for configuration in configurations):
        mean = " Its mean is over the whole run." if averages_all else ""
        yield f"RMS error: of V at the end, against the exact values of the policy followed.{mean}"
    if not all(configuration.settings.predicts for configuration in configurations):
        yield "Greedy return: of one last episode without exploring, over the runs in which it finished."
        level = configurations[0].world.level
        if level.endless and not level.can_be_won:
            yield "Solved: with nearly the best value."
        else:
            yield "Reaches goal: about as often as the best policy. Solved: and with nearly the best value too."
