"""Searches over numbered nodes, with edges `tails[i] → heads[i]`."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Ints
from engine.runtime import compiler
from engine.runtime.native import is_at_hand, run_native

UNREACHED = -1
# Compiled code takes as long to load as this many edges take to follow without it.
EDGES_TO_LOAD = 3_000_000
FEWEST_COMPILED = 5000  # nodes


class Neighbours:
    """For each node, the `heads` of its edges: `heads[first[node] : first[node + 1]]`."""

    def __init__(self, first: Ints, heads: Ints) -> None:
        self.nodes, self.first, self.heads = len(first) - 1, first, heads.astype(np.int32, copy=False)
        self._first, self._heads = self.first.data, self.heads.data  # which Python indexes sooner
        self._queue = np.empty(self.nodes, dtype=np.int32)

    @classmethod
    def of_edges(cls, nodes: int, tails: Ints, heads: Ints) -> "Neighbours":
        first = np.append(0, np.cumsum(np.bincount(tails, minlength=nodes)))
        return cls(first, heads[np.argsort(tails, kind="stable")])

    def of(self, node: int) -> Iterable[int]:
        return self._heads[self._first[node] : self._first[node + 1]]

    def distances(self, roots: ArrayLike) -> Ints:
        """The fewest edges from any root to each node, or `UNREACHED`."""
        distance = np.full(self.nodes, UNREACHED)
        distance[np.asarray(roots, dtype=int)] = 0
        count = len(firsts := np.flatnonzero(distance == 0))
        self._queue[:count] = firsts
        is_worth_loading = len(self.heads) >= EDGES_TO_LOAD or (self.nodes >= FEWEST_COMPILED and is_at_hand())
        if is_worth_loading and compiler.is_available():
            run_native(_search, self.first, self.heads, self._queue, count, distance)
        else:
            _search(self._first, self._heads, self._queue.data, count, distance.data)
        return distance

    def fresh_roots(self, candidates: Iterable[int]) -> list[int]:
        """The candidates that no earlier candidate leads to."""
        distance, queue, roots = [UNREACHED] * self.nodes, self._queue.data, []
        for node in candidates:
            if distance[node] == UNREACHED:
                roots.append(node)
                distance[node], queue[0] = 0, node
                _search(self._first, self._heads, queue, 1, distance)
        return roots


def _search(first: Any, heads: Any, queue: Any, count: int, distance: Any) -> None:
    """Breadth first, from the `count` nodes in the queue: fill in each distance that is still `UNREACHED`."""
    done = 0
    while done < count:
        node = queue[done]
        done, further = done + 1, distance[node] + 1
        for neighbour in heads[first[node] : first[node + 1]]:
            if distance[neighbour] == UNREACHED:
                distance[neighbour], queue[count] = further, neighbour
                count += 1


def distances(nodes: int, tails: Ints, heads: Ints, roots: ArrayLike) -> Ints:
    moving = (tails != heads) & bool(np.size(roots))
    return Neighbours.of_edges(nodes, tails[moving], heads[moving]).distances(roots)


def reached(nodes: int, tails: Ints, heads: Ints, roots: ArrayLike) -> Bools:
    """By node: whether a root leads to it."""
    return np.asarray(distances(nodes, tails, heads, roots) != UNREACHED)


def anchors(nodes: int, tails: Ints, heads: Ints, sink: int) -> list[int]:
    """One node from each closed class, whose nodes all lead to each other and nowhere else. `sink` has no way out."""
    backwards = Neighbours.of_edges(nodes, heads, tails)
    # Backward searches must start once inside each closed class, and after any start that leads into it.
    _, *candidates = backwards.fresh_roots(chain([sink], range(nodes)))
    return [sink, *backwards.fresh_roots(reversed(candidates))]
