"""Exact solving beside QuantEcon, each from its own table of transitions, and the largest levels as whole commands."""

import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.common import in_new_process, level_file, show
from engine import solver
from engine.level.level import Level
from engine.level.writing import write_level
from engine.world.building import build_world

SIDES = (100, 200, 300)
REPEATS = 5
PEERS_ACCURACY = 1e-8
# The share of walls and of holes, and the rules.
FIELDS = {
    "open, slip 0.2": (0, 0, {"slip": 0.2, "gamma": 0.99}),
    "walls and holes, slip 0.2": (0.1, 0.02, {"slip": 0.2, "gamma": 0.99, "step": -0.04}),
    "the same, with dear steps": (0.1, 0.02, {"slip": 0.2, "gamma": 0.99}),
    "holes, slip 2/3": (0, 0.02, {"slip": 2 / 3, "gamma": 0.99, "step": 0.0}),
}
LARGEST = {"slip": {"slip": 0.2}, "8 moves and gusts": {"slip": 0.2, "moves": 8, "wind": (0, 1) * 512, "gusts": True}}


def field(side, walls, holes, rules, seed=5):
    cells = np.random.default_rng(seed).choice(list("#H."), (side, side), p=[walls, holes, 1 - walls - holes])
    cells[-2:, :2] = cells[:2, -2:] = "."
    cells[-1, 0], cells[0, -1] = "S", "G"
    return Level(tuple(map("".join, cells)), **rules)


def as_discrete_dp(world):
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix

    pairs, outcomes = world.allowed.size, world.chance.shape[1]
    chances = np.append(np.repeat(world.chance, world.action_count, axis=0), 1.0)
    rows = np.append(np.repeat(np.arange(pairs), outcomes), pairs)
    transitions = csr_matrix((chances, (rows, np.append(world.next_state, world.end))))
    states, actions = np.divmod(np.arange(pairs + 1), world.action_count)
    return DiscreteDP(np.append(world.mean_reward.T, 0.0), transitions, world.gamma, states, actions)


def quickest(work):
    """Processor seconds, after a call that compiles, and the result."""
    work()
    times = []
    for _ in range(REPEATS):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return min(times), result


def beside_quantecon(name, side):
    world = build_world(field(side, *FIELDS[name]))
    # A copy of the world has none of the searches that an earlier solve left behind.
    ours, solution = quickest(lambda: solver.solve(replace(world)))
    theirs, result = quickest(partial(as_discrete_dp(world).solve, "mpi", epsilon=PEERS_ACCURACY, max_iter=10**6))
    assert np.abs(solution.values - result.v[:-1]).max() < PEERS_ACCURACY
    label = f"{name}, {side} × {side}"
    return {f"{label}, ms": 1000 * ours, f"{label}, × QuantEcon": theirs / ours}


def measure():
    figures = {what: one for name in FIELDS for side in SIDES for what, one in beside_quantecon(name, side).items()}
    path = level_file("maze", 5).with_name("largest.txt")
    for name, rules in LARGEST.items():
        path.write_text(write_level(field(1024, 0.1, 0, rules)))
        seconds, megabytes, _ = in_new_process(sys.executable, "-m", "tui", "solve", path)
        figures |= {f"solve, 1024 × 1024 with {name}, {unit}": one for unit, one in (("s", seconds), ("MB", megabytes))}
    return figures


if __name__ == "__main__":
    show(measure())
