"""The tiles of a level under their canonical symbols, so that every way to write a level gives one value."""

from collections.abc import Iterable
from dataclasses import replace

from engine.errors import InputError
from engine.level.level import BUILT_IN, THINGS, Kind, Tile
from engine.level.reading.formats import CS188, REWARDS
from engine.level.reading.legend import Legend

# As many as fit in the front matter when the level is written out again.
MAX_TILES = 1000
TOO_MANY_TILES = f"there are over {MAX_TILES} different numbers and tiles; round the numbers, so that more are alike"

# Letters of single width: Latin, Cyrillic and Canadian syllabics.
_LETTERS = (*range(0x100, 0x250), *range(0x400, 0x482), *range(0x1401, 0x166D))
_SPARE_SYMBOLS = "ABDEIJKLMNOPQRTUVWYZ" + "".join(map(chr, _LETTERS))


class TileSet:
    def __init__(self, legend: Legend, step: float | None = None) -> None:
        """In a matrix of rewards, the cells that pay `step` are plain floor."""
        self._legend, self._step = legend, step
        self.tiles = {symbol: legend.format.plain(kind) for kind, symbol in BUILT_IN.items()}
        self.tiles |= {symbol: tile for symbol in legend.defined if (tile := legend.tile_for(symbol))}
        self._given: dict[Tile, str] = {}
        if legend.format is CS188:
            numbers = [symbol for symbol in legend.symbols if legend.spelling(symbol) not in legend.defined]
            exits = [tile for number in numbers if (tile := CS188.tile_for(number)) and tile.reward is not None]
            for kind in (Kind.GOAL, Kind.HOLE):
                self._name_foremost(kind, [tile for tile in exits if tile.kind is kind])
        self.canonical = {symbol: self._canonical(symbol) for symbol in sorted(legend.symbols)}

    def symbol_of(self, kind: Kind) -> str:
        """The built-in symbol of a kind, or a spare one if the level has given that another kind."""
        built_in = BUILT_IN[kind]
        return built_in if self.tiles[built_in].kind is kind else self._own_symbol(self._legend.format.plain(kind))

    def symbols_as(self, kind: Kind, symbols: Iterable[str]) -> dict[str, str]:
        """What each of these becomes when its cell is given another kind. In a matrix it keeps its reward."""
        became = {symbol: symbol for symbol in symbols if self.tiles[symbol].kind is kind}
        others = sorted(set(symbols) - became.keys())
        if self._legend.format is not REWARDS:
            return became | {symbol: self.symbol_of(kind) for symbol in others}
        tiles = {symbol: self._with_reward(kind, self.tiles[symbol].reward) for symbol in others}
        is_taken = BUILT_IN[kind] in became or (kind is Kind.HOLE and BUILT_IN[kind] in self.canonical.values())
        if not is_taken:
            self._name_foremost(kind, list(tiles.values()))
        return became | {symbol: self._own_symbol(tile) for symbol, tile in tiles.items()}

    def _with_reward(self, kind: Kind, reward: float | None) -> Tile:
        return Tile(kind, self._step if reward is None and kind is not Kind.START else reward)

    def _canonical(self, symbol: str) -> str:
        spelling, tile = self._legend.spelling(symbol), self._legend.tile_for(symbol)
        assert tile is not None
        if spelling in self._legend.defined:
            return spelling
        if spelling in THINGS:
            self.tiles[spelling] = tile
            return spelling
        if spelling in self._legend.format.symbols or tile == Tile(Kind.FLOOR, self._step):
            return self.symbol_of(tile.kind)
        return self._own_symbol(tile, symbol)

    def _name_foremost(self, kind: Kind, tiles: list[Tile]) -> None:
        """The best goal becomes G and the worst hole H."""
        symbol = BUILT_IN[kind]
        if tiles and self.tiles[symbol].kind is kind:
            foremost = (min if kind is Kind.HOLE else max)(tiles, key=lambda tile: tile.reward or 0)
            self._given[foremost] = symbol
            self.tiles[symbol] = replace(foremost, **self._legend.defined.get(symbol, {}))

    def _own_symbol(self, tile: Tile, written: str = "") -> str:
        if tile not in self._given:
            choices = (written if len(written) == 1 else "") + _SPARE_SYMBOLS
            symbol = next((spare for spare in choices if spare not in self.tiles), None)
            if symbol is None or len(self._given) >= MAX_TILES:
                raise InputError(TOO_MANY_TILES)
            self._given[tile] = symbol
            self.tiles[symbol] = tile
        return self._given[tile]
