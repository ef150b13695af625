"""Reading a script's table, whatever it is kept in, as one flat array by state and action."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints

DEEPEST = 5


class Spaces(NamedTuple):
    """An environment's states and actions, as its script numbers them."""

    states: int
    actions: int
    shape: tuple[int, ...]  # of the states, for a table that is kept by row and column


class Write(NamedTuple):
    cell: int  # state × actions + action
    value: float


class Table:
    """`values` is the table as it was last seen, with NaN for an entry that a dict does not have yet."""

    def __init__(self, held: Any, spaces: Spaces) -> None:
        """Raises ValueError, now or in `changes`, if this cannot be a table."""
        self.held, self._spaces = held, spaces
        self._seen: bytes | list[Any] | None = None
        self._cells: Ints = np.zeros(0, dtype=int)  # of each number that is held
        self._places: dict[int, int] = {}  # the reverse
        self._known: dict[Any, int] = {}  # cells by their keys
        self._numbers: Floats = np.zeros(0)
        self.values = np.full(spaces.states * spaces.actions, math.nan)
        self.is_whole = False  # whether it can hold whole numbers only
        self.changes(0)

    def changes(self, likely: int) -> Sequence[Write]:
        """Since it was last seen. Most often there is none, or one in the likely cell, and both are quick to tell."""
        try:
            return self._changes(likely)
        except (TypeError, AttributeError, IndexError, OverflowError) as error:
            raise ValueError from error

    def _changes(self, likely: int) -> Sequence[Write]:
        flat, dtype = _flattened(self.held)
        seen, self._seen = self._seen, flat
        if flat == seen:
            return ()
        if seen is None or len(seen) != len(flat):
            self._lay_out()
        elif isinstance(flat, list) and isinstance(seen, list) and (at := self._places.get(likely)) is not None:
            seen[at] = flat[at]
            if seen == flat:
                self.values[likely] = self._numbers[at] = value = float(flat[at])
                return (Write(likely, value),)
        self.is_whole = dtype is not None and dtype.kind != "f"
        numbers = (np.array(flat) if isinstance(flat, list) else np.frombuffer(flat, dtype)).astype(float)
        if numbers.shape != self._cells.shape:
            raise ValueError
        # As bits, so that a NaN equals itself.
        changed = (numbers.view(np.int64) != self._numbers.view(np.int64)).nonzero()[0]
        self._numbers = numbers
        writes = [Write(*pair) for pair in zip(self._cells[changed].tolist(), numbers[changed].tolist(), strict=True)]
        writes = [write for write in writes if 0 <= write.cell < len(self.values)]
        for cell, value in writes:
            self.values[cell] = value
        return writes

    def _lay_out(self) -> None:
        states, actions, shape = self._spaces
        if isinstance(self.held, dict):
            known = self._known
            cells = [known[key] if key in known else self._cell_of(key) for key in _keys(self.held)]
            self._cells = np.array(cells, dtype=int)
        elif (size := np.shape(self.held)) in ((states, actions), (states + 1, actions), (*shape, actions)):
            self._cells = np.arange(math.prod(size))
        elif size == (actions, states):
            self._cells = np.arange(states * actions).reshape(states, actions).T.ravel()
        elif size == (states * actions,) and isinstance(self.held, np.ndarray):
            self._cells = np.arange(states * actions)
        elif size == (states,) and isinstance(self.held[0], dict):
            self._cells = np.array([self._cell_of(key) for key in _keys(self.held)])
        else:
            raise ValueError
        self._places = dict(zip(self._cells.tolist(), range(len(self._cells)), strict=True))
        self._numbers = self.values.take(self._cells, mode="clip")

    def _cell_of(self, key: Any) -> int:
        *state, action = _indices(key)
        states, actions, shape = self._spaces
        sizes = (*shape, actions) if len(state) > 1 else (states, actions)
        self._known[key] = cell = int(np.ravel_multi_index((*state, action), sizes))
        return cell


def _flattened(held: Any) -> tuple[bytes | list[Any], np.dtype[Any] | None]:
    """A copy of its numbers in a form that is quick to make and to compare."""
    items = [held]
    for _ in range(DEEPEST):
        first = items[0] if items else 0.0
        if isinstance(first, np.ndarray):
            if first.dtype.kind not in "fiu":
                raise ValueError
            return b"".join(map(np.ndarray.tobytes, items)), first.dtype
        if isinstance(first, dict):
            items = list(chain.from_iterable(map(dict.values, items)))
        elif isinstance(first, list):
            items = list(chain.from_iterable(items))
        elif isinstance(first, float | int | np.number):
            return items, None
        else:
            break
    raise ValueError


def _keys(held: Any) -> list[Any]:
    """The way to each number, in the order of `_flattened`."""
    keys, items = (list(held), list(held.values())) if isinstance(held, dict) else (list(range(len(held))), held)
    while items and isinstance(items[0], dict | list | np.ndarray):
        inner = [item if isinstance(item, dict) else range(len(item)) for item in items]
        keys = [(key, one) for key, ones in zip(keys, inner, strict=True) for one in ones]
        items = [item[one] for item, ones in zip(items, inner, strict=True) for one in ones]
    return keys


def _indices(key: Any) -> Iterator[int]:
    if isinstance(key, tuple):
        for part in key:
            yield from _indices(part)
    else:
        yield int(key)
