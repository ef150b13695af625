"""Predict: draw the route that the learner will settle on, or work out its next updates. The measure sets these."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges.challenge import Challenge, actions_in
from engine.campaign.table import StageTable
from engine.errors import InputError
from engine.events import ENDED, FELL
from engine.level.level import Cell, Level
from engine.world.world import EXIT, World


class DrawRoute(Challenge):
    KIND, ANSWER = "predict", "route"

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        return cls() if table.given.get("measure") == "route" else None

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        route = actions_in(answer, setup.world)
        cells, end, _ = traced(setup.world, route)
        if end is not None or len(cells) <= len(route):
            raise InputError("the route must lead from the start to where an episode ends, and stop there")
        return replace(setup.attempt, route=route)


class WorkOut(Challenge):
    KIND, ANSWER = "predict", "answers"

    @classmethod
    def read(cls, table: StageTable, level: Level) -> Self | None:
        return cls() if table.given.get("measure") == "streak" else None

    def solved(self, setup: Setup, answer: Any) -> Attempt:
        if not (isinstance(answer, list) and all(type(one) in (int, float) and abs(one) < 1e300 for one in answer)):
            raise InputError("write the answers in order, as in answers = [4, -0.5]")
        return replace(setup.attempt, answers=tuple(map(float, answer)))


class Traced(NamedTuple):
    cells: list[Cell]
    state: int | None  # in which it stops, unless that is an ending
    earned: float


def traced(world: World, route: tuple[int, ...]) -> Traced:
    """Where these actions lead when nothing slips."""
    state, earned = int(world.starts[0]), 0.0
    cells = [world.cell_of(state)]
    for action in route:
        move = state, action, 0
        cells.append(world.landing_of(*move))
        state, earned = int(world.next_state[move]), earned + float(world.reward[move])
        if world.events[move] & (ENDED | FELL):
            return Traced(cells, None, earned)
        if world.is_exit[state]:
            return Traced(cells, None, earned + float(world.reward[state, EXIT, 0]))
    return Traced(cells, state, earned)
