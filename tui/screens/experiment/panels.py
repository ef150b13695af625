"""The experiment screen's progress and its table of results."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.widgets import DataTable

from engine.experiment.configurations import Configuration
from engine.wording import percent, plain
from tui.panels.bars import settings_line
from tui.render.lines import Line, Span, bar, bold, clipped, gap, muted, text_of, width_of
from tui.render.palette import Palette
from tui.reports.results import MISSING, agent_name, full_name
from tui.screens.experiment.charts import agent_numbers, badge, colour_of
from tui.screens.experiment.state import ExperimentState
from tui.widgets.canvas import rich_text

SHORTEST_NAME, SHORTEST_BAR, LONGEST_BAR = 14, 3, 50


def run_state(study: ExperimentState, palette: Palette) -> Span:
    experiment = study.experiment
    share = percent(study.done / experiment.total)
    if study.is_running:
        doing = "stopping" if study.is_stopping else "compiling" if study.trial.is_compiling else share
        return bold(f"▶▶ {doing}", palette.updated)
    if study.done < experiment.total:
        return bold(f"■ stopped at {share}", palette.bad)
    return bold(f"■ done in {plain(experiment.seconds, 2)} s", palette.good)


def progress(study: ExperimentState, palette: Palette, width: int) -> Line:
    if study.trial.is_compiling:
        return [muted("Compiling the learning rules. The first time, this takes a few seconds.")]
    total = f"{study.experiment.total:,}"
    count = Span(f" {study.done:>{len(total)},} of {total} runs")
    room = max(width - len(count.text), 0)
    return [Span(bar(study.done / study.experiment.total, room), palette.accent, palette.bar), count]


def chosen_settings(study: ExperimentState, palette: Palette, width: int) -> Line:
    settings, seeds = study.chosen.settings, study.seeds
    lines = [settings_line(settings, settings.epsilon, palette.muted, roomy) for roomy in (True, False)]
    line = next((line for line in lines if width_of(line) + 16 <= width), lines[-1])
    text = text_of(line).replace(f"seed {seeds[0]}", f"seeds {seeds[0]} to {seeds[-1]}")
    return [gap(4), muted(text)]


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
    for column in (
        "RMS error",
        "diverged",
        "total reward",
        "late return",
        "solved",
        "reaches goal",
        "greedy return",
        "runs",
        "exact best",
    ):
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
