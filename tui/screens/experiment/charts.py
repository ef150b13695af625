"""Drawing an experiment's plots, and the numbered badges that match curves to agents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.analysis.curves import Points
from engine.experiment.batch import Result
from engine.experiment.configurations import Configuration
from tui.render.lines import Line, Span, highlight, width_of
from tui.render.palette import Palette
from tui.render.plot import BRAILLE, Series, plot
from tui.reports.charts import Chart
from tui.reports.results import by_agent, key_name, shared_best, swept_value


def agent_numbers(configurations: Sequence[Configuration]) -> dict[str, int]:
    names = dict.fromkeys(configuration.name for configuration in configurations)
    return {name: number for number, name in enumerate(names, 1)}


def colour_of(number: int, palette: Palette) -> int:
    return palette.series[(number - 1) % len(palette.series)]


def badge(number: int, palette: Palette) -> Span:
    """Marks an agent's row and its curves, so that they can be matched without colour."""
    return highlight(str(number), colour_of(number, palette))


def title_of(chart: Chart, configurations: Sequence[Configuration], chosen: Configuration) -> str:
    key = next((key_name(key) for configuration in configurations for key in configuration.swept), None)
    if key is None:
        return chart.title
    return f"{chart.title} by {key}" if chart.score else f"{chart.title}, {key} {_value_shown(configurations, chosen)}"


def _value_shown(configurations: Sequence[Configuration], chosen: Configuration) -> str | None:
    return swept_value(chosen) or next(iter(_swept_values(configurations)), None)


def chart_lines(
    chart: Chart,
    configurations: Sequence[Configuration],
    results: Sequence[Result],
    chosen: Configuration,
    palette: Palette,
    size: tuple[int, int],
) -> list[Line]:
    """The chosen agent is drawn on top. In a sweep, curves by episode are those at its value."""
    values, numbers = _swept_values(configurations), agent_numbers(configurations)
    at = _value_shown(configurations, chosen)
    shown = [result for result in results if chart.predicts in (None, result.settings.predicts)]
    shown = [result for result in shown if chart.score or swept_value(result.configuration) in (None, at)]
    lines = sorted(by_agent(shown).items(), key=lambda line: line[0] == chosen.name)
    points = {name: _points(chart, line, values) for name, line in lines}
    series = [Series(x, y, colour_of(numbers[name], palette), band=band) for name, (x, y, band) in points.items()]
    by_move = chart.by_move and bool(chosen.settings.steps)
    draw = partial(
        plot,
        palette=palette,
        width=size[0],
        height=size[1],
        best=shared_best(shown) if chart.best else None,
        ticks=values if chart.score else (),
        title="move" if by_move else "episode",
        changes=chosen.world.level.wall_changes if by_move else (),
        trim=chart.trim,
        empty=chart.empty if shown else Chart.empty,
    )
    return _with_badges(draw, series, [badge(numbers[name], palette) for name in points], size[0])


def _swept_values(configurations: Sequence[Configuration]) -> list[str]:
    return [value for value in dict.fromkeys(map(swept_value, configurations)) if value is not None]


def _points(chart: Chart, line: Sequence[Result], values: Sequence[str]) -> Points:
    if chart.curve:
        return chart.curve(line[0])
    assert chart.score
    scores = {swept_value(result.configuration): chart.score(result) for result in line}
    # An agent that has no use for the swept option is the same at every value.
    means, bands = np.array([scores.get(value, scores.get(None, (np.nan, np.nan))) for value in values]).T
    return Points(np.arange(float(len(values))), means, bands)


def _with_badges(
    draw: Callable[[Sequence[Series]], list[Line]], series: Sequence[Series], badges: Sequence[Span], width: int
) -> list[Line]:
    """Each goes where its curve ends, even under another curve. Those that end together stand side by side."""
    picture = draw(series)
    taken: dict[tuple[int, int], Span] = {}
    for one, mark in zip(series[::-1], badges[::-1], strict=True):
        end = _end_of(one.colour, picture)
        if end is None or end[0] < width - 1:
            end = _end_of(one.colour, draw([replace(each, band=None) for each in (*series, one)]))
        if end:
            x, row = end
            while (x, row) in taken:
                x -= 2  # apart, or 2 and 1 would read as 21
            taken[x, row] = mark
    for (x, row), mark in taken.items():
        picture[row] = _overwritten(picture[row], x, mark)
    return picture


def _end_of(colour: int, picture: Sequence[Line]) -> tuple[int, int] | None:
    """The column and row of the last dots of this colour."""
    dots = [
        (width_of(line[:index]) + column, row)
        for row, line in enumerate(picture)
        for index, span in enumerate(line)
        if span.ink == colour
        for column, character in enumerate(span.text)
        if ord(character) > BRAILLE
    ]
    return max(dots, default=None)


def _overwritten(line: Line, x: int, mark: Span) -> Line:
    for index, span in enumerate(line):
        if 0 <= x < len(span.text):
            before, after = span._replace(text=span.text[:x]), span._replace(text=span.text[x + 1 :])
            return [*line[:index], before, mark, after, *line[index + 1 :]]
        x -= len(span.text)
    return line
