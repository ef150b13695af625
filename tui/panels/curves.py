"""The learning curve: return, episode length or error, for each learner."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.run.state import Curve, LearnerState
from engine.wording import plain
from tui.panels.bars import name_of
from tui.render.colour import mix
from tui.render.lines import Line, Span, muted, paragraph
from tui.render.palette import Palette
from tui.render.plot import Series, plot, sparkline
from tui.reports.charts import SMOOTHING_SHARE, smoothed
from tui.session.trainer import Trainer

# Under the x axis: with a border that has the title, and without.
AXES = {
    "return": ("episode", "return by episode"),
    "length": ("episode", "moves by episode"),
    "error": ("step", "error by step"),
}


def _column(curve: Curve, kind: str) -> Floats:
    return curve.returns if kind == "return" else curve.lengths


def _series(trainer: Trainer, kind: str, colour: int, label: str = "") -> Series:
    if kind == "error":
        steps, errors = trainer.analysis.error_curve(trainer.run) or (np.zeros(0), np.zeros(0))
        return Series(steps, errors, colour, label)
    curve = trainer.state.curve
    return Series(curve.episodes, _column(curve, kind), colour, label)


def curve_lines(
    trainers: Sequence[Trainer], kind: str, palette: Palette, width: int, height: int, titled: bool
) -> list[Line]:
    first, alone = trainers[0], len(trainers) == 1
    if kind == "error" and alone and isinstance(reason := first.analysis.target_policy(first.state), str):
        return paragraph(reason, width, palette.muted)
    series = [
        _series(trainer, kind, colour, "" if alone else name_of(trainer, trainers))
        for trainer, colour in zip(trainers, palette.series, strict=False)
    ]
    if kind != "error":
        raw, series = series, [replace(one, y=smoothed(one.y, len(one.y) // SMOOTHING_SHARE)) for one in series]
        if alone and len(raw[0].y) >= 2 * SMOOTHING_SHARE:
            series.insert(0, replace(raw[0], colour=mix(palette.frame, raw[0].colour, 0.1)))
    for trainer, colour in zip(trainers, palette.series, strict=False):
        if (ghost := trainer.run.ghost) is not None and kind != "error":
            before = smoothed(_column(ghost, kind), len(ghost.episodes) // SMOOTHING_SHARE)
            series.insert(
                len(series) - len(trainers), Series(ghost.episodes, before, mix(palette.muted, colour, 0.15), "before")
            )
    exact = first.analysis.exact(first.state)
    best = exact.best_return if exact and kind == "return" else None
    if exact and kind == "length" and not first.state.world.drifts:
        best = first.state.world.shortest_path
    name = "exact" if first.state.settings.predicts else "best policy" if kind == "return" else "shortest"
    return plot(
        series,
        palette,
        width,
        height,
        best=best,
        best_name=name,
        changes=_wall_changes(first.state, by_episode=kind != "error"),
        title=AXES[kind][titled].replace("step", "sweep" if first.state.settings.plans else "step"),
        from_first=kind != "error",
        trim=kind != "error",
        from_zero=kind == "error",
        empty="No episode has finished yet",
    )


def _wall_changes(state: LearnerState, by_episode: bool) -> Sequence[float]:
    """As moves, or as the first episodes that began after so many."""
    moves, curve = () if state.settings.plans else state.world.level.wall_changes, state.curve
    if not by_episode:
        return moves
    ends = np.cumsum(curve.lengths * np.diff(curve.episodes, prepend=0))
    return [curve.episodes[at] + 1 for at in ends.searchsorted(moves) if at < len(ends)]


def spark_line(trainers: Sequence[Trainer], kind: str, palette: Palette, width: int) -> Line:
    line, room = [muted(f" {kind} ")], (width - len(kind) - 2) // len(trainers)
    for trainer, colour in zip(trainers, palette.series, strict=False):
        series = _series(trainer, kind, colour)
        latest = f" {plain(series.y[-1], 3)} ".ljust(7) if len(series.y) else ""
        spark = sparkline(series.x, series.y, room - len(latest)) or "·" * (room - 1)
        line += [Span(spark, colour if latest else palette.frame), Span(latest)]
    return line
