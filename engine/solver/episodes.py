"""What the episodes of fixed policies come to: their exact value, and their chance of winning within a step limit."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.events import WON
from engine.solver.chain import END, Chain, Sums, Worth
from engine.world import graph
from engine.world.world import ANY_START, World

MOVES_BETWEEN_CHECKS = 64
NEGLIGIBLE = 1e-17
# Squaring a dense matrix does about this many multiplications in the time that one edge takes to follow.
DENSE_SPEED = 100
LARGEST_DENSE = 4000


class Episodes:
    """The policies' Markov chains side by side, so that one calculation serves them all.

    A node is a state that one policy can reach. The last two are the chain's END and its RESTART, which is unused.
    """

    def __init__(self, world: World, chances: Floats) -> None:
        """`chances` is by policy, state and action."""
        firsts, end = np.arange(len(chances)) * world.states, len(chances) * world.states
        policies, states, actions = np.nonzero(chances)
        weights = world.chance[states] * chances[policies, states, actions][:, None]
        moves, outcomes = np.nonzero(weights)
        entries = states[moves], actions[moves], outcomes

        # A fall is an edge to each start.
        fell = world.next_state[entries] == ANY_START
        copies = np.where(fell, len(world.starts), 1)
        edges = np.repeat(np.arange(len(moves)), copies)
        after = world.next_state[entries][edges]
        after[fell[edges]] = np.tile(world.starts, int(fell.sum()))
        first = firsts[policies[moves[edges]]]
        tails, heads = first + entries[0][edges], np.where(after == world.end, end, first + after)

        starts = firsts[:, None] + world.starts
        reached = graph.reached(end + 1, tails, heads, np.append(starts, end))
        number, kept = np.cumsum(reached) - 1, reached[tails]
        self.nodes, self.starts = int(reached.sum()) + 1, number[starts]
        self.tails, self.heads, edges = number[tails[kept]], number[heads[kept]], edges[kept]
        self.weights = (weights[moves, outcomes] / copies)[edges]
        self.rewards, self.wins = world.reward[entries][edges], world.events[entries][edges] & WON != 0
        self.policy_of = np.flatnonzero(reached[:end]) // world.states

    def values(self, gamma: float) -> Floats:
        """By policy: the expected discounted return from the start."""
        return self._totals(self.rewards, gamma)

    def stakes(self, gamma: float) -> Floats:
        """The same with every reward counted as positive."""
        return self._totals(np.abs(self.rewards), gamma)

    def _totals(self, pay: Floats, gamma: float) -> Floats:
        tails, heads = np.append(self.tails, self.nodes - 1), np.append(self.heads, self.nodes + END)
        chain = Chain(self.nodes, tails, heads, np.append(self.weights, 1.0))
        by_node = np.bincount(self.tails, self.weights * pay, self.nodes + END).astype(float, copy=False)
        [worth] = chain.worths([by_node], gamma)

        def at_start(sums: Sums) -> Sums:
            return Sums(sums.value[self.starts].mean(axis=1), sums.size[self.starts].mean(axis=1))

        return Worth(at_start(worth.bias), worth.gain and at_start(worth.gain).snapped()).values

    def successes(self, max_steps: int, needed: float | None = None) -> Floats:
        """By policy: the chance of ending on a goal within so many moves.

        With `needed`, a figure is only worked out far enough to lie on the right side of that.
        """
        before_win = graph.distances(self.nodes, self.heads, self.tails, np.unique(self.tails[self.wins]))
        hopeful = (before_win != graph.UNREACHED) & (before_win < max_steps)
        if len(self.tails) == self.nodes + END:  # one edge a node: nothing is left to chance but the start
            return np.asarray(hopeful[self.starts].mean(axis=1))

        # Each policy gets two more nodes, where the episodes that have won and those that cannot win pile up.
        policies = np.arange(len(self.starts))
        won, lost = self.nodes + policies, self.nodes + len(policies) + policies
        of_edge, live = self.policy_of[self.tails], hopeful[self.tails]
        heads = np.where(self.wins, won[of_edge], np.where(hopeful[self.heads], self.heads, lost[of_edge]))
        piles = np.append(won, lost)
        flow = Chain(
            self.nodes + len(piles),
            np.append(self.tails[live], piles),
            np.append(heads[live], piles),
            np.append(self.weights[live], np.ones(len(piles))),
        )
        starts = np.where(hopeful[self.starts], self.starts, lost[:, None]).ravel()
        owners = np.concatenate([self.policy_of, (0, 0), policies, policies])
        mass = np.bincount(starts, minlength=flow.nodes) / self.starts.shape[1]
        return _share_won(flow, owners, mass, max_steps, needed)


def _share_won(flow: Chain, owners: Ints, mass: Floats, moves: int, needed: float | None) -> Floats:
    """Moves each policy's probability mass on until the limit, or until what is still in play cannot matter."""
    count = int(owners[-1]) + 1
    in_play, undecided, made = np.s_[: -2 * count], np.ones(count, dtype=bool), 0
    sizes, edges = np.bincount(owners[np.unique(flow.tails)]), np.bincount(owners[flow.tails])
    # Squaring takes any number of moves in a few dear steps. It is used once single moves have cost as much.
    patience = np.where(sizes <= LARGEST_DENSE, sizes**3.0 * moves.bit_length() / (DENSE_SPEED * edges), np.inf)
    while undecided.any():
        flowing = undecided[owners]
        used = flowing[flow.tails]
        tails, heads, weights = flow.tails[used], flow.heads[used], flow.weights[used]
        moved, stretch = mass, min(moves - made, max(MOVES_BETWEEN_CHECKS, made // 4))
        for _ in range(stretch):
            moved = np.bincount(heads, weights * moved[tails], flow.nodes).astype(float, copy=False)
        mass, made = np.where(flowing, moved, mass), made + stretch

        won, playing = mass[-2 * count : -count], np.bincount(owners[in_play], mass[in_play], count)
        undecided &= (playing > NEGLIGIBLE * won) & (made < moves)
        if needed is not None:
            undecided &= (won < needed) & (won + playing >= needed)
        for policy in np.flatnonzero(undecided & (patience < min(made, moves - made))):
            own = owners[tails] == policy
            _move_by_squaring(tails[own], heads[own], weights[own], mass, moves - made)
            undecided[policy] = False
    # Dividing by the whole, which rounding leaves a little off 1, makes a sure win exactly 1.
    return np.asarray(mass[-2 * count : -count] / np.bincount(owners, mass))


def _move_by_squaring(tails: Ints, heads: Ints, weights: Floats, mass: Floats, moves: int) -> None:
    nodes = np.unique(tails)
    matrix = np.zeros((len(nodes), len(nodes)))
    np.add.at(matrix, (nodes.searchsorted(tails), nodes.searchsorted(heads)), weights)
    mass[nodes] = mass[nodes] @ np.linalg.matrix_power(matrix, moves)
