"""Line plots in braille dots, and their one-line form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.wording import fitted, plain
from tui.render.colour import mix
from tui.render.lines import Line, Span, centred, flowed, muted
from tui.render.palette import Palette
from tui.render.surface import CHARACTER, INK, PAPER, Surface

BRAILLE = 0x2800
DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
RISING = "▁▂▃▄▅▆▇█"
WALLS_CHANGE = "▼"
LABEL_WIDTH = 5
# The first episodes can be a hundred times worse than the rest. This share of a curve may run off the plot.
OUTLYING = 0.08


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats | Ints
    y: Floats
    colour: int
    label: str = ""
    band: Floats | None = None  # half its height


def plot(
    series: Sequence[Series],
    palette: Palette,
    width: int,
    height: int,
    *,
    best: float | None = None,
    best_name: str = "best",
    marker: float | None = None,
    changes: Sequence[float] = (),
    ticks: Sequence[str] = (),
    title: str = "",
    from_first: bool = False,
    from_zero: bool = False,
    trim: bool = True,
    empty: str = "",
) -> list[Line]:
    """Later series are drawn over earlier ones. `marker` is an x to point at, and `changes` those where walls changed.

    `ticks` name evenly spaced ones.
    """
    series = [one for one in series if np.isfinite(one.y).any()]
    legend = [[Span("━ ", one.colour), muted(one.label)] for one in series if one.label]
    legends = flowed(legend, width)[:3] if height >= 6 else []
    columns, rows = width - LABEL_WIDTH - 1, height - 1 - len(legends)
    if not series or columns < 4 or rows < 2:
        return [*[[]] * ((height - 1) // 2), centred([muted(empty)], width)]
    best = best if best is not None and np.isfinite(best) else None
    x_range = min(1 if from_first else float(one.x[0]) for one in series), max(float(one.x[-1]) for one in series)
    curves = [resampled(one.x, one.y, x_range, 2 * columns) for one in series]
    low, high = _y_range(curves if trim else [one.y for one in series], 0.0 if from_zero else best, trim)
    low = 0.0 if from_zero else low
    if title and max(len(one.x) for one in series) > 2 * columns and len(title) + 24 < columns:
        title += ", averaged"

    surface = Surface.blank(width, rows + 1)
    _draw_axes(surface, palette, (low, high), ticks or [f"{x_range[0]:,.0f}", title, f"{x_range[1]:,.0f}"])
    for row, arrow, beyond in ((0, "↑", np.array(curves) > high), (rows - 1, "↓", np.array(curves) < low)):
        if beyond.any():
            surface.write(LABEL_WIDTH, row, arrow, palette.muted)  # a curve runs off the plot here
    field = Surface(surface.area(LABEL_WIDTH + 1, 0, columns, rows))

    def depth(values: Floats | float) -> Floats:
        """In dots from the top."""
        return np.asarray(np.rint(np.clip((high - values) / (high - low), 0, 1) * (4 * rows - 1)))

    def columns_of(xs: Sequence[float]) -> list[int]:
        first, last = x_range
        return [round((x - first) / (last - first) * (columns - 1)) for x in xs if first <= x <= last > first]

    for xs, colour in ((changes, palette.updated), (() if marker is None else (marker,), palette.agent)):
        for column in columns_of(xs):
            field.area(column, 0, 1, rows)[..., :PAPER] = ord("┊"), colour
    if best is not None:
        field.write(0, int(depth(best)) // 4, chr(BRAILLE + DOT_BITS[int(depth(best)) % 4, 0]) * columns, palette.good)
    for one in series:
        if one.band is not None:
            top, bottom = (depth(resampled(one.x, one.y + sign * one.band, x_range, columns)) for sign in (1, -1))
            _shade(field, top, bottom, mix(palette.background, one.colour, 0.22))
    for one, curve in zip(series, curves, strict=True):
        _trace(field, depth(curve), one.colour)
    if best is not None:
        _label(field, int(depth(best)) // 4, f"{best_name} {plain(best, 3)}", palette.good)
    for column in columns_of(changes):
        field.write(column, 0, WALLS_CHANGE, palette.updated)
    return [*legends, *surface.lines()]


def sparkline(x: Floats | Ints, y: Floats, width: int) -> str:
    if width < 1 or not np.isfinite(y).any():
        return ""
    curve = np.nan_to_num(resampled(x, y, (float(x[0]), float(x[-1])), min(width, len(y))))
    low, high = _y_range([curve], None, trim=True)
    return "".join(RISING[round(share * 7)] for share in np.clip((curve - low) / (high - low), 0, 1).tolist())


def resampled(x: Floats | Ints, y: Floats, x_range: tuple[float, float], count: int) -> Floats:
    """The mean of the points in each of `count` columns, joined across empty ones. NaN beyond the data."""
    finite = np.isfinite(y)
    if not finite.any():
        return np.full(count, np.nan)
    columns = np.rint((x[finite] - x_range[0]) / (x_range[1] - x_range[0] or 1) * (count - 1)).astype(int)
    points = np.bincount(columns, minlength=count)
    filled = np.flatnonzero(points)
    means = np.bincount(columns, y[finite], count)[filled] / points[filled]
    return np.asarray(np.interp(np.arange(count), filled, means, left=np.nan, right=np.nan))


def held(x: Floats | Ints, y: Floats, width: int) -> tuple[Floats, Floats]:
    """A value that stays put between its points, as one point for each dot across a plot of this width."""
    places = np.linspace(x[0], x[-1], 2 * max(width - LABEL_WIDTH - 1, 1)) if len(x) else np.zeros(0)
    return places, y[np.searchsorted(x, places, side="right") - 1]


def _y_range(curves: Sequence[Floats], best: float | None, trim: bool) -> tuple[float, float]:
    known = [np.sort(curve[np.isfinite(curve)]) for curve in curves]
    marks = [] if best is None else [best]
    low, high = min(*(one[0] for one in known), *marks, np.inf), max(*(one[-1] for one in known), *marks, -np.inf)
    if trim:
        spare = [(one, int(len(one) * OUTLYING)) for one in known]
        inner_low = min(*(one[count] for one, count in spare), *marks, np.inf)
        inner_high = max(*(one[-1 - count] for one, count in spare), *marks, -np.inf)
        if reach := (inner_high - inner_low) / 2:
            low, high = max(low, inner_low - reach), min(high, inner_high + reach)
    margin = 0 if high - low > 1e-9 * abs(high) else abs(high) or 1
    return float(low - margin), float(high + margin)


def _draw_axes(surface: Surface, palette: Palette, y_range: tuple[float, float], ticks: Sequence[str]) -> None:
    rows, (low, high) = surface.height - 1, y_range
    surface.area(LABEL_WIDTH, 0, 1, rows)[..., :PAPER] = ord("│"), palette.frame
    labels = {0: high, rows - 1: low}
    if rows >= 7:
        middle = round((low + high) / 2, -math.floor(math.log10((high - low) / 3)))
        labels.setdefault(round((high - middle) / (high - low) * (4 * rows - 1)) // 4, middle)
    for row, value in labels.items():
        text = plain(value, 3) if len(plain(value, 3)) <= LABEL_WIDTH else fitted(value, LABEL_WIDTH)
        surface.write(0, row, text.rjust(LABEL_WIDTH), palette.muted)
        surface.write(LABEL_WIDTH, row, "┤", palette.frame)
    room, free = surface.width - LABEL_WIDTH - 1, 0
    for index, tick in enumerate(ticks):
        x = round(index / max(len(ticks) - 1, 1) * (room - len(tick)))
        if x >= free and (index == len(ticks) - 1 or x + len(tick) < room - len(ticks[-1])):
            surface.write(LABEL_WIDTH + 1 + x, rows, tick, palette.muted)
            free = x + len(tick) + 1


def _label(field: Surface, row: int, text: str, colour: int) -> None:
    """Where along the row it hides the least of the curves."""
    drawn = (field.cells[row, :, CHARACTER] >= BRAILLE) & (field.cells[row, :, INK] != colour)
    if len(text) + 2 <= len(drawn):
        hidden = np.convolve(drawn, np.ones(len(text) + 2), "valid")
        field.write(int(hidden.argmin()), row, f" {text} ", colour)


def _shade(field: Surface, top: Floats, bottom: Floats, colour: int) -> None:
    rows = np.arange(field.height)[:, None]
    field.cells[(rows >= top // 4) & (rows <= bottom // 4), PAPER] = colour


def _trace(field: Surface, depths: Floats, colour: int) -> None:
    halfway = np.concatenate([[np.nan], (depths[1:] + depths[:-1]) / 2, [np.nan]])
    top = np.fmin(depths, np.ceil(np.fmin(halfway[1:], halfway[:-1])))
    bottom = np.fmax(depths, np.floor(np.fmax(halfway[1:], halfway[:-1])))
    dots = np.arange(4 * field.height)[:, None]
    lit = ((dots >= top) & (dots <= bottom)).reshape(field.height, 4, field.width, 2)
    bits = (lit * DOT_BITS[:, None, :]).sum(axis=(1, 3))
    field.cells[bits > 0, CHARACTER] = BRAILLE + bits[bits > 0]
    field.cells[bits > 0, INK] = colour
