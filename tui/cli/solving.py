"""The `solve` command."""

from typing import Any

import numpy as np

from engine import api
from engine.arrays import Bools
from engine.wording import counted, plain
from engine.world.world import World
from tui.cli import files
from tui.cli.console import say, stopping_at_once
from tui.cli.flags import Typed
from tui.cli.printing import board_lines, grid, heading, layer_keys, numbers, q_grid, say_json, settings_line, wrapped
from tui.export.states import greedy_path, numbers_board, titled
from tui.export.tables import table_csv
from tui.render.board.scene import Numbers
from tui.reports.verdicts import winning

OUTPUTS = {"svg": files.PICTURE, "csv": files.TABLE}


def solve(typed: Typed) -> None:
    world = api.layout_of(files.named_world(typed), typed["at"])
    layer = world.check_layer(typed["layer"] or 0)
    files.check_outputs(typed, OUTPUTS)
    files.choice_for(typed, "show", "svg")
    with stopping_at_once():
        exact = api.solve(
            world, **{name: typed[name] for name in ("gamma", "epsilon", "follow", "sweeps", "max_steps")}
        )
    files.write(typed["svg"], lambda: _picture(world, layer, exact, typed))
    files.write(typed["csv"], lambda: table_csv(world, exact.by_state.q, exact.by_state.values))
    if typed["json"]:
        say_json(_document(world, layer, exact))
    else:
        say(*_lines(world, layer, exact, typed), *files.written(typed, OUTPUTS))


def _explores(typed: Typed) -> bool:
    return float(typed["epsilon"] or 0) > 0


def _subject(typed: Typed) -> str:
    if typed["follow"]:
        policy = f"the {typed['follow'].strip().lower()} policy"
    else:
        policy = "the best policy" + (f" that explores with epsilon {typed['epsilon']}" if _explores(typed) else "")
    if typed["sweeps"] is None:
        return f"exact values of {policy}"
    return f"{counted(typed['sweeps'], 'sweep')} toward the values of {policy}"


def _lines(world: World, layer: int, exact: api.Exact, typed: Typed) -> list[str]:
    found, whose = exact.by_state, "The policy followed" if typed["follow"] else "This policy"
    within = f" within {counted(exact.max_steps, 'move')}" if exact.max_steps else ""
    averaged = ", averaged over starts" if len(world.starts) > 1 else ""
    sentences = [f"Value at the start{averaged}: {plain(found.start_value, 5)}."]
    if world.level.can_be_won or not world.level.endless:
        wins = winning(world.level, "ends on a goal")
        sentences.append(f"{whose} {wins}{within} with probability {plain(found.success)}.")
    if typed["follow"] or typed["sweeps"] is not None:
        sentences.append("The arrows are greedy on these values, looking one move ahead.")
    return [
        heading(world.level, _subject(typed)),
        settings_line({"gamma": exact.gamma}),
        "",
        *board_lines(world, layer, found.values, np.ones(world.states, bool), found.best),
        *map(wrapped, sentences),
        *(wrapped(note, "Note: ") for note in found.notes),
    ]


def _picture(world: World, layer: int, exact: api.Exact, typed: Typed) -> str:
    """A policy's values, and those after a number of sweeps, are not the highest Q, so Q is not drawn with them."""
    found, title = exact.by_state, titled(world, _subject(typed))
    is_greedy = not (typed["follow"] or _explores(typed)) and typed["sweeps"] is None
    path = () if typed["follow"] else greedy_path(world, found.policy)
    shown = Numbers(found.q if is_greedy or typed["show"] == "q-values" else None, found.values, best=found.best)
    return numbers_board(world, layer, shown, path, title, typed["show"])


def _document(world: World, layer: int, exact: api.Exact) -> dict[str, Any]:
    found = exact.by_state
    return {
        "gamma": exact.gamma,
        "start_value": numbers(found.start_value),
        "success": found.success,
        "values": grid(world, layer, found.values),
        "q": q_grid(world, layer, found.q),
        "policy": grid(world, layer, found.best, _action_lists),
        **layer_keys(world, layer),
        "notes": found.notes,
    }


def _action_lists(best: Bools) -> list[list[int]]:
    """By state. Few sets of actions occur, so each is listed once."""
    _, firsts, which = np.unique(best @ (1 << np.arange(best.shape[1])), return_index=True, return_inverse=True)
    sets = [np.flatnonzero(best[first]).tolist() for first in firsts]
    return [sets[one] for one in which.tolist()]
