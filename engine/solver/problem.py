"""A world, with what to maximise in it. Tables here are by action and state, the order in which NumPy is fastest."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.events import LOST, WON
from engine.solver.chain import END, RESTART, Chain, Sums, Worth, by_node
from engine.world.graph import UNREACHED
from engine.world.world import World


@dataclass(frozen=True, eq=False)
class Problem:
    world: World
    rewards: Floats
    choices: Bools  # what the policy may pick; exploring still draws from every action
    gamma: float
    epsilon: float
    successors: Ints  # by outcome, action and state
    chance: Floats  # by outcome and state

    @classmethod
    def of(cls, world: World, gamma: float | None = None, epsilon: float = 0.0) -> "Problem":
        gamma = world.gamma if gamma is None else gamma
        choices, chance = np.ascontiguousarray(world.allowed.T), np.ascontiguousarray(world.chance.T)
        return cls(world, world.mean_reward, choices, gamma, epsilon, world.successors, chance)

    @property
    def is_certain(self) -> bool:
        return len(self.chance) == 1 and self.epsilon == 0

    def as_intended(self) -> "Problem":
        """The same without slip, gusts or exploring."""
        world = self.world
        successors, rewards = world.next_state[:, :, :1].T.astype(np.intp, order="C"), world.reward[:, :, 0].T.copy()
        return replace(self, rewards=rewards, epsilon=0.0, successors=successors, chance=np.ones((1, world.states)))

    def for_success(self) -> "Problem":
        """The same with the chance of ending on a goal as the value."""
        return replace(self, rewards=self.world.chance_of(WON), gamma=1.0)

    def with_ends(self, values: Floats) -> Floats:
        """Values by node from values by state."""
        nodes = by_node(values)
        nodes[RESTART] = values[self.world.starts].sum() / len(self.world.starts)
        return nodes

    def ahead(self, values: Floats) -> Floats:
        """The mean of the nodes' values after each move."""
        after = values.take(self.successors)
        return np.asarray(after[0] if len(after) == 1 else np.einsum("kas,ks->as", after, self.chance))

    def q(self, values: Floats) -> Floats:
        """The Bellman backup."""
        return self.rewards + self.gamma * self.ahead(values)

    def q_worth(self, worth: Worth) -> Worth:
        bias = Sums(self.q(worth.bias.value), np.abs(self.rewards) + self.gamma * self.ahead(worth.bias.size))
        if worth.gain is None:
            return Worth(bias)
        return Worth(bias, Sums(self.ahead(worth.gain.value), self.ahead(worth.gain.size)).snapped())

    def exploring(self, chosen: Floats, q: Floats) -> Floats:
        """(1 − ε) × the chosen action's Q + ε × the mean Q."""
        if self.epsilon == 0:
            return chosen
        return np.asarray((1 - self.epsilon) * chosen + self.epsilon * (q * self.world.evenly).sum(axis=0))

    def chances(self, policy: Ints) -> Floats:
        chosen: Floats = (np.arange(self.world.action_count)[:, None] == policy).astype(float)
        return chosen if self.epsilon == 0 else (1 - self.epsilon) * chosen + self.epsilon * self.world.evenly

    def chain(self, chances: Floats) -> Chain:
        starts, nodes = self.world.starts, self.world.states - END
        states, actions = np.divmod(np.flatnonzero(chances.T > 0), self.world.action_count)
        weights = (self.chance[:, states] * chances[actions, states]).T.ravel()
        heads = self.successors[:, actions, states].T.ravel() % nodes
        tails, possible = np.repeat(states, len(self.chance)), weights > 0
        return Chain(
            nodes,
            np.append(tails[possible], np.full(len(starts), nodes + RESTART)),
            np.append(heads[possible], starts),
            np.append(weights[possible], np.full(len(starts), 1 / len(starts))),
        )

    def worth(self, chances: Floats) -> Worth:
        return self.chain(chances).worths([(chances * self.rewards).sum(axis=0)], self.gamma)[0]


def toward_goal(world: World) -> Ints:
    """The policy that takes the fewest intended moves."""
    far = world.states + 1
    moves = np.where(world.moves_to_goal == UNREACHED, far, world.moves_to_goal)
    after = np.append(moves, (far, moves[world.starts].min()))[world.next_state[:, :, 0]]
    after[world.events[:, :, 0] & WON != 0] = -1
    return np.asarray(np.where(world.allowed, after, far + 1).argmin(axis=1))


def ties_for_best(q: Sums, among: Bools) -> Bools:
    """The actions that no other beats by more than rounding."""
    error = q.error
    return np.asarray(among & (q.value + error >= np.where(among, q.value - error, -np.inf).max(axis=0)))


def best_actions(q: Worth, among: Bools) -> Bools:
    """The best gain, and among those the best bias."""
    return ties_for_best(q.bias, among if q.gain is None else ties_for_best(q.gain, among))


def win_chances(problem: Problem, chances: Floats) -> Floats:
    """By node: the chance of ending on a goal. Certain ones are found by search, so they are exactly 1 or 0."""
    chain = problem.chain(chances)
    wins, losses = (by_node((chances * problem.world.chance_of(event)).sum(axis=0)) for event in (WON, LOST))
    hopeful = chain.leads_to(wins > 0)
    failing = ~hopeful | (losses > 0)
    failing[END] = False
    sure = hopeful & ~chain.leads_to(failing)
    settled = sure | ~hopeful
    if settled.all():
        return sure.astype(float)
    totals = chain.totals_until(settled)(wins + chain.ahead(sure.astype(float)))
    return np.where(settled, sure, np.minimum(totals, 1.0))
