import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from textual import events

from engine.campaign.progress import Progress
from engine.campaign.stage_table import read_stage
from engine.level.reading import load_level
from tests.tui.game import playing
from tui.cli import main
from tui.screens.campaign.stage_screen import StageScreen
from tui.screens.campaign.victory_screen import VictoryScreen
from tui.screens.menu.screen import MenuScreen
from tui.screens.play.screen import PlayScreen


@asynccontextmanager
async def at_the_knobs(path, **more):
    async with playing(path, stage=read_stage(load_level(path)), reduced_motion=True, **more) as game:
        assert "Pick a door [/x]." in game.text
        await game.press("enter")
        yield game


async def score(game):
    screen = game.screen
    await game.press("enter")
    await game.until(lambda: screen.play.judging is None)
    await game.frame()


def run_of(game):
    return game.screen.sitting.session.trainer.run


async def test_a_knob_restarts_the_watched_run(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("n", "n")
        assert "Episode 2 of 10" in game.text
        await game.press("right", "right", "n")
        assert "Episode 1 of 10" in game.text
        assert "q0 20" in game.lines[0]


async def test_a_knob_is_turned_by_a_click_on_a_value(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.pilot.click(offset=(game.lines[-3].index("0.5"), 21))
        await game.until(lambda: "q0 0.5" in game.lines[0])


async def test_a_spent_budget_gives_way_to_the_next_seed(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("t")
        await game.until(lambda: "This run is over" in game.text)
        assert "Episode 10 of 10" in game.text
        await game.press("space")
        assert "seed 1" in game.lines[0]
        assert "Episode 1 of 10" in game.text


@pytest.mark.parametrize("keys", [("o", "n", "n"), ("g",), ("H",), ("?",), ("w",), ("y",)])
async def test_another_screen_leaves_the_run_as_it_was(own_stage, keys):
    async with at_the_knobs(own_stage) as game:
        await game.press("n", *keys)
        assert not isinstance(game.screen, StageScreen)
        await game.press("escape")
        assert run_of(game).step == 1 and not game.screen.sitting.session.playing


async def test_a_stage_can_open_with_the_quiz(own_stage):
    own_stage.write_text(own_stage.read_text().replace("runs = 50", "runs = 50\npredict = true"))
    async with at_the_knobs(own_stage) as game:
        await game.until(lambda: "question 1 of 3" in game.text)
        await game.press("escape", "b", "enter")
        assert isinstance(game.screen, StageScreen)


async def test_the_lesson_waits_for_success_and_the_solution_for_two_scores(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("s")
        assert game.screen.sitting.attempt.knobs == {"q0": 0}
        game.app.clear_notifications()
        await score(game)
        # It keeps whichever door it tries first, for about 5.5.
        assert "★☆☆ Late return" in game.text and "end at the +1 goal" in game.prose
        assert "Optimism explores." not in game.text
        await game.press("right")
        await score(game)
        await game.press("s")
        assert "q0 20" in game.lines[0]
        await score(game)
        await game.until(lambda: "Three stars! You got a mean return of 10.0" in game.text)
        assert "Optimism explores." in game.text
        await game.press("enter")
        assert isinstance(game.screen, MenuScreen)
        assert "★ 0/78" in game.text
    assert Progress.load().stars(f"file:{own_stage.resolve()}") == 3


async def test_one_star_is_enough_to_carry_on(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("c")
        assert isinstance(game.screen, StageScreen)
        await score(game)
        await game.press("c")
        assert isinstance(game.screen, VictoryScreen) and "One star." in game.text


async def test_a_test_is_shown_as_training_and_a_walk_and_its_stars_are_kept_if_that_is_left(own_stage):
    async with playing(own_stage, stage=read_stage(load_level(own_stage))) as game:
        await game.press("enter", "right", "right", "enter")
        await game.until(lambda: "Watch a typical one learn" in game.text)
        while "Trained." not in game.text:
            await game.wait(0.25)
        await game.press("escape")
        assert isinstance(game.screen, MenuScreen)
    assert Progress.load().stars(f"file:{own_stage.resolve()}") == 3


async def test_an_error_that_cannot_be_measured_is_explained(own_stage):
    """Paid for every move and never discounted, the best policy never ends, and its values are infinite."""
    changes = {
        "step = 0\nwall_moves = false": "step = 1\ngamma = 1",
        'policy = "greedy"': 'agent = "td"\nfollow = "optimal"',
        '"late-return"\nstars = [3, 8, 10]': '"error"\nstars = [3, 2, 1]',
    }
    for old, new in changes.items():
        own_stage.write_text(own_stage.read_text().replace(old, new))
    async with at_the_knobs(own_stage) as game:
        await score(game)
        assert "cannot be scored" in game.prose


async def test_a_failure_to_save_is_shown_and_the_game_goes_on(own_stage, private_data_folder):
    private_data_folder.write_text("a file, where the folder should be")
    async with at_the_knobs(own_stage) as game:
        await game.press("right", "right")
        await score(game)
        await game.until(lambda: "not saved" in game.prose and isinstance(game.screen, VictoryScreen))
        await game.press("r")
        assert "★★★" in game.lines[0]


async def test_a_flood_of_keys_opens_nothing_twice(own_stage):
    async with at_the_knobs(own_stage) as game:
        for key in ("g", "g", "escape", "H", "H", "escape", "w", "escape", "b", "b"):
            game.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await game.frame()
        await game.until(lambda: [type(screen) for screen in game.app.screen_stack[1:]] == [StageScreen])


async def test_the_menu_opens_a_teachers_file_as_a_stage_or_says_what_is_wrong(own_stage):
    async with playing() as game:
        await game.until(lambda: own_stage.name in game.text)
        await game.press("down", "down", "enter")
        await game.until(lambda: isinstance(game.screen, StageScreen))
        await game.press("escape", "f")
        assert isinstance(game.screen, PlayScreen)
        await game.press("escape")
        # The menu is looking through the folder again, and must not meet the file half written.
        await game.until(lambda: not any(worker.node is game.screen for worker in game.app.workers))
        own_stage.write_text(own_stage.read_text().replace("late-return", "late-retrun"))
        await game.press("enter")
        await game.until(lambda: "line 18" in game.prose)
        assert isinstance(game.screen, MenuScreen)


@pytest.fixture
def openings(monkeypatch):
    opened, terminal = [], SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr("tui.cli.launching.sys", SimpleNamespace(stdin=terminal, stdout=terminal))
    monkeypatch.setitem(
        sys.modules, "tui.terminal", SimpleNamespace(launch=lambda opening, tell: opened.append(opening) or 0)
    )
    return opened


@pytest.mark.parametrize(
    ("typed", "as_stage"),
    [("", True), ("--light", True), ("--paused", False), ("--seed 0", False), ("--vs sarsa", False)],
)
def test_the_command_line_opens_a_stage_unless_asked_for_the_board(own_stage, openings, typed, as_stage):
    assert main([str(own_stage), *typed.split()]) == 0
    assert (openings[0].stage is not None) == as_stage


def test_a_wrong_table_is_refused_before_the_app_starts(own_stage, openings, capsys):
    own_stage.write_text(own_stage.read_text().replace("late-return", "late-retrun"))
    assert main([str(own_stage)]) == 2
    assert "line 18" in capsys.readouterr().err
    assert openings == []
