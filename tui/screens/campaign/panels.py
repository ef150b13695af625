"""The text and the plots of a stage and of its result."""

from textual.content import Content

from engine.campaign.stage import Stage
from engine.options import OPTIONS
from engine.settings import Options
from engine.wording import spelt
from tui.panels.bars import episode_of, greedy_summary
from tui.panels.stars import gold, star_line
from tui.render.colour import mix
from tui.render.lines import (
    BOLD,
    Line,
    Span,
    bar,
    bold,
    gap,
    headed,
    indented,
    joined,
    labelled,
    paragraph,
    spread,
    width_of,
    wrapped,
)
from tui.render.palette import Palette
from tui.render.plot import Series, plot
from tui.reports.charts import by_episode
from tui.reports.results import SYMBOLS
from tui.screens.campaign.stages import Attempts, Try
from tui.session.background_experiment import BackgroundExperiment
from tui.widgets.form import Field

SHORT_NAMES = {**SYMBOLS, "max_steps": "limit", "agent": "", "policy": ""}
VERDICTS = ("No star yet", "One star", "Two stars", "Three stars!")
CURVE_TITLES = {"return": "Mean return per episode", "length": "Mean moves per episode", "error": "Mean RMS error"}
SHORTEST_BAR = 0.1
SPACED_FROM = 8  # rows


def knobs_text(knobs: Options) -> str:
    return " ".join(f"{SHORT_NAMES.get(name, name)} {spelt(value)}".strip() for name, value in knobs.items())


def knob_fields(attempts: Attempts) -> list[Field]:
    fields = []
    for name, values in attempts.stage.knobs.items():
        choices, symbol = [spelt(value) for value in values], SYMBOLS.get(name, "")
        about = f"{OPTIONS[name].help[:-1]}{f' {symbol}' if len(symbol) == 1 else ''}: {', '.join(choices)}"
        fields.append(Field(name, spelt(attempts.start[name]), choices, about, typed=False))
    return fields


def threshold_line(stage: Stage, palette: Palette) -> Line:
    parts = [
        [bold("★" * stars, gold(palette)), Span(f" {stage.measure.show(threshold)}")]
        for stars, threshold in enumerate(stage.stars, 1)
    ]
    return joined(parts, 3)


def invitation(stage: Stage) -> Content:
    """It follows the briefing, until the stage is begun."""
    begin = "predict a few updates" if stage.predict else "watch it learn, and turn the knobs"
    press = f"\n\n▶ Press enter to {begin}."
    return Content.assemble(("\nChallenge: ", "$warning bold"), stage.challenge, (press, "$primary bold"))


def challenge_lines(attempts: Attempts, palette: Palette, width: int) -> list[Line]:
    stage = attempts.stage
    lines = [*paragraph(stage.challenge, width), *wrapped(threshold_line(stage, palette), width)]
    if attempts.shows_solution:
        lines += paragraph(f"Solution: {knobs_text(stage.solution)}", width, palette.good)
    return lines


def watch_lines(attempts: Attempts, palette: Palette, width: int) -> list[Line]:
    """Under the board: how this one run is doing, and what to look for."""
    session = attempts.session
    state = session.trainer.state
    progress = [
        *labelled("Episode", f"{episode_of(state)[0]:,}"),
        *labelled(f" of {state.settings.episodes:,}  Step", f"{state.now.step:,}"),
    ]
    pace = "▶ " if session.is_busy else "space: another seed  " if session.is_over else "‖ "
    right = [Span(pace, palette.good if session.is_busy else palette.accent), *progress]
    trouble = session.notice and [Span(session.notice.text, palette.bad)]
    told = wrapped(trouble or headed("Watch", attempts.stage.watch, palette), width - 2)
    left = greedy_summary(session.trainer, palette)
    if width_of([*left, *right]) + 3 > width:
        left = left[:2]  # the label and its figure
    return indented([spread(left, right, width - 2), *told])


def progress_lines(trial: BackgroundExperiment, palette: Palette, width: int) -> list[Line]:
    done, total = trial.experiment.done, trial.experiment.total
    words = f"Scoring seed {done:,} of {total:,}"
    if trial.is_compiling:
        words = "Compiling the learner, the first time only…"
    filled = Span(bar(done / total, max(1, min(width, 40))), palette.accent, palette.bar)
    return [*paragraph(words, width), [], [filled]]


def verdict_lines(stage: Stage, latest: Try, palette: Palette, width: int) -> list[Line]:
    (value, stars), measure = latest.score, stage.measure
    head = bold(f" {VERDICTS[stars]}", palette.good if stars else palette.text)
    before, shown, after = stage.describe(value).partition(measure.show(value))
    told = [Span(f"You got {before}"), bold(shown, palette.accent)]
    lines = [[*star_line(stars, palette), head], *wrapped([*told, Span(f"{after}.")], width)]
    for needed, threshold in enumerate(stage.stars, 1):
        met = needed <= stars
        bound = f"{'at most' if measure.lower_is_better else 'at least'} {measure.show(threshold)}"
        mark = bold("✓ ", palette.good) if met else Span("✗ ", palette.bad)
        wanted = Span(f"{'★' * needed:4}", gold(palette) if met else palette.muted)
        lines.append([mark, wanted, Span(bound, palette.text if met else palette.muted)])
    return lines


def try_lines(attempts: Attempts, palette: Palette, width: int, height: int) -> list[Line]:
    """The latest that fit, in the order of their knobs so that a trend shows. A longer bar is better."""
    stage, tries = attempts.stage, attempts.tries[-max(height, 1) :]
    if not tries:
        return []
    values = [*(one.score.value for one in tries), *stage.stars]
    worst, best = sorted((min(values), max(values)), reverse=stage.measure.lower_is_better)
    label_width = max(len(knobs_text(one.knobs)) for one in tries)
    value_width = max(len(stage.measure.show(one.score.value)) for one in tries)
    room = max(0, width - label_width - value_width - 9)
    lines: list[Line] = []
    for one in sorted(tries, key=lambda one: [stage.knobs[name].index(value) for name, value in one.knobs.items()]):
        latest, share = one is tries[-1], (one.score.value - worst) / (best - worst)
        label = f"{'▶' if latest else ' '} {knobs_text(one.knobs):{label_width}}  "
        text = Span(f"{label}{stage.measure.show(one.score.value):>{value_width}} ", flags=BOLD * latest)
        length = Span(bar(SHORTEST_BAR + (1 - SHORTEST_BAR) * share, room), _colour(latest, palette))
        lines.append([text, *star_line(one.score.stars, palette), gap(1), length])
        lines += [[]] if height >= max(2 * len(tries), SPACED_FROM) else []
    return lines


def curve_lines(attempts: Attempts, palette: Palette, width: int, height: int) -> list[Line]:
    """This try's mean curve with its confidence band, over the one before."""
    series = [_series(one, attempts.loaded.curve, one is attempts.tries[-1], palette) for one in attempts.tries[-2:]]
    stage = attempts.stage
    target = None if stage.measure.is_share else stage.stars[-1]  # a share of runs is on another scale
    return plot(series, palette, width, height, best=target, best_name="★★★", title="episode")


def _series(one: Try, kind: str, latest: bool, palette: Palette) -> Series:
    result = one.result
    statistics = {"return": result.returns, "length": result.lengths, "error": result.evaluations}[kind]
    episodes, means, band = by_episode(statistics)
    return Series(episodes, means, _colour(latest, palette), knobs_text(one.knobs), band if latest else None)


def _colour(latest: bool, palette: Palette) -> int:
    return palette.accent if latest else mix(palette.frame, palette.muted, 0.6)
