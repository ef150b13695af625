"""The palette of tiles: a list where there is room, and otherwise one line. A click picks a brush."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from textual import events
from textual.widgets import OptionList

from engine.level.level import Kind, Tile
from engine.wording import plain, signed
from tui.render.board.legend import swatch
from tui.render.board.looks import ICE, look_of
from tui.render.lines import Line, Span, bold, gap, highlight, muted, spread, width_of
from tui.render.palette import Palette
from tui.screens.editor.stock import THIN_WALL_NAMES, THIN_WALLS, brushes_of
from tui.screens.editor.tools import DrawingTools
from tui.widgets.canvas import Canvas, rich_text

NUMBERED = 9
LIST_WIDTH = 27


def facts(tile: Tile, reward: float) -> str:
    if tile.kind is Kind.WALL:
        return ""
    slip = "" if tile.slip is None else f"{ICE}{plain(tile.slip, 3)} "
    return slip + signed(reward) + (f"±{plain(tile.reward_sd, 3)}" if tile.reward_sd else "")


def _brushes(tools: DrawingTools, palette: Palette, named: bool = True) -> list[Line]:
    level, chosen = replace(tools.level, tiles=brushes_of(tools.level)), tools.brush
    lines: list[Line] = []
    for index, symbol in enumerate(tools.brushes):
        if symbol in THIN_WALLS:
            name, sample = THIN_WALL_NAMES[THIN_WALLS[symbol]], Span(symbol[0] + symbol, palette.text, palette.floor)
        else:
            name, sample = (
                level.tiles[symbol].name or level.tiles[symbol].kind,
                swatch(look_of(level, symbol, palette), palette),
            )
        label = highlight(f" {name} ", palette.accent) if symbol == chosen else Span(f" {name}" if named else "")
        lines.append([gap(1), bold(f"{index + 1}" if index < NUMBERED else " ", palette.accent), sample, label])
    return lines


class BrushList(OptionList, can_focus=False):
    _shown: Sequence[Line] = ()

    def show(self, tools: DrawingTools, reward_of: Callable[[Tile], float], palette: Palette) -> None:
        figures = [
            *(facts(tile, reward_of(tile)) for tile in brushes_of(tools.level).values()),
            *[""] * len(THIN_WALLS),
        ]
        lines = [
            spread(brush, [muted(said)], LIST_WIDTH)
            for brush, said in zip(_brushes(tools, palette), figures, strict=True)
        ]
        if lines != self._shown:
            self._shown = lines
            self.set_options(rich_text(line, palette) for line in lines)
            self.highlighted = tools.brushes.index(tools.brush)


class BrushRow(Canvas):
    def __init__(self, tools: DrawingTools, wake: Callable[[], None]) -> None:
        super().__init__(self._row)
        self._tools, self._wake = tools, wake
        self._columns: dict[int, int] = {}  # where each brush begins, by its index

    def _row(self, palette: Palette, width: int, _: int) -> list[Line]:
        """Names go first when room is short, and then the brushes furthest before the chosen one."""
        tools, indices = self._tools, range(len(self._tools.brushes))
        parts = _brushes(tools, palette)
        if sum(map(width_of, parts)) > width:
            parts = _brushes(tools, palette, named=False)
        chosen = tools.brushes.index(tools.brush)
        first = next((at for at in range(chosen) if sum(map(width_of, parts[at : chosen + 1])) < width), chosen)
        self._columns = {index: sum(map(width_of, parts[first:index])) for index in indices[first:]}
        return [[span for part in parts[first:] for span in part]]

    def on_click(self, event: events.Click) -> None:
        self._tools.choose(max((index for index, column in self._columns.items() if column <= event.x), default=0))
        self._wake()
