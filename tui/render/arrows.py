"""Honest arrows: a tie is drawn as the directions that tie, and an unvisited cell as a dot."""

import numpy as np

from engine.actions import KING_MOVES
from engine.arrays import Bools, Floats, Ints

UNVISITED = "·"
EXIT = "■"
# By the set of best actions, as bits. Box lines point along every straight move that ties.
_STRAIGHT = f"{UNVISITED}↑→└↓↕┌├←┘↔┴┐┤┬┼"
_GLYPHS = [*_STRAIGHT, *("╬" * 240)]
for _number, _action in enumerate(KING_MOVES):
    _GLYPHS[1 << _number] = _action.glyph
_CODES = np.array([ord(glyph) for glyph in _GLYPHS], dtype=np.uint32)


def best_of(q: Floats) -> Bools:
    """By state and action: which tie for the highest value."""
    return np.asarray(q == q.max(axis=1, keepdims=True))


def arrow_codes(best: Bools, known: Bools, is_exit: Bools) -> Ints:
    """A code point for each state."""
    codes = _CODES[(best @ (1 << np.arange(best.shape[1]))) * known]
    return np.where(is_exit, np.uint32(ord(EXIT)), codes)
