"""Levels for the duel: small, seeded, and with a best flag that has to be looked for."""

from itertools import product
from random import Random

import numpy as np

from engine import solver
from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.world.building import build_world

ROWS, COLUMNS = 4, 8
SCATTERED = "#####HHH~~~~~"
# For each flag, the rewards that it may have, and its distances from the start, walls aside.
PRIZES = {"a": (range(3, 9), range(2, 4)), "b": (range(10, 25), range(4, 7)), "c": (range(14, 35), range(6, 12))}
FEWEST_MOVES = 5  # of the best route
LEARNER = {"max_steps": 25, "episodes": 500, "q0": 35.0}


def arena(seed: int) -> Level:
    """Every open cell can be reached, and the best route leads past a nearer flag to one that is well away."""
    random = Random(seed)
    while not _is_fair(level := _scattered(random, seed)):
        pass
    return level


def _scattered(random: Random, seed: int) -> Level:
    grid = [["."] * COLUMNS for _ in range(ROWS)]
    free = random.sample(list(product(range(ROWS), range(COLUMNS))), ROWS * COLUMNS)
    start = next(cell for cell in free if cell[1] in (0, 1, COLUMNS - 2, COLUMNS - 1))
    for symbol in ("S", *PRIZES, *SCATTERED):
        distances = PRIZES[symbol][1] if symbol in PRIZES else range(1 if symbol == "S" else ROWS + COLUMNS)
        row, column = next(cell for cell in free if abs(cell[0] - start[0]) + abs(cell[1] - start[1]) in distances)
        grid[row][column] = symbol
        free.remove((row, column))
    tiles = {name: Tile(Kind.GOAL, float(random.choice(pays)), name="flag") for name, (pays, _) in PRIZES.items()}
    tiles |= {"H": Tile(Kind.HOLE, -15.0, name="pit"), "~": Tile(Kind.FLOOR, -4.0, name="mud")}
    return Level(tuple(map("".join, grid)), {**NATIVE_TILES, **tiles}, f"Cave {seed + 1}", gamma=1.0, learner=LEARNER)


def _is_fair(level: Level) -> bool:
    world = build_world(level)
    met = {level.grid[cell // COLUMNS][cell % COLUMNS] for cell in np.unique(world.landing[world.possible]).tolist()}
    if not world.reachable.all() or not met.issuperset(PRIZES):
        return False
    return solver.walk(world, solver.solve(world, 1.0).policy).moves >= FEWEST_MOVES
