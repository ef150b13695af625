"""Sharing out the screen. The board comes first: as room shrinks, borders and side panels go."""

from dataclasses import dataclass, replace
from typing import Literal

from engine.level.level import Level
from tui.render.board.camera import ruler_rows
from tui.render.board.zoom import Detail, Zoom, best_fit
from tui.widgets.screen import FRAMED_FROM

SIDE_PANELS = 30, 64  # least and most columns
LOW_PANELS = 8, 22  # least and most rows
SPACIOUS_ROWS = 30  # for the board and panels together
SMALLEST_BOARD = 24, 4
FOOTNOTE_ROWS = 2
# Header, update, footnote, timeline and status.
FRAMED_ROWS, BARE_ROWS = 1 + 6 + 2 + 1 + 1, 1 + 3 + 2 + 1 + 1


Panels = Literal["side", "below", "none"]
PLACES: tuple[Panels, ...] = ("side", "below", "none")


@dataclass(frozen=True)
class Arrangement:
    framed: bool
    panels: Panels
    panel_size: int  # columns at the side, rows below
    stacked: bool  # two boards, one above the other

    @property
    def update_rows(self) -> int:
        return 6 if self.framed else 3


def arrange(level: Level, boards: int, width: int, height: int) -> Arrangement:
    framed = width >= FRAMED_FROM[0] and height >= FRAMED_FROM[1]
    height -= FRAMED_ROWS if framed else BARE_ROWS
    plans = (Arrangement(framed, panels, 0, stacked) for stacked in (False, True)[:boards] for panels in PLACES)
    options = dict(option for plan in plans if (option := _try(plan, level, boards, width, height)))
    return max(options, key=lambda plan: _merit(plan, options[plan], boards, height >= SPACIOUS_ROWS))


def _try(plan: Arrangement, level: Level, boards: int, width: int, height: int) -> tuple[Arrangement, Zoom] | None:
    """Fit the boards beside the smallest panels, then give the panels what the boards leave."""
    across, down = (1, boards) if plan.stacked else (boards, 1)
    # A border, and a caption under each board unless the footnote can carry it.
    extra_columns, extra_rows = 2 * plan.framed, 2 * plan.framed + (plan.framed or boards > 1) + ruler_rows(level)
    least_rows = max(LOW_PANELS[0], len(level.actions) + 2 + 2 * plan.framed)  # for the inspector
    room_across = (width - SIDE_PANELS[0] * (plan.panels == "side")) // across - extra_columns
    room_down = (height - least_rows * (plan.panels == "below")) // down - extra_rows
    if plan.panels != "none" and (room_across < SMALLEST_BOARD[0] or room_down < SMALLEST_BOARD[1]):
        return None
    zoom = best_fit(level, room_across, room_down)
    used_across, used_down = zoom.size_of(level.rows, level.columns)
    if plan.panels == "side":
        size = max(SIDE_PANELS[0], min(width - across * (used_across + extra_columns + 2), SIDE_PANELS[1], width // 3))
    else:
        size = max(least_rows, min(height - down * (used_down + extra_rows), LOW_PANELS[1]))
    return replace(plan, panel_size=size), zoom


def _merit(plan: Arrangement, zoom: Zoom, boards: int, spacious: bool) -> tuple[int, ...]:
    """Panels give way to arrows; short of room, to Q-values too; and on a small screen, to any more detail."""
    detail = min(zoom.detail, Detail.ARROW if plan.framed or boards > 1 else Detail.STACK)
    return (
        zoom.detail >= Detail.STACK and boards == 1 and not spacious,
        detail,
        plan.panels != "none",
        zoom.detail,
        -zoom.block,
        zoom.width * zoom.height,
    )
