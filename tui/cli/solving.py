"""The `solve` command."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from engine import api
from engine.arrays import Bools
from engine.wording import counted, plain
from engine.world.given_table import GivenTable
from engine.world.world import World
from tui.cli import files
from tui.cli.console import say, stopping_at_once
from tui.cli.flags import Typed
from tui.cli.printing import board_lines, grid, heading, layer_keys, numbers, q_grid, say_json, settings_line, wrapped
from tui.export.drawing import exact_board
from tui.export.tables import table_csv
from tui.reports.verdicts import winning

ASKED = ("gamma", "epsilon", "follow", "actions", "sweeps", "max_steps")
OUTPUTS = {"svg": files.PICTURE, "csv": files.TABLE}


def solve(typed: Typed) -> None:
    world = api.layout_of(files.named_world(typed), typed["at"])
    layer = world.check_layer(typed["layer"] or 0)
    files.check_outputs(typed, OUTPUTS)
    files.choice_for(typed, "show", "svg")
    files.choice_for(typed, "title", "svg")
    with stopping_at_once():
        exact = api.solve(world, layer=layer, **{name: typed[name] for name in ASKED})
    files.write(typed["svg"], lambda: exact_board(exact, typed["show"], typed["title"]))
    files.write(typed["csv"], lambda: table_csv(world, exact.by_state.q, exact.by_state.values))
    if typed["json"]:
        say_json(_document(world, layer, exact))
    else:
        say(*_lines(world, layer, exact, typed), *files.written(typed, OUTPUTS))


def _lines(world: World, layer: int, exact: api.Exact, typed: Typed) -> list[str]:
    found, whose = exact.by_state, "The policy followed" if typed["follow"] else "This policy"
    within = f" within {counted(exact.max_steps, 'move')}" if exact.max_steps else ""
    averaged = ", averaged over starts" if len(world.starts) > 1 else ""
    sentences = [f"Value at the start{averaged}: {plain(found.start_value, 5)}."]
    if world.level.can_be_won or not world.level.endless:
        wins = winning(world.level, "ends on a goal")
        sentences.append(f"{whose} {wins}{within} with probability {plain(found.success)}.")
    if isinstance(exact.follow, GivenTable):
        sentences.extend(_judged(exact, exact.follow))
    if typed["follow"] or typed["sweeps"] is not None:
        sentences.append("The arrows are greedy on these values, looking one move ahead.")
    return [
        heading(world.level, exact.subject),
        settings_line({"gamma": exact.gamma}),
        "",
        *board_lines(world, layer, found.values, np.ones(world.states, bool), found.best),
        *map(wrapped, sentences),
        *(wrapped(note, "Note: ") for note in found.notes),
    ]


def _judged(exact: api.Exact, policy: GivenTable) -> Iterator[str]:
    best = api.solve(exact.world, gamma=exact.gamma, max_steps=exact.max_steps)
    value, success = plain(best.start_value, 5), plain(best.success)
    yield f"The best policy's value is {value}, and its probability {success}."
    if silent := int((~policy.values_on(exact.world).any(axis=1) & ~exact.world.is_exit).sum()):
        yield f"It has no usable arrow in {counted(silent, 'state')}, and acts at random there."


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
