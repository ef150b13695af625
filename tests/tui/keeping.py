"""Helpers for the tests of saving runs and of recovery copies."""

from engine.level.reading import load_level
from engine.run.run import Run
from engine.run.saved import load_run, save_run
from engine.settings import fit
from engine.world.building import build_world
from tests.tui.screens.editor.driving import press
from tui.session.run_file import RunSummary


def saved(path, episodes, level="cliff", **options):
    save_run(trained(episodes, level, **options), path)
    return path


def trained(count, level="cliff", **options):
    world = build_world(load_level(level).level)
    run = Run(world, fit(world, options), waits=False)
    run.advance(10**9, count)
    return run


def episodes_in(path):
    return RunSummary.of(load_run(path)).episodes


def copied_episodes(data_folder):
    """Of each learner in each copy."""
    copies = [about.parent for about in data_folder.glob("**/recovery/runs/*/about.json")]
    return sorted([episodes_in(path) for path in sorted(copy.glob("*.gridrun"))] for copy in copies)


def copies_written(game):
    """Lets enough time pass for whatever has changed to be copied."""
    for _ in range(2):
        game.app.copies.runs.writer.wait()
        game.app.copies.edits.writer.wait()
        game.clock.now += 60
        game.app.update_copies()


async def choose(game, label):
    """Put the menu's cursor on an entry."""
    await game.until(lambda: any(label in entry.label for entry in game.screen._entries))
    while label not in game.screen.entry.label:
        await press(game, "down")
