"""Unsaved work when the real program is ended from outside."""

import os
import signal
import sys
from pathlib import Path

import pytest

pytest.importorskip("termios")

import termios

from engine.level.reading import load_level
from engine.run.saved import load_run
from tests.terminal import Terminal
from tests.tui.keeping import episodes_in, saved

TEXT = "+++\n# mine\n+++\nS..\n..G\n"
BROKEN_FILL = "from tui.screens.editor.tools import DrawingTools; DrawingTools.fill = None; import tui.__main__"


@pytest.fixture(autouse=True)
def this_checkout(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[4]))


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "mine.txt").write_text(TEXT)
    return path


@pytest.fixture
def copies(private_data_folder):
    return lambda kind: list(private_data_folder.glob(f"gridtui/recovery/{kind}/*/about.json"))


def paint(app):
    app.wait_for("best policy: goal")
    app.send("right", " ")
    app.wait_for("unsaved")


def assert_kept(path, copies):
    (about,) = copies("edits")
    assert path.read_text() == TEXT and load_level(about.with_name("edited.txt")).level.grid == ("S#.", "..G")


def test_a_killed_apps_edits_are_offered_and_saved_to_their_file(path, copies):
    with Terminal("edit", path) as app:
        paint(app)
        app.until(lambda: copies("edits"))
        app.process.send_signal(signal.SIGKILL)
        assert app.finish() == -signal.SIGKILL
    with Terminal() as app:
        app.wait_for("Edits to mine.txt")
        app.send("down", "down", "enter")
        app.wait_for("best policy: goal")
        app.send("S")
        app.until(lambda: not copies("edits"))
    assert path.read_text() == TEXT.replace("S..", "S#.")


def test_a_killed_apps_run_is_offered(copies):
    with Terminal("cliff", "--paused", "--episodes", 10) as app:
        app.wait_for("Step 0")
        app.send("E")
        app.wait_for("done")
        app.until(lambda: len(copies("runs")) == 1 and "10 episodes" in "".join(map(label_of, copies("runs"))))
        app.process.send_signal(signal.SIGKILL)
        assert app.finish() == -signal.SIGKILL
    with Terminal() as app:
        app.wait_for("Cliff walking, 10 episodes")
        app.send("down", "down", "enter")
        app.wait_for("Episode 10")


def label_of(about):
    try:
        return about.read_text()
    except FileNotFoundError:  # a newer copy has just taken its place
        return ""


def test_a_signal_keeps_the_edits_and_says_where(path, copies):
    with Terminal("edit", path) as app:
        paint(app)
        app.process.send_signal(signal.SIGTERM)
        assert app.finish() == 143 and app.is_restored
        assert b"edited.txt" in app.output.rpartition(b"?1049l")[2]
    assert_kept(path, copies)


def test_a_signal_replaces_no_progress_and_says_where_the_run_is():
    with Terminal("cliff", "--paused", "--save", "a.gridrun") as app:
        app.wait_for("Step 0")
        app.send("n")
        app.wait_for("Step 1")
        saved(Path("a.gridrun"), 5, seed=1)
        app.process.send_signal(signal.SIGHUP)
        assert app.finish() == 129 and b"a-2.gridrun holds" in app.output.rpartition(b"?1049l")[2]
    assert episodes_in(Path("a.gridrun")) == 5 and load_run(Path("a-2.gridrun")).step == 1


def test_a_link_that_stalls_and_drops_keeps_the_edits_and_the_run(path, copies):
    with Terminal(path, "--episodes", 10**9, "--save", "run") as app:
        app.wait_for("Episode")
        app.send("m")
        paint(app)
        app.send("p")
        app.wait_for("Episode")
        termios.tcflow(app._slave, termios.TCOOFF)
        app.read_for(1)  # frames pile up behind the stalled link
        with open(os.devnull) as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), app._master)
        assert app.process.wait(20) == 129
    assert_kept(path, copies)
    assert "S#." in [load_run(run).state.world.level.grid[0] for run in path.parent.glob("run*")]


def test_an_internal_error_keeps_the_edits(path, copies):
    with Terminal("edit", path, command=[sys.executable, "-c", BROKEN_FILL]) as app:
        paint(app)
        app.send("f")
        assert app.finish() == 1 and b"edited.txt" in app.output
    assert_kept(path, copies)
