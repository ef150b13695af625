"""The colour under each cell, at every zoom."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Bools, Ints
from engine.wording import plain
from engine.world.world import NO_STATE
from tui.render.board.scene import Numbers, Scene
from tui.render.board.viewport import Viewport
from tui.render.colour import mixed
from tui.render.lines import Line, Span
from tui.render.palette import Palette
from tui.render.surface import Pixels

OUTSIDE = -1


def within(view: Viewport, cells: Ints) -> Ints:
    """Each cell's place among the cells or pixels in view, row by row, or OUTSIDE."""
    rows, columns, block = cells[:, 0] - view.top, cells[:, 1] - view.left, view.zoom.block
    inside = (rows >= 0) & (rows < view.rows) & (columns >= 0) & (columns < view.columns)
    return np.where(inside, rows // block * -(-view.columns // block) + columns // block, OUTSIDE)


def shades_for(numbers: Numbers, palette: Palette) -> tuple[int, ...]:
    return palette.value_shades if numbers.exact is None else palette.error_shades


def papers_of(scene: Scene, palette: Palette, plain: Pixels, state_at: Ints, locate: Callable[[Ints], Ints]) -> Pixels:
    """The tiles' own colours, with the heat map and then the tints laid over them."""
    papers, numbers = plain.copy(), scene.numbers
    if numbers is not None:
        where = np.flatnonzero(state_at != NO_STATE)
        where = where[numbers.known_at(state_at[where]) & ~scene.layer.is_exit[state_at[where]]]
        values = numbers.values_at(state_at[where])
        shades = np.array(shades_for(numbers, palette), dtype=np.uint32)
        papers[where] = np.where(np.isnan(values), papers[where], shades[scene.scale.shades(values)])
    for tint in scene.tints:
        places = locate(tint.cells)
        shown = places != OUTSIDE
        papers[places[shown]] = mixed(papers[places[shown]], tint.colour, tint.strengths[shown])
    return papers


def wrong_at(scene: Scene, states: Ints) -> Bools:
    """Whether each visited state's greedy action is not one of the exact best."""
    best = None if scene.arrows is None or scene.wrong is None else scene.arrows.best_at(states)
    if best is None or scene.arrows is None or scene.wrong is None:
        return np.zeros(len(states), dtype=bool)
    return np.asarray(scene.wrong[states, best.argmax(axis=1)] & scene.arrows.known_at(states))


def legend(scene: Scene, name: str, palette: Palette) -> Line:
    """The scale goes by rank, so it names its middle as well as its ends."""
    if scene.numbers is None or not scene.scale.marks:
        return [Span(name, palette.muted)]
    shades = shades_for(scene.numbers, palette)
    low, middle, high = (
        Span(f" {'≈' if scene.is_sampled else ''}{plain(mark, 3)} ", palette.text) for mark in scene.scale.marks
    )
    swatches = [Span(glyph, shade, shade) for glyph, shade in zip("░░▒▓██", shades[::3], strict=True)]
    return [Span(name, palette.muted), low, *swatches[:3], middle, *swatches[3:], high]
