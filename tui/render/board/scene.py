"""What a board shows in one frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.level.level import Cell, Level
from engine.solver import Solution
from engine.world.layers import Layer
from tui.render.arrows import best_of
from tui.render.board.layer import BoardLayer
from tui.render.board.zoom import Zoom
from tui.render.palette import Scale

SCALE_SAMPLE = 4096


@dataclass(frozen=True, eq=False)
class Numbers:
    """Numbers by state. Only the states in view are ever read, so a frame's cost does not follow the level's size."""

    q: Floats | None = None  # by state and action; not finite where there is no action
    values: Floats | Ints | None = None  # by default the highest Q
    visits: Ints | None = None  # where there are none, nothing is known; by default all is
    best: Bools | None = None  # by default the actions with the highest Q
    shows_q: bool | None = None  # by default, only where they have air round them
    exact: Floats | None = None  # if given, the numbers are how far `q` is from this

    @classmethod
    def solved(cls, solution: Solution) -> Self:
        return cls(solution.q, solution.values, best=solution.best)

    def values_at(self, states: Ints) -> Floats:
        if self.values is not None:
            return self.values[states].astype(float)
        q = self.q_at(states)
        return np.asarray(np.fmax.reduce(q if self.exact is None else np.abs(q), axis=1))

    def q_at(self, states: Ints) -> Floats:
        assert self.q is not None
        if self.exact is None:
            return self.q[states]
        exact = self.exact[states]
        return self.q[states] - np.where(np.isfinite(exact), exact, np.nan)

    def known_at(self, states: Ints) -> Bools:
        return np.ones(len(states), dtype=bool) if self.visits is None else self.visits[states] > 0

    def best_at(self, states: Ints) -> Bools | None:
        if self.best is not None:
            return self.best[states]
        return None if self.q is None else best_of(self.q[states])


class Tint(NamedTuple):
    """A wash of colour over some cells."""

    cells: Ints  # rows and columns
    strengths: Floats
    colour: int


class Mark(NamedTuple):
    """A number that the latest update read or wrote."""

    cell: Cell
    action: int | None  # or the cell's value
    value: float
    colour: int


class Pose(IntEnum):
    """In the order in which the agent's drawings stand."""

    FRONT = 0
    RIGHT = 1
    UP = 2
    HAPPY = 3
    HURT = 4
    LEFT = 5

    @classmethod
    def facing(cls, direction: tuple[int, int]) -> "Pose":
        down, right = direction
        return cls.RIGHT if right > 0 else cls.LEFT if right < 0 else cls.UP if down < 0 else cls.FRONT


class Figure(NamedTuple):
    """The agent as it is drawn, perhaps between two cells."""

    row: float
    column: float
    pose: Pose = Pose.FRONT
    size: float = 1.0  # it shrinks as it falls

    @property
    def cell(self) -> Cell:
        return round(self.row), round(self.column)


class Creature(NamedTuple):
    """A monster as it is drawn, perhaps between two cells."""

    row: float
    column: float
    symbol: str
    heading: tuple[int, int] = (0, 0)


class Spark(NamedTuple):
    """A speck of light, placed in cells."""

    row: float
    column: float
    colour: int
    size: float  # as a share of a cell's width


class Popup(NamedTuple):
    cell: Cell
    text: str
    colour: int
    rise: float  # from 0 to 1


def creatures_of(level: Level, layer: Layer) -> list[Creature]:
    return [
        Creature(*cell, level.grid[row][column], heading.direction if heading else (0, 0))
        for (row, column), cell, heading in layer.monsters
    ]


@dataclass(frozen=True, eq=False)
class Scene:
    layer: BoardLayer
    numbers: Numbers | None = None
    arrows: Numbers | None = None
    wrong: Bools | None = None  # by state and action: not one of the exact best
    path: Ints = field(default_factory=lambda: np.zeros((0, 2), dtype=int))
    tints: Sequence[Tint] = ()
    marks: Sequence[Mark] = ()
    popups: Sequence[Popup] = ()
    sparks: Sequence[Spark] = ()
    agent: Figure | None = None
    creatures: Sequence[Creature] | None = None  # by default, where the layer has its monsters
    cursor: Cell | None = None
    hides_rewards: bool = False
    seen: Bools | None = None  # by row and column; the other cells are under fog

    @property
    def monsters(self) -> Sequence[Creature]:
        return creatures_of(self.layer.level, self.layer.contents) if self.creatures is None else self.creatures

    @property
    def shows_q(self) -> bool:
        return self.numbers is not None and self.numbers.q is not None and bool(self.numbers.shows_q)

    def at_zoom(self, zoom: Zoom) -> "Scene":
        """With Q-values only where this zoom has room for them."""
        if self.numbers is None:
            return self
        wanted = zoom.is_airy if self.numbers.shows_q is None else self.numbers.shows_q
        return replace(self, numbers=replace(self.numbers, shows_q=wanted and zoom.holds_q(self.layer.level)))

    def q_at(self, states: Ints) -> Floats:
        """NaN for a move that is not an action."""
        assert self.numbers is not None
        return np.where(self.layer.allowed[states], self.numbers.q_at(states), np.nan)

    def wrong_at(self, states: Ints) -> Bools:
        """Whether each visited state's greedy action is not one of the exact best."""
        if self.arrows is None or self.wrong is None or (best := self.arrows.best_at(states)) is None:
            return np.zeros(len(states), dtype=bool)
        return np.asarray(self.wrong[states, best.argmax(axis=1)] & self.arrows.known_at(states))

    @property
    def is_sampled(self) -> bool:
        return self.layer.states >= 2 * SCALE_SAMPLE

    @cached_property
    def scale(self) -> Scale:
        """Over a sample of the whole level, so that colours hold still as the view moves."""
        if self.numbers is None:
            return Scale(np.zeros(0))
        stride = self.layer.states // SCALE_SAMPLE
        states = np.arange(0, self.layer.states, stride | 1)
        if stride and self.numbers.visits is not None and not self.numbers.visits[states].all():
            known = np.flatnonzero(self.numbers.visits > 0)
            states = known[:: len(known) // SCALE_SAMPLE | 1]
        return Scale.over(self.numbers.values_at(states[self.numbers.known_at(states) & ~self.layer.is_exit[states]]))
