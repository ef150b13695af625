"""What is written and drawn on the cells of an exported board."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.actions import KING_MOVES
from engine.arrays import Bools, Floats, Ints
from engine.level.level import Cell, Kind
from engine.wording import fitted, signed
from engine.world.world import World
from tui.export.svg import Point, centred, minus, stroke, tag, text, through
from tui.render.colour import WHITE, css, ink_on
from tui.render.palette import LIGHT

# The side of a cell that has room for each of these.
WITH_Q, WITH_VALUE, WITH_ARROW = 120, 60, 22
ARROW_LIFT = 0.11  # of a cell, to leave room for the value below
ENDINGS = (Kind.GOAL, Kind.HOLE, Kind.CLIFF)


@dataclass(frozen=True, eq=False)
class Marks:
    world: World
    q: Floats | None
    values: Floats
    known: Bools
    best: Bools | None
    colours: Ints
    size: float
    walked: Set[Cell]

    def __iter__(self) -> Iterator[str]:
        for cell in product(range(self.world.level.rows), range(self.world.level.columns)):
            row, column = cell
            x, y, ink = (column + 0.5) * self.size, (row + 0.5) * self.size, ink_on(int(self.colours[cell]))
            kind = self.world.level.tile_at(cell).kind
            if kind in ENDINGS:
                yield from self._ending(cell, x, y, ink)
            elif kind is not Kind.WALL:
                yield from self._corners(cell, x, y, ink)
                yield from self._learnt(int(self.world.state_at[cell]), x, y, ink)

    def _ending(self, cell: Cell, x: float, y: float, ink: int) -> Iterator[str]:
        level, size = self.world.level, self.size
        tile = level.tile_at(cell)
        if size < WITH_VALUE:
            yield centred(x, y, tile.kind[0].upper(), 0.6 * size, ink, font_weight="bold")
            return
        yield centred(x, y - 0.16 * size, tile.kind, 6 + 0.1 * size, ink)
        yield centred(
            x, y + 0.11 * size, minus(signed(self.world.reward_of(tile))), 7 + 0.16 * size, ink, font_weight="bold"
        )

    def _corners(self, cell: Cell, x: float, y: float, ink: int) -> Iterator[str]:
        """The start's frame, and the reward of a floor that has its own."""
        tile, size = self.world.level.tile_at(cell), self.size
        if tile.kind is Kind.START:
            side = 0.94 * size
            frame = {"fill": "none", "stroke": css(LIGHT.agent), "stroke_width": max(2, size / 28)}
            yield tag("rect", x=x - side / 2, y=y - side / 2, width=side, height=side, **frame)
        if size >= WITH_VALUE and tile.kind is Kind.START:
            yield text(x - 0.41 * size, y - 0.33 * size, "S", 6 + 0.1 * size, ink, font_weight="bold")
        if size >= WITH_VALUE and tile.reward is not None:
            reward = minus(signed(tile.reward, 2))
            yield text(
                x + 0.45 * size, y - 0.38 * size, reward, 7 + 0.05 * size, ink, text_anchor="end", font_style="italic"
            )

    def _learnt(self, state: int, x: float, y: float, ink: int) -> Iterator[str]:
        size = self.size
        if not self.known[state]:
            yield tag("circle", cx=x, cy=y, r=1 + size / 50, fill=css(LIGHT.muted))
        elif self.best is None:
            yield from [centred(x, y, _number(self.values[state]), 0.24 * size, ink)] if size >= WITH_VALUE else []
        elif size >= WITH_Q and self.q is not None:
            # A line along the path would run through the numbers.
            is_walked = self.world.cell_of(state) in self.walked
            yield tag("circle", cx=x, cy=y, r=0.105 * size, fill=css(LIGHT.agent if is_walked else WHITE))
            yield _arrows(x, y, self.best[state], 0.065 * size, WHITE if is_walked else LIGHT.text)
            yield from _q_values(x, y, self.q[state], self.best[state], size, ink)
        elif size >= WITH_VALUE:
            yield _arrows(x, y - ARROW_LIFT * size, self.best[state], 0.2 * size, ink)
            yield centred(x, y + 0.3 * size, _number(self.values[state]), 0.23 * size, ink)
        else:
            yield _arrows(x, y, self.best[state], 0.3 * size, ink)


def _number(value: float) -> str:
    return minus(fitted(float(value), 5))


def _q_values(x: float, y: float, q: Floats, best: Bools, size: float, ink: int) -> Iterator[str]:
    for (down, right), value, is_best in zip((move.direction for move in KING_MOVES), q, best, strict=False):
        if not math.isnan(value):
            weight = "bold" if is_best else "normal"
            place = x + 0.3 * size * right, y + 0.3 * size * down
            yield centred(*place, _number(value), 0.1 * size, ink, font_weight=weight)


def _arrows(x: float, y: float, best: Bools, reach: float, ink: int) -> str:
    """One arrow through the middle or, for a tie, one from the middle for each action that ties."""
    actions, strokes = np.flatnonzero(best), []
    is_tie = len(actions) > 1
    for action in actions:
        heading = complex(*KING_MOVES[action].direction[::-1])
        middle, ahead = complex(x, y), heading / abs(heading) * reach * (1.15 if is_tie else 1)
        tip, barb = middle + ahead, ahead * (0.6 if not is_tie else 0.18 if best[4:].any() else 0.28)
        strokes += [(middle if is_tie else middle - ahead, tip), (tip - barb * (1 + 1j), tip, tip - barb * (1 - 1j))]
    data = "".join(through(map(_point, points)) for points in strokes)
    return stroke(data, ink, reach / (7 if is_tie else 4.5))


def _point(place: complex) -> Point:
    return place.real, place.imag
