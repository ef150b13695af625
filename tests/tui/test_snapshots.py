"""Each screen and main dialog, as text. After a change that is meant: REWRITE_SNAPSHOTS=1 pytest this file."""

import os
import re
from pathlib import Path

import pytest

from tests.tui.game import playing
from tests.tui.waiting import outcome_of
from tui.screens.experiment import plan

FOLDER = Path(__file__).with_name("snapshots")
SMALL, LARGE = (80, 24), (120, 36)
STAGE = ["c", "down", "enter"]


def showing(text):
    return lambda game: game.until(lambda: text in game.text)


async def scored(game):
    await game.until(lambda: "Three stars" in game.text)


async def compared(game):
    await outcome_of(game.screen.study.trial)
    await game.until(lambda: not game.screen.study.is_running and "gridtui compare" in game.text)


async def previewed(game):
    await game.until(lambda: not game.screen.advance())


# The level, its agents, and the keys and waits that lead to the screen.
SCENES = {
    "menu": (None, [""], ["down", "down", "down", previewed]),
    "play": ("cliff", ["q-learning"], ["E", "n", "n"]),
    "layers": ("heist", ["q-learning:alpha=1"], ["E", "E", "E", "E", "E", "E", "l", "l"]),
    "two-boards": ("cliff", ["q-learning", "sarsa"], ["E", "n"]),
    "help": ("cliff", ["q-learning"], ["?"]),
    "settings": ("cliff", ["sarsa"], ["s", "down", "right"]),
    "why": ("cliff", ["q-learning"], ["E", "y", showing("latest first"), "down"]),
    "editor": ("four-by-three", [""], ["m", "right", "5", "space", showing("start value")]),
    "experiment": ("cliff", ["q-learning:episodes=100"], ["x", compared, "down"]),
    "experiment-setup": ("cliff", ["q-learning:episodes=100"], ["x", compared, "s"]),
    "campaign": (None, [""], ["c", "right"]),
    "briefing": (None, [""], STAGE),
    "stage": (None, [""], [*STAGE, "enter", "right", "n", "n"]),
    "result": (None, [""], [*STAGE, "enter", *["right"] * 4, "enter", scored]),
    "dark": (None, [""], ["c", "enter", "enter", "right", "right"]),
    "lessons": (None, [""], ["c", "l"]),
    "quiz": ("cliff", ["q-learning"], ["e", "g", showing("Next move"), "-", "1"]),
    "duel": ("cliff", ["q-learning:episodes=10"], ["h", "up", "right", "down"]),
}


@pytest.mark.parametrize("size", [SMALL, LARGE], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("name", SCENES)
async def test_the_screen_is_as_it_was(name, size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plan, "WORK", 0)  # so the fewest seeds
    level, agents, steps = SCENES[name]
    async with playing(level, size, agents=agents, reduced_motion=True) as game:
        for step in steps:
            await (game.press(step) if isinstance(step, str) else step(game))
        await game.frame()
        await game.until(lambda: not game.app.screen_stack[1].has_more_to_draw())
        await game.frame()
        text = "".join(f"{line.rstrip()}\n" for line in game.lines)
    text = re.sub(r" +■ done in \S+ s", "  ■ done in … s", text)
    path = FOLDER / f"{name}-{size[0]}x{size[1]}.txt"
    if os.environ.get("REWRITE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
