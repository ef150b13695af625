"""Slip: a move that goes another way than it was meant."""

from engine.actions import KING_MOVES, STAY, Action
from engine.arrays import Floats
from engine.level.level import Level

# A slip turns a move clockwise by so many eighths of a circle, or stops it.
STRAIGHT, STOP = 0, None
CLOCKWISE = tuple(KING_MOVES[number] for number in (0, 4, 1, 5, 2, 6, 3, 7))

Turning = int | None


def turnings(level: Level, slip: Floats) -> dict[Turning, Floats]:
    """Each with its chance, from the chance of slipping at all. Going straight comes first."""
    every = range(0, len(CLOCKWISE), len(CLOCKWISE) // level.moves)
    ways: dict[str, list[Turning]] = {"sides": [-2, 2], "others": [*every[1:]], "any": [*every], "stay": [STOP]}
    chances: dict[Turning, Floats] = {STRAIGHT: 1 - slip}
    for turning in ways[level.slip_to] if slip.any() else ():
        chances[turning] = chances.get(turning, 0) + slip / len(ways[level.slip_to])
    return chances


def turned(move: Action, turning: Turning) -> Action:
    return STAY if turning is STOP else CLOCKWISE[(CLOCKWISE.index(move) + turning) % len(CLOCKWISE)]
