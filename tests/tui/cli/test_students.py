"""The commands for students' work: grade, record, and tables that are loaded."""

import base64
import csv
import gzip
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from tests.engine.homework.submissions import WRONG
from tui.export.font import shape_of


def test_a_folder_is_graded_whatever_one_file_does(gridtui):
    Path("class").mkdir()
    Path("mine.py").rename("class/=ann.py")
    WRONG["kills itself"].write(Path("class/bo.py"))
    Path("class/cy.py").write_text(Path("class/=ann.py").read_text().replace(".max()", ".max() * (not step.done)"))
    graded = gridtui("grade class gone.py --against q-learning --json --csv marks.csv")
    found = [(Path(one["file"]).name, one["passed"], one["mistake"]) for one in graded.json["results"]]
    wrong = [("=ann.py", False, "ignores-done"), ("bo.py", False, "crash")]
    assert (graded.status, found) == (1, [*wrong, ("cy.py", True, None), ("gone.py", False, "no-file")])
    rows = list(csv.DictReader(Path("marks.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["passed"] for row in rows] == ["false", "false", "true", "false"]
    passed = gridtui("grade class/cy.py --against q-learning")
    assert passed.status == 0 and "1 of 1 passed as Q-learning" in passed.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grade mine.py", "name the rule that was set"),
        ("grade gone.py --against sarsa", "no such file"),
        ("grade mine.py --against sarsa --csv corridor.txt", "left as it is"),
        ("grade mine.py --against sarsa --timeout 0", "--timeout"),
        ("watch mine.py", "this is an update rule"),
        ("watch gone.py -- --episodes 3", "no such file"),
        ("record cliff out.png", "record writes .gif or .html"),
        ("train cliff --episodes 0", "unless a table is given"),
        ("train cliff --actions up,right,down,left", "name the table with --q0"),
    ],
)
def test_bad_input_is_refused(gridtui, line, message):
    refused = gridtui(line)
    assert refused.status == 2 and message in refused.err


def film_in(path):
    packed = re.search(r'atob\("(.*?)"\)', Path(path).read_text(encoding="utf-8"))[1]
    film = json.loads(gzip.decompress(base64.b64decode(packed)))
    return ["\n".join("".join(span[0] for span in film["rows"][row]) for row in one["rows"]) for one in film["frames"]]


def test_a_page_plays_the_run_that_train_makes_and_keeps_text_as_text(gridtui):
    options = "corridor.txt {} --episodes 30 --seed 4"
    steps = gridtui(f"train {options.format('--json --save kept.gridrun')}").json["steps"]
    gridtui(f"record {options.format('run.html')} --vs sarsa --set", "name=</title><img src=x>")
    page, frames = Path("run.html").read_text(encoding="utf-8"), film_in("run.html")
    assert "<img" not in page and "http" not in page.replace("http-equiv", "") and "<img src=x>" in frames[0]
    assert f"Q-learning   Episode 30   Step {steps} " in frames[-1] and "SARSA   Episode 30" in frames[-1]
    assert len({frame.count("\n") for frame in frames}) == 1
    assert gridtui("record kept.gridrun run.html").status == 0 and f"Step {steps} " in film_in("run.html")[-1]
    assert "leave out --alpha" in gridtui("record kept.gridrun run.html --alpha 1").err


@pytest.mark.parametrize("agent", ["value-iteration", "td", "mine.py"])
def test_a_gif_moves_and_replaces_no_other_picture(gridtui, agent):
    for _ in range(2):
        assert gridtui(f"record corridor.txt run.gif --episodes 3 --light --agent {agent}").status == 0
    with Image.open("run.gif") as gif:
        assert gif.n_frames > 2
    Image.new("P", (1, 1)).save("holiday.gif")
    assert "left as it is" in gridtui("record corridor.txt holiday.gif").err


def test_the_font_tells_every_ascii_character_apart():
    assert len({shape_of(chr(code)).tobytes() for code in range(32, 127)}) == 95


def test_a_table_that_was_written_is_judged_and_followed(gridtui):
    gridtui("train cliff --episodes 40 --csv early.csv")
    gridtui("solve cliff --csv best.csv")
    assert gridtui("train cliff --q0 best.csv --episodes 0 --json").json["greedy"]["solved"]
    assert "its arrow is not a best one" in gridtui("train cliff --q0 early.csv --episodes 0").words
    assert gridtui("solve cliff --follow best.csv --json").json["start_value"] == -13
    assert gridtui("train cliff --agent td --follow best.csv --episodes 1 --json").json["returns"] == [-13]
    assert "mine.py" in gridtui("compare corridor.txt --agents sarsa,mine.py --runs 2 --episodes 5 --q0 1").out
