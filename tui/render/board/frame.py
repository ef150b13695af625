"""The frame round a board, with words let into its top and its foot."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.render.board.viewport import Viewport
from tui.render.lines import Line, Span, clipped, gap, width_of
from tui.render.surface import Surface

# What stands at the left and at the right, in several forms from the longest to the shortest.
Edge = Sequence[tuple[Line, Line]]


class Frame(NamedTuple):
    colour: int
    top: Edge
    foot: Edge  # empty where there is no row to spare for one

    def round(self, inside: Surface, view: Viewport, rows: int, columns: int) -> list[Line]:
        """An arrowhead on a side shows that the level, of so many rows and columns, goes on beyond it."""
        surface = Surface.blank(inside.width + 2, inside.height)
        surface.paste(1, 0, inside.cells)
        surface.cells[:, [0, -1], :2] = ord("│"), self.colour
        middle, right = inside.height // 2, inside.width + 1
        beyond = (0, middle, "◄", view.left), (right, middle, "►", columns - view.left - view.columns)
        for x, y, head, cells in (
            *beyond,
            (right, 0, "▲", view.top),
            (right, inside.height - 1, "▼", rows - view.top - view.rows),
        ):
            surface.write(x, y, head if cells else "", self.colour)
        foot = [self._edge(self.foot, "╰╯", surface.width)] if self.foot else []
        return [self._edge(self.top, "╭╮", surface.width), *surface.lines(), *foot]

    def _edge(self, forms: Edge, corners: str, width: int) -> Line:
        padded = ([[gap(1), *part, gap(1)] if part else [] for part in form] for form in forms)
        fitting = (form for form in padded if width_of([*form[0], *form[1]]) + 3 <= width)
        left, right = next(fitting, [[gap(1), *clipped(forms[-1][0], width - 4), gap(1)], []])
        rule = "─" * (width - 2 - width_of([*left, *right]))
        return [Span(corners[0], self.colour), *left, Span(rule, self.colour), *right, Span(corners[1], self.colour)]
