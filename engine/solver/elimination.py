"""Gaussian elimination without subtraction (Grassmann, Taksar and Heyman): exact however rare the way out."""

import heapq
from collections.abc import Iterable, Iterator

Row = dict[int, float]

# Every node leaks at least this much, so that a closed loop divides nothing by zero and no total overflows.
LEAST_LEAK = 1e-100


class Elimination:
    """Removes one node after another, passing its edges on to the nodes that led to it."""

    def __init__(self, edges: Iterable[tuple[int, int, float]], leaks: Iterable[float]) -> None:
        self._leaks = [leak + LEAST_LEAK for leak in leaks]
        self._rows: list[Row] = [{} for _ in self._leaks]
        self._sources: list[set[int]] = [set() for _ in self._leaks]
        for tail, head, weight in edges:
            if tail != head:
                self._rows[tail][head] = self._rows[tail].get(head, 0.0) + weight
                self._sources[head].add(tail)
        self._steps = [self._remove(node) for node in self._cheapest_first()]

    def solve(self, gains: Iterable[float]) -> list[float]:
        totals = list(gains)
        for node, _, shares in self._steps:
            for source, share in shares:
                totals[source] = totals[source] + share * totals[node]
        for node, outflow, _ in reversed(self._steps):
            total = totals[node]
            for head, weight in self._rows[node].items():
                total = total + weight * totals[head]
            totals[node] = total / outflow
        return totals

    def _cost(self, node: int) -> int:
        return len(self._rows[node]) * len(self._sources[node])

    def _cheapest_first(self) -> Iterator[int]:
        queue = sorted((self._cost(node), node) for node in range(len(self._rows)))
        while queue:
            cost, node = heapq.heappop(queue)
            if self._cost(node) > cost:
                heapq.heappush(queue, (self._cost(node), node))
            else:
                yield node

    def _remove(self, node: int) -> tuple[int, float, list[tuple[int, float]]]:
        row, leak, shares = self._rows[node], self._leaks[node], []
        outflow = sum(row.values(), leak)
        for source in self._sources[node]:
            bypass = self._rows[source]
            share = bypass.pop(node) / outflow
            shares.append((source, share))
            self._leaks[source] = self._leaks[source] + share * leak
            for head, weight in row.items():
                bypass[head] = bypass.get(head, 0.0) + share * weight
            bypass.pop(source, None)
        for head in row:
            self._sources[head] |= self._sources[node]
            self._sources[head] -= {node, head}
        return node, outflow, shares
