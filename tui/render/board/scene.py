"""What a board shows in one frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.level.level import Cell
from engine.solver import Solution
from tui.render.arrows import best_of
from tui.render.board.layer import BoardLayer
from tui.render.palette import Scale

SCALE_SAMPLE = 4096


@dataclass(frozen=True, eq=False)
class Numbers:
    """Numbers by state. Only the states in view are ever read, so a frame's cost does not follow the level's size."""

    q: Floats | None = None  # by state and action; not finite where there is no action
    values: Floats | Ints | None = None  # by default the highest Q
    visits: Ints | None = None  # where there are none, nothing is known; by default all is
    best: Bools | None = None  # by default the actions with the highest Q
    shows_q: bool = True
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
    """A highlight on one number."""

    cell: Cell
    action: int | None  # or the cell's value
    colour: int


class Popup(NamedTuple):
    cell: Cell
    text: str
    colour: int
    rise: float  # from 0 to 1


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
    agent: tuple[float, float] | None = None
    face: str = "•‿•"
    cursor: Cell | None = None
    hides_rewards: bool = False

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
        return Scale.over(self.numbers.values_at(states[self.numbers.known_at(states)]))
