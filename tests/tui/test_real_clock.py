"""The other tests draw their own frames. Here only the screen's clock does, so a key that fails to wake it is seen."""

import asyncio
from unittest import mock

import pytest

from tests.tui.game import PATIENCE, Clock, Game, key_event, opening_of
from tui.app import GridApp
from tui.screens.experiment import plan
from tui.session.trainer import Trainer

STAGE = ["c", "down", "enter"]
# The level, the keys that lead to the screen, what it then shows, a key, and what that must bring.
SCREENS = {
    "menu": (None, ["down", "down"], "First steps", "down", "Cliff walking"),
    "play": ("cliff", [], "Step 0", "n", "Step 1"),
    "editor": ("cliff", ["m"], "goal in 13", "space", "unsaved"),
    "experiment": ("first-steps", ["x"], "done in", "down", "SARSA  α"),
    "campaign": (None, ["c"], "1. Lights out", "right", "2. Footprints"),
    "lessons": (None, ["c", "l"], "1. Lights out", "end", "26. The dragon"),
    "stage": (None, [*STAGE, "enter", "space"], "Watch:", "h", "Hint 1"),
    "result": (None, [*STAGE, "enter", *["right"] * 4], "Watch:", "enter", "You got"),
    "quiz": ("cliff", ["g"], "The new Q", "space", "It is -0.25"),
    "duel": ("first-steps", ["h"], "Move 0", "right", "Move 1"),
}


async def shown(game, text):
    async with asyncio.timeout(PATIENCE):
        while text not in game.text:
            await game.pilot.pause()


@pytest.mark.parametrize("name", SCREENS)
async def test_a_key_has_the_screen_redrawn(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plan, "WORK", 0)  # so the fewest seeds
    monkeypatch.setattr(Trainer, "warm_up", mock.Mock())
    level, keys, before, key, after = SCREENS[name]
    app = GridApp(opening_of(level, reduced_motion=True), clock := Clock())
    async with app.run_test(size=(80, 24)) as pilot:
        game = Game(app, pilot, clock)
        for one in keys:
            app.post_message(key_event(one))
        await shown(game, before)
        await pilot.pause()
        assert after not in game.text
        app.post_message(key_event(key))
        await shown(game, after)
    app.copies.close(app.sessions_to_save, app.documents)
