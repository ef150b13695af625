import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.algorithms.registry import STUDENT
from engine.level.generators import STARTER_LEVEL
from tui.session.session import Opening


@pytest.fixture
def opened(gridtui, monkeypatch):
    """What a command line would have the app open, given a terminal."""
    openings = []
    terminal = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr("tui.cli.launching.sys", SimpleNamespace(stdin=terminal, stdout=terminal))
    monkeypatch.setitem(
        sys.modules, "tui.terminal", SimpleNamespace(launch=lambda opening, tell: openings.append(opening) or 7)
    )

    def run(line):
        result = gridtui(line)
        assert result.status == 7, result.err
        return openings.pop()

    return run


def test_no_level_is_the_menu(opened):
    assert opened("--light --ascii --reduced-motion") == Opening(light=True, ascii=True, reduced_motion=True)


def test_options_may_come_first_and_may_be_named_like_commands(opened):
    opening = opened("--save train --paused --agent sarsa:n=2 --q0 -5 --on-reload adapt cliff --set slip=0.5")
    assert (opening.options, opening.agents) == ({"agent": "sarsa", "q0": -5}, [{"n": 2}])
    assert opening.run_file.path == Path("train")
    assert (opening.paused, opening.keep_table, opening.world.level.slip) == (True, True, 0.5)


def test_a_students_rule_can_face_a_built_in_one(opened):
    opening = opened("cliff --agent mine.py --against sarsa --vs sarsa:alpha=0.1")
    assert (opening.options, opening.agents) == ({"agent": STUDENT.agent}, [{}, {"agent": "sarsa", "alpha": 0.1}])
    assert opening.student.against.agent == "sarsa"


def test_editing_a_new_file_opens_the_starter_without_writing_it(opened):
    opening = opened("--light edit fresh.txt")
    assert (opening.file.text, opening.file.path, opening.edit) == (STARTER_LEVEL, Path("fresh.txt"), True)
    assert not Path("fresh.txt").exists()
    assert opened("edit cliff").file.path is None


@pytest.mark.parametrize("text", ["..G\n", "S..\n", "###\n", "+++\nwall_moves = false\n+++\nS#G\n"])
def test_a_level_that_cannot_be_played_can_be_edited(gridtui, opened, text):
    Path("half.txt").write_text(text)
    assert opened("edit half.txt").file.level.grid == (text.split()[-1],)
    assert gridtui("half.txt").status == 2


def test_a_run_resumes_paused_where_it_was_saved(gridtui, opened):
    steps = gridtui("train corridor.txt --agent mine.py --episodes 3 --save a.gridrun --json").json["steps"]
    opening = opened("resume a.gridrun --agent mine.py")
    assert (opening.run.step, opening.paused, opening.run_file.path) == (steps, True, Path("a.gridrun"))
    assert gridtui("resume a.gridrun").status == 2
