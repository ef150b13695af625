"""Grids with no separator but the space, which may also be floor or indentation."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.level.level import Kind
from engine.level.reading.cells import CellGrid, check_cells, check_limits, without_blank_lines
from engine.level.reading.formats import NATIVE
from engine.level.reading.legend import QUOTE, Legend
from engine.level.reading.lines import Line, without_outer_blanks

_TOUCHING = re.compile(r"\S\S")


def read_spaced(body: Sequence[Line], legend: Legend) -> CellGrid:
    lines = without_outer_blanks(body)
    rows = [_content(line, legend) for line in lines]
    if not _may_have_floor_spaces(rows, legend):
        return _without_floor_spaces(lines, legend)
    indent = _indentation(rows)
    rows = [row[indent:] for row in rows]
    has_gaps, apart = any(" " in row for row in rows), not any(map(_TOUCHING.search, rows))
    if apart and legend.has(Kind.FLOOR) and has_gaps:
        return _without_floor_spaces(lines, legend)
    width = max(map(len, rows))
    is_padded = all(len(line.text) >= indent + width for line in lines)
    if not (has_gaps or is_padded or (" " in legend.grid.characters and not legend.has(Kind.FLOOR))):
        lines = without_blank_lines(lines, legend)
        return CellGrid(lines, _without_tabs(lines, [_content(line, legend)[indent:] for line in lines]))
    check_limits(lines, rows)
    filled = [row.ljust(width) for row in _without_tabs(lines, rows)]
    doubts = list(_other_readings(lines, rows, legend, apart and has_gaps))
    if any(" " in row for row in filled) and not legend.has(Kind.FLOOR) and not _is_walled(filled, legend):
        doubts += _dropped(body, lines, indent)
    return CellGrid(lines, filled, doubts)


def _may_have_floor_spaces(rows: Sequence[str], legend: Legend) -> bool:
    if legend.format.allows_gaps:
        return any(" " in row.lstrip() for row in rows) and any(map(_TOUCHING.search, rows))
    return " " in legend.format.symbols and not legend.has_long_cells


def _content(line: Line, legend: Legend) -> str:
    """A line without what trails it, nor the quotes that a spreadsheet puts round text."""
    return (line.text if QUOTE in legend.defined else line.text.replace(QUOTE, "")).rstrip(legend.punctuation)


def _indentation(rows: Sequence[str]) -> int:
    """How much white space all rows start with."""
    columns = zip(*filter(None, rows), strict=False)
    return len(list(takewhile(lambda column: column[0].isspace() and len(set(column)) == 1, columns)))


def _without_floor_spaces(lines: Sequence[Line], legend: Legend) -> CellGrid:
    lines = without_blank_lines(lines, legend)
    texts = [_content(line, legend).lstrip() for line in lines]
    if not legend.has_long_cells and not any(" " in text for text in texts):
        return CellGrid(lines, texts)
    rows = [text.split() for text in texts]
    check_cells(lines, rows, legend, " ")
    return CellGrid(lines, rows)


def _without_tabs(lines: Sequence[Line], rows: Sequence[str]) -> Sequence[str]:
    for line, row in zip(lines, rows, strict=True):
        if "\t" in row:
            raise line.error_at("\t", "a tab has no fixed width; indent every row alike, or use spaces")
    return rows


def _other_readings(lines: Sequence[Line], rows: Sequence[str], legend: Legend, apart: bool) -> Iterator[str]:
    """Spaces are being read as floor. Refuse or warn where they might have been meant as something else."""
    if apart and legend.format is NATIVE and len({len(row.split()) for row in rows}) == 1:
        gap = next(line for line, row in zip(lines, rows, strict=True) if " " in row)
        if all(row == " ".join(row.split()) for row in rows):
            column = gap.text.index(" ", len(gap.text) - len(gap.text.lstrip())) + 1
            raise gap.error("these spaces could be floor or separators; write . for floor, or remove them", column)
        yield "spaces were read as floor, not as separators; write . for floor to make that plain"
    elif legend.has(Kind.FLOOR) and len(set(map(len, rows))) > 1:
        yield "spaces were read as floor, and short rows were filled with it; write . for floor to make that plain"
    elif legend.has(Kind.FLOOR) and any(len(row.split()) > 2 and not _TOUCHING.search(row) for row in rows):
        yield "spaces were read as floor, since some cells touch; to separate cells, put a space between all of them"


def _is_walled(rows: Sequence[str], legend: Legend) -> bool:
    border = set(rows[0] + rows[-1]).union(row[0] for row in rows).union(row[-1] for row in rows)
    kinds = {tile.kind for symbol in border if (tile := legend.tile_for(symbol))}
    return Kind.WALL in kinds and Kind.FLOOR not in kinds


def _dropped(body: Sequence[Line], lines: Sequence[Line], indent: int) -> list[str]:
    """White space round the grid, which could have been meant as floor."""
    margins = {
        "indentation": indent > 0,
        "blank lines": len(body) > len(lines),
        "trailing spaces": all(line.text.endswith(" ") for line in lines),
    }
    dropped = " and ".join(name for name, is_there in margins.items() if is_there)
    return [f"spaces are floor here, but not the {dropped} round the grid; write . for floor there"] if dropped else []
