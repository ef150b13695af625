"""An experiment's results as a picture and as a table."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from engine.errors import InputError
from engine.experiment.batch import Result
from engine.experiment.configurations import Configuration
from engine.options import Value
from engine.wording import counted, plain
from tui.export.curves import SvgSeries, curves_svg
from tui.export.states import titled
from tui.export.tables import as_text, csv_text, with_gaps
from tui.reports.charts import views_of
from tui.reports.results import agent_name, final, full_name, late, pairs, shared_best

COLUMNS = ("episode", "mean_return", "ci95", "mean_length", "greedy_return", "greedy_finished", "rms_error")


def results_svg(results: Sequence[Result], view: str | None = None) -> str:
    """The first plot of one of the experiment screen's views, by default the view that it opens on."""
    view = view_named([result.configuration for result in results], view)
    runs = counted(min(result.runs for result in results), "run")
    title = titled(results[0].configuration.world, f"mean of {runs}, with 95% intervals")
    predicts = [result.settings.predicts for result in results]
    best = None if any(predicts) else shared_best(results)
    if view == "sweep":
        key = _swept_keys(results)[0]
        values = list(dict.fromkeys(one.configuration.swept[key] for one in results if key in one.configuration.swept))
        measure = "Final RMS error" if all(predicts) else "Return over the last fifth of the episodes"
        ticks = [plain(value, 12) if isinstance(value, float) else str(value) for value in values]
        return curves_svg(
            _along(key, values, results, all(predicts)), title, key.replace("_", " "), measure, best, ticks
        )
    if view == "error":
        predictions = [one for one in results if one.settings.predicts]
        errors = [
            SvgSeries(full_name(one.configuration), one.evaluated_at, one.evaluations.mean, one.evaluations.ci95)
            for one in predictions
        ]
        return curves_svg(errors, title, "Episode", "RMS error")
    if view == "length":
        lengths = [
            SvgSeries(full_name(one.configuration), _episodes(one), one.mean_length, one.lengths.ci95)
            for one in results
        ]
        return curves_svg(lengths, title, "Episode", "Moves")
    returns = [SvgSeries(full_name(one.configuration), _episodes(one), one.mean_return, one.ci95) for one in results]
    return curves_svg(returns, title, "Episode", "Return", best)


def view_named(configurations: Sequence[Configuration], view: str | None) -> str:
    if view == "error" and not any(configuration.settings.predicts for configuration in configurations):
        raise InputError("an experiment measures the error of predictions only; choose --curve return or length")
    return view or views_of(configurations)[0].name


def results_csv(results: Sequence[Result]) -> str:
    """A row for each configuration and episode, with a column for each swept key."""
    keys = _swept_keys(results)
    return csv_text(["agent", *keys, *COLUMNS], (row for result in results for row in _rows(result, keys)))


def _episodes(result: Result) -> np.ndarray:
    return np.arange(1, len(result.mean_return) + 1)


def _rows(result: Result, keys: Sequence[str]) -> Iterator[tuple[object, ...]]:
    names = [result.configuration.name, *map(result.configuration.swept.get, keys)]
    evaluations = np.full((3, len(result.mean_return)), np.nan)
    for row, measured in zip(
        evaluations, (result.greedy_return, result.greedy_finished, result.rms_error), strict=True
    ):
        row[result.evaluated_at - 1] = np.nan if measured is None else measured
    numbers = map(with_gaps, (result.mean_return, result.ci95, result.mean_length, *evaluations))
    fixed = [repeat(as_text(name) if isinstance(name, str) else name) for name in names]
    return zip(*fixed, _episodes(result).tolist(), *numbers, strict=False)


def _swept_keys(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(key for result in results for key in result.configuration.swept))


def _along(key: str, values: Sequence[Value], results: Sequence[Result], predicts: bool) -> list[SvgSeries]:
    """An agent that has no use for the key is the same at every value."""
    lines: dict[str, np.ndarray] = {}
    for result in results:
        swept = result.configuration.swept
        label = " ".join(
            [agent_name(result.configuration), *pairs({name: swept[name] for name in swept if name != key})]
        )
        scores = lines.setdefault(label, np.full((len(values), 2), np.nan))
        at = values.index(swept[key]) if key in swept else slice(None)
        scores[at] = final(result) if predicts else late(result)
    return [SvgSeries(label, np.arange(len(values)), *scores.T) for label, scores in lines.items()]
