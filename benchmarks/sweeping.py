"""How many updates prioritized sweeping saves, on the Dyna maze at finer and finer resolutions.

`python -m benchmarks.sweeping FILE.svg` also draws it.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import engine
from engine import solver
from engine.experiment.statistics import RunStatistics
from engine.run.assembly import FOREVER
from engine.run.starting import start
from engine.settings import settle
from engine.world.building import build_world
from tui.export.curves import SvgSeries, curves_svg

AGENTS = {"dyna-q": "Dyna-Q", "prioritized-sweeping": "Prioritized sweeping"}
SCALES = ((1, 1), (1, 2), (2, 2), (2, 4), (4, 4), (4, 8))  # rows and columns for each cell of the maze
SETTINGS = {"planning": 5, "alpha": 0.5, "max_steps": 10**9}
# With a constant ε, neither rule is sure ever to try the very shortest route.
NEAR_ENOUGH, MOST_EPISODES = 1.2, 3000
SEEDS = 30


def maze(down, across):
    level = engine.load("dyna-maze").level
    rows = ["".join(symbol * across for symbol in row) for row in level.grid for _ in range(down)]
    first = next(index for index, row in enumerate(rows) if "S" in row)
    rows = [
        row.replace("S", ".") if index != first else row.replace("S" * across, "S".ljust(across, "."))
        for index, row in enumerate(rows)
    ]
    return build_world(replace(level, grid=tuple(rows)))


def effort(world, agent, seed):
    """Updates and moves until the greedy walk is near enough the shortest. NaN if it never is."""
    learner = start(world, settle(world, {"agent": agent, "seed": seed, **SETTINGS}))
    learner.compile()
    for episode in range(1, MOST_EPISODES + 1):
        learner.advance(FOREVER, episode)
        walk = solver.walk(world, learner.state.greedy)
        if walk.outcome == "goal" and walk.moves <= NEAR_ENOUGH * world.shortest_path:
            return learner.state.update_counts.sum(), learner.state.now.step
    return np.nan, np.nan


def efforts(world, seeds=SEEDS):
    return {
        agent: RunStatistics.of(np.array([effort(world, agent, seed) for seed in range(seeds)], float))
        for agent in AGENTS
    }


def measure(picture=None):
    found = {world.size: efforts(world) for world in (maze(*scale) for scale in SCALES)}
    figures = {}
    for size, by_agent in found.items():
        for agent, one in by_agent.items():
            parts = {"updates": one.mean[0], "± updates": one.ci95[0], "moves": one.mean[1], "runs": one.count[0]}
            figures |= {f"{size} cells, {agent}, {name}": figure for name, figure in parts.items()}
    if picture:
        logs = {name: np.log10([one[agent].mean[0] for one in found.values()]) for agent, name in AGENTS.items()}
        series = [SvgSeries(name, np.arange(len(found)), y) for name, y in logs.items()]
        title = f"Updates until a near-shortest route: mean of {SEEDS} runs"
        Path(picture).write_text(
            curves_svg(series, title, "Open cells", "log₁₀ of the updates", ticks=list(map(str, found))),
            encoding="utf-8",
        )
    return figures


if __name__ == "__main__":
    from benchmarks.common import show  # importing it changes the environment, which a test of this must not

    show(measure(*sys.argv[1:]))
