"""What can be plotted of a run or an experiment, and which plots are shown together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.analysis.curves import Points, choice_in
from engine.arrays import Floats, Ints
from engine.experiment.batch import Result
from engine.experiment.configurations import Configuration
from engine.experiment.statistics import RunStatistics
from engine.level.level import Kind
from engine.settings import Settings
from engine.world.world import World
from tui.reports.results import Estimate, final, late, overall, overall_error, total

TITLES = {
    "return": "Return per episode",
    "length": "Moves per episode",
    "error": "RMS error by step",
    "cumulative-reward": "Reward so far, by move",
    "episodes": "Episodes so far, by move",
}
MEASURES = {
    "return": "Return",
    "length": "Moves",
    "error": "RMS error",
    "cumulative-reward": "Cumulative reward",
    "episodes": "Episodes finished",
}
SMOOTHING_SHARE = 12  # a running mean spans this share of a curve


def title_of(curve: str, settings: Settings) -> str:
    if choice := choice_in(curve):
        return f"How often it goes {choice}"
    return TITLES[curve].replace("step", "sweep") if settings.plans else TITLES[curve]


def measure_of(curve: str) -> str:
    """The name of a curve's y axis."""
    return f"% of visits: {choice}" if (choice := choice_in(curve)) else MEASURES[curve]


def in_its_unit(curve: str, points: Points) -> Points:
    """A share is plotted as a percentage."""
    x, y, band = points
    return Points(x, 100 * y, None if band is None else 100 * band) if choice_in(curve) else points


def wall_changes(world: World, episodes: Ints | None = None, lengths: Floats | None = None) -> Sequence[float]:
    """As moves or, given a curve of lengths, as the first episodes that began after so many."""
    if episodes is None or lengths is None:
        return world.level.wall_changes
    ends = np.cumsum(lengths * np.diff(episodes, prepend=0))
    return [episodes[at] + 1 for at in ends.searchsorted(world.level.wall_changes) if at < len(ends)]


def smoothed(values: Floats, span: int) -> Floats:
    """A centred running mean, narrower toward the start so that the first episodes do not drag down later ones."""
    at, sums = np.arange(len(values)), np.concatenate([[0.0], np.cumsum(values)])
    reach = np.minimum(at // 2, span // 2)
    first, end = at - reach, np.minimum(at + reach + 1, len(values))
    return np.asarray((sums[end] - sums[first]) / (end - first))


def most_telling(world: World, settings: Settings) -> str:
    """Where every episode earns the same, only its length shows any learning."""
    if settings.predicts or settings.plans:
        return "error"
    tiles = [tile for tile in world.level.tiles_used if tile.kind is not Kind.WALL]
    endings = [tile for tile in tiles if tile.kind in (Kind.GOAL, Kind.HOLE)]
    is_free_to_walk = not any(world.reward_of(tile) for tile in tiles if tile not in endings)
    if world.level.endless or world.level.bump or world.level.has_passenger:
        return "return"
    if is_free_to_walk and len(set(map(world.reward_of, endings))) == 1:
        return "cumulative-reward" if settings.steps else "length"
    return "return"


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    curve: Callable[[Result], Points] | None = None  # by episode
    score: Callable[[Result], Estimate] | None = None  # or else against the swept value
    predicts: bool | None = False  # whom it is about; None for everyone
    best: bool = False
    trim: bool = False
    empty: str = "No run is finished yet"
    by_move: bool = False  # where the budget is in moves


class ChartPage(NamedTuple):
    name: str
    charts: tuple[Chart, ...]


def by_episode(statistics: RunStatistics) -> Points:
    return Points(np.arange(1.0, len(statistics.count) + 1), statistics.mean, statistics.ci95)


def _evaluations(result: Result) -> Points:
    return Points(result.evaluated_at.astype(float), result.evaluations.mean, result.evaluations.ci95)


def _finishing(result: Result) -> Points:
    return Points(result.evaluated_at.astype(float), 100 * result.evaluations.count / result.runs)


BANDS, FINISHED, NONE_FINISHED = "mean and 95% band", "over the runs where it finishes", "No greedy trial has finished"
EXPLORING = Chart("Return while exploring", BANDS, lambda one: by_episode(one.returns), best=True, trim=True)
GREEDY = Chart(
    "Return of the greedy policy", FINISHED, _evaluations, best=True, trim=True, empty=NONE_FINISHED, by_move=True
)
LENGTH = Chart("Moves per episode", BANDS, lambda one: by_episode(one.lengths), predicts=None, trim=True)
FINISHING = Chart("Greedy trials that finish", "% of runs", _finishing, by_move=True)
ERROR = Chart("RMS error of V", BANDS, _evaluations, predicts=True, by_move=True)
REWARD = Chart("Reward so far", BANDS, lambda one: one.curve("cumulative-reward"), predicts=None, by_move=True)
EPISODES = Chart("Episodes so far", BANDS, lambda one: one.curve("episodes"), predicts=None, by_move=True)
SWEPT_LATE = Chart("Late return", BANDS, score=late, best=True)
SWEPT_GREEDY = Chart("Final greedy return", FINISHED, score=final, best=True, empty=NONE_FINISHED)
SWEPT_ERROR = Chart("Final RMS error", BANDS, score=final, predicts=True)
SWEPT_MEAN = Chart("Mean return of all episodes", BANDS, score=overall, best=True)
SWEPT_TOTAL = Chart("Total reward", BANDS, score=total)
SWEPT_MEAN_ERROR = Chart("Mean RMS error of all episodes", BANDS, score=overall_error, predicts=True)


def views_of(configurations: Sequence[Configuration]) -> list[ChartPage]:
    kinds = {configuration.settings.predicts for configuration in configurations}
    controls, predicts = False in kinds, True in kinds
    shown = []
    if any(configuration.swept for configuration in configurations):
        shown.append(ChartPage("sweep", (SWEPT_LATE, SWEPT_GREEDY) if controls else (SWEPT_ERROR,)))
    if controls:
        shown.append(ChartPage("return", (EXPLORING, GREEDY)))
    if predicts:
        shown.append(ChartPage("error", (ERROR,)))
    shown.append(ChartPage("length", (LENGTH, FINISHING) if controls else (LENGTH,)))
    if any(configuration.settings.steps for configuration in configurations):
        shown.append(ChartPage("cumulative-reward", (REWARD, EPISODES)))
    if shown[0].name == "sweep":
        shown.append(ChartPage("whole-sweep", (SWEPT_MEAN, SWEPT_TOTAL) if controls else (SWEPT_MEAN_ERROR,)))
    telling = {most_telling(configuration.world, configuration.settings) for configuration in configurations}
    first = telling.pop() if telling in ({"length"}, {"cumulative-reward"}) else None
    return sorted(shown, key=lambda page: page.name != first)
