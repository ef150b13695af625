"""The solver against exact rational arithmetic, with gamma 1 taken as 1 − 10⁻⁴⁰."""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from pytest import approx

from engine.errors import InputError
from engine.events import WON
from engine.solver import chances_of, episodes_of, evaluate, solve
from engine.world.world import ANY_START
from tests.engine.solver.worlds import world_of

ALMOST_ONE = 1 - Fraction(1, 10**40)


def exact(number):
    return Fraction(number).limit_denominator(1000)


@st.composite
def worlds(draw, shapes, moves=(4,)):
    rows, columns = draw(st.sampled_from(shapes))
    cells = draw(st.lists(st.sampled_from("...ab#GGHCS"), min_size=rows * columns, max_size=rows * columns))
    cells[draw(st.integers(0, len(cells) - 1))] = "S"
    reward = st.sampled_from([-1, 0, 0, 1, -2, 0.1, -0.1, 3, -7])
    winds = st.lists(st.sampled_from([0, 1, 2, -1]), min_size=columns, max_size=columns).map(tuple)
    try:
        return world_of(
            "/".join("".join(cells[row * columns : (row + 1) * columns]) for row in range(rows)),
            goal=draw(reward),
            hole=draw(reward),
            tiles={"a": draw(reward), "b": draw(reward)},
            step=draw(st.sampled_from([-1, 0, 0, 0.1])),
            gamma=draw(st.sampled_from([1, 1, 1, 1, 0.9, 0])),
            slip=draw(st.sampled_from([0, 0, 0.2, 1])),
            moves=draw(st.sampled_from(moves)),
            wind=draw(st.just(()) | winds),
            gusts=draw(st.booleans()),
            wall_moves=draw(st.booleans()),
            pay=draw(st.sampled_from(["enter", "leave"])),
        )
    except InputError:
        reject()


class Rational:
    def __init__(self, world, epsilon=0, success=False):
        self.world, self.epsilon = world, exact(epsilon)
        self.gamma = ALMOST_ONE if success or world.gamma == 1 else exact(world.gamma)
        self.reward = (world.events & WON != 0) * 1.0 if success else world.reward
        self.actions = [np.flatnonzero(row).tolist() for row in world.allowed]
        self.rows = [{action: self.row(state, action) for action in row} for state, row in enumerate(self.actions)]

    def row(self, state, action):
        """The discounted chance of each next state, then the mean reward."""
        world, row = self.world, np.full(self.world.states + 1, Fraction(0))
        for outcome, chance in enumerate(map(exact, world.chance[state])):
            row[-1] += chance * exact(self.reward[state, action, outcome])
            after = world.next_state[state, action, outcome]
            if after == ANY_START:
                row[world.starts] += self.gamma * chance / len(world.starts)
            elif after != world.end:
                row[after] += self.gamma * chance
        return row

    def values(self, policy):
        pairs = zip(self.rows, policy, strict=True)
        table = np.array(
            [(self.epsilon - 1) * rows[a] - self.epsilon * sum(rows.values()) / len(rows) for rows, a in pairs]
        )
        table[np.diag_indices(len(table))] += 1
        for state in range(len(table)):
            table[state] /= table[state, state]
            for other in np.flatnonzero(table[:, state]):
                if other != state:
                    table[other] -= table[other, state] * table[state]
        return -table[:, -1]

    def best_values(self):
        policy, before = [actions[0] for actions in self.actions], None
        while policy != before:
            values = np.append(self.values(policy), 1)
            policy, before = [max(rows, key=lambda action: rows[action] @ values) for rows in self.rows], policy
        return values[:-1]


def limit(values):
    floats = np.array(values, dtype=float)
    return approx(np.where(np.abs(floats) > 1e20, np.copysign(np.inf, floats), floats), rel=1e-9, abs=1e-9)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(worlds([(1, 3), (3, 1), (2, 2)]), st.sampled_from([0, 0, 0.25]))
def test_no_policy_at_all_beats_the_solution(world, epsilon):
    rational = Rational(world, epsilon)
    every = [rational.values(policy) for policy in product(*rational.actions)]
    assert solve(world, epsilon=epsilon).values == limit(np.max(every, axis=0))


@settings(derandomize=True, deadline=None, max_examples=250)
@given(worlds([(1, 6), (2, 3), (3, 3), (2, 4)], moves=(4, 4, 8)), st.sampled_from([0, 0, 0, 0.25, 1]))
def test_the_values_are_optimal_and_the_policy_attains_them(world, epsilon):
    rational, found = Rational(world, epsilon), solve(world, epsilon=epsilon)
    best = rational.best_values()
    assert found.values == limit(best)
    assert [found.start_value] == limit([best[world.starts].mean()])
    assert found.values == limit(rational.values(found.policy))
    assert found.best[np.arange(world.states), found.policy].all()
    assert (np.isnan(found.q) == ~world.allowed).all()
    wins = Rational(world, epsilon, success=True).values(found.policy)
    assert found.success == approx(float(wins[world.starts].mean()), abs=1e-12)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(worlds([(1, 5), (2, 3), (3, 3)]), st.integers(0, 1000))
def test_any_policy_is_evaluated_exactly(world, seed):
    policy = (np.random.default_rng(seed).random(world.allowed.shape) + world.allowed).argmax(axis=1)
    found = evaluate(world, chances_of(world, policy))
    assert found.values == limit(Rational(world).values(policy))
    success = float(Rational(world, success=True).values(policy)[world.starts].mean())
    episodes = episodes_of(world, np.tile(policy, (3, 1)))
    assert [found.success, *episodes.successes(10**9)] == approx([success] * 4, abs=1e-9)
    assert episodes.values(world.gamma) == limit([Rational(world).values(policy)[world.starts].mean()] * 3)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(worlds([(1, 5), (2, 3), (3, 3)]), st.integers(0, 1000), st.sampled_from([1, 2, 3, 7, 70, 200]))
def test_success_within_a_limit_is_that_of_the_plain_recursion(world, seed, max_steps):
    policy = (np.random.default_rng(seed).random(world.allowed.shape) + world.allowed).argmax(axis=1)
    moves, wins = (np.arange(world.states), policy), np.zeros(world.states)
    for _ in range(max_steps):
        after = np.append(wins, (0, wins[world.starts].mean()))[world.next_state[moves]]
        wins = (world.chance * np.where(world.events[moves] & WON, 1, after)).sum(axis=1)
    assert episodes_of(world, policy[None]).successes(max_steps)[0] == approx(wins[world.starts].mean(), rel=1e-11)
