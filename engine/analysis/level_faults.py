"""Faults of a level that is valid but will not teach what its author hopes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.analysis.reference import best_policy
from engine.events import ENDED, WON
from engine.level.level import NATIVE_TILES, Kind, Level, Tile, place
from engine.level.reading import FORMATS
from engine.solver import Optimum, Solution, best_success, prospects
from engine.world.building import build_world
from engine.world.graph import UNREACHED
from engine.world.world import World

RARE_SUCCESS = 0.05
# The best policy shuns the goal if it gets there less than this share as often as it could.
SHUNNING_SHARE = 0.5
# Drift makes a goal rare if an episode takes this many moves, and this many times the shortest path.
LONG_EPISODE, LONG_DETOUR = 1000, 50
# A goal discounted to less than this no longer shows in any value.
FAINT = 1e-6
CLEAR = 0.01
NO_LIMIT = 10**9
MOST_SUSPECTS = 4
OBSTACLES = (Kind.WALL, Kind.HOLE, Kind.CLIFF)


class Finding(NamedTuple):
    name: str
    text: str


def level_faults(world: World, gamma: float, best: Solution | None = None) -> list[Finding]:
    """One sentence for each fault, with its fix."""
    best = best or best_policy(world, gamma)
    if not _has_route(world):
        findings = [_no_route(world), _unbounded_loop(world, best)]
    else:
        missed = _unbounded_loop(world, best) or _goal_missed(world, best) or _free_moves(world, gamma, best)
        findings = [_stranded_start(world), missed, _faint_goal(world, gamma, best)]
    return [finding for finding in findings if finding]


def clear_gamma(world: World) -> float:
    """The lowest of the usual discounts at which the goal shows plainly in the start's value."""
    return next(gamma for gamma in (0.9, 0.99, 0.999, 1.0) if gamma ** _delay(world) >= CLEAR)


def _has_route(world: World) -> bool:
    return world.shortest_path is not None or bool((world.chance_of(WON) * world.allowed.T)[:, world.reachable].any())


def _no_route(world: World) -> Finding:
    level = world.level
    if not any(tile.kind is Kind.GOAL for tile in level.tiles_used):
        text = "The level has no goal, so no run can count as solved; judge learners by their return, or add a G."
        return Finding("no-goal", text)
    suspects = _symbols_at_the_edge(world)
    blockers = [symbol for symbol in suspects[:MOST_SUSPECTS] if _has_route(_opened(level, symbol))]
    if any(level.wind) and _has_route(build_world(replace(level, wind=(), gusts=False))):
        reason = "the wind keeps the agent away from it; calm the wind"
    elif blockers:
        reason = f"{' or '.join(_as_written(level, blockers))} blocks the way; open a gap, or make that symbol floor"
    else:
        reason = f"{' and '.join(_as_written(level, suspects)) or 'the layout'} shuts the agent in; open a way"
    return Finding("no-route", f"No route leads from a start to a goal: {reason}.")


def _symbols_at_the_edge(world: World) -> list[str]:
    """Those of the obstacles next to a cell that the agent can reach."""
    level, symbols = world.level, np.array([list(row) for row in world.level.grid])
    beside = (world.cells[world.reachable][:, None] + [action.direction for action in level.actions]).reshape(-1, 2)
    rows, columns = np.clip(beside, 0, (level.rows - 1, level.columns - 1)).T
    touched = set(np.unique(symbols[rows, columns]).tolist())
    return [symbol for symbol, tile in level.tiles.items() if symbol in touched and tile.kind in OBSTACLES]


def _opened(level: Level, symbol: str) -> World:
    return build_world(replace(level, tiles={**level.tiles, symbol: Tile(Kind.FLOOR)}, gamma=1.0))


def _as_written(level: Level, symbols: list[str]) -> Iterator[str]:
    """Reading gives the tiles of other tools' files our own symbols."""
    for symbol in symbols:
        kind = level.tiles[symbol].kind
        written = FORMATS[level.format].symbol_of(kind) if symbol in NATIVE_TILES else None
        yield f"{written or symbol} ({kind})"


def _stranded_start(world: World) -> Finding | None:
    if (world.moves_to_goal[world.starts] != UNREACHED).all():
        return None
    stranded = world.starts[world.moves_until(WON, world.possible)[world.starts] == UNREACHED]
    if not len(stranded):
        return None
    start = place(world.cell_of(stranded[0]))
    return Finding("stranded", f"No route leads from the start at {start} to a goal; open a way or remove that start.")


def _unbounded_loop(world: World, best: Solution) -> Finding | None:
    if not np.isposinf(best.values[world.starts]).any():
        return None
    return _paying_loop(world, "values are infinite and finishing never pays")


def _paying_loop(world: World, effect: str = "the best policy avoids finishing") -> Finding:
    level = world.level
    floors = {symbol: level.tiles[symbol] for symbol in level.symbols_used}
    floors = {symbol: tile for symbol, tile in floors.items() if tile.kind in (Kind.FLOOR, Kind.START, Kind.CLIFF)}
    paying = [symbol for symbol, tile in floors.items() if level.reward_of(tile) > 0]
    if any(floors[symbol].reward is None for symbol in paying):
        cause, fix = f"The step reward is positive ({level.step:g}), so looping pays best", "make step 0 or less"
    else:
        cause = f"A loop over {' or '.join(paying)} collects its reward again and again"
        fix = "make that tile a goal, or lower its reward until a lap costs more than it earns"
    return Finding("paying-loop", f"{cause}: {effect}; {fix}.")


def _goal_missed(world: World, best: Solution) -> Finding | None:
    if best.success >= SHUNNING_SHARE:
        return _slow_goal(world, best)
    possible = best_success(world)
    if world.drifts and possible < RARE_SUCCESS:
        return _rare_goal(world, f": the safest policy gets there in {100 * possible:.2g}% of episodes")
    return _shunned_goal(world, best) if best.success < SHUNNING_SHARE * possible else None


def _slow_goal(world: World, best: Solution) -> Finding | None:
    if not world.drifts:
        return None
    moves = prospects(world, best.policy).moves
    if moves < max(LONG_EPISODE, LONG_DETOUR * (world.shortest_path or 0)):
        return None
    if best.start_value > 2 * max(0.0, world.reward.max()):
        return _paying_loop(world)
    return _rare_goal(world, f" in time: the best policy takes {moves:,.0f} moves on average")


def _rare_goal(world: World, evidence: str) -> Finding:
    fix = "lower the slip, turn off the gusts" if world.level.gusts else "lower the slip"
    return Finding("rare-goal", f"The goal is almost never reached{evidence}; {fix} or widen the route.")


def _shunned_goal(world: World, best: Solution) -> Finding:
    fate = prospects(world, best.policy)
    if fate.hole >= 1 - best.success - fate.hole:
        text = (
            "A hole pays better than the way to the goal, so the best policy heads for one; "
            "make holes cost more, steps cost less or the goal pay more."
        )
        return Finding("hole-pays", text)
    if fate.gain > 0:
        return _paying_loop(world)
    text = "Never finishing pays better than the way to the goal, so the best policy stalls; make the goal pay more."
    return Finding("stalling-pays", text)


def _free_moves(world: World, gamma: float, best: Solution) -> Finding | None:
    """A greedy policy takes the first of the best actions, which must not be one that only puts the goal off."""
    if gamma < 1 or not ((world.mean_reward == 0) & (world.chance_of(ENDED) == 0)).any():
        return None
    if Optimum.of(world, gamma, best, NO_LIMIT).judge(best.best.argmax(axis=1)).reaches_goal:
        return None
    every_move = (best.best == world.allowed)[world.reachable].all()
    tie = "every move ties" if every_move else "moves that lead nowhere tie with the best"
    return Finding(
        "ties",
        f"At gamma 1 with no step cost, later is as good as now, so {tie} and a greedy policy may never finish; "
        "lower gamma or make step negative.",
    )


def _delay(world: World) -> int:
    """How many times the goal's reward is discounted, from the furthest start."""
    return max(0, int(world.moves_to_goal[world.starts].max()) - (world.level.pay == "enter"))


def _faint_goal(world: World, gamma: float, best: Solution) -> Finding | None:
    if gamma ** _delay(world) >= FAINT:
        return None
    enough = clear_gamma(world)
    if best_policy(world, enough).success >= max(SHUNNING_SHARE * best.success, RARE_SUCCESS):
        fix = f"raise gamma to {enough:g}"
    else:
        fix = f"shorten the route, since at gamma {enough:g} the best policy would not go there"
    return Finding(
        "faint-goal",
        f"At gamma {gamma:g} a goal {int(world.moves_to_goal[world.starts].max()):,} moves from the start counts for "
        f"less than a millionth of its reward, too little to see; {fix}.",
    )
