"""Grids in Markdown: inside a code fence, or drawn as a table."""

import re
from collections.abc import Sequence
from itertools import islice
from string import ascii_uppercase

from engine.level.level import MAX_SIDE
from engine.level.reading.detection import is_row
from engine.level.reading.formats import NUMBER
from engine.level.reading.legend import Definitions
from engine.level.reading.lines import TOO_MANY_CELLS, Excerpt, Line

# Python's triple quotes fence a grid in the same way.
_FENCE = re.compile(r"""^ *+(?:[\w.]++ *+= *+)?(`{3,}+|~{3,}+|"{3}|'{3})[\w+\\ -]*+$""", re.MULTILINE)
_RULE = re.compile(r"\s*+\|?+(?: *+:?-++:? *+(?:\||$))++\s*+")
_CELL = re.compile(r"\s*+(?:\*\*([^|*]++)\*\*|`([^|`]++)`|\\([^|\w]))\s*+(?:\||$)|\s*+([^|]*+)\|?")


def inside_fence(body: Excerpt, defined: Definitions) -> Excerpt:
    """What the code fence holds, if there is one. The prose round it is left out."""
    if not any(mark * 3 in body.text for mark in "`~\"'" if mark not in defined):
        return body
    fences = list(islice((fence for fence in _FENCE.finditer(body.text) if fence[1][0] not in defined), 3))
    if len(fences) < 2 or fences[0][1] != fences[1][1]:
        return body
    opening, closing, *more = fences
    inside = body.part(opening.end() + 1, closing.start())
    if closing[1][0] == "~" and opening[0] == closing[0] and inside.text.find("\n") == len(closing[0]):
        return body  # these could be rows of water
    if more:
        raise body.error("this starts a second block of code; keep one grid in a file", more[0].start() + 1)
    if inside.is_blank:
        raise body.error("there is no grid; write one, such as S..G, below this line", opening.start() + 1)
    for line in [*body.part(0, opening.start()).lines(), *body.part(closing.end()).lines()]:
        if len(line.text) == inside.text.find("\n") and not line.is_blank and is_row(line.text, defined):
            raise line.error("this row is outside the code fence; move it inside, or remove it")
    return inside


def table_rows(lines: Sequence[Line], defined: Definitions) -> Sequence[Line]:
    """The rows of a table, without its labels. Lines that are not a table come back as they are."""
    filled = [line for line in lines if not line.is_blank]
    if "|" in defined or not filled or not all("|" in line.text for line in filled):
        return lines
    if len(filled) > 2 * MAX_SIDE + 3:
        raise filled[MAX_SIDE].error(TOO_MANY_CELLS)
    # In a simple-rl grid, whose start is an a, | - | - | is a row of floor.
    dashes = "--" if any(re.search(r"\| *+a *+\|", line.text) for line in filled) else "-"
    is_rule = [dashes in line.text and _RULE.fullmatch(line.text) is not None for line in filled]
    rows = [_row(line) for line, skipped in zip(filled, is_rule, strict=True) if not skipped]
    if is_rule[:2] == [False, True]:
        return _without_labels(rows, defined)
    # With no rule below a header, bars that are not round every cell belong to the drawing.
    has_borders = all(line.text.lstrip().startswith("|") for line in filled)
    return rows if rows and has_borders and len(rows[0].cells) > 1 else lines


def _row(line: Line) -> Line:
    text = line.text.rstrip()
    if text.count("|") > MAX_SIDE + 2:
        raise line.error(TOO_MANY_CELLS)
    start = text.index("|") + 1 if text.lstrip().startswith("|") else 0
    cells = [cell for cell in _CELL.finditer(text, start) if cell[0]]
    if not cells:
        raise line.error("this row of the table has no cells; fill it in, or remove it")
    return line.with_cells(
        [cell[cell.lastindex or 0] for cell in cells], [cell.start(cell.lastindex or 0) for cell in cells]
    )


def _without_labels(rows: Sequence[Line], defined: Definitions) -> Sequence[Line]:
    """Markdown demands a header. It may be the first row of the grid, or be empty, or name the columns."""
    header, *below = rows
    if not below:
        return rows
    labels, column = header.cells, [row.cells[0] for row in below]
    has_index = not _counts(labels) and _are_labels(labels[1:], defined)
    if has_index and _are_labels(column, defined) and all(len(row.starts) > 1 for row in below):
        return [row._replace(text=row.text.partition("\t")[2], starts=row.starts[1:]) for row in below]
    if not any(labels) and not all(all(row.cells) for row in below):
        raise header.error("this could be an empty header or a row of floor; write . for floor, or number the columns")
    if _counts(labels) and len(labels) < 3 and all(map(NUMBER.fullmatch, column)):
        raise header.error("this could be column numbers or the first row; put an empty header above the grid")
    return below if not any(labels) or _are_labels(labels, defined) else rows


def _counts(cells: Sequence[str]) -> bool:
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 1 and list(cells) in (numbers[:-1], numbers[1:])


def _are_labels(cells: Sequence[str], defined: Definitions) -> bool:
    letters = "".join(cells).upper()
    is_alphabet = len(letters) == len(cells) > 1 and ascii_uppercase.startswith(letters)
    are_words = all(len(cell) > 1 and cell[0].isalpha() and not is_row(cell, defined) for cell in cells)
    return _counts(cells) or (is_alphabet and defined.keys().isdisjoint(cells)) or (are_words and len(set(cells)) > 1)
