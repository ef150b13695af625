"""A level compiled to one transition table, which every learner, the solver and the Gymnasium adapter share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.actions import Action
from engine.arrays import Bools, Floats, Ints
from engine.events import ENDED, FELL, NOISY, WON
from engine.level.level import DEFAULT_REWARDS, Cell, Kind, Level, Tile
from engine.world import graph

NO_STATE = -1  # in `state_at`
ANY_START = -1  # in `next_state`: a fall, after which a start is drawn evenly
EXIT = 0  # the one action of a goal or hole when pay is "leave"

DEFAULT_GAMMA = 0.99
FEWEST_STEPS = 1000
# Beyond this many moves from a goal, floats cannot tell cells apart at the default discount.
DISCOUNT_HORIZON = 500


@dataclass(frozen=True, eq=False)
class World:
    """Outcome `k` of action `a` in state `s` has `chance[s, k]` and is described at `[s, a, k]`.

    Outcome 0 is the move as intended: no slip and no gust. `next_state` is `end` when the episode is over.
    """

    level: Level
    cells: Ints  # state → row, column
    state_at: Ints  # row, column → state
    starts: Ints
    is_exit: Bools  # by state
    allowed: Bools  # by state and action
    chance: Floats
    next_state: Ints
    reward: Floats  # the mean, where it is noisy
    reward_sd: Floats
    events: NDArray[np.uint8]
    landing: Ints  # row × columns + column of the cell where the move stopped, a goal or a cliff included
    heading: Ints  # by action and outcome: the direction really taken
    open_cells: int
    has_holes: bool

    @property
    def states(self) -> int:
        return len(self.cells)

    @property
    def end(self) -> int:
        return len(self.cells)

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.level.actions

    @property
    def action_count(self) -> int:
        return len(self.actions)

    @property
    def default_max_steps(self) -> int:
        return max(FEWEST_STEPS, 4 * self.open_cells)

    @property
    def drifts(self) -> bool:
        """Whether slip or gusts can change where a move goes."""
        return bool(self.chance.shape[1] > 1)

    @cached_property
    def is_noisy(self) -> bool:
        return self.drifts or bool((self.events & NOISY).any())

    @cached_property
    def possible(self) -> Bools:
        """By state, action and outcome: whether it can happen."""
        return self.allowed[:, :, None] & (self.chance > 0)[:, None, :]

    @cached_property
    def intended(self) -> Bools:
        """By state, action and outcome: the moves as they are meant."""
        mask = np.zeros(self.events.shape, dtype=bool)
        mask[:, :, 0] = self.allowed
        return mask

    @cached_property
    def successors(self) -> Ints:
        """`next_state` by outcome, action and state, the order in which sums are fastest; `end` where impossible."""
        return np.where(self.possible, self.next_state, self.end).T.astype(np.intp, order="C")

    @cached_property
    def mean_reward(self) -> Floats:
        """By action and state: the expected reward."""
        return self.expected(self.reward)

    @cached_property
    def evenly(self) -> Floats:
        """By action and state: the chance of being drawn at random."""
        allowed = np.ascontiguousarray(self.allowed.T)
        return np.asarray(allowed / allowed.sum(axis=0))

    def expected(self, by_outcome: NDArray[Any]) -> Floats:
        """By action and state: the mean of something given by state, action and outcome."""
        return np.ascontiguousarray(np.einsum("sak,sk->as", by_outcome, self.chance))

    def chance_of(self, event: int) -> Floats:
        """By action and state: the chance that the move has this event."""
        return self.expected(self.events & event != 0)

    @cached_property
    def reachable(self) -> Bools:
        """By state: whether an episode can get there."""
        return self.reached_by(self.possible)

    @cached_property
    def can_end(self) -> Bools:
        """By state: whether an episode can end from there."""
        return np.asarray(self.moves_until(ENDED, self.possible) != graph.UNREACHED)

    @cached_property
    def moves_to_goal(self) -> Ints:
        """By state: the fewest intended moves onto a goal, or `graph.UNREACHED`."""
        moves = self.moves_until(WON, self.intended)
        # An exit is not a move.
        return np.where(moves > 0, moves - (self.level.pay == "leave"), moves)

    @cached_property
    def shortest_path(self) -> int | None:
        moves = self.moves_to_goal[self.starts]
        return int(moves[moves != graph.UNREACHED].min()) if (moves != graph.UNREACHED).any() else None

    @cached_property
    def gamma(self) -> float:
        if self.level.gamma is not None:
            return self.level.gamma
        return 1.0 if self._outgrows_discount else DEFAULT_GAMMA

    @cached_property
    def hole_reward(self) -> float:
        """Of a hole that has none of its own. With no discount it must cost more than the walk that it would spare."""
        usual = DEFAULT_REWARDS[Kind.HOLE]
        if self.level.gamma is not None or not self.has_holes or not self._outgrows_discount:
            return usual
        return min(usual, -(10.0 ** math.ceil(math.log10(self._dearest_route))))

    def reward_of(self, tile: Tile) -> float:
        return self.level.reward_of(tile, self.hole_reward)

    @cached_property
    def _outgrows_discount(self) -> bool:
        """Whether a goal is too far away for the default discount, and gamma 1 would serve better."""
        if self.states <= DISCOUNT_HORIZON or self.moves_to_goal.max() <= DISCOUNT_HORIZON:
            return False
        holes = [tile for tile in self.level.tiles_used if tile.kind is Kind.HOLE]
        tempting = any(hole.reward is not None and hole.reward > -self._dearest_route for hole in holes)
        if holes and (tempting or self.level.step >= 0):
            return False
        return bool(self.moves_to_goal[self.reachable].max() > DISCOUNT_HORIZON)

    @property
    def _dearest_route(self) -> float:
        """More than any route can cost, with room for slips."""
        passed = [tile for tile in self.level.tiles_used if tile.kind in (Kind.FLOOR, Kind.START, Kind.GOAL)]
        return 4 * self.states * max(-self.level.step, *(-self.level.reward_of(tile) for tile in passed))

    def edges(self, outcomes: Bools) -> tuple[Ints, Ints]:
        """The chosen outcomes that go on, as pairs of states. A fall has an edge to every start."""
        going_on = np.flatnonzero(outcomes & (self.events & (ENDED | FELL) == 0))
        fallers = self._states_with(FELL, outcomes)
        tails = np.concatenate([going_on // self.events[0].size, np.repeat(fallers, len(self.starts))])
        return tails, np.concatenate([self.next_state.ravel()[going_on], np.tile(self.starts, len(fallers))])

    def reached_by(self, outcomes: Bools) -> Bools:
        """By state: whether the chosen outcomes lead there from a start."""
        # A fall leads nowhere new.
        return graph.reached(self.states, *self.edges(outcomes & (self.events & FELL == 0)), self.starts)

    def moves_until(self, event: int, outcomes: Bools) -> Ints:
        """By state: the fewest of the chosen outcomes up to and including one with this event."""
        tails, heads = self.edges(outcomes & (self.events & FELL == 0))
        last = self._states_with(event, outcomes)
        moves = graph.distances(self.states, heads, tails, last)
        fallers = self._states_with(FELL, outcomes)
        starts = self.starts[moves[self.starts] != graph.UNREACHED]
        if len(fallers) and len(starts):
            # Only the nearest start can shorten a route, which saves an edge from every cliff to every start.
            nearest = np.full(len(fallers), starts[moves[starts].argmin()])
            moves = graph.distances(self.states, np.append(heads, nearest), np.append(tails, fallers), last)
        return np.where(moves == graph.UNREACHED, moves, moves + 1)

    def _states_with(self, event: int, outcomes: Bools) -> Ints:
        states = np.flatnonzero(outcomes & (self.events & event != 0)) // self.events[0].size
        return np.asarray(states[np.diff(states, prepend=-1) != 0])

    def cell_of(self, state: int) -> Cell:
        row, column = self.cells[state].tolist()
        return row, column

    def states_at(self, cells: Sequence[Cell]) -> Ints:
        """Of those cells that are states."""
        states = self.state_at[tuple(np.transpose(cells))]
        return np.asarray(states[states != NO_STATE])

    def state_of(self, cell: Cell) -> int:
        """A cell chosen earlier may lie outside the level as it is now."""
        return int(self.state_at[cell]) if cell[0] < self.level.rows and cell[1] < self.level.columns else NO_STATE

    def landing_of(self, state: int, action: int, outcome: int) -> Cell:
        return divmod(int(self.landing[state, action, outcome]), self.level.columns)

    def to_grid(self, by_state: NDArray[Any], elsewhere: float = np.nan) -> NDArray[Any]:
        """Lay one entry a state out as rows and columns."""
        shape = self.state_at.shape + by_state.shape[1:]
        grid = np.full(shape, elsewhere, dtype=np.result_type(by_state, elsewhere))
        grid[self.cells[:, 0], self.cells[:, 1]] = by_state[: self.states]
        return grid
