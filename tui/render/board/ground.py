"""The board's pixels, before anything is written on them or moves over them: tiles in the colours of their values."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.actions import Action
from engine.arrays import Bools, Floats, Ints
from engine.level.level import LOWER_SIDE, RIGHT_SIDE, Kind
from engine.world.world import NO_STATE
from tui.render.board.layer import BoardLayer
from tui.render.board.looks import looks_of, stamp_of
from tui.render.board.route import is_joined
from tui.render.board.scene import Scene
from tui.render.board.sprites import CLEAR
from tui.render.board.viewport import OUTSIDE, Viewport
from tui.render.board.zoom import Zoom
from tui.render.colour import BLACK, mix, mixed
from tui.render.palette import Palette
from tui.render.surface import Pixels

# A pixel that covers several cells shows the one that matters most.
IMPORTANCE = {Kind.WALL: 0, Kind.HOLE: 1, Kind.CLIFF: 1, Kind.FLOOR: 2, Kind.START: 3, Kind.GOAL: 4}
THING_IMPORTANCE = 3
CHECKER = 0.2
JOINS = 16


def shades_for(scene: Scene, palette: Palette) -> tuple[int, ...]:
    return palette.error_shades if scene.numbers and scene.numbers.exact is not None else palette.value_shades


class Ground:
    """The cells in view, row by row. With `plain`, for a screen without colour or block characters, each is flat."""

    def __init__(self, scene: Scene, view: Viewport, palette: Palette, plain: bool = False) -> None:
        self.scene, self.view, self.zoom, self.palette, self.plain = scene, view, view.zoom, palette, plain
        layer, block, (rows, columns) = scene.layer, view.zoom.block, view.shape
        self._window = np.s_[
            view.top // block : view.top // block + rows, view.left // block : view.left // block + columns
        ]
        self.symbol_at, self.state_at = (table[self._window].ravel() for table in _shown_cells(layer, block))
        self.looks = looks_of(layer, palette, scene.hides_rewards)
        self.is_stack = scene.shows_q and view.zoom.is_stack
        self.is_floor: Bools = self.of_looks("is_floor")
        self.floors: Ints = np.flatnonzero(self.is_floor & (self.state_at != NO_STATE))
        self.states: Ints = self.state_at[self.floors]

    def of_looks(self, name: str) -> NDArray[Any]:
        """For each cell, one field of its look."""
        return np.asarray(np.array([getattr(look, name) for look in self.looks])[self.symbol_at])

    @property
    def arrow_depth(self) -> int | None:
        """How many pixels down a tile its arrow and the path are drawn. None where they are characters."""
        if self.plain or not (self.zoom.is_airy if self.scene.shows_q else self.zoom.is_large):
            return None
        return self.zoom.height - (1 if self.scene.shows_q else 2)

    def longest_run(self, symbol: int) -> Ints:
        """Of the cells in a row that have this symbol. If they are not drawn as one, only its middle cell."""
        where = np.flatnonzero(self.symbol_at == symbol)
        ends = np.flatnonzero((np.diff(where) > 1) | (where[1:] % self.view.shape[1] == 0)) + 1
        bounds = np.concatenate([[0], ends, [len(where)]])
        longest = np.diff(bounds).argmax()
        run = where[bounds[longest] : bounds[longest + 1]]
        return run if self.looks[symbol].is_region else run[len(run) // 2 :][:1]

    @property
    def is_checkered(self) -> bool:
        """Where there is no room for a gutter."""
        return (self.is_stack or self.zoom.height in (1, 2)) and self.palette.blends

    def _among(self, cells: Ints) -> Bools:
        shown = self.view.indices_of(cells)
        return np.asarray(np.bincount(shown[shown != OUTSIDE], minlength=len(self.state_at)) > 0)

    @cached_property
    def on_path(self) -> Bools:
        return self._among(self.scene.path)

    @cached_property
    def is_road(self) -> Bools:
        """By cell: whether it takes the path's colour, since the line would have no row to show in."""
        if self.zoom.height != 2:
            return self.on_path & (self.zoom.height < 2)
        path = self.scene.path
        down, right = (np.diff(path, axis=0) * is_joined(path)[:, None]).T
        return self._among(np.concatenate([path[:-1][down != 0], path[1:][(down < 0) & (right == 0)]]))

    @cached_property
    def colours(self) -> Pixels:
        """By cell: the colour of each action's side, and last that of the middle."""
        scene, numbers, actions = self.scene, self.scene.numbers, len(self.scene.layer.level.actions)
        has_sides = numbers is not None and numbers.q is not None and self.zoom.gutter and not self.plain
        own = self.of_looks("colour").astype(np.uint32)[:, None]
        colours = own.repeat(actions + 1 if has_sides else 1, axis=1)
        if numbers is not None:
            known = numbers.known_at(self.states)
            where, states = self.floors[known], self.states[known]
            values = numbers.values_at(states)
            colours[where] = self._shaded(values[:, None], own[where])
            if has_sides:
                colours[where, :-1] = self._sides(states, values, colours[where, -1:])
            washed = where[self.of_looks("wash")[where] > 0]
            shares = self.of_looks("wash")[washed, None] * (colours[washed] != self.palette.danger)
            colours[washed] = self.palette.blend(colours[washed], own[washed], shares)
        if self.is_checkered:
            odd = self.floors[
                (np.add(*np.divmod(self.floors, self.view.columns)) + self.view.top + self.view.left) % 2 > 0
            ]
            colours[odd] = mixed(colours[odd], BLACK, CHECKER if self.palette.dark else CHECKER / 2)
        if self.zoom.height <= 1:
            colours[self.floors[scene.wrong_at(self.states)]] = self.palette.danger
            # Through a maze too large to show its walls, a path is in most pixels, and must not hide their values.
            road = self.on_path & self.is_floor
            colours[road] = self.palette.blend(colours[road], self.palette.path, 1 if self.zoom.block == 1 else 0.45)
        return colours

    def _shaded(self, values: Floats, otherwise: Pixels) -> Pixels:
        shades = np.array(shades_for(self.scene, self.palette), dtype=np.uint32)
        return np.where(np.isfinite(values), shades[self.scene.scale.shades(values)], otherwise)

    def _sides(self, states: Ints, values: Floats, middles: Pixels) -> Pixels:
        assert self.scene.numbers is not None
        q = self.scene.q_at(states)
        if self.scene.numbers.exact is not None:
            return self._shaded(np.abs(q), middles)
        is_cramped = self.is_stack or self.zoom.height < 4
        is_costly = q < np.minimum(values, 0)[:, None] - self.scene.layer.costly_margin
        return np.where(is_costly, np.uint32(self.palette.danger), middles if is_cramped else self._shaded(q, middles))

    def pixels(self) -> Pixels:
        zoom, (rows, columns) = self.zoom, self.view.shape
        has_sides = self.colours.shape[1] > 1
        tiles = self.colours[
            :, _sides_of(zoom, self.scene.layer.level.actions if has_sides else (), self.scene.shows_q)
        ]
        if not zoom.is_pixels:
            joins = self.scene.layer.joins[self._window].ravel() * self.of_looks("is_region")
            kinds, kind_at = np.unique(self.symbol_at * JOINS + joins, return_inverse=True)
            looks = [(self.looks[one // JOINS], one % JOINS) for one in kinds.tolist()]
            stamps = [
                stamp_of(look, zoom, self.palette, join, self.plain or (self.is_stack and look.is_floor))
                for look, join in looks
            ]
            stamped = np.array(stamps)[kind_at]
            np.copyto(tiles, stamped, where=stamped != CLEAR)
        faces = tiles[:, : zoom.inner[1], : zoom.inner[0]]
        for tint in self.scene.tints:
            places = self.view.indices_of(tint.cells)
            shown = places != OUTSIDE
            faces[places[shown]] = self.palette.blend(
                faces[places[shown]], tint.colour, tint.strengths[shown, None, None]
            )
        if self.has_drawn_thin_walls:
            self._draw_thin_walls(tiles)
        return self.stretched(
            tiles.reshape(rows, columns, *tiles.shape[1:]).swapaxes(1, 2).reshape(rows * zoom.depth, -1)
        )

    @property
    def has_drawn_thin_walls(self) -> bool:
        """Or else, if it has any, they are written."""
        return bool(self.scene.layer.level.thin_walls and self.zoom.gutter and not self.plain and not self.is_stack)

    def walled_on(self, side: int) -> Ints:
        """The cells in view that have a thin wall on this side."""
        return np.flatnonzero(self.scene.layer.walled_sides[self._window] & side)

    def _draw_thin_walls(self, tiles: Pixels) -> None:
        """In the gutter, and twice as thick on a large tile."""
        colour = mix(self.palette.wall, self.palette.text, 0.6) if self.palette.blends else self.palette.text
        thick = int(self.zoom.is_large)
        tiles[self.walled_on(RIGHT_SIDE), :, -1 - thick :] = tiles[self.walled_on(LOWER_SIDE), -1 - thick :] = colour
        # The posts at their other ends belong to the cells before.
        sides = self.scene.layer.walled_sides
        posts = np.pad(sides[1:] & RIGHT_SIDE, ((0, 1), (0, 0))) | np.pad(sides[:, 1:] & LOWER_SIDE, ((0, 0), (0, 1)))
        tiles[np.flatnonzero(posts[self._window]), -1 - thick :, -1 - thick :] = colour

    def stretched(self, pixels: NDArray[Any]) -> NDArray[Any]:
        if self.zoom.stretch == 1:
            return pixels
        rows, columns = (
            (np.arange(0.5, side * self.zoom.stretch) / self.zoom.stretch).astype(int) for side in pixels.shape
        )
        return np.asarray(pixels[np.ix_(rows, columns)])


@lru_cache(maxsize=64)
def _sides_of(zoom: Zoom, actions: tuple[Action, ...], shows_q: bool) -> Ints:
    """For each pixel of a cell, the action whose side it lies on, or -1 in the middle."""
    if not actions:
        return np.full((zoom.depth, zoom.width), -1)
    (width, depth), (y, x) = zoom.inner, np.indices((zoom.depth, zoom.width))
    if shows_q and zoom.is_stack:
        return np.where(y < 2 * len(actions), y // 2, -1)
    across, down = (2 * x + 1 - width) / width, (2 * y + 1 - depth) / depth
    along = np.array(
        [
            (down * one[0] + across * one[1]) / np.hypot(*one)
            for one in (move.direction for move in actions if move.is_move)
        ]
    )
    inset = np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, depth - 1 - y))
    return np.where(shows_q | (inset < max(1, min(width, depth) // 6)), along.argmax(axis=0), -1)


@lru_cache(maxsize=8)
def _shown_cells(layer: BoardLayer, block: int) -> tuple[Ints, Ints]:
    """For each block of the whole level, the symbol and the state of the cell that it shows."""
    symbols, symbol_at = layer.symbols, layer.symbol_at
    if block == 1:
        return symbol_at, layer.state_at
    kinds = (layer.level.tiles[symbol].kind for symbol in symbols)
    importance = np.array([IMPORTANCE.get(kind, THING_IMPORTANCE) for kind in kinds], dtype=np.int8)[symbol_at]
    padded = np.pad(importance, [(0, -side % block) for side in importance.shape], constant_values=-1)
    rows, columns = padded.shape[0] // block, padded.shape[1] // block
    chosen = padded.reshape(rows, block, columns, block).swapaxes(1, 2).reshape(rows, columns, -1).argmax(axis=2)
    cells = np.arange(rows)[:, None] * block + chosen // block, np.arange(columns) * block + chosen % block
    return symbol_at[cells], layer.state_at[cells]
