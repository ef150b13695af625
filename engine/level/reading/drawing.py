"""Drawings with posts, and thin walls between the cells:

+---+---+
| S | G |
+   +   +
|       |
+---+---+
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.level.level import LOWER_SIDE, MAX_SIDE, RIGHT_SIDE, thin_walls_of
from engine.level.reading.lines import TOO_MANY_CELLS, Excerpt, Line, shown, without_outer_blanks

# The top edge may have a gap, as a maze's entrance.
_TOP_EDGE = re.compile(r"\s*+(?=[^\n]*-)([+o])(?:(?:-++| ++)\1)++[^\S\n]*+\n")
_OPEN = " .:"


def is_drawing(body: Excerpt) -> bool:
    return _TOP_EDGE.match(body.text) is not None


def read_drawing(body: Sequence[Line]) -> tuple[list[Line], tuple[str, ...]]:
    """A line of cells for each row, and the level's `thin_walls`."""
    lines = without_outer_blanks(body)
    posts = [at for at, mark in enumerate(lines[0].text) if mark in "+o"]
    if max(len(posts) - 1, len(lines) // 2) > MAX_SIDE:
        raise lines[0].error(TOO_MANY_CELLS)
    if len(lines) == 1 or len(lines) % 2 == 0:
        raise lines[-1].error("the drawing has no bottom edge; rows of cells and rows of posts take turns")
    lines = [_filled(line, posts) for line in lines]
    rows, edges = lines[1::2], lines[2::2]
    below = np.array([_walls_along(edge, posts) for edge in edges])
    beside = np.array([_walls_across(row, posts) for row in rows])
    return [_cells(row, posts) for row in rows], thin_walls_of(beside * RIGHT_SIDE + below * LOWER_SIDE)


def _filled(line: Line, posts: Sequence[int]) -> Line:
    """As wide as the top edge, since editors drop trailing spaces."""
    text = line.text.rstrip()
    if "\t" in text[posts[0] :]:
        raise line.error("a tab has no fixed width; use spaces in a drawing", text.index("\t", posts[0]) + 1)
    if text[: posts[0]].strip() or len(text) > posts[-1] + 1:
        column = 1 if text[: posts[0]].strip() else posts[-1] + 2
        raise line.error("this line sticks out beyond the top edge; line its walls up with the posts", column)
    return line._replace(text=text.ljust(posts[-1] + 1))


def _walls_along(edge: Line, posts: Sequence[int]) -> list[bool]:
    spans = [edge.text[left + 1 : right] for left, right in pairwise(posts)]
    for post, span in zip(posts, spans, strict=False):
        if span.strip("-") and span.strip(_OPEN):
            raise edge.error("between two posts, write only - for a wall or only spaces for a gap", post + 2)
    return [span[0] == "-" for span in spans]


def _walls_across(row: Line, posts: Sequence[int]) -> list[bool]:
    for post in posts:
        if row.text[post] not in f"|{_OPEN}":
            raise row.error("under a post, write | for a wall or a space for a gap; symbols go between posts", post + 1)
    return [row.text[post] == "|" for post in posts[1:]]


def _cells(row: Line, posts: Sequence[int]) -> Line:
    insides = [row.text[left + 1 : right] for left, right in pairwise(posts)]
    starts = [post + 1 + max(inside.find(inside.strip()), 0) for post, inside in zip(posts, insides, strict=False)]
    for start, inside in zip(starts, insides, strict=True):
        if len(inside.strip()) > 1 or "|" in inside:
            message = f"{shown(inside.strip())} is not one cell; a cell holds one symbol, and a | goes under a post"
            raise row.error(message, start + 1)
    return row.with_cells(insides, starts)
