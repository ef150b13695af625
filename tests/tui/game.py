"""Driving the app in tests: a clock that only the test moves, and the screen as text."""

import asyncio
import os
import re
import time
from contextlib import asynccontextmanager
from unittest import mock

from textual import events
from textual.keys import _character_to_key

from engine.level.reading import load_level, read_level
from engine.settings import parse_agent
from tui.app import GridApp
from tui.session.session import Opening
from tui.session.trainer import Trainer
from tui.widgets.clock import FrameClock
from tui.widgets.screen import GameScreen

PATIENCE = 60  # seconds


class Clock:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now


def key_event(key):
    key = " " if key == "space" else key
    return events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)


def opening_of(level=None, agents=("q-learning",), **opening):
    """`level` is a bundled name, a path, or a level's text."""
    if level is None:
        return Opening(**opening)
    file = read_level(level, name="test") if "\n" in str(level) else load_level(level)
    agents = [parse_agent(agent) if agent else {} for agent in agents]
    return Opening(file, agents=agents, **{"paused": True, **opening})


class Game:
    def __init__(self, app, pilot, clock):
        self.app, self.pilot, self.clock = app, pilot, clock

    @property
    def screen(self):
        return self.app.screen

    @property
    def session(self):
        return self.app.session

    @property
    def lines(self):
        return [strip.text for strip in self.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The text without its line breaks, borders and scroll bars, for sentences that wrap."""
        return " ".join(re.sub("[▁-▇] *│?$|│", " ", self.text, flags=re.MULTILINE).split())

    async def press(self, *keys):
        """Characters or key names. Returns when the jobs that they began are done and drawn."""
        for key in keys:
            self.app.post_message(key_event(key))
            await self.settle()

    async def burst(self, *keys):
        """All are sent before any is handled, as when they are typed ahead. An event is sent as it is."""
        for key in keys:
            self.app.post_message(key_event(key) if isinstance(key, str) else key)
        await self.settle()

    async def settle(self):
        await self.until(
            lambda: (
                not any(trainer.job for trainer in self.session.trainers)
                if self.session and self.screen_is_playing
                else True
            )
        )

    @property
    def screen_is_playing(self):
        return getattr(self.screen, "session", None) is self.session

    async def wait(self, seconds, frames=1):
        for _ in range(frames):
            self.clock.now += seconds / frames
            await self.frame()

    async def frame(self):
        for _ in range(2):
            await self.pilot._wait_for_screen()
        if isinstance(self.screen, GameScreen):
            self.screen.frame()
        await self.pilot._wait_for_screen()
        if self.app.screen_stack:
            self.screen._on_timer_update()
        await self.pilot._wait_for_screen()

    async def until(self, condition):
        """Draw frames until a condition holds, as work on other threads finishes."""
        give_up = time.monotonic() + PATIENCE
        while time.monotonic() < give_up:
            await self.frame()
            if self.app._exit or condition():
                return
            await asyncio.sleep(0)
        raise AssertionError(f"it never came about:\n{self.text}")

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.frame()


@asynccontextmanager
async def playing(level=None, size=(80, 24), colours="truecolor", **opening):
    """The app on a level, paused, or on the menu. Only the test draws frames, and nothing compiles behind it."""
    clock = Clock()
    env = {"COLORTERM": colours, "TERM": "xterm"}
    with mock.patch.object(Trainer, "warm_up"), mock.patch.object(FrameClock, "wake"), mock.patch.dict(os.environ, env):
        app = GridApp(opening_of(level, **opening), clock)
        async with app.run_test(size=size, notifications=True) as pilot:
            game = Game(app, pilot, clock)
            await game.frame()
            yield game
        game.last_words = app.copies.close(app.sessions_to_save, app.documents)
