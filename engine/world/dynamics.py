"""The order of a turn. Every mechanic has its say here, on the way from a Level to its transition table."""

from functools import cached_property
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from engine.actions import Action
from engine.arrays import Bools, Floats, Ints
from engine.events import CAUGHT, ENDED, LOST, NOISY, REWARDED, SLIPPED, WON
from engine.level.level import Kind
from engine.world.layers import Layers
from engine.world.mechanics import slip
from engine.world.mechanics.cliffs import Cliffs
from engine.world.mechanics.items import Doors, Items
from engine.world.mechanics.monsters import UNKNOWN, Monsters
from engine.world.mechanics.portals import Portals
from engine.world.mechanics.rewards import Rewards
from engine.world.mechanics.taxi import Taxi
from engine.world.mechanics.walls import Walls
from engine.world.mechanics.wind import Wind
from engine.world.terrain import Terrain
from engine.world.turns import Course, Turns
from engine.world.world import EXIT


class Mechanic(Protocol):
    def apply(self, turns: Turns) -> None: ...


class Outcomes(NamedTuple):
    """By state, action and outcome."""

    layer: Ints
    cell: Ints
    landing: Ints
    reward: Floats
    reward_sd: Floats
    events: Ints


class Dynamics:
    """An outcome is a *drift*, which is a slip, a gust and a start to fall back to, and then the monsters' choice."""

    def __init__(self, terrain: Terrain, layers: Layers, starts: Ints, move: int) -> None:
        """With the walls that stand after so many moves. `starts` are cells."""
        level = terrain.level
        self.terrain, self.layers, self.actions = terrain, layers, level.actions
        self.walls, self.wind, self.rewards = Walls(terrain, move), Wind(terrain), Rewards(terrain)
        self._barrier = Doors(terrain, layers).are_locked if level.has(Kind.DOOR) else None
        self._after_moving: list[Mechanic] = [
            *([Portals(terrain)] if level.has(Kind.PORTAL) else []),
            *([Cliffs(terrain, starts)] if level.has(Kind.CLIFF) else []),
            *([Items(terrain, layers)] if len(layers.items) else []),
            *([Taxi(terrain, layers)] if len(layers.stands) else []),
        ]
        self.monsters = Monsters(terrain, self.walls, layers) if len(layers.homes) else None

        held = self.rewards.acts_on_leaving
        is_left = ~terrain.of_kind(Kind.WALL, Kind.CLIFF, Kind.GOAL, Kind.HOLE, Kind.PORTAL) | bool(level.wall_changes)
        self._turnings = slip.turnings(level, np.where(is_left & ~held, terrain.lookup(level.slip_of), 0.0))
        self._gusts = self.wind.gusts(exempt=held | ~is_left)
        # With one layer, the table can say "any start" instead.
        self._restarts = len(starts) if level.has_layers and level.has(Kind.CLIFF) else 1
        self._choices = self.monsters.choices if self.monsters else 1
        self.outcome_count = len(self._turnings) * len(self._gusts) * self._restarts * self._choices

    def agent_turns(self, layers: Ints, cells: Ints) -> Turns:
        """All that happens before the monsters move."""
        turns = Turns.of(layers, cells, self._courses)
        self.walls.move(turns, self.wind, self._barrier)
        self.rewards.pay(turns)
        for mechanic in self._after_moving:
            mechanic.apply(turns)
        return turns

    def outcomes(self, layers: Ints, cells: Ints) -> Outcomes:
        turns = self.agent_turns(layers, cells)
        course = np.repeat(self.course_of, self._choices, axis=1)
        made = Outcomes._make(getattr(turns, name).take(course, axis=1) for name in Outcomes._fields)
        if self.monsters:
            choice = np.arange(self.outcome_count) % self._choices
            layer, catcher = (part[:, course, choice] for part in self.monsters_turn(turns.layer, turns.cell))
            caught = (catcher != UNKNOWN) & (made.events & ENDED == 0)
            made.reward[caught] = self.terrain.reward[catcher[caught]]
            made.reward_sd[caught] = self.terrain.reward_sd[catcher[caught]]
            made.events[caught] |= CAUGHT | LOST
            made = made._replace(layer=layer)
        events = made.events
        events |= (self._slips & ~self.rewards.acts_on_leaving[cells, None, None]) * np.uint32(SLIPPED)
        events |= (made.reward_sd > 0) * np.uint32(NOISY)
        events |= ((made.reward > 0) | (events & WON != 0)) * np.uint32(REWARDED)
        return made

    def monsters_turn(self, layers: Ints, cells: Ints) -> tuple[Ints, Ints]:
        """By choice, along a new last axis: the next layer, and the monster that the agent meets, if any."""
        assert self.monsters is not None
        after, walked_into = self.monsters.moved(layers), self.monsters.catchers(layers, cells)[..., None]
        return after, np.where(walked_into != UNKNOWN, walked_into, self.monsters.catchers(after, cells[..., None]))

    def allowed(self, layers: Ints, cells: Ints) -> Bools:
        """By state and action. A cell that is walled in may have none."""
        allowed = np.ones((len(cells), len(self.actions)), dtype=bool)
        if not self.terrain.level.wall_moves:
            down, right = np.array([action.direction for action in self.actions]).T
            by_action = np.broadcast_to(layers[:, None], allowed.shape)
            _, allowed = self.walls.step(cells[:, None], down, right, by_action, self._barrier)
            allowed[self.rewards.acts_on_leaving[cells]] = True
        allowed[self.rewards.ending[cells] != 0] = np.arange(len(self.actions)) == EXIT
        return allowed

    def drift_chances(self, cells: Ints) -> Floats:
        """By state and drift."""
        chances = [self._turnings[turning][cells] * self._gusts[gust][cells] for turning, gust, _ in self._drifts]
        return np.column_stack(chances) / self._restarts

    def chances(self, layers: Ints, cells: Ints) -> Floats:
        """By state and outcome."""
        drifts = self.drift_chances(cells)
        if self.monsters is None:
            return drifts
        return (drifts[:, :, None] * self.monsters.chances(layers)[:, None]).reshape(len(cells), -1)

    @cached_property
    def headings(self) -> list[list[Action]]:
        """By action and outcome: the way that it really goes."""
        return [[self._courses[course].heading for course in np.repeat(row, self._choices)] for row in self.course_of]

    @cached_property
    def as_meant(self) -> Bools:
        """By outcome: whether there is neither slip nor gust."""
        return np.repeat([drift[:2] == (slip.STRAIGHT, 0) for drift in self._drifts], self._choices)

    @cached_property
    def course_of(self) -> Ints:
        """By action and drift."""
        number = {course: index for index, course in enumerate(self._courses)}
        return np.array([[number[_course(action, *drift)] for drift in self._drifts] for action in self.actions])

    @cached_property
    def _drifts(self) -> list[tuple[slip.Turning, int, int]]:
        return list(product(self._turnings, self._gusts, range(self._restarts)))

    @cached_property
    def _courses(self) -> list[Course]:
        return list(dict.fromkeys(_course(action, *drift) for action in self.actions for drift in self._drifts))

    @cached_property
    def _slips(self) -> Bools:
        """By action and outcome."""
        return np.array([[way is not meant for way in self.headings[at]] for at, meant in enumerate(self.actions)])


def _course(action: Action, turning: slip.Turning, gust: int, restart: int) -> Course:
    return Course(slip.turned(action, turning), True, gust, restart) if action.is_move else Course(action, False)
