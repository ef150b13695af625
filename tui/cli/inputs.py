"""The level that a command names."""

from engine.level.reading import LevelFile, Overrides, load_level
from engine.level.reading.overrides import joined_cells
from engine.world.dynamics import build_world
from engine.world.world import World
from tui.cli.console import complain
from tui.cli.flags import Typed


def overrides_of(typed: Typed) -> Overrides:
    goals, holes = joined_cells(typed["goal"]), joined_cells(typed["hole"])
    return Overrides(typed["set"], typed["format"], typed["tile"], typed["start"], goals, holes)


def named_level(typed: Typed) -> tuple[LevelFile, World]:
    file = load_level(typed["level"], overrides_of(typed))
    return file, build_world(file.level)


def named_world(typed: Typed) -> World:
    """What was assumed in reading the file, and any doubt about it, goes to standard error."""
    file, world = named_level(typed)
    if file.assumption:
        complain(f"note: {file.assumption}")
    for warning in file.warnings:
        complain(f"warning: {warning}")
    return world
