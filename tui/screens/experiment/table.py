"""The table of results: a row for each configuration, and as many columns as fit."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.widgets import DataTable

from engine.experiment.configurations import Configuration
from tui.render.lines import Line, Span, clipped, gap
from tui.render.palette import Palette
from tui.reports.names import agent_name, full_name
from tui.reports.results import MISSING
from tui.screens.experiment.charts import agent_numbers, badge, colour_of
from tui.screens.experiment.state import ExperimentState
from tui.widgets.canvas import rich_text

SHORTEST_NAME, SHORTEST_BAR, LONGEST_BAR = 14, 3, 50


class ResultsTable(DataTable[Text], can_focus=False):
    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0, cursor_foreground_priority="renderable")
        self._shown: tuple[object, ...] = ()

    def show(self, study: ExperimentState, palette: Palette, width: int) -> None:
        figures, numbers = _figures(study), agent_numbers(study.configurations)
        if (key := (study, figures, palette, width)) == self._shown:
            return
        name_width, widths, bar_width = _widths(list(map(full_name, study.configurations)), figures, width)
        self._shown, cursor, scroll = key, self.cursor_row, self.scroll_y
        self.clear(columns=True).add_column("    agent", width=name_width + 4)
        for column, size in widths.items():
            self.add_column(Text(column, justify="right"), width=size + 2)
        self.add_column("", width=bar_width + 1)
        for row, configuration in enumerate(study.configurations):
            number = numbers[configuration.name]
            colour = colour_of(number, palette)
            cells = [rich_text([gap(2), badge(number, palette), *_name(configuration, colour, name_width)], palette)]
            if row < len(figures):
                track = bar_width * (figures[row]["solved"] != MISSING)
                filled = int(study.findings.results[row].solved * track)
                share = [gap(1), Span("■" * filled, colour), Span("·" * (track - filled), palette.frame)]
                cells += [*(Text(figures[row][name], justify="right") for name in widths), rich_text(share, palette)]
            self.add_row(*cells)
        self.scroll_y = scroll
        self.move_cursor(row=cursor)


def _name(configuration: Configuration, colour: int, width: int) -> Line:
    """The agent gives way to the swept value, which is what tells its rows apart."""
    agent = agent_name(configuration)
    value = full_name(configuration).removeprefix(agent)
    return [gap(1), *clipped([Span(agent, colour)], width - len(value)), Span(value, colour)]


def _figures(study: ExperimentState) -> list[dict[str, str]]:
    """With the number of runs behind each row, if the experiment was stopped short."""
    short = not study.is_running and study.done < study.experiment.total
    pairs = zip(study.findings.rows, study.findings.results, strict=True)
    return [{**row, "runs": f"{result.runs:,}" if short else MISSING} for row, result in pairs]


def _widths(names: Sequence[str], figures: Sequence[Mapping[str, str]], width: int) -> tuple[int, dict[str, int], int]:
    """Of the names, of the columns that fit, and of the bar. A number is shown whole or not at all."""
    longest = max(map(len, names))
    room, widths = width - 4 - min(longest, SHORTEST_NAME), {}
    for column in ("RMS error", "late return", "solved", "reaches goal", "greedy return", "runs", "exact best"):
        texts = [row[column] for row in figures]
        size = max(map(len, [column, *texts]))
        spare = max(longest - SHORTEST_NAME, 0) + 4 * SHORTEST_BAR if column == "exact best" else 0
        if any(text != MISSING for text in texts) and size + 2 + spare <= room:
            widths[column], room = size, room - size - 2
    for column in ("reaches goal", "solved"):  # last, beside the bar
        if column in widths:
            widths[column] = widths.pop(column)
    room += min(longest, SHORTEST_NAME)
    has_bar = "solved" in widths and room - longest > SHORTEST_BAR
    return max(min(longest, room), 0), widths, min(room - longest - 1, LONGEST_BAR) * has_bar
