"""Grids whose cells are separated by commas, semicolons or tabs, as spreadsheets save them."""

from collections.abc import Sequence
from itertools import dropwhile
from operator import not_
from typing import TypeVar

from engine.level.level import MAX_SIDE, Kind
from engine.level.reading.cells import CellGrid, Row, check_cells, without_blank_lines
from engine.level.reading.legend import SEPARATORS, Legend
from engine.level.reading.lines import TOO_MANY_CELLS, Line

Item = TypeVar("Item")


def separator_of(lines: Sequence[Line], legend: Legend) -> str | None:
    """The mark between cells. One that only indents or ends rows of several cells is not a separator."""
    marks = [mark for mark in SEPARATORS if mark in legend.grid.characters and mark in legend.punctuation]
    if not marks:
        return None
    contents = [line.text.lstrip().rstrip(legend.punctuation) for line in lines]
    between = [mark for mark in marks if any(mark in content for content in contents)]
    if between:
        return between[0]
    return (
        marks[0] if legend.symbols.issuperset(filter(None, (c.strip(legend.punctuation) for c in contents))) else None
    )


def read_separated(lines: Sequence[Line], legend: Legend, separator: str) -> CellGrid:
    lines = _within(lines, [separator in line.text or not line.is_blank for line in lines])
    lines = without_blank_lines(lines, legend, separator)
    rows: Sequence[Row] = [_cells(line, legend, separator) for line in lines]
    check_cells(lines, rows, legend, separator)
    if legend.has(Kind.FLOOR) and all(all(_trimmed(_unindented(row))) for row in rows):
        # Nothing inside is empty, so empty outer rows are blank lines and leading tabs are indentation.
        filled = [any(row) for row in rows]
        lines, rows = _within(lines, filled), _within(rows, filled)
        if separator == "\t" and len({len(row) - len(_unindented(row)) for row in rows}) == 1:
            rows = [_unindented(row) for row in rows]
    rows = _without_trailing_separators(rows)
    sides = (rows[0], rows[-1], [row[0] for row in rows if row], [row[-1] for row in rows if row])
    if not all(map(any, sides)):
        return CellGrid(lines, rows, ["an empty row or column at the edge was read as floor; fill it in or remove it"])
    return CellGrid(lines, rows)


def _cells(line: Line, legend: Legend, separator: str) -> Row:
    if line.text.count(separator) > MAX_SIDE:
        raise line.error(TOO_MANY_CELLS)
    padding = "".join(mark for mark in legend.punctuation if mark not in ",;")
    return [cell.strip(padding) for cell in line.text.split(separator)]


def _without_trailing_separators(rows: Sequence[Row]) -> Sequence[Row]:
    """An empty last cell is only a trailing separator if no other cell is empty."""
    if len(set(map(len, rows))) > 1:
        shorter = [_trimmed(row) for row in rows]
    else:
        shorter = [row[:-1] for row in rows] if not any(row[-1] for row in rows) else list(rows)
    return shorter if all(map(all, shorter)) else rows


def _unindented(row: Row) -> Row:
    return list(dropwhile(not_, row))


def _trimmed(row: Row) -> Row:
    return _unindented(row[::-1])[::-1]


def _within(items: Sequence[Item], keep: Sequence[bool]) -> Sequence[Item]:
    """From the first item to keep to the last."""
    return items[keep.index(True) : len(keep) - keep[::-1].index(True)]
