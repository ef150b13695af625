"""Curves as a vector picture."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.wording import plain
from tui.export.axes import AS_IT_COMES, Axis, Framing
from tui.export.svg import HEADER, MARGIN, centred, document, minus, stroke, tag, text, through, width_of
from tui.render.colour import css
from tui.render.palette import LIGHT

WIDTH, PLOT_HEIGHT, LEFT, RIGHT, FOOT = 1120, 440, 120, 1120 - 44, 76
LABEL_SIZE, KEY_HEIGHT = 17, 28
MOST_POINTS, FEW_POINTS = 500, 20
DASHES = ("none", "10 7", "1 7")
# The first episodes are often so bad that they would flatten the rest.
EARLY_SHARE, DWARFING = 0.05, 2


@dataclass(frozen=True, eq=False)
class SvgSeries:
    label: str
    x: NDArray[Any]
    y: Floats
    band: Floats | None = None  # half the width of the 95% interval
    raw: Floats | None = None  # what `y` is a smoothing of, drawn faintly behind it


def curves_svg(
    series: Sequence[SvgSeries],
    title: str,
    x_label: str,
    y_label: str,
    best: float | None = None,
    ticks: Sequence[str] = (),
    framing: Framing = AS_IT_COMES,
    changes: Sequence[float] = (),
) -> str:
    """`best` is drawn as a level line. With `ticks`, x is not an episode but a place among those names.

    `changes` are the places along x where timed walls change.
    """
    series = [_thinned(_within(one, framing.x_range)) for one in series]
    best = best if best is not None and math.isfinite(best) else None
    key, top = _key(series)
    low, high, note = _span(series, best, 0 if ticks else EARLY_SHARE)
    xs = np.concatenate([[], *(one.x for one in series)])
    across = Axis.around(xs.min(), xs.max(), LEFT, RIGHT) if len(xs) else Axis(0, 1, LEFT, RIGHT)
    up = Axis.around(low, high, top + PLOT_HEIGHT, top, spare=0.07)
    across = Axis(*framing.x_range, LEFT, RIGHT) if framing.x_range else across
    up, note = (Axis(*framing.y_range, up.start, up.end), "") if framing.y_range else (up, note)
    window = tag("rect", x=LEFT - 8, y=top, width=RIGHT - LEFT + 16, height=PLOT_HEIGHT)
    lines = [part for draw in (_backing, _line) for at, one in enumerate(series) for part in draw(one, at, across, up)]
    marks = _named(ticks, across) if ticks else across.ticks(finest=1)
    parts = [
        *key,
        *_frame(marks, up, x_label, y_label),
        *_change_lines(changes, across, up),
        tag("clipPath", window, id="plot"),
        tag("g", "\n".join(lines), clip_path="url(#plot)"),
        *_best_line(best, up),
        text(RIGHT, up.start + 54, note, 13, LIGHT.muted, text_anchor="end"),
    ]
    return document(WIDTH, up.start + FOOT, framing.title or title, parts)


def _arrays(series: SvgSeries) -> dict[str, NDArray[Any]]:
    return {name: array for name, array in vars(series).items() if isinstance(array, np.ndarray)}


def _within(series: SvgSeries, x_range: tuple[float, float] | None) -> SvgSeries:
    if x_range is None:
        return series
    is_shown = (series.x >= x_range[0]) & (series.x <= x_range[1])
    return SvgSeries(series.label, **{name: array[is_shown] for name, array in _arrays(series).items()})


def _thinned(series: SvgSeries) -> SvgSeries:
    """Means over neighbouring points, when there are more than can be seen."""
    if len(series.x) <= MOST_POINTS:
        return series
    firsts = np.arange(0, len(series.x), math.ceil(len(series.x) / MOST_POINTS))
    counts = np.diff(firsts, append=len(series.x))
    arrays = _arrays(series)
    return SvgSeries(series.label, **{name: np.add.reduceat(array, firsts) / counts for name, array in arrays.items()})


def _span(series: Sequence[SvgSeries], best: float | None, early_share: float) -> tuple[float, float, str]:
    """The values to show, and a note if that leaves any out."""

    def extremes(skipped: float) -> tuple[float, float]:
        edges = [edge[int(skipped * len(edge)) :] for one in series for edge in _edges(one)]
        values = np.concatenate([[np.nan if best is None else best], *edges])
        values = values[np.isfinite(values)]
        return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)

    (lowest, high), (low, _) = extremes(0), extremes(early_share)
    if low < high and high - lowest > DWARFING * (high - low):
        return low, high, "The first episodes fall below the scale."
    return lowest, high, ""


def _edges(series: SvgSeries) -> tuple[Floats, Floats]:
    band = 0.0 if series.band is None else np.nan_to_num(series.band)
    return series.y - band, series.y + band


def _colour(index: int) -> int:
    return LIGHT.series[index % len(LIGHT.series)]


def _styled(data: str, index: int) -> str:
    return stroke(data, _colour(index), 2.5, stroke_dasharray=DASHES[index // len(LIGHT.series) % len(DASHES)])


def _points(x: Floats, y: Floats, across: Axis, up: Axis) -> list[tuple[float, float]]:
    shown = np.isfinite(y)
    heights = np.clip(up.place(y[shown]), -1e5, 1e5)
    return list(zip(np.asarray(across.place(x[shown])).tolist(), heights.tolist(), strict=True))


def _backing(series: SvgSeries, index: int, across: Axis, up: Axis) -> Iterator[str]:
    below, above = (_points(series.x, edge, across, up) for edge in _edges(series))
    if series.band is not None and below:
        yield tag("path", d=through(below + above[::-1]) + "z", fill=css(_colour(index)), fill_opacity=0.2)
    if series.raw is not None and (raw := _points(series.x, series.raw, across, up)):
        yield stroke(through(raw), _colour(index), 1, stroke_opacity=0.2)


def _line(series: SvgSeries, index: int, across: Axis, up: Axis) -> Iterator[str]:
    if points := _points(series.x, series.y, across, up):
        yield _styled(through(points), index)
    if len(points) <= FEW_POINTS:
        yield from (tag("circle", cx=x, cy=y, r=4.5, fill=css(_colour(index))) for x, y in points)


def _key(series: Sequence[SvgSeries]) -> tuple[list[str], float]:
    """The legend, in as many rows as it needs, and where the plot can begin below it."""
    parts, x, y = [], float(MARGIN), HEADER + 4.0
    for index, one in enumerate(series):
        width = 60 + width_of(one.label, LABEL_SIZE)
        if x > MARGIN and x + width > WIDTH:
            x, y = MARGIN, y + KEY_HEIGHT
        parts += [_styled(through([(x, y), (x + 28, y)]), index), text(x + 38, y, one.label, LABEL_SIZE)]
        x += width
    return parts, y + KEY_HEIGHT


def _named(ticks: Sequence[str], across: Axis) -> list[tuple[float, str]]:
    """As many of the names as fit side by side."""
    every = math.ceil(len(ticks) * max(width_of(f"{name} ", 15) for name in ticks) / (RIGHT - LEFT))
    return [(float(across.place(at)), ticks[at]) for at in range(0, len(ticks), every)]


def _frame(marks: Sequence[tuple[float, str]], up: Axis, x_label: str, y_label: str) -> Iterator[str]:
    for y, label in up.ticks():
        yield stroke(through([(LEFT, y), (RIGHT, y)]), LIGHT.bar, 1)
        yield text(LEFT - 12, y, minus(label), 15, LIGHT.muted, text_anchor="end")
    for x, label in marks:
        yield stroke(through([(x, up.start), (x, up.start + 6)]), LIGHT.muted, 1)
        yield centred(x, up.start + 22, label, 15, LIGHT.muted)
    yield stroke(through([(LEFT, up.start), (RIGHT, up.start)]), LIGHT.muted, 1)
    yield centred((LEFT + RIGHT) / 2, up.start + 52, x_label, LABEL_SIZE)
    yield centred(-(up.start + up.end) / 2, MARGIN + 8, y_label, LABEL_SIZE, transform="rotate(-90)")


def _change_lines(changes: Sequence[float], across: Axis, up: Axis) -> Iterator[str]:
    for x in (float(across.place(change)) for change in changes if across.low <= change <= across.high):
        yield stroke(through([(x, up.start), (x, up.end)]), LIGHT.muted, 1.5, stroke_dasharray="3 5")
        yield text(x + 8, up.end + 12, "the walls change", 15, LIGHT.muted)


def _best_line(best: float | None, up: Axis) -> Iterator[str]:
    if best is not None and up.low <= best <= up.high:
        y = float(up.place(best))
        yield stroke(through([(LEFT, y), (RIGHT, y)]), LIGHT.text, 1.5, stroke_dasharray="6 6")
        yield text(LEFT + 4, y - 14, f"exact best {minus(plain(best))}", 15)
