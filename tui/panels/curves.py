"""The learning curve: return, episode length, error or another, for each learner."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.analysis.curves import BY_EPISODE, Points, choice_in, kept_curve
from engine.arrays import Floats
from engine.run.state import Curve
from engine.wording import plain
from tui.panels.bars import name_of
from tui.render.colour import mix
from tui.render.lines import Line, Span, muted, paragraph
from tui.render.palette import Palette
from tui.render.plot import Series, plot, sparkline
from tui.reports.charts import SMOOTHING_SHARE, in_its_unit, smoothed, wall_changes
from tui.session.trainer import Trainer

# Under the x axis: with a border that has the title, and without.
AXES = {
    "return": ("episode", "return by episode"),
    "length": ("episode", "moves by episode"),
    "error": ("step", "error by step"),
    "cumulative-reward": ("move", "reward so far"),
    "episodes": ("move", "episodes so far"),
}
NO_POINTS = Points(np.zeros(0), np.zeros(0))


def _column(curve: Curve, kind: str) -> Floats:
    return curve.returns if kind == "return" else curve.lengths


def _series(trainer: Trainer, kind: str, colour: int, label: str = "") -> Series:
    if kind == "error":
        points = Points(*trainer.analysis.error_curve(trainer.run) or NO_POINTS)
    elif trainer.state.settings.plans:
        points = NO_POINTS
    elif choice := choice_in(kind):
        points = in_its_unit(kind, trainer.analysis.choice_curve(trainer.run, choice) or NO_POINTS)
    else:
        points = kept_curve(trainer.state, kind)
    return Series(points.x, points.y, colour, label)


def curve_lines(
    trainers: Sequence[Trainer], kind: str, palette: Palette, width: int, height: int, titled: bool
) -> list[Line]:
    first, alone, choice = trainers[0], len(trainers) == 1, choice_in(kind)
    by_episode, curve = kind in BY_EPISODE or choice is not None, first.state.curve
    if kind == "error" and alone and isinstance(reason := first.analysis.target_policy(first.state), str):
        return paragraph(reason, width, palette.muted)
    series = [
        _series(trainer, kind, colour, "" if alone else name_of(trainer, trainers))
        for trainer, colour in zip(trainers, palette.series, strict=False)
    ]
    if by_episode:
        raw, series = series, [replace(one, y=smoothed(one.y, len(one.y) // SMOOTHING_SHARE)) for one in series]
        if alone and len(raw[0].y) >= 2 * SMOOTHING_SHARE:
            series.insert(0, replace(raw[0], colour=mix(palette.frame, raw[0].colour, 0.1)))
    for trainer, colour in zip(trainers, palette.series, strict=False):
        if (ghost := trainer.run.ghost) is not None and kind in BY_EPISODE:
            before = smoothed(_column(ghost, kind), len(ghost.episodes) // SMOOTHING_SHARE)
            series.insert(
                len(series) - len(trainers), Series(ghost.episodes, before, mix(palette.muted, colour, 0.15), "before")
            )
    exact = first.analysis.exact(first.state)
    best = exact.best_return if exact and kind == "return" else None
    if exact and kind == "length" and not first.state.world.drifts:
        best = first.state.world.shortest_path
    name = "exact" if first.state.settings.predicts else "best policy" if kind == "return" else "shortest"
    if kind == "error" and alone and first.state.basis and (nearest := first.analysis.nearest(first.state)) is not None:
        reference = first.analysis.reference(first.state)
        best, name = reference.rms(nearest, reference.q) if reference else None, "least possible"
    changes = wall_changes(first.state.world, *((curve.episodes, curve.lengths) if by_episode else ()))
    axis = ("episode", f"% {choice}") if choice else AXES[kind]
    return plot(
        series,
        palette,
        width,
        height,
        best=best,
        best_name=name,
        changes=() if first.state.settings.plans else changes,
        title=axis[titled].replace("step", "sweep" if first.state.settings.plans else "step"),
        from_first=by_episode,
        trim=kind in BY_EPISODE,
        from_zero=kind == "error" or choice is not None,
        empty="No finished episode has been there" if choice else "No episode has finished yet",
    )


def spark_line(trainers: Sequence[Trainer], kind: str, palette: Palette, width: int) -> Line:
    name = f"% {choice}" if (choice := choice_in(kind)) else kind.removeprefix("cumulative-")
    line, room = [muted(f" {name} ")], (width - len(name) - 2) // len(trainers)
    for trainer, colour in zip(trainers, palette.series, strict=False):
        series = _series(trainer, kind, colour)
        latest = f" {plain(series.y[-1], 3)} ".ljust(7) if len(series.y) else ""
        spark = sparkline(series.x, series.y, room - len(latest)) or "·" * (room - 1)
        line += [Span(spark, colour if latest else palette.frame), Span(latest)]
    return line
