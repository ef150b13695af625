"""The Gymnasium environments that a script may use, each as one of our worlds and a way to renumber it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.homework.tables import Spaces
from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.world.numbering import LAKE_ACTIONS, TAXI_ACTIONS, action_numbers, observed_states, taxi_states
from engine.world.world import NO_STATE, World

CLIFF = ("." * 12,) * 3 + ("S" + "C" * 10 + "G",)


@dataclass(frozen=True, eq=False)
class Environment:
    world: World
    states: Ints  # the world's state for each of the script's, or NO_STATE
    actions: Ints  # likewise
    max_steps: int | None

    def table_from(self, theirs: Floats) -> Floats:
        table, known = np.zeros(self.world.allowed.shape), self.states != NO_STATE
        table[np.ix_(self.states[known], self.actions)] = theirs[known]
        return table


def environment_classes() -> tuple[type, ...]:
    from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

    from engine.world.gym import GridEnv

    return FrozenLakeEnv, CliffWalkingEnv, TaxiEnv, GridEnv


def spaces_of(env: Any) -> Spaces:
    states, actions = int(env.observation_space.n), int(env.action_space.n)
    if hasattr(env, "locs"):
        return Spaces(states, actions, (5, 5, 5, 4))
    return Spaces(states, actions, tuple(env.desc.shape if hasattr(env, "desc") else env.shape))


def level_of(env: Any) -> Level:
    if hasattr(env, "world"):
        return env.world.level  # type: ignore[no-any-return]
    if hasattr(env, "locs"):
        return _taxi(env)
    if hasattr(env, "desc"):
        return _lake(env)
    return Level(CLIFF, {**NATIVE_TILES, "G": Tile(Kind.GOAL, -1.0)}, "CliffWalking", gamma=1.0, slip=_slip(env))


def environment_of(env: Any, max_steps: int | None) -> Environment:
    from engine.world.building import build_world

    if hasattr(env, "world"):
        return Environment(env.world, observed_states(env.world), np.arange(env.world.action_count), env.max_steps)
    world = build_world(level_of(env))
    if hasattr(env, "locs"):
        return Environment(world, taxi_states(world), action_numbers(world, TAXI_ACTIONS), max_steps)
    actions = action_numbers(world, LAKE_ACTIONS) if hasattr(env, "desc") else np.arange(world.action_count)
    return Environment(world, observed_states(world), actions, max_steps)


def _slip(env: Any) -> float:
    outcomes = env.P[int(env.initial_state_distrib.argmax())][0]
    return 0.0 if len(outcomes) == 1 else float(1 - outcomes[1][0])


def _taxi(env: Any) -> Level:
    """In the rain a blocked move never drifts, and here it can, so the exact values are then only near."""
    from engine.level.reading import load_level

    outcomes = env.P[0][0]
    return replace(load_level("taxi").level, about="", slip=float(1 - outcomes[0][0]), learner={})


def _lake(env: Any) -> Level:
    """Its rewards are read from its table, which the script may have changed."""
    letters = env.desc.ravel().tobytes().decode()
    paid = {
        letters[after]: float(reward)
        for state, moves in env.P.items()
        if letters[state] not in "GH"
        for outcomes in moves.values()
        for _, after, reward, _ in outcomes
    }
    tiles = dict(NATIVE_TILES)
    tiles |= {letter: replace(tiles[letter], reward=paid.get(letter, 0.0)) for letter in "GH"}
    grid = tuple("".join(one if one in "SGH" else "." for one in row.tobytes().decode()) for row in env.desc)
    step = paid.get("F", paid.get("S", 0.0))
    return Level(grid, tiles, "FrozenLake", format="frozenlake", gamma=0.99, step=step, slip=_slip(env))
