import re
from itertools import islice

import numpy as np
import pytest
from textual import events

from engine.analysis.questions import next_question, questions_of
from engine.errors import InputError
from engine.level.reading import load_level, read_level
from engine.run.run import Run
from engine.settings import parse_agent, settle
from engine.world.building import build_world
from tests.tui.game import Clock, opening_of, playing
from tui.panels.question import quiz_lines
from tui.render.lines import text_of
from tui.render.palette import DARK
from tui.screens.play.screen import PlayScreen
from tui.session.quiz import Quiz
from tui.session.session import Session

CORRIDOR = "+++\ngamma = 0.9\nwall_moves = false\n[learner]\nq0 = 4\nalpha = 0.25\n+++\nS..G\n"


def run_of(text, agent="q-learning"):
    world = build_world((read_level(text) if "\n" in text else load_level(text)).level)
    return Run(world, settle(world, parse_agent(agent)), waits=False)


def question_with(agent, left, right):
    """The first move of the corridor, into a cell with these two values."""
    run = run_of(CORRIDOR, agent)
    run.state.q[1, [3, 1]] = left, right
    return next_question(run)


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        (6.2, "the target itself"),  # -1 + 0.9 × 8
        (4.75, "left out γ"),  # 4 + 0.25 × (-1 + 8 - 4)
        (3.2, "SARSA's target if ←"),  # 4 + 0.25 × (-1 + 0.9 × 2 - 4)
        (5.55, "left out − Q"),
        (0.55, "the change"),
        (2.2, "TD error"),
        (4.8, "left out the reward"),
        (4, "old value"),
        (4.56, "Close"),
    ],
)
def test_the_usual_slips_are_named(answer, named):
    question = question_with("q-learning", 2, 8)
    assert question.is_right(4.55)
    assert not question.is_right(answer)
    assert named in question.slip(answer)
    assert question.slip(77) == ""


def test_a_max_in_place_of_the_mean_is_q_learnings_target():
    question = question_with("expected-sarsa:epsilon=1", 2, 8)
    assert question.is_right(3.875)  # 4 + 0.25 × (-1 + 0.9 × 5 - 4)
    assert question.is_right(3.88)
    assert "Q-learning's target" in question.slip(4.55)


def test_it_skips_updates_from_zero_to_zero():
    question = next_question(run_of("+++\nstep = 0\n+++\nS..G\n"))
    assert (question.update.old, question.update.new) == (0, 5)
    assert question.before.now.step >= 2
    assert not question.before.q.any()


def test_it_says_when_nothing_is_left_to_learn(monkeypatch):
    monkeypatch.setattr("engine.analysis.questions.LONGEST_SEARCH", 200)
    with pytest.raises(InputError, match="no reward yet"):
        next_question(run_of("+++\nstep = 0\n+++\nS.#G\n"))


def worked_from(text, agent):
    """The answer of a reader who has only the screen."""
    old, alpha, rewards, *rest = map(float, re.findall(r"= (-?[\d.]+(?:e-?\d+)?)", text))
    values = {
        arrow: float(q)
        for arrow, q in re.findall(r"([↑→↓←]|exit) (-?[\d.]+(?:e-?\d+)?)", text.partition("Q-values")[2])
    }
    if len(rest) == 1:
        rest.append(values[text.partition("move is")[2].split()[0]] if "sarsa" in agent else max(values.values()))
    return old + alpha * (rewards + (rest[0] * rest[1] if rest else 0) - old)


AGENTS = "q-learning q-learning:planning=3 q-learning:lambda=0.8 sarsa sarsa:n=3 sarsa:lambda=0.8 expected-sarsa"


@pytest.mark.parametrize("agent", [*AGENTS.split(), "double-q", "monte-carlo", "td", "td:n=2", "sarsa:features=rbf:3"])
def test_the_screen_gives_all_that_is_needed_and_the_run_is_the_one_it_would_have_been(agent):
    session = Session(opening_of("four-by-three", [agent]), Clock())
    session.trainer.run.advance(150)
    quiz = Quiz(session)
    for streak in range(1, 7):
        while quiz.is_busy:
            quiz.tick()
        assert np.array_equal(session.trainer.state.q, quiz.question.before.q)
        text = " ".join(text_of(line).strip() for line in quiz_lines(quiz, DARK, 78, 8))
        quiz.submit(f"{worked_from(text, agent):.{quiz.question.digits - 1}g}")
        assert quiz.streak == streak, text
        made, asked = session.trainer.state.updates[0], quiz.question.update
        assert made._replace(alpha=made.alpha * made.trace, trace=1) == asked
        quiz.ask()
    untouched = run_of("four-by-three", agent)
    untouched.advance(session.trainer.run.step)
    assert np.array_equal(untouched.state.q, session.trainer.state.q)


def test_a_double_q_question_at_an_ending_says_why_the_board_shows_another_number():
    quiz = Quiz(Session(opening_of("+++\nstep = 0\n+++\nSG\n", ["double-q"]), Clock()))
    while quiz.is_busy:
        quiz.tick()
    assert quiz.question.update.ended
    assert any("The board shows the mean" in text_of(line) for line in quiz_lines(quiz, DARK, 78, 8))


def test_a_level_saved_meanwhile_gets_a_new_question():
    session = Session(opening_of(CORRIDOR), Clock())
    quiz, file = Quiz(session), read_level(CORRIDOR.replace("q0 = 4", "q0 = 6"))
    session.reload(file, build_world(file.level))
    while quiz.is_busy:
        quiz.tick()
    assert quiz.question.update.old == 6


async def test_a_round_by_keys():
    async with playing(CORRIDOR) as game:
        await game.press("g")
        await game.until(lambda: "The new Q(s,→) is" in game.text)
        assert "3.65" not in game.text
        await game.press("-", "enter")
        assert "Type a number" in game.text
        assert game.session.trainer.run.step == 0
        await game.press("backspace", *"3.65", "enter")  # 4 + 0.25 × (-1 + 0.9 × 4 - 4)
        assert "✓ Right: 3.65" in game.text
        assert "3.65 ← 4 + 0.25 × (-1 + 0.9 × 4 − 4)" in game.prose
        assert "streak 1" in game.text
        assert game.session.trainer.run.step == 1
        await game.press("enter")
        await game.until(lambda: "The new Q" in game.text)
        await game.press("7", "7", "enter")
        assert "not 77" in game.text
        assert "streak 0" in game.text
        await game.press("escape")
        assert isinstance(game.screen, PlayScreen)


async def test_an_answer_is_pasted_and_put_right_with_the_caret():
    async with playing(CORRIDOR) as game:
        await game.press("g")
        await game.until(lambda: "The new Q(s,→) is" in game.text)
        await game.burst(events.Paste("3,5\n"), "left", "6", "x", "enter")
        assert "✓ Right: 3.65" in game.text


ICY = "+++\ngamma = 0.5\nstep = -2\nslip = 0.5\nwall_moves = false\n+++\nS.G\n"


@pytest.mark.parametrize(
    ("answer", "named"), [(6, "left out γ"), (-1.5, "worth of ←"), (4, "old value"), (1, "left out the reward")]
)
def test_a_sweep_by_hand(answer, named):
    run = run_of(ICY, "value-iteration")
    first, second = islice(questions_of(run), 2)
    assert first.change == (0, 4)  # 0.5 × 10 + 0.5 × -2
    assert second.change == (4, 5)  # 0.5 × 10 + 0.5 × (-2 + 0.5 × 4); going left is worth -1.5
    assert second.is_right(5) and not second.is_right(answer)
    assert named in second.slip(answer)


def test_a_sweep_of_policy_iteration_takes_the_mean():
    question = next_question(run_of(ICY, "policy-iteration"))
    assert (question.state, question.change) == (0, (0, -2))
    question = next_question(run_of(ICY, "policy-iteration"), {question.key})
    assert question.shares == {1: 0.5, 3: 0.5} and question.is_right(1)  # the mean of 4 and -2
    assert "mean under its policy" in question.slip(4)


async def test_a_planner_is_quizzed_until_its_sweeps_change_nothing():
    async with playing("+++\ngamma = 1\n+++\nS.G\n", agents=["value-iteration"]) as game:
        await game.press("g")
        await game.until(lambda: "The new V is" in game.text)
        assert "Sweep 1: V(0,1)" in game.text and "→: r 10, V 0" in game.text
        await game.press(*"10", "enter", "enter")
        await game.until(lambda: "Sweep 2: V(0,0)" in game.text)
        await game.press("9", "enter")
        assert "→: -1 + 1×10 = 9" in game.text and "streak 2" in game.text
        await game.press("enter")
        await game.until(lambda: "change no value" in game.prose)


def test_a_run_that_has_diverged_has_no_questions():
    run = run_of("cliff", "q-learning:features=polynomial:2")
    run.advance(10**6, run.budget)
    with pytest.raises(InputError, match="without bound"):
        next_question(run)


@pytest.mark.parametrize("agent", ["q-learning", "value-iteration"])
@pytest.mark.parametrize("level", ["taxi", "heist", "ghost", "teleports"])
async def test_the_quiz_shows_the_layer_that_it_asks_about(level, agent):
    async with playing(level, agents=[agent]) as game:
        await game.press("E", "g")
        for _ in range(3):
            await game.until(lambda: "The new" in game.text)
            quiz, scene = game.screen.quiz, game.screen._board.scene
            assert scene.layer.state_at[scene.marks[0].cell] == quiz.state
            await game.press(*f"{quiz.question.change[1]:.6g}", "enter")
            assert "✓ Right" in game.text
            await game.press("enter")
