"""What a player who walks in the dark has found out: the cells met, and what each paid."""

import numpy as np

from engine.events import BUMPED, FELL
from engine.level.level import Cell, Kind
from engine.run.state import LearnerState
from engine.world.world import World
from tui.render.board.scene import Numbers
from tui.session.effects import heading_of


class Footprints:
    def __init__(self, state: LearnerState) -> None:
        self.seen = np.zeros((state.world.level.rows, state.world.level.columns), dtype=bool)
        self.paid: dict[Cell, float] = {}  # the latest reward from each cell, the newest last
        self.note(state)

    def note(self, state: LearnerState) -> None:
        """After a move."""
        world, moved = state.world, state.moved
        self.seen[world.cell_of(state.now.state)] = True
        if moved is None:
            return
        cell = world.landing_of(moved.state, moved.action, moved.outcome)
        self.seen[cell] = True
        if moved.events & BUMPED:
            down, right = heading_of(world, moved)
            struck = cell[0] + down, cell[1] + right
            if min(struck) >= 0 and struck[0] < world.level.rows and struck[1] < world.level.columns:
                self.seen[struck] |= world.walls[struck] or world.level.tile_at(struck).kind is Kind.DOOR
        if world.level.pay == "leave" and not moved.events & FELL:
            cell = world.cell_of(moved.state)
        self.paid.pop(cell, None)
        self.paid[cell] = moved.reward

    def numbers(self, world: World) -> Numbers:
        """Each cell shows what it paid last."""
        paid = np.full(self.seen.shape, np.nan)
        for cell, reward in self.paid.items():
            paid[cell] = reward
        values = paid[tuple(world.cells.T)]
        is_known, values = np.isfinite(values), np.nan_to_num(values)
        is_whole = (values == values.round()).all()  # and so to be written without decimals
        return Numbers(values=values.astype(int) if is_whole else values, visits=is_known.astype(int))
