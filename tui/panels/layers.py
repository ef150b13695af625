"""Which layer a board shows, what the agent carries in it, and the strip of layers along the greedy route."""

from collections.abc import Sequence

from engine.events import ENDED
from engine.level.level import Kind, Level, place
from engine.run.state import LearnerState
from engine.world.layers import Layer, name_at
from engine.world.world import World
from tui.render.board.camera import paint_board
from tui.render.board.layer import BoardLayer
from tui.render.board.legend import swatch
from tui.render.board.looks import look_of
from tui.render.board.route import Leg
from tui.render.board.scene import Scene
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Zoom
from tui.render.lines import BOLD, Line, Span, bold, joined, muted
from tui.render.palette import Palette
from tui.render.surface import Surface

STRIP_ZOOMS = (Zoom(2, 1), Zoom())
TALLEST_STRIP, NARROWEST_CAPTION, GAP = 9, 16, 3


def agents_state(state: LearnerState, lingers: bool = False) -> int:
    """If it `lingers`, an episode that has just ended is still in view."""
    return state.moved.state if lingers and state.moved and state.moved.events & ENDED else state.now.state


def agents_layer(state: LearnerState, lingers: bool = False) -> int:
    """A planner has no agent, and shows the first."""
    return 0 if state.settings.plans else int(state.world.layer_of[agents_state(state, lingers)])


def next_on_route(legs: Sequence[Leg], pinned: int | None) -> int | None:
    """After the last leg comes none, which is to follow the agent again."""
    layers = [None, *dict.fromkeys(leg.layer for leg in legs), None]
    return layers[layers.index(pinned) + 1] if pinned in layers else layers[1]


def holdings(layer: BoardLayer, palette: Palette) -> Line:
    """What the agent has with it."""
    level, contents, parts = layer.level, layer.contents, []
    if layer.keys:
        parts.append([muted("holds "), *(swatch(look_of(level, key, palette), palette) for key in layer.keys[:6])])
    if coins := level.count(Kind.COIN):
        parts.append([muted("coins "), bold(f"{len(contents.taken) - len(layer.keys)}/{coins}", palette.goal)])
    if contents.destination:
        who = f"fetch {place(contents.passenger)} " if contents.passenger else "aboard "
        parts.append([muted(who), Span(f"for {place(contents.destination)}")])
    return joined(parts)


def strip_heights(level: Level) -> list[int]:
    """With arrows, and in pixels. Monsters alone give a route one leg, and so no strip."""
    if not (level.has_passenger or level.has(Kind.COIN, Kind.KEY)):
        return []
    heights = (zoom.size_of(level.rows, level.columns)[1] + 1 for zoom in STRIP_ZOOMS)
    return [height for height in heights if height <= TALLEST_STRIP]


class Strip:
    """A small board for each leg. If they do not all fit, it has those round the one on the board."""

    def __init__(self, world: World, legs: Sequence[Leg], shown: Layer, width: int, height: int) -> None:
        level = self._level = world.level
        self._world, self._legs, self._size = world, legs, (width, height)
        fitting = [zoom for zoom in STRIP_ZOOMS if zoom.size_of(level.rows, level.columns)[1] < height]
        self._zoom = (fitting or STRIP_ZOOMS[-1:])[0]
        self._pitch = max(self._zoom.size_of(level.rows, level.columns)[0], NARROWEST_CAPTION) + GAP
        self._chosen = next((at for at, leg in enumerate(legs) if leg.progress == shown.progress), None)
        room = max(1, (width + GAP - 2) // self._pitch)
        first = min(max((self._chosen or 0) - room // 2, 0), max(len(legs) - room, 0))
        self._places = range(first, min(first + room, len(legs)))

    def layer_at(self, x: int) -> int | None:
        index = (x - 1) // self._pitch
        return self._legs[self._places[index]].layer if 0 <= index < len(self._places) else None

    def lines(self, scene: Scene, palette: Palette, is_plain: bool) -> list[Line]:
        surface, (across, down) = Surface.blank(*self._size), self._zoom.size_of(self._level.rows, self._level.columns)
        view = Viewport(self._zoom, 0, 0, self._level.rows, self._level.columns, 0, 0)
        for index, at in enumerate(self._places):
            x, leg, is_chosen = 1 + index * self._pitch, self._legs[at], at == self._chosen
            small = Scene(BoardLayer.of(self._world, leg.layer), scene.numbers, scene.arrows, path=leg.path)
            small = small.at_zoom(self._zoom)
            surface.paste(x, 1, paint_board(small, view, palette, across, down, is_plain).cells)
            caption = f"{'► ' if is_chosen else ''}{at + 1} {self._caption(at)}"[: self._pitch - 1]
            surface.write(x, 0, caption, palette.accent if is_chosen else palette.muted, flags=BOLD * is_chosen)
            if at + 1 < len(self._legs):
                surface.write(x + self._pitch - GAP + 1, 1 + (down - 1) // 2, "›", palette.muted)
        return surface.lines()

    def _caption(self, at: int) -> str:
        now, before = self._legs[at].progress, self._legs[max(at - 1, 0)].progress
        if taken := now.taken - before.taken:
            return f"took {name_at(self._level, min(taken))}"
        if now.destination:
            return "carrying" if now.has_rider else "fetching"
        return "from here" if now.taken else "at the start"
