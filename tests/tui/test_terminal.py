"""The app in a real pseudo-terminal."""

import random
import re
import signal
import sys

import pytest

pytest.importorskip("termios")

from engine.run.saved import load_run
from tests.terminal import Terminal
from tests.tui.monkey import TYPED

ENDLESS = "--episodes", 1_000_000_000
WITHOUT_NUMBA = "import sys; sys.modules['numba'] = None; import tui.__main__"
BROKEN = "from tui.panels import bars; bars.episode_of = None; import tui.__main__"
STOPPED_AS_IT_OPENS = """
from tui.app import GridApp

push = GridApp.push_screen

def push_and_stop(app, *arguments, **options):
    opening = push(app, *arguments, **options)
    if app.session and type(arguments[0]).__name__ != "PlayScreen":
        app.exit(return_code=143)
    return opening

GridApp.push_screen = push_and_stop
import tui.__main__
"""


def python(program, *arguments, **options):
    return Terminal(*arguments, command=[sys.executable, "-c", program], **options)


@pytest.mark.parametrize(("ending", "status"), [("q", 0), ("\x03", 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129)])
def test_the_terminal_is_restored_and_the_run_is_kept(ending, status, tmp_path):
    with Terminal("cliff", *ENDLESS, "--save", "run", cwd=tmp_path) as app:
        app.wait_for("Episode 1 ")
        app.send("t")
        app.wait_for("▶▶ turbo")
        app.send(ending) if isinstance(ending, str) else app.process.send_signal(ending)
        assert app.finish() == status
        assert app.is_restored and b"Traceback" not in app.output
    assert load_run(tmp_path / "run").step > 0


def test_the_terminal_is_restored_after_an_internal_error():
    with python(BROKEN, "cliff") as app:
        assert app.finish() == 1
        assert app.is_restored and b"TypeError" in app.output


@pytest.mark.parametrize("key", ["m", "x", "h", "g", "s", "?", "escape"])
def test_being_stopped_while_a_screen_opens_is_an_ordinary_ending(key):
    with python(STOPPED_AS_IT_OPENS, "cliff", "--paused") as app:
        app.wait_for("Step 0")
        app.send(key)
        assert app.finish() == 143, app.output[-2000:].decode(errors="replace")
        assert app.is_restored and b"Traceback" not in app.output


def test_ctrl_c_stops_a_headless_command():
    with Terminal("compare", "cliff", "--runs", 10_000_000) as app:
        app.wait_for("runs")
        app.send("\x03")
        assert app.finish() == 130 and b"Traceback" not in app.output


def test_a_command_says_that_it_is_compiling(tmp_path):
    pytest.importorskip("numba")
    with Terminal("compare", "cliff", env={"XDG_CACHE_HOME": tmp_path}) as app:
        app.wait_for("gridtui: compiling this rule")


def test_turbo_moves_to_the_compiled_kernel_and_ends_as_train_does():
    import engine

    steps = engine.train("cliff", episodes=1_000_000).steps
    with Terminal("cliff", "--paused", "--episodes", 1_000_000, size=(120, 24)) as app:
        app.wait_for("Step 0")
        app.send("t")
        # Interpreted, these seventeen million moves would take several times the terminal's patience.
        app.wait_for(f"Step {steps:,}")
        app.wait_for("Solved")


def test_it_runs_without_numba():
    with python(WITHOUT_NUMBA, "first-steps", "--paused") as app:
        app.wait_for("Step 0")
        app.send("t")
        app.wait_for("Solved")


def test_it_runs_where_nothing_can_be_written(tmp_path):
    (home := tmp_path / "not-a-folder").write_text("")
    with Terminal("first-steps", "--paused", env={"HOME": home, "XDG_CACHE_HOME": home, "XDG_DATA_HOME": home}) as app:
        app.wait_for("Step 0")
        app.send("t")
        app.wait_for("Solved")
        app.send("T")
        app.wait_for("progress.json")
        app.send("q")
        assert app.finish() == 0


@pytest.mark.parametrize(
    ("env", "absent"),
    [
        ({"NO_COLOR": "1"}, rb"\x1b\[[\d;]*[34]8;[25];"),
        ({"COLORTERM": None}, rb"[34]8;2;"),
        ({"COLORTERM": None, "TERM": "xterm"}, rb"[34]8;[25];"),
        ({"LC_ALL": "C"}, rb"[\x80-\xff]"),
    ],
    ids=["no colour", "256 colours", "16 colours", "ASCII"],
)
def test_plainer_terminals(env, absent):
    with Terminal("cliff", "--paused", env=env, size=(120, 40)) as app:
        app.wait_for("Step 0")
        app.send("E")
        app.wait_for("Episode 10 ")
        # Ink that the terminal would round to the colour behind it is a number that cannot be read.
        cells = [cell for row in app.screen.buffer.values() for cell in row.values() if cell.data.isdigit()]
        assert len(cells) > 200 and not [cell for cell in cells if cell.fg == cell.bg != "default"]
        app.send("?")
        app.wait_for("Play or pause")
        assert not re.search(absent, app.output)


def test_a_held_key_is_applied_without_a_frame_for_each():
    with Terminal("cliff", "--paused") as app:
        app.wait_for("Step 0")
        before = app.frames
        app.send("n" * 500)
        app.wait_for("Step 500")
        assert app.frames - before < 250


@pytest.mark.parametrize("renames", [False, True], ids=["in place", "by renaming"])
def test_a_saved_level_is_reloaded(renames, tmp_path):
    (level := tmp_path / "[x]\x1b[31m.txt").write_text("S..G\n")
    with Terminal(level, "--paused") as app:
        app.wait_for("Step 0")
        for name in ("second", "third"):

            def saved_and_shown(name=name):
                if name not in app.text:
                    # Saved again until it shows, since the watch starts a moment after the first frame.
                    written = tmp_path / "swap" if renames else level
                    written.write_text(f'+++\nname = "{name}"\n+++\nS.G\n')
                    written.replace(level)
                    app.read(0.2)
                return name in app.text

            app.until(saved_and_shown)
        app.send("q")
        assert app.finish() == 0 and b"\x1b[31m" not in app.output


@pytest.mark.parametrize("seed", range(2))
def test_random_keys_clicks_and_resizes(seed, tmp_path):
    dice = random.Random(seed)
    with Terminal(*[[], ["windy-gusts"]][seed], cwd=tmp_path) as app:
        app.wait_for("help")
        for _ in range(120):
            x, y = dice.randint(1, 100), dice.randint(1, 36)
            clicks = f"\x1b[<0;{x};{y}M\x1b[<32;{y};{x}M\x1b[<0;{y};{x}m", f"\x1b[<{dice.choice([35, 64, 65])};{x};{y}M"
            app.send(
                *dice.choices([*TYPED, *clicks * 4, *["up", "down", "left", "right", "enter"] * 3, "\x1b[27u"], k=4)
            )
            if dice.random() < 0.05:
                app.resize(*dice.choice([(1, 1), (x, y), (80, 24), (160, 45)]))
            app.read(0.01)
        assert app.process.poll() is None, app.output[-4000:].decode(errors="replace")
        app.process.terminate()
        assert app.finish() == 143 and app.is_restored, app.output[-4000:].decode(errors="replace")
