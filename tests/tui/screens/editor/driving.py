"""Driving the editor, whose policy and saves come from other threads."""

from contextlib import asynccontextmanager

from textual import events

from tests.tui.game import playing
from tui.screens.editor.screen import EditorScreen
from tui.widgets.dialogs import Dialog

ROOM = "S....\n.....\n....G\n"


@asynccontextmanager
async def editing(level=ROOM, **opening):
    async with playing(level, edit=True, **opening) as game:
        await press(game)
        yield game


def _is_at_rest(game):
    if any(not worker.is_finished and worker.group != "watch" for worker in game.app.workers):
        return isinstance(game.screen, Dialog)
    return not isinstance(game.screen, EditorScreen) or game.screen.preview.is_current


async def press(game, *keys):
    await game.until(lambda: _is_at_rest(game))
    for key in keys:
        await game.press(key)
        await game.until(lambda: _is_at_rest(game))
    await game.frame()


def grid(game):
    return game.screen.tools.level.grid


async def drag(game, *cells, button=1):
    """After the press, all the events are sent before any is handled, as in a fast drag."""
    canvas = game.screen.board
    places = [canvas.content_region.offset + canvas.camera.view.place_of(*cell) for cell in cells]
    kinds = [events.MouseDown, *[events.MouseMove] * (len(cells) - 1), events.MouseUp]
    for kind, (x, y) in zip(kinds, [*places, places[-1]], strict=True):
        game.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))
        if kind is events.MouseDown:
            await game.frame()
    await game.frame()
    await press(game)
