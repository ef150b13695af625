"""A grid cut into cells, before the cells have a meaning."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.level.level import MAX_SIDE, Kind
from engine.level.reading.legend import Legend
from engine.level.reading.lines import TOO_MANY_CELLS, Line, shown
from engine.wording import counted

Row = Sequence[str]


@dataclass(frozen=True)
class CellGrid:
    """One row for each line. A cell that is a space or empty is floor."""

    lines: Sequence[Line]
    rows: Sequence[Row]
    warnings: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_limits(self.lines, self.rows)
        [(width, _)] = Counter(len(row) for row in self.rows if row).most_common(1)
        for line, row in zip(self.lines, self.rows, strict=True):
            if line.is_blank and len(row) != width:
                raise line.error("there is a blank line inside the grid; remove it")
            if len(row) != width:
                name = f"line {line.number}" if line.is_whole_line else "this row"
                message = f"{name} has {counted(len(row), 'cell')}, the others {width}; make every row the same length"
                raise line.error(message, len(line.text.rstrip()) + (len(row) < width))

    def counts(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.rows))


def without_blank_lines(lines: Sequence[Line], legend: Legend, separator: str = "\n") -> Sequence[Line]:
    """Where floor has a symbol, a blank line is not a row."""
    if " " in legend.format.symbols and not legend.has(Kind.FLOOR):
        return lines
    return [line for line in lines if not line.is_blank or separator in line.text]


def check_limits(lines: Sequence[Line], rows: Sequence[Row]) -> None:
    for count, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        if max(count, len(row)) > MAX_SIDE:
            raise line.error(TOO_MANY_CELLS)


def check_cells(lines: Sequence[Line], rows: Sequence[Row], legend: Legend, separator: str) -> None:
    """Refuse a separated cell that holds more than one symbol."""
    check_limits(lines, [row[:-1] for row in rows])
    allowed = legend.symbols | {""}
    crowded = [(line, row) for line, row in zip(lines, rows, strict=True) if not allowed.issuperset(row)]
    if crowded:
        # A stray separator is the likeliest cause, so a line that has one is the one to show.
        line, row = max(crowded, key=lambda pair: len(pair[1]) > 1)
        cell = next(cell for cell in row if cell not in allowed)
        if line.starts:
            raise line.error_at(cell, f"{shown(cell)} is not one cell; write one symbol or number for each cell")
        name = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space"}[separator]
        raise line.error_at(cell, f"{shown(cell)} is not one cell; put a {name} between all cells, or between none")
