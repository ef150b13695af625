from contextlib import asynccontextmanager
from unittest import mock

from engine.homework.journal import Assignment
from engine.homework.script import Script
from tests.engine.homework.submissions import RIGHT, WRONG
from tests.tui.game import playing
from tui.session.script import ScriptOpening


@asynccontextmanager
async def watching(text, path, shows, size=(160, 45)):
    path.write_text(text, encoding="utf-8")
    opening = ScriptOpening(script=Script(Assignment(str(path))), paused=True)
    with mock.patch("tests.tui.game.opening_of", return_value=opening):
        async with playing(size=size) as game:
            await game.until(lambda: shows in game.prose)
            yield game
    opening.script.stop()


async def to_rest(game, *keys):
    await game.press(*keys)
    await game.until(lambda: not game.screen.session.is_busy)


async def test_a_right_script_shows_its_rule_its_equation_and_its_prints(tmp_path):
    async with watching(
        RIGHT["lists beside a table of counts"].text + "print('[/b]\\x1b[2J')", tmp_path / "a.py", "Step 0"
    ) as game:
        assert "a.py: Q-learning α 0.25 γ 0.98 ε 0.2" in game.prose
        await game.press("n")
        assert "-0.25 ← 0 + 0.25 × (-1 + 0.98 × 0 − 0)" in game.prose and "line 25 table[here][move] =" in game.prose
        await to_rest(game, "t")
        await to_rest(game, "b", "E")
        assert "Episode 20" in game.text and "■ done" in game.text
        await game.press("o")
        assert "[/b][2J" in game.text
        await to_rest(game, "escape", "B", "w", "up", "y", "escape", "P", "P", "home")
        assert "Step 0" in game.text


async def test_play_stops_at_the_mistake_and_the_mended_script_runs_again(tmp_path):
    async with watching(WRONG["drawn twice"].text, tmp_path / "a.py", "mistake ahead, at step 94", (80, 24)) as game:
        await to_rest(game, "t")
        assert "Step 94" in game.text and "Likely mistake, line 22: The target uses one next action" in game.prose
        await to_rest(game, "home", "m")
        await game.press("i")
        assert "► 22 q[s, a] =" in game.prose and "Q[34, 1] went from 0" in game.prose
        RIGHT["array in a local"].write(tmp_path / "a.py")
        await game.press("escape", "R")
        await game.until(lambda: "a.py: SARSA" in game.text)
        assert "mistake" not in game.text


async def test_a_script_that_calls_itself_sarsa_is_held_to_that(tmp_path):
    async with watching(WRONG["max in SARSA"].text, tmp_path / "my_sarsa.py", "line 22: max for next action"):
        pass


async def test_a_crash_or_an_endless_loop_is_shown_with_its_line(tmp_path):
    async with watching("print('hello')\n1 / 0", tmp_path / "a.py", "line 2: ZeroDivisionError") as game:
        assert "hello" in game.text
    stuck = RIGHT["array in a global"].text.replace("wins += reward", "while episode == 3: print('again')")
    async with watching(stuck, tmp_path / "a.py", "Step 0") as game:
        await game.press("t")
        await game.until(lambda: "It is at line 20, perhaps in a loop" in game.prose)
        await game.press("space", "b")
