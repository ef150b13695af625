"""An experiment's results as a picture and as a table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy as np

from engine.analysis.curves import BY_MOVE, checked_curve
from engine.arrays import Ints
from engine.errors import InputError
from engine.experiment.batch import Result
from engine.experiment.configurations import Configuration
from engine.options import Value
from engine.wording import counted, plain
from tui.export.axes import AS_IT_COMES, Framing
from tui.export.curves import SvgSeries, curves_svg
from tui.export.states import titled
from tui.export.tables import as_text, csv_text, with_gaps
from tui.reports.charts import in_its_unit, measure_of, views_of, wall_changes
from tui.reports.results import Estimate, agent_name, final, full_name, late, overall, overall_error, pairs, shared_best

COLUMNS = ("episode", "mean_return", "ci95", "mean_length", "greedy_return", "greedy_finished", "rms_error")
BY_MOVE_COLUMNS = ("move", "cumulative_reward", "ci95", "episodes", *COLUMNS[-3:])
# For control and for prediction.
SWEEPS = {
    "sweep": (("Return over the last fifth of the episodes", late), ("Final RMS error", final)),
    "whole-sweep": (("Mean return over all episodes", overall), ("Mean RMS error over all episodes", overall_error)),
}


def results_svg(results: Sequence[Result], view: str | None = None, framing: Framing = AS_IT_COMES) -> str:
    """A curve, or the first plot of one of the experiment screen's views. By default the view that it opens on."""
    view, first = view_named([result.configuration for result in results], view), results[0]
    runs = counted(min(result.runs for result in results), "run")
    title = titled(first.configuration.world, f"mean of {runs}, with 95% intervals")
    predicts = [result.settings.predicts for result in results]
    best = None if any(predicts) else shared_best(results)
    if view in SWEEPS:
        key = _swept_keys(results)[0]
        values = list(dict.fromkeys(one.configuration.swept[key] for one in results if key in one.configuration.swept))
        measure, score = SWEEPS[view][all(predicts)]
        ticks = [plain(value, 12) if isinstance(value, float) else str(value) for value in values]
        return curves_svg(
            _along(key, values, results, score), title, key.replace("_", " "), measure, best, ticks, framing
        )
    shown = [result for result in results if result.settings.predicts or view != "error"]
    series = [SvgSeries(full_name(one.configuration), *in_its_unit(view, one.curve(view))) for one in shown]
    by_move = view in BY_MOVE or (view == "error" and bool(first.settings.steps))
    changes = wall_changes(first.configuration.world) if by_move else ()  # each run meets them in another episode
    labels = "Move" if by_move else "Episode", measure_of(view)
    return curves_svg(series, title, *labels, best if view == "return" else None, (), framing, changes)


def view_named(configurations: Sequence[Configuration], view: str | None, averages_all: bool = False) -> str:
    if view == "error" and not any(configuration.settings.predicts for configuration in configurations):
        raise InputError("an experiment measures the error of predictions only; choose --curve return or length")
    if view:
        return view if view in SWEEPS else checked_curve(view, configurations[0].world)
    is_swept = any(configuration.swept for configuration in configurations)
    return "whole-sweep" if averages_all and is_swept else views_of(configurations)[0].name


def results_csv(results: Sequence[Result]) -> str:
    """A row for each configuration and episode, or move, with a column for each swept key and any counted action."""
    keys, first = _swept_keys(results), results[0]
    columns = BY_MOVE_COLUMNS if first.settings.steps else (*COLUMNS, "action_share") if first.choice else COLUMNS
    return csv_text(["agent", *keys, *columns], (row for result in results for row in _rows(result, keys)))


def _rows(result: Result, keys: Sequence[str]) -> Iterator[tuple[object, ...]]:
    names = [result.configuration.name, *map(result.configuration.swept.get, keys)]
    places: Ints = np.arange(1, len(result.mean_return) + 1)
    means = result.mean_return, result.ci95, result.mean_length
    if result.settings.steps:
        places, rewards = result.marks, result.rewards_so_far
        means = rewards.mean, rewards.ci95, result.episodes_so_far.mean
    evaluations = np.full((3, len(places)), np.nan)
    for row, measured in zip(
        evaluations, (result.greedy_return, result.greedy_finished, result.rms_error), strict=True
    ):
        row[places.searchsorted(result.evaluated_at)] = np.nan if measured is None else measured
    shares = [result.choices.mean] if result.choice and not result.settings.steps else []
    numbers = map(with_gaps, (*means, *evaluations, *shares))
    fixed = [repeat(as_text(name) if isinstance(name, str) else name) for name in names]
    return zip(*fixed, places.tolist(), *numbers, strict=False)


def _swept_keys(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(key for result in results for key in result.configuration.swept))


def _along(
    key: str, values: Sequence[Value], results: Sequence[Result], score: Callable[[Result], Estimate]
) -> list[SvgSeries]:
    """An agent that has no use for the key is the same at every value."""
    lines: dict[str, np.ndarray] = {}
    for result in results:
        swept = result.configuration.swept
        label = " ".join(
            [agent_name(result.configuration), *pairs({name: swept[name] for name in swept if name != key})]
        )
        scores = lines.setdefault(label, np.full((len(values), 2), np.nan))
        at = values.index(swept[key]) if key in swept else slice(None)
        scores[at] = score(result)
    return [SvgSeries(label, np.arange(len(values)), *scores.T) for label, scores in lines.items()]
