import re
from dataclasses import replace

import numpy as np
import pytest

from engine.algorithms.registry import SARSA, STUDENT
from engine.run.saved import load_run
from engine.run.student import StudentRule, load_rule
from engine.training import train
from tests.tui.game import playing
from tui.render.lines import text_of

CORRIDOR = "+++\ngamma = 0.9\n+++\nS.G\n"


async def test_a_small_terminal_keeps_the_board_the_equation_the_curve_and_help():
    async with playing("cliff") as game:
        await game.press("E", "n")
        assert game.screen.view.boards[0].camera.view.columns == 12
        for part in ("TD error", "max Q(s′)", "return", "? help", "Episode 11", "Cliff walking"):
            assert part in game.text
        assert any(block in game.text for block in "▁▂▃▅▆▇")


async def test_the_trained_cliff_has_few_numbers_and_every_q_value_is_one_key_away():
    async with playing("cliff", reduced_motion=True) as game:
        await game.press("t")
        await game.until(lambda: "Solved" in game.text)
        assert 36 < len(re.findall(r"[\d.,]*\d", game.text)) <= 70
        await game.press("v")
        assert len(re.findall(r"[↑→↓←▲►▼◄] ?-\d", "".join(game.lines[1:17]))) == 4 * 37


async def test_q_values_that_do_not_fit_zoom_in_for_as_long_as_they_are_shown():
    async with playing("four-rooms") as game:
        camera = game.screen.view.boards[0].camera
        await game.press("e", "v")
        assert camera.view.zoom == (6, 4, 1, 1) and "Q-value" in game.text
        await game.press("V")
        assert camera.view.rows == 13


@pytest.mark.parametrize(
    ("level", "size", "is_stacked", "tile"),
    [
        ("cliff", (80, 24), True, (5, 2)),
        ("four-by-three", (80, 24), False, (8, 5)),
        ("four-rooms", (120, 36), False, (4, 2)),
    ],
)
async def test_two_boards_stand_whichever_way_draws_them_larger(level, size, is_stacked, tile):
    async with playing(level, size, agents=["q-learning", "sarsa"]) as game:
        first, second = game.screen.view.boards
        assert (first.region.x == second.region.x) == is_stacked and second.camera.view.zoom[:2] == tile
        assert "Q-learning" in text_of(first.lines[0]) and "SARSA" in text_of(second.lines[0])


async def test_a_presentation_has_the_board_and_the_equation_alone():
    async with playing("first-steps", (160, 45)) as game:
        board = game.screen.view.boards[0]
        await game.press("n", "P")
        assert board.size == (160, 39) and board.palette.background == 0 and "Episode" not in game.text
        assert "max Q(s′)" in game.lines[-4] and "█" in game.lines[-1]
        await game.press("escape")
        assert "Episode" in game.text


async def test_a_planner_opens_on_values_counts_sweeps_and_plots_its_error_from_zero():
    async with playing("four-by-three", (160, 45), agents=["value-iteration"]) as game:
        await game.press(*"nnn")
        assert not game.screen.view.boards[0].scene.shows_q
        assert "Sweep 3" in game.lines[-1] and "Episode" not in game.text and " 0┤" in game.text


async def test_a_designer_s_tile_is_named_in_the_story_and_the_legend():
    async with playing('+++\n[tiles]\nm = { reward = -5, name = "[b]mud" }\n+++\nSmG\n', (120, 36)) as game:
        await game.press("d", "right", "d")
        await game.wait(60)
        assert "reached the [b]mud at 0,1" in game.text and "m  [b]mud -5" in game.text


@pytest.mark.parametrize("agent", ["q-learning", "sarsa"])
async def test_one_seed_gives_one_table_stepped_played_in_turbo_and_headless(agent):
    async with playing("cliff", agents=[f"{agent}:episodes=30"]) as game:
        await game.press("n", "n", "e", "-", "space")
        await game.wait(0.5, frames=10)
        await game.press("t")
        await game.until(lambda: not game.session.is_busy)
        state = game.session.trainer.state
        headless = train(state.world, state.settings)
        assert np.array_equal(state.q, headless.run.state.q)
        assert f"Step {headless.steps:,}" in game.text


async def test_the_equation_shows_the_numbers_of_the_update():
    async with playing(CORRIDOR, size=(120, 36)) as game:
        await game.press("d", "right", "right", "right")
        # Q(0,1 →) became 0.5 × 10 = 5 on reaching the goal, so the next episode's first move has target -1 + 0.9 × 5.
        assert "At 0,0 the agent was steered → and reached 0,1. Reward -1." in game.text
        assert "1.5 ← -0.5 + 0.5 × (-1 + 0.9 × 5 − -0.5)" in game.prose
        assert "target 3.5" in game.prose and "TD error +4" in game.prose


async def test_a_slip_shows_the_intended_move_and_the_real_one():
    async with playing("+++\nslip = 1\n+++\n...\n.S.\n..G\n") as game:
        await game.press("d", "up")
        moved = game.session.trainer.state.moved
        real, landing = ("←", "1,0") if moved.outcome == 1 else ("→", "1,2")
        assert f"steered ↑, slipped {real} and reached {landing}" in game.text


async def test_the_run_pauses_on_a_result_and_can_go_on():
    async with playing("first-steps", agents=["q-learning:episodes=40"]) as game:
        await game.press("t")
        await game.until(lambda: not game.session.is_busy)
        assert "Episode 40 of 40" in game.text and "Solved" in game.text
        await game.press("e")
        assert "Episode 41 of 80" in game.text


async def test_playing_is_paced_by_the_clock():
    async with playing("cliff") as game:
        await game.press("-", "+", "+", "+", "space")
        assert "8/s" in game.text
        await game.wait(2, frames=16)
        assert game.session.trainer.run.step == 16


async def test_back_and_forward_again_shows_the_same_screen():
    async with playing("cliff", agents=["sarsa"], reduced_motion=True) as game:
        await game.press("e", "n", "n")
        before = game.lines
        await game.press("b", "B", "home")
        assert "Step 0" in game.text
        await game.press("end")
        assert game.lines == before


async def test_dragging_the_timeline_seeks():
    async with playing("cliff", size=(164, 45)) as game:
        await game.press("e")
        furthest = game.session.trainer.run.furthest
        await game.pilot.mouse_down("Timeline", offset=(game.screen.query_one("Timeline").size.width // 2, 0))
        await game.settle()
        assert game.session.trainer.run.step == round(furthest / 2)


async def test_a_change_in_the_past_starts_a_new_future_and_leaves_a_ghost():
    async with playing("cliff", size=(120, 40)) as game:
        await game.press("E", "B", "B", "s", "down", *"0.75", "enter", "e")
        run = game.session.trainer.run
        assert "α 0.75" in game.text and "before" in game.text
        assert run.furthest == run.step and len(run.ghost.episodes) == 10 and run.state.now.episode == 9


async def test_a_bad_setting_is_explained_and_changes_nothing():
    async with playing("cliff") as game:
        await game.press("s", "down", "7", "enter")
        assert "alpha must be a number above 0 and up to 1" in game.prose
        await game.press("escape")
        assert "α 0.25" in game.text


async def test_changing_the_agent_keeps_what_was_learnt():
    async with playing("cliff") as game:
        await game.press("e")
        learnt = game.session.trainer.state.q.copy()
        await game.press("s", "right", "enter")
        assert "SARSA" in game.lines[0]
        assert np.array_equal(game.session.trainer.state.q, learnt)


async def test_a_restart_can_be_undone():
    async with playing("cliff") as game:
        await game.press("e")
        step = game.session.trainer.run.step
        await game.press("R")
        assert "Step 0 " in game.text
        await game.press("U")
        assert f"Step {step:,} " in game.text


async def test_leaving_for_the_menu_loses_nothing():
    async with playing("cliff") as game:
        await game.press("n", "n", "escape")
        assert "Continue Cliff walking" in game.text
        await game.press("enter")
        assert "Step 2 " in game.text


async def test_run_until_stops_on_the_move():
    async with playing("cliff") as game:
        await game.press("u", "1")
        assert "reached the goal" in game.text and "Episode 1 " in game.text
        await game.press("u", "7")
        assert "the policy is optimal" in game.text
        await game.wait(20)
        assert "goal in 13" in game.text
        await game.press("b")
        assert "goal in 13" not in game.text


async def test_why_lists_the_updates_and_jumps_to_one():
    async with playing(CORRIDOR) as game:
        await game.press("d", "right", "right", "right", "left", "d", "left", "y")
        await game.until(lambda: "latest first" in game.text)
        assert "All 2 updates" in game.text
        await game.press("down", "enter")
        assert "Step 1 " in game.text


async def test_two_learners_share_the_controls_and_each_is_its_own_run():
    async with playing("cliff", size=(160, 45), agents=["q-learning", "sarsa:alpha=0.1"]) as game:
        await game.press("E", "n", "b")
        for trainer in game.session.trainers:
            alone = train(trainer.state.world, replace(trainer.state.settings, episodes=10))
            assert np.array_equal(trainer.state.q, alone.run.state.q)
        assert game.text.count("greedy path:") == 2 and "━ SARSA" in game.text
        await game.press("n", "tab")
        assert "Q-learning would use the best next action" in game.text


async def test_a_second_learner_comes_and_goes_by_key():
    async with playing("cliff") as game:
        await game.press("2", "enter")
        assert [trainer.state.settings.agent for trainer in game.session.trainers] == ["q-learning", "sarsa"]
        await game.press("2")
        assert len(game.session.trainers) == 1


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "expected-sarsa", "double-q", "monte-carlo"])
async def test_a_second_learner_and_an_experiment_choose_the_same_rival(agent, monkeypatch):
    monkeypatch.setattr("tui.screens.experiment.plan.WORK", 0)  # so the fewest seeds
    async with playing("first-steps", agents=[agent]) as game:
        rival = game.session.trainer.state.settings.rule.rival
        await game.press("x")
        compared = [one.settings.agent for one in game.screen.study.configurations]
        await game.press("escape", "2", "enter")
        assert [trainer.state.settings.agent for trainer in game.session.trainers] == compared == [agent, rival]


async def test_why_turns_to_another_action_and_reaches_its_earliest_update():
    async with playing("cliff") as game:
        await game.press("E", "E", "E", "E", "e", "y")
        await game.until(lambda: "All 41 updates" in game.text and game.screen.query_one("DataTable").row_count == 41)
        await game.press("left")
        await game.until(lambda: "latest first" in game.text and "All 41" not in game.text)
        await game.press("right")
        await game.until(lambda: game.screen.query_one("DataTable").row_count == 41)
        await game.burst(*["pagedown"] * 6, "enter")
        await game.until(lambda: "Episode 1 " in game.text)


async def test_help_scrolls_to_its_end():
    async with playing("cliff") as game:
        await game.press("?")
        assert "stays as a ghost" not in game.prose
        await game.press("space", "pagedown", "pagedown")
        await game.until(lambda: "Time: click or drag" in game.text)


async def test_the_inspector_follows_the_mouse():
    async with playing("cliff", size=(160, 45)) as game:
        board = game.screen.view.boards[0]
        x, y = board.camera.view.place_of(2, 11)
        await game.pilot.hover(board, offset=(x + 3, y + 2))
        await game.frame()
        assert "Cell 2,11" in game.text and "-1.00" in game.text


async def test_the_error_overlay_is_learnt_minus_exact_and_marks_wrong_arrows():
    async with playing(CORRIDOR, size=(120, 36)) as game:
        await game.press("d", "right", "d", *"vvv")
        # Exactly, right from the start is worth -1 + 0.9 × 10 = 8 and a bump -1 + 0.9 × 8 = 6.2. Learnt: -0.5 and 0.
        assert "-8.50" in game.text and "-6.20" in game.text
        assert game.screen.view.boards[0].scene.wrong_at(np.arange(2)).tolist() == [True, False]


async def test_going_back_an_episode_lands_on_the_move_that_ended_the_one_before():
    async with playing("cliff") as game:
        await game.press("E", "n")
        ends = game.session.trainer.state.curve.lengths.cumsum()
        for end in ends[:-4:-1]:
            await game.press("B")
            assert game.session.trainer.run.step == end


async def test_truth_names_its_reference_or_says_that_there_is_none():
    async with playing("cliff", agents=["sarsa"], size=(160, 45)) as game:
        await game.press("v", "v", "v")
        assert "the best policy that explores with ε 0.1" in game.text and "-17.95" in game.text
    async with playing("cliff", agents=["sarsa:policy=softmax"]) as game:
        await game.press("w")
        assert "no exact reference" in game.prose


@pytest.mark.parametrize(
    ("agent", "shown"),
    [
        ("sarsa", "Q(s′,"),
        ("expected-sarsa", "Σπ Q(s′)"),
        ("double-q", "Q₂"),
        ("sarsa:n=3", "γ³"),
        ("sarsa:lambda=0.9", "(glowing)"),
        ("q-learning:planning=5", "5 updates from memory"),
        ("monte-carlo", "No update until the episode ends"),
        ("td", "V(s′)"),
        ("value-iteration", "max over a"),
        ("policy-iteration", "Σ π(a)"),
    ],
)
async def test_each_agent_has_its_own_equation(agent, shown):
    async with playing("dyna-maze", agents=[agent]) as game:
        await game.press(*"nnnn")
        assert shown in game.text


async def test_a_sweep_shows_its_working():
    async with playing("four-by-three", agents=["value-iteration"]) as game:
        await game.press("n", "n", "up", "up", "right", "right")
        # Russell and Norvig's second sweep: -0.04 + 0.8 × 1 + 0.2 × -0.04.
        assert "0.752 ← 0.8×(-0.04 + 1×1) + 0.2×(-0.04 + 1×-0.04)" in game.prose


async def test_a_students_mistake_is_shown_and_the_app_lives(tmp_path):
    rule = tmp_path / "rule.py"
    rule.write_text("def update(q, step):\n    return 1 / 0\n")
    async with playing("cliff", agents=[""], options={"agent": STUDENT.agent}, student=load_rule(rule)) as game:
        await game.press("n")
        assert "line 2" in game.prose and "ZeroDivisionError" in game.prose
        assert "Step 0 " in game.text


async def test_a_students_endless_loop_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.run.rule_process.PATIENCE_SECONDS", 0.3)
    rule = tmp_path / "rule.py"
    rule.write_text("def update(q, step):\n    while True:\n        abs(1)\n")
    async with playing("cliff", agents=[""], options={"agent": STUDENT.agent}, student=load_rule(rule)) as game:
        await game.press("n")
        assert "a loop that never ends" in game.session.notice.text


async def test_a_students_rule_stops_where_it_differs():
    rule = StudentRule.of(lambda q, s: q[s.state, s.action] + s.alpha * (s.reward - q[s.state, s.action]), SARSA)
    async with playing("cliff", agents=[""], options={"agent": STUDENT.agent}, student=rule) as game:
        await game.press("t")
        await game.until(lambda: not game.session.is_busy)
        state = game.session.trainer.state
        assert state.now.step == train(state.world, state.settings, student=rule).steps < 500
        assert "SARSA differs" in game.prose and "Q(s′," in game.text


async def test_a_run_is_saved_and_exported_by_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with playing("cliff") as game:
        await game.press("e", "S", "enter")
        await game.until(lambda: "Saved at step" in game.text)
        assert np.array_equal(load_run(tmp_path / "cliff-walking.gridrun").state.q, game.session.trainer.state.q)
        for name in ("cliff-walking-table.csv", "cliff-walking-2-table.csv"):
            await game.press("X")
            await game.until(lambda: name in game.text)  # noqa: B023
            assert (tmp_path / name).exists()


async def test_saving_never_replaces_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("mine")
    async with playing("cliff") as game:
        await game.press("S", "a", "enter")
        await game.until(lambda: "not a saved run" in game.prose)
    assert (tmp_path / "a").read_text() == "mine"


async def test_users_text_stays_text():
    level = '+++\nname = "[/x]\\u001b[31m迷路"\nabout = "Q[s][a] [bold]"\n+++\nS.G\n'
    async with playing(level) as game:
        assert "[/x][31m迷路" in game.text and "Q[s][a] [bold]" in game.text
        await game.press("escape")
        assert "Continue [/x][31m迷路" in game.text


async def test_help_and_the_palette_list_the_same_commands():
    async with playing("cliff", size=(120, 45)) as game:
        titles = [command.title for command in game.app.get_system_commands(game.screen)]
        await game.press("?")
        assert len(titles) > 30 and all(title in game.text for title in titles)


async def test_a_paused_screen_stops_its_clock():
    async with playing("cliff") as game:
        await game.press("n")
        assert game.screen.advance()
        await game.wait(1)
        assert not game.screen.advance() and not game.screen.has_more_to_draw()


async def test_the_theme_is_remembered():
    async with playing("cliff") as game:
        await game.press("T")
    async with playing("cliff") as game:
        assert not game.app.current_theme.dark


async def test_a_dropped_future_can_be_brought_back():
    async with playing("cliff") as game:
        await game.press("E")
        furthest = game.session.trainer.run.furthest
        await game.press("home", "d", "up", "U", "d", "end")
        assert game.session.trainer.run.step == furthest


async def test_two_learners_of_one_rule_are_named_by_what_differs():
    async with playing("first-steps", agents=["sarsa:alpha=0.9", "sarsa:alpha=0.1"]) as game:
        assert "SARSA α 0.9" in game.text and "SARSA α 0.1" in game.text
