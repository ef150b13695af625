import shutil
from pathlib import Path

import pytest

from engine.campaign.challenges import Build, Diagnose, DrawRoute, Teach, Tune
from engine.campaign.progress import Progress
from engine.run.learner import Learner
from engine.wording import plain
from tests.tui.game import playing
from tui.render.ascii import to_ascii
from tui.screens.campaign.map_screen import CampaignScreen
from tui.screens.campaign.stages import acts, campaign, next_unfinished
from tui.screens.campaign.victory_screen import VictoryScreen
from tui.screens.play.screen import PlayScreen

RELEASED = Path(__file__).parents[3] / "engine" / "campaign" / "fixtures" / "progress-1.json"
KEYS = {"stay": "."}


def assert_shown(game, *sentences):
    """Whatever stands beside the text, such as a boss, is left out."""
    prose = " ".join(game.prose.replace("▀", " ").split())
    for sentence in sentences:
        assert sentence in prose
    assert "…" not in game.text.replace("r₁…", "")
    assert to_ascii(game.text).count("?") == game.text.count("?")


def steps(start, end, less, more):
    return [more if end > start else less] * abs(end - start)


def keys_to_solution(one, world):
    solution, keys = one.solution, []
    if one.challenge(Diagnose):
        keys.append(str(solution.cause + 1))
    if one.challenge(Build):
        here = world.cell_of(world.starts[0])
        for cell in solution.pieces:
            keys += [*steps(here[0], cell[0], "up", "down"), *steps(here[1], cell[1], "left", "right"), "space"]
            here = cell
        keys += ["tab"] if one.challenge(Tune) else []
    if tune := one.challenge(Tune):
        for name, values in tune.knobs.items():
            keys += [
                *steps(values.index(tune.start[name]), values.index(solution.knobs[name]), "left", "right"),
                "down",
            ]
    names = (world.actions[action].name for action in (*solution.moves, *solution.route))
    return [*keys, *(KEYS.get(name, name) for name in names)]


async def win(game, one):
    if one.measure.needs_runs:
        Learner(one.setup(one.solution).run(is_ahead=False).state).compile()
    await game.press("enter")
    await game.until(lambda: not game.screen.sitting.session.has_jobs)
    await game.frame()
    assert_shown(game, one.task, one.watch)
    if "q-values" in one.show:
        assert game.screen.view.board.scene.shows_q or one.challenge(DrawRoute)
    await game.press(*keys_to_solution(one, game.screen.sitting.setup.world))
    for answer in one.solution.answers:
        await game.until(lambda: "The new" in game.lines[-2] + game.lines[-3] + game.lines[-4])
        await game.press(*plain(answer), "enter")
        await game.press(*["enter"] * (answer is not one.solution.answers[-1]))
    if one.kinds != ["walk"]:
        await game.press("enter")
    await game.until(lambda: isinstance(game.screen, VictoryScreen))
    await game.frame()


@pytest.mark.parametrize("act", acts(), ids=lambda act: act.name)
async def test_each_act_is_won_by_keys_alone_on_a_small_screen(act):
    async with playing(reduced_motion=True) as game:
        await game.press("c", *["down"] * act.place, "enter")
        for loaded in act.stages:
            for one in loaded.stage.rounds:
                assert_shown(game, loaded.title, one.briefing, "Press enter to")
                assert one.lesson not in game.prose
                await win(game, one)
                assert_shown(game, *game.screen.victory.lessons)
                assert (loaded.stage.lesson in game.prose) == (one is loaded.stage.rounds[-1])
                await game.press("enter")
        await game.frame()
        assert_shown(game, "The lessons" if act is acts()[-1] else acts()[act.place + 1].stages[0].title)
    assert [Progress.load().stars(loaded.key) for loaded in act.stages] == [3] * len(act.stages)


def test_the_first_act_is_played_by_hand_before_any_knob():
    first = [one for loaded in acts()[0].stages for one in loaded.stage.rounds]
    assert first[0].challenge(Teach) and first[0].fog and not any(one.challenge(Tune) for one in first)


@pytest.mark.parametrize(("earned", "chosen"), [([0, 0, 0], 0), ([1, 0, 0], 1), ([3, 2, 1], 1), ([3, 3, 3], 0)])
def test_the_next_unfinished_stage(earned, chosen):
    assert next_unfinished(earned) == chosen


async def test_released_stars_show_in_the_menu_on_the_map_and_among_the_lessons():
    Progress.load().path.parent.mkdir(parents=True)
    shutil.copy(RELEASED, Progress.load().path)
    async with playing(size=(120, 50)) as game:
        assert "★ 4/78" in game.text
        await game.press("c", "down")
        assert_shown(game, "★ 4 of 78", "7 ★★★")
        await game.press("down", "down")
        assert_shown(game, "17 ★☆☆")
        await game.press("l")
        assert campaign()[6].stage.lesson in game.prose and campaign()[0].stage.lesson not in game.prose


async def test_the_map_starts_on_the_next_stage_and_locks_nothing():
    Progress.load().record(campaign()[0].key, 2)
    async with playing() as game:
        await game.press("c")
        assert_shown(game, "★ 2 of 78", campaign()[1].title, "1 ★★☆")
        await game.press("down", "down", "left")
        assert_shown(game, campaign()[8].title, "Boss.")
        await game.pilot.click("#acts", offset=(2, 0))
        for _ in range(2):
            await game.pilot.click("#map", offset=(55, 5))
        await game.frame()
        assert_shown(game, campaign()[3].stage.briefing)


@pytest.mark.parametrize("ascii_only", [False, True])
async def test_every_screen_is_a_key_from_free_play_and_survives_any_size(ascii_only):
    async with playing(reduced_motion=True, ascii=ascii_only) as game:
        walk = ["right", "up", "right", "right", "down", "down", "right", "right"]
        for keys in (["c"], ["l"], ["escape", "enter"], ["enter"], walk):
            await game.press(*keys)
            await game.until(lambda keys=keys: keys is not walk or isinstance(game.screen, VictoryScreen))
            screen = game.screen
            for size in ((1, 1), (14, 7), (200, 60)):
                await game.resize(*size)
            await game.press("f")
            assert isinstance(game.screen, PlayScreen)
            await game.press("escape")
            assert game.screen is screen
        await game.press("escape", "escape")
        assert isinstance(game.screen, CampaignScreen)
