"""How often the advice solves a level that the default settings did not, and how long the search takes."""

import time
from collections import Counter
from dataclasses import replace
from random import Random

import engine
from benchmarks.common import percentile
from engine.level.generators import generate
from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.world.building import build_world

LEVELS = 300
KINDS = ("maze", "rooms", "lake", "field", "slippery", "sparse", "two-goals", "cliff", "windy")


def field(rows, columns, random, hazard="H"):
    grid = [random.choices([".", "#", hazard], (80, 14, 6), k=columns) for _ in range(rows)]
    grid[0][0], grid[-1][-1] = "S", "G"
    return Level(tuple(map("".join, grid)))


def level_of(kind, random):
    rows, columns = random.randint(4, 20), random.randint(4, 20)
    if kind in ("maze", "rooms", "lake"):
        return replace(generate(kind, rows, columns, random.randrange(1000)), learner={})
    level = field(rows, columns, random, "C" if kind == "cliff" else "H")
    if kind == "slippery":
        return replace(level, slip=random.choice((0.1, 0.2, 0.3)))
    if kind == "sparse":
        return replace(level, step=0, tiles={**NATIVE_TILES, "G": Tile(Kind.GOAL, 1), "H": Tile(Kind.HOLE, -1)})
    if kind == "two-goals":
        tiles = {**NATIVE_TILES, "G": Tile(Kind.GOAL, 100), "g": Tile(Kind.GOAL, 1)}
        return replace(level, grid=("S.g" + level.grid[0][3:], *level.grid[1:]), tiles=tiles)
    if kind == "windy":
        return replace(level, wind=(0, *random.choices((0, 0, 1), k=columns - 2), 0))
    return level


def ordinary_worlds(count, seed=0):
    """Those whose best policy goes to a goal."""
    random = Random(seed)
    while count:
        world = build_world(level_of(KINDS[count % len(KINDS)], random))
        if engine.solve(world).success > 0.5:
            yield KINDS[count % len(KINDS)], world
            count -= 1


def measure():
    unsolved, cured, seconds = Counter(), Counter(), []
    for kind, world in ordinary_worlds(LEVELS):
        for agent in ("q-learning", "sarsa"):
            run = engine.train(world, agent=agent)
            if not run.greedy.solved:
                assert run.cause
                began, advice = time.perf_counter(), run.advice
                seconds.append(time.perf_counter() - began)
                unsolved[kind] += 1
                cured[kind] += bool(advice and engine.train(world, **{"agent": agent, **advice}).greedy.solved)
    return {
        "runs": 2 * LEVELS,
        "unsolved": unsolved.total(),
        "solved by the advice": cured.total(),
        **{f"{kind}: share solved by the advice": cured[kind] / count for kind, count in unsolved.items()},
        "search, median (s)": percentile(seconds, 50),
        "search, longest (s)": max(seconds),
    }
