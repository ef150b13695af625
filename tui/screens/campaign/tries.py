"""Where there is room beside the board: the tries so far, and the mean curves of the latest two."""

from engine.campaign.challenges import Tune
from engine.campaign.measures import MEASURES
from engine.campaign.stage import Round
from engine.wording import spelt
from tui.panels.stars import star_line
from tui.render.colour import mix
from tui.render.lines import BOLD, Line, Span, gap, muted, spread
from tui.render.palette import Palette
from tui.render.plot import Series, plot
from tui.reports.charts import by_episode
from tui.reports.results import SYMBOLS
from tui.screens.campaign.sitting import Sitting, Try

SHORT_NAMES = {**SYMBOLS, "max_steps": "limit", "agent": "", "policy": ""}


def curve_of(round_: Round) -> str:
    """The kind of learning curve that is nearest to what it is scored on."""
    return next((kind for kind in ("length", "error") if round_.measure is MEASURES[kind]), "return")


def _name(sitting: Sitting, one: Try) -> str:
    if not sitting.round.challenge(Tune):
        return f"try {sitting.tries.index(one) + 1}"
    knobs = ((name.rpartition(".")[2], value) for name, value in one.attempt.knobs.items())
    return " ".join(f"{SHORT_NAMES.get(name, name)} {spelt(value)}".strip() for name, value in knobs)


def try_lines(sitting: Sitting, palette: Palette, width: int, height: int) -> list[Line]:
    lines: list[Line] = []
    for one in sitting.tries[-height:]:
        flags = BOLD * (one is sitting.tries[-1])
        score = [Span(sitting.round.measure.show(one.score.value), flags=flags), gap(1)]
        name = Span(_name(sitting, one), flags=flags)
        lines.append(spread([name], [*score, *star_line(one.score.stars, palette)], width))
    return lines or [[muted("None yet.")]]


def mean_curves(sitting: Sitting, palette: Palette, width: int, height: int) -> list[Line]:
    """This try's with its confidence band, over the one before."""
    round_, kind, series = sitting.round, curve_of(sitting.round), []
    for one in sitting.tries[-2:]:
        result, is_latest = one.trial.result, one is sitting.tries[-1]
        episodes, means, band = by_episode(
            {"return": result.returns, "length": result.lengths}.get(kind, result.evaluations)
        )
        colour = palette.accent if is_latest else mix(palette.frame, palette.muted, 0.6)
        series.append(Series(episodes, means, colour, _name(sitting, one), band if is_latest else None))
    target = None if round_.measure.is_share else round_.stars[-1]  # a share of runs is on another scale
    return plot(series, palette, width, height, best=target, best_name="★★★", title="episode, mean of all runs")
