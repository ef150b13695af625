"""The play screen on levels with keys, monsters, portals and a passenger."""

import pytest

from tests.tui.game import playing

LOCK = "KS.DG\n"
PORTAL = '+++\ntiles.O = { kind = "portal", to = "o" }\n+++\nSO#o.G\n'
TAXI = '+++\ntiles.T.kind = "stand"\n+++\nTST\n'
GATE = '+++\ntiles.w = { kind = "wall", until = 40 }\n+++\nSwG\n...\n'


def board(game):
    return game.screen.view.boards[0].scene


async def trained(game):
    await game.press("E", "E", "E", "E", "E")
    await game.wait(2)


@pytest.mark.parametrize(
    ("level", "keys", "told"),
    [
        (LOCK, ["left"], "took the key at 0,0"),
        (LOCK, ["right", "right"], "found the door locked"),
        (LOCK, ["left", "right", "right", "right"], "went through the door at 0,3"),
        (PORTAL, ["right"], "jumped through the portal to 0,3"),
        ("GS.M\n", ["right"], "was caught at 0,2"),
        (TAXI, ["["], "pick up and found nobody there"),
        (TAXI, ["]"], "drop off and had nobody aboard"),
        ("+++\nstay = true\n+++\nS.G\n", ["."], "stay and stayed at 0,0"),
        ('+++\ntiles."~".push = "right"\n+++\nS~..G\n', ["right", "right"], "was carried by the current"),
    ],
)
async def test_driving_tells_each_new_event(level, keys, told):
    async with playing(level, (120, 36)) as game:
        await game.press("d", *keys)
        await game.wait(20)
        assert told in game.prose


async def test_taking_the_key_turns_the_arrows_round():
    async with playing(LOCK, (120, 36)) as game:
        await trained(game)
        await game.press("d")
        before = board(game)
        await game.press("left")
        await game.wait(0.5)
        after = board(game)
        arrows = [scene.arrows.best_at(scene.layer.state_at[0, 1:2]).argmax() for scene in (before, after)]
        assert arrows == [3, 1] and "holds  K" in game.text
        assert [0, 1] in after.tints[-1].cells.tolist()


async def test_a_key_pins_each_layer_of_the_route_and_then_follows_again():
    async with playing(LOCK, (120, 36)) as game:
        await trained(game)
        assert "1 at the start" in game.text and "2 took key" in game.text
        await game.press("l")
        assert board(game).path.tolist() == [[0, 1], [0, 0]]
        await game.press("l")
        assert board(game).path[:, 1].tolist() == [0, 1, 2, 3, 4] and "pinned to layer 1" in game.text
        await game.press("left", "y")
        assert "(took key at 0,0)" in game.text
        await game.press("escape", "l")
        assert "pinned" not in game.text


async def test_the_path_breaks_at_a_portal():
    async with playing(PORTAL) as game:
        await trained(game)
        assert board(game).path[:, 1].tolist() == [0, 1, -1, 3, 4, 5]


async def test_a_monster_is_drawn_where_the_layer_has_it():
    async with playing(
        '+++\ntiles.M = { kind = "monster", walk = "right" }\n+++\nS..G\n####\nM...\n', reduced_motion=True
    ) as game:
        await game.press("n", "n")
        assert [one[:2] for one in board(game).monsters] == [(2, 2)]


async def test_run_until_offers_only_what_the_level_has():
    async with playing(LOCK) as game:
        await game.press("u")
        assert "a key being taken" in game.text and "portal" not in game.text


async def test_a_change_of_walls_is_marked_and_drawn():
    async with playing(GATE, (120, 36)) as game:
        assert not board(game).layer.is_spent(board(game).layer.symbol_at[0, 1])
        await game.press("a")
        await trained(game)
        assert game.text.count("▼") == 2
        assert board(game).layer.is_spent(board(game).layer.symbol_at[0, 1])
