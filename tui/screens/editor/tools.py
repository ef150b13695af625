"""The cursor and the brush, and what each key and mouse gesture does to the draft."""

from dataclasses import dataclass

from engine.level import editing
from engine.level.editing import Draft
from engine.level.level import NATIVE_TILES, Cell, Kind, Level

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
        self._cursor: Cell = 0, 0
        self._brush = "#"
        self._drag: Stroke | None = None

    @property
    def level(self) -> Level:
        return self.draft.level

    @property
    def brushes(self) -> list[str]:
        """The built-in tiles always have the same keys."""
        return list({**NATIVE_TILES, **self.level.tiles})

    # An undo can take away the cursor's cell or the brush's tile.

    @property
    def cursor(self) -> Cell:
        return self._inside(self._cursor)

    @property
    def brush(self) -> str:
        return self._brush if self._brush in self.level.tiles else "#"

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
        corner, self.corner = self._inside(self.corner or self.cursor), None
        self.draft.change(editing.boxed(self.level, corner, self.cursor, self._symbol(erases)))

    def toggle_pen(self) -> None:
        self.pen, self.corner = None if self.pen else Stroke(), None
        if self.pen:
            self._draw(self.pen)

    def rectangle(self) -> None:
        if self.corner:
            self.dab()
        else:
            self.pen, self.corner = None, self.cursor

    def fill(self) -> None:
        self.draft.change(editing.flooded(self.level, self.cursor, self.brush))

    def blow(self, more: int) -> None:
        self.draft.change(editing.blown(self.level, self.cursor[1], more))

    def put_down_tools(self) -> bool:
        """Whether the pen or a rectangle was in use."""
        used, self.pen, self.corner, self._drag = bool(self.pen or self.corner), None, None, None
        return used

    # The mouse

    def point(self, cell: Cell | None, button: int, pressed: bool) -> None:
        if pressed:
            self.pen = None
        if cell and not self.pen:
            self._cursor = cell
        if button not in (LEFT_BUTTON, RIGHT_BUTTON):
            self._drag = None
        elif pressed and self.corner and cell:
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
        self.draft.change(editing.painted(self.level, cells, self._symbol(stroke.erases)), stroke)

    def _symbol(self, erases: bool) -> str:
        return self.level.symbol_of(Kind.FLOOR) if erases else self.brush
