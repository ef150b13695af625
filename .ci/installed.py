"""Checks that an installed gridtui has its levels, its stages and its stylesheet."""

import asyncio
import sys
from importlib.util import find_spec

import gridtui
from engine import levels
from engine.level.reading import load_level
from tui.app import GridApp
from tui.session.session import Opening


async def main():
    assert levels.path_of("cliff").is_relative_to(sys.prefix) and find_spec("levels") is None
    assert len(levels.stages()) == 26 and all(load_level(name) for name in levels.names())
    assert "Cliff walking" in gridtui.draw("cliff").svg
    app = GridApp(Opening(load_level("cliff"), paused=True))
    async with app.run_test() as pilot:
        await pilot.press("n")
        assert app.session.trainer.run.step == 1
        assert app.screen.query(".bar").first().size.height == 1


asyncio.run(main())
