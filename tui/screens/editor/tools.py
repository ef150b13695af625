"""The cursor and the brush, and what each key and mouse gesture does to the draft."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from engine.errors import InputError
from engine.level import editing
from engine.level.editing import Draft
from engine.level.level import Cell, Kind, Level
from engine.level.linking import LINKED_TO, linked
from tui.screens.editor.stock import THIN_WALLS, brushes_of, with_brush

LEFT_BUTTON, RIGHT_BUTTON = 1, 3


@dataclass(eq=False)
class Stroke:
    """One drag, or one stretch with the pen down."""

    erases: bool = False
    last: Cell | None = None


class DrawingTools:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.pen: Stroke | None = None
        self.corner: Cell | None = None  # of a rectangle that is being marked out
        self.linking: Cell | None = None  # the portal or the door whose other end is being chosen
        self._cursor: Cell = 0, 0
        self._brush = "#"
        self._drag: Stroke | None = None

    @property
    def level(self) -> Level:
        return self.draft.level

    @property
    def brushes(self) -> list[str]:
        """The built-in tiles always have the same keys."""
        return [*brushes_of(self.level), *THIN_WALLS]

    # An undo can take away the cursor's cell or the brush's tile.

    @property
    def cursor(self) -> Cell:
        return self._inside(self._cursor)

    @property
    def brush(self) -> str:
        return self._brush if self._brush in self.brushes else "#"

    def _inside(self, cell: Cell) -> Cell:
        return min(max(cell[0], 0), self.level.rows - 1), min(max(cell[1], 0), self.level.columns - 1)

    def choose(self, index: int) -> None:
        if index < len(self.brushes):
            self._brush = self.brushes[index]

    def next_brush(self, direction: int) -> None:
        self.choose((self.brushes.index(self.brush) + direction) % len(self.brushes))

    # Keys

    def move(self, down: int, right: int) -> None:
        self._cursor = self._inside((self.cursor[0] + down, self.cursor[1] + right))
        if self.pen:
            self._draw(self.pen)

    def dab(self, erases: bool = False) -> None:
        """Paints the cursor's cell, or the rectangle if one is being marked out."""
        if self.linking:
            self.link()
            return
        corner, self.corner = self._inside(self.corner or self.cursor), None
        if self.brush in THIN_WALLS:
            spans = (range(min(ends), max(ends) + 1) for ends in zip(corner, self.cursor, strict=True))
            self.draft.change(self._painted([(row, column) for row, column in product(*spans)], erases))
        else:
            self.draft.change(editing.boxed(self._stocked(erases), corner, self.cursor, self._symbol(erases)))
            self._ask_where_it_leads()

    def link(self) -> None:
        """Begins on a portal or a door, and ends on its far end or its key."""
        if self.linking and self._can_link(self.linking):
            self.draft.change(linked(self.level, self.linking, self.cursor))
            self.linking = None
        elif self._can_link(self.cursor):
            self.pen, self.corner, self.linking = None, None, self.cursor
        else:
            self.linking = None
            raise InputError(
                "Put the cursor on a portal or a door first. Then c connects it to its far end or its key."
            )

    def _can_link(self, cell: Cell) -> bool:
        return cell == self._inside(cell) and self.level.tile_at(cell).kind in LINKED_TO

    def _ask_where_it_leads(self) -> None:
        tile = self.level.tile_at(self.cursor)
        if tile.kind is Kind.PORTAL and not tile.to:
            self._drag = None
            self.link()

    def toggle_pen(self) -> None:
        self.pen, self.corner, self.linking = None if self.pen else Stroke(), None, None
        if self.pen:
            self._draw(self.pen)

    def rectangle(self) -> None:
        if self.corner:
            self.dab()
        else:
            self.pen, self.corner, self.linking = None, self.cursor, None

    def fill(self) -> None:
        self.linking = None
        if self.brush in THIN_WALLS:
            self.dab()
        else:
            self.draft.change(editing.flooded(self._stocked(), self.cursor, self.brush))

    def blow(self, more: int) -> None:
        self.draft.change(editing.blown(self.level, self.cursor[1], more))

    def put_down_tools(self) -> bool:
        """Whether the pen, a rectangle or a link was in use."""
        used = bool(self.pen or self.corner or self.linking)
        self.pen = self.corner = self.linking = self._drag = None
        return used

    # The mouse

    def point(self, cell: Cell | None, button: int, pressed: bool) -> None:
        if pressed:
            self.pen = None
        if cell and not self.pen:
            self._cursor = cell
        if button not in (LEFT_BUTTON, RIGHT_BUTTON):
            self._drag = None
        elif pressed and (self.corner or self.linking) and cell:
            self._drag = None
            self.dab(button == RIGHT_BUTTON)
        elif pressed:
            self._drag = Stroke(button == RIGHT_BUTTON)
        if self._drag and cell:
            self._draw(self._drag)
        elif self._drag:
            self._drag.last = None

    def _draw(self, stroke: Stroke) -> None:
        cells, stroke.last = editing.line(self._inside(stroke.last or self.cursor), self.cursor), self.cursor
        self.draft.change(self._painted(cells, stroke.erases), stroke)
        if not stroke.erases and self.brush not in THIN_WALLS:
            self._ask_where_it_leads()

    def _painted(self, cells: Iterable[Cell], erases: bool) -> Level:
        if self.brush in THIN_WALLS:
            return editing.walled(self.level, cells, THIN_WALLS[self.brush], not erases)
        return editing.painted(self._stocked(erases), cells, self._symbol(erases))

    def _stocked(self, erases: bool = False) -> Level:
        return with_brush(self.level, self._symbol(erases))

    def _symbol(self, erases: bool) -> str:
        return self.level.symbol_of(Kind.FLOOR) if erases else self.brush
