"""Searches over numbered nodes, with edges `tails[i] → heads[i]`."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Ints

UNREACHED = -1


class Neighbours:
    """For each node, the `heads` of its edges: `heads[first[node] : first[node + 1]]`."""

    def __init__(self, nodes: int, tails: Ints, heads: Ints) -> None:
        self.nodes = nodes
        self.heads = heads[np.argsort(tails, kind="stable")].data
        self.first = np.append(0, np.cumsum(np.bincount(tails, minlength=nodes))).data

    def of(self, node: int) -> Iterable[int]:
        return self.heads[self.first[node] : self.first[node + 1]]

    def search(self, roots: list[int], distance: list[int]) -> None:
        """Breadth first: fill in the distance from the roots of each node that is still `UNREACHED`."""
        heads, first, queue = self.heads, self.first, list(roots)
        for root in roots:
            distance[root] = 0
        for node in queue:
            further = distance[node] + 1
            for neighbour in heads[first[node] : first[node + 1]]:
                if distance[neighbour] == UNREACHED:
                    distance[neighbour] = further
                    queue.append(neighbour)

    def fresh_roots(self, candidates: Iterable[int]) -> list[int]:
        """The candidates that no earlier candidate leads to."""
        distance, roots = [UNREACHED] * self.nodes, []
        for node in candidates:
            if distance[node] == UNREACHED:
                roots.append(node)
                self.search([node], distance)
        return roots


def distances(nodes: int, tails: Ints, heads: Ints, roots: ArrayLike) -> Ints:
    """The fewest edges from any root to each node, or `UNREACHED`."""
    distance = [UNREACHED] * nodes
    if np.size(roots):
        moving = tails != heads
        Neighbours(nodes, tails[moving], heads[moving]).search(np.asarray(roots).tolist(), distance)
    return np.array(distance, dtype=np.int64)


def reached(nodes: int, tails: Ints, heads: Ints, roots: ArrayLike) -> Bools:
    """By node: whether a root leads to it."""
    return np.asarray(distances(nodes, tails, heads, roots) != UNREACHED)


def anchors(nodes: int, tails: Ints, heads: Ints, sink: int) -> list[int]:
    """One node from each closed class, whose nodes all lead to each other and nowhere else. `sink` has no way out."""
    backwards = Neighbours(nodes, heads, tails)
    # Backward searches must start once inside each closed class, and after any start that leads into it.
    _, *candidates = backwards.fresh_roots(chain([sink], range(nodes)))
    return [sink, *backwards.fresh_roots(reversed(candidates))]
