"""Running until something happens, at full speed, and stopping on that very move."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine import solver
from engine.analysis.reference import optimum_of
from engine.arrays import Bools
from engine.events import CAUGHT, EXPLORED, FELL, FLIPPED, LOST, REWARDED, SERVED, TOOK, UPDATED, WARPED
from engine.level.level import Cell, Kind, Level
from engine.run.assembly import FOREVER
from engine.run.learner import Breakpoint
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.world.world import World


def has_solved(state: LearnerState, optimum: solver.Optimum) -> bool:
    world = state.world
    has_one_walk = not world.drifts and len(world.starts) == 1 and not world.level.endless
    if has_one_walk and solver.walk(world, state.greedy).outcome != "goal":
        return False  # and far quicker to tell
    return bool(optimum.judge_all(state.greedy[None])[1][0])


def is_optimal(state: LearnerState, optimum: solver.Optimum) -> bool:
    """Whether the greedy policy is worth as much from the start as the best one."""
    reach, greedy = np.flatnonzero(state.greedy_reach), state.greedy
    # Best actions alone can still go round in a loop that costs nothing.
    return bool(optimum.solution.best[reach, greedy[reach]].all()) and optimum.judge(greedy).regret == 0


@dataclass(frozen=True)
class Condition:
    label: str
    events: int
    holds: Callable[[LearnerState, solver.Optimum], bool] | None = None  # of the greedy policy
    of_cell: bool = False
    needs: tuple[Kind, ...] = ()  # one of these tiles

    def is_about(self, level: Level) -> bool:
        return not self.needs or level.has(*self.needs)


CONDITIONS = {
    "reward": Condition("a reward or a goal", REWARDED),
    "fall": Condition("a fall, or an episode lost", FELL | LOST),
    "take": Condition("a coin or a key being taken", TOOK, needs=(Kind.COIN, Kind.KEY)),
    "warp": Condition("a jump through a portal", WARPED, needs=(Kind.PORTAL,)),
    "catch": Condition("a monster's catch", CAUGHT, needs=(Kind.MONSTER,)),
    "serve": Condition("a pick-up or a drop-off", SERVED, needs=(Kind.STAND,)),
    "explore": Condition("an exploring move", EXPLORED),
    "flip": Condition("an arrow flips", FLIPPED),
    "cell": Condition("the chosen cell is updated", UPDATED, of_cell=True),
    "solved": Condition("the level is solved", FLIPPED, has_solved),
    "optimal": Condition("the policy is optimal", FLIPPED, is_optimal),
}


def _can_happen(condition: Condition, world: World) -> bool:
    """As far as the level goes."""
    is_the_agents = condition.events & (EXPLORED | FLIPPED | UPDATED)
    return bool(is_the_agents or any((one.events[one.possible] & condition.events).any() for one in world.layouts))


def why_never(condition: Condition, state: LearnerState, cell: Cell | None) -> str | None:
    """The reason, if it is plain that this condition cannot come about."""
    settings, world = state.settings, state.world
    if condition.of_cell and (cell is None or not (world.cells == cell).all(axis=1).any()):
        return "Choose a cell that the agent can stand on first, with the arrow keys or the mouse."
    if settings.predicts and condition.events == FLIPPED:
        return "A prediction follows a fixed policy, so it has no arrows to change."
    if settings.plans and not condition.events & (FLIPPED | UPDATED):
        return f"{settings.title} makes no moves."
    explores = not settings.predicts and (settings.policy == "softmax" or state.now.epsilon > 0)
    if condition.events == EXPLORED and not explores:
        return "This agent never explores."
    if not _can_happen(condition, world):
        return f"This level has no such thing as {condition.label}."
    return None


class Until:
    """One search for a goal, which may be spread over many calls."""

    def __init__(self, condition: Condition, cell: Cell | None = None) -> None:
        self.condition, self._cell = condition, cell

    def is_met(self, state: LearnerState) -> bool:
        return bool(self.condition.holds and self.condition.holds(state, optimum_of(state.world, state.settings)))

    def advance(self, run: Run, moves: int, last_episode: int = FOREVER) -> bool:
        """True if the condition came about on the move where this stopped, which may be short of `moves` without it."""
        before = run.state.world, run.state.settings
        if self.condition.holds and run.state.world is not run.state.last_layout:
            last_episode = min(last_episode, run.state.now.episode + 1)  # the walls may change with any episode
        arrows = run.state.greedy if self.condition is CONDITIONS["flip"] else None
        moves = min(moves, run.next_change - run.step)
        stopped = run.advance(moves, last_episode, Breakpoint(self.condition.events, self._watched(run.state)))
        if self.condition.holds is None:
            # A move with many updates can flip an arrow and flip it back.
            return stopped and (arrows is None or not np.array_equal(arrows, run.state.greedy))
        return (stopped or before != (run.state.world, run.state.settings)) and self.is_met(run.state)

    def _watched(self, state: LearnerState) -> Bools | None:
        if self.condition.of_cell:
            return np.asarray((state.world.cells == self._cell).all(axis=1))
        return state.greedy_reach if self.condition.holds else None
