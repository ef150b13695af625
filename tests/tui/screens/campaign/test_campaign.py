import pytest

from engine.campaign.progress import Progress
from tests.tui.game import playing
from tests.tui.waiting import outcome_of
from tui.render.ascii import to_ascii
from tui.screens.campaign.map_screen import CampaignScreen, MapLayout
from tui.screens.campaign.stages import campaign, next_unfinished
from tui.screens.play.screen import PlayScreen
from tui.screens.quiz.screen import OpeningQuiz


def assert_shown(game, *sentences):
    for sentence in sentences:
        assert sentence in game.prose
    assert "…" not in game.text.replace("r₁…", "")
    assert to_ascii(game.text).count("?") == game.text.count("?")


def keys_to_solution(loaded):
    start, keys = loaded.stage.starting_knobs(loaded.world), []
    for name, values in loaded.stage.knobs.items():
        turns = values.index(loaded.stage.solution[name]) - values.index(start[name])
        keys += ["right" if turns > 0 else "left"] * abs(turns) + ["down"] * (len(start) > 1)
    return keys


async def test_the_campaign_is_won_from_title_to_end_by_keys_alone():
    async with playing() as game:
        await game.press("enter")
        assert_shown(game, "★ 0 of 30")
        await game.press("enter")
        for loaded in campaign():
            assert_shown(game, loaded.title, loaded.stage.briefing, loaded.stage.challenge)
            await game.press("enter")
            while isinstance(game.screen, OpeningQuiz):
                await game.until(lambda: "The new Q" in game.text)
                await game.press("space", "enter")
            await game.press(*keys_to_solution(loaded))
            assert_shown(game, loaded.stage.watch)
            await game.press("enter")
            await outcome_of(game.screen.trial)
            await game.frame()
            assert_shown(game, "Three stars!", loaded.stage.lesson)
            await game.press("enter")
        assert_shown(game, "Campaign complete", "★ 30 of 30", campaign()[0].stage.lesson)
        await game.press("pagedown", "pagedown", "pagedown")
        await game.until(lambda: campaign()[-1].stage.lesson in game.prose)
        assert_shown(game, campaign()[-1].stage.lesson)
        await game.press("escape", "escape")
        assert "★ 30/30" in game.text
    assert [Progress.load().stars(loaded.key) for loaded in campaign()] == [3] * 10


@pytest.mark.parametrize(("earned", "chosen"), [([0, 0, 0], 0), ([1, 0, 0], 1), ([3, 2, 1], 1), ([3, 3, 3], 0)])
def test_the_next_unfinished_stage(earned, chosen):
    assert next_unfinished(earned) == chosen


async def test_the_map_starts_on_the_next_stage_and_locks_nothing():
    Progress.load().record(campaign()[0].key, 2)
    async with playing() as game:
        await game.press("c")
        assert_shown(game, "★ 2 of 30", campaign()[1].title, "★ ★ ☆")
        await game.press("down", "down", "right")
        assert_shown(game, campaign()[7].title)
        x, y = MapLayout.fitted(10, *game.screen.query_one("#map").size).corner(9)
        for _ in range(2):
            await game.pilot.click("#map", offset=(x + 7, y + 1))
        await game.frame()
        assert_shown(game, campaign()[9].stage.briefing)


async def test_every_screen_is_a_key_from_free_play_and_survives_any_size():
    async with playing() as game:
        for keys in (["c"], ["l"], ["escape", "enter"], ["enter"], ["escape"], ["enter"]):
            await game.press(*keys)
            screen = game.screen
            for size in ((1, 1), (14, 7)):
                await game.resize(*size)
            await game.press("f")
            assert isinstance(game.screen, PlayScreen)
            await game.press("escape")
            assert game.screen is screen
        await game.press("escape", "escape")
        assert isinstance(game.screen, CampaignScreen)
