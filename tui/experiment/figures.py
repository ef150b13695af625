"""An experiment's figures in words, the same for the screen and the `compare` command."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.batch import Result, late_episodes
from engine.entrants import Entrant
from engine.errors import printable
from engine.wording import counted, percent, plain
from tui.experiment.estimates import ROUNDING, Estimate, final, finished, late

MISSING = "-"


def table_row(result: Result) -> dict[str, str]:
    predicts, last = result.entrant.settings.predicts, final(result)
    greedy = _with_interval(last) if last.ci95 > ROUNDING * abs(last.mean) else _number(last.mean)
    greedy += f" ({percent(finished(result))} finish)" * (finished(result) < 1)
    return {
        "agent": printable(result.entrant.label),
        "late return": _with_interval(late(result)),
        "RMS error": _with_interval(last) if predicts else MISSING,
        "greedy return": MISSING if predicts else greedy,
        "reaches goal": MISSING if predicts else percent(result.reaches_goal),
        "solved": MISSING if predicts else percent(result.solved),
        "exact best": MISSING if predicts else _number(result.best_return),
    }


def _number(value: float) -> str:
    return MISSING if np.isnan(value) else plain(value)


def _with_interval(estimate: Estimate) -> str:
    mean, ci95 = estimate
    return _number(mean) + ("" if np.isnan(ci95) else f" ± {plain(ci95, 2)}")


def late_span(entrants: Sequence[Entrant]) -> str:
    spans = {late_episodes(entrant.settings.episodes) for entrant in entrants}
    return counted(spans.pop(), "episode") if len(spans) == 1 else "fifth of the episodes"


def table_key(entrants: Sequence[Entrant]) -> Iterator[str]:
    yield f"Late return: the mean over the last {late_span(entrants)}, exploring included, ± its 95% interval."
    if any(entrant.settings.predicts for entrant in entrants):
        yield "RMS error: of V at the end, against the exact values of the policy followed."
    if not all(entrant.settings.predicts for entrant in entrants):
        yield "Greedy return: of one last episode without exploring, over the runs in which it finished."
        yield "Reaches goal: about as often as the best policy. Solved: and with nearly the best value too."
