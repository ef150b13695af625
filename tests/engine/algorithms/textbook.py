"""The rules once more, from Sutton and Barto's boxes, on dictionaries. It shares no code with the engine.

Each learner is shown a list of moves, and gives the updates that it makes as (state, action, new value).
"""

from collections import defaultdict
from typing import NamedTuple

ACTIONS = range(4)


class Move(NamedTuple):
    s: int
    a: int
    r: float
    s2: int
    a2: int | None  # the action chosen next
    terminal: bool
    last: bool  # of its episode, which the step limit may have ended


class Textbook:
    def __init__(self, alpha, gamma, epsilon, predicts=False):
        self.alpha, self.gamma, self.epsilon, self.predicts = alpha, gamma, epsilon, predicts
        self.Q = defaultdict(float)

    def key(self, s, a):
        return s if self.predicts else (s, a)

    def toward(self, target, s, a, Q=None):
        Q = self.Q if Q is None else Q
        Q[self.key(s, a)] += self.alpha * (target - Q[self.key(s, a)])
        return s, a, Q[self.key(s, a)]

    def best(self, s):
        return max(self.Q[s, a] for a in ACTIONS)

    def sarsa(self, moves):
        for s, a, r, s2, a2, terminal, _ in moves:
            yield self.toward(r if terminal else r + self.gamma * self.Q[self.key(s2, a2)], s, a)

    def q_learning(self, moves):
        for s, a, r, s2, _, terminal, _ in moves:
            yield self.toward(r if terminal else r + self.gamma * self.best(s2), s, a)

    def expected_sarsa(self, moves):
        for s, a, r, s2, _, terminal, _ in moves:
            mean = sum(self.Q[s2, b] for b in ACTIONS) / len(ACTIONS)
            expected = self.best(s2) + self.epsilon * (mean - self.best(s2))
            yield self.toward(r if terminal else r + self.gamma * expected, s, a)

    def double_q(self, moves, coins):
        tables = defaultdict(float), defaultdict(float)
        for (s, a, r, s2, picked, terminal, _), coin in zip(moves, coins, strict=True):
            Q1, Q2 = tables[coin], tables[1 - coin]
            assert terminal or Q1[s2, picked] == max(Q1[s2, b] for b in ACTIONS)
            yield self.toward(r if terminal else r + self.gamma * Q2[s2, picked], s, a, Q1)

    def dyna_q(self, moves, planned):
        model = {}
        for move, pairs in zip(moves, planned, strict=True):
            model[move.s, move.a] = move
            yield from self.q_learning([move, *(model[pair] for pair in pairs)])

    def n_step(self, moves, n):
        waiting = []
        for move in moves:
            waiting.append(move)
            while len(waiting) == n or (waiting and move.last):
                G, discount = 0.0, 1.0
                for earlier in reversed(waiting):
                    G, discount = earlier.r + self.gamma * G, discount * self.gamma
                oldest = waiting.pop(0)
                yield self.toward(
                    G if move.terminal else G + discount * self.Q[self.key(move.s2, move.a2)], *oldest[:2]
                )

    def monte_carlo(self, moves):
        episode = []
        for move in moves:
            episode.append(move)
            if move.terminal:
                returns = [0.0]
                for earlier in reversed(episode):
                    returns.insert(0, earlier.r + self.gamma * returns[0])
                yield from (self.toward(G, one.s, one.a) for G, one in zip(returns, episode, strict=False))
            if move.last:
                episode = []

    def traces(self, moves, lambda_, watkins=False):
        z = {}
        for s, a, r, s2, a2, terminal, last in moves:
            if watkins and self.Q[s, a] < self.best(s):
                z = {}
            ahead = 0.0 if terminal else self.best(s2) if watkins else self.Q[self.key(s2, a2)]
            delta = r + self.gamma * ahead - self.Q[self.key(s, a)]
            faded = {pair: trace * (self.gamma * lambda_) for pair, trace in z.items()}
            z = {pair: trace for pair, trace in faded.items() if trace >= 1e-4 and self.key(*pair) != self.key(s, a)}
            for pair, trace in {(s, a): 1.0, **z}.items():
                self.Q[self.key(*pair)] += self.alpha * delta * trace
                yield *pair, self.Q[self.key(*pair)]
            z = {} if last else {**z, (s, a): 1.0}
