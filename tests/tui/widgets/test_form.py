import pytest
from textual import events

from tests.tui.game import playing
from tests.tui.screens.editor.driving import editing


def settings(game):
    return game.session.trainer.state.settings


@pytest.mark.parametrize("way", ["press", "burst"])
@pytest.mark.parametrize(
    ("keys", "alpha"),
    [
        (["right", "right", "left"], 0.5),
        ([*"0.35", "left", "1"], 0.315),
        (["end", "left", "backspace", "7"], 0.75),
        (["home", "right", "right", "delete"], 0.5),
        (["end", "shift+left", "shift+left", "9"], 0.9),
        ([*"0.3", "down", "up", "right"], 0.5),
        (["backspace", "1"], 1),
    ],
)
async def test_left_and_right_step_the_presets_until_there_is_a_caret_to_move(way, keys, alpha):
    async with playing("cliff") as game:
        await getattr(game, way)("s", "down", *keys, "enter")
        assert settings(game).alpha == alpha


async def test_a_burst_lands_in_rows_that_its_own_keys_bring_about():
    async with playing("cliff") as game:
        policy = ["down", "down", "down", "right", "right"]
        await game.burst("s", *policy, "tab", *"2.5", "shift+tab", "up", events.Paste("0.9"), "enter", "n")
        assert (settings(game).policy, settings(game).temperature, settings(game).gamma) == ("softmax", 2.5, 0.9)
        assert "Step 1" in game.text


async def test_pasted_text_goes_in_at_the_caret_as_one_plain_line():
    async with editing() as game:
        await game.burst("n", *"ad", "left", events.Paste("[b]\x1b\t[/c]\nmore"))
        assert "a[b] [/c]d" in game.text
        await game.press("enter")
        assert game.screen.tools.level.name == "a[b] [/c]d"


async def test_a_field_without_presets_always_moves_its_caret():
    async with editing() as game:
        await game.burst("n", "left", "a", "down", "up", "right", "z", "enter")
        assert game.screen.tools.level.name == "atestz"


async def test_an_error_stays_until_the_next_edit():
    async with playing("cliff") as game:
        await game.burst("s", "down", "7", "enter")
        await game.frame()
        assert "alpha must be" in game.prose
        await game.press("backspace")
        assert "alpha must be" not in game.prose and "Step size" in game.prose


async def test_the_mouse_places_the_caret_and_picks_from_a_list():
    async with playing("cliff") as game:
        await game.press("s")
        await game.pilot.click("ChoiceField")
        await game.until(lambda: "monte-carlo" in game.text)
        await game.press("down", "enter")
        await game.pilot.click("TypedField", offset=(2, 0))
        await game.press("right", "0", "enter")
        assert (settings(game).agent, settings(game).alpha) == ("sarsa", 0.205)


async def test_a_short_terminal_scrolls_to_the_chosen_row():
    async with playing("cliff", size=(80, 12)) as game:
        await game.press("s", "up", *"4321")
        await game.until(lambda: "seed ‹ 4321" in game.prose)


@pytest.mark.parametrize("key", ["s", "y"])
async def test_quitting_while_a_dialog_opens_is_an_ordinary_ending(key):
    async with playing("cliff") as game:
        await game.burst("q", key)
        await game.until(lambda: game.app.return_code == 0)


async def test_ctrl_c_quits_although_there_is_a_selection_to_copy():
    async with playing("cliff") as game:
        await game.press("s", "down", "ctrl+c")
        await game.until(lambda: game.app.return_code == 0)
