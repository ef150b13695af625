"""What can be plotted of an experiment, and which plots are shown together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.batch import Result
from engine.entrants import Entrant
from engine.tally import Tally
from engine.world import Floats
from tui.curves import most_telling
from tui.experiment.estimates import Estimate, final, late

Points = tuple[Floats, Floats, Floats | None]  # x, y, and half the height of the band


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


class View(NamedTuple):
    name: str
    charts: tuple[Chart, ...]


def _by_episode(tally: Tally) -> Points:
    return np.arange(1.0, len(tally.count) + 1), tally.mean, tally.ci95


def _probes(result: Result) -> Points:
    return result.probed.astype(float), result.probes.mean, result.probes.ci95


def _finishing(result: Result) -> Points:
    return result.probed.astype(float), 100 * result.probes.count / result.runs, None


BANDS, FINISHED, NONE_FINISHED = "mean and 95% band", "over the runs where it finishes", "No greedy trial has finished"
EXPLORING = Chart("Return while exploring", BANDS, lambda one: _by_episode(one.returns), best=True, trim=True)
GREEDY = Chart("Return of the greedy policy", FINISHED, _probes, best=True, trim=True, empty=NONE_FINISHED)
LENGTH = Chart("Moves per episode", BANDS, lambda one: _by_episode(one.lengths), predicts=None, trim=True)
FINISHING = Chart("Greedy trials that finish", "% of runs", _finishing)
ERROR = Chart("RMS error of V", BANDS, _probes, predicts=True)
SWEPT_LATE = Chart("Late return", BANDS, score=late, best=True)
SWEPT_GREEDY = Chart("Final greedy return", FINISHED, score=final, best=True, empty=NONE_FINISHED)
SWEPT_ERROR = Chart("Final RMS error", BANDS, score=final, predicts=True)


def views_of(entrants: Sequence[Entrant]) -> list[View]:
    kinds = {entrant.settings.predicts for entrant in entrants}
    controls, predicts, swept = False in kinds, True in kinds, any(entrant.swept for entrant in entrants)
    views = [
        (swept, View("sweep", (SWEPT_LATE, SWEPT_GREEDY) * controls + (SWEPT_ERROR,) * (predicts and not controls))),
        (controls, View("return", (EXPLORING, GREEDY))),
        (predicts, View("error", (ERROR,))),
        (True, View("length", (LENGTH, FINISHING) if controls else (LENGTH,))),
    ]
    shown = [view for wanted, view in views if wanted]
    if all(most_telling(entrant.world, entrant.settings) == "length" for entrant in entrants):
        shown.insert(0, shown.pop())
    return shown
