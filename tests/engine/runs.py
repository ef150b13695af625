"""Starting, steering and comparing runs in tests."""

from contextlib import contextmanager
from unittest import mock

from engine.run.run import Run
from engine.runtime import compiler
from engine.runtime.agent import NO_ACTION
from engine.settings import parse_agent, settle
from tests.engine.solver.worlds import Kind, Tile, world_of

# Every loop, target, policy and step size, at least once.
AGENTS = [
    "q-learning",
    "q-learning:policy=softmax:temperature=3:alpha=1/n",
    "sarsa:epsilon=0.5:epsilon-decay=0.9:epsilon-min=0.2",
    "expected-sarsa:alpha=0.3",
    "expected-sarsa:policy=softmax",
    "double-q:alpha=1/n",
    "sarsa:n=3",
    "td",
    "td:n=5:follow=optimal",
    "monte-carlo:epsilon=0.4",
    "monte-carlo:follow=random:alpha=1/n",
    "sarsa:lambda=0.8:alpha=0.2",
    "q-learning:lambda=0.9:alpha=1/n",
    "td:lambda=0.5",
    "q-learning:planning=3",
    "dyna-q+:planning=3:kappa=0.1:bonus=2",
    "prioritized-sweeping:planning=2",
    "q-learning:features=tiles:2:bonus=1",
    "td:features=fourier:2:alpha=0.1",
]
NOISY = {"~": Tile(reward=-2, reward_sd=1.5)}
# Between them: slip, gusts, noise, cliffs, several starts, exits, moves that are not actions, layers and timed walls.
WORLDS = [
    world_of("S.~./.#C./S.HG", tiles=NOISY, slip=0.2, gamma=0.9),
    world_of("...G/.#.H/S.~.", 1, -1, NOISY, gamma=0.95, step=-0.04, pay="leave", wall_moves=False),
    world_of("...../S..CG", wind=(0, 1, 1, 0, 0), gusts=True, gamma=1),
    world_of("S../.CG"),
    world_of("S$M/CKD/S.G", gamma=0.9),
    world_of("SaG/.b.", tiles={"a": Tile(Kind.WALL, from_=6), "b": Tile(Kind.WALL, until=30)}),
]


def settings_of(world, spec, **options):
    return settle(world, parse_agent(spec) | options)


def run_of(world, spec="q-learning", **options):
    """Interpreted, unless its loop has been compiled."""
    return Run(world, settings_of(world, spec, **options), waits=False)


def compiled_run_of(world, spec="q-learning", **options):
    run = run_of(world, spec, **options)
    run.learner.compile()
    return run


@contextmanager
def interpreted():
    """Hides the loops that other tests have compiled in this process, and compiles no more."""
    with mock.patch.object(compiler, "_compiled", {}), mock.patch.object(compiler, "is_available", lambda: False):
        yield


def drive(run, *actions):
    for action in actions:
        run.drive(action)
    return run


def bits(state):
    """All that a state holds, in a form to compare exactly."""
    _ = state.q  # with features, the table is right only once it has been asked for
    tables = {name: table.tobytes() for name, table in state.tables.items()}
    now = {name: getattr(state.now, name) for name in state.now.__slots__}
    if now["action"] == NO_ACTION:
        del now["reason"]  # describes a committed action only
    return tables, now, state.moved, state.updates, state.settings.in_force(), state.world.level.grid
