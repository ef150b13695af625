"""Training speed, beside the peers on the same work. Compiling is left out for everyone."""

import time
from functools import partial

import gymnasium
import numpy as np

import engine
from benchmarks import peers
from benchmarks.common import level_file, show, timed
from engine.experiment.configurations import configurations_of
from engine.experiment.experiment import Experiment
from engine.run.features import basis_of
from engine.run.learner import Breakpoint
from engine.run.pacing import Pacer
from engine.run.starting import start
from engine.settings import parse_agent, settle

SEEDS = 1000
REPEATS = 3
LONGER = 10
SETTINGS = {"alpha": peers.ALPHA, "epsilon": peers.EPSILON, "q0": 0}
# Gymnasium's own environment where it has one, and episodes for one run and for each of many.
WORK = {
    "cliff": ("CliffWalking-v1", 1_000_000, 500),
    "frozen-lake-8": ("FrozenLake8x8-v1", 200_000, 500),
    "maze 100": (None, 1_000, 2),
}
AGENTS = (
    *("sarsa", "expected-sarsa", "double-q", "q-learning:policy=softmax", "sarsa:n=4", "td", "monte-carlo"),
    *("sarsa:lambda=0.9", "q-learning:lambda=0.9", "q-learning:planning=10"),
)


def world_of(name):
    return engine.load(level_file("maze", 100) if name == "maze 100" else name)


def fastest(work):
    """Seconds and the result, after a call that compiles."""
    work()
    return min((timed(work) for _ in range(REPEATS)), key=lambda pair: pair[0])


def check_learnt(q):
    """A peer that is quick because it does nothing would prove nothing."""
    assert np.isfinite(q).all() and np.ptp(np.asarray(q)) > 0


def against_peers(name):
    """Millions of moves a second. JAX makes as many moves as gridtui did, and the slow loops fewer."""
    world, (environment, one_run, each_of_many) = world_of(name), WORK[name]
    seconds, training = fastest(lambda: engine.train(world, episodes=one_run, **SETTINGS))
    figures = {"one run, gridtui": training.steps / seconds}
    env = gymnasium.make(environment) if environment else engine.make_env(world)
    loops = {
        "Gymnasium": (100_000, lambda moves: peers.gymnasium_loop(env, world.gamma, moves)),
        "plain Python": (1_000_000, lambda moves: peers.python_loop(world, moves)),
    }
    for peer, (moves, loop) in loops.items():
        seconds, q = fastest(lambda: loop(moves))  # noqa: B023
        check_learnt(q)
        figures[f"one run, {peer}"] = moves / seconds
    figures["one run, JAX"], _ = jax_speed(world, training.steps, 1)
    way = None
    # A short run is mostly wandering among ties, which a processor cannot predict. A longer one mostly knows its way.
    for runs, episodes in (("1,000 short runs", each_of_many), ("1,000 longer runs", LONGER * each_of_many)):
        figures[f"{runs}, gridtui"], moves = many_seeds(world, episodes)
        figures[f"{runs}, JAX"], way = jax_speed(world, moves, SEEDS, way)
    return {f"{name}, {what}, M moves/s": speed / 1e6 for what, speed in figures.items()}


def many_seeds(world, episodes):
    """The speed, and the moves of one seed."""

    def compare():
        experiment = Experiment(
            configurations_of(world, {"episodes": episodes, **SETTINGS}, [{}]), SEEDS, greedy_trials=False
        )
        experiment.run()
        return experiment

    experiment = min((compare() for _ in range(REPEATS)), key=lambda one: one.seconds)
    return experiment.steps / experiment.seconds, experiment.steps // SEEDS


def jax_speed(world, moves, seeds, only=None):
    """The speed of the fastest way, or of the one named, and its name."""
    speeds = []
    for way, program in peers.jax_programs(world, moves, seeds).items():
        if only in (None, way):
            seconds, q = fastest(program)
            check_learnt(q)
            speeds.append((moves * seeds / seconds, way))
    return max(speeds)


def processor_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def by_processor_time(world, **options):
    """Nanoseconds a move, of all threads together. The two sides take turns, so that other load falls on both alike."""
    options, figures = {**SETTINGS, **options}, {}
    basis = basis_of(world, options["features"]) if "features" in options else None

    def ours(runs, moves):
        configurations = configurations_of(world, {**options, "steps": moves}, [{}])
        if runs == 1:
            assert not engine.train(world, steps=moves, **options).diverged
        else:
            experiment = Experiment(configurations, runs, greedy_trials=False)
            runner = experiment.runner_for(configurations[0])
            assert runner.train(range(runs), Pacer(1), lambda: False).steps == runs * moves

    for runs, moves in ((1, 10_000_000), (100, 50_000)):
        trials = peers.jax_programs(world, moves // 20, runs, basis)
        way = min(trials, key=lambda way: min(processor_seconds(trials[way]) for _ in range(REPEATS)))
        sides = partial(ours, runs, moves), peers.jax_programs(world, moves, runs, basis)[way]
        check_learnt(sides[1]())
        own, peer = (
            np.min([list(map(processor_seconds, sides)) for _ in range(REPEATS + 1)], axis=0) * 1e9 / (runs * moves)
        )
        what = f"{world.level.name}, {options.get('features', 'table')}, {runs} × {moves:,} moves"
        figures |= {f"{what}, gridtui, ns": own, f"{what}, JAX, ns": peer, f"{what}, × JAX": peer / own}
    return figures


def features_and_taxi():
    figures = by_processor_time(engine.load("taxi"), max_steps=peers.STEP_LIMIT, epsilon_decay=1)
    for features in ("tiles:4", "fourier:3"):
        figures |= by_processor_time(engine.load("prairie", gamma=0.9), features=features)
    return figures


def other_agents(name, moves=2_000_000):
    """Time an update, as a multiple of Q-learning's."""

    def seconds_an_update(agent):
        settings = settle(world, {"alpha": 0.1, **parse_agent(agent)})
        start(world, settings).compile()
        seconds, _ = fastest(lambda: start(world, settings).advance(moves))
        counts = []
        start(world, settings).advance(moves, stop_at=Breakpoint(gather=lambda rows: counts.append(len(rows))))
        # Monte Carlo makes no update in an episode that is cut, so it is timed by the move.
        return seconds / max(sum(counts), moves)

    world = world_of(name)
    usual = seconds_an_update("q-learning")
    figures = {f"{name}, {agent}, × Q-learning an update": seconds_an_update(agent) / usual for agent in AGENTS}
    for agent in ("value-iteration", "policy-iteration"):
        seconds, training = fastest(lambda: engine.train(world, agent=agent, episodes=200))  # noqa: B023
        figures[f"{name}, {agent}, × Q-learning an update"] = seconds / (training.steps * world.allowed.sum()) / usual
    return figures


def measure():
    parts = [part(name) for part in (against_peers, other_agents) for name in WORK]
    return {what: figure for part in (*parts, features_and_taxi()) for what, figure in part.items()}


if __name__ == "__main__":
    show(measure())
