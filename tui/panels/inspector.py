"""The cell under the cursor: its Q-values, how often each was updated, and the exact ones."""

import numpy as np

from engine.analysis.reference import ReferenceValues
from engine.level.consistency import STARTING_GROUND
from engine.level.level import Cell, Kind, Tile, place
from engine.run.state import LearnerState
from engine.wording import counted, fitted, percent, plain, signed
from engine.world.world import NO_STATE, World
from tui.panels.layers import agents_layer
from tui.render.lines import BOLD, Line, Span, bar, bold, fitting, labelled, muted, paragraph
from tui.render.palette import Palette

DESCRIPTIONS = {
    Kind.WALL: "A move into it stays put.",
    Kind.GOAL: "It ends the episode.",
    Kind.HOLE: "It ends the episode.",
    Kind.CLIFF: "It sends the agent back to a start.",
    Kind.COIN: "Taking it leads to another layer.",
    Kind.KEY: "Taking it leads to another layer.",
    Kind.DOOR: "It is a wall until the agent has its key.",
    Kind.PORTAL: "The agent never stops on it.",
}
UNREACHED = "The agent cannot be here in this layer."


def describe(world: World, cell: Cell, layer: int = 0) -> str:
    level, tile = world.level, _tile_in(world, cell, layer)
    wind = level.wind[cell[1]] if level.wind else 0
    facts = [tile.name or tile.kind.capitalize(), *tile.habits]
    if tile.kind is not Kind.WALL:
        noise = f" ± {plain(tile.reward_sd)}" if tile.reward_sd else ""
        facts.append(f"pays {signed(world.reward_of(tile))}{noise}")
    if tile.kind in STARTING_GROUND:
        facts += [f"slip {percent(level.slip_of(tile))}"] if level.slip_of(tile) else []
        facts += [f"wind {wind}"] if wind else []
    return ", ".join(facts) + "."


def _tile_in(world: World, cell: Cell, layer: int) -> Tile:
    """The monster that is there, or else the ground as it now is."""
    contents, tile = world.layers[layer], world.level.tile_at(cell)
    if monster := next((one for one in contents.monsters if one.cell == cell), None):
        return world.level.tile_at(monster.home)
    is_spent = cell in contents.taken or tile.kind is Kind.MONSTER or tile.is_lifted_at(world.since)
    return Tile(slip=tile.slip, push=tile.push) if is_spent else tile


def inspector_lines(
    state: LearnerState,
    cell: Cell,
    reference: ReferenceValues | None,
    palette: Palette,
    width: int,
    titled: bool,
    layer: int | None = None,
) -> list[Line]:
    """By default, in the agent's layer."""
    world, layer = state.world, agents_layer(state) if layer is None else layer
    at, about = world.state_of(cell, layer), (f"{place(cell)}: " if titled else "") + describe(world, cell, layer)
    if at == NO_STATE:
        why = DESCRIPTIONS.get(_tile_in(world, cell, layer).kind, UNREACHED if world.level.has_layers else "")
        return paragraph(f"{about} {why}", width, palette.muted)
    while len(about) > width and ", " in about:
        about = about.rpartition(", ")[0]
    visits = "" if state.settings.plans else f", {counted(int(state.visits[at]), 'visit')}"
    value = state.sweep.values[at] if state.settings.plans else state.q[at].max()
    name = "V" if state.settings.predicts or state.settings.plans or width <= 34 else "V = max Q"
    summary = [*labelled(f"{name} =", plain(value)), muted(visits)]
    if state.settings.predicts:
        exact = [[muted("exact "), Span(plain(reference.q[at, 0], 6), palette.good)]] if reference else []
        return [summary, *exact, [muted(about)]]
    return [*_table(state, at, reference, palette, width), summary, [muted(about)]]


def _table(state: LearnerState, at: int, reference: ReferenceValues | None, palette: Palette, width: int) -> list[Line]:
    actions = np.flatnonzero(state.world.allowed[at])
    q = state.q[at, actions]
    tried, room = not state.settings.plans, min(16, width - 10 - 8 * (reference is not None) - 8)
    bonuses = state.settings.bonus / (1 + state.tables["tries"][at]) if state.settings.bonus else None
    room = room if bonuses is None else max(room, 7)
    middle = "" if bonuses is None else "+ bonus"
    heading = f"{'Q':>9} {middle.ljust(room)}{'   exact' if reference else ''}{' updates' if tried else ''}"
    lines: list[Line] = [[muted(heading)]]
    for action, value in zip(actions.tolist(), q.tolist(), strict=True):
        best, spread = value == q.max(), q.max() - q.min()
        ink = palette.accent if best and spread else palette.text
        glyph = "■" if state.world.is_exit[at] else state.world.actions[action].glyph
        length = bar(0.1 + 0.9 * (value - q.min()) / spread if spread else 0, room)
        line = [Span(f"{glyph} {fitted(value, 7):>7} ", ink, flags=BOLD * best)]
        if bonuses is None:
            line.append(Span(length, ink if best else palette.frame))
        else:
            line.append(Span(f"+ {fitted(bonuses[action], 5)}".ljust(room), palette.agent))
        if reference:
            ink = palette.good if reference.solution.best[at, action] else palette.muted
            line.append(Span(f"{fitted(reference.q[at, action], 7):>8}", ink))
        if tried:
            line.append(muted(f"{_count(int(state.update_counts[at, action])):>8}"))
        lines.append(line)
    return lines


def _count(count: int) -> str:
    return f"{count:,}" if count < 1_000_000 else fitted(count, 6)


def inspector_line(state: LearnerState, cell: Cell, palette: Palette, width: int, layer: int | None = None) -> Line:
    """For a screen with no room for the panel."""
    world, layer = state.world, agents_layer(state) if layer is None else layer
    at, parts = world.state_of(cell, layer), [[bold(f"Cell {place(cell)}", palette.accent)]]
    if at != NO_STATE and state.settings.predicts:
        parts.append([Span(f"V {plain(state.q[at, 0])}")])
    elif at != NO_STATE:
        for action in np.flatnonzero(world.allowed[at]).tolist():
            value, digits = state.q[at, action], 3 if world.action_count > 4 else 4
            flags = BOLD if value == state.q[at].max() else 0
            parts.append([Span(f"{world.actions[action].glyph} {plain(value, digits)}", flags=flags)])
    if at != NO_STATE and not state.settings.plans:
        parts.append([muted(counted(int(state.visits[at]), "visit"))])
    parts += [[muted(describe(world, cell, layer))], [muted("y why")] if at != NO_STATE else []]
    return fitting(parts, width, 1 if world.action_count > 4 else 2)
