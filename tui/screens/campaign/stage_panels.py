"""The text of a stage's screen."""

from textual.content import Content

from engine.campaign.stage import Stage
from engine.options import OPTIONS
from engine.settings import Options
from engine.wording import spelt
from tui.panels.bars import episode_of
from tui.panels.caption import greedy_summary
from tui.panels.stars import gold
from tui.render.lines import BOLD, Line, Span, gap, joined, spread, width_of, wrapped
from tui.render.palette import Palette
from tui.reports.names import SYMBOLS
from tui.screens.campaign.attempts import Attempts
from tui.widgets.form import Field

SHORT_NAMES = {**SYMBOLS, "max_steps": "limit", "agent": "", "policy": ""}


def labelled_text(label: str, text: str, palette: Palette) -> Line:
    return [Span(f"{label}: ", palette.updated, flags=BOLD), Span(text, palette.text)]


def knobs_text(knobs: Options) -> str:
    return " ".join(f"{SHORT_NAMES.get(name, name)} {spelt(value)}".strip() for name, value in knobs.items())


def knob_fields(attempts: Attempts) -> list[Field]:
    fields = []
    for name, values in attempts.stage.knobs.items():
        choices, symbol = [spelt(value) for value in values], SYMBOLS.get(name, "")
        about = f"{OPTIONS[name].help[:-1]}{f' {symbol}' * (len(symbol) == 1)}: {', '.join(choices)}"
        fields.append(Field(name, spelt(attempts.start[name]), choices, about, typed=False))
    return fields


def threshold_line(stage: Stage, palette: Palette) -> Line:
    parts = [
        [Span("★" * stars, gold(palette), flags=BOLD), Span(f" {stage.measure.show(threshold)}", palette.text)]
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
    lines = [*wrapped([Span(stage.challenge, palette.text)], width), *wrapped(threshold_line(stage, palette), width)]
    if attempts.shows_solution:
        lines += wrapped([Span(f"Solution: {knobs_text(stage.solution)}", palette.good)], width)
    return lines


def watch_lines(attempts: Attempts, palette: Palette, width: int) -> list[Line]:
    """Under the board: how this one run is doing, and what to look for."""
    session = attempts.session
    state = session.trainer.state
    progress = [
        Span("Episode ", palette.muted),
        Span(f"{episode_of(state)[0]:,}", palette.text, flags=BOLD),
        Span(f" of {state.settings.episodes:,}  Step ", palette.muted),
        Span(f"{state.now.step:,}", palette.text, flags=BOLD),
    ]
    pace = "▶ " if session.is_busy else "space: another seed  " if session.is_over else "‖ "
    right = [Span(pace, palette.good if session.is_busy else palette.accent), *progress]
    trouble = session.notice and [Span(session.notice.text, palette.bad)]
    told = wrapped(trouble or labelled_text("Watch", attempts.stage.watch, palette), width - 2)
    left = greedy_summary(session.trainer, palette)
    if width_of([*left, *right]) + 3 > width:
        left = left[:2]  # the label and its figure
    return [[gap(1), *line] for line in (spread(left, right, width - 2), *told)]
