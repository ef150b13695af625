import sys
import threading
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from textual import events
from tui.screens.campaign.result_screen import ResultScreen

from engine.campaign.progress import Progress
from engine.campaign.stage_table import read_stage
from engine.experiment.experiment import Experiment
from engine.level.reading import load_level
from tests.tui.game import playing
from tests.tui.waiting import outcome_of
from tui.cli import main
from tui.screens.campaign.stage_screen import StageScreen
from tui.screens.menu.screen import MenuScreen
from tui.screens.play.screen import PlayScreen


@asynccontextmanager
async def at_the_knobs(path, **more):
    async with playing(path, stage=read_stage(load_level(path)), **more) as game:
        assert "Pick a door [/x]." in game.text
        await game.press("enter")
        yield game


async def score(game):
    await game.press("enter")
    await outcome_of(game.screen.trial)
    await game.frame()


async def test_a_knob_restarts_the_watched_run(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("n", "n")
        assert "Step 2" in game.text
        await game.press("right", "right", "n")
        assert "Step 1" in game.text
        assert "q0 20" in game.lines[0]


async def test_a_knob_is_turned_by_a_click_on_its_mark(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.pilot.click("#marks", offset=(1, 0))
        await game.until(lambda: "q0 0.5" in game.lines[0])


async def test_a_spent_budget_gives_way_to_the_next_seed(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("t")
        await game.until(lambda: "space: another seed" in game.text)
        assert "Episode 10 of 10" in game.text
        await game.press("space")
        assert "seed 1" in game.lines[0]
        assert "Episode 1 of 10" in game.text


async def test_a_quiz_that_overspends_the_budget_leaves_the_next_seed(own_stage):
    own_stage.write_text(own_stage.read_text().replace("alpha = 1", "alpha = 0.1"))
    async with at_the_knobs(own_stage) as game:
        await game.press("t")
        await game.until(lambda: "space: another seed" in game.text)
        await game.press("g")
        await game.until(lambda: "The new Q" in game.text)
        await game.press("space", "escape")
        assert "Episode 1 of 10" in game.text
        assert "seed 1" in game.lines[0]


async def test_a_paused_run_stays_paused_after_help_and_plays_on_after_a_quiz(own_stage):
    async with at_the_knobs(own_stage, size=(160, 45)) as game:
        await game.press("space", "?", "escape")
        assert not game.screen.attempts.session.playing
        assert "space play" in game.lines[-1]
        await game.press("g", "escape")
        assert game.screen.attempts.session.playing
        assert "space pause" in game.lines[-1]


async def test_the_line_under_an_icy_board_is_never_cut(own_stage):
    own_stage.write_text(own_stage.read_text().replace("step = 0", "step = 0\nslip = 0.2"))
    async with at_the_knobs(own_stage) as game:
        await game.press("t")
        await game.until(lambda: "space: another seed" in game.text and "greedy success: 100%" in game.text)
        assert "…" not in game.text


async def test_the_play_screen_gets_a_copy_of_the_run(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("n", "o", "n", "n")
        assert isinstance(game.screen, PlayScreen)
        assert "Step 3" in game.text
        await game.press("escape")
        assert "Step 1" in game.text


async def test_tries_are_listed_and_the_solution_comes_after_two(own_stage):
    async with at_the_knobs(own_stage) as game:
        await game.press("s")
        assert game.screen.attempts.knobs == {"q0": 0}
        game.app.clear_notifications()
        await score(game)
        assert "Optimism explores." in game.text
        assert "One star" in game.text  # it keeps whichever door it tries first, for about 5.5
        await game.press("enter", "right")
        await score(game)
        await game.press("s")
        assert "Solution: q0 20" in game.text and game.screen.query_one("ChoiceField").value == "20"
        await score(game)
        assert "mean return of 10.0" in game.text
        assert game.text.count("★☆☆") == 2
        await game.press("enter")
        assert isinstance(game.screen, MenuScreen)
        assert "★ 0/30" in game.text
    assert Progress.load().stars(f"file:{own_stage.resolve()}") == 3


async def test_going_on_before_the_score_is_in_does_not_lose_its_stars(own_stage, monkeypatch):
    allowed, run = threading.Event(), Experiment.run
    monkeypatch.setattr(Experiment, "run", lambda experiment: allowed.wait() and run(experiment))
    async with at_the_knobs(own_stage) as game:
        await game.press("right", "right", "enter", "n")
        allowed.set()
        assert isinstance(game.screen, ResultScreen)
        await outcome_of(game.screen.trial)
        await game.frame()
        await game.press("n")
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
        await game.press("enter")
        assert isinstance(game.screen, StageScreen)


async def test_a_failure_to_save_is_shown_and_the_game_goes_on(own_stage, private_data_folder):
    private_data_folder.write_text("a file, where the folder should be")
    async with at_the_knobs(own_stage) as game:
        await game.press("right", "right")
        await score(game)
        await game.until(lambda: "not saved" in game.prose)
        await game.press("r")
        assert "★★★" in game.lines[0]


async def test_a_flood_of_keys_opens_nothing_twice(own_stage):
    async with at_the_knobs(own_stage) as game:
        for key in ("g", "g", "escape", "h", "h", "escape", "enter", "escape", "b", "b"):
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
