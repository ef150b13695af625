"""The experiment screen's bars and notes."""

from engine.wording import counted, percent, plain
from tui.panels.bars import key_hints, settings_line
from tui.render.lines import BOLD, Line, Span, bar, gap, spread, text_of, width_of
from tui.render.palette import Palette
from tui.reports.results import late_span
from tui.screens.experiment.state import ExperimentState

ROOMY = 110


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


def chosen_settings(study: ExperimentState, palette: Palette, width: int) -> Line:
    settings, seeds = study.chosen.settings, study.seeds
    lines = [settings_line(settings, settings.epsilon, palette, palette.muted, roomy) for roomy in (True, False)]
    line = next((line for line in lines if width_of(line) + 16 <= width), lines[-1])
    text = text_of(line).replace(f"seed {seeds[0]}", f"seeds {seeds[0]} to {seeds[-1]}")
    return [gap(4), Span(text, palette.muted)]
