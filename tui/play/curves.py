"""The learning curve: return, episode length or error, for each learner."""

from collections.abc import Sequence

import numpy as np

from engine.state import Curve, State
from engine.wording import plain
from engine.world import Floats
from tui.colour import mix
from tui.draw.lines import Line, Span, wrapped
from tui.draw.plot import Series, plot, sparkline
from tui.palette import Palette
from tui.play.bars import name_of
from tui.session.lane import Lane

# Under the x axis: with a border that has the title, and without.
AXES = {
    "return": ("episode", "return by episode"),
    "length": ("episode", "moves by episode"),
    "error": ("step", "error by step"),
}
TITLES = {"return": "Return per episode", "length": "Moves per episode", "error": "RMS error by step"}


def most_telling(state: State) -> str:
    """Where every episode earns the same, only its length shows any learning."""
    world = state.world
    if state.settings.predicts:
        return "error"
    level, cells = world.level, "".join(world.level.grid)
    pays = {level.reward_of(tile) for symbol, tile in level.tiles.items() if symbol in cells} - {0}
    return "length" if len(pays) == 1 and level.step == 0 and not world.has_holes else "return"


def kind_shown(lanes: Sequence[Lane], wanted: str) -> str:
    """A planner plays no episodes, so its error is all that there is to plot."""
    return "error" if all(lane.state.settings.plans for lane in lanes) else wanted


def _column(curve: Curve, kind: str) -> Floats:
    return curve.returns if kind == "return" else curve.lengths


def _series(lane: Lane, kind: str, colour: int, label: str = "") -> Series:
    if kind == "error":
        steps, errors = lane.insights.error_curve(lane.run) or (np.zeros(0), np.zeros(0))
        return Series(steps, errors, colour, label)
    curve = lane.state.curve
    return Series(curve.episodes, _column(curve, kind), colour, label)


def curve_lines(
    lanes: Sequence[Lane], kind: str, palette: Palette, width: int, height: int, titled: bool
) -> list[Line]:
    first, alone = lanes[0], len(lanes) == 1
    if kind == "error" and alone and isinstance(reason := first.insights.aim(first.state), str):
        return wrapped([Span(reason, palette.muted)], width)
    series = [
        _series(lane, kind, colour, "" if alone else name_of(lane, lanes))
        for lane, colour in zip(lanes, palette.series, strict=False)
    ]
    for lane, colour in zip(lanes, palette.series, strict=False):
        if (ghost := lane.run.ghost) is not None and kind != "error":
            series.insert(0, Series(ghost.episodes, _column(ghost, kind), mix(palette.frame, colour, 0.15), "before"))
    exact = first.insights.exact(first.state)
    best = {
        "return": exact and exact.best_return,
        "length": first.state.world.shortest_path if exact and not first.state.world.drifts else None,
    }.get(kind)
    name = "exact" if first.state.settings.predicts else "best policy" if kind == "return" else "shortest"
    return plot(
        series,
        palette,
        width,
        height,
        best=best,
        best_name=name,
        title=AXES[kind][titled],
        from_first=kind != "error",
        trim=kind != "error",
        empty="No episode has finished yet",
    )


def spark_line(lanes: Sequence[Lane], kind: str, palette: Palette, width: int) -> Line:
    line, room = [Span(f" {kind} ", palette.muted)], (width - len(kind) - 2) // len(lanes)
    for lane, colour in zip(lanes, palette.series, strict=False):
        series = _series(lane, kind, colour)
        latest = f" {plain(series.y[-1], 3)} ".ljust(7) if len(series.y) else ""
        line += [
            Span(
                sparkline(series.x, series.y, room - len(latest)) or "·" * (room - 1),
                colour if latest else palette.frame,
            ),
            Span(latest, palette.text),
        ]
    return line
