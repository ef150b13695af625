"""Which cell is pointed at, and which the board keeps in view."""

from dataclasses import dataclass

from engine.level.level import Cell, Level
from engine.run.state import LearnerState


@dataclass
class Pointer:
    chosen: Cell | None = None  # by the arrow keys or a click
    hovered: Cell | None = None
    following: bool = True  # until the user pans away

    @property
    def cell(self) -> Cell | None:
        return self.hovered or self.chosen

    def inspected(self, state: LearnerState) -> Cell:
        """With no cursor, the cell that the latest move was made from."""
        if self.cell is not None:
            return self.cell
        if state.settings.plans:
            return state.world.cell_of(int(state.world.starts[0]))
        has_chosen = state.moved and not state.world.is_exit[state.moved.state]
        return state.world.cell_of(state.moved.state if state.moved and has_chosen else state.now.state)

    def to_follow(self, state: LearnerState, blurred: bool) -> Cell | None:
        if not self.following:
            return None
        return self.chosen or (None if blurred or state.settings.plans else state.world.cell_of(state.now.state))

    def choose(self, cell: Cell | None) -> None:
        """Choosing the chosen cell again, or none, puts the cursor away."""
        self.chosen, self.hovered = None if cell == self.chosen else cell, None
        self.following = self.chosen is None

    def move(self, state: LearnerState, down: int, right: int) -> None:
        level, (row, column) = state.world.level, self.inspected(state)
        self.chosen = min(max(row + down, 0), level.rows - 1), min(max(column + right, 0), level.columns - 1)
        self.hovered, self.following = None, True

    def put_away(self) -> None:
        self.chosen, self.hovered, self.following = None, None, True

    def keep_within(self, level: Level) -> None:
        if any(cell[0] >= level.rows or cell[1] >= level.columns for cell in (self.chosen, self.hovered) if cell):
            self.put_away()
