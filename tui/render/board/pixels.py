"""Painting a large level in pixels, two to a character."""

from functools import lru_cache

import numpy as np

from engine.arrays import Bools, Ints
from engine.level.level import Kind
from engine.world.world import NO_STATE
from tui.render.board import terrain
from tui.render.board.colouring import OUTSIDE, papers_of, within, wrong_at
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Scene
from tui.render.board.viewport import Viewport
from tui.render.colour import ink_on, mix, mixed
from tui.render.lines import BACKGROUND, BOLD
from tui.render.palette import DARK, Palette
from tui.render.surface import CHARACTER, INK, PAPER, Pixels, Surface, codes_of

# A pixel that covers several cells shows the one that matters most.
IMPORTANCE = {Kind.WALL: 0, Kind.HOLE: 1, Kind.CLIFF: 1, Kind.FLOOR: 2, Kind.START: 3, Kind.GOAL: 4}
LANDMARKS = {Kind.START: "S", Kind.GOAL: terrain.EMBLEMS[Kind.GOAL]}


@lru_cache(maxsize=8)
def _shown_cells(layer: BoardLayer, block: int) -> tuple[Ints, Ints]:
    """For each pixel of the whole level, the symbol and the state of the cell that it shows."""
    symbols, symbol_at = layer.symbols, layer.symbol_at
    importance = np.array([IMPORTANCE[layer.level.tiles[symbol].kind] for symbol in symbols], dtype=np.int8)[symbol_at]
    padded = np.pad(importance, [(0, -side % block) for side in importance.shape], constant_values=-1)
    rows, columns = padded.shape[0] // block, padded.shape[1] // block
    chosen = padded.reshape(rows, block, columns, block).swapaxes(1, 2).reshape(rows, columns, -1).argmax(axis=2)
    cells = np.arange(rows)[:, None] * block + chosen // block, np.arange(columns) * block + chosen % block
    return symbol_at[cells], layer.state_at[cells]


def paint_pixels(scene: Scene, view: Viewport, palette: Palette, plain: bool) -> Pixels:
    """With `plain`, for a screen without colour or block characters, only walls split a character."""
    level, block = scene.layer.level, view.zoom.block
    window = np.s_[
        view.top // block : -(-(view.top + view.rows) // block),
        view.left // block : -(-(view.left + view.columns) // block),
    ]
    symbol_at, state_at = (table[window] for table in _shown_cells(scene.layer, block))
    kinds = [level.tiles[symbol].kind for symbol in scene.layer.symbols]
    own = np.array([_colour_of(kind, palette) for kind in kinds], dtype=np.uint32)[symbol_at]
    papers = papers_of(scene, palette, own.ravel(), state_at.ravel(), lambda cells: within(view, cells))
    states = np.flatnonzero(state_at != NO_STATE)
    papers[states[wrong_at(scene, state_at.ravel()[states])]] = DARK.bad
    path = within(view, scene.path)
    path = path[path != OUTSIDE]
    # Through a maze too large to show its walls, a path is in most pixels, and must not hide their values.
    papers[path] = mixed(papers[path], palette.goal, 1.0 if block == 1 else 0.45)

    solid = np.array([kind in (Kind.WALL, Kind.HOLE, Kind.CLIFF) for kind in kinds])[symbol_at]
    surface = _halves(papers.reshape(own.shape), solid, plain)
    if plain:
        characters = surface.cells[..., CHARACTER]
        characters[characters == ord(" ")] = ord("·")
        rows, columns = np.divmod(path, own.shape[1])
        characters[rows // 2, columns] = np.where(
            characters[rows // 2, columns] == ord("·"), ord("o"), characters[rows // 2, columns]
        )
    for index, kind in enumerate(kinds):
        if kind in LANDMARKS:
            rows, columns = np.nonzero(symbol_at == index)
            paper = palette.goal if kind is Kind.GOAL else palette.good
            surface.cells[rows // 2, columns] = ord(LANDMARKS[kind]), ink_on(paper), paper, BOLD
    return surface.cells


def _colour_of(kind: Kind, palette: Palette) -> int:
    """A hole's own dark red would be lost in one pixel."""
    return (
        mix(palette.cliff, DARK.bad, 0.4) if kind in (Kind.HOLE, Kind.CLIFF) else terrain.colours_of(kind, palette)[1]
    )


def _halves(colours: Pixels, solid: Bools, plain: bool) -> Surface:
    odd_row = [(0, len(colours) % 2), (0, 0)]
    colours, solid = np.pad(colours, odd_row, constant_values=BACKGROUND), np.pad(solid, odd_row)
    top, bottom, solid_top, solid_bottom = colours[::2], colours[1::2], solid[::2], solid[1::2]
    surface = Surface.blank(top.shape[1], top.shape[0])
    low = solid_bottom & ~solid_top
    surface.cells[..., INK], surface.cells[..., PAPER] = np.where(low, bottom, top), np.where(low, top, bottom)
    full = solid_top & solid_bottom & ((top == bottom) | plain)
    empty = ~solid_top & ~solid_bottom & ((top == bottom) | plain)
    surface.cells[..., CHARACTER] = codes_of("▀▄ █")[np.maximum(low, 2 * empty + 3 * full)]
    return surface
