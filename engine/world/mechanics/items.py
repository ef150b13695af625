"""Coins and keys, which are taken once in an episode, and the doors that keys open."""

import numpy as np

from engine.arrays import Bools, Ints
from engine.events import TOOK, WON
from engine.level.level import Kind
from engine.world.layers import WORD, Layers
from engine.world.terrain import Terrain
from engine.world.turns import Turns

NOTHING = -1


class Items:
    def __init__(self, terrain: Terrain, layers: Layers) -> None:
        self._terrain, self._layers = terrain, layers
        self._item_at = np.full(terrain.size, NOTHING, dtype=np.int32)
        self._item_at[layers.items] = np.arange(len(layers.items))
        self._is_coin = terrain.of_kind(Kind.COIN)[layers.items]

    def apply(self, turns: Turns) -> None:
        """Take what lies there."""
        layers, terrain, took = self._layers, self._terrain, self._item_at[turns.cell] != NOTHING
        item = self._item_at[turns.cell[took]]
        word, bit = layers.taken.start + item // WORD, (1 << item.astype(np.int64) % WORD).astype(np.uint32)
        took[took] = is_there = layers.rows[turns.layer[took], word] & bit == 0
        rows = layers.rows[turns.layer[took]]
        rows[np.arange(len(rows)), word[is_there]] |= bit[is_there]
        turns.layer[took] = layers.numbers_of(rows)
        turns.note(took, TOOK)
        turns.pay(took, terrain.reward[turns.cell[took]], terrain.reward_sd[turns.cell[took]])
        if terrain.level.last_coin is not None:
            coins, was_last = layers.bits_of(self._is_coin), took.copy()
            was_last[took] = self._is_coin[item[is_there]] & (rows[:, layers.taken] & coins == coins).all(axis=1)
            turns.note(was_last, WON)
            turns.pay(was_last, terrain.level.last_coin)


class Doors:
    def __init__(self, terrain: Terrain, layers: Layers) -> None:
        level, self._layers = terrain.level, layers
        symbols = list({tile.key for tile in level.tiles.values() if tile.kind is Kind.DOOR})
        self._lock_at = terrain.lookup(lambda tile: symbols.index(tile.key) if tile.kind is Kind.DOOR else NOTHING)
        keys = np.where(terrain.of_kind(Kind.KEY), level.codes.ravel(), 0)[layers.items]
        self._keys = np.array([layers.bits_of(keys == ord(symbol)) for symbol in symbols])

    def are_locked(self, layers: Ints, cells: Ints) -> Bools:
        locked = self._lock_at[cells] != NOTHING
        taken = self._layers.rows[layers[locked], self._layers.taken]
        locked[locked] = ~(taken & self._keys[self._lock_at[cells[locked]]]).any(axis=1)
        return np.asarray(locked)
