"""The commands about level files: `check`, `new` and `levels`."""

import re
from collections.abc import Iterator

import numpy as np

from engine import api, levels, solver
from engine.analysis.level_faults import level_faults
from engine.analysis.reference import best_policy
from engine.errors import InputError, printable
from engine.files import write_atomically
from engine.level.generators import KINDS, STARTER_LEVEL, generate
from engine.level.level import Kind, Level
from engine.level.reading import Overrides, load_level, read_level
from engine.level.reading.rules import RULES
from engine.options import parse_option
from engine.wording import as_typed_in_a_shell, counted, listed, percent, plain, spelt
from engine.world.layers import multipliers
from engine.world.world import World
from tui.cli.console import say, stopping_at_once
from tui.cli.files import named_level, overrides_of
from tui.cli.flags import Typed
from tui.cli.printing import heading, numbers, pairs, say_json, tile_lines, wrapped
from tui.cli.stage_report import checked_rounds, stage_json, stage_lines

DESCRIPTIVE = ("name", "about", "format")
MOST_TILES_LISTED = 30
_SIZE = re.compile(r"\s*([0-9]{1,9})\s*[x×,]\s*([0-9]{1,9})\s*", re.IGNORECASE)


def check(typed: Typed) -> None:
    file, world = named_level(typed)
    world = api.layout_of(world, typed["at"])
    with stopping_at_once():
        rounds = checked_rounds(file)
        level, best = file.level, best_policy(world, world.gamma)
        warnings = [*file.warnings, *(fault.text for fault in level_faults(world, world.gamma))]
        warnings += [warning for one in rounds for warning in one.warnings]
    if typed["json"]:
        exact = {"gamma": world.gamma, "start_value": numbers(best.start_value), "success": best.success}
        states = {"states": world.states, "layers": len(world.layers), "actions": [one.name for one in world.actions]}
        route = {**states, "shortest_path": world.shortest_path}
        read_as = {"format": level.format, "legend": dict(file.legend)}
        found = {**stage_json(rounds), "warnings": warnings}
        say_json({"name": level.name, **read_as, **_size(level), **route, **exact, **found})
        return
    shape = f"{level.rows} × {level.columns}, {counted(world.states, 'state')}"
    top = [heading(level, f"{shape}, native format" if level.format == "native" else shape)]
    if level.about:
        top.append(wrapped(level.about))
    if file.legend_text:
        top.append(wrapped(file.legend_text, "Legend: "))
    verdict = [wrapped(warning, "Warning: ") for warning in warnings] or ["No problems found."]
    say(*top, "", *tile_lines(world), *_description(world, best), *stage_lines(rounds), "", *verdict)


def new(typed: Typed) -> None:
    name = typed["file"]
    write_atomically(name, _first_text(typed).encode(), overwrite=False)
    path = printable(
        as_typed_in_a_shell(f"./{name}" if levels.path_of(name) or name.isalpha() or name[0] == "-" else name)
    )
    say(
        f"Wrote {printable(name)}.",
        f"  gridtui {path}       watch it being learnt",
        f"  gridtui edit {path}  change it",
    )


def list_levels(typed: Typed) -> None:
    bundled = {name: load_level(name).level for name in levels.names()}
    if typed["json"]:
        rows = [{"name": name, "title": one.name, **_size(one), "about": one.about} for name, one in bundled.items()]
        say_json({"levels": rows})
        return
    width = max(map(len, bundled))
    say(*(wrapped(one.about, f"{name:{width}}  {one.rows:2} × {one.columns:<2}  ") for name, one in bundled.items()))


def _size(level: Level) -> dict[str, int]:
    return {"rows": level.rows, "columns": level.columns}


def _description(world: World, best: solver.Solution) -> Iterator[str]:
    level = world.level
    rules = {"gamma": world.gamma, "step": level.step, "slip": level.slip, "moves": level.moves, "pay": level.pay}
    others = (name for name in RULES if name not in (*rules, *DESCRIPTIVE))
    unusual = {name: _typed(getattr(level, name)) for name in others if getattr(level, name) != getattr(Level, name)}
    yield wrapped(pairs(rules | unusual), "Rules:    ")
    tiles = list(_tiles(world))
    if len(tiles) > MOST_TILES_LISTED:
        tiles[MOST_TILES_LISTED:] = [f"and {len(tiles) - MOST_TILES_LISTED} more"]
    yield wrapped(", ".join(tiles), "Tiles:    ")
    if level.learner:
        yield wrapped(pairs(level.learner), "Learner:  ")
    if level.has_layers:
        yield wrapped(_why_so_many(world), "States:   ")
    if not all(action.is_move for action in world.actions):
        yield wrapped(", ".join(action.name for action in world.actions), "Actions:  ")
    if level.wall_changes:
        yield f"Walls:    as they stand after {counted(world.since, 'move')}; --at chooses another time"
    if not level.can_be_won and level.endless:
        yield f"Best:     worth {plain(best.start_value, 5)} at the start"
        return
    route = "none" if world.shortest_path is None else counted(world.shortest_path, "move")
    yield f"Shortest: {route}"
    yield f"Best:     worth {plain(best.start_value, 5)} at the start, with {percent(best.success)} success"


def _typed(rule: object) -> object:
    if isinstance(rule, tuple):
        return ",".join(map(str, rule))
    return str(rule).lower() if isinstance(rule, bool) else rule


def _why_so_many(world: World) -> str:
    cells = counted(len(np.unique(world.cells, axis=0)), "cell")
    layers = f"{counted(len(world.layers), 'layer')} made by {listed(multipliers(world.level))}"
    return f"{world.states:,} that can be reached, out of {cells} in each of {layers}"


def _tiles(world: World) -> Iterator[str]:
    level = world.level
    used = set().union(*level.grid)
    for symbol, tile in level.tiles.items():
        if symbol in used:
            reward = "" if tile.kind is Kind.WALL else f" {spelt(world.reward_of(tile))}"
            slip = "" if tile.slip is None else f" slip {plain(tile.slip)}"
            noise = f" ± {plain(tile.reward_sd)}" if tile.reward_sd else ""
            name = f" ({tile.name})" if tile.name else ""
            yield " ".join([f"{symbol} {tile.kind}{name}{reward}{noise}{slip}", *tile.habits])


def _first_text(typed: Typed) -> str:
    from engine.level.writing import write_level

    sources, overrides = [name for name in ("from", *KINDS) if typed[name] is not None], overrides_of(typed)
    if len(sources) > 1:
        raise InputError(f"--{sources[0]} and --{sources[1]} each make a whole level; keep one")
    kind = next((name for name in sources if name in KINDS), None)
    if typed["seed"] is not None and not kind:
        raise InputError("--seed picks a generated level, so it needs --maze, --rooms, --lake or --dungeon")
    if typed["from"] is not None:
        file = load_level(typed["from"], overrides)
    else:
        text = write_level(_generated(kind, typed)) if kind else STARTER_LEVEL
        file = read_level(text, overrides)
    return file.text if overrides == Overrides() else write_level(file.level, file.text)


def _generated(kind: str, typed: Typed) -> Level:
    if not (size := _SIZE.fullmatch(typed[kind])):
        raise InputError(f"--{kind} takes rows x columns, as in 15x31, not {typed[kind]}")
    return generate(kind, int(size[1]), int(size[2]), int(parse_option("seed", typed["seed"] or 0)))
