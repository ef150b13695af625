"""A fixed policy makes the world a Markov chain. This finds what each state of it is worth."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.solver.linear import Solver, linear_solver
from engine.world import graph

# After the states come two more nodes. A fall goes to RESTART (`ANY_START`), which draws a start and takes no time.
END, RESTART = -2, -1
# Two sums are equal if they differ by less than this share of the size of their terms.
ROUNDING = 1e-13


@dataclass(frozen=True)
class Sums:
    """Sums, each with the sum of its terms' sizes, which bounds its rounding error."""

    value: Floats
    size: Floats

    @property
    def error(self) -> Floats:
        return ROUNDING * self.size + np.finfo(float).tiny

    def snapped(self) -> "Sums":
        """With rounding errors around zero removed: 0.1 + 0.2 − 0.3 is not a profit."""
        return Sums(np.where(np.abs(self.value) > ROUNDING * self.size, self.value, 0.0), self.size)


@dataclass(frozen=True)
class Worth:
    """Over n moves the return tends to n × gain + bias. Only an endless episode at gamma 1 has a gain."""

    bias: Sums
    gain: Sums | None = None

    @property
    def values(self) -> Floats:
        """The limit of the discounted value as gamma rises to 1, which exists even where the plain sum does not."""
        bias = self.bias.value + 0.0  # no negative zero
        if self.gain is None:
            return bias
        return np.where(self.gain.value == 0, bias, np.copysign(np.inf, self.gain.value))


def by_node(by_state: Floats) -> Floats:
    return np.concatenate([by_state, (0.0, 0.0)])


@dataclass(frozen=True)
class Chain:
    """Weighted edges between nodes."""

    nodes: int
    tails: Ints
    heads: Ints
    weights: Floats

    def worths(self, pays: list[Floats], gamma: float) -> list[Worth]:
        """One worth by node for each way to pay, given as the expected reward of a move from each state."""
        stops = np.zeros(self.nodes, dtype=bool)
        stops[graph.anchors(self.nodes, self.tails, self.heads, self.nodes + END) if gamma == 1 else END] = True
        solve = self.totals_until(stops, gamma)
        if stops[:END].any() or stops[RESTART]:
            return [self._endless_worth(solve, stops, by_node(pay)) for pay in pays]
        return [Worth(_estimate(solve, by_node(pay))) for pay in pays]

    def totals_until(self, stops: Bools, gamma: float = 1.0) -> Solver:
        """The function from each node's pay to its discounted sum until the next arrival at a stop."""
        discounts = np.append(np.full(self.nodes + END, gamma), (0.0, 1.0))
        weights, stopping = self.weights * discounts[self.tails], stops[self.heads]
        leaks = 1 - discounts + np.bincount(self.tails[stopping], weights[stopping], self.nodes)
        return linear_solver(self.tails, self.heads, np.where(stopping, 0.0, weights), leaks)

    def ahead(self, values: Floats) -> Floats:
        """By node: the mean of the values one move on."""
        return np.bincount(self.tails, self.weights * values[self.heads], self.nodes).astype(float, copy=False)

    def leads_to(self, targets: Bools) -> Bools:
        return graph.reached(self.nodes, self.heads, self.tails, np.flatnonzero(targets))

    def _endless_worth(self, solve: Solver, anchors: Bools, rewards: Floats) -> Worth:
        """Each endless loop is cut at its anchor, so a total there covers one lap (Puterman, chapter 8)."""
        moves = by_node(np.ones(self.nodes + END))
        lap_moves = solve(moves)
        laps = np.divide(1, lap_moves, out=np.zeros(self.nodes), where=anchors & (lap_moves > 0))

        def long_run_mean(pay: Floats) -> Sums:
            lap = _estimate(solve, pay).snapped()
            return _estimate(solve, self.ahead(lap.value * laps)).snapped()

        gain = long_run_mean(rewards)
        surplus = np.where(anchors, 0.0, solve(rewards - gain.value * moves))
        size = np.where(anchors, 0.0, solve(np.abs(rewards) + gain.size * moves))
        offset = long_run_mean(surplus * moves)
        return Worth(Sums(surplus - offset.value, size + offset.size), gain if gain.value.any() else None)


def _estimate(solve: Solver, pay: Floats) -> Sums:
    if not pay.any():
        return Sums(pay, pay)
    total = solve(pay)
    return Sums(total, solve(np.abs(pay)) if pay.min() < 0 < pay.max() else np.abs(total))
