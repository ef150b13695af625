"""Going wrong in each kind of challenge, on the campaign's own stages."""

import re
from contextlib import asynccontextmanager
from dataclasses import replace

from engine.campaign.progress import Progress
from tests.tui.game import playing
from tui.screens.campaign.stage_screen import StageScreen
from tui.screens.campaign.stages import campaign
from tui.screens.campaign.victory_screen import VictoryScreen

ARROWS = {"^": "up", ">": "right", "v": "down", "<": "left"}


def arrows(text):
    return [ARROWS[glyph] for glyph in text.replace(" ", "")]


@asynccontextmanager
async def begun(name, earned=()):
    [loaded] = [one for one in campaign() if one.key.partition("-")[2] == name]
    async with playing(reduced_motion=True) as game:
        await game.app.push_screen(StageScreen(loaded, earned))
        await game.press("enter")
        yield game


async def judged(game):
    screen = game.screen
    await game.press("enter")
    await game.until(lambda: screen.play.judging is None)
    await game.frame()


async def test_in_the_dark_each_word_comes_with_what_it_names_and_can_be_looked_up():
    async with begun("lights-out") as game:
        assert "+20" not in game.text and "episode." not in game.prose
        await game.press("o")
        assert isinstance(game.screen, StageScreen)
        game.app.clear_notifications()
        await game.press(*arrows(">v"))
        assert "One trip is called an episode." in game.prose and "Your returns: -21" in game.text
        await game.press("w")
        assert "episode: One trip" in game.prose
        await game.press("escape", "h")
        assert "Hint 1 of 3" in game.text and "bottom right" not in game.prose
        await game.press("h")
        assert "bottom right" in game.prose


async def test_the_agent_is_let_go_only_between_episodes_and_a_poor_lesson_can_be_given_again():
    async with begun("value-spreads") as game:
        await game.press("right", "enter")
        assert "Finish this episode first" in game.text
        await game.press(*arrows("v>>"))
        await judged(game)
        assert "☆☆☆ Mean return" in game.text and "Your returns: 7" in game.text
        await game.press("right", "R")
        assert "Episode 1 of 5" in game.text and not game.screen.sitting.session.trainer.state.q.any()


async def test_teaching_goes_on_from_where_the_agent_was_let_go_until_the_episodes_are_spent():
    async with begun("value-spreads") as game:
        await game.press(*arrows(">v>> >v>>"))
        taught = game.screen.sitting.session.trainer.state.q.copy()
        await judged(game)
        await game.press("enter")
        assert "Episode 3 of 5" in game.text and (game.screen.sitting.session.trainer.state.q == taught).all()
        await game.press(*arrows(">v>> >v>>"))
        await judged(game)
        await game.until(lambda: "Three stars!" in game.text)
    async with begun("bat", earned=(3,)) as game:
        await game.press(*arrows(">>v>> >>v>>"))
        await judged(game)
        await game.press("enter")
        assert "Episode 1 of 2" in game.text


async def test_a_cue_does_not_outlast_the_next_episode_but_a_hint_does():
    async with begun("lights-out") as game:
        await game.press(*arrows(">>>>>v >v"))
        assert "A pit ends the trip" in game.prose
        await game.press(*arrows(">>>>>v"))
        assert "reached the flag" in game.prose and "A pit ends the trip" not in game.prose
        await game.press("h", *arrows(">v"))
        assert "Hint 1 of 3" in game.text


async def test_a_failed_try_is_not_tested_twice_running():
    async with begun("discount") as game:
        game.screen.sitting.round = replace(game.screen.sitting.round, runs=20)
        await judged(game)
        shown = game.screen.sitting.session
        await game.press("enter")
        assert "Tested already" in game.text and game.screen.sitting.session is shown
        await game.press("right")
        await judged(game)
        assert len(game.screen.sitting.tries) == 2


async def test_a_failure_on_ice_shows_that_a_slow_learner_was_still_improving():
    async with begun("ice") as game:
        game.screen.sitting.round = replace(game.screen.sitting.round, runs=20)
        await game.press(*arrows("<<<<"))
        await judged(game)
        late, told = re.search(
            r"Late return: (\S+)\. Mean return in each fifth of a run: (.*?\d)\. ", game.prose
        ).groups()
        fifths = [float(number) for number in told.split(",")]
        assert len(fifths) == 5 and fifths == sorted(fifths) and fifths[-1] == float(late)


async def test_a_route_is_rubbed_out_backward_and_a_wrong_one_costs_a_star():
    async with begun("best-route", earned=(3,)) as game:
        await game.press(*arrows("^>><"), "enter")
        assert "1 move, for a return of -2" in game.text and "Not yet" in game.text
        await game.press("backspace", *arrows("<<"))
        await judged(game)
        assert "It learnt another route" in game.prose
        await game.press("enter", *arrows(">>>"))
        await judged(game)
        await game.until(lambda: "Two stars! Each wrong guess cost a star" in game.text)
        await game.press("r")
        assert "Match: 100%. Each wrong guess cost a star." in game.prose and "another route" not in game.prose
    assert Progress.load().stars("best-route") == 2


async def test_pieces_are_counted_and_a_failure_says_what_the_agents_did():
    async with begun("roadworks") as game:
        await game.press("space")
        assert "plain floor" in game.text
        await game.press("down", "space", "up", "right", "space")
        assert "None left" in game.text
        await judged(game)
        assert "100% miss a well" in game.prose
        await game.press("down", "left", "backspace")
        assert game.screen.sitting.attempt.pieces == {}


async def test_a_wrong_sum_breaks_the_streak_and_is_explained():
    async with begun("one-update") as game:
        for typed, told in (("32", "● ○ ○ ○"), ("16", "That is the target itself")):
            await game.until(lambda: "The new Q(s" in game.text)
            await game.press("9", "backspace", *typed, "enter")
            assert told in game.prose
            await game.press("enter")
        assert "○ ○ ○ ○" in game.text


async def test_the_stars_of_a_streak_are_kept_by_one_who_stops_short():
    async with begun("one-update") as game:
        for typed in ("32", "8", "0"):
            await game.until(lambda: "The new Q(s" in game.text)
            await game.press(*typed, "enter", "enter")
        await game.press("c")
        assert "One star. You got 2 right in a row." in game.text
    assert Progress.load().stars("one-update") == 1


async def test_a_patients_settings_are_hidden_until_the_cause_is_named():
    async with begun("dreamer") as game:
        await game.press("o", "enter", "1", "1")
        assert "settings hidden" in game.lines[0] and "first value" not in game.text
        assert "never explored" in game.prose and game.screen.sitting.attempt.misses == 1
        await game.press("2")
        assert "q0 1000" in game.lines[0] and "first value" in game.text
        await game.press("h")
        assert "Hint 3 of 3: For the cure" in game.prose


async def test_a_stage_earns_the_stars_of_its_worst_round():
    async with begun("dragon", earned=(2,)) as game:
        await game.press("4", "enter")
        await game.until(lambda: isinstance(game.screen, VictoryScreen))
    assert Progress.load().stars("dragon") == 0
    async with begun("cliff", earned=(3, 2)) as game:
        await game.press("4", "enter")
        await game.until(lambda: "Act IV is yours!" in game.text)
    assert Progress.load().stars("cliff") == 2
