"""From the lines below the front matter to a level's grid, its tiles and the rules of its format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby, islice
from typing import NamedTuple

from engine.errors import InputError
from engine.level.level import MAX_SIDE, THINGS, Kind, Level
from engine.level.reading import detection, heading, refusals
from engine.level.reading.cells import CellGrid, check_cells
from engine.level.reading.formats import CS188, DIGITS, MOVINGAI, NATIVE, NUMBER, REWARDS, Format
from engine.level.reading.legend import Definitions, Legend
from engine.level.reading.lines import TOO_MANY_CELLS, Line, joined, without_outer_blanks
from engine.level.reading.overrides import Overrides, place
from engine.level.reading.rules import Setting
from engine.level.reading.separated import read_separated, separator_of
from engine.level.reading.spaces import read_spaced
from engine.level.reading.tile_set import MAX_TILES, TOO_MANY_TILES, TileSet
from engine.level.reading.whole import apply, check_playable

_HEADER_LINES = 4
_NO_SYMBOLS = "the grid has no symbols; write one such as S..G"
_CELL = re.compile(rf'{NUMBER.pattern}|None|null|nan|NaN|[^\s,;"]')


class Reading(NamedTuple):
    level: Level
    legend: Legend
    warnings: Sequence[str]


@dataclass(frozen=True)
class BodyReader:
    forced: Format | None
    defined: Definitions
    adjusted: frozenset[str]  # symbols that `--set` alone mentions, which must not change the format
    overrides: Overrides
    settings: Sequence[Setting]
    unfinished: bool = False  # whether it may lack a start or a goal

    def read(self, lines: Sequence[Line]) -> Reading:
        if all(line.is_blank for line in lines):
            raise lines[0].error(_NO_SYMBOLS)
        if heading.has_map_header(lines):
            _refuse_huge(lines)
            return self._read(*heading.split_map_header(lines), self.forced or MOVINGAI)
        try:
            return self._read_with_size(lines)
        except InputError as error:
            raise refusals.other_data(lines, self.defined, self._start_is_given) or error from None

    @property
    def _start_is_given(self) -> bool:
        return self.forced is not None or self.overrides.start is not None

    def _read_with_size(self, lines: Sequence[Line]) -> Reading:
        _refuse_huge(lines)
        if self.forced is REWARDS:
            heading.refuse_column_numbers(lines, "or write its 0 as 0.0 if it is a row")
        elif not self.forced and not self.defined.keys() & set("012"):
            heading.refuse_column_numbers(lines, "or name the --format if it is a row")
        size, below = heading.split_size(lines, self.defined)
        if size is None:
            return self._read(None, lines, self.forced)
        # In a grid two numbers wide, the first row looks like a size. Only a finished level is a rival reading.
        strict = self if size.columns is None else replace(self, unfinished=False)
        as_row = strict._try(None, lines) if _could_be_row(below) else None
        if as_row is None:
            return self._read(size, below, self.forced)
        if size.columns is not None and strict._try(replace(size, may_be_swapped=False), below):
            raise size.line.error("this line could be the size or the first row; remove it, or remove the separators")
        return as_row

    def _try(self, size: heading.Size | None, lines: Sequence[Line]) -> Reading | None:
        try:
            return self._read(size, lines, self.forced)
        except InputError:
            return None

    def _read(self, size: heading.Size | None, lines: Sequence[Line], forced: Format | None) -> Reading:
        legend = self._legend(lines, forced)
        first = without_outer_blanks(lines)[0]
        if not legend.symbols:
            raise first.error(_NO_SYMBOLS)
        written = _cell_grid(lines, legend)
        warnings = [*written.warnings, *_second_grid(lines, written, legend)]
        if size:
            warnings += size.check(len(written.rows), len(written.rows[0]))
        _refuse_repeats(written, legend)
        if legend.format is CS188 and not forced:
            warnings += refusals.refuse_floor_of_exits(written, legend)
        if legend.format is DIGITS and not self._start_is_given and refusals.are_coordinates(written.lines):
            warnings.append("these pairs of numbers were read as rows of cells; coordinates do not draw a grid")
        rules = dict(legend.format.rules)
        if legend.format is REWARDS:
            rules["step"] = _commonest_reward(written, legend)
        with _located_at(first):
            tile_set = TileSet(legend, rules["step"] if legend.format is REWARDS else None)
            grid = _spelled(written, tile_set)
        level = Level(place(grid, tile_set, self.overrides), tile_set.tiles, format=legend.format.name, **rules)
        level = reduce(apply, self.settings, level)
        if not self.unfinished:
            with _located_at(first):
                check_playable(level, legend.format)
        return Reading(level, legend, warnings)

    def _legend(self, lines: Sequence[Line], forced: Format | None) -> Legend:
        text = joined(lines)
        candidates = detection.legends(text, self.defined, forced)
        _refuse_countless_numbers(lines, candidates[0])
        start_is_given = forced is not None or self._start_is_given
        if self.adjusted:
            in_file = {symbol: fields for symbol, fields in self.defined.items() if symbol not in self.adjusted}
            if unadjusted := detection.matching(detection.legends(text, in_file, forced), start_is_given):
                things = self.adjusted & THINGS.keys() if unadjusted.format is NATIVE else ()
                kept = {symbol: {"kind": THINGS[symbol].kind, **self.defined[symbol]} for symbol in things}
                candidates = detection.legends(text, {**self.defined, **kept}, unadjusted.format)
        if legend := detection.matching(candidates, start_is_given):
            return legend
        legend = detection.nearest(candidates)
        is_unreadable = legend.unknown or (legend.format is CS188 and not self.unfinished)
        if is_unreadable and not forced and (matrix := refusals.matrix_of_numbers(lines, legend)):
            raise matrix
        if legend.unknown:
            raise refusals.unknown_symbols(lines, legend)
        return legend


def _cell_grid(lines: Sequence[Line], legend: Legend) -> CellGrid:
    if lines[0].starts:
        rows = [line.cells for line in lines]
        check_cells(lines, rows, legend, "\t")
        return CellGrid(lines, rows)
    separator = separator_of(lines, legend)
    return read_separated(lines, legend, separator) if separator else read_spaced(lines, legend)


def _second_grid(lines: Sequence[Line], written: CellGrid, legend: Legend) -> list[str]:
    """Blank lines that were skipped may have stood between whole levels."""
    blocks = [list(block) for is_blank, block in groupby(lines, lambda line: line.is_blank) if not is_blank]
    if len(blocks) < 2 or any(line.is_blank for line in written.lines):
        return []
    tall = [detection.legends(joined(block), legend.defined, legend.format)[0] for block in blocks if len(block) > 1]
    if len(tall) < 2 or sum(block.has(Kind.START) for block in tall) < 2:
        return []
    return ["grids with blank lines between them were read as one; keep each level in a file of its own"]


def _commonest_reward(written: CellGrid, legend: Legend) -> float:
    """It becomes the level's `step`, which a start pays too."""
    rewards: Counter[float] = Counter()
    for symbol, count in written.counts().items():
        if not symbol:
            line, row = next((line, row) for line, row in zip(written.lines, written.rows, strict=True) if "" in row)
            marks = [0, *(mark.end() for mark in re.finditer(r"[,;\t]", line.text))]
            raise line.error("this cell is empty; write its reward, or # for a wall", marks[row.index("")] + 1)
        if (tile := legend.tile_for(symbol)) and tile.kind is Kind.FLOOR and tile.reward is not None:
            rewards[tile.reward] += count
    return max(rewards, key=lambda reward: (rewards[reward], -abs(reward)), default=Level.step)


def _refuse_countless_numbers(lines: Sequence[Line], legend: Legend) -> None:
    """A quick look that spares giving a meaning to each of a million different numbers."""
    if legend.grid.characters.isdisjoint("56789") or len(legend.grid.distinct_runs) < 4 * MAX_TILES:
        return
    if detection.unknown_share(Legend(REWARDS, legend.grid)) < 0.5:
        raise without_outer_blanks(lines)[0].error(TOO_MANY_TILES)


def _could_be_row(below: Sequence[Line]) -> bool:
    return len(list(islice(_CELL.finditer(without_outer_blanks(below)[0].text), 3))) <= 2


def _refuse_huge(lines: Sequence[Line]) -> None:
    """A quick look that spares reading a grid that is plainly too large."""
    lines = [line for line in lines if not line.is_blank]
    if len(lines) > MAX_SIDE + _HEADER_LINES:
        raise lines[MAX_SIDE].error(TOO_MANY_CELLS)
    longest = max(lines, key=lambda line: len(line.text))
    if len(longest.text) > 32 * MAX_SIDE or next(islice(_CELL.finditer(longest.text), MAX_SIDE, None), None):
        raise longest.error(TOO_MANY_CELLS)


def _refuse_repeats(written: CellGrid, legend: Legend) -> None:
    symbol = legend.format.single
    if symbol is None or "kind" in legend.defined.get(symbol, {}):
        return
    places = ((line, at.start()) for line in written.lines for at in re.finditer(re.escape(symbol), line.text))
    for line, offset in islice(places, 1, 2):
        message = f"a {legend.format.name} grid needs exactly one {symbol}, its goal; remove the others"
        raise line.error(f"{message}, or use --tile {symbol}=floor and --goal R,C", offset + 1)


def _spelled(written: CellGrid, tile_set: TileSet) -> list[str]:
    canonical = tile_set.canonical
    if not all(canonical.keys() >= set(row) for row in written.rows):
        canonical = canonical | dict.fromkeys(("", " "), tile_set.symbol_of(Kind.FLOOR))
    return ["".join(map(canonical.__getitem__, row)) for row in written.rows]


@contextmanager
def _located_at(line: Line) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise line.error(error.message) from None
