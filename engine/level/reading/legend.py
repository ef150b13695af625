"""What each symbol of a grid means, given its format and its own tile definitions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from engine.level.level import NATIVE_TILES, THINGS, Kind, Tile
from engine.level.reading.formats import DIGITS, NATIVE, NUMBER, REWARDS, Format

Definitions = Mapping[str, Mapping[str, Any]]  # symbol → the fields that were given for it

SEPARATORS = ",;\t"
QUOTE = '"'
FIELD = re.compile(r'[^\s,;"]+')  # the text between separators


@dataclass(frozen=True)
class GridText:
    """A grid as it was written, and what can be told about it without knowing its format."""

    text: str
    defined: Definitions

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(self.text) - {"\n"}

    @cached_property
    def punctuation(self) -> str:
        """The characters that only lay a grid out. Defining one as a tile takes it off this list."""
        return "".join(mark for mark in f" {SEPARATORS}{QUOTE}" if mark not in self.defined)

    @cached_property
    def runs(self) -> list[str]:
        """The runs of text between punctuation."""
        return self.text.translate(dict.fromkeys(map(ord, self.punctuation), " ")).split()

    @cached_property
    def distinct_runs(self) -> frozenset[str]:
        return frozenset(self.runs)

    @cached_property
    def is_separated(self) -> bool:
        return len(self.runs) > sum(bool(line.strip()) for line in self.text.split("\n"))

    @cached_property
    def has_decimals(self) -> bool:
        """Whether cells are written as 2.0 or 2e0. Beside other symbols, 1. is taken for a tile and a floor."""
        if self.characters.isdisjoint(".eE") or self.characters.isdisjoint("0123456789") or not self.is_separated:
            return False
        long = [run for run in self.distinct_runs if len(run) > 1]
        if not all(map(NUMBER.fullmatch, long)):
            return False
        is_all_numbers = all(run.isdigit() for run in self.distinct_runs if len(run) == 1)
        return any(re.search(r"[0-9][.eE]" if is_all_numbers else r"[0-9][.eE][-+0-9]", run) for run in long)


@dataclass(frozen=True)
class Legend:
    format: Format
    grid: GridText

    @property
    def defined(self) -> Definitions:
        return self.grid.defined

    @property
    def punctuation(self) -> str:
        return self.grid.punctuation

    @property
    def has_long_cells(self) -> bool:
        """Whether a cell is a run of text, such as -10, rather than one character."""
        return self.format.has_numbers or self.grid.has_decimals

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Every symbol in the grid, apart from spaces."""
        return self.grid.distinct_runs if self.has_long_cells else self.grid.characters - set(self.punctuation)

    @cached_property
    def unknown(self) -> frozenset[str]:
        return frozenset(symbol for symbol in self.symbols if self.tile_for(symbol) is None)

    def has(self, kind: Kind) -> bool:
        return any(tile and tile.kind is kind for tile in map(self.tile_for, self.symbols))

    def spelling(self, symbol: str) -> str:
        """A lower-case letter means its capital, unless it has a meaning of its own. 2.0 means the symbol 2."""
        if self._is_own(symbol):
            return symbol
        if len(symbol) > 1 and NUMBER.fullmatch(symbol):
            digit = repr(float(symbol) + 0).removesuffix(".0")  # adding 0 turns -0 into 0
            return digit if self._is_own(digit) else symbol
        return symbol.upper() if symbol.upper().lower() == symbol and len(symbol) == 1 else symbol

    def tile_for(self, symbol: str) -> Tile | None:
        symbol = self.spelling(symbol)
        if symbol not in self.defined:
            return self.format.tile_for(symbol)
        fields = self.defined[symbol]
        usual = self._usual(symbol)
        kind = fields.get("kind", usual.kind)
        keeps_reward = kind is usual.kind or (self.format is REWARDS and kind is not Kind.WALL)
        return replace(usual if keeps_reward else self.format.plain(kind), **fields)

    def kinds(self) -> dict[str, Kind]:
        """The kind of each symbol that the grid uses."""
        spellings = sorted({self.spelling(symbol) for symbol in self.symbols})
        return {symbol: tile.kind for symbol in spellings if (tile := self.tile_for(symbol))}

    def description(self) -> str:
        """The same for a reader, with the format's own note in place of a long list of numbers."""
        named = [f"{symbol} {kind}" for symbol, kind in self.kinds().items() if self._is_own(symbol)]
        is_swapped = self.format is DIGITS and not self.defined.keys().isdisjoint("01")
        return "; ".join(filter(None, [", ".join(named), "" if is_swapped else self.format.note]))

    def _is_own(self, symbol: str) -> bool:
        return symbol in self.defined or symbol in self.format.symbols

    def _usual(self, symbol: str) -> Tile:
        in_format = self.format.tile_for(symbol) or self.format.tile_for(symbol.upper())
        is_meant = symbol in self.grid.characters or symbol not in NATIVE_TILES
        if in_format and is_meant and symbol.upper() not in THINGS:
            return in_format
        return self.format.plain(usual_kind(symbol))


def usual_kind(symbol: str) -> Kind:
    """Of a symbol that [tiles] mentions without a kind."""
    return Kind.FLOOR if symbol.upper() in THINGS else NATIVE.symbols.get(symbol.upper(), Kind.FLOOR)
