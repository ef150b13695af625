"""A learner's whole state, and what can be read off it."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine.algorithms.registry import Keeps
from engine.algorithms.sweeps import Sweep
from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.events import DIVERGED
from engine.run.features import Basis, basis_of
from engine.runtime.agent import LENGTH, RETURN, TRUNCATIONS, Now
from engine.runtime.records import Moved, Update
from engine.settings import Settings
from engine.solver import backup, walk
from engine.world.world import World

Tables = Mapping[str, NDArray[Any]]


class Overflow(InputError):
    def __init__(self) -> None:
        super().__init__("the values are growing without bound, so learning cannot go on; lower alpha or lambda")


def greedy_on(world: World, values: Floats, gamma: float) -> Ints:
    """A prediction has no Q, so its greedy policy looks one move ahead on V."""
    return np.asarray(backup(world, values, gamma).argmax(axis=1))


class Curve(NamedTuple):
    """Means over bins of episodes. A bin is one episode until the run outgrows the curve."""

    episodes: Ints  # the last of each bin, from 1
    returns: Floats
    lengths: Floats
    truncated: Floats  # the share that hit the step limit


@dataclass(eq=False)
class LearnerState:
    last_layout: World
    settings: Settings
    tables: Tables  # `q` and the arrays of a `Memory`, or those of a planner's `Sweep`
    now: Now
    moved: Moved | None = None
    updates: tuple[Update, ...] = ()  # of the latest move; `moved.logged` counts any that did not fit
    _worked_out_at: int | None = field(default=None, init=False)  # the step at which all of `q` followed the weights

    def __post_init__(self) -> None:
        self.last_layout = self.last_layout.layouts[-1]

    @property
    def world(self) -> World:
        """With the walls in force. A planner makes no moves, so it has the last."""
        if len(self.last_layout.layouts) == 1 or self.settings.plans:
            return self.last_layout
        return self.last_layout.layout_at(self.now.step - self.now.length)

    def copy(self) -> Self:
        # A planner never changes a table, so its own can be shared.
        tables = self.tables if self.settings.plans else {name: table.copy() for name, table in self.tables.items()}
        return replace(self, tables=tables, now=copy(self.now))

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in self.tables.values())

    @property
    def q(self) -> Floats:
        """By state and action, with -inf for a move that is not an action. A prediction has V in column 0."""
        q = self.tables["q"][: self.world.states]
        if self._worked_out_at != self.now.step and self.basis:
            np.copyto(q, self.basis.values(self.tables["feature_weights"]), where=q != -np.inf)
            self._worked_out_at = self.now.step
        return q

    @property
    def basis(self) -> Basis | None:
        """The features, if the values are not a table."""
        return basis_of(self.last_layout, self.settings.features) if self.settings.features else None

    @property
    def values(self) -> Floats:
        """V(s), which for control is max Q(s, a)."""
        return self.tables["values"] if self.settings.plans else self.q.max(axis=1)

    @property
    def greedy(self) -> Ints:
        """Each state's first best action."""
        if self.settings.predicts:
            return greedy_on(self.world, self.values, self.settings.gamma)
        return np.asarray(self.q.argmax(axis=1))

    @property
    def greedy_reach(self) -> Bools:
        """By state: whether the greedy policy can get there."""
        world, greedy = self.world, self.greedy
        if world.drifts or len(world.starts) > 1:
            return world.reached_by(world.possible & (np.arange(world.action_count) == greedy[:, None])[:, :, None])
        return np.isin(np.arange(world.states), walk(world, greedy).states)

    @property
    def sweep(self) -> Sweep:
        """Of a planner."""
        return Sweep._make(self.tables[name] for name in Sweep._fields)

    @property
    def visits(self) -> Ints:
        """By state. Not of a planner, and nor is the next."""
        return self.tables["visits"]

    @property
    def update_counts(self) -> Ints:
        return self.tables["updates"][: self.world.states]

    @property
    def truncated_episodes(self) -> int:
        """Those that were cut short, which the stretches of an endless level are not."""
        return 0 if self.world.level.endless else int(self.tables["curve"][:, TRUNCATIONS].sum())

    @property
    def visited(self) -> Bools:
        """By state. A planner sweeps them all, and features bring news to states where the agent has never been."""
        if self.settings.plans or isinstance(self.settings.q0, str):  # a given table has values for them all
            return np.ones(self.world.states, dtype=bool)
        visited = self.tables["visits"] > 0
        return self.basis.sharing_with(visited) if self.basis else visited

    @property
    def has_settled(self) -> bool:
        """Whether a planner has converged."""
        return self.settings.plans and bool(self.tables["settled"])

    @property
    def has_diverged(self) -> bool:
        return bool(self.now.met & DIVERGED)

    @property
    def has_stopped(self) -> bool:
        """Whether no budget would take it further."""
        return self.has_settled or self.has_diverged

    @property
    def total_reward(self) -> float:
        return float(self.tables["curve"][:, RETURN].sum()) + self.now.score

    @property
    def curve(self) -> Curve:
        width, count = 1 << self.now.curve_shift, 0 if self.settings.plans else self.now.episode
        ends = np.minimum(np.arange(width, count + width, width), count)
        means = self.tables["curve"][: len(ends)] / np.diff(ends, prepend=0)[:, None]
        return Curve(ends, means[:, RETURN], means[:, LENGTH], means[:, TRUNCATIONS])

    def live_traces(self) -> tuple[Ints, Floats]:
        """The state and strength of each eligibility trace, the strongest last."""
        if self.settings.rule.keeps is not Keeps.TRACES:
            return np.zeros(0, dtype=int), np.zeros(0)
        return self.tables["moves"][: self.now.kept, 0], self.tables["weights"][: self.now.kept]

    def queued(self) -> tuple[Ints, Ints, Floats]:
        """The state, action and priority of each move in the queue of prioritized sweeping, the most urgent first."""
        if self.settings.rule.keeps is not Keeps.QUEUED_MODEL:
            return np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.zeros(0)
        queue, moves, priorities = (self.tables[name] for name in ("queue", "moves", "priorities"))
        slots = queue[1 : queue[0] + 1]
        slots = slots[np.argsort(-priorities[slots], kind="stable")]
        return moves[slots, 0], moves[slots, 1], priorities[slots]

    def spanned_states(self) -> Ints:
        """The states whose rewards make up the latest n-step or Monte Carlo target, oldest first."""
        if self.moved is None or not self.updates or self.updates[0].span == 1:
            return np.zeros(0, dtype=int)
        end = self.updates[0].span if self.settings.rule.keeps is Keeps.EPISODE else self.moved.time + 1
        slots = np.arange(end - self.updates[0].span, end) % len(self.tables["moves"])
        return np.asarray(self.tables["moves"][slots, 0])
