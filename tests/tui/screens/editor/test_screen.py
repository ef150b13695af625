import threading
from unittest import mock

import pytest

from engine.level.generators import generate
from engine.level.level import Kind, Tile
from engine.level.writing import write_level
from tests.tui.game import playing
from tests.tui.screens.editor.driving import drag, editing, grid, press
from tui.render.ascii import to_ascii
from tui.render.lines import text_of
from tui.screens.editor import preview
from tui.screens.editor.screen import EditorScreen

UNDISCOUNTED = "+++\ngamma = 1\n+++\nS.G\n...\n"


async def test_a_stroke_redraws_the_policy_and_undo_takes_it_back():
    async with editing(UNDISCOUNTED) as game:
        assert "goal in 2, start value 9" in game.text
        await press(game, "right", "space")
        assert "goal in 4, start value 7" in game.text and "unsaved" in game.text
        assert game.screen.board.scene.path.tolist() == [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
        await press(game, "u")
        assert "start value 9" in game.text and "unsaved" not in game.text
        await press(game, "U", "down", "space")
        assert "No route leads from a start to a goal" in game.prose


async def test_the_pen_the_rectangle_and_the_fill():
    async with editing() as game:
        await press(game, "right", "d", "down", "right", "d", "right")
        assert grid(game) == ("S#...", ".##..", "....G")
        await press(game, "u", "5", "r", "up", "right", "r")
        assert grid(game) == ("S..HH", "...HH", "....G")
        await press(game, "tab", "f", "x")
        assert grid(game) == ("S..C.", "...CC", "....G")


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_fast_drag_has_no_gaps_and_is_one_undo(size):
    async with editing(size=size) as game:
        await drag(game, (1, 0), (1, 3), (0, 3))
        assert grid(game) == ("S..#.", "####.", "....G")
        await drag(game, (1, 1), (1, 2), button=3)
        assert grid(game) == ("S..#.", "#..#.", "....G")
        await press(game, "u", "u")
        assert not game.screen.document.is_changed
        await drag(game, (2, 1), (-0.2, 1))
        assert grid(game) == ("S#...", ".#...", ".#..G")


async def test_a_click_picks_a_brush():
    async with editing() as game:
        await game.pilot.click("BrushRow", offset=(game.lines[1].index("○"), 0))
        assert game.screen.tools.brush == "H"
        await game.resize(160, 45)
        await game.pilot.click("BrushList", offset=(5, 4))
        assert game.screen.tools.brush == "G"


async def test_the_brush_list_shows_what_a_hole_really_costs_on_a_long_route():
    async with editing("S" + "." * 600 + "G\nH" + "#" * 601 + "\n", size=(160, 45)) as game:
        world = game.screen.preview.current.world
        cost = world.reward_of(world.level.tiles["H"])
        assert world.gamma == 1 and cost < -600
        listed = next(line for line in game.lines if "5 ○  hole" in line)
        assert listed.rstrip("│ ").endswith(f" {cost:.0f}")


async def test_a_long_brush_list_scrolls_to_the_chosen_tile():
    tiles = "".join(f"{symbol} = {{ reward = {at} }}\n" for at, symbol in enumerate("abcdefghijkl", 101))
    async with editing(f"+++\n[tiles]\n{tiles}+++\nS.G\n", size=(160, 45)) as game:
        assert "+112" not in game.text
        await press(game, "shift+tab", "shift+tab")
        assert "+112" in game.text


async def test_the_forms_and_the_wind():
    async with editing(UNDISCOUNTED) as game:
        await press(game, "a", "down", "down", "-", "4", "enter", "right", "space")
        assert game.screen.tools.level.tiles["~"] == Tile(Kind.FLOOR, -4)
        assert "goal in 4, start value 7" in game.text and "7 ~" in game.text
        await press(game, "t", "down", "0", "enter", "s", "down", "down", "9", "enter")
        assert "slip must be a number from 0 to 1" in game.prose
        await press(game, "escape")
        assert "goal in 2, start value 10" in game.text
        await press(game, "w", "R", "down", "4", "enter", "n", "q", "enter")
        level = game.screen.tools.level
        assert (level.grid, level.wind, level.name) == (("S~G.", "...."), (0, 1, 0, 0), "q")
        await press(game, *"uuuuuu", "space")
        assert grid(game) == ("S#G", "...")


async def test_an_unfinished_level_draws_says_what_it_lacks_and_is_not_played():
    async with editing() as game:
        await press(game, "x", "p")
        assert isinstance(game.screen, EditorScreen) and "it has no start; paint S" in game.prose
        assert "+10" in "".join(text_of(line) for line in game.screen.board.lines)
        await press(game, "f", "down", "down", *["right"] * 4, "space")
        assert "no start and no goal" in game.prose


async def test_strokes_show_while_a_slow_level_is_solved_and_the_last_one_wins():
    go, solve = threading.Event(), preview.solved
    async with editing(UNDISCOUNTED) as game:
        with mock.patch.object(preview, "solved", lambda *levels: go.wait() and solve(*levels)):
            await game.press("right", "space", "down", "left", "space")
            assert "solving…" in game.text and "start value" not in game.text
            assert game.screen.board.scene.layer.level.grid == ("S#G", "#..")
            go.set()
            await press(game)
        assert "start value -inf" in game.text


async def test_a_large_level_scrolls_with_the_cursor_zooms_out_and_warns_after_a_pause():
    async with editing(write_level(generate("maze", 61, 61, 0))) as game:
        await press(game, "right", "space", "down", "left", "space", *["ctrl+down"] * 6)
        assert game.screen.board.camera.view.shows((60, 0)) and "Warning" not in game.text
        await game.wait(1)
        await game.until(lambda: "No route leads" in game.text)
        await press(game, "Z", "Z")
        assert game.screen.board.camera.view.rows == 61


async def test_it_survives_any_size_and_draws_only_what_ascii_can_stand_for():
    async with editing("windy-gusts") as game:
        await press(game, "r", "down")
        for size in ((160, 45), (90, 30), (20, 6), (3, 3), (1, 1), (80, 24)):
            await game.resize(*size)
            await press(game, "right", "v")
            assert to_ascii(game.text).count("?") == game.text.count("?")


async def test_the_menu_starts_a_seeded_level():
    async with playing() as game:
        await press(game, "n", "right", "down", "0", "enter")
        assert "cannot be 0 × 15" in game.prose
        await press(game, "backspace", "5", "down", "down", "3", "enter")
        await game.until(lambda: "best policy: goal" in game.text)
        assert grid(game) == generate("maze", 5, 15, 3).grid
