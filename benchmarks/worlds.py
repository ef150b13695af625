"""Building worlds with layers, and refusing those that are too large."""

import sys
from dataclasses import replace
from random import Random

from benchmarks.common import in_new_process, level_file, show, timed
from engine.level.editing import painted
from engine.level.generators import generate
from engine.level.level import NATIVE_TILES, THINGS, Level
from engine.level.writing import write_level
from engine.world.building import build_world


def scattered(level, things, seed=11):
    level = replace(level, tiles={**NATIVE_TILES, **THINGS})
    for thing, cell in zip(things, Random(seed).sample(level.cells_of("."), len(things)), strict=True):
        level = painted(level, [cell], thing)
    return level


def field(side, things):
    return scattered(Level(("S".ljust(side, "."), *["." * side] * (side - 2), "G".rjust(side, "."))), things)


# Pairs of about 100,000 states and ten times as many.
BUILT = {
    "coins": (field(10, "$" * 10), field(11, "$" * 13)),
    "a key in a maze": tuple(scattered(generate("maze", side, side, 7), "K") for side in (317, 1001)),
    "a random monster": (field(13, "M"), field(23, "M")),
}
REFUSED_SIDES = (6, 10, 30, 100)


def measure():
    figures = {}
    build_world(field(40, "K"))  # so that importing SciPy is left out
    for name, levels in BUILT.items():
        for level in levels:
            seconds, world = timed(lambda: build_world(level))  # noqa: B023
            figures[f"{name}, {world.states:,} states, s"] = seconds
    for side in REFUSED_SIDES:
        path = level_file("rooms", side).with_name("coins.txt")
        path.write_text(write_level(field(side, "$" * 30)))
        seconds, megabytes, _ = in_new_process(sys.executable, "-m", "tui", "check", path, status=2)
        figures |= {
            f"refusing 30 coins on {side} × {side}, {unit}": one for unit, one in (("s", seconds), ("MB", megabytes))
        }
    return figures


if __name__ == "__main__":
    show(measure())
