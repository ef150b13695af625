"""How good a learner's greedy policy is."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.events import CAUGHT, ENDED, LOST, WON
from engine.level.level import Cell
from engine.solver.chain import RESTART
from engine.solver.episodes import Episodes
from engine.solver.problem import Problem
from engine.solver.solution import Solution
from engine.solver.sweeping import sweep_episodes
from engine.world.world import ANY_START, World

Outcome = Literal["goal", "hole", "loop"]

REACHING_SHARE = 0.95  # of the best policy's success
REGRET_SHARE = 0.05  # of the best policy's stakes
ROUNDING = 1e-9
HALVINGS = 60  # after which a chance no longer shows beside 1


@dataclass(frozen=True)
class Walk:
    outcome: Outcome
    moves: int
    cells: tuple[Cell, ...]  # the start, then where each move landed
    states: tuple[int, ...]  # those that it moved from, and last the one that it came round to, if it did


@dataclass(frozen=True)
class Verdict:
    success: float  # the chance of ending on a goal within the step limit
    reaches_goal: bool
    solved: bool
    value: float
    regret: float  # the best value at the start, less this policy's
    outcome: Outcome | None  # with `moves`, `None` where chance makes one walk meaningless
    moves: int | None


@dataclass(frozen=True)
class Prospects:
    """What becomes of a policy's episodes, averaged over starts."""

    hole: float  # the chance of ending in one, or of being caught
    caught: float
    moves: float  # expected, and infinite if the episode may never end
    gain: float  # reward a move in the long run


def walk(world: World, actions: Ints, start: int | None = None) -> Walk:
    """Follow one action a state from the first start, as intended, until it ends, falls or comes round again."""
    state, events = int(world.starts[0]) if start is None else start, 0
    cells, states, seen = [world.cell_of(state)], [state], set()
    while state not in seen:
        seen.add(state)
        move = state, int(actions[state]), 0
        if not world.is_exit.item(state):
            cells.append(world.landing_of(*move))
        state, events = world.next_state.item(move), world.events.item(move)
        if state in (world.end, ANY_START):
            break
        states.append(state)
    outcome: Outcome = "goal" if events & WON else "hole" if events & ENDED else "loop"
    return Walk(outcome, len(cells) - 1, tuple(cells), tuple(states))


def expected_moves(world: World, actions: Ints) -> float:
    """Infinite if the episode may never end."""
    swept = None if world.is_exit.any() else sweep_episodes(world, actions, [], 1.0)
    return swept.moves if swept else prospects(world, actions).moves


def prospects(world: World, actions: Ints) -> Prospects:
    problem = Problem.of(world, 1.0)
    chances = problem.chances(actions)
    pays = world.chance_of(LOST), world.chance_of(CAUGHT), ~world.is_exit, world.mean_reward
    *totals, reward = problem.chain(chances).worths([(chances * pay).sum(axis=0) for pay in pays], 1.0)
    hole, caught, moves = (float(total.values[RESTART]) for total in totals)
    gain = 0.0 if reward.gain is None else float(reward.gain.value[RESTART])
    return Prospects(hole, caught, moves, gain)


def _mean_sizes(world: World) -> Floats:
    """By action and state: the expected size of the reward. An action at a time, to spare a copy of the table."""
    sizes = (np.abs(world.reward[:, action]) for action in range(world.action_count))
    return np.array([np.einsum("sk,sk->s", size, world.chance) for size in sizes])


def episodes_of(world: World, policies: Ints) -> Episodes:
    """Of policies with one action a state."""
    return Episodes(world, np.eye(world.action_count)[policies])


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best policy under one discount and step limit, against which others are judged."""

    world: World
    gamma: float
    solution: Solution
    max_steps: int
    success: float
    stakes: float

    @classmethod
    def of(cls, world: World, gamma: float, solution: Solution, max_steps: int) -> Self:
        swept = sweep_episodes(world, solution.policy, [_mean_sizes(world)], gamma)
        # Each stretch of twice the expected moves finishes half of the episodes that are left, or more.
        if swept and max_steps >= HALVINGS * 2 * swept.most_moves:
            return cls(world, gamma, solution, max_steps, solution.success, swept.totals[0])
        episodes = episodes_of(world, solution.policy[None])
        success, stakes = float(episodes.successes(max_steps)[0]), float(episodes.stakes(gamma)[0])
        return cls(world, gamma, solution, max_steps, success, stakes)

    def judge(self, policy: Ints) -> Verdict:
        episodes = episodes_of(self.world, policy[None])
        success, value = episodes.successes(self.max_steps), episodes.values(self.gamma)
        reaches_goal, regret = self._reaches_goal(success), self._regret(value)
        route = None if self.world.drifts else walk(self.world, policy)
        return Verdict(
            success=float(success[0]),
            reaches_goal=bool(reaches_goal[0]),
            solved=bool((reaches_goal[0] or self.world.level.endless) and self._is_small(regret)[0]),
            value=float(value[0]),
            regret=float(regret[0]),
            outcome=route.outcome if route else None,
            moves=route.moves if route else None,
        )

    def judge_all(self, policies: Ints) -> tuple[Bools, Bools]:
        """By policy: `reaches_goal` and `solved`. This is quicker than a whole verdict on each."""
        episodes = episodes_of(self.world, policies)
        reaches_goal = self._reaches_goal(episodes.successes(self.max_steps, self._needed_success))
        candidates = reaches_goal | self.world.level.endless
        solved = candidates.copy()
        if candidates.any():
            reaching = episodes if candidates.all() else episodes_of(self.world, policies[candidates])
            solved[candidates] = self._is_small(self._regret(reaching.values(self.gamma)))
        return reaches_goal, solved

    @property
    def _needed_success(self) -> float:
        return max(REACHING_SHARE * self.success * (1 - ROUNDING), float(np.finfo(float).tiny))

    def _reaches_goal(self, successes: Floats) -> Bools:
        return successes >= self._needed_success

    def _regret(self, values: Floats) -> Floats:
        best = self.solution.start_value
        rounding = ROUNDING * self.stakes if np.isfinite(self.stakes) else 0.0
        return np.subtract(best, values, out=np.zeros(len(values)), where=values < best - rounding)

    def _is_small(self, regrets: Floats) -> Bools:
        return np.isfinite(regrets) & (regrets <= REGRET_SHARE * self.stakes * (1 + ROUNDING))
