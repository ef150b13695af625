"""The cell under the cursor: its Q-values, how often each was updated, and the exact ones."""

import numpy as np

from engine.level import ARROWS, Cell, Kind, place
from engine.truth import Truth
from engine.wording import counted, fitted, percent, plain, signed
from engine.world import NO_STATE, World
from tui.draw.lines import BOLD, Line, Span, bar, fitting, wrapped
from tui.palette import Palette
from tui.session.lane import Lane

DESCRIPTIONS = {
    Kind.WALL: "A move into it stays put.",
    Kind.GOAL: "It ends the episode.",
    Kind.HOLE: "It ends the episode.",
    Kind.CLIFF: "It sends the agent back to a start.",
}


def describe(world: World, cell: Cell) -> str:
    level = world.level
    tile, wind = level.tile_at(cell), level.wind[cell[1]] if level.wind else 0
    facts = [tile.kind.capitalize()]
    if tile.kind is not Kind.WALL:
        facts.append(f"pays {signed(world.reward_of(tile))}" + f" ± {plain(tile.reward_sd)}" * (tile.reward_sd > 0))
    if tile.kind not in DESCRIPTIONS:
        facts += [f"slip {percent(level.slip_of(tile))}"] * (level.slip_of(tile) > 0) + [f"wind {wind}"] * (wind != 0)
    return ", ".join(facts) + "."


def inspector_lines(
    lane: Lane, cell: Cell, truth: Truth | None, palette: Palette, width: int, titled: bool
) -> list[Line]:
    state, world = lane.state, lane.state.world
    at, about = int(world.state_at[cell]), f"{place(cell)}: " * titled + describe(world, cell)
    if at == NO_STATE:
        return wrapped([Span(f"{about} {DESCRIPTIONS.get(world.level.tile_at(cell).kind, '')}", palette.muted)], width)
    visits = "" if state.settings.plans else f", {counted(int(state.tables['visits'][at]), 'visit')}"
    value = state.tables["values"][at] if state.settings.plans else state.q[at].max()
    name = "V" if state.settings.predicts or state.settings.plans else "U = max Q" if width > 34 else "U"
    summary = [
        Span(f"{name} = ", palette.muted),
        Span(plain(value), palette.text, flags=BOLD),
        Span(visits, palette.muted),
    ]
    if state.settings.predicts:
        exact = [[Span("exact ", palette.muted), Span(plain(truth.q[at, 0], 6), palette.good)]] if truth else []
        return [summary, *exact, [Span(about, palette.muted)]]
    return [*_table(lane, at, truth, palette, width), summary, [Span(about, palette.muted)]]


def _table(lane: Lane, at: int, truth: Truth | None, palette: Palette, width: int) -> list[Line]:
    state = lane.state
    actions = np.flatnonzero(state.world.allowed[at])
    q = state.q[at, actions]
    tried, room = not state.settings.plans, min(16, width - 10 - 8 * (truth is not None) - 8)
    heading = f"{'Q':>9} {'':{max(room, 0)}}{'exact':>8}"[: None if truth else -8] + f"{'updates':>8}" * tried
    lines: list[Line] = [[Span(heading, palette.muted)]]
    for action, value in zip(actions.tolist(), q.tolist(), strict=True):
        best, spread = value == q.max(), q.max() - q.min()
        ink = palette.accent if best and spread else palette.text
        line = [
            Span(f"{'■' if state.world.is_exit[at] else ARROWS[action]} {fitted(value, 7):>7} ", ink, flags=BOLD * best)
        ]
        line.append(
            Span(bar(0.1 + 0.9 * (value - q.min()) / spread if spread else 0, room), ink if best else palette.frame)
        )
        if truth:
            line.append(
                Span(
                    f"{fitted(truth.q[at, action], 7):>8}",
                    palette.good if truth.solution.best[at, action] else palette.muted,
                )
            )
        if tried:
            line.append(Span(f"{_count(int(state.tables['updates'][at, action])):>8}", palette.muted))
        lines.append(line)
    return lines


def _count(count: int) -> str:
    return f"{count:,}" if count < 1_000_000 else fitted(count, 6)


def inspector_line(lane: Lane, cell: Cell, palette: Palette, width: int) -> Line:
    """For a screen with no room for the panel."""
    state, world = lane.state, lane.state.world
    at, parts = int(world.state_at[cell]), [[Span(f"Cell {place(cell)}", palette.accent, flags=BOLD)]]
    if at != NO_STATE and state.settings.predicts:
        parts.append([Span(f"V {plain(state.q[at, 0])}", palette.text)])
    elif at != NO_STATE:
        for action in np.flatnonzero(world.allowed[at]).tolist():
            value = state.q[at, action]
            parts.append(
                [
                    Span(
                        f"{ARROWS[action]} {plain(value, 4 if world.actions == 4 else 3)}",
                        palette.text,
                        flags=BOLD * bool(value == state.q[at].max()),
                    )
                ]
            )
    if at != NO_STATE and not state.settings.plans:
        parts.append([Span(counted(int(state.tables["visits"][at]), "visit"), palette.muted)])
    return fitting(
        [*parts, [Span(describe(world, cell), palette.muted)], [Span("y why", palette.muted)] * (at != NO_STATE)],
        width,
        2 if world.actions == 4 else 1,
    )
