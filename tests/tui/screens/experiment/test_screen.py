import csv
from contextlib import asynccontextmanager

import pytest

from engine.experiment.experiment import Experiment
from engine.training import train
from tests.tui.game import playing
from tests.tui.waiting import lasting_notifications, outcome_of  # noqa: F401
from tui.render.ascii import to_ascii
from tui.screens.experiment import plan
from tui.screens.experiment.screen import ExperimentScreen


@pytest.fixture(autouse=True)
def few_seeds(monkeypatch):
    monkeypatch.setattr(plan, "RUN_COUNTS", (40,))


async def finished(game):
    await game.until(lambda: isinstance(game.screen, ExperimentScreen))
    await outcome_of(game.screen.study.trial)
    await game.until(lambda: not game.screen.study.is_running)
    await game.frame()
    return game.screen.study


@asynccontextmanager
async def experimenting(level="cliff", **more):
    async with playing(level, **more) as game:
        await game.press("x")
        await finished(game)
        yield game


async def begin_a_long_one(game, monkeypatch):
    """It does one block of 50 runs for each agent, and then waits to be cancelled."""
    run = Experiment.run

    def run_two_blocks(experiment):
        experiment.threads = 1
        run(experiment, lambda done: done < 100 or experiment._cancelled.wait())

    monkeypatch.setattr("engine.experiment.experiment.WAVE_SECONDS", 0)
    monkeypatch.setattr(Experiment, "run", run_two_blocks)
    await game.press("s", "down", "down", "down", *"1e3", "enter")
    await game.until(lambda: "100 of 2,000 runs" in game.text)
    return game.screen.study


async def test_one_key_shows_why_the_optimal_learner_scores_worse():
    async with experimenting() as game:
        await game.until(lambda: "gridtui compare cliff --agents q-learning,sarsa --runs 40" in game.text)
        assert "Q-learning learns a better greedy policy than SARSA (-13 against" in game.prose
        for part in ("Return while exploring", "Return of the greedy policy", "best -13", "100% ■■", "? help"):
            assert part in game.text
        assert to_ascii(game.text).count("?") == 1
        await game.press("v")
        assert "Moves per episode" in game.text


async def test_predictions_are_compared_by_their_error():
    async with experimenting("random-walk", agents=["td"]) as game:
        assert "RMS error of V" in game.text
        assert "TD prediction ends with a smaller error than Monte Carlo prediction" in game.prose
        assert "solved" not in game.text


async def test_an_unsolved_seed_opens_as_that_very_run_and_esc_retraces_the_way():
    async with playing("cliff", agents=["q-learning:alpha=0.5"]) as game:
        await game.press("n", "n", "x")
        board, result = game.session, (await finished(game)).findings.results[1]
        await game.press("down", "enter", *"40", "enter")
        assert "seeds 0 to 39" in game.prose
        await game.press("escape", "enter", "enter", "t")
        await game.until(lambda: not game.session.is_busy)
        state = game.session.trainer.state
        assert (state.settings.agent, state.settings.alpha) == ("sarsa", 0.5)
        assert state.settings.seed == result.unsolved_seeds[0]
        assert (state.q == train(state.world, state.settings).run.state.q).all()
        await game.press("escape")
        assert "Results" in game.text and game.session is board
        await game.press("escape")
        assert game.screen.session is board and "Step 2" in game.text


async def test_the_form_removes_adds_and_tunes_agents_and_sweeps():
    async with experimenting(agents=["q-learning:episodes=30"]) as game:
        await game.press("s", "delete", "down", "down", "right", "space", *"0.9", "enter")
        await game.press("up", "up", "up", *"slip=0,2", "enter")
        await game.until(lambda: "slip must be" in game.prose)
        await game.press("backspace", *".1", "enter")
        configurations = (await finished(game)).configurations
        assert [(one.settings.agent, one.settings.alpha, one.world.level.slip) for one in configurations] == [
            ("sarsa", 0.25, 0),
            ("sarsa", 0.25, 0.1),
            ("q-learning", 0.9, 0),
            ("q-learning", 0.9, 0.1),
        ]
        assert "Late return by slip" in game.text
        await game.press("down", "enter", "enter")
        assert game.session.world.level.slip == 0.1


async def test_stopping_keeps_what_is_done_and_exports_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with experimenting() as game:
        study = await begin_a_long_one(game, monkeypatch)
        await game.press("space")
        await finished(game)
        assert "stopped at 5%" in game.text and game.prose.count(" 50 ") >= 2
        await game.press("X")
        await game.until(lambda: "Wrote" in game.text)
    assert sorted(path.suffix for path in tmp_path.glob("cliff-walking-experiment.*")) == [".csv", ".svg"]
    rows = list(csv.DictReader((tmp_path / "cliff-walking-experiment.csv").read_text().splitlines()))
    assert float(rows[-1]["mean_return"]) == study.findings.results[1].mean_return[-1]


@pytest.mark.parametrize("key", ["escape", "q"])
async def test_leaving_cancels_the_work(key, monkeypatch):
    async with experimenting() as game:
        study = await begin_a_long_one(game, monkeypatch)
        await game.pilot.press(key)
    assert study.experiment._cancelled.is_set()
    assert await outcome_of(study.trial) is None
    assert study.experiment.done == 100


async def test_running_again_repeats_the_numbers_and_new_seeds_do_not():
    async with experimenting(agents=["q-learning:episodes=30"]) as game:
        scores = []
        for key in "rrn":
            before = game.screen.study
            await game.press(key)
            await game.until(lambda before=before: game.screen.study is not before)
            scores.append((await finished(game)).findings.rows)
        assert scores[0] == scores[1] != scores[2]
        assert "seeds 40 to 79" in game.text


async def test_a_long_table_scrolls_with_its_cursor_and_keeps_it_when_run_again():
    async with experimenting(agents=["q-learning:episodes=10"]) as game:
        before = game.screen.study
        await game.burst("s", "up", "right", "enter")
        await game.until(lambda: getattr(game.screen, "study", before) is not before)
        before = await finished(game)
        await game.burst(*["down"] * 20, "r")
        await game.until(lambda: game.screen.study is not before)
        assert (await finished(game)).row == 11
        await game.until(lambda: "2 SARSA α 1 " in game.text)


async def test_a_click_chooses_an_agent_and_no_size_breaks_the_screen():
    async with experimenting() as game:
        await game.pilot.click("ResultsTable", offset=(8, 2))
        assert game.screen.study.chosen.settings.agent == "sarsa"
        for size in ((1, 1), (9, 4), (30, 10), (200, 2), (2, 50), (59, 17), (160, 45)):
            await game.resize(*size)
            await game.press("v")
        assert "exact best" in game.text
