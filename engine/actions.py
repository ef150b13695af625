"""What an agent can do. An action's number is its place in its level's table."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    glyph: str
    direction: tuple[int, int] = (0, 0)  # rows down and columns right

    @property
    def is_move(self) -> bool:
        return any(self.direction)

    @property
    def is_diagonal(self) -> bool:
        return all(self.direction)


STRAIGHT_MOVES = (
    Action("up", "↑", (-1, 0)),
    Action("right", "→", (0, 1)),
    Action("down", "↓", (1, 0)),
    Action("left", "←", (0, -1)),
)
KING_MOVES = (
    *STRAIGHT_MOVES,
    Action("up-right", "↗", (-1, 1)),
    Action("down-right", "↘", (1, 1)),
    Action("down-left", "↙", (1, -1)),
    Action("up-left", "↖", (-1, -1)),
)
STAY = Action("stay", "⊙")
PICK_UP = Action("pick up", "P")
DROP_OFF = Action("drop off", "D")
ALL_ACTIONS = (*KING_MOVES, STAY, PICK_UP, DROP_OFF)
DIRECTIONS = {move.name: move.direction for move in STRAIGHT_MOVES}
