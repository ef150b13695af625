"""Faults in a level's keys, doors, coins and monsters."""

from collections.abc import Iterator

import numpy as np

from engine.analysis.finding import Finding
from engine.events import TOOK, WON
from engine.level.level import Cell, Kind, place
from engine.solver import Solution, prospects, safest_policy
from engine.wording import percent
from engine.world.world import World

CERTAIN = 1 - 1e-9


def locked_doors(world: World) -> Iterator[Finding]:
    level = world.level
    doors = [symbol for symbol in level.symbols_used if level.tiles[symbol].kind is Kind.DOOR]
    held = {level.grid[row][column] for row, column in _reached(world, TOOK, Kind.KEY)} if doors else set()
    for door in doors:
        if (key := level.tiles[door].key) in held:
            continue
        if key not in level.symbols_used:
            reason = f"the level has no {key}; add one"
        elif level.tiles[key].kind is not Kind.KEY:
            reason = f'{key} is a {level.tiles[key].kind}, not a key; give it kind = "key"'
        else:
            reason = f"its key at {place(level.cells_of(key)[0])} cannot be reached; move the key, or open a way to it"
        yield Finding("locked-door", f"The door at {place(level.cells_of(door)[0])} never opens: {reason}.")


def shut_goal(world: World) -> Finding | None:
    """Where some other goal can be won. In a plain maze it is there for all to see."""
    level = world.level
    if not (level.has_layers or level.has(Kind.DOOR, Kind.PORTAL)):
        return None
    shut = _never(world, WON, Kind.GOAL)
    return shut and Finding("shut-goal", f"The goal at {place(shut)} cannot be won; open a way to it, or remove it.")


def lasting_coin(world: World) -> Cell | None:
    """One that keeps a level with `last_coin` from ending."""
    return None if world.level.last_coin is None else _never(world, TOOK, Kind.COIN)


def sure_catch(world: World, best: Solution) -> Finding | None:
    """Where the monsters leave some episodes to be won, but no policy wins them all."""
    if not world.level.has(Kind.MONSTER) or best.success >= CERTAIN:
        return None
    policy, safest = safest_policy(world)
    if safest >= CERTAIN or prospects(world, policy).caught < (1 - safest) / 2:  # or else the holes are to blame
        return None
    return Finding(
        "sure-catch",
        f"A monster cannot always be avoided: the safest policy wins {percent(safest)} of episodes; "
        "give the agent more room, or set stay = true so that it can wait.",
    )


def _never(world: World, event: int, kind: Kind) -> Cell | None:
    symbols = [symbol for symbol, tile in world.level.tiles.items() if tile.kind is kind]
    reached = _reached(world, event, kind)
    return next((cell for cell in world.level.cells_of(*symbols) if cell not in reached), None)


def _reached(world: World, event: int, kind: Kind) -> set[Cell]:
    """The cells of a kind on which an episode can have this event."""
    happens = world.possible & world.reachable[:, None, None] & (world.events & event != 0)
    cells = {divmod(cell, world.level.columns) for cell in np.unique(world.landing[happens]).tolist()}
    return {cell for cell in cells if world.level.tile_at(cell).kind is kind}
