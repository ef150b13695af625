"""Faults of a level that is valid but will not teach what its author hopes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.analysis.finding import Finding
from engine.analysis.puzzle_faults import lasting_coin, locked_doors, shut_goal, sure_catch
from engine.analysis.reference import best_policy
from engine.errors import InputError
from engine.events import ENDED, WON
from engine.level.level import NATIVE_TILES, Kind, Level, Tile, place
from engine.level.reading import FORMATS
from engine.solver import Optimum, Solution, prospects, safest_policy
from engine.solver.judging import expected_moves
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
OBSTACLES = (Kind.WALL, Kind.HOLE, Kind.CLIFF, Kind.DOOR, Kind.PORTAL)
WALKED_ON = (Kind.FLOOR, Kind.START, Kind.CLIFF, Kind.DOOR, Kind.PORTAL, Kind.STAND)  # and paid again each time


def level_faults(world: World, gamma: float, best: Solution | None = None) -> list[Finding]:
    """One sentence for each fault, with its fix."""
    best = best or best_policy(world, gamma)
    if world.level.endless:
        findings = [_no_route(world) if world.level.can_be_won and not _has_route(world) else None]
    elif not _has_route(world):
        findings = [_no_route(world), _unbounded_loop(world, best)]
    else:
        missed = _unbounded_loop(world, best) or _goal_missed(world, best) or _free_moves(world, gamma, best)
        findings = [_stranded_start(world), missed, _faint_goal(world, gamma, best)]
        findings += [shut_goal(world), sure_catch(world, best)]
    return [finding for finding in (*findings, *locked_doors(world)) if finding]


def clear_gamma(world: World) -> float:
    """The lowest of the usual discounts at which the goal shows plainly in the start's value."""
    return next(gamma for gamma in (0.9, 0.99, 0.999, 1.0) if gamma ** _delay(world) >= CLEAR)


def _has_route(world: World) -> bool:
    return world.shortest_path is not None or bool((world.chance_of(WON) * world.allowed.T)[:, world.reachable].any())


def _no_route(world: World) -> Finding:
    level = world.level
    if not level.can_be_won:
        text = "The level has no goal, so no run can count as solved; judge learners by their return, or add a G."
        return Finding("no-goal", text)
    suspects = _symbols_at_the_edge(world)
    blockers = [symbol for symbol in suspects[:MOST_SUSPECTS] if _opens_a_route(_floored(level, [symbol]))]
    monsters = [symbol for symbol in level.symbols_used if level.tiles[symbol].kind is Kind.MONSTER]
    currents = {symbol: replace(tile, push="") for symbol, tile in level.tiles.items() if tile.push}
    if any(level.wind) and _opens_a_route(replace(level, wind=(), gusts=False)):
        reason = "the wind keeps the agent away from it; calm the wind"
    elif currents and _opens_a_route(replace(level, tiles={**level.tiles, **currents})):
        reason = f"the current of {' and '.join(currents)} keeps the agent away from it; leave some still water"
    elif monsters and _opens_a_route(_floored(level, monsters)):
        reason = "a monster cannot be avoided; give the agent room to pass it, or set stay = true so that it can wait"
    elif coin := lasting_coin(world):
        reason = f"the coin at {place(coin)} can never be taken, so there is no last coin; open a way to it"
    elif level.thin_walls and not blockers and _opens_a_route(replace(level, thin_walls=())):
        reason = "thin walls shut the agent in; open a gap"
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


def _floored(level: Level, symbols: list[str]) -> Level:
    return replace(level, tiles={**level.tiles, **dict.fromkeys(symbols, Tile(Kind.FLOOR))})


def _opens_a_route(changed: Level) -> bool:
    try:
        return _has_route(build_world(changed))
    except InputError:  # without the obstacle it has too many states
        return False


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
    start = world.describe(stranded[0])
    return Finding("stranded", f"No route leads from the start at {start} to a goal; open a way or remove that start.")


def _unbounded_loop(world: World, best: Solution) -> Finding | None:
    if not np.isposinf(best.values[world.starts]).any():
        return None
    return _paying_loop(world, "values are infinite and finishing never pays")


def _paying_loop(world: World, effect: str = "the best policy avoids finishing") -> Finding:
    level = world.level
    floors = {symbol: level.tiles[symbol] for symbol in level.symbols_used}
    floors = {symbol: tile for symbol, tile in floors.items() if tile.kind in WALKED_ON}
    paying = [symbol for symbol, tile in floors.items() if level.reward_of(tile) > 0]
    if not paying:
        cause, fix = "A bump or a mistake is paid for again and again", "make bump and mistake 0 or less"
    elif any(floors[symbol].reward is None for symbol in paying):
        cause, fix = f"The step reward is positive ({level.step:g}), so looping pays best", "make step 0 or less"
    else:
        cause = f"A loop over {' or '.join(paying)} collects its reward again and again"
        fix = "make that tile a goal, or lower its reward until a lap costs more than it earns"
    return Finding("paying-loop", f"{cause}: {effect}; {fix}.")


def _goal_missed(world: World, best: Solution) -> Finding | None:
    if best.success >= SHUNNING_SHARE:
        return _slow_goal(world, best)
    _, possible = safest_policy(world)
    if world.drifts and possible < RARE_SUCCESS:
        return _rare_goal(world, f": the safest policy gets there in {100 * possible:.2g}% of episodes")
    return _shunned_goal(world, best) if best.success < SHUNNING_SHARE * possible else None


def _slow_goal(world: World, best: Solution) -> Finding | None:
    if not world.drifts:
        return None
    moves = expected_moves(world, best.policy)
    if moves < max(LONG_EPISODE, LONG_DETOUR * (world.shortest_path or 0)):
        return None
    if best.start_value > 2 * max(0.0, world.reward.max()):
        return _paying_loop(world)
    return _rare_goal(world, f" in time: the best policy takes {moves:,.0f} moves on average")


def _rare_goal(world: World, evidence: str) -> Finding:
    fix = "lower the slip, turn off the gusts" if world.level.gusts else "lower the slip"
    fix = "use fewer monsters" if world.as_meant.all() else fix
    return Finding("rare-goal", f"The goal is almost never reached{evidence}; {fix} or widen the route.")


def _shunned_goal(world: World, best: Solution) -> Finding:
    fate = prospects(world, best.policy)
    if fate.hole >= 1 - best.success - fate.hole:
        doom = Kind.MONSTER if fate.caught > fate.hole / 2 else Kind.HOLE
        text = (
            f"A {doom} pays better than the way to the goal, so the best policy heads for one; "
            f"make {doom}s cost more, steps cost less or the goal pay more."
        )
        return Finding("hole-pays", text)
    if fate.gain > 0:
        return _paying_loop(world)
    text = "Never finishing pays better than the way to the goal, so the best policy stalls; make the goal pay more."
    return Finding("stalling-pays", text)


def _free_moves(world: World, gamma: float, best: Solution) -> Finding | None:
    """A greedy policy takes the first of the best actions, which must not be one that only puts the goal off."""
    if (
        gamma < 1
        or not (is_free := world.mean_reward == 0).any()
        or not (is_free & (world.chance_of(ENDED) == 0)).any()
    ):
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
