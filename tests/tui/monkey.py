"""Seeded random input. To go deeper than the tests do: python -m tests.tui.monkey FIRST_SEED LAST_SEED"""

import asyncio
import contextlib
import os
import random
import string
import sys
import tempfile

from textual import events
from textual.geometry import Size

from tests.tui.game import key_event, playing

# Everything but quitting, and the slashes that would make a typed file name leave the test's folder.
TYPED = [character for character in string.ascii_letters + string.digits + " +-?=.[]<>{}" if character != "q"]
NAMED = ["up", "down", "left", "right", "enter"] * 4 + ["escape", "tab", "backspace", "delete", "home", "end"]
RARE = ["pageup", "pagedown", "shift+left", "shift+down", "ctrl+p", "ctrl+z", "ctrl+s", "ctrl+right"]
SIZES = [(1, 1), (2, 30), (120, 2), (20, 8), (80, 24), (80, 24), (100, 32), (200, 50)]
# Where to begin: a level, its agents, and the keys that lead to a screen.
SCREENS = {
    "menu": (None, [""], []),
    "board": ("cliff", ["q-learning"], []),
    "two learners": ("windy-gusts", ["sarsa:lambda=0.9", "value-iteration"], []),
    "exits": ("four-by-three", ["sarsa:n=3"], ["d"]),
    "prediction": ("random-walk", [""], []),
    "no way out": ("+++\ngamma = 1\n[tiles]\n'$' = { reward = 2 }\n+++\nS$#G\n##.#\n", ["monte-carlo"], []),
    "settings": ("cliff", ["monte-carlo"], ["s"]),
    "editor": ("dyna-maze", ["q-learning:planning=5"], ["m"]),
    "layers": ("heist", ["q-learning:planning=5", "value-iteration"], []),
    "taxi": ("taxi", ["sarsa:lambda=0.5"], ["d"]),
    "monsters": ("ghost", ["q-learning"], []),
    "features": ("blocking-maze", ["sarsa:features=tiles:2", "prioritized-sweeping"], []),
    "puzzle editor": ("labyrinth", [""], ["m", *["shift+tab"] * 7]),
    "experiment": ("first-steps", [""], ["x"]),
    "quiz": ("cliff", ["double-q"], ["g"]),
    "duel": ("discount", [""], ["h"]),
    "campaign": (None, [""], ["c"]),
    "stage": (None, [""], ["c", "down", "enter"]),
}


async def monkey_with(screen, seed, inputs):
    """Returns the names of the screens that it saw. A crash is raised when the app closes."""
    dice, (level, agents, keys), seen = random.Random(seed), SCREENS[screen], set()
    async with playing(level, agents=agents, colours=dice.choice(["truecolor", ""]), ascii=dice.random() < 0.2) as game:
        await game.press(*keys)
        for _ in range(inputs // 4):
            for _ in range(4):
                _act(game.app, dice)
            await game.wait(dice.choice([0.02, 0.3]))
            if game.app._exit:
                break
            seen.add(type(game.screen).__name__)
    return seen


def _act(app, dice):
    luck, (width, height) = dice.random(), app.size
    if luck < 0.03:
        app._driver._size = size = dice.choice([*SIZES, (dice.randint(1, 130), dice.randint(1, 45))])
        app.post_message(events.Resize(Size(*size), Size(*size)))
    elif luck < 0.2:
        drag, others = (events.MouseDown, events.MouseMove, events.MouseUp), (events.MouseMove, events.MouseScrollDown)
        x, y = dice.randrange(width), dice.randrange(height)
        for kind in dice.choice([drag, drag, others]):
            app.post_message(kind(None, x, y, 0, 0, int(kind in drag), False, False, False, x, y))
            x = max(0, min(width - 1, x + dice.choice([0, 0, 0, -9, 9])))
    elif luck < 0.21:
        app.post_message(events.Paste(dice.choice(["", "0.5", "[b]迷\x1b\tx\ny", "9" * 5000])))
    else:
        app.post_message(key_event(dice.choice(RARE if luck < 0.24 else NAMED if luck < 0.55 else TYPED)))


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        for screen in SCREENS:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                os.environ["XDG_DATA_HOME"] = folder
                print(seed, screen, *sorted(asyncio.run(monkey_with(screen, seed, 1000))), flush=True)
