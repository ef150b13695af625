"""Sharing out the screen. The board comes first, and the panels take all that it leaves."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from engine.level.level import Level
from tui.panels.layers import strip_heights
from tui.render.board.camera import ruler_rows
from tui.render.board.zoom import Zoom, best_fit

LEAST_SIDE_PANELS, LEAST_LOW_PANELS = 28, 8  # columns, rows
BORDERED_FROM = 22  # rows of side panels
SMALLEST_BOARD = 34, 4
# Under the boards: messages and the equation, and then the timeline and the status line.
BRIEF_TEXT, FULL_TEXT, BARS = 4, 7, 2
# Panels never make a tile shorter than the first of these, nor the full text than the second.
GOOD_TILE, LARGE_TILE = 4, 6
# The equation of a presentation, and the screen on which its numbers are drawn large.
SMALL_POSTER, LARGE_POSTER, LARGE_POSTER_FROM = 3, 6, (140, 36)

Panels = Literal["side", "below", "none"]
PLACES: tuple[Panels, ...] = ("side", "below", "none")


@dataclass(frozen=True)
class Arrangement:
    zoom: Zoom
    stacked: bool  # two boards, one above the other
    has_feet: bool  # whether each board's frame is closed below
    text_rows: int
    panels: Panels = "none"
    panel_size: int = 0  # columns at the side, rows below
    has_borders: bool = False  # round the panels
    strip_rows: int = 0  # for the layers along the greedy route


def arrange(level: Level, boards: int, width: int, height: int, is_presenting: bool = False) -> Arrangement:
    places, texts, rows = PLACES, [FULL_TEXT, BRIEF_TEXT], height - BARS
    if is_presenting:
        is_large = width >= LARGE_POSTER_FROM[0] and height >= LARGE_POSTER_FROM[1]
        places, texts, rows = ("none",), [LARGE_POSTER if is_large else SMALL_POSTER], height
    strips = [0] if is_presenting else [*strip_heights(level), 0]
    choices = product(strips, (False, True)[:boards], (True, False), texts, places)
    plans = ((_try(level, boards, width, rows, *choice), choice[0]) for choice in choices)
    return max((replace(plan, strip_rows=strip) for plan, strip in plans if plan), key=_merit)


def _try(
    level: Level,
    boards: int,
    width: int,
    height: int,
    strip_rows: int,
    stacked: bool,
    has_feet: bool,
    text_rows: int,
    panels: Panels,
) -> Arrangement | None:
    across, down = (1, boards) if stacked else (boards, 1)
    height, extra_rows = height - text_rows - strip_rows, 1 + has_feet + ruler_rows(level)
    least_rows = max(LEAST_LOW_PANELS, len(level.actions) + 3)  # for the inspector
    least_columns = LEAST_SIDE_PANELS + 2 * (height >= BORDERED_FROM)
    room_across = (width - least_columns * (panels == "side")) // across - 2
    room_down = (height - least_rows * (panels == "below")) // down - extra_rows
    if panels != "none" and (room_across < SMALLEST_BOARD[0] or room_down < SMALLEST_BOARD[1]):
        return None
    zoom = best_fit(level, room_across, room_down)
    used_across, used_down = zoom.size_of(level.rows, level.columns)
    if panels == "side":
        size = max(least_columns, width - across * max(used_across + 5, SMALLEST_BOARD[0], width // 2 // across))
        return Arrangement(zoom, stacked, has_feet, text_rows, panels, size, height >= BORDERED_FROM)
    size = max(least_rows, height - down * (used_down + extra_rows))
    return Arrangement(zoom, stacked, has_feet, text_rows, panels, size, size >= len(level.actions) + 5)


def _merit(plan: Arrangement) -> tuple[float, ...]:
    across, down = plan.zoom.pixels_a_cell
    return (
        min(down, 2 * GOOD_TILE),
        min(across, 5),
        plan.panels != "none",
        plan.strip_rows > 0,
        min(down, 2 * LARGE_TILE),
        plan.strip_rows,
        plan.has_feet,
        plan.text_rows,
        across * down,
    )
