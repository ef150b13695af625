"""Running until something happens, at the kernel's speed, and stopping on that very move."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine import solver
from engine.assembly import FOREVER
from engine.events import EXPLORED, FELL, FLIPPED, LOST, REWARDED, UPDATED
from engine.learner import Lookout
from engine.level import Cell
from engine.run import Run
from engine.state import State, state_at
from engine.truth import optimum_of
from engine.world import NO_STATE, Bools


def has_solved(state: State, optimum: solver.Optimum) -> bool:
    world = state.world
    if not world.drifts and len(world.starts) == 1 and solver.walk(world, state.greedy).outcome != "goal":
        return False  # and far quicker to tell
    return bool(optimum.judge_all(state.greedy[None])[1][0])


def is_optimal(state: State, optimum: solver.Optimum) -> bool:
    """Whether the greedy policy is worth as much from the start as the best one."""
    reach, greedy = np.flatnonzero(state.greedy_reach), state.greedy
    # Best actions alone can still go round in a loop that costs nothing.
    return bool(optimum.solution.best[reach, greedy[reach]].all()) and optimum.judge(greedy).regret == 0


@dataclass(frozen=True)
class Goal:
    label: str
    events: int
    holds: Callable[[State, solver.Optimum], bool] | None = None  # of the greedy policy
    of_cell: bool = False


GOALS = {
    "reward": Goal("a reward or a goal", REWARDED),
    "fall": Goal("a fall, off a cliff or into a hole", FELL | LOST),
    "explore": Goal("an exploring move", EXPLORED),
    "flip": Goal("an arrow flips", FLIPPED),
    "cell": Goal("the chosen cell is updated", UPDATED, of_cell=True),
    "solved": Goal("the level is solved", FLIPPED, has_solved),
    "optimal": Goal("the policy is optimal", FLIPPED, is_optimal),
}


def why_never(goal: Goal, state: State, cell: Cell | None) -> str | None:
    """The reason, if it is plain that this goal cannot come about."""
    settings, world = state.settings, state.world
    if goal.of_cell and (cell is None or state_at(world, cell) == NO_STATE):
        return "Choose a cell that the agent can stand on first, with the arrow keys or the mouse."
    if settings.predicts and goal.events == FLIPPED:
        return "A prediction follows a fixed policy, so it has no arrows to change."
    if settings.plans and not goal.events & (FLIPPED | UPDATED):
        return f"{settings.title} makes no moves."
    if goal.events == EXPLORED and (settings.predicts or (settings.policy != "softmax" and state.now.epsilon == 0)):
        return "This agent never explores."
    if goal.events & (REWARDED | FELL) and not (world.events[world.possible] & goal.events).any():
        return f"This level has no such thing as {goal.label}."
    return None


class Until:
    """One search for a goal, which may be spread over many calls."""

    def __init__(self, goal: Goal, cell: Cell | None = None) -> None:
        self.goal, self._cell = goal, cell

    def is_met(self, state: State) -> bool:
        return bool(self.goal.holds and self.goal.holds(state, optimum_of(state.world, state.settings)))

    def advance(self, run: Run, moves: int, last_episode: int = FOREVER) -> bool:
        """True if the goal came about on the move where this stopped, which may be short of `moves` without it."""
        before = run.state.world, run.state.settings
        arrows = run.state.greedy if self.goal is GOALS["flip"] else None
        moves = min(moves, run.next_change - run.step)
        stopped = run.advance(moves, last_episode, Lookout(self.goal.events, self._watched(run.state)))
        if self.goal.holds is None:
            # A move with many updates can flip an arrow and flip it back.
            return stopped and (arrows is None or not np.array_equal(arrows, run.state.greedy))
        return (stopped or before != (run.state.world, run.state.settings)) and self.is_met(run.state)

    def _watched(self, state: State) -> Bools | None:
        if self.goal.of_cell:
            return np.asarray((state.world.cells == self._cell).all(axis=1))
        return state.greedy_reach if self.goal.holds else None
