"""The experiment screen's header, table and notes."""

from collections.abc import Mapping, Sequence

from engine.experiment.configurations import Configuration
from engine.wording import counted, percent, plain
from tui.panels.bars import key_hints, settings_line
from tui.render.lines import BOLD, Line, Span, bar, clipped, gap, padded, spread, text_of, width_of
from tui.render.palette import Palette
from tui.reports.names import agent_name, full_name
from tui.reports.results import MISSING, late_span
from tui.screens.experiment.charts import agent_numbers, badge, colour_of
from tui.screens.experiment.state import ExperimentState

ROOMY = 110
SHORTEST_NAME, SHORTEST_BAR, LONGEST_BAR = 14, 3, 50


def header(study: ExperimentState, palette: Palette, width: int) -> Line:
    plan, logo = study.plan, ([Span(" gridtui  ", palette.agent, flags=BOLD)] if width >= ROOMY else []) or [gap(1)]
    budgets = {configuration.settings.episodes for configuration in study.configurations}
    size = counted(plan.runs, "seed") + (f" × {counted(min(budgets), 'episode')}" if len(budgets) == 1 else "")
    name = [Span(plan.world.level.name, palette.text, flags=BOLD), Span(f"  {size}", palette.muted)]
    return spread([*logo, *name], [_state(study, palette), gap(1)], width)


def _state(study: ExperimentState, palette: Palette) -> Span:
    experiment = study.experiment
    share = percent(study.done / experiment.total)
    if study.is_running:
        doing = "stopping" if study.is_stopping else "compiling" if study.trial.is_compiling else share
        return Span(f"▶▶ {doing}", palette.updated, flags=BOLD)
    if study.done < experiment.total:
        return Span(f"■ stopped at {share}", palette.bad, flags=BOLD)
    return Span(f"■ done in {plain(experiment.seconds, 2)} s", palette.good, flags=BOLD)


def progress(study: ExperimentState, palette: Palette, width: int) -> Line:
    if study.trial.is_compiling:
        return [Span("Compiling the learning rules. The first time, this takes a few seconds.", palette.muted)]
    total = f"{study.experiment.total:,}"
    count = Span(f" {study.done:>{len(total)},} of {total} runs", palette.text)
    room = max(width - len(count.text), 0)
    return [Span(bar(study.done / study.experiment.total, room), palette.accent, palette.bar), count]


def status(study: ExperimentState, palette: Palette, width: int) -> Line:
    following = study.views[(study.page + 1) % len(study.views)].name
    keys = [
        ("?", "help"),
        ("space", "stop") if study.is_running else ("r", "again"),
        ("s", "setup"),
        ("v", following),
        ("↑↓", "agent"),
        ("enter", "watch a seed"),
        ("esc", "back"),
        ("X", "export"),
        ("n", "new seeds"),
        ("c", "copy the command"),
    ]
    return key_hints(keys, palette, width)


def table_note(study: ExperimentState) -> str:
    return f"late: the last {late_span(study.configurations)}; ± 95% interval"


def first_row(study: ExperimentState, height: int) -> int:
    """The table scrolls to keep the chosen row in the middle."""
    rows = _rows_in(height)
    return max(0, min(study.row - rows // 2, len(study.configurations) - rows))


def _rows_in(height: int) -> int:
    return max(1, height - 2)


def table(study: ExperimentState, palette: Palette, width: int, height: int) -> list[Line]:
    """A heading, the configurations, and the settings of the chosen one."""
    numbers, figures = agent_numbers(study.configurations), _figures(study)
    names = [full_name(configuration) for configuration in study.configurations]
    name_width, widths, bar_width = _widths(names, figures, width)

    def cells(row: Mapping[str, str], ink: int) -> Line:
        return [Span(row.get(column, "").rjust(size + 2), ink) for column, size in widths.items()]

    def line(row: int) -> Line:
        number, chosen = numbers[study.configurations[row].name], row == study.row
        colour = colour_of(number, palette)
        name = _name(study.configurations[row], Span("", colour, flags=BOLD * chosen), name_width)
        start = [Span("▸ " if chosen else "  ", palette.agent), badge(number, palette), gap(1), *name]
        if row >= len(figures):
            return start
        track = bar_width * (figures[row]["solved"] != MISSING)
        filled = int(study.findings.results[row].solved * track)
        share = [Span("■" * filled, colour), Span("·" * (track - filled), palette.frame)]
        return [*start, *cells(figures[row], palette.text), gap(1), *share]

    rows = range(len(names))[first_row(study, height) :][: _rows_in(height)]
    title = "agent" if len(rows) == len(names) else f"agent {study.row + 1} of {len(names)}"
    heading = [gap(4), *padded([Span(title, palette.muted)], name_width), *cells({c: c for c in widths}, palette.muted)]
    return [heading, *map(line, rows), _settings(study, palette, width)]


def _name(configuration: Configuration, look: Span, width: int) -> Line:
    """The agent gives way to the swept value, which is what tells its rows apart."""
    agent = agent_name(configuration)
    value = look._replace(text=full_name(configuration).removeprefix(agent))
    return padded([*clipped([look._replace(text=agent)], width - len(value.text)), value], width)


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


def _settings(study: ExperimentState, palette: Palette, width: int) -> Line:
    settings, seeds = study.chosen.settings, study.seeds
    lines = [settings_line(settings, settings.epsilon, palette, palette.muted, roomy) for roomy in (True, False)]
    line = next((line for line in lines if width_of(line) + 16 <= width), lines[-1])
    text = text_of(line).replace(f"seed {seeds[0]}", f"seeds {seeds[0]} to {seeds[-1]}")
    return [gap(4), Span(text, palette.muted)]
