"""Painting and linking the things of a puzzle."""

from engine.level.reading import read_level
from engine.level.writing import write_level
from tests.tui.screens.editor.driving import drag, editing, grid, press


def pick(game, brush):
    game.screen.tools.choose(game.screen.tools.brushes.index(brush))


def as_saved(game):
    return read_level(write_level(game.screen.tools.level)).level


async def test_a_door_shuts_the_route_until_its_key_is_painted():
    async with editing(".S..G\n", size=(160, 45)) as game:
        pick(game, "D")
        await press(game, "right", "right", "right", "space")
        assert "never opens" in game.prose
        pick(game, "K")
        await drag(game, (0, 0))
        assert grid(game) == ("KS.DG",) and "goal in 5" in game.text


async def test_a_portal_asks_where_it_leads():
    async with editing("S.#..G\n") as game:
        pick(game, "O")
        await drag(game, (0, 1))
        assert "Choose the other end" in game.text
        await drag(game, (0, 2))
        assert game.screen.tools.linking == (0, 1)
        await drag(game, (0, 4))
        assert grid(game) == ("SO#.aG",) and "goal in 2" in game.text
        assert as_saved(game) == game.screen.tools.level


async def test_linking_pairs_one_door_with_one_key():
    async with editing("DKSKDG\n") as game:
        await press(game, "c", "right", "space")
        level = as_saved(game)
        assert level.grid == ("AaSKDG",) and (level.tiles["A"].key, level.tiles["D"].key) == ("a", "K")
        await press(game, "u")
        assert grid(game) == ("DKSKDG",)


async def test_thin_walls_are_painted_erased_and_saved():
    async with editing("S.G\n...\n") as game:
        await press(game, "shift+tab", "shift+tab", "shift+tab", "space")
        assert as_saved(game).thin_walls == ("100", "000") and "goal in 4" in game.text
        await press(game, "x")
        assert as_saved(game).thin_walls == () and grid(game) == ("S.G", "...")
