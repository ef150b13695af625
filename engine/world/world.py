"""A level compiled to one transition table, which every learner, the solver and the Gymnasium adapter share."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.actions import Action
from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.events import ENDED, NOISY, WON
from engine.level.editing import painted
from engine.level.level import DEFAULT_REWARDS, MAX_SIDE, Cell, Kind, Level, Tile, place
from engine.world import graph
from engine.world.layers import Layers

NO_STATE = -1  # in `state_at`
ANY_START = -1  # in `next_state`: a fall, after which a start is drawn evenly. With layers, each has an outcome.
EXIT = 0  # the one action of a goal or hole when pay is "leave"

DEFAULT_GAMMA = 0.99
FEWEST_STEPS, ENDLESS_STEPS = 1000, 100
# Beyond this many moves from a goal, floats cannot tell cells apart at the default discount.
DISCOUNT_HORIZON = 500


@dataclass(frozen=True, eq=False)
class World:
    """Outcome `k` of action `a` in state `s` has `chance[s, k]` and is described at `[s, a, k]`.

    Outcome 0 is the move as intended: no slip and no gust. `next_state` is `end` when the episode is over.
    States are in order of layer, then of cell. Episodes begin in layer 0, and in the next few if a passenger is drawn.
    """

    level: Level
    since: int  # the move of a run from which its timed walls stand as they do here
    layouts: Sequence["World"]  # this among them, in order of that; they number their states alike
    layers: Layers
    layer_of: Ints  # by state
    cells: Ints  # state → row, column
    walls: Bools  # by row and column
    starts: Ints
    is_exit: Bools  # by state
    allowed: Bools  # by state and action
    chance: Floats
    next_state: Ints
    reward: Floats  # the mean, where it is noisy
    reward_sd: Floats
    events: Ints
    landing: Ints  # row × columns + column of the cell where the move stopped, a goal or a portal included
    headings: Sequence[Sequence[Action]]  # by action and outcome: the way really taken
    as_meant: Bools  # by outcome: whether it has no slip and no gust

    def __repr__(self) -> str:
        size = f"{self.level.rows} × {self.level.columns}, {self.states:,} states, {self.action_count} actions"
        return f"<{self.level.name or 'a level'}: {size}>"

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

    @cached_property
    def size(self) -> int:
        """What default budgets follow: the states, or with one layer, the cells that are not walls."""
        level = self.level
        return self.states if level.has_layers else level.rows * level.columns - level.count(Kind.WALL)

    @property
    def default_max_steps(self) -> int:
        return ENDLESS_STEPS if self.level.endless else max(FEWEST_STEPS, 4 * self.size)

    def layout_at(self, move: int) -> "World":
        """For an episode that begins after so many moves of a run."""
        return self.layouts[bisect_right(self.layouts, move, lo=1, key=lambda layout: layout.since) - 1]

    @property
    def drifts(self) -> bool:
        """Whether slip, gusts or monsters leave the result of a move to chance."""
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
        """By state, action and outcome: the moves as they are meant, with the monsters going any way."""
        return self.allowed[:, :, None] & self.as_meant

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
        # Most have a route to a goal. Leaving their other outcomes out makes the search far smaller.
        has_route = (self.moves_to_goal != graph.UNREACHED) & self.chance[:, 0].all() & (self.as_meant.sum() == 1)
        if has_route.all():
            return np.asarray(has_route)
        outcomes = self.possible & (self.as_meant | ~has_route[:, None, None])
        return np.asarray(self.moves_until(ENDED, outcomes) != graph.UNREACHED)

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
        return 1.0 if self.layouts[-1]._outgrows_discount else DEFAULT_GAMMA

    @cached_property
    def hole_reward(self) -> float:
        """Of a hole that has none of its own. With no discount it must cost more than the walk that it would spare."""
        usual = DEFAULT_REWARDS[Kind.HOLE]
        if self.level.gamma is not None or not self.level.has(Kind.HOLE) or self.gamma < 1:
            return usual
        return min(usual, -(10.0 ** math.ceil(math.log10(self._dearest_route))))

    def reward_of(self, tile: Tile) -> float:
        return self.level.reward_of(tile, self.hole_reward)

    @cached_property
    def _outgrows_discount(self) -> bool:
        """Whether a goal is too far away for the default discount, and gamma 1 would serve better."""
        if self.states <= DISCOUNT_HORIZON or self.level.endless or self.level.has(Kind.MONSTER):
            return False  # undiscounted, to be caught would cost less than a long walk
        if self.moves_to_goal.max() <= DISCOUNT_HORIZON:
            return False
        holes = [tile for tile in self.level.tiles_used if tile.kind is Kind.HOLE]
        tempting = any(hole.reward is not None and hole.reward > -self._dearest_route for hole in holes)
        if holes and (tempting or self.level.step >= 0):
            return False
        return bool(self.moves_to_goal[self.reachable].max() > DISCOUNT_HORIZON)

    @property
    def _dearest_route(self) -> float:
        """More than any route can cost, with room for slips."""
        passed = [tile for tile in self.level.tiles_used if tile.kind not in (Kind.WALL, Kind.HOLE, Kind.CLIFF)]
        return 4 * self.states * max(-self.level.step, *(-self.level.reward_of(tile) for tile in passed))

    def reached_by(self, outcomes: Bools) -> Bools:
        """By state: whether the chosen outcomes lead there from a start."""
        # The table is its own list of edges. Those that lead to no one state lead to the end, which has none.
        heads = np.where(outcomes & (self.next_state != ANY_START), self.next_state, np.int32(self.end)).ravel()
        first = np.arange(self.states + 2).clip(max=self.states) * self.events[0].size
        return np.asarray(graph.Neighbours(first, heads).distances(self.starts)[: self.end] != graph.UNREACHED)

    def moves_until(self, event: int, outcomes: Bools) -> Ints:
        """By state: the fewest of the chosen outcomes up to and including one with this event."""
        tails, heads = self._edges(outcomes)
        last = self._states_with(outcomes & (self.events & event != 0))
        moves = graph.distances(self.states, heads, tails, last)
        fallers = self._states_with(outcomes & (self.next_state == ANY_START))
        starts = self.starts[moves[self.starts] != graph.UNREACHED]
        if len(fallers) and len(starts):
            # Only the nearest start can shorten a route, which saves an edge from every cliff to every start.
            nearest = np.full(len(fallers), starts[moves[starts].argmin()])
            moves = graph.distances(self.states, np.append(heads, nearest), np.append(tails, fallers), last)
        return np.where(moves == graph.UNREACHED, moves, moves + 1)

    def _edges(self, outcomes: Bools) -> tuple[Ints, Ints]:
        """The chosen outcomes that lead to one state, as pairs of states."""
        going_on = np.flatnonzero(outcomes & (self.next_state != self.end) & (self.next_state != ANY_START))
        return going_on // self.events[0].size, self.next_state.ravel()[going_on]

    def _states_with(self, outcomes: Bools) -> Ints:
        states = np.flatnonzero(outcomes) // self.events[0].size
        return np.asarray(states[np.diff(states, prepend=-1) != 0])

    def cell_of(self, state: int) -> Cell:
        row, column = self.cells[state].tolist()
        return row, column

    def describe(self, state: int) -> str:
        layer = self.layers.describe(self.layer_of[state])
        return place(self.cell_of(state)) + (f" ({layer})" if layer else "")

    @cached_property
    def state_at(self) -> Ints:
        """By row and column, in the layer where episodes begin."""
        return self.to_grid(self._numbers, NO_STATE)

    @cached_property
    def _numbers(self) -> Ints:
        return np.arange(self.states, dtype=np.int32)

    @cached_property
    def fullest_layer(self) -> int:
        """Of those in which nothing is done yet. Before a monster's first move, the agent can only be on a start."""
        progress = self.layers.progress_numbers
        return int((np.bincount(self.layer_of) * (progress == progress[0])).argmax())

    def check_layer(self, layer: object) -> int:
        if not isinstance(layer, int | np.integer) or not 0 <= layer < len(self.layers):
            choice = f"choose from 0 to {len(self.layers) - 1}" if len(self.layers) > 1 else "it has only layer 0"
            raise InputError(f"this level has no layer {layer}; {choice}")
        return int(layer)

    def states_in(self, layer: int) -> slice:
        return slice(*self.layer_of.searchsorted(np.array([layer, layer + 1], dtype=self.layer_of.dtype)).tolist())

    def state_grid(self, layer: int) -> Ints:
        """By row and column."""
        return self.to_grid(self._numbers, NO_STATE, layer) if layer else self.state_at

    def state_of(self, cell: Cell, layer: int = 0) -> int:
        """A cell chosen earlier may lie outside the level as it is now."""
        is_inside = cell[0] < self.level.rows and cell[1] < self.level.columns
        return int(self.state_grid(layer)[cell]) if is_inside else NO_STATE

    def counterparts(self, other: "World") -> Ints:
        """By state of another world: the state here that has the same cell and layer, or `NO_STATE`."""
        if other.layers is self.layers:
            return self._numbers
        layers = np.array([self.layers.number_of(other.layers[layer]) for layer in range(len(other.layers))])
        own, wanted = _place_codes(self.layer_of, self.cells), _place_codes(layers[other.layer_of], other.cells)
        found = own.searchsorted(wanted)
        return np.where(own.take(found, mode="clip") == wanted, found, NO_STATE)

    def symbols_in(self, layer: int) -> list[str]:
        """The level's rows as they look in a layer: without what is taken or no longer stands, and monsters moved."""
        level, now = self.level, self.layers[layer]
        lifted = [symbol for symbol, tile in level.tiles.items() if tile.is_lifted_at(self.since)]
        gone = [*now.taken, *(monster.home for monster in now.monsters), *(level.cells_of(*lifted) if lifted else ())]
        shown = painted(level, gone, level.symbol_of(Kind.FLOOR))
        for (row, column), cell, _ in now.monsters:
            shown = painted(shown, [cell], level.grid[row][column])
        return list(shown.grid)

    def landing_of(self, state: int, action: int, outcome: int) -> Cell:
        return divmod(int(self.landing[state, action, outcome]), self.level.columns)

    def to_grid(self, by_state: NDArray[Any], elsewhere: float = np.nan, layer: int = 0) -> NDArray[Any]:
        """Lay one entry a state out as rows and columns."""
        grid = np.full(self.walls.shape + by_state.shape[1:], elsewhere, dtype=np.result_type(by_state, elsewhere))
        states = self.states_in(layer)
        grid[self.cells[states, 0], self.cells[states, 1]] = by_state[states]
        grid[self.walls] = elsewhere  # a state in another layout
        return grid


def _place_codes(layers: Ints, cells: Ints) -> Ints:
    return np.asarray((layers.astype(np.int64) * MAX_SIDE + cells[:, 0]) * MAX_SIDE + cells[:, 1])
