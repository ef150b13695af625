"""What an agent can do. An action's number is its place in its level's table."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    glyph: str
    direction: tuple[int, int]  # rows down and columns right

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
