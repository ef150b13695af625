"""The palette of tiles: a list where there is room, and otherwise one line. A click picks a brush."""

from collections.abc import Callable

from textual import events

from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.wording import plain, signed
from tui.render.board.terrain import EMBLEMS, ICE, colours_of
from tui.render.colour import ink_on
from tui.render.lines import BOLD, REVERSE, Line, Span, gap, padded, spread, width_of
from tui.render.palette import Palette
from tui.screens.editor.tools import DrawingTools
from tui.widgets.canvas import Canvas

NUMBERED = 9
MOST_LISTED = 14


def swatch(level: Level, symbol: str, palette: Palette) -> Span:
    """Much as the tile looks on the board."""
    kind = level.tiles[symbol].kind
    ink, paper = colours_of(kind, palette)
    if symbol in NATIVE_TILES and kind in (Kind.WALL, Kind.CLIFF):
        return Span(EMBLEMS[kind] * 3, ink, paper)
    glyph = EMBLEMS.get(kind, symbol) if symbol in NATIVE_TILES else symbol
    return Span(f" {glyph} ", ink if kind in (Kind.GOAL, Kind.HOLE) else ink_on(paper), paper, BOLD)


def facts(tile: Tile, reward: float) -> str:
    if tile.kind is Kind.WALL:
        return ""
    slip = "" if tile.slip is None else f"{ICE}{plain(tile.slip, 3)} "
    return slip + signed(reward) + (f"±{plain(tile.reward_sd, 3)}" if tile.reward_sd else "")


class Brushes(Canvas):
    def __init__(
        self,
        tools: DrawingTools,
        reward_of: Callable[[Tile], float],
        wake: Callable[[], None],
        *,
        listed: bool,
        id: str,
    ) -> None:
        super().__init__(self._list if listed else self._row, id=id)
        self._tools, self._reward_of, self._wake = tools, reward_of, wake
        self._places: list[tuple[int, int, int]] = []  # the row and the first column of each brush, and its index

    def _brush(self, index: int, palette: Palette, named: bool = True) -> Line:
        level, symbol = self._tools.level, self._tools.brushes[index]
        key = Span(f"{index + 1}" if index < NUMBERED else " ", palette.accent, flags=BOLD)
        name = f" {level.tiles[symbol].kind} "
        if symbol == self._tools.brush:
            label = Span(name, palette.accent, ink_on(palette.accent), BOLD | REVERSE)
        else:
            label = Span(name.rstrip() * named, palette.text)
        return [gap(1), key, swatch(level, symbol, palette), label]

    def _list(self, palette: Palette, width: int, height: int) -> list[Line]:
        level, brushes = self._tools.level, self._tools.brushes
        self.styles.height = min(len(brushes), MOST_LISTED) + self.gutter.height
        tiles = [level.tiles[symbol] for symbol in brushes]
        first = max(0, brushes.index(self._tools.brush) - height + 1)
        self._places = [(index - first, 0, index) for index in range(first, len(brushes))]
        return [
            spread(
                self._brush(index, palette),
                [Span(facts(tiles[index], self._reward_of(tiles[index])), palette.muted)],
                width - 1,
            )
            for *_, index in self._places
        ]

    def _row(self, palette: Palette, width: int, _: int) -> list[Line]:
        """Names go first when room is short, and then the brushes furthest before the chosen one."""
        brushes = self._tools.brushes
        parts = [self._brush(index, palette) for index in range(len(brushes))]
        if sum(map(width_of, parts)) > width:
            parts = [self._brush(index, palette, named=False) for index in range(len(brushes))]
        chosen = brushes.index(self._tools.brush)
        first = next((at for at in range(chosen) if sum(map(width_of, parts[at : chosen + 1])) < width), chosen)
        line: list[Span] = []
        self._places = []
        for index in range(first, len(brushes)):
            self._places.append((0, width_of(line), index))
            line += parts[index]
        return [padded(line, width)]

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        if begun := [index for row, column, index in self._places if row == at.y and column <= at.x]:
            self._tools.choose(begun[-1])
            self._wake()
